//! A copy of what each scene has to draw. It is patched from the scene's change log, so an edit costs only what it
//! changed. Nothing here touches the graphics adapter.
//!
//! [`stage`] holds one scene, and [`stale`] finds the entities that it must read again. Meshes are in [`batches`],
//! each with a tree of boxes ([`groups`]); sprites, circles and texts are in [`flats`]. [`marks`] tracks what is hidden,
//! locked or selected. [`model`] prepares a mesh, [`levels`] simplifies it, and [`shapes`] makes the built-in ones.
//! [`queries`] answers raycasts and measures bounds.

mod batches;
mod flats;
mod groups;
mod levels;
mod marks;
mod model;
mod queries;
mod shapes;
mod stage;
mod stale;

pub use batches::{Batch, Instance, Kind};
pub use flats::{Figure, Flat};
pub use groups::Reach;
pub use marks::Marks;
pub use model::{Level, Model, VERTEX};
pub use stage::{Fixture, Stage};

use crate::text::Typesetter;
use model::Models;
use mortise_sdk::Packed;
use mortise_sdk::prelude::*;

/// The scenes that were last asked about.
#[derive(Default)]
pub struct Stages {
    /// The latest is last.
    recent: Vec<Stage>,
    models: Models,
    pub typesetter: Typesetter,
    /// Counts changes over all scenes, so that no two states of any share a version.
    clock: u64,
}

impl Stages {
    /// Nothing says when a scene closes, so the least recently used are forgotten.
    const KEPT: usize = 4;

    /// A scene as it is now. One stage serves it and the copies of it that play.
    pub fn current(&mut self, editor: &Editor, scene: Scene) -> &mut Stage {
        let shown = self.recent.iter().find(|stage| stage.scene == scene);
        let tab = shown.map_or_else(|| scene.original().unwrap_or(scene), |stage| stage.tab);
        let known = self.recent.iter().position(|stage| stage.tab == tab);
        let mut stage = known.map(|index| self.recent.remove(index)).unwrap_or_default();
        (stage.scene, stage.tab) = (scene, tab);
        if stage.update(editor.assets(), &mut self.models, &mut self.typesetter) || known.is_none() {
            self.clock += 1;
            stage.version = self.clock;
        }
        if self.recent.len() == Self::KEPT {
            self.recent.remove(0);
        }
        if known.is_none() {
            self.models.sweep();
        }
        self.recent.push(stage);
        self.recent.last_mut().expect("one was just pushed")
    }

    /// A stage of these meshes alone, which belongs to no scene.
    pub fn of_meshes(&mut self, editor: &Editor, meshes: Vec<(MeshRenderer, Packed<Mat4>)>) -> Stage {
        let mut stage = Stage::default();
        for (renderer, poses) in meshes {
            for pose in poses.0.into_iter().filter(Mat4::is_finite) {
                let kind = Kind::new(renderer.clone(), pose, Marks::default());
                let batch = stage.batches.number(kind, |_| self.models.get(editor.assets(), &renderer.mesh));
                stage.batches.put(Entity::NONE, batch, (pose, renderer.color.to_linear()));
            }
        }
        stage.batches.settle();
        self.clock += 1;
        stage.version = self.clock;
        stage
    }
}
