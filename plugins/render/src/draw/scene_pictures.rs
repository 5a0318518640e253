//! A scene's own picture: through its primary camera, with none of the editor's aids.

use crate::draw::Painter;
use crate::scene::{Placed, RenderScene};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::{Picture, Shot};
use mortise_sdk::spatial::{Camera, Image, View};

const SKY: Color = Color::rgb(0.42, 0.56, 0.75);
const GROUND: Color = Color::rgb(0.33, 0.38, 0.46);
/// What lies beside a picture of fixed aspect.
pub const BARS: Color = Color::BLACK;
const LONGEST_SIDE: u32 = 16384;

fn check_size([width, height]: [u32; 2]) -> Result<Vec2> {
    if ![width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side)) {
        bail!("a picture's sides must be from 1 to {LONGEST_SIDE} pixels long, but it is {width}x{height}");
    }
    Ok(vec2(width as f32, height as f32))
}

/// Rows of sRGB red, green, blue and alpha.
pub fn take(painter: &mut Painter, render_scene: &RenderScene, size: [u32; 2]) -> Result<Vec<u8>> {
    let whole = check_size(size)?;
    let shot = match render_scene.primary_camera() {
        Some(camera) => through(render_scene, &camera, fitted(&camera.value, whole), 1.0),
        None => framing(render_scene, whole),
    };
    read(painter, render_scene, &shot, size)
}

/// Draws what a camera sees on the canvas of this name.
pub fn draw_camera(
    painter: &mut Painter,
    render_scene: &RenderScene,
    canvas: String,
    camera: &Placed<Camera>,
    size: Vec2,
    pixels_per_point: f32,
) -> Result<Picture> {
    painter.draw_canvas(canvas, render_scene, &through(render_scene, camera, size, pixels_per_point), None)
}

/// A square picture of everything, on a clear background.
pub fn thumbnail(painter: &mut Painter, render_scene: &RenderScene, side: u32) -> Result<Image> {
    let shot = Shot { sky: SKY.with_alpha(0.0), ..framing(render_scene, check_size([side; 2])?) };
    let mut pixels = read(painter, render_scene, &shot, [side; 2])?;
    // Drawing over nothing has multiplied each colour by its alpha.
    for pixel in pixels.chunks_exact_mut(4) {
        let alpha = u32::from(pixel[3]).max(1);
        pixel[..3].iter_mut().for_each(|channel| *channel = (u32::from(*channel) * 255 / alpha).min(255) as u8);
    }
    Ok(Image::new(side, side, pixels))
}

/// The size of a camera's picture in this much room.
pub fn fitted(camera: &Camera, room: Vec2) -> Vec2 {
    let aspect = camera.aspect.max(0.01);
    let size = if camera.fixed_aspect { room.min(vec2(room.y * aspect, room.x / aspect)) } else { room };
    size.round().max(Vec2::ONE)
}

/// The shot through a camera, at this size in points.
pub fn through(render_scene: &RenderScene, camera: &Placed<Camera>, size: Vec2, pixels_per_point: f32) -> Shot {
    let view = View::through(&camera.value, camera.position, camera.rotation, Rect::new(Vec2::ZERO, size));
    let (mut view, density) = (View { pixels_per_point, ..view }, camera.value.pixels_per_metre);
    let rows = view.pixels()[1] as f32;
    // How many of the screen's pixels show one of the art's. A picture that is too small for that is simply shrunk.
    let zoom = (rows / (view.height * density)).round();
    let snap = view.orthographic && density > 0.0 && zoom >= 1.0;
    if snap {
        view.height = rows / (zoom * density);
    }
    Shot { snap, ..shot(render_scene, view) }
}

fn shot(render_scene: &RenderScene, view: View) -> Shot {
    let bounds = render_scene.extent();
    // A vast floor must not spread the shadows so thin that nothing near the camera has one.
    let focus = view.depth(bounds.center()).max(bounds.size().length().min(60.0) / 2.0);
    Shot { scene: render_scene.scene, view, focus, sky: SKY, ground: GROUND, ..Shot::default() }
}

/// The shot's pixels, in the middle of a picture of this size.
fn read(painter: &mut Painter, render_scene: &RenderScene, shot: &Shot, [width, height]: [u32; 2]) -> Result<Vec<u8>> {
    let [inner_width, inner_height] = shot.view.pixels();
    let (left, top) = ((width - inner_width) / 2, (height - inner_height) / 2);
    let mut pixels = [0, 0, 0, 255].repeat(width as usize * height as usize);
    painter.read_tiles(render_scene, shot, |[x, y, tile_width, _], tile| {
        for (row, source) in (top + y..).zip(tile.chunks(tile_width as usize * 4)) {
            let start = (row as usize * width as usize + (left + x) as usize) * 4;
            pixels[start..start + source.len()].copy_from_slice(source);
        }
    })?;
    Ok(pixels)
}

/// A shot that holds everything: from the front right and above, or from the front if there are only
/// 2D shapes. A lone sheet that faces away is seen, and lit, from behind or below.
fn framing(render_scene: &RenderScene, size: Vec2) -> Shot {
    const FOV: f32 = 35.0;
    let bounds = render_scene.extent();
    let rotations = [vec3(-22.0, 30.0, 0.0), vec3(-22.0, 210.0, 0.0), vec3(50.0, 30.0, 0.0)]
        .map(|rotation| Transform { rotation, ..Transform::default() }.quat());
    let side = rotations.iter().position(|rotation| render_scene.faces(*rotation * Vec3::NEG_Z)).unwrap_or(0);
    let is_flat = render_scene.batches.iter().next().is_none() && bounds.size().z < bounds.size().length() / 2.0;
    let rotation = if is_flat { Quat::IDENTITY } else { rotations[side] };

    let radius = Some(bounds.size().length() / 2.0).filter(|radius| *radius > 0.0).unwrap_or(1.0);
    let narrowest = ((FOV / 2.0).to_radians().tan() * (size.x / size.y).min(1.0)).atan();
    let distance = radius / narrowest.sin() * 1.03;
    let camera =
        Camera { fov: FOV, near: (distance - radius) / 2.0, far: distance + radius * 2.0, ..Camera::default() };
    let eye = bounds.center() + rotation * Vec3::Z * distance;
    let view = View::through(&camera, eye, rotation, Rect::new(Vec2::ZERO, size));
    Shot { default_sun: (side > 0).then(|| rotation * vec3(0.4, -0.3, -1.0)), ..shot(render_scene, view) }
}
