//! Materials and sprites' pictures as bind groups, made again when an asset that they use changes.

use super::mip_levels::Encoding;
use super::surface_shader::{Compiled, Shaders};
use super::textures::{Found, Map, Textures};
use crate::scene::{Allowance, Pace};
use mortise_sdk::gpu::{BindGroup, BindingKind, Buffer, BufferKind, Compare, Handle, Sampler, Wrap};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{AlphaMode, Material, Placement, TextureWrap};
use mortise_sdk::{Assets, bytemuck};
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Wanted {
    /// With an empty reference, plain white on both sides.
    Material(AssetRef),
    /// For a mesh that is missing.
    Placeholder,
    Sprite {
        texture: AssetRef,
        pixelated: bool,
        repeats: bool,
    },
}

/// What a draw call has to know of a surface.
#[derive(Clone)]
pub struct Surface {
    pub group: Handle,
    pub alpha: AlphaMode,
    pub double_sided: bool,
    pub textured: bool,
    /// It has a map besides the texture.
    pub mapped: bool,
    /// The size of its texture's image.
    pub size: Vec2,
    pub shows_target: bool,
    pub shader: Option<Rc<Compiled>>,
}

struct Known {
    surface: Surface,
    /// The assets that it is made from, each with its generation then.
    sources: Vec<(AssetRef, u64)>,
    /// The store's generation when those were last compared.
    checked: u64,
    last_use: u64,
    /// Whether it lacks a texture that is on its way.
    is_waiting: bool,
    textures: Vec<Rc<Map>>,
    _resources: (BindGroup, Vec<Buffer>, Sampler),
}

pub struct Surfaces {
    assets: Assets,
    textures: Textures,
    shaders: Shaders,
    known: HashMap<Wanted, Known>,
    /// Counts pictures.
    clock: u64,
    /// How much may still be sent for the picture that is being drawn.
    pub allowance: Allowance,
}

impl Surfaces {
    pub fn new(assets: Assets) -> Result<Self> {
        Ok(Self {
            assets,
            textures: Textures::new(assets)?,
            shaders: Shaders::default(),
            known: HashMap::new(),
            clock: 0,
            allowance: Allowance::at(Pace::AtOnce),
        })
    }

    /// Frees what many pictures in a row have not asked for.
    pub fn begin_picture(&mut self) {
        const PATIENCE: u64 = 1000;
        self.clock += 1;
        self.textures.begin_picture();
        self.known.retain(|_, known| self.clock - known.last_use < PATIENCE);
    }

    pub fn get(&mut self, wanted: &Wanted) -> Result<Surface> {
        let (assets, now) = (self.assets, self.assets.store_generation());
        let current = |known: &&mut Known| {
            let is_same = || known.sources.iter().all(|(source, then)| assets.generation(source) == *then);
            // A waiting surface is made again only once for each picture, because earlier draw calls may be using it.
            if known.is_waiting {
                known.last_use == self.clock && self.allowance.is_behind()
            } else {
                known.checked == now || is_same()
            }
        };
        if let Some(known) = self.known.get_mut(wanted).filter(current) {
            (known.checked, known.last_use) = (now, self.clock);
            return Ok(known.surface.clone());
        }
        // The old one stays until now, so that the textures which have not changed are shared.
        let made = self.make(wanted)?;
        if made.is_waiting {
            self.allowance.fall_behind();
            // It goes on showing the old textures, and keeps the new ones that have arrived.
            if let Some(old) = self.known.get_mut(wanted) {
                let new = Vec::from_iter(
                    made.textures.into_iter().filter(|new| !old.textures.iter().any(|it| Rc::ptr_eq(it, new))),
                );
                old.textures.extend(new);
                (old.is_waiting, old.last_use) = (true, self.clock);
                return Ok(old.surface.clone());
            }
        }
        Ok(self.known.entry(wanted.clone()).insert_entry(made).get().surface.clone())
    }

    /// The texture of a camera's target.
    pub fn target(&mut self, reference: &AssetRef) -> Option<Rc<Map>> {
        match self.textures.get(reference, Encoding::Color, &self.allowance) {
            Found::Ready(map) if map.is_target => Some(map),
            _ => None,
        }
    }

    /// What is wanted as a material, or none for the placeholder.
    fn material(&self, wanted: &Wanted) -> Option<Material> {
        let plain = Material { double_sided: true, ..Material::default() };
        match wanted {
            Wanted::Material(reference) => self.assets.get(reference).ok().or_else(|| {
                (self.assets.generation(reference) == 0 && !self.assets.is_missing(reference)).then_some(plain)
            }),
            Wanted::Placeholder => None,
            Wanted::Sprite { texture, pixelated, repeats } => {
                let wrap = if *repeats { TextureWrap::Repeat } else { TextureWrap::Clamp };
                let placement = Placement { wrap_u: wrap, wrap_v: wrap, pixelated: *pixelated, ..Placement::default() };
                Some(Material { texture: texture.clone(), placement, alpha: AlphaMode::Blend, ..plain })
            }
        }
    }

