//! A scene's own picture: through its primary camera, with none of the editor's aids.

use crate::draw::Painter;
use crate::scene::{Fixture, Stage};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::Shot;
use mortise_sdk::spatial::{Camera, View};

const SKY: Color = Color::rgb(0.42, 0.56, 0.75);
const GROUND: Color = Color::rgb(0.33, 0.38, 0.46);
const LONGEST_SIDE: u32 = 16384;

/// Rows of sRGB red, green, blue and alpha.
pub fn take(painter: &mut Painter, stage: &mut Stage, [width, height]: [u32; 2]) -> Result<Vec<u8>> {
    if ![width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side)) {
        bail!("a picture's sides must be from 1 to {LONGEST_SIDE} pixels long, but it is {width}x{height}");
    }
    let whole = vec2(width as f32, height as f32);
    let bounds = stage.bounds(|marks| !marks.hidden).unwrap_or_default();
    let view = match primary_camera(stage) {
        Some(Fixture { value: camera, position, rotation, .. }) => {
            let aspect = camera.aspect.max(0.01);
            let size = if camera.fixed_aspect { whole.min(vec2(whole.y * aspect, whole.x / aspect)) } else { whole };
            View::through(&camera, position, rotation, Rect::new(Vec2::ZERO, size.round().max(Vec2::ONE)))
        }
        None => framing(bounds, whole),
    };
    // A vast floor must not spread the shadows so thin that nothing near the camera has one.
    let focus = view.depth(bounds.center()).max(bounds.size().length().min(60.0) / 2.0);
    let shot = Shot { scene: stage.scene, view, focus, sky: SKY, ground: GROUND, ..Shot::default() };

    let [inner_width, inner_height] = view.pixels();
    let (left, top) = ((width - inner_width) / 2, (height - inner_height) / 2);
    let mut pixels = [0, 0, 0, 255].repeat(width as usize * height as usize);
    painter.read_tiles(stage, &shot, |[x, y, tile_width, _], tile| {
        for (row, source) in (top + y..).zip(tile.chunks(tile_width as usize * 4)) {
            let start = (row as usize * width as usize + (left + x) as usize) * 4;
            pixels[start..start + source.len()].copy_from_slice(source);
        }
    })?;
    Ok(pixels)
}

/// The first in hierarchy order, if there are several.
fn primary_camera(stage: &Stage) -> Option<Fixture<Camera>> {
    let primary = |id: Entity| stage.cameras.get(&id).copied().filter(|camera| camera.value.primary);
    stage.scene.all().into_iter().find_map(|entity| primary(entity.id()))
}

/// A view from the front right and above that holds the whole box.
fn framing(bounds: Bounds, size: Vec2) -> View {
    const FOV: f32 = 35.0;
    let radius = Some(bounds.size().length() / 2.0).filter(|radius| *radius > 0.0).unwrap_or(1.0);
    let narrowest = ((FOV / 2.0).to_radians().tan() * (size.x / size.y).min(1.0)).atan();
    let distance = radius / narrowest.sin() * 1.03;
    let rotation = Transform { rotation: vec3(-22.0, 30.0, 0.0), ..Transform::default() }.quat();
    let camera =
        Camera { fov: FOV, near: (distance - radius) / 2.0, far: distance + radius * 2.0, ..Camera::default() };
    View::through(&camera, bounds.center() + rotation * Vec3::Z * distance, rotation, Rect::new(Vec2::ZERO, size))
}
