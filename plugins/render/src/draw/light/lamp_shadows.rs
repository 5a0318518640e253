//! The shadows of lamps. Each lamp has a *slot* in one atlas, which is six square tiles, one for each side of a cube
//! around the lamp. A slot is drawn again only when something within the lamp's range has changed.

use crate::draw::Painter;
use crate::draw::culling::Frustum;
use crate::draw::pipelines::{Job, Program};
use crate::draw::uniforms::Lens;
use crate::scene::{Placed, Reach, RenderScene};
use mortise_sdk::gpu::{self, Format, Pass, Texture};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::Shot;
use mortise_sdk::spatial::{Light, LightKind, View};
use std::hash::{DefaultHasher, Hash, Hasher};

/// Nothing nearer to a lamp casts a shadow. As in `lighting.wgsl`.
const NEAR: f32 = 0.02;

/// How many tiles lie side by side, and how many pixels wide each is. More lamps get smaller tiles.
const LAYOUTS: [(u32, u32); 7] = [(1, 1), (3, 512), (5, 512), (8, 512), (16, 256), (32, 128), (42, 96)];

#[derive(Default)]
struct Slot {
    lamp: Entity,
    /// The render scene's version and the isolation when `contents` was last compared.
    checked: (u64, bool),
    /// A hash of the lamp and of all that it reaches.
    contents: u64,
    /// The time that it holds, if a shader moves what casts its shadows.
    time: Option<f32>,
    last_use: u64,
}

pub struct LampShadows {
    pub atlas: Texture,
    /// One of [`LAYOUTS`].
    layout: (u32, u32),
    slots: Vec<Slot>,
    /// One for each side of a lamp.
    lenses: Vec<Lens>,
    /// Counts pictures.
    clock: u64,
}

fn layout_for(lamps: usize) -> (u32, u32) {
    LAYOUTS
        .into_iter()
        .find(|(across, _)| (across * across / 6) as usize >= lamps)
        .unwrap_or(LAYOUTS[LAYOUTS.len() - 1])
}

impl LampShadows {
    pub fn new(lamps: usize) -> Result<Self> {
        let layout @ (across, side) = layout_for(lamps);
        let slots = (0..across * across / 6).map(|_| Slot::default()).collect();
        Ok(Self {
            atlas: Texture::target([across * side; 2], Format::DEPTH32, 1)?,
            layout,
            slots,
            lenses: Vec::new(),
            clock: 0,
        })
    }

    /// As the shader reads it.
    pub fn layout(&self) -> Vec4 {
        vec4(self.layout.0 as f32, self.layout.1 as f32, 0.0, 0.0)
    }

    /// A slot for each lamp that casts shadows. A lamp keeps the one that it had, and otherwise gets the one that has
    /// been unused for longest.
    fn assign(&mut self, lamps: &[(Entity, Placed<Light>)]) -> Vec<Option<usize>> {
        self.clock += 1;
        let own = |(id, lamp): &(Entity, Placed<Light>)| {
            self.slots.iter().position(|slot| lamp.value.shadows && slot.lamp == *id)
        };
        let mut found = Vec::from_iter(lamps.iter().map(own));
        found.iter().flatten().for_each(|slot| self.slots[*slot].last_use = self.clock);
        for (place, (id, _)) in
            found.iter_mut().zip(lamps).filter(|(place, (_, it))| place.is_none() && it.value.shadows)
        {
            *place = (0..self.slots.len()).min_by_key(|slot| self.slots[*slot].last_use);
            place.inspect(|slot| self.slots[*slot] = Slot { lamp: *id, last_use: self.clock, ..Slot::default() });
        }
        found
    }
}

/// The directions of a side's right, top and middle. As in `lighting.wgsl`.
fn axes(side: u32) -> [Vec3; 3] {
    let axis = |offset: u32| Vec3::AXES[((side / 2 + offset) % 3) as usize];
    [axis(1), axis(2), if side.is_multiple_of(2) { axis(0) } else { -axis(0) }]
}

/// Whether some of a lamp's light passes through a side.
fn shines_through(lamp: &Placed<Light>, forward: Vec3) -> bool {
    /// From the middle of a cube's side to its corner.
    const CORNER: f32 = 55.0;
    let apart = (lamp.rotation * Vec3::NEG_Z).angle_between(forward).to_degrees();
    lamp.value.kind != LightKind::Spot || apart < lamp.value.angle / 2.0 + CORNER
}

