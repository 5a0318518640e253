//! Reads scene files, and gives them tabs.

use super::jobs::Job;
use super::log::WARNING;
use super::{Editor, Opened};
use crate::document::Document;
use crate::files::stamp::Stamp;
use crate::files::{self, Progress, scene_reader};
use crate::platform::real_path;
use mortise_plugin_api::DocumentId;
use mortise_value::Result;
use std::path::Path;

/// How many kinds of unclaimed data the warning about a scene names.
const MAX_EXAMPLES: usize = 5;

impl Editor {
    pub(super) fn read_scene(&self, path: &Path) -> Result<Document> {
        scene_reader::open(path, &self.documents.borrow().types, &Progress::default())
    }

    pub(crate) fn start_reading(&self, path: &Path) -> Job<Opened> {
        let (path, types) = (path.to_owned(), self.documents.borrow().types.clone());
        Job::start(format!("Opening {}", files::file_name(&path)), &self.log, move |progress| {
            // Taken first, so that a change during the read counts as one after it.
            let stamp = Stamp::of(&path);
            let document = scene_reader::open(&path, &types, progress)?;
            Ok(Opened { document, path: Some(std::path::absolute(path)?), stamp })
        })
    }

    /// Plugins may have come or gone while it was being read.
    pub(super) fn take_in(&self, mut opened: Opened) -> Opened {
        let Opened { document, path, .. } = &mut opened;
        document.set_types(self.documents.borrow().types.clone());
        let unclaimed = document.unclaimed();
        // A plugin that is being built may yet claim it.
        if let Some(path) = path.as_ref().filter(|_| !unclaimed.is_empty() && self.builds().is_empty()) {
            let examples = unclaimed.iter().take(MAX_EXAMPLES).map(|(name, entity)| format!("{name} of {entity:?}"));
            let examples =
                examples.chain((unclaimed.len() > MAX_EXAMPLES).then(|| "more".into())).collect::<Vec<_>>().join(", ");
            self.log.write(
                WARNING,
                "files",
                format_args!("{}: no loaded plugin claims {examples}; such data is kept as it is", path.display()),
            );
        }
        opened
    }

    /// Puts other contents in a tab, with no history.
    pub(crate) fn replace(&self, tab: DocumentId, opened: Opened) -> Result<()> {
        let Opened { document, path, stamp } = self.take_in(opened);
        let mut documents = self.documents.borrow_mut();
        documents.drop_copy(tab);
        let open = documents.get_mut(tab)?;
        open.document.become_other(document);
        (open.path, open.stamp) = (path, stamp);
        drop(documents);
        self.settle();
        Ok(())
    }

    /// Opens a scene in place of the active one, whose unsaved edits are dropped. If the file cannot
    /// be read, nothing changes.
    pub fn open_instead(&self, path: &Path) -> Result<()> {
        let old = self.check_not_lent().map(|()| self.active_tab())?;
        self.add_tab(self.wait_for(&self.start_reading(path))?);
        self.close(old);
        Ok(())
    }

    /// Opens a scene in a tab of its own, or goes to the tab that it has.
    pub fn open(&self, path: &Path) -> Result<()> {
        match self.tab_of(path) {
            Some(tab) => self.activate(tab),
            None => self.show(self.wait_for(&self.start_reading(path))?),
        }
        Ok(())
    }

    /// The active tab, if it is untitled and has never been edited.
    pub(super) fn blank_tab(&self) -> Option<DocumentId> {
        let is_new = |document: &Document| Ok(!document.is_modified() && document.steps().is_empty());
        Some(self.active_tab()).filter(|tab| self.path(*tab).is_none() && self.read(*tab, is_new) == Ok(true))
    }

    /// Gives a scene a tab, in place of a blank one.
    pub(crate) fn show(&self, opened: Opened) {
        let blank = self.blank_tab();
        self.add_tab(opened);
        blank.into_iter().for_each(|blank| self.close(blank));
    }

    pub(crate) fn tab_of(&self, path: &Path) -> Option<DocumentId> {
        let path = real_path(path).ok()?;
        self.tabs()
            .into_iter()
            .find(|tab| self.path(*tab).and_then(|open| real_path(&open).ok()).as_ref() == Some(&path))
    }
}
