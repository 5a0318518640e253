//! What editors that did not end well have left behind.

pub use super::running_plugin::Suspect;

use super::{About, JOURNAL, UNSAVED, WINDOW, reader, running_plugin};
use crate::disk::{Progress, at, entries, locked_folder};
use crate::format::check_format;
use crate::format::scene_writer::{self, Form};
use mortise_value::Result;
use std::path::{Path, PathBuf};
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

fn work_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    entries(folder).into_iter().filter(|file| file.extension().is_some_and(|extension| extension == UNSAVED))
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
        let suspect = running_plugin::suspect(&folder);
        // A command in between must not keep the next window from offering to go without it.
        let is_owed = suspect.is_some() && !has_window && folder.join(WINDOW).exists();
        let is_news = has_window || !is_owed || std::fs::File::create_new(folder.join(TOLD)).is_ok();
        suspects.extend(suspect.filter(|suspect| is_news && !suspects.contains(suspect)));
        if !is_owed {
            running_plugin::forget_suspect(&folder);
            if work_in(&folder).next().is_none() {
                locked_folder::remove(&folder);
            }
        }
    }
    suspects
}

impl Work {
    /// The scene as saving it would have written it.
    pub fn text(&self, progress: &Progress) -> Result<String> {
        check_format(self.about.format.into()).map_err(at(&self.journal))?;
        let bytes = std::fs::read(&self.journal).map_err(at(&self.journal))?;
        let (document, mut text) = (reader::replay(&self.journal.display().to_string(), &bytes)?, Vec::new());
        scene_writer::stream(&document, Form::Saved, &mut text, progress)?;
        Ok(String::from_utf8(text)?)
    }

    pub fn discard(&self) -> Result<()> {
        let remove = |extension| std::fs::remove_file(self.journal.with_extension(extension));
        remove(UNSAVED).and_then(|()| remove(JOURNAL)).map_err(at(&self.journal))
    }
}
