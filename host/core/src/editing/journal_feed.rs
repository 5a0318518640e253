//! Hands each scene's changes, the undo history and the list of tabs to the crash journal.

use super::FileHistory;
use crate::project::OpenProject;
use crate::scenes::{Opened, Scenes};
use mortise_files::disk::path_text;
use mortise_files::format::FORMAT;
use mortise_files::journal::session::{Note, Tabs};
use mortise_files::journal::{About, Journal, WHOLE_EDITOR};
use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

/// A larger selection is noted once in a frame, and not after every transaction.
const SMALL_SELECTION: usize = 1024;

pub struct JournalFeed {
    pub(crate) journal: Rc<Journal>,
    pub(crate) scenes: Rc<Scenes>,
    project: Rc<OpenProject>,
    /// The tabs as they were last noted. It is `None` until the editor has finished starting.
    tabs: RefCell<Option<Tabs>>,
}

/// A journal spells paths as text.
fn as_text(path: PathBuf) -> PathBuf {
    path_text(&path).into()
}

impl JournalFeed {
    pub(crate) fn new(journal: Rc<Journal>, scenes: Rc<Scenes>, project: Rc<OpenProject>) -> Self {
        Self { journal, scenes, project, tabs: RefCell::default() }
    }

    /// Says that the editor has finished starting, so that its tabs are worth coming back to.
    pub(crate) fn begin_noting_tabs(&self) {
        self.tabs.borrow_mut().get_or_insert_default();
    }

    fn about(&self, opened: &Opened) -> About {
        About {
            format: FORMAT as u32,
            scene: opened.path.clone().map(as_text),
            stamp: opened.stamp,
            project: self.project.folder().map(as_text),
            script: self.journal.script.borrow().clone().map(as_text),
        }
    }

    /// This runs after every outermost transaction, so it costs next to nothing if nothing has changed.
    pub(super) fn write(&self, files: &FileHistory) {
        let tabs = self.scenes.tabs();
        for &tab in &tabs {
            let _closed = self.scenes.read_opened(tab, |opened| {
                self.journal.follow(tab, &opened.document, || self.about(opened));
                self.journal.follow_selection(tab, &opened.document, SMALL_SELECTION);
            });
        }
        self.journal.follow_project_steps(&files.steps.borrow());
        if let Some(noted) = &mut *self.tabs.borrow_mut() {
            let (project, active) = (self.project.folder().map(as_text), self.scenes.active_tab().0);
            let now = Tabs { project, scenes: tabs.iter().map(|tab| tab.0).collect(), active };
            if now != *noted {
                self.journal.note(WHOLE_EDITOR, Note::Tabs, &now);
                *noted = now;
            }
        }
    }

    pub(crate) fn write_large_selections(&self) {
        for tab in self.scenes.tabs() {
            let _closed =
                self.scenes.read_opened(tab, |it| self.journal.follow_selection(tab, &it.document, usize::MAX));
        }
    }
}
