//! The services and the command that draw a scene, and the service that finds the entities in some pixels.

use super::{Renderer, current, in_window, paint, so_far};
use crate::draw::scene_pictures;
use crate::scene::Pace;
use mortise_sdk::extensions::requests::RENDER;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::{DRAW, DRAW_PRIMARY_CAMERA, IS_READY_TO_DRAW, PICK, Picture, Shot, THUMBNAIL};
use mortise_sdk::spatial::{Image, PosedMeshes};
use mortise_sdk::{Bytes, Packed};

#[service(DRAW)]
fn draw_view(editor: &mut Editor, canvas: String, shot: Shot) -> Result<Picture> {
    /// How opaque a ghost is.
    const GHOST: f32 = 0.7;
    let (render_scene, mut ghosts) = (so_far(editor, shot.scene, Pace::Gradual)?, shot.ghosts.clone());
    ghosts.iter_mut().for_each(|(renderer, _)| renderer.color.a *= GHOST);
    let ghosts = if ghosts.is_empty() {
        None
    } else {
        Some(editor.state::<Renderer>()?.scenes.of_meshes(editor, ghosts, in_window(editor, Pace::Gradual)))
    };
    let picture =
        paint(editor, Pace::Gradual, |painter| painter.draw_canvas(canvas, &render_scene, &shot, ghosts.as_ref()))?;
    Ok(Picture { text_layouts: editor.state::<Renderer>()?.scenes.typesetter.layouts, ..picture })
}

#[service(DRAW_PRIMARY_CAMERA)]
fn draw_primary_camera(
    editor: &mut Editor,
    canvas: String,
    scene: Scene,
    room: Vec2,
    pixels_per_point: f32,
) -> Result<Option<(Picture, Vec2)>> {
    let render_scene = so_far(editor, scene, Pace::Gradual)?;
    let Some(camera) = render_scene.primary_camera() else { return Ok(None) };
    // The size is a whole number of pixels, so that the picture is sharp.
    let size = (scene_pictures::fitted(&camera.value, room) * pixels_per_point).round() / pixels_per_point;
    let draw =
        |painter: &mut _| scene_pictures::draw_camera(painter, &render_scene, canvas, &camera, size, pixels_per_point);
    Ok(Some((paint(editor, Pace::Gradual, draw)?, size)))
}

#[service(THUMBNAIL)]
fn draw_thumbnail(editor: &mut Editor, meshes: PosedMeshes, side: u32) -> Result<Image> {
    let render_scene = editor.state::<Renderer>()?.scenes.of_meshes(editor, meshes, Pace::AtOnce);
    paint(editor, Pace::AtOnce, |painter| scene_pictures::thumbnail(painter, &render_scene, side))
}

#[service(IS_READY_TO_DRAW)]
fn is_ready_to_draw(editor: &mut Editor, meshes: PosedMeshes) -> Result<bool> {
    let render_scene = editor.state::<Renderer>()?.scenes.of_meshes(editor, meshes, in_window(editor, Pace::Gradual));
    let has_all = paint(editor, Pace::Gradual, |painter| painter.prepare(&render_scene))?;
    Ok(has_all && !editor.state::<Renderer>()?.scenes.is_preparing())
}

#[service(PICK)]
fn pick(editor: &mut Editor, shot: Shot, area: Rect) -> Result<Packed<Entity>> {
    let render_scene = current(editor, shot.scene)?;
    paint(editor, Pace::AtOnce, |painter| painter.pick(&render_scene, &shot, area)).map(Packed)
}

/// The picture from the primary camera, as rows of sRGB red, green, blue and alpha.
#[command(RENDER, hidden)]
fn take_picture(editor: &mut Editor, width: u32, height: u32) -> Result<Bytes> {
    let render_scene = current(editor, editor.scene())?;
    paint(editor, Pace::AtOnce, |painter| scene_pictures::take(painter, &render_scene, [width, height])).map(Packed)
}
