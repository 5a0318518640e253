//! The draw calls of one pass: what the frustum sees, at the detail it needs, in as few calls as the
//! order of blending allows.

use super::Painter;
use super::blend_order::{self, Layer};
use super::culling::Frustum;
use super::materials::{Surface, Wanted};
use super::pipelines::{Job, Look, Program, Variant};
use super::quads::{self, Quad};
use super::visible_instances::{self, VisibleInstances};
use crate::scene::{Batch, BatchKey, Figure, Flags, Instance, Level, Model, RenderScene, Shape2d};
use mortise_sdk::gpu::{Attribute, Buffer, BufferKind, Draw, Handle};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{AlphaMode, View};

/// Three rows of the world matrix, the colour, and the number that picking reads.
pub const INSTANCE: &[Attribute] =
    &[Attribute::VEC4, Attribute::VEC4, Attribute::VEC4, Attribute::VEC4, Attribute::F32];
pub type Row = [f32; 17];

pub fn row(instance: &Instance, number: f32) -> Row {
    let mut row = [number; 17];
    row[..16].copy_from_slice(&instance.numbers);
    row
}

/// A mesh's call has its vertices first and its instances second; a 2D shape's has only instances.
const ROWS: usize = 1;
const QUADS: usize = 0;
/// A skinned mesh has its joints and weights third, and its joints' matrices in the last group.
const INFLUENCES: usize = 2;
const JOINTS: usize = 3;

#[derive(Default)]
pub struct Plan {
    pub opaque: Vec<Draw>,
    /// Keeps blended things out of the solid parts of 2D shapes that they cut through.
    pub depth: Vec<Draw>,
    /// Back to front.
    pub blended: Vec<Draw>,
    /// What is anchored to the screen.
    pub on_screen: Vec<Draw>,
    /// A shader in it depends on the time.
    pub is_animated: bool,
    /// A surface in it shows the target of a camera.
    pub shows_target: bool,
    /// When picking, the entity of each number; the first is number one.
    pub numbered: Vec<Entity>,
    /// How many mesh instances it draws.
    pub meshes: u64,
    rows: Vec<Row>,
    quads: Vec<Quad>,
    /// The calls name these.
    buffers: Vec<Buffer>,
}

#[derive(Clone, Copy)]
enum Blended<'a> {
    /// A call among those that are set aside, and its one instance.
    Mesh(usize, &'a Instance),
    Shape2d(Entity, &'a Shape2d),
}

/// A batch's instances in sight at one level: listed, or else in a buffer that is `kept`.
struct Sight<'a> {
    level: &'a Level,
    instances: Vec<&'a Instance>,
    kept: Handle,
    count: u32,
}

impl Plan {
    pub fn calls(&self) -> Vec<Draw> {
        [&self.opaque[..], &self.blended, &self.on_screen].concat()
    }

    fn number(&mut self, entity: Entity) -> f32 {
        self.numbered.push(entity);
        self.numbered.len() as f32
    }

    /// Adds instances, and gives the byte at which they start.
    fn add_rows(&mut self, instances: &[&Instance], is_numbered: bool) -> u64 {
        let start = size_of_val(&self.rows[..]) as u64;
        for instance in instances {
            let number = if is_numbered { self.number(instance.entity) } else { 0.0 };
            self.rows.push(row(instance, number));
        }
        start
    }

    fn add_blended_mesh(&mut self, mut call: Draw, instance: &Instance) {
        call.offsets[ROWS] = self.add_rows(&[instance], false);
        let shared = |call: &Draw| (call.pipeline, call.groups, call.buffers, call.indices, call.first);
        match self.blended.last_mut().filter(|last| shared(last) == shared(&call)) {
            Some(last) => last.instances += 1,
            None => self.blended.push(Draw { instances: 1, ..call }),
        }
    }

    /// A quad with no texture joins any call; `call` has the group that stands for none.
    fn add_quad(&mut self, mut call: Draw, quad: Quad, texture: Option<Handle>) {
        let none = call.groups[1];
        let fits = |last: &&mut Draw| {
            last.pipeline == call.pipeline && texture.is_none_or(|texture| [none, texture].contains(&last.groups[1]))
        };
        if let Some(last) = self.blended.last_mut().filter(fits) {
            last.instances += 1;
            last.groups[1] = texture.unwrap_or(last.groups[1]);
        } else {
            (call.offsets[QUADS], call.groups[1]) = (size_of_val(&self.quads[..]) as u64, texture.unwrap_or(none));
            self.blended.push(call);
        }
        self.quads.push(quad);
    }

    fn upload(&mut self) -> Result<()> {
        let rows = (!self.rows.is_empty()).then(|| Buffer::new(BufferKind::VERTEX, &self.rows)).transpose()?;
        let quads = (!self.quads.is_empty()).then(|| Buffer::new(BufferKind::VERTEX, &self.quads)).transpose()?;
        for call in self.opaque.iter_mut().chain(&mut self.depth).chain(&mut self.blended).chain(&mut self.on_screen) {
            let (slot, buffer) = if is_flat(call) { (QUADS, &quads) } else { (ROWS, &rows) };
            if call.buffers[slot] == Handle::default() {
                call.buffers[slot] = buffer.as_ref().map(Buffer::handle).unwrap_or_default();
            }
        }
        self.buffers.extend(rows.into_iter().chain(quads));
        Ok(())
    }
}

