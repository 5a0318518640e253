//! Reads scene files, and opens, switches and closes tabs.

use crate::calls::Calls;
use crate::editing::{History, Transactions};
use crate::jobs::Job;
use crate::log::Log;
use crate::reloading::Builds;
use crate::scenes::{Opened, Scenes};
use mortise_document::Document;
use mortise_files::disk::{Stamp, file_name};
use mortise_files::format::scene_reader;
use mortise_files::journal::Journal;
use mortise_plugin_api::DocumentId;
use mortise_value::Result;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

/// How many kinds of unclaimed data the warning about a scene names.
const MAX_EXAMPLES: usize = 5;

pub struct Tabs {
    pub(crate) scenes: Rc<Scenes>,
    pub(crate) transactions: Rc<Transactions>,
    pub(crate) history: Rc<History>,
    pub(crate) calls: Rc<Calls>,
    pub(crate) builds: Rc<Builds>,
    pub(crate) journal: Rc<Journal>,
    pub(crate) log: Arc<Log>,
}

impl Tabs {
    /// Starts reading a scene on another thread.
    pub fn start_reading(&self, path: &Path) -> Job<Opened> {
        let (path, types) = (path.to_owned(), self.scenes.types());
        Job::start(format!("Opening {}", file_name(&path)), &self.log, move |progress| {
            // The stamp is taken first, so that a change during the read counts as one after it.
            let stamp = Stamp::of(&path);
            let document = scene_reader::open(&path, &types, progress)?;
            Ok(Opened { document, path: Some(std::path::absolute(path)?), stamp })
        })
    }

    pub fn read(&self, path: &Path) -> Result<Opened> {
        self.calls.wait_for(&self.start_reading(path))
    }

    /// Opens a scene in a tab of its own, or goes to the tab that it has.
    pub fn open(&self, path: &Path) -> Result<()> {
        match self.scenes.tab_of(path) {
            Some(tab) => self.activate(tab),
            None => self.show(self.read(path)?),
        }
        Ok(())
    }

    /// Opens a scene in place of the active one, whose unsaved edits are dropped. If the file cannot be read, nothing
    /// changes.
    pub fn open_instead(&self, path: &Path) -> Result<()> {
        let old = self.scenes.check_not_lent().map(|()| self.scenes.active_tab())?;
        self.add(self.read(path)?);
        self.close(old);
        Ok(())
    }

    /// Like [`Self::open_instead`], but no unsaved edit is dropped. A tab that has some stays open. If it has this same file,
    /// it becomes untitled.
    pub(crate) fn open_keeping_edits(&self, path: &Path) -> Result<()> {
        self.scenes.check_not_lent()?;
        let has_edits = |tab| self.scenes.read(tab, |it| Ok(it.is_modified() || it.has_edits_to_commit())) == Ok(true);
        let active = self.scenes.active_tab();
        match self.scenes.tab_of(path) {
            Some(tab) if has_edits(tab) => {
                let opened = self.read(path)?;
                self.scenes.write_opened(tab, |open| (open.path, open.stamp) = (None, None))?;
                self.journal.file_changed(tab);
                self.add(opened);
                Ok(())
            }
            own if has_edits(active) || own.is_some_and(|own| own != active) => self.open(path),
            _ => self.open_instead(path),
        }
    }

    /// Gives a scene a tab, in place of a blank one.
    pub fn show(&self, opened: Opened) {
        let blank = self.blank();
        self.add(opened);
        blank.into_iter().for_each(|blank| self.close(blank));
    }

    pub fn new_scene(&self) -> DocumentId {
        self.add(Opened::untitled(Document::new(self.scenes.types())))
    }

    pub(crate) fn add(&self, opened: Opened) -> DocumentId {
        let tab = self.scenes.add_tab(self.take_in(opened));
        self.activate(tab);
        self.transactions.settle();
        tab
    }

    /// Puts other contents in a tab, with no history.
    pub(super) fn replace(&self, tab: DocumentId, opened: Opened) -> Result<()> {
        let Opened { document, path, stamp } = self.take_in(opened);
        self.scenes.drop_copy(tab);
        self.scenes.write_opened(tab, |open| {
            open.document.become_other(document);
            (open.path, open.stamp) = (path, stamp);
        })?;
        self.transactions.settle();
        Ok(())
    }

    /// Makes a tab's scene what its file now holds, as one undo step.
    pub fn reload(&self, tab: DocumentId, opened: Opened) -> Result<()> {
        let Opened { document, stamp, .. } = self.take_in(opened);
        self.scenes.drop_copy(tab);
        self.scenes.write_opened(tab, |open| {
            open.document.edit_to_match(&document, "Reload from Disk")?;
            let state = open.document.state();
            open.document.mark_saved_as(state);
            open.stamp = stamp;
            Result::<()>::Ok(())
        })??;
        self.transactions.note_saved(tab);
        self.transactions.settle();
        Ok(())
    }

    pub fn activate(&self, id: DocumentId) {
        self.history.finish_gesture();
        self.scenes.set_active(id);
        self.log.repaint();
    }

    /// Closes a scene, and drops its unsaved edits.
    pub fn close(&self, id: DocumentId) {
        let tab = self.scenes.original(id);
        if self.scenes.tabs() == [tab] {
            self.new_scene();
        }
        self.scenes.remove_tab(tab);
        self.journal.forget(tab);
    }

    /// The active tab, if it is untitled and has never been edited.
    pub(super) fn blank(&self) -> Option<DocumentId> {
        let is_new = |document: &Document| Ok(!document.is_modified() && document.steps().is_empty());
        let is_blank =
            |tab: &DocumentId| self.scenes.path(*tab).is_none() && self.scenes.read(*tab, is_new) == Ok(true);
        Some(self.scenes.active_tab()).filter(is_blank)
    }

    /// Fits a scene to the plugins that are loaded now, which may have changed while it was being read. Warns of data
    /// that none of them claims.
    fn take_in(&self, mut opened: Opened) -> Opened {
        opened.document.set_types(self.scenes.types());
        let unclaimed = opened.document.unclaimed();
        // A plugin that is being built may yet claim it.
        if let Some(path) = opened.path.as_ref().filter(|_| !unclaimed.is_empty() && self.builds.under_way().is_empty())
        {
            let examples = unclaimed.iter().take(MAX_EXAMPLES).map(|(name, entity)| format!("{name} of {entity:?}"));
            let examples =
                Vec::from_iter(examples.chain((unclaimed.len() > MAX_EXAMPLES).then(|| "more".into()))).join(", ");
            let path = path.display();
            self.log
                .warn("files", format_args!("{path}: no loaded plugin claims {examples}; such data is kept as it is"));
        }
        opened
    }
}
