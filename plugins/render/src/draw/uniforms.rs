//! The uniforms of one picture: its camera, backdrop and lights, laid out as `frame.wgsl` reads them.

use crate::scene::{Flags, Placed, RenderScene};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::{Grid, Shot};
use mortise_sdk::spatial::{Light, LightKind, View};

pub const SHADOW_SIZE: u32 = 2048;
const MAX_LIGHTS: usize = 32;

/// Pixels of a picture: `[x, y, width, height]`.
pub type Region = [u32; 4];

/// Cuts a region into pieces that any adapter can draw.
pub fn tiles([x, y, width, height]: Region) -> impl Iterator<Item = Region> {
    const SIDE: u32 = 2048;
    let spans =
        |start: u32, length: u32| (0..length).step_by(SIDE as usize).map(move |at| (start + at, SIDE.min(length - at)));
    spans(y, height).flat_map(move |(y, rows)| spans(x, width).map(move |(x, columns)| [x, y, columns, rows]))
}

pub struct Frame {
    pub uniforms: Vec<Vec4>,
    pub clip_from_world: Mat4,
    /// The matrix of the first light and the width of its texels, if it casts shadows.
    pub shadow: Option<(Mat4, f32)>,
}

impl Frame {
    pub const BYTES: usize = (3 * 4 + 12 + 3 * MAX_LIGHTS) * size_of::<Vec4>();

    pub fn new(render_scene: &RenderScene, shot: &Shot, region: Region) -> Self {
        let (view, lights) = (&shot.view, choose_lights(render_scene, shot));
        let shadow = casts_shadows(&lights[0].value).then(|| shadow_box(shot, lights[0].rotation));
        let (shadow_from_world, shadow_texel) = shadow.unwrap_or_default();
        let crop = crop(view, region);
        // With the eye at the origin, directions stay precise however far away the camera is.
        let direction_from_clip =
            (crop * View { eye: Vec3::ZERO, near: 1.0, far: 2.0, ..*view }.clip_from_world()).inverse();
        let Grid { axes: ((across, across_color), (along, along_color)), color } =
            shot.grid.clone().unwrap_or_default();
        // An orthographic eye is no nearer to one thing than another, so the view's size stands in.
        let distance = if view.orthographic {
            view.height / 2.0
        } else {
            view.eye.dot(across.cross(along)).abs().max(shot.focus / 4.0)
        };

        let clip_from_world = crop * view.clip_from_world();
        let screen = vec2(crop.x_axis.x, crop.y_axis.y) * 2.0 / view.rect.size();
        let matrices = [clip_from_world, direction_from_clip, shadow_from_world];
        let mut uniforms: Vec<Vec4> =
            matrices.iter().flat_map(|matrix| [0, 1, 2, 3].map(|at| matrix.col(at))).collect();
        uniforms.extend([
            view.eye.extend(shot.focus),
            view.forward.extend(f32::from(view.orthographic)),
            vec4(lights.len() as f32, shadow_texel, view.pixels_per_point, distance),
            vec4(screen.x, screen.y, crop.w_axis.x, crop.w_axis.y),
            across.extend(0.0),
            along.extend(0.0),
        ]);
        let colors = [shot.sky, shot.ground, shot.outline.unwrap_or_default(), color, across_color, along_color];
        uniforms.extend(colors.map(|color| Vec4::from_array(color.into())));
        uniforms.extend(lights.iter().flat_map(light_uniforms));
        Self { uniforms, clip_from_world, shadow }
    }
}

/// Stretches a region of the picture over the whole target.
fn crop(view: &View, region: Region) -> Mat4 {
    let ([x, y, width, height], [whole_width, whole_height]) =
        (region.map(|n| n as f32), view.pixels().map(|n| n as f32));
    let shift = vec3((whole_width - 2.0 * x - width) / width, (2.0 * y + height - whole_height) / height, 0.0);
    Mat4::from_translation(shift) * Mat4::from_scale(vec3(whole_width / width, whole_height / height, 1.0))
}

fn casts_shadows(light: &Light) -> bool {
    light.kind == LightKind::Directional && light.shadows
}

/// At least one light: suns first, then the lamps nearest to the focus. A scene with none gets a sun.
fn choose_lights(render_scene: &RenderScene, shot: &Shot) -> Vec<Placed<Light>> {
    let focus = shot.view.eye + shot.view.forward * shot.focus;
    let rank = |light: &Placed<Light>| match light.value.kind {
        LightKind::Directional => (u8::from(!light.value.shadows), -light.value.intensity),
        LightKind::Point | LightKind::Spot => (2, light.position.distance(focus) - light.value.range),
    };
    let mut lights: Vec<_> = render_scene.lights.values().copied().collect();
    lights.sort_by(|a, b| rank(a).0.cmp(&rank(b).0).then(rank(a).1.total_cmp(&rank(b).1)));
    lights.truncate(MAX_LIGHTS);
    if lights.is_empty() {
        let usual = Transform { rotation: vec3(-62.0, -35.0, 0.0), ..Transform::default() }.quat();
        let turned =
            shot.default_sun.and_then(Vec3::try_normalize).map(|way| Quat::from_rotation_arc(Vec3::NEG_Z, way));
        let rotation = turned.unwrap_or(usual);
        let value = Light { intensity: 0.75, ..Light::default() };
        lights.push(Placed { value, position: Vec3::ZERO, rotation, flags: Flags::default() });
    }
    lights
}

fn light_uniforms(&Placed { value: light, position, rotation, .. }: &Placed<Light>) -> [Vec4; 3] {
    let range = if light.kind == LightKind::Directional { 0.0 } else { light.range.max(1e-4) };
    let edge = |part: f32| (light.angle.clamp(0.1, 179.9) / 2.0 * part).to_radians().cos();
    // No cosine is below -1, so these edges let light out in every direction.
    let (outer, inner) = if light.kind == LightKind::Spot { (edge(1.0), edge(0.75)) } else { (-3.0, -2.0) };
    let radiance = light.color.to_linear().truncate() * light.intensity.max(0.0);
    [position.extend(range), (rotation * Vec3::NEG_Z).extend(outer), radiance.extend(inner)]
}

/// The sun's matrix for a box around the focus, and the width of one of its texels in metres.
fn shadow_box(shot: &Shot, sun: Quat) -> (Mat4, f32) {
    let view = &shot.view;
    let seen = view.metres_per_point(view.eye + view.forward * shot.focus) * view.rect.size().length();
    // The box grows in steps and moves by whole texels, so that edges hold still as the camera moves.
    let radius = 1.25f32.powf((seen * 0.7).max((shot.focus * 2.0).clamp(1e-3, 6.0)).log(1.25).ceil());
    let texel = radius * 2.0 / SHADOW_SIZE as f32;
    let center = (sun.inverse() * (view.eye + view.forward * shot.focus) / texel).round() * texel;
    let shadow_from_sun = Mat4::from_translation(Vec3::Z * 0.5)
        * Mat4::from_scale(vec3(1.0, 1.0, -1.0 / 32.0) / radius)
        * Mat4::from_translation(-center);
    (shadow_from_sun * Mat4::from_quat(sun.inverse()), texel)
}
