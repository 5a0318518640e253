//! Turns Hazel's components into ours. A field that a file leaves out takes Hazel's default.

use crate::files::{HazelCamera, HazelEntity, HazelText, HazelTransform, Rest, Sprite, Vector};
use crate::paths::AssetPaths;
use crate::unclaimed;
use mortise_sdk::glam::EulerRot;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Camera, CircleRenderer, Projection, SpriteRenderer};
use mortise_sdk::spatial::{TextAlignment, TextRenderer, VerticalAlignment};

pub fn add(import: &mut Import, entity: usize, source: &HazelEntity, paths: &AssetPaths) {
    let transform = transform(&source.transform, import);
    import.add(entity, &transform);
    leave_out(import, "TransformComponent", &source.transform.rest);
    if let Some(source) = &source.camera {
        import.add(entity, &camera(source));
        leave_out(import, "CameraComponent", &source.rest);
    }
    if let Some(source) = &source.sprite {
        let sprite = sprite(source, import, paths);
        import.add(entity, &sprite);
        leave_out(import, "SpriteRendererComponent", &source.rest);
    }
    if let Some(source) = &source.circle {
        let (thickness, fade) = (source.thickness.unwrap_or(1.0), source.fade.unwrap_or(0.005));
        import.add(entity, &CircleRenderer { layer: 0, color: color(source.color), thickness, fade });
        leave_out(import, "CircleRendererComponent", &source.rest);
    }
    if let Some(source) = &source.text {
        import.add(entity, &text(source));
        leave_out(import, "TextComponent", &source.rest);
    }
    for (name, value) in &source.others {
        let (name, fields) = unclaimed::component(name, value);
        import.add_named(entity, &name, fields);
    }
}

/// Names the fields that have no counterpart, unless they are zero and so do nothing.
fn leave_out(import: &mut Import, component: &str, rest: &Rest) {
    for (field, _) in rest.iter().filter(|(_, value)| value.0.as_f64() != Some(0.0)) {
        import.warn(format_args!("{component}.{field} is left out"));
    }
}

/// Hazel shows its colours as they are, which makes them sRGB.
fn color(channels: Option<Vector>) -> Color {
    channels.map_or(Color::WHITE, |Vector(rgb, alpha)| rgb.extend(alpha.unwrap_or(1.0)).to_array().into())
}

fn transform(source: &HazelTransform, import: &mut Import) -> Transform {
    let mut transform = Transform::at(source.translation.unwrap_or_default().0);
    transform.scale = source.scale.map_or(Vec3::ONE, |scale| scale.0);
    let Vector(angles @ Vec3 { x, y, z }, fourth) = source.rotation.unwrap_or_default();
    if let Some(w) = fourth.filter(|fourth| *fourth != 0.0) {
        import.warn("a Rotation whose fourth number is not 0 is read as a quaternion in the order x, y, z, w");
        transform.set_quat(Quat::from_vec4(angles.extend(w).normalize_or(Vec4::W)));
        return transform;
    }
    transform.rotation = angles.map(f32::to_degrees);
    // Hazel composes Rz * Ry * Rx. Starting from its angles keeps them wherever the order makes no difference.
    transform.set_quat(Quat::from_euler(EulerRot::ZYX, z, y, x));
    transform
}

fn camera(source: &HazelCamera) -> Camera {
    /// Stands for a plane at infinity.
    const FARTHEST: f32 = 1e12;
    let lens = &source.camera;
    let (projection, near, far) = match lens.projection_type.as_deref() {
        Some("0" | "Perspective") => {
            (Projection::Perspective, lens.perspective_near.unwrap_or(0.01), lens.perspective_far.unwrap_or(1000.0))
        }
        _ => (Projection::Orthographic, lens.orthographic_near.unwrap_or(-1.0), lens.orthographic_far.unwrap_or(1.0)),
    };
    // Later versions write degrees, and no field of view in radians is above pi.
    let fov = lens.perspective_fov.map_or(45.0, |fov| if fov > std::f32::consts::PI { fov } else { fov.to_degrees() });
    Camera {
        projection,
        fov: fov.clamp(1.0, 179.0),
        size: lens.orthographic_size.unwrap_or(10.0),
        near: near.max(-FARTHEST),
        far: far.min(FARTHEST),
        primary: source.primary.unwrap_or(true),
        fixed_aspect: source.fixed_aspect_ratio,
        ..Camera::default()
    }
}

fn sprite(source: &Sprite, import: &mut Import, paths: &AssetPaths) -> SpriteRenderer {
    /// OpenGL's number for the filter that does not blend pixels.
    const NEAREST: u32 = 9728;
    let mut asset = source.texture_path.as_deref().filter(|path| !path.is_empty());
    match source.texture_handle.as_deref() {
        None | Some("0") => {}
        Some(handle) if paths.is_registered(handle) => asset = Some(handle),
        Some(handle) => import.warn(format_args!("the texture with the handle {handle} is missing")),
    }
    let name = asset.map(|asset| paths.path_of(import, asset));
    let sides = source.tiling.as_ref().map(|tiling| tiling.0.items().unwrap_or(std::slice::from_ref(&tiling.0)));
    let sides: Vec<f64> = sides.into_iter().flatten().filter_map(Value::as_f64).collect();
    if sides.first() != sides.last() {
        import.warn("a sprite tiles alike along both sides, so the second number of Tiling is left out");
    }
    SpriteRenderer {
        color: color(source.color),
        texture: name.map(|name| import.file(&name)).unwrap_or_default(),
        tiling: source.tiling_factor.or(sides.first().map(|across| *across as f32)).unwrap_or(1.0),
        pixelated: source.mag_filter == Some(NEAREST),
        ..SpriteRenderer::default()
    }
}

fn text(source: &HazelText) -> TextRenderer {
    /// Hazel makes a line one metre high, and a line of its font, Open Sans, is 1.362 times the type.
    const SIZE: f32 = 1.0 / 1.362;
    TextRenderer {
        text: source.text_string.clone().unwrap_or_default(),
        size: SIZE,
        color: color(source.color),
        alignment: TextAlignment::Left,
        vertical_alignment: VerticalAlignment::Baseline,
        line_spacing: ((1.0 + source.line_spacing.unwrap_or(0.0)) / SIZE).max(0.1),
        ..TextRenderer::default()
    }
}