fn is_flat(call: &Draw) -> bool {
    call.indices == Handle::default()
}

impl Painter {
    pub(super) fn plan(
        &mut self,
        render_scene: &RenderScene,
        job: Job,
        frustum: &Frustum,
        wanted: impl Fn(Flags) -> bool,
    ) -> Result<Plan> {
        let (mut plan, mut set_aside, mut layers) = (Plan::default(), Vec::new(), Vec::new());
        let (is_shaded, only_solids) = (matches!(job, Job::Shade(..)), matches!(job, Job::Shadow(_) | Job::Depth));
        for (kind, batch) in render_scene.drawn_batches().filter(|(kind, _)| wanted(kind.flags)) {
            let Some(model) = batch.model.as_deref().filter(|_| frustum.lamp.is_none() || frustum.may_see(batch))
            else {
                continue;
            };
            // Also for what is out of sight, so that turning round loads nothing.
            let surfaces = self.slot_surfaces(kind, model)?;
            if !model.mesh.send(&self.surfaces.allowance)? {
                continue;
            }
            let sorted = is_shaded && (kind.translucent || surfaces.iter().any(|one| one.alpha == AlphaMode::Blend));
            for Sight { level, instances, kept, count } in
                self.sights(model, batch, frustum, sorted || job == Job::Identify || frustum.lamp.is_some())?
            {
                plan.meshes += u64::from(count);
                let start = if instances.is_empty() { 0 } else { plan.add_rows(&instances, job == Job::Identify) };
                for (slot, surface) in surfaces.iter().enumerate() {
                    let indices = &level.detail.slots[slot];
                    let see_through = kind.translucent || surface.alpha == AlphaMode::Blend;
                    if indices.is_empty() || (see_through && only_solids) {
                        continue;
                    }
                    let blended = see_through && is_shaded;
                    let mut call = self.mesh_call(job, (kind, model), surface, blended)?;
                    plan.is_animated |= surface
                        .shader
                        .as_ref()
                        .is_some_and(|shader| shader.changes_with_time(is_shaded || surface.alpha == AlphaMode::Mask));
                    plan.shows_target |= surface.shows_target;
                    (call.indices, call.first, call.count) =
                        (level.indices()?, indices.start as u32, indices.len() as u32);
                    (call.buffers[0], call.buffers[ROWS]) = (model.vertices()?, kept);
                    (call.offsets[ROWS], call.instances) = (start, count);
                    if blended {
                        layers.extend(instances.iter().map(|instance| Layer {
                            thing: Blended::Mesh(set_aside.len(), instance),
                            center: instance.world_from_local().transform_point3(model.slot_center(slot)),
                            normal: Vec3::ZERO,
                            sorting_layer: 0,
                            rank: 0,
                        }));
                        set_aside.push(call);
                    } else {
                        plan.opaque.push(call);
                    }
                }
            }
        }

        let (mut on_screen, mut has_sheets) = (Vec::new(), false);
        let has_shapes = !only_solids && !matches!(job, Job::Shade(Look { glow: true, .. }, _));
        for (&(entity, _), shape_2d) in
            render_scene.shapes_2d.all.iter().filter(|(_, shape_2d)| has_shapes && wanted(shape_2d.flags))
        {
            let (thing, matrix) = (Blended::Shape2d(entity, shape_2d), shape_2d.world_from_local);
            let layer = |center, normal| Layer {
                thing,
                center,
                normal,
                sorting_layer: shape_2d.layer(),
                rank: render_scene.shapes_2d.rank(render_scene.scene, entity),
            };
            has_sheets |= matches!(&shape_2d.figure, Figure::Sprite(sprite) if sprite.is_sheet());
            match shape_2d.bounds() {
                None => on_screen.push(layer(matrix.w_axis.truncate(), Vec3::ZERO)),
                // Glyphs can reach past their lines, hence the whole diagonal.
                Some(bounds) if frustum.sees((bounds.center(), bounds.size().length())) => {
                    let normal = matrix.x_axis.truncate().cross(matrix.y_axis.truncate()).normalize_or_zero();
                    layers.push(layer(bounds.center(), normal));
                }
                Some(_) => {}
            }
        }
        let crossing = blend_order::back_to_front(&mut layers, &frustum.view);
        let shapes = Program::shapes_2d(job, has_sheets);
        self.blend(&mut plan, shapes, &frustum.view, &layers, &set_aside)?;
        if crossing && is_shaded && has_shapes {
            let pipeline = self.pipelines.get(Program::FlatDepth { has_sheets })?;
            plan.depth =
                plan.blended.iter().filter(|call| is_flat(call)).map(|call| Draw { pipeline, ..*call }).collect();
        }
        blend_order::back_to_front(&mut on_screen, &View { forward: Vec3::NEG_Z, ..View::default() });
        let in_world = std::mem::take(&mut plan.blended);
        self.blend(&mut plan, shapes, &frustum.view, &on_screen, &set_aside)?;
        plan.on_screen = std::mem::replace(&mut plan.blended, in_world);
        plan.upload()?;
        Ok(plan)
    }

