//! Chooses the lights of a picture.

use crate::draw::culling::Frustum;
use crate::scene::{Flags, Placed, RenderScene};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::Shot;
use mortise_sdk::spatial::{Light, LightKind};

/// As many as fit in one uniform block of WebGL 2.
pub const MOST_LIGHTS: usize = 250;
const MOST_SUNS: usize = 32;

/// The brightest that casts shadows comes first. A scene with no light and no environment gets a sun.
pub fn suns(render_scene: &RenderScene, shot: &Shot) -> Vec<Placed<Light>> {
    let lights = &render_scene.fixtures.lights;
    if lights.is_empty() && render_scene.environment().is_none() {
        let usual = Transform { rotation: vec3(-62.0, -35.0, 0.0), ..Transform::default() }.quat();
        let turned =
            shot.default_sun.and_then(Vec3::try_normalize).map(|way| Quat::from_rotation_arc(Vec3::NEG_Z, way));
        let value = Light { intensity: 0.75, ..Light::default() };
        return vec![Placed {
            value,
            position: Vec3::ZERO,
            rotation: turned.unwrap_or(usual),
            flags: Flags::default(),
        }];
    }
    let mut suns = Vec::from_iter(lights.values().copied().filter(|light| light.value.kind == LightKind::Directional));
    suns.sort_by(|a, b| b.value.shadows.cmp(&a.value.shadows).then(b.value.intensity.total_cmp(&a.value.intensity)));
    suns.truncate(MOST_SUNS);
    suns
}

/// The lamps whose light reaches into a frustum, the nearest first.
pub fn lamps(render_scene: &RenderScene, shot: &Shot, frustum: &Frustum) -> Vec<(Entity, Placed<Light>)> {
    let shines = |light: &Light| light.kind != LightKind::Directional && light.intensity > 0.0 && light.range > 0.0;
    let lights = render_scene.fixtures.lights.iter().map(|(id, light)| (*id, *light));
    let mut lamps =
        Vec::from_iter(lights.filter(|(_, it)| shines(&it.value) && frustum.sees((it.position, it.value.range))));
    let middle = shot.view.eye + shot.view.forward * if shot.view.orthographic { shot.focus } else { 0.0 };
    lamps.sort_by(|(_, a), (_, b)| a.position.distance(middle).total_cmp(&b.position.distance(middle)));
    lamps
}

/// A light as the shader reads it, with its slot in the atlas of shadows.
pub fn uniforms(&Placed { value: light, position, rotation, .. }: &Placed<Light>, slot: Option<usize>) -> [Vec4; 4] {
    let edge = |part: f32| (light.angle.clamp(0.1, 179.9) / 2.0 * part).to_radians().cos();
    // No cosine is below -1, so these edges let light out in every direction.
    let (outer, inner) = if light.kind == LightKind::Spot {
        (edge(1.0), edge(1.0 - light.softness.clamp(0.0, 1.0)))
    } else {
        (-3.0, -2.0)
    };
    let radiance = light.color.to_linear().truncate() * light.intensity.max(0.0);
    [
        position.extend(light.range),
        (rotation * Vec3::NEG_Z).extend(outer),
        radiance.extend(1.0 / (inner - outer).max(1e-6)),
        vec4(
            slot.map_or(-1.0, |slot| slot as f32),
            if light.kind == LightKind::Directional { 1.0 } else { 2.0 },
            0.0,
            0.0,
        ),
    ]
}
