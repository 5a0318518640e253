//! Keeps a journal from being offered when its scene has been saved since.
//!
//! The journal is written a little after each edit, so a kill just after a save leaves one that is older than the file.
//! A save therefore leaves a mark of its own, before it replaces the file.

use crate::disk::{self, Stamp};
use mortise_document::steps::tick;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// The mark of a save that may not have finished, and that of one which has.
const SAVING: &str = "saving";
const SAVED: &str = "saved";

#[derive(Serialize, Deserialize)]
struct Mark {
    /// When the save took its copy, by the history's clock.
    time: u64,
    file: PathBuf,
    /// What that file is like once it has been replaced.
    stamp: Option<Stamp>,
}

/// The mark that one save leaves beside its scene's journal, if the scene has one. A save goes on if that fails.
pub struct SaveMark {
    journal: Option<PathBuf>,
    time: u64,
}

impl SaveMark {
    pub(super) fn new(journal: Option<PathBuf>) -> Self {
        Self { journal, time: tick() }
    }

    /// Says that `new` is complete, and is about to replace the file at `path`.
    pub fn announce(&self, path: &Path, new: &File) {
        let Some(journal) = &self.journal else { return };
        let stamp = new.metadata().ok().and_then(|new| Stamp::of_metadata(&new));
        let mark = Mark { time: self.time, file: disk::resolved(path), stamp };
        let _ = serde_json::to_vec(&mark).map(|mark| disk::write(&journal.with_extension(SAVING), mark));
    }

    /// Says that the file has been replaced.
    pub fn confirm(&self) {
        if let Some(journal) = &self.journal {
            let _ = fs::rename(journal.with_extension(SAVING), journal.with_extension(SAVED));
        }
    }
}

/// When the latest finished save of a journal's scene took its copy.
pub(super) fn latest(journal: &Path) -> Option<u64> {
    let read = |extension| serde_json::from_slice::<Mark>(&fs::read(journal.with_extension(extension)).ok()?).ok();
    let has_finished = |mark: &Mark| mark.stamp.is_some() && mark.stamp == Stamp::by_time(&mark.file);
    read(SAVING).filter(has_finished).or_else(|| read(SAVED)).map(|mark| mark.time)
}
