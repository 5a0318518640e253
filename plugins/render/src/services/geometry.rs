//! The services and the command that measure a scene. They need no graphics adapter.

use super::{Renderer, current};
use crate::scene::Pace;
use mortise_sdk::Packed;
use mortise_sdk::extensions::requests::{Corners, MEASURE, Measure};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::{
    ALL_ALONG, BOUNDS, BOUNDS_OF_MESHES, MESHES_IN, NEAREST_VERTEX, ON_SCREEN, Probe, RAYCAST,
};
use mortise_sdk::spatial::{PosedMeshes, View};

#[service(RAYCAST)]
fn raycast(editor: &mut Editor, renderer: &mut Renderer, scene: Scene, probe: Probe) -> Option<Hit> {
    renderer.scenes.current(editor, scene).raycast(&probe)
}

#[service(BOUNDS)]
fn bounds(editor: &mut Editor, renderer: &mut Renderer, scene: Scene, entities: Packed<Entity>) -> Option<Bounds> {
    renderer.scenes.current(editor, scene).bounds_of(&entities.0)
}

#[service(BOUNDS_OF_MESHES)]
fn bounds_of_meshes(editor: &mut Editor, renderer: &mut Renderer, meshes: PosedMeshes) -> Option<Bounds> {
    renderer.scenes.of_meshes(editor, meshes, Pace::AtOnce).triangle_bounds()
}

#[service(MESHES_IN)]
fn meshes_in(editor: &mut Editor, scene: Scene, area: Bounds, ignored: Packed<Entity>) -> Result<Packed<Entity>> {
    Ok(Packed(current(editor, scene)?.meshes_in(area, &ignored.0)))
}

#[service(ALL_ALONG)]
fn all_along(editor: &mut Editor, scene: Scene, ray: Ray) -> Result<Packed<Entity>> {
    Ok(Packed(current(editor, scene)?.all_along(ray)))
}

#[service(NEAREST_VERTEX)]
fn nearest_vertex(
    scene: Scene,
    view: View,
    point: Vec2,
    reach: f32,
    entities: Packed<Entity>,
    among: bool,
) -> Result<Option<Vec3>> {
    Ok(current(&Editor::current(), scene)?.nearest_vertex(view, point, reach, &entities.0, among))
}

/// Counts the triangles of every mesh in the scene, and finds the box around them in the world.
#[command(MEASURE, hidden)]
fn measure(editor: &mut Editor, renderer: &mut Renderer) -> Measure {
    let render_scene = renderer.scenes.current(editor, editor.scene());
    let bounds = render_scene.triangle_bounds().map(|Bounds { min, max }| Corners { min, max });
    Measure { triangles: render_scene.triangles(), bounds }
}

#[service(ON_SCREEN)]
fn on_screen(editor: &mut Editor, scene: Scene, picture: Vec2, point: Vec2) -> Result<Packed<Entity>> {
    Ok(Packed(current(editor, scene)?.on_screen(point - picture / 2.0, picture)))
}
