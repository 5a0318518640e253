//! Meshes, sprites, text, cameras and lights: their components, their pictures, and questions about
//! their geometry.
//!
//! [`scene`] mirrors what a scene holds and needs no graphics adapter; [`draw`] turns that into
//! pixels. Other plugins reach both through the services in this file.

#![forbid(unsafe_code)]

mod camera_preview;
mod create;
mod draw;
mod inspector;
mod overlays;
mod picture;
mod scene;
mod shapes;
mod text;

use draw::Painter;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::{Picture, Probe, Shot};
use mortise_sdk::spatial::{Camera, CircleRenderer, Image, Light, Material, SpriteRenderer, TextRenderer};
use mortise_sdk::{Bytes, Packed, record, register_asset_type, register_component};
use scene::{Stage, Stages};

register_component!(MeshRenderer);
register_component!(Camera);
register_component!(Light);
register_component!(GeneratedMesh);
register_component!(SpriteRenderer);
register_component!(CircleRenderer);
register_component!(TextRenderer);
register_asset_type!(Material);

/// Caches, all of which are built again from the scene after a reload.
#[derive(State, Default)]
struct Renderer {
    #[field(skip)]
    stages: Stages,
    #[field(skip)]
    painter: Option<Painter>,
}

impl Renderer {
    /// The painter, and the scene as it is now.
    fn prepare(&mut self, editor: &Editor, scene: Scene) -> Result<(&mut Painter, &mut Stage)> {
        Ok((open(&mut self.painter, editor)?, self.stages.current(editor, scene)))
    }
}

/// The graphics adapter is opened at the painter's first use.
fn open<'a>(painter: &'a mut Option<Painter>, editor: &Editor) -> Result<&'a mut Painter> {
    let opened = painter.take().map_or_else(|| Painter::new(*editor), Ok)?;
    Ok(painter.insert(opened))
}

#[on_load]
fn stock_shapes(editor: &mut Editor) -> Result<()> {
    shapes::all().iter().try_for_each(|(name, mesh)| editor.assets().put(&AssetRef::new(*name), mesh))
}

#[service("view.draw/1")]
fn draw_view(editor: &mut Editor, renderer: &mut Renderer, canvas: String, shot: Shot) -> Result<Picture> {
    let (painter, stage) = renderer.prepare(editor, shot.scene)?;
    let picture = painter.draw_canvas(canvas, stage, &shot)?;
    Ok(Picture { text_layouts: renderer.stages.typesetter.layouts, ..picture })
}

/// Draws what the scene's primary camera sees, as large as fits in `room`. Gives the picture and its size in points,
/// or `None` if there is no such camera.
#[service("view.draw_primary_camera/1")]
fn draw_primary_camera(
    editor: &mut Editor,
    renderer: &mut Renderer,
    canvas: String,
    scene: Scene,
    room: Vec2,
    pixels_per_point: f32,
) -> Result<Option<(Picture, Vec2)>> {
    let Some(camera) = renderer.stages.current(editor, scene).primary_camera() else { return Ok(None) };
    // The size is a whole number of pixels, so that the picture is sharp.
    let size = (picture::fitted(&camera.value, room) * pixels_per_point).round() / pixels_per_point;
    let (painter, stage) = renderer.prepare(editor, scene)?;
    Ok(Some((picture::draw_camera(painter, stage, canvas, &camera, size, pixels_per_point)?, size)))
}

#[service("thumbnail.draw/1")]
fn draw_thumbnail(
    editor: &mut Editor,
    renderer: &mut Renderer,
    meshes: Vec<(MeshRenderer, Packed<Mat4>)>,
    side: u32,
) -> Result<Image> {
    let stage = renderer.stages.of_meshes(editor, meshes);
    picture::thumbnail(open(&mut renderer.painter, editor)?, &stage, side)
}

#[service("view.pick/1")]
fn pick(editor: &mut Editor, renderer: &mut Renderer, shot: Shot, area: Rect) -> Result<Packed<Entity>> {
    let (painter, stage) = renderer.prepare(editor, shot.scene)?;
    painter.pick(stage, &shot, area).map(Packed)
}

#[service("geometry.raycast/1")]
fn raycast(editor: &mut Editor, renderer: &mut Renderer, scene: Scene, probe: Probe) -> Option<Hit> {
    renderer.stages.current(editor, scene).raycast(&probe)
}

#[service("geometry.bounds/1")]
fn bounds(editor: &mut Editor, renderer: &mut Renderer, scene: Scene, entities: Packed<Entity>) -> Option<Bounds> {
    renderer.stages.current(editor, scene).bounds_of(&entities.0)
}

record! {
    /// The figures of a whole scene.
    struct Measures {
        triangles: u64,
        bounds: Option<Bounds>,
    }
}

/// Counts the triangles of every mesh in the scene, and finds the box around them in the world.
#[command("geometry.measure", hidden)]
fn measure(editor: &mut Editor, renderer: &mut Renderer) -> Measures {
    let stage = renderer.stages.current(editor, editor.scene());
    Measures { triangles: stage.triangles(), bounds: stage.triangle_bounds() }
}

/// The picture from the primary camera, as rows of sRGB red, green, blue and alpha.
#[command("render.picture", hidden)]
fn take_picture(editor: &mut Editor, renderer: &mut Renderer, width: u32, height: u32) -> Result<Bytes> {
    let (painter, stage) = renderer.prepare(editor, editor.scene())?;
    picture::take(painter, stage, [width, height]).map(Packed)
}

export_plugin!(id = "render");