    fn make(&mut self, wanted: &Wanted) -> Result<Known> {
        let found = self.material(wanted);
        let shader = found.as_ref().and_then(|material| self.shaders.get(self.assets, &material.shader));
        let missing =
            found.as_ref().is_none_or(|material| shader.is_none() && self.assets.generation(&material.shader) != 0);
        let mut material = found.unwrap_or(Material { double_sided: true, ..Material::default() });
        let encoding = match wanted {
            Wanted::Sprite { .. } => Encoding::Sprite,
            _ if material.alpha == AlphaMode::Opaque => Encoding::Opaque,
            _ => Encoding::Color,
        };
        let mut maps = vec![
            (material.texture.clone(), encoding),
            (material.normal_map.clone(), Encoding::Data),
            (material.metallic_roughness_map.clone(), Encoding::Data),
            (material.occlusion_map.clone(), Encoding::Data),
            (material.emissive_map.clone(), Encoding::Opaque),
        ];
        maps.extend(shader.iter().flat_map(|compiled| compiled.shader.textures(&material.parameters)));
        let mut found = Vec::from_iter(
            maps.iter().map(|(reference, encoding)| self.textures.get(reference, *encoding, &self.allowance)),
        );
        let is_waiting = found.iter().any(|map| matches!(map, Found::Later));
        if missing || matches!(found[0], Found::Missing) {
            found[0] = Found::Ready(self.textures.checks.clone());
            (material.color, material.metallic, material.placement.pixelated) = (Color::WHITE, 0.0, true);
        }
        let ready = Vec::from_iter(found.iter().map(|map| matches!(map, Found::Ready(_))));
        // White stands in for an absent map, which is neutral for all but these two.
        if !ready[1] {
            material.normal_scale = 0.0;
        }
        if !ready[4] && !material.emissive_map.is_empty() {
            material.emissive_strength = 0.0;
        }
        let or_white = |map| if let Found::Ready(texture) = map { texture } else { self.textures.white.clone() };
        let textures = Vec::from_iter(found.into_iter().map(or_white));

        let (sampler, mut buffers) = (sampler(&material.placement)?, Vec::new());
        let bound = |map: &Rc<Map>| (BindingKind::TEXTURE, map.texture.handle());
        let mut bindings = vec![bound(&textures[0]), (BindingKind::SAMPLER, sampler.handle())];
        let own = (!matches!(wanted, Wanted::Sprite { .. }))
            .then(|| (bytemuck::cast_slice(&uniforms(&material)).to_vec(), &textures[1..5]));
        let of_shader =
            shader.as_ref().map(|compiled| (compiled.shader.uniforms(&material.parameters), &textures[5..]));
        for (numbers, maps) in own.into_iter().chain(of_shader) {
            let buffer = Buffer::new::<u32>(BufferKind::UNIFORM, &numbers)?;
            bindings.extend([(BindingKind::UNIFORM, buffer.handle())].into_iter().chain(maps.iter().map(bound)));
            buffers.push(buffer);
        }
        let group = BindGroup::new(&bindings)?;
        let own = if let Wanted::Material(reference) = wanted { Some(reference.clone()) } else { None };
        let sources = maps.into_iter().map(|(reference, _)| reference).chain(own).chain([material.shader]);
        let sources = sources.filter(|source| !source.is_empty());
        Ok(Known {
            surface: Surface {
                group: group.handle(),
                alpha: material.alpha,
                double_sided: material.double_sided,
                textured: ready[0],
                mapped: ready[1..5].contains(&true),
                size: textures[0].size.map(|side| side as f32).into(),
                shows_target: textures.iter().any(|map| map.is_target),
                shader,
            },
            sources: sources.map(|source| (source.clone(), self.assets.generation(&source))).collect(),
            checked: self.assets.store_generation(),
            last_use: self.clock,
            is_waiting,
            textures,
            _resources: (group, buffers, sampler),
        })
    }
}

fn sampler(placement: &Placement) -> Result<Sampler> {
    let wrap = [placement.wrap_u, placement.wrap_v].map(|wrap| match wrap {
        TextureWrap::Repeat => Wrap::REPEAT,
        TextureWrap::Clamp => Wrap::CLAMP,
        TextureWrap::Mirror => Wrap::MIRROR,
    });
    Sampler::new(!placement.pixelated, wrap, Compare::ALWAYS)
}

/// As `meshes.wgsl` reads them.
fn uniforms(material: &Material) -> [Vec4; 5] {
    let origin = material.placement.offset;
    let [u, v] = Vec2::AXES.map(|axis| Placement { offset: Vec2::ZERO, ..material.placement }.apply(axis));
    let emissive = material.emissive.to_linear().truncate() * material.emissive_strength.max(0.0);
    [
        material.color.to_linear(),
        emissive.extend(material.alpha_cutoff),
        vec4(material.metallic, material.roughness, material.normal_scale, material.occlusion_strength),
        vec4(u.x, v.x, origin.x, f32::from(material.unlit)),
        vec4(u.y, v.y, origin.y, f32::from(material.alpha == AlphaMode::Blend)),
    ]
}