    /// Sends what is allowed of a render scene's meshes and textures, and gives whether that was all of them.
    pub fn prepare(&mut self, render_scene: &RenderScene) -> Result<bool> {
        self.surfaces.begin_picture();
        for (kind, model) in render_scene.batches.iter().filter_map(|(kind, batch)| Some((kind, batch.model.as_ref()?)))
        {
            self.slot_surfaces(kind, model)?;
            model.mesh.send(&self.surfaces.allowance)?;
        }
        Ok(!self.surfaces.allowance.is_behind())
    }

    fn slot_surfaces(&mut self, kind: &BatchKey, model: &Model) -> Result<Vec<Surface>> {
        let wanted = |slot: usize| match model.mesh.slot_material(slot, &kind.materials) {
            _ if model.placeholder => Wanted::Placeholder,
            material => Wanted::Material(material.cloned().unwrap_or_default()),
        };
        (0..model.mesh.slot_centers.len()).map(|slot| self.surfaces.get(&wanted(slot))).collect()
    }

    /// The instances in sight, each at the coarsest level whose error does not show. They are listed
    /// if they are needed `singly`.
    fn sights<'a>(
        &self,
        model: &'a Model,
        batch: &'a Batch,
        frustum: &Frustum,
        singly: bool,
    ) -> Result<Vec<Sight<'a>>> {
        let coarser = frustum.simplifies().then(|| model.coarser(self.editor)).flatten().unwrap_or_default();
        let empty = |level| Sight { level, instances: Vec::new(), kept: Handle::default(), count: 0 };
        let mut sights: Vec<_> = std::iter::once(&model.mesh.whole).chain(coarser).map(empty).collect();
        if singly || batch.instances.len() < visible_instances::FEWEST {
            frustum.each_run(batch, |run| {
                for instance in batch.instances[run].iter().filter(|instance| !frustum.is_part_of_lamp(instance)) {
                    let sight = &mut sights[frustum.level(instance, coarser)];
                    sight.instances.push(instance);
                    sight.count += 1;
                }
            });
        } else {
            for (level, kept, count) in VisibleInstances::of(batch, frustum, coarser, &self.surfaces.allowance)? {
                (sights[level].kept, sights[level].count) = (kept, count);
            }
        }
        sights.retain(|sight| sight.count > 0);
        Ok(sights)
    }

    fn mesh_call(
        &mut self,
        job: Job,
        (kind, model): (&BatchKey, &Model),
        surface: &Surface,
        blended: bool,
    ) -> Result<Draw> {
        let (shaded, masked) = (matches!(job, Job::Shade(..)), surface.alpha == AlphaMode::Mask);
        let (is_shadow, skin) = (matches!(job, Job::Shadow(_)), model.skin()?);
        let variant = Variant {
            textured: surface.textured && (shaded || masked),
            mapped: surface.mapped && shaded,
            masked,
            blended,
            // A wall with one side blocks the light from both.
            culled: !surface.double_sided && !is_shadow,
            mirrored: kind.mirrored && (!is_shadow || surface.shader.is_some()),
            skinned: skin.is_some(),
        };
        let (job, group) = job.split(self.frame_group.handle());
        let pipeline = match &surface.shader {
            Some(shader) => shader.pipeline(job, variant)?,
            None => self.pipelines.get(Program::Meshes(job, variant))?,
        };
        let mut call = self.call_of(pipeline, 0, &[surface.group, group]);
        (call.groups[JOINTS], call.buffers[INFLUENCES]) = skin.unwrap_or_default();
        Ok(call)
    }

    fn blend(
        &mut self,
        plan: &mut Plan,
        shapes: Program,
        view: &View,
        layers: &[Layer<Blended<'_>>],
        set_aside: &[Draw],
    ) -> Result<()> {
        let mut flat_call = None;
        for layer in layers {
            match layer.thing {
                Blended::Mesh(call, instance) => plan.add_blended_mesh(set_aside[call], instance),
                Blended::Shape2d(entity, shape_2d) => {
                    let call = *flat_call.insert(flat_call.map_or_else(|| self.flat_call(shapes), Ok)?);
                    let number =
                        matches!(shapes, Program::Shapes2d { job: Job::Identify, .. }).then(|| plan.number(entity));
                    let add = |quad, texture| plan.add_quad(call, quad, texture);
                    let shows_target = quads::of(shape_2d, (view, self.snap), number, &mut self.surfaces, add)?;
                    plan.shows_target |= shows_target;
                }
            }
        }
        Ok(())
    }

    fn flat_call(&mut self, shapes: Program) -> Result<Draw> {
        let white =
            self.surfaces.get(&Wanted::Sprite { texture: AssetRef::default(), pixelated: false, repeats: false })?;
        self.call(shapes, 6, &[white.group])
    }
}
