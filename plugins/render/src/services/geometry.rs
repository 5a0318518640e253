//! The services and the command that measure a scene. They need no graphics adapter.

use super::Renderer;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::Probe;
use mortise_sdk::{Packed, record};

#[service("geometry.raycast/1")]
fn raycast(editor: &mut Editor, renderer: &mut Renderer, scene: Scene, probe: Probe) -> Option<Hit> {
    renderer.scenes.current(editor, scene).raycast(&probe)
}

#[service("geometry.bounds/1")]
fn bounds(editor: &mut Editor, renderer: &mut Renderer, scene: Scene, entities: Packed<Entity>) -> Option<Bounds> {
    renderer.scenes.current(editor, scene).bounds_of(&entities.0)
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
    let render_scene = renderer.scenes.current(editor, editor.scene());
    Measures { triangles: render_scene.triangles(), bounds: render_scene.triangle_bounds() }
}
