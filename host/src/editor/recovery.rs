//! Feeds the crash journal, and takes back what an earlier editor left in its own.

use super::jobs::Job;
use super::log::WARNING;
use super::{Editor, Opened};
use crate::document::Document;
use crate::files::{self, scene_reader};
use crate::journal::About;
use crate::journal::crashes::{self, Work};
use mortise_plugin_api::DocumentId;
use mortise_value::Result;

impl Editor {
    /// Runs after every outermost transaction, so it costs nothing for a scene that has not changed.
    pub(super) fn write_journal(&self) {
        self.journal.running.beat();
        let Ok(documents) = self.documents.try_borrow() else { return };
        for (id, open) in documents.tabs.iter().filter_map(|id| Some((*id, documents.get(*id).ok()?))) {
            // A journal spells paths as text.
            let text = |path: std::path::PathBuf| path.to_string_lossy().into_owned().into();
            self.journal.follow(id, &open.document, || About {
                format: files::FORMAT as u32,
                scene: open.path.clone().map(text),
                stamp: open.stamp,
                project: self.project_folder().map(text),
                script: self.journal.script.borrow().clone().map(text),
            });
        }
    }

    /// Tells the journal that a document's file has been written or moved.
    pub(super) fn note_file_change(&self, id: DocumentId) {
        self.journal.file_changed(id);
        if self.transaction_depth() == 0 {
            self.write_journal();
        }
    }

    /// Names the plugins that were running when earlier editors ended. A window holds them back until it has asked.
    pub(super) fn name_suspects(&self) {
        let has_window = self.has_window();
        for suspect in crashes::take_suspects(&self.home.recovery(), has_window) {
            self.log.write(WARNING, "plugins", format_args!("{suspect}; --without {} leaves it out", suspect.plugin));
            self.plugins.held_back.borrow_mut().extend(has_window.then_some(suspect));
        }
    }

    /// What crashes have left of the open project's scenes and of those in no project, the latest first.
    pub(crate) fn unsaved_work(&self) -> Vec<Work> {
        let is_here = |work: &Work| {
            let project = work.about.scene.as_deref().and_then(files::project::Project::around);
            project.or(work.about.project.clone()).is_none_or(|own| !own.exists() || self.project_folder() == Some(own))
        };
        crashes::unsaved_work(&self.home.recovery()).into_iter().filter(is_here).collect()
    }

    pub(crate) fn start_recovering(&self, work: &Work) -> Job<Opened> {
        let (work, types) = (work.clone(), self.documents.borrow().types.clone());
        Job::start("Recovering".into(), &self.log, move |progress| {
            let contents = scene_reader::read("the recovered scene", &work.text(progress)?, &types)?;
            let mut document = Document::with_contents(types, contents);
            document.mark_saved_as(None);
            Ok(Opened { document, path: work.about.scene, stamp: work.about.stamp })
        })
    }

    /// Opens recovered work as a modified scene. It is untitled if its own file has a tab with other edits.
    pub(crate) fn finish_recovering(&self, work: &Work, mut opened: Opened) -> Result<()> {
        let mut own = opened.path.as_deref().and_then(|scene| self.tab_of(scene));
        if own.take_if(|tab| self.is_modified(*tab)).is_some() {
            (opened.path, opened.stamp) = (None, None);
        }
        let tab = own.or_else(|| self.blank_tab()).unwrap_or_else(|| self.new_scene());
        self.activate(tab);
        self.journal.adopt(tab, work).and_then(|()| self.replace(tab, opened))
    }
}
