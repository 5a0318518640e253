//! The services and the command that draw a scene, and the service that finds the entities in some pixels.

use super::{Renderer, open};
use crate::draw::scene_pictures;
use mortise_sdk::extensions::requests::RENDER;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::Image;
use mortise_sdk::spatial::services::{DRAW, DRAW_PRIMARY_CAMERA, PICK, Picture, Shot, THUMBNAIL};
use mortise_sdk::{Bytes, Packed};

#[service(DRAW)]
fn draw_view(editor: &mut Editor, renderer: &mut Renderer, canvas: String, shot: Shot) -> Result<Picture> {
    let (painter, render_scene) = renderer.prepare(editor, shot.scene)?;
    let picture = painter.draw_canvas(canvas, render_scene, &shot)?;
    Ok(Picture { text_layouts: renderer.scenes.typesetter.layouts, ..picture })
}

#[service(DRAW_PRIMARY_CAMERA)]
fn draw_primary_camera(
    editor: &mut Editor,
    renderer: &mut Renderer,
    canvas: String,
    scene: Scene,
    room: Vec2,
    pixels_per_point: f32,
) -> Result<Option<(Picture, Vec2)>> {
    let Some(camera) = renderer.scenes.current(editor, scene).primary_camera() else { return Ok(None) };
    // The size is a whole number of pixels, so that the picture is sharp.
    let size = (scene_pictures::fitted(&camera.value, room) * pixels_per_point).round() / pixels_per_point;
    let (painter, render_scene) = renderer.prepare(editor, scene)?;
    Ok(Some((scene_pictures::draw_camera(painter, render_scene, canvas, &camera, size, pixels_per_point)?, size)))
}

#[service(THUMBNAIL)]
fn draw_thumbnail(
    editor: &mut Editor,
    renderer: &mut Renderer,
    meshes: Vec<(MeshRenderer, Packed<Mat4>)>,
    side: u32,
) -> Result<Image> {
    let render_scene = renderer.scenes.of_meshes(editor, meshes);
    scene_pictures::thumbnail(open(&mut renderer.painter, editor)?, &render_scene, side)
}

#[service(PICK)]
fn pick(editor: &mut Editor, renderer: &mut Renderer, shot: Shot, area: Rect) -> Result<Packed<Entity>> {
    let (painter, render_scene) = renderer.prepare(editor, shot.scene)?;
    painter.pick(render_scene, &shot, area).map(Packed)
}

/// The picture from the primary camera, as rows of sRGB red, green, blue and alpha.
#[command(RENDER, hidden)]
fn take_picture(editor: &mut Editor, renderer: &mut Renderer, width: u32, height: u32) -> Result<Bytes> {
    let (painter, render_scene) = renderer.prepare(editor, editor.scene())?;
    scene_pictures::take(painter, render_scene, [width, height]).map(Packed)
}
