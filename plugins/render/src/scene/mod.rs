//! A mirror of what each scene has to draw, kept up to date from its change log, so that the cost
//! of an edit follows what changed. Nothing here touches the graphics adapter until it is drawn.

mod batches;
mod marks;
mod model;
mod queries;
mod stage;

pub use batches::{INSTANCE, Kind};
pub use marks::Marks;
pub use model::VERTEX;
pub use stage::{Fixture, Stage};

use model::Models;
use mortise_sdk::prelude::*;

/// The scenes that were last asked about.
#[derive(Default)]
pub struct Stages {
    /// The latest is last.
    recent: Vec<Stage>,
    models: Models,
    /// Counts changes over all scenes, so that no two states of any share a version.
    clock: u64,
}

impl Stages {
    /// Nothing says when a scene closes, so the least recently used are forgotten.
    const KEPT: usize = 4;

    /// A scene as it is now.
    pub fn current(&mut self, editor: &Editor, scene: Scene) -> &mut Stage {
        let known = self.recent.iter().position(|stage| stage.scene == scene);
        let mut stage = known.map_or_else(|| Stage::new(scene), |index| self.recent.remove(index));
        if stage.update(editor.assets(), &mut self.models) || known.is_none() {
            self.clock += 1;
            stage.version = self.clock;
        }
        if self.recent.len() == Self::KEPT {
            self.recent.remove(0);
        }
        self.recent.push(stage);
        self.recent.last_mut().expect("one was just pushed")
    }
}
