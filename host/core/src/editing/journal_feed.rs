//! Hands each scene's changes to the crash journal.

use crate::project::OpenProject;
use crate::scenes::Scenes;
use mortise_files::disk::path_text;
use mortise_files::format::FORMAT;
use mortise_files::journal::{About, Journal};
use std::path::PathBuf;
use std::rc::Rc;

pub struct JournalFeed {
    pub(crate) journal: Rc<Journal>,
    pub(crate) scenes: Rc<Scenes>,
    pub(crate) project: Rc<OpenProject>,
}

impl JournalFeed {
    /// This runs after every outermost transaction, so it costs nothing for a scene that has not changed.
    pub(super) fn write(&self) {
        self.journal.running.beat();
        // A journal spells paths as text.
        let text = |path: PathBuf| path_text(&path).into();
        for tab in self.scenes.tabs() {
            self.scenes
                .read_opened(tab, |opened| {
                    self.journal.follow(tab, &opened.document, || About {
                        format: FORMAT as u32,
                        scene: opened.path.clone().map(text),
                        stamp: opened.stamp,
                        project: self.project.folder().map(text),
                        script: self.journal.script.borrow().clone().map(text),
                    });
                })
                .ok();
        }
    }
}
