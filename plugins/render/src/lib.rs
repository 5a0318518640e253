//! Meshes, cameras and lights: their components, their pictures, and questions about their geometry.
//!
//! [`scene`] mirrors what a scene holds and needs no graphics adapter; [`draw`] turns that into
//! pixels. Other plugins reach both through the services in this file.

#![forbid(unsafe_code)]

mod create;
mod draw;
mod overlays;
mod picture;
mod scene;
mod shapes;

use draw::Painter;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::{Picture, Probe, Shot};
use mortise_sdk::spatial::{Camera, Light};
use mortise_sdk::{Bytes, Packed, record, register_component};
use scene::{Stage, Stages};

register_component!(MeshRenderer);
register_component!(Camera);
register_component!(Light);
register_component!(GeneratedMesh);

/// Caches, all of which are built again from the scene after a reload.
#[derive(State, Default)]
struct Renderer {
    #[field(skip)]
    stages: Stages,
    #[field(skip)]
    painter: Option<Painter>,
}

impl Renderer {
    /// The painter, which opens the graphics adapter at its first use, and the scene as it is now.
    fn prepare(&mut self, editor: &Editor, scene: Scene) -> Result<(&mut Painter, &mut Stage)> {
        let painter = self.painter.take().map_or_else(|| Painter::new(editor.assets()), Ok)?;
        Ok((self.painter.insert(painter), self.stages.current(editor, scene)))
    }
}

#[on_load]
fn stock_shapes(editor: &mut Editor) -> Result<()> {
    shapes::all().iter().try_for_each(|(name, mesh)| editor.assets().put(&AssetRef::new(*name), mesh))
}

#[service("view.draw/1")]
fn draw_view(editor: &mut Editor, renderer: &mut Renderer, canvas: String, shot: Shot) -> Result<Picture> {
    let (painter, stage) = renderer.prepare(editor, shot.scene)?;
    painter.draw_canvas(canvas, stage, &shot)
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
    Measures { triangles: stage.triangles(), bounds: stage.bounds(|_| true) }
}

/// The picture from the primary camera, as rows of sRGB red, green, blue and alpha.
#[command("render.picture", hidden)]
fn take_picture(editor: &mut Editor, renderer: &mut Renderer, width: u32, height: u32) -> Result<Bytes> {
    let (painter, stage) = renderer.prepare(editor, editor.scene())?;
    picture::take(painter, stage, [width, height]).map(Packed)
}

export_plugin!(id = "render");
