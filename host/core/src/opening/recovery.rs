//! Takes back the unsaved work that an earlier editor left in its journal.

use super::Tabs;
use crate::jobs::Job;
use crate::project::OpenProject;
use crate::scenes::Opened;
use mortise_files::journal::crashes::{self, Work};
use mortise_files::project::Project;
use mortise_value::Result;
use std::path::PathBuf;
use std::rc::Rc;

pub struct Recovery {
    /// The folder that holds every editor's journals.
    pub(crate) journals: PathBuf,
    pub(crate) project: Rc<OpenProject>,
    pub(crate) tabs: Rc<Tabs>,
}

impl Recovery {
    /// What crashes have left of the open project's scenes, and of scenes in no project. The latest comes first.
    pub fn unsaved_work(&self) -> Vec<Work> {
        let is_here = |work: &Work| {
            let project = work.about.scene.as_deref().and_then(Project::around).or(work.about.project.clone());
            project.is_none_or(|own| !own.exists() || self.project.folder() == Some(own))
        };
        crashes::unsaved_work(&self.journals).into_iter().filter(is_here).collect()
    }

    /// Starts reading some work on another thread.
    pub fn start(&self, work: &Work) -> Job<Opened> {
        let (work, types, stash) = (work.clone(), self.tabs.scenes.types(), self.tabs.journal.stash());
        Job::start("Recovering".into(), &self.tabs.log, move |_| {
            let document = work.document(types, &stash)?;
            Ok(Opened { document, path: work.about.scene, stamp: work.about.stamp })
        })
    }

    /// Opens recovered work as a modified scene. It is untitled if its own file has a tab with other edits.
    pub fn finish(&self, work: &Work, mut opened: Opened) -> Result<()> {
        let (tabs, scenes) = (&self.tabs, &self.tabs.scenes);
        let mut own = opened.path.as_deref().and_then(|scene| scenes.tab_of(scene));
        if own.take_if(|tab| scenes.is_modified(*tab)).is_some() {
            (opened.path, opened.stamp) = (None, None);
        }
        let tab = own.or_else(|| tabs.blank()).unwrap_or_else(|| tabs.new_scene());
        tabs.activate(tab);
        tabs.journal.adopt(tab, work).and_then(|()| tabs.replace(tab, opened))
    }
}
