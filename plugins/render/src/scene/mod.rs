//! A copy of what each scene has to draw. It is patched from the scene's change log, so an edit costs only what it
//! changed. Nothing here touches the graphics adapter.
//!
//! [`render_scene`] holds one scene, and [`changed_entities`] finds what it must read again. Meshes are in [`batches`],
//! each with a [`bounding_tree`]. Sprites, circles and texts are in [`shapes_2d`]. [`inherited_flags`] tracks what is
//! hidden, locked or selected, and [`fixtures`] has the lights, cameras and environment.
//!
//! A [`model`] is a mesh as it is drawn. [`prepared_mesh`] checks it, [`detail_levels`] simplifies it, [`bending`] poses
//! it for one of the [`bent_entities`], and [`builtin_meshes`] makes the cube and the like.
//! [`queries`] answers raycasts through a mesh's [`triangle_tree`], and measures bounds.
//! [`snapping_queries`] finds neighbours and vertices. [`vertex_data`] packs vertices, and [`pace`] keeps large work from
//! holding up a frame.

mod batches;
mod bending;
mod bent_entities;
mod bounding_tree;
mod builtin_meshes;
mod changed_entities;
mod detail_levels;
mod fixtures;
mod inherited_flags;
mod model;
mod pace;
mod prepared_mesh;
mod queries;
mod render_scene;
mod shapes_2d;
mod snapping_queries;
mod triangle_tree;
mod vertex_data;

pub use batches::{Batch, BatchKey, Instance};
pub use bending::INFLUENCES;
pub use bounding_tree::Reach;
pub use fixtures::Placed;
pub use inherited_flags::Flags;
pub use model::Model;
pub use pace::{Allowance, Pace, Pending};
pub use prepared_mesh::Level;
pub use render_scene::RenderScene;
pub use shapes_2d::{Figure, Shape2d};
pub use vertex_data::VERTEX;

use crate::text::Typesetter;
use model::Models;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::PosedMeshes;
use std::rc::Rc;

/// The scenes that were last asked about.
#[derive(Default)]
pub struct RenderScenes {
    /// The latest is last.
    recent: Vec<Rc<RenderScene>>,
    models: Models,
    pub typesetter: Typesetter,
    /// Counts changes over all scenes, so that no two states of any share a version.
    clock: u64,
}

impl RenderScenes {
    /// Nothing says when a scene closes, so the least recently used are forgotten.
    const KEPT: usize = 4;

    /// A scene as it is now. One render scene serves it and the copies of it that play.
    ///
    /// While it is being drawn it stays as it is, so a plugin's pass can ask about it.
    pub fn current(&mut self, editor: &Editor, scene: Scene) -> Rc<RenderScene> {
        self.catch_up(editor, scene, Pace::AtOnce)
    }

    /// Gives every render scene a new version, so that all of its pictures are drawn again.
    pub fn outdate_pictures(&mut self) {
        for render_scene in self.recent.iter_mut().filter_map(Rc::get_mut) {
            self.clock += 1;
            render_scene.version = self.clock;
        }
    }

    pub fn is_preparing(&self) -> bool {
        self.models.is_preparing()
    }

    /// A scene, brought as far up to date as the pace allows.
    pub fn catch_up(&mut self, editor: &Editor, scene: Scene, pace: Pace) -> Rc<RenderScene> {
        self.models.catch_up(pace);
        let shown = self.recent.iter().find(|render_scene| render_scene.scene == scene);
        let tab = shown.map_or_else(|| scene.original().unwrap_or(scene), |render_scene| render_scene.tab);
        let known = self.recent.iter().position(|render_scene| render_scene.tab == tab);
        let mut shared = known.map(|index| self.recent.remove(index)).unwrap_or_default();
        if let Some(render_scene) = Rc::get_mut(&mut shared) {
            (render_scene.scene, render_scene.tab) = (scene, tab);
            if render_scene.update(editor.assets(), &mut self.models, &mut self.typesetter, pace) || known.is_none() {
                self.clock += 1;
                render_scene.version = self.clock;
            }
        }
        if self.recent.len() == Self::KEPT {
            self.recent.remove(0);
        }
        if known.is_none() {
            self.models.sweep();
        }
        self.recent.push(shared.clone());
        shared
    }

    /// A render scene of these meshes alone, which belongs to no scene.
    pub fn of_meshes(&mut self, editor: &Editor, meshes: PosedMeshes, pace: Pace) -> RenderScene {
        self.models.catch_up(pace);
        let mut render_scene = RenderScene::default();
        for (renderer, poses) in meshes {
            for pose in poses.0.into_iter().filter(Mat4::is_finite) {
                let kind = BatchKey::new(renderer.clone(), pose, Flags::default());
                let batch = render_scene.batches.number(kind, |_| self.models.get(editor.assets(), &renderer.mesh));
                render_scene.batches.put(Entity::NONE, batch, (pose, renderer.color.to_linear()));
            }
        }
        render_scene.batches.settle(true);
        self.clock += 1;
        render_scene.version = self.clock;
        render_scene
    }
}
