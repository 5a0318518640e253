//! The crash journal: all that the editor needs to come back, kept on disk by a thread of its own.
//!
//! An editor has one folder, which it removes when it ends well. Each file there is named after a scene's key:
//!
//! | File | What it holds |
//! | --- | --- |
//! | `.journal` | A copy of the scene, and then its edits (`edits.rs`) |
//! | `.unsaved` | Whose work that is. It is there only while the scene differs from its file. |
//! | `.saving`, `.saved` | When the scene was last saved (`saves.rs`) |
//! | `.history` | Its undo steps (`history.rs`) |
//! | others | Notes such as its selection ([`session`]) |
//!
//! The last two kinds are written only by an editor with a window. The key 0 stands for the editor as a whole.

pub mod crashes;
mod edits;
pub mod history;
pub mod reader;
mod saves;
pub mod session;
mod stored_ops;
mod writer;

pub use saves::SaveMark;

use crate::crash::{self, RunningPlugin, Warn, hangs, restart};
use crate::disk::locked_folder::{self, LockedFolder};
use crate::disk::reversible::Stash;
use crate::disk::{Stamp, file_name};
use mortise_document::Document;
use mortise_document::file_ops::FileOp;
use mortise_document::steps::{Steps, tick};
use mortise_plugin_api::DocumentId;
use mortise_plugin_api::scene::ChangeKind;
use mortise_value::Result;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use session::Note;
use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use writer::{Pending, Start};

/// For a transaction of more changes than this, a copy of the whole document costs the editor less.
const MAX_CHANGES: usize = 1 << 14;

const JOURNAL: &str = "journal";
const UNSAVED: &str = "unsaved";
const HISTORY: &str = "history";
/// Marks the folder of an editor that has a window.
const WINDOW: &str = "window";

/// The key of what belongs to no scene.
pub const WHOLE_EDITOR: DocumentId = DocumentId(0);

/// Whose work a journal holds.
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

/// What the writer was last told of a scene.
#[derive(Default)]
struct Followed {
    cursor: u64,
    /// The writer has a checkpoint to add edits to.
    begun: bool,
    /// It is `None` if the writer must be told again.
    modified: Option<bool>,
    steps: history::Followed,
    selection: (u64, usize),
}

pub struct Journal {
    locked: LockedFolder,
    pub running: Arc<RunningPlugin>,
    pub script: RefCell<Option<PathBuf>>,
    /// Whether it also keeps what a window needs to come back as it was.
    has_window: bool,
    writer: Arc<writer::Writer>,
    followed: RefCell<FxHashMap<u64, Followed>>,
    off: Cell<bool>,
    /// Its folder stays, as after a crash.
    left: Cell<bool>,
}

fn file(folder: &Path, key: DocumentId, extension: &str) -> PathBuf {
    folder.join(format!("{:x}.{extension}", key.0))
}

impl Journal {
    pub fn start(parent: &Path, has_window: bool, warn: Warn) -> Result<Self> {
        let locked = LockedFolder::new(parent)?;
        let running = Arc::new(RunningPlugin::new(&locked.folder)?);
        crash::prepare(&running, writer::wait_until_written);
        hangs::watch(&running, warn.clone());
        if has_window {
            std::fs::File::create(locked.folder.join(WINDOW))?;
            restart::add_folder(file_name(&locked.folder));
        }
        let (writer, (script, followed, off, left)) =
            (writer::Writer::start(locked.folder.clone(), warn), Default::default());
        Ok(Self { locked, running, script, has_window, writer, followed, off, left })
    }

    /// Where the history keeps large versions of files. They then outlast a crash along with their steps.
    pub fn stash(&self) -> Stash {
        Stash(self.locked.folder.join("versions"))
    }

    /// For a command whose scenes are nobody's work, such as `convert`.
    pub fn switch_off(&self) {
        self.off.set(true);
    }

    /// Whether it keeps undo steps and notes.
    pub fn keeps_session(&self) -> bool {
        self.has_window && !self.off.get()
    }

