//! What editors that did not end well have left behind.

use super::{About, HISTORY, JOURNAL, UNSAVED, WINDOW, history, reader, saves};
use crate::crash::Suspect;
use crate::disk::reversible::Stash;
use crate::disk::{Progress, at, entries, locked_folder};
use crate::format::check_format;
use crate::format::scene_writer::{self, Form};
use mortise_document::{Document, Types};
use mortise_value::Result;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// Marks a folder whose plugin has been named on standard error.
const TOLD: &str = "told";

/// One scene's unsaved work.
#[derive(Clone)]
pub struct Work {
    pub about: About,
    pub(super) journal: PathBuf,
    pub written: SystemTime,
}

/// Whether a journal's scene has been saved since the journal was last written.
pub(super) fn is_outdated(journal: &Path) -> bool {
    saves::latest(journal).is_some_and(|saved| std::fs::read(journal).is_ok_and(|bytes| reader::time(&bytes) < saved))
}

fn work_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let marks = entries(folder).into_iter().filter(|file| file.extension().is_some_and(|it| it == UNSAVED));
    marks.filter(|unsaved| !is_outdated(&unsaved.with_extension(JOURNAL)))
}

/// Removes the folder of an editor that has ended, unless there is still work in it.
pub(super) fn remove_if_spent(folder: &Path) {
    Suspect::forget(folder);
    if work_in(folder).next().is_none() {
        locked_folder::remove(folder);
    }
}

/// A scene as its journal has it, with its undo history if the journal has that too. Derived entities are left out,
/// since their plugins make them again.
pub(super) fn restore(journal: &Path, types: Arc<Types>, stash: &Stash) -> Result<Document> {
    let bytes = std::fs::read(journal).map_err(at(journal))?;
    let mut document = reader::replay(&journal.display().to_string(), &bytes, types)?;
    document.mark_saved_as(None);
    let stored = std::fs::read(journal.with_extension(HISTORY)).unwrap_or_default();
    // Steps that lead to another state than this would do harm.
    if let Some(history) = history::read(&stored, document.types(), stash).filter(|it| it.time == reader::time(&bytes))
    {
        document.restore_steps(history.steps);
        document.note_schemas(history.schemas);
        document.mark_saved_as(Some(history.saved_state));
    }
    document.underive();
    Ok(document)
}

/// The latest first. A running editor's journals are not among them.
pub fn unsaved_work(parent: &Path) -> Vec<Work> {
    let work = |unsaved: PathBuf| {
        let (about, journal) =
            (serde_json::from_slice(&std::fs::read(&unsaved).ok()?).ok()?, unsaved.with_extension(JOURNAL));
        Some(Work { about, written: journal.metadata().and_then(|file| file.modified()).ok()?, journal })
    };
    let mut all: Vec<Work> =
        locked_folder::abandoned(parent).flat_map(|folder| work_in(&folder)).filter_map(work).collect();
    all.sort_by_key(|work| std::cmp::Reverse(work.written));
    all
}

/// The plugins that this start should name. Folders with nothing more to give are removed.
pub fn take_suspects(parent: &Path, has_window: bool) -> Vec<Suspect> {
    let mut suspects = Vec::new();
    for folder in locked_folder::abandoned(parent) {
        let suspect = Suspect::read(&folder);
        // A command in between must not keep the next window from offering to go without it.
        let is_owed = suspect.is_some() && !has_window && folder.join(WINDOW).exists();
        let is_news = has_window || !is_owed || std::fs::File::create_new(folder.join(TOLD)).is_ok();
        suspects.extend(suspect.filter(|suspect| is_news && !suspects.contains(suspect)));
        if !is_owed {
            remove_if_spent(&folder);
        }
    }
    suspects
}

impl Work {
    /// The scene as saving it would have written it.
    pub fn text(&self, progress: &Progress) -> Result<String> {
        check_format(self.about.format.into()).map_err(at(&self.journal))?;
        let bytes = std::fs::read(&self.journal).map_err(at(&self.journal))?;
        let (document, mut text) =
            (reader::replay(&self.journal.display().to_string(), &bytes, Arc::default())?, Vec::new());
        scene_writer::stream(&document, Form::Saved, &mut text, progress)?;
        Ok(String::from_utf8(text)?)
    }

    /// The scene with its undo history. It counts as modified.
    pub fn document(&self, types: Arc<Types>, stash: &Stash) -> Result<Document> {
        check_format(self.about.format.into()).map_err(at(&self.journal))?;
        let mut document = restore(&self.journal, types, stash)?;
        document.mark_saved_as(None);
        Ok(document)
    }

    pub fn discard(&self) -> Result<()> {
        let remove = |extension| std::fs::remove_file(self.journal.with_extension(extension));
        remove(UNSAVED).and_then(|()| remove(JOURNAL)).map_err(at(&self.journal))
    }
}
