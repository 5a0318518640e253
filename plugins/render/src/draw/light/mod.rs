//! The light of one picture, as `lighting.wgsl` reads it.
//!
//! [`choice`] picks the lights, and [`cells`] says which lamps reach which part of space. [`sun_shadows`] and
//! [`lamp_shadows`] keep the shadow maps, and [`panorama`] turns a picture of the sky into light.

mod cells;
mod choice;
mod lamp_shadows;
mod panorama;
mod sun_shadows;

use super::Painter;
use super::culling::Frustum;
use super::pipelines::Look;
use crate::scene::RenderScene;
use cells::Cells;
use choice::MOST_LIGHTS;
use lamp_shadows::LampShadows;
use mortise_sdk::gpu::{BindGroup, BindingKind, Buffer, BufferKind, Compare, Format, Handle, Sampler, Texture, Wrap};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::LightKind;
use mortise_sdk::spatial::services::Shot;
use panorama::Panorama;
use std::rc::Rc;
use sun_shadows::SunShadows;

pub const BINDINGS: &[BindingKind] = &[
    BindingKind::UNIFORM,
    BindingKind::DEPTH_TEXTURE,
    BindingKind::COMPARISON_SAMPLER,
    BindingKind::DEPTH_TEXTURE,
    BindingKind::UINT_TEXTURE,
    BindingKind::TEXTURE,
    BindingKind::SAMPLER,
];

/// With no more lamps than this, every pixel goes through all of them.
const FEW_LAMPS: usize = 6;

/// How many vectors come before the lights in the uniform block.
const HEADER: usize = 8;

/// An image's key and generation.
type ImageVersion = (String, u64);

pub struct Lighting {
    uniforms: Buffer,
    sun_shadows: SunShadows,
    lamp_shadows: LampShadows,
    cells: Cells,
    /// The latest is last. An image that cannot be used has none.
    panoramas: Vec<(ImageVersion, Option<Rc<Panorama>>)>,
    /// It stands in for the panorama when there is none.
    blank: Texture,
    shadow_sampler: Sampler,
    sky_sampler: Sampler,
    /// The group, and the resources that it was made of.
    group: Option<(BindGroup, [Handle; 7])>,
}

/// What lights one picture.
#[derive(Default)]
pub struct Lit {
    pub look: Look,
    pub group: Handle,
    pub panorama: Option<Rc<Panorama>>,
    /// Its shadows change with time.
    pub is_animated: bool,
}

impl Lighting {
    pub fn new() -> Result<Self> {
        Ok(Self {
            uniforms: Buffer::zeroed(BufferKind::UNIFORM, (HEADER + 4 * (MOST_LIGHTS + 1)) * size_of::<Vec4>())?,
            sun_shadows: SunShadows::new()?,
            lamp_shadows: LampShadows::new(0)?,
            cells: Cells::new()?,
            panoramas: Vec::new(),
            blank: Texture::target([1; 2], Format::RGBA8, 1)?,
            shadow_sampler: Sampler::new(true, [Wrap::CLAMP; 2], Compare::LESS_EQUAL)?,
            sky_sampler: Sampler::new(true, [Wrap::REPEAT, Wrap::CLAMP], Compare::ALWAYS)?,
            group: None,
        })
    }

    fn panorama(&mut self, editor: Editor, sky: &AssetRef) -> Option<Rc<Panorama>> {
        /// One for each of two scenes that are shown side by side.
        const KEPT: usize = 2;
        let key = Some((sky.key().to_owned(), editor.assets().generation(sky))).filter(|key| key.1 != 0)?;
        let known = self.panoramas.iter().position(|(known, _)| *known == key).map(|at| self.panoramas.remove(at));
        let entry = known.unwrap_or_else(|| {
            let warn = |error| log::warn!("the sky {:?} cannot be used: {error}", sky.path);
            let image = Some(sky).filter(|sky| !editor.assets().is_missing(sky)).map(|sky| editor.assets().get(sky));
            let make = |image: Result<_>| Panorama::new(&image?, &self.sky_sampler);
            (key, image.and_then(|image| make(image).map_err(warn).ok()).map(Rc::new))
        });
        self.panoramas.drain(..self.panoramas.len().saturating_sub(KEPT - 1));
        self.panoramas.push(entry.clone());
        entry.1
    }