    /// Hands the writer what has changed in a document, between transactions.
    pub fn follow(&self, id: DocumentId, document: &Document, about: impl FnOnce() -> About) {
        let mut followed = self.followed.borrow_mut();
        let (followed, modified, end) =
            (followed.entry(id.0).or_default(), document.is_modified(), document.changes.end());
        let steps = self.has_window.then(|| document.steps());
        let is_current = followed.cursor == end && followed.modified == Some(modified);
        if self.off.get() || (is_current && steps.is_none_or(|steps| followed.steps.is_current(steps))) {
            return;
        }
        let cursor = std::mem::replace(&mut followed.cursor, end);
        let is_news = followed.modified.replace(modified) != Some(modified);
        let is_wanted = modified || steps.is_some_and(|steps| !steps.is_empty());
        if !is_wanted && !followed.begun {
            followed.steps = history::Followed::at(document.steps());
            if is_news {
                self.note(id, Note::File, &about());
            }
            return;
        }
        let changes = Vec::from_iter(document.changes.since(cursor).flatten().take(MAX_CHANGES + 1).copied());
        let was_reset = changes.iter().any(|change| change.kind == ChangeKind::RESET);
        self.writer.send(id, |pending, wants_checkpoint| {
            // A reset may have migrated the steps too.
            let steps_start_over = !followed.begun || was_reset || wants_checkpoint;
            let start_over = steps_start_over || changes.len() > MAX_CHANGES;
            if start_over {
                followed.begun = is_wanted;
                pending.start = if is_wanted { Start::From(Box::new(document.copy())) } else { Start::Nothing };
                pending.edits = edits::Edits::default();
            } else {
                pending.edits.add(document, &changes);
            }
            if start_over || is_news {
                let about = about();
                if self.has_window {
                    pending.note(Note::File, &about);
                }
                pending.about = Some(modified.then_some(about));
            }
            pending.time = tick();
            if let Some(steps) = steps {
                let update = pending.history.get_or_insert_default();
                followed.steps.hand_over(steps, steps_start_over, document.saved_state(), update);
            }
        });
    }

    /// The same for the project's own steps, which change only files.
    pub fn follow_project_steps(&self, steps: &Steps) {
        let mut followed = self.followed.borrow_mut();
        let followed = &mut followed.entry(WHOLE_EDITOR.0).or_default().steps;
        if self.keeps_session() && !followed.is_current(steps) {
            self.writer.send(WHOLE_EDITOR, |pending, wants_checkpoint| {
                followed.hand_over(steps, wants_checkpoint, 0, pending.history.get_or_insert_default());
            });
        }
    }

    /// Notes the inverses of what the open transaction has done to files, so that a crash can be rolled back. The first
    /// `unchanged` of them are as they were at the last call.
    pub fn follow_unfinished(&self, inverses: &[FileOp], unchanged: usize) {
        if self.keeps_session() {
            self.writer.set_unfinished(inverses, unchanged);
        }
    }

    /// Notes a document's selection if it has changed, unless it has more than `most` entities.
    pub fn follow_selection(&self, id: DocumentId, document: &Document, most: usize) {
        let version = document.selection_version();
        if self.keeps_session()
            && document.selection_count() <= most
            && std::mem::replace(&mut self.followed.borrow_mut().entry(id.0).or_default().selection, version) != version
        {
            let ids = |document: &Document| Vec::from_iter(document.selection().into_iter().map(|entity| entity.0));
            // Listing a few costs less than a copy does.
            if document.selection_count() < 10_000 {
                return self.note(id, Note::Selection, &ids(document));
            }
            let copy = document.copy();
            let encode = Box::new(move || session::encode(&ids(&copy)));
            self.writer.add(id, |pending| _ = pending.notes.insert(Note::Selection, encode));
        }
    }

    /// Keeps a note for the editor that may have to take this one's place.
    pub fn note(&self, id: DocumentId, note: Note, value: &impl Serialize) {
        if self.keeps_session() {
            self.writer.add(id, |pending| pending.note(note, value));
        }
    }

    /// Call this as a save takes its copy of a document.
    pub fn begin_save(&self, id: DocumentId) -> SaveMark {
        let has_journal = self.followed.borrow().get(&id.0).is_some_and(|followed| followed.begun);
        SaveMark::new(has_journal.then(|| file(&self.locked.folder, id, JOURNAL)))
    }

    /// Says that a document's file has been written or moved.
    pub fn file_changed(&self, id: DocumentId) {
        self.followed.borrow_mut().entry(id.0).or_default().modified = None;
    }

    /// Removes a closed document's journal.
    pub fn forget(&self, id: DocumentId) {
        if self.followed.borrow_mut().remove(&id.0).is_some_and(|followed| followed.begun) {
            self.writer.add(id, |pending| *pending = Pending { start: Start::Nothing, ..Pending::default() });
        }
    }

    /// Makes recovered work a document's journal until its own has been written, so a second crash loses nothing.
    pub fn adopt(&self, id: DocumentId, work: &crashes::Work) -> Result<()> {
        let take = |extension| {
            std::fs::rename(work.journal.with_extension(extension), file(&self.locked.folder, id, extension))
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