fn hash_of_surroundings(
    render_scene: &RenderScene,
    lamp: &Placed<Light>,
    isolate: bool,
    mut hasher: DefaultHasher,
) -> u64 {
    let (center, Light { range, angle, kind, .. }) = (lamp.position, lamp.value);
    let aim = if kind == LightKind::Spot { (lamp.rotation * Vec3::NEG_Z).extend(angle) } else { Vec4::ZERO };
    [center.extend(range), aim].map(|numbers| numbers.to_array().map(f32::to_bits)).hash(&mut hasher);
    let reach = |bounds: Bounds| {
        if center.max(bounds.min).min(bounds.max).distance(center) < range { Reach::Part } else { Reach::Nothing }
    };
    // A sum does not depend on the order, which changes when something is selected.
    let mut sum = hasher.finish();
    for (kind, batch) in render_scene.drawn_batches().filter(|(kind, _)| render_scene.shows(kind.flags, isolate)) {
        let model = batch.model.as_ref().map(|model| (model.serial, model.mesh.is_sent()));
        batch.tree.search(batch.instances.len(), reach, |run, _| {
            for one in batch.instances[run].iter().filter(|one| one.sphere.0.distance(center) < one.sphere.1 + range) {
                let mut hasher = DefaultHasher::new();
                (model, &kind.materials, one.numbers.map(f32::to_bits)).hash(&mut hasher);
                sum = sum.wrapping_add(hasher.finish());
            }
        });
    }
    sum
}

impl Painter {
    /// Brings the shadows of these lamps up to date, in a scene where `casting` lamps have shadows. Gives each one's
    /// slot, and whether any of them changes with time.
    pub(super) fn shade_lamps(
        &mut self,
        render_scene: &RenderScene,
        shot: &Shot,
        lamps: &[(Entity, Placed<Light>)],
        casting: usize,
        simplify: bool,
    ) -> Result<(Vec<Option<usize>>, bool)> {
        // A scene with no lamps, such as a thumbnail's, leaves the atlas to the others.
        if casting > 0 && layout_for(casting) != self.lighting.lamp_shadows.layout {
            self.lighting.lamp_shadows = LampShadows::new(casting)?;
        }
        let (slots, mut is_animated) = (self.lighting.lamp_shadows.assign(lamps), false);
        let mut hasher = DefaultHasher::new();
        (self.editor.assets().store_generation(), simplify).hash(&mut hasher);
        let (mut due, now) = (Vec::new(), (render_scene.version, shot.isolate));
        for (lamp, index) in lamps.iter().zip(&slots).filter_map(|(lamp, slot)| Some((lamp, (*slot)?))) {
            let slot = &self.lighting.lamp_shadows.slots[index];
            let contents = if slot.checked == now {
                slot.contents
            } else {
                hash_of_surroundings(render_scene, &lamp.1, shot.isolate, hasher.clone())
            };
            if contents != slot.contents || slot.time.is_some_and(|time| time != self.time) {
                due.push((lamp, index));
            }
            let slot = &mut self.lighting.lamp_shadows.slots[index];
            (slot.checked, slot.contents) = (now, contents);
        }
        let drawn = self.draw_slots(render_scene, shot, &due, simplify);
        for index in slots.iter().flatten() {
            let slot = &mut self.lighting.lamp_shadows.slots[*index];
            is_animated |= slot.time.is_some();
            if drawn.is_err() {
                *slot = Slot::default();
            }
        }
        drawn.map(|()| (slots, is_animated))
    }

    fn draw_slots(
        &mut self,
        render_scene: &RenderScene,
        shot: &Shot,
        due: &[(&(Entity, Placed<Light>), usize)],
        simplify: bool,
    ) -> Result<()> {
        let (across, pixels) = self.lighting.lamp_shadows.layout;
        let (mut plans, mut calls, mut regions) = (Vec::new(), Vec::new(), Vec::new());
        for &((id, lamp), slot) in due {
            self.lighting.lamp_shadows.slots[slot].time = None;
            for side in 0..6 {
                let (tile, axes @ [_, up, forward]) = (slot as u32 * 6 + side, axes(side));
                calls.push(self.call(Program::ClearShadows, 3, &[])?);
                if shines_through(lamp, forward) {
                    let [x, y, w] = axes.map(|axis| axis.extend(-axis.dot(lamp.position)));
                    let clip_from_world = Mat4::from_cols(x, y, w - Vec4::W * NEAR, w).transpose();
                    let lenses = &mut self.lighting.lamp_shadows.lenses;
                    if lenses.len() == plans.len() {
                        lenses.push(Lens::new()?);
                    }
                    let job = Job::Shadow(lenses[plans.len()].aim(clip_from_world)?);
                    let view = View { eye: lamp.position, forward, up, far: lamp.value.range, ..shot.view };
                    let frustum = Frustum::of_lamp(*id, view, clip_from_world, simplify.then_some(pixels));
                    let plan =
                        self.plan(render_scene, job, &frustum, |flags| render_scene.shows(flags, shot.isolate))?;
                    if plan.is_animated {
                        self.lighting.lamp_shadows.slots[slot].time = Some(self.time);
                    }
                    calls.extend(&plan.opaque);
                    plans.push(plan);
                }
                regions.resize(calls.len(), [tile % across * pixels, tile / across * pixels, pixels, pixels]);
            }
        }
        let pass = Pass { depth: self.lighting.lamp_shadows.atlas.handle(), ..Pass::default() };
        if calls.is_empty() { Ok(()) } else { gpu::run_in_regions(pass, &calls, &regions) }
    }
}
