//! The services and the command that measure a scene. They need no graphics adapter.

use super::Renderer;
use mortise_sdk::Packed;
use mortise_sdk::extensions::requests::{Corners, MEASURE, Measure};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::{BOUNDS, Probe, RAYCAST};

#[service(RAYCAST)]
fn raycast(editor: &mut Editor, renderer: &mut Renderer, scene: Scene, probe: Probe) -> Option<Hit> {
    renderer.scenes.current(editor, scene).raycast(&probe)
}

#[service(BOUNDS)]
fn bounds(editor: &mut Editor, renderer: &mut Renderer, scene: Scene, entities: Packed<Entity>) -> Option<Bounds> {
    renderer.scenes.current(editor, scene).bounds_of(&entities.0)
}

/// Counts the triangles of every mesh in the scene, and finds the box around them in the world.
#[command(MEASURE, hidden)]
fn measure(editor: &mut Editor, renderer: &mut Renderer) -> Measure {
    let render_scene = renderer.scenes.current(editor, editor.scene());
    let bounds = render_scene.triangle_bounds().map(|Bounds { min, max }| Corners { min, max });
    Measure { triangles: render_scene.triangles(), bounds }
}
