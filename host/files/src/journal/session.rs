//! Takes over all that a window has left in its journal, right after it has crashed.
//!
//! The old folder stays whole until the new editor has written its own. So a second crash finds one or the other.

use super::stored_ops::{Restorer, StoredFileOp};
use super::{About, HISTORY, JOURNAL, Journal, UNSAVED, WHOLE_EDITOR, crashes, file, history, writer};
use crate::crash::Report;
use crate::disk::locked_folder::{self, LockedFolder};
use crate::disk::reversible::Stash;
use mortise_document::file_ops::FileOp;
use mortise_document::steps::Steps;
use mortise_document::{Document, Types};
use mortise_plugin_api::DocumentId;
use mortise_value::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A small file that is replaced whenever what it says changes. Of those that wait together, the earlier in this list
/// is written first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Note {
    /// A scene's [`About`], whether or not it is modified.
    File,
    Selection,
    /// The inverses of what the open transaction has done to files.
    Unfinished,
    Plugins,
    /// Plugins' persistent state, such as the camera.
    States,
    Layout,
    /// The window's place on the screen.
    Placement,
    /// The [`Tabs`]. A folder that has this note is complete.
    Tabs,
}

impl Note {
    pub(super) fn path(self, folder: &Path, key: DocumentId) -> PathBuf {
        file(folder, key, &format!("{self:?}").to_lowercase())
    }
}

/// Gives nothing for a value that cannot be stored, such as a path that is not Unicode.
pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).unwrap_or_default()
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tabs {
    pub project: Option<PathBuf>,
    /// The key of each tab's scene.
    pub scenes: Vec<u64>,
    pub active: u64,
}

pub struct Session {
    locked: LockedFolder,
    /// The crash that ended it, and any that followed before the editor was back. The oldest is first.
    pub reports: Vec<Report>,
}

impl Session {
    /// Takes over the latest complete one of these folders in `parent`, or else the first.
    pub fn take_over(parent: &Path, names: &[String]) -> Option<Self> {
        let folders = names.iter().filter_map(|name| LockedFolder::take_over(parent.join(name)));
        let mut sessions =
            Vec::from_iter(folders.map(|locked| Self { reports: Report::all_in(&locked.folder), locked }));
        let latest = sessions.iter().rposition(|session| session.tabs().is_some()).unwrap_or(0);
        let mut sessions = sessions.drain(..);
        sessions.by_ref().take(latest).for_each(|older| older.retire(&[]));
        let mut chosen = sessions.next()?;
        for incomplete in sessions {
            incomplete.reports.iter().for_each(|report| drop(report.write(&chosen.locked.folder)));
            chosen.reports.extend(incomplete.reports);
            locked_folder::remove(&incomplete.locked.folder);
        }
        if chosen.reports.is_empty() {
            chosen.reports.push(Report::new(None, "crashed, and could not tell why".into()));
        }
        Some(chosen)
    }

    /// The name of its folder.
    pub fn name(&self) -> String {
        crate::disk::file_name(&self.locked.folder)
    }

    pub fn note<T: DeserializeOwned>(&self, key: DocumentId, note: Note) -> Option<T> {
        postcard::from_bytes(&std::fs::read(note.path(&self.locked.folder, key)).ok()?).ok()
    }

    /// It is `None` if the editor crashed before it had opened its first scene.
    pub fn tabs(&self) -> Option<Tabs> {
        self.note(WHOLE_EDITOR, Note::Tabs)
    }

    pub fn about(&self, key: DocumentId) -> Option<About> {
        self.note(key, Note::File)
    }

    /// A scene with its history, or `None` if the scene is simply as its file has it.
    pub fn document(&self, key: DocumentId, types: Arc<Types>, stash: &Stash) -> Result<Option<Document>> {
        let journal = file(&self.locked.folder, key, JOURNAL);
        if !journal.exists() || crashes::is_outdated(&journal) {
            return Ok(None);
        }
        let mut document = crashes::restore(&journal, types, stash)?;
        let state = document.state().filter(|_| !journal.with_extension(UNSAVED).exists());
        if state.is_some() || !document.is_modified() {
            document.mark_saved_as(state);
        }
        Ok(Some(document))
    }

    pub fn project_steps(&self, stash: &Stash) -> Option<Steps> {
        let bytes = std::fs::read(file(&self.locked.folder, WHOLE_EDITOR, HISTORY)).ok()?;
        history::read(&bytes, &Types::default(), stash).map(|restored| restored.steps)
    }

    /// The inverses of what the transaction that crashed had done to files.
    pub fn unfinished(&self, stash: &Stash) -> Vec<FileOp> {
        let restorer = Restorer { types: &Types::default(), stash, unclaimed: BTreeMap::new() };
        let stored: Vec<StoredFileOp> = self.note(WHOLE_EDITOR, Note::Unfinished).unwrap_or_default();
        stored.into_iter().filter_map(|op| restorer.file_op(op)).collect()
    }

    /// Gives up the scenes that had a tab, except those that `failed` to come back. Any other work is offered later.
    fn retire(self, failed: &[DocumentId]) {
        let scenes = self.tabs().unwrap_or_default().scenes.into_iter().map(DocumentId);
        for key in scenes.filter(|key| !failed.contains(key)) {
            let _ = std::fs::remove_file(file(&self.locked.folder, key, UNSAVED));
        }
        let _ = std::fs::remove_file(Note::Tabs.path(&self.locked.folder, WHOLE_EDITOR));
        crashes::remove_if_spent(&self.locked.folder);
    }

    /// Gives it up as soon as the new editor's journal has all of it on disk.
    pub fn hand_over_to(self, journal: &Journal, failed: Vec<DocumentId>) {
        let (writer, complete) = (journal.writer.clone(), Note::Tabs.path(&journal.locked.folder, WHOLE_EDITOR));
        std::thread::spawn(move || {
            while !(writer.is_closed() || complete.exists() && writer.is_on_disk()) {
                std::thread::sleep(writer::GATHER);
            }
            self.retire(&failed);
        });
    }
}
