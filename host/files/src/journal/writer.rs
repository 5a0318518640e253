//! The thread that writes journals. The editor only leaves it a note, and never waits for the disk.

use super::edits::Edits;
use super::session::{self, Note};
use super::stored_ops::StoredFileOp;
use super::{About, HISTORY, JOURNAL, UNSAVED, WHOLE_EDITOR, history};
use crate::crash::Warn;
use crate::disk::{Progress, at};
use crate::format::scene_writer::{self, Form};
use mortise_document::Document;
use mortise_document::file_ops::FileOp;
use mortise_plugin_api::DocumentId;
use mortise_value::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Edits gather for this long, so that a drag or a script makes few records.
pub const GATHER: Duration = Duration::from_millis(100);
/// What has been written is forced to the disk after this long.
const FLUSH_AFTER: Duration = Duration::from_millis(700);
/// More waiting edits than this give way to a checkpoint, which bounds the memory.
const MAX_WAITING: usize = 1 << 18;
/// A file starts over once it is this much larger than twice its first record.
const SLACK: u64 = 32 << 20;
/// The same for a file of undo steps, which cannot drop what is old and is only rid of steps' earlier versions.
const HISTORY_SLACK: u64 = 1 << 30;

/// How many batches, of all the editors in this process, are waiting or being written.
static UNWRITTEN: AtomicUsize = AtomicUsize::new(0);
/// How many threads are waiting for them.
static WAITING: AtomicUsize = AtomicUsize::new(0);

/// Gives the writers up to three seconds. A signal handler may call it.
pub fn wait_until_written() {
    WAITING.fetch_add(1, Ordering::AcqRel);
    for _ in (0..1500).take_while(|_| UNWRITTEN.load(Ordering::Acquire) > 0) {
        std::thread::sleep(Duration::from_millis(2));
    }
    WAITING.fetch_sub(1, Ordering::AcqRel);
}

#[derive(Default)]
pub enum Start {
    #[default]
    AsWritten,
    From(Box<Document>),
    Nothing,
}

/// What is still to be written for one document.
#[derive(Default)]
pub struct Pending {
    pub start: Start,
    pub edits: Edits,
    /// When the document was as these edits leave it, by the history's clock. It is zero if there are only notes.
    pub time: u64,
    /// `Some(None)` says that nothing is unsaved any more.
    pub about: Option<Option<About>>,
    pub history: Option<history::Update>,
    /// Each gives the bytes of its note.
    pub notes: BTreeMap<Note, Box<dyn FnOnce() -> Vec<u8> + Send>>,
}

impl Pending {
    pub fn note(&mut self, note: Note, value: &impl serde::Serialize) {
        let bytes = session::encode(value);
        self.notes.insert(note, Box::new(|| bytes));
    }
}

#[derive(Default)]
struct Shared {
    pending: BTreeMap<DocumentId, Pending>,
    /// Journals that have grown too long, or could not be written.
    want_checkpoint: FxHashSet<DocumentId>,
    /// The inverses of what the open transaction has done to files.
    unfinished: Vec<FileOp>,
    has_unfinished_changed: bool,
}

#[derive(Default)]
pub struct Writer {
    shared: Mutex<Shared>,
    wake: Condvar,
    /// Whether something has been written that a power cut could still lose.
    is_unflushed: AtomicBool,
    /// Cancelled when the editor ends.
    progress: Progress,
}

/// A file that takes records, and the length of the first.
type Open = (File, u64);

/// One document's open files.
#[derive(Default)]
struct Files {
    journal: Option<Open>,
    history: Option<Open>,
}

