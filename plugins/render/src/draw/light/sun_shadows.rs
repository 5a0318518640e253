//! The sun's shadow map, which covers a box around the view's focus.

use crate::draw::Painter;
use crate::draw::culling::Frustum;
use crate::draw::pipelines::Job;
use crate::draw::uniforms::Lens;
use crate::scene::RenderScene;
use mortise_sdk::gpu::{self, Format, Pass, Texture};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::Shot;

const SIZE: u32 = 2048;

pub struct SunShadows {
    pub map: Texture,
    lens: Lens,
    /// The render scene's version, the sun's matrix, the isolation and the simplifying that the map holds.
    holds: Option<(u64, Mat4, bool, bool)>,
    /// The time that it holds, if a shader moves what casts them.
    time: Option<f32>,
}

impl SunShadows {
    pub fn new() -> Result<Self> {
        Ok(Self { map: Texture::target([SIZE; 2], Format::DEPTH32, 1)?, lens: Lens::new()?, holds: None, time: None })
    }
}

impl Painter {
    /// Brings the map up to date. Gives its matrix with the width of its texels, and whether it changes with time.
    pub(super) fn shade_sun(
        &mut self,
        render_scene: &RenderScene,
        shot: &Shot,
        sun: Quat,
        simplify: bool,
    ) -> Result<((Mat4, f32), bool)> {
        let (shadow, known) = (shadow_box(shot, sun), &self.lighting.sun_shadows);
        let wanted = Some((render_scene.version, shadow.0, shot.isolate, simplify));
        if wanted != known.holds || known.time.is_some_and(|time| time != self.time) {
            let (job, frustum) = (Job::Shadow(known.lens.aim(shadow.0)?), Frustum::of_sun(shot.view, shadow, simplify));
            let casters = self.plan(render_scene, job, &frustum, |flags| render_scene.shows(flags, shot.isolate))?;
            let shadows = &mut self.lighting.sun_shadows;
            let pass = Pass { depth: shadows.map.handle(), clear: true, clear_depth: 1.0, ..Pass::default() };
            gpu::run(pass, &casters.opaque)?;
            (shadows.holds, shadows.time) = (wanted, casters.is_animated.then_some(self.time));
        }
        Ok((shadow, self.lighting.sun_shadows.time.is_some()))
    }
}

/// The sun's matrix for a box around the focus, and the width of one of its texels in metres.
fn shadow_box(shot: &Shot, sun: Quat) -> (Mat4, f32) {
    let view = &shot.view;
    let seen = view.metres_per_point(view.eye + view.forward * shot.focus) * view.rect.size().length();
    // The box grows in steps and moves by whole texels, so that edges hold still as the camera moves.
    let radius = 1.25f32.powf((seen * 0.7).max((shot.focus * 2.0).clamp(1e-3, 6.0)).log(1.25).ceil());
    let texel = radius * 2.0 / SIZE as f32;
    let center = (sun.inverse() * (view.eye + view.forward * shot.focus) / texel).round() * texel;
    let shadow_from_sun = Mat4::from_translation(Vec3::Z * 0.5)
        * Mat4::from_scale(vec3(1.0, 1.0, -1.0 / 32.0) / radius)
        * Mat4::from_translation(-center);
    (shadow_from_sun * Mat4::from_quat(sun.inverse()), texel)
}
