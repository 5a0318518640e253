//! A copy of what each scene has to draw. It is patched from the scene's change log, so an edit costs only what it
//! changed. Nothing here touches the graphics adapter.
//!
//! [`render_scene`] holds one scene, and [`changed_entities`] finds what it must read again. Meshes are in [`batches`],
//! each with a [`bounding_tree`]. Sprites, circles and texts are in [`shapes_2d`]. [`inherited_flags`] tracks what is
//! hidden, locked or selected. [`prepared_mesh`] checks a mesh, [`detail_levels`] simplifies it, and
//! [`builtin_meshes`] makes the cube and the like. [`queries`] answers raycasts and measures bounds.

mod batches;
mod bounding_tree;
mod builtin_meshes;
mod changed_entities;
mod detail_levels;
mod inherited_flags;
mod prepared_mesh;
mod queries;
mod render_scene;
mod shapes_2d;

pub use batches::{Batch, BatchKey, Instance};
pub use bounding_tree::Reach;
pub use inherited_flags::Flags;
pub use prepared_mesh::{Level, Model, VERTEX};
pub use render_scene::{Placed, RenderScene};
pub use shapes_2d::{Figure, Shape2d};

use crate::text::Typesetter;
use mortise_sdk::Packed;
use mortise_sdk::prelude::*;
use prepared_mesh::Models;

/// The scenes that were last asked about.
#[derive(Default)]
pub struct RenderScenes {
    /// The latest is last.
    recent: Vec<RenderScene>,
    models: Models,
    pub typesetter: Typesetter,
    /// Counts changes over all scenes, so that no two states of any share a version.
    clock: u64,
}

impl RenderScenes {
    /// Nothing says when a scene closes, so the least recently used are forgotten.
    const KEPT: usize = 4;

    /// A scene as it is now. One render scene serves it and the copies of it that play.
    pub fn current(&mut self, editor: &Editor, scene: Scene) -> &mut RenderScene {
        let shown = self.recent.iter().find(|render_scene| render_scene.scene == scene);
        let tab = shown.map_or_else(|| scene.original().unwrap_or(scene), |render_scene| render_scene.tab);
        let known = self.recent.iter().position(|render_scene| render_scene.tab == tab);
        let mut render_scene = known.map(|index| self.recent.remove(index)).unwrap_or_default();
        (render_scene.scene, render_scene.tab) = (scene, tab);
        if render_scene.update(editor.assets(), &mut self.models, &mut self.typesetter) || known.is_none() {
            self.clock += 1;
            render_scene.version = self.clock;
        }
        if self.recent.len() == Self::KEPT {
            self.recent.remove(0);
        }
        if known.is_none() {
            self.models.sweep();
        }
        self.recent.push(render_scene);
        self.recent.last_mut().expect("one was just pushed")
    }

    /// A render scene of these meshes alone, which belongs to no scene.
    pub fn of_meshes(&mut self, editor: &Editor, meshes: Vec<(MeshRenderer, Packed<Mat4>)>) -> RenderScene {
        let mut render_scene = RenderScene::default();
        for (renderer, poses) in meshes {
            for pose in poses.0.into_iter().filter(Mat4::is_finite) {
                let kind = BatchKey::new(renderer.clone(), pose, Flags::default());
                let batch = render_scene.batches.number(kind, |_| self.models.get(editor.assets(), &renderer.mesh));
                render_scene.batches.put(Entity::NONE, batch, (pose, renderer.color.to_linear()));
            }
        }
        render_scene.batches.settle();
        self.clock += 1;
        render_scene.version = self.clock;
        render_scene
    }
}