    fn group(&mut self, panorama: Option<&Panorama>) -> Result<Handle> {
        let resources = [
            self.uniforms.handle(),
            self.sun_shadows.map.handle(),
            self.shadow_sampler.handle(),
            self.lamp_shadows.atlas.handle(),
            self.cells.texture.handle(),
            panorama.map_or(&self.blank, |panorama| &panorama.blurred).handle(),
            self.sky_sampler.handle(),
        ];
        let group = match self.group.take().filter(|(_, made_of)| *made_of == resources) {
            Some((group, _)) => group,
            None => BindGroup::new(&Vec::from_iter(BINDINGS.iter().copied().zip(resources)))?,
        };
        Ok(self.group.insert((group, resources)).0.handle())
    }
}

impl Painter {
    /// Brings the lights and the shadow maps up to date for what a frustum sees.
    pub(super) fn light(&mut self, render_scene: &RenderScene, shot: &Shot, frustum: &Frustum) -> Result<Lit> {
        let (suns, lamps) = (choice::suns(render_scene, shot), choice::lamps(render_scene, shot, frustum));
        let lamps = &lamps[..lamps.len().min(MOST_LIGHTS - suns.len())];
        // The shaders depend on the whole scene, so that no turn of the camera has to wait for a new one.
        let all_lamps =
            render_scene.fixtures.lights.values().filter(|light| light.value.kind != LightKind::Directional);
        let (count, casting) = (all_lamps.clone().count(), all_lamps.filter(|lamp| lamp.value.shadows).count());
        let environment = render_scene.environment();
        let panorama = environment.and_then(|environment| self.lighting.panorama(self.editor, &environment.sky));
        let look = Look {
            lamps: count > 0,
            cells: count > FEW_LAMPS,
            lamp_shadows: casting > 0,
            panorama: panorama.is_some(),
            fog: environment.is_some_and(|environment| environment.fog_density > 0.0),
            tone_mapping: environment.map(|environment| environment.tone_mapping).unwrap_or_default(),
            glow: false,
        };

        let caster = suns.first().filter(|sun| sun.value.shadows);
        let shadow = caster.map(|sun| self.shade_sun(render_scene, shot, sun.rotation, frustum.simplifies()));
        let ((shadow_from_world, texel), sun_is_animated) = shadow.transpose()?.unwrap_or_default();
        let (slots, lamps_are_animated) = self.shade_lamps(render_scene, shot, lamps, casting, frustum.simplifies())?;
        let spheres = Vec::from_iter(lamps.iter().map(|(_, lamp)| (lamp.position, lamp.value.range)));
        let grid = if look.cells { self.lighting.cells.fill(spheres, suns.len())? } else { [Vec4::ZERO; 2] };

        let mut uniforms = Vec::from([0, 1, 2, 3].map(|column| shadow_from_world.col(column)));
        uniforms.push(Vec4::X * texel);
        uniforms.extend(grid.into_iter().chain([self.lighting.lamp_shadows.layout()]));
        uniforms.extend(suns.iter().flat_map(|sun| choice::uniforms(sun, None)));
        uniforms.extend(lamps.iter().zip(slots).flat_map(|((_, lamp), slot)| choice::uniforms(lamp, slot)));
        uniforms.extend([Vec4::ZERO; 4]);
        self.lighting.uniforms.write(0, &uniforms)?;
        let group = self.lighting.group(panorama.as_deref())?;
        Ok(Lit { look, group, panorama, is_animated: sun_is_animated || lamps_are_animated })
    }
}