impl Writer {
    pub fn start(folder: PathBuf, warn: Warn) -> Arc<Self> {
        let writer = Arc::<Self>::default();
        let own = writer.clone();
        std::thread::spawn(move || own.run(&folder, &warn));
        writer
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has `change` change what is to be written, which must leave something pending.
    fn change(&self, change: impl FnOnce(&mut Shared)) {
        let mut shared = self.lock();
        if self.is_closed() {
            return;
        }
        if shared.pending.is_empty() {
            UNWRITTEN.fetch_add(1, Ordering::AcqRel);
            self.wake.notify_one();
        }
        change(&mut shared);
    }

    pub fn add(&self, key: DocumentId, add: impl FnOnce(&mut Pending)) {
        self.change(|shared| add(shared.pending.entry(key).or_default()));
    }

    /// Like [`Writer::add`], but `add` is also told whether the document's files should start over.
    pub fn send(&self, key: DocumentId, add: impl FnOnce(&mut Pending, bool)) {
        self.change(|shared| {
            let wanted = shared.want_checkpoint.remove(&key);
            let pending = shared.pending.entry(key).or_default();
            add(pending, wanted || pending.edits.len() > MAX_WAITING);
        });
    }

    pub fn set_unfinished(&self, inverses: &[FileOp], unchanged: usize) {
        self.change(|shared| {
            shared.unfinished.truncate(unchanged);
            shared.unfinished.extend_from_slice(&inverses[shared.unfinished.len()..]);
            shared.has_unfinished_changed = true;
            shared.pending.entry(WHOLE_EDITOR).or_default();
        });
    }

    pub fn close(&self) {
        let _shared = self.lock();
        self.progress.cancel();
        self.wake.notify_one();
    }

    pub fn is_closed(&self) -> bool {
        self.progress.check().is_err()
    }

    /// Whether all that has been written has also been forced to the disk.
    pub fn is_on_disk(&self) -> bool {
        !self.is_unflushed.load(Ordering::Acquire)
    }

    fn run(&self, folder: &Path, warn: &Warn) {
        let (mut open, mut failing) = (FxHashMap::<DocumentId, Files>::default(), false);
        let (mut unflushed, mut flush_at) = (BTreeSet::<PathBuf>::new(), None::<Instant>);
        loop {
            if flush_at.take_if(|time| *time <= Instant::now()).is_some() {
                flush(std::mem::take(&mut unflushed), folder);
                self.is_unflushed.store(false, Ordering::Release);
            }
            let patience = flush_at.map_or(Duration::MAX, |time| time.saturating_duration_since(Instant::now()));
            let is_idle = |shared: &mut Shared| shared.pending.is_empty() && !self.is_closed();
            let woken = self.wake.wait_timeout_while(self.lock(), patience, is_idle);
            match (woken.unwrap_or_else(PoisonError::into_inner).0.pending.is_empty(), self.is_closed()) {
                (true, true) => return,
                (true, false) => continue,
                _ => {}
            }
            // The editor as a whole comes last, since its note of the tabs says that the rest is there.
            for (key, pending) in self.gather().into_iter().rev().take_while(|_| !self.is_closed()) {
                let (path, files) = (super::file(folder, key, JOURNAL), open.entry(key).or_default());
                if pending.time != 0 {
                    unflushed.extend([JOURNAL, UNSAVED, HISTORY].map(|extension| path.with_extension(extension)));
                    flush_at.get_or_insert_with(|| Instant::now() + FLUSH_AFTER);
                    self.is_unflushed.store(true, Ordering::Release);
                }
                let outcome = self.write(folder, key, files, pending).map_err(at(&path));
                if outcome.is_err() {
                    *files = Files::default();
                }
                if outcome != Ok(false) {
                    self.lock().want_checkpoint.insert(key);
                }
                if let (false, Err(error)) =
                    (std::mem::replace(&mut failing, outcome.is_err()) || self.is_closed(), outcome)
                {
                    warn("files", &format!("a crash would now lose unsaved work: {error}"));
                }
            }
            UNWRITTEN.fetch_sub(1, Ordering::AcqRel);
        }
    }

    /// Waits for more edits, unless the process is ending, and then takes them all.
    fn gather(&self) -> BTreeMap<DocumentId, Pending> {
        for _ in (0..10).take_while(|_| WAITING.load(Ordering::Acquire) == 0) {
            std::thread::sleep(GATHER / 10);
        }
        let mut shared = self.lock();
        let unfinished = std::mem::take(&mut shared.has_unfinished_changed).then(|| shared.unfinished.clone());
        let mut batch = std::mem::take(&mut shared.pending);
        drop(shared);
        if let Some(inverses) = unfinished {
            let stored = Vec::from_iter(inverses.iter().map(StoredFileOp::of));
            batch.entry(WHOLE_EDITOR).or_default().note(Note::Unfinished, &stored);
        }
        batch
    }

    /// Returns whether the document's files have grown too long.
    fn write(&self, folder: &Path, key: DocumentId, files: &mut Files, pending: Pending) -> Result<bool> {
        let Pending { start, edits, time, about, history, notes } = pending;
        let path = super::file(folder, key, JOURNAL);
        let (unsaved, steps, fresh) =
            (path.with_extension(UNSAVED), path.with_extension(HISTORY), path.with_extension("new"));
        if matches!(start, Start::Nothing) || matches!(about, Some(None)) {
            // It may never have been written.
            let _ = fs::remove_file(&unsaved);
        }
        match start {
            Start::AsWritten => {}
            Start::Nothing => {
                *files = Files::default();
                let _ = [&path, &steps].map(fs::remove_file);
            }
            Start::From(document) => {
                let written = self.checkpoint(&document, &fresh).inspect_err(|_| drop(fs::remove_file(&fresh)))?;
                // A power cut must find either the old journal or the new one.
                if path.exists() {
                    written.0.sync_data()?;
                }
                // Windows may refuse to replace a file that is open.
                files.journal = None;
                fs::rename(&fresh, &path)?;
                files.journal = Some(written);
            }
        }
        let replace = |path: &Path, bytes: &[u8]| fs::write(&fresh, bytes).and_then(|()| fs::rename(&fresh, path));
        let mut is_too_long = false;
        if let Some((file, checkpoint)) = files.journal.as_mut().filter(|_| time != 0) {
            file.write_all(edits.record(time)?.as_bytes())?;
            if let Some(Some(about)) = about {
                replace(&unsaved, &serde_json::to_vec(&about)?)?;
            }
            is_too_long = file.stream_position()? > 2 * *checkpoint + SLACK;
        }
        if let Some(update) = history.filter(|_| files.journal.is_some() || key == WHOLE_EDITOR) {
            let (starts_over, record) = (update.starts_over, update.record(time)?);
            let (file, first) = match files.history.take().filter(|_| !starts_over) {
                Some(open) => files.history.insert(open),
                None => files.history.insert((File::create(&steps)?, record.len() as u64)),
            };
            file.write_all(&record)?;
            is_too_long |= file.stream_position()? > 2 * *first + HISTORY_SLACK;
        }
        notes.into_iter().try_for_each(|(note, bytes)| replace(&note.path(folder, key), &bytes()))?;
        Ok(is_too_long)
    }

    fn checkpoint(&self, document: &Document, path: &Path) -> Result<Open> {
        let mut out = BufWriter::new(File::create(path)?);
        scene_writer::stream(document, Form::Whole, &mut out, &self.progress)?;
        out.write_all(b"\0")?;
        let length = out.stream_position()?;
        Ok((out.into_inner()?, length))
    }
}

/// Forces files to the disk, and then the folders that name them. Some of the files may not exist, and some systems
/// cannot flush a folder.
fn flush(files: BTreeSet<PathBuf>, folder: &Path) {
    for file in files {
        let _ = File::options().append(true).open(file).and_then(|file| file.sync_data());
    }
    for folder in folder.ancestors().take(2) {
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
}
