//! The crash journal: each open scene's unsaved state, kept on disk by a thread of its own.
//!
//! An editor has one folder, which it removes when it ends well. There each edited scene has a
//! `.journal`, and beside that an `.unsaved` for as long as it differs from the scene's file.

pub mod crashes;
mod edits;
pub mod reader;
mod running_plugin;
mod writer;

pub use running_plugin::RunningPlugin;

use crate::disk::Stamp;
use crate::disk::locked_folder::{self, LockedFolder};
use mortise_document::Document;
use mortise_plugin_api::DocumentId;
use mortise_plugin_api::scene::ChangeKind;
use mortise_value::Result;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// For a transaction of more changes than this, a copy of the whole document costs the editor less.
const MAX_CHANGES: usize = 1 << 14;

const JOURNAL: &str = "journal";
const UNSAVED: &str = "unsaved";
/// Marks the folder of an editor that has a window.
const WINDOW: &str = "window";

/// Tells the user of a problem, from any thread. It takes the log's category and the text.
pub type Warn = Arc<dyn Fn(&str, &str) + Send + Sync>;

/// Whose unsaved work a journal holds.
#[derive(Clone, Serialize, Deserialize)]
pub struct About {
    pub format: u32,
    /// `None` for an untitled scene.
    pub scene: Option<PathBuf>,
    /// Its file as the editor last read or wrote it.
    pub stamp: Option<Stamp>,
    pub project: Option<PathBuf>,
    /// The script of a `mortise run`.
    pub script: Option<PathBuf>,
}

#[derive(Default)]
struct Followed {
    cursor: u64,
    /// The writer has a checkpoint to add edits to.
    begun: bool,
    /// What the writer was last told; `None` if it must be told again.
    modified: Option<bool>,
}

pub struct Journal {
    locked: LockedFolder,
    pub running: Arc<RunningPlugin>,
    pub script: RefCell<Option<PathBuf>>,
    writer: Arc<writer::Writer>,
    followed: RefCell<FxHashMap<u64, Followed>>,
    off: Cell<bool>,
    /// Its folder stays, as after a crash.
    left: Cell<bool>,
}

fn file(folder: &Path, key: u64, extension: &str) -> PathBuf {
    folder.join(format!("{key:x}.{extension}"))
}

impl Journal {
    pub fn start(parent: &Path, has_window: bool, warn: Warn) -> Result<Self> {
        let locked = LockedFolder::new(parent)?;
        if has_window {
            std::fs::File::create(locked.folder.join(WINDOW))?;
        }
        crate::platform::before_dying(|crashed| {
            writer::wait_until_written();
            if !crashed {
                running_plugin::excuse();
            }
        });
        Ok(Self {
            running: RunningPlugin::start(&locked.folder, warn.clone())?,
            writer: writer::Writer::start(locked.folder.clone(), warn),
            locked,
            script: RefCell::default(),
            followed: RefCell::default(),
            off: Cell::default(),
            left: Cell::default(),
        })
    }

    /// For a command whose scenes are nobody's work, such as `convert`.
    pub fn switch_off(&self) {
        self.off.set(true);
    }

    /// Hands the writer what has changed in a document, between transactions.
    pub fn follow(&self, id: DocumentId, document: &Document, about: impl FnOnce() -> About) {
        let mut followed = self.followed.borrow_mut();
        let (followed, modified, end) =
            (followed.entry(id.0).or_default(), document.is_modified(), document.changes.end());
        if self.off.get() || (followed.cursor == end && followed.modified == Some(modified)) {
            return;
        }
        let cursor = std::mem::replace(&mut followed.cursor, end);
        let is_news = followed.modified.replace(modified) != Some(modified);
        if !modified && !followed.begun {
            return;
        }
        let changes = Vec::from_iter(document.changes.since(cursor).flatten().take(MAX_CHANGES + 1).copied());
        let is_large = changes.len() > MAX_CHANGES || changes.iter().any(|change| change.kind == ChangeKind::RESET);
        self.writer.send(id.0, |pending, wants_checkpoint| {
            let start_over = !followed.begun || is_large || wants_checkpoint;
            if start_over {
                followed.begun = modified;
                let start =
                    if modified { writer::Start::From(Box::new(document.copy())) } else { writer::Start::Nothing };
                *pending = writer::Pending { start, ..Default::default() };
            } else {
                pending.edits.add(document, &changes);
            }
            if start_over || is_news {
                pending.about = Some(modified.then(about));
            }
        });
    }

    /// Says that a document's file has been written or moved.
    pub fn file_changed(&self, id: DocumentId) {
        self.followed.borrow_mut().entry(id.0).or_default().modified = None;
    }

    /// Removes a closed document's journal.
    pub fn forget(&self, id: DocumentId) {
        if self.followed.borrow_mut().remove(&id.0).is_some_and(|followed| followed.begun) {
            self.writer.send(id.0, |pending, _| {
                *pending = writer::Pending { start: writer::Start::Nothing, ..Default::default() }
            });
        }
    }

    /// Makes recovered work a document's journal until its own has been written, so a second crash loses nothing.
    pub fn adopt(&self, id: DocumentId, work: &crashes::Work) -> Result<()> {
        let take = |extension| {
            std::fs::rename(work.journal.with_extension(extension), file(&self.locked.folder, id.0, extension))
        };
        Ok(take(JOURNAL).and_then(|()| take(UNSAVED))?)
    }

    /// Keeps the unsaved work for the next start, since the editor ends without the user's say.
    pub fn leave(&self) {
        self.left.set(true);
        writer::wait_until_written();
    }

    /// Ends the journal, without waiting for what is being written.
    pub fn close(&self) {
        self.switch_off();
        self.writer.close();
        if !self.left.get() {
            // Twice, since the writer may have made one more file during the first.
            (0..2).for_each(|_| locked_folder::remove(&self.locked.folder));
        }
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.leave();
        }
        self.close();
    }
}
