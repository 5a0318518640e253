//! The thread that writes journals. The editor only leaves it a note, and never waits for the disk.

use super::edits::Edits;
use super::{About, JOURNAL, UNSAVED, Warn};
use crate::disk::{Progress, at};
use crate::format::scene_writer::{self, Form};
use mortise_document::Document;
use mortise_value::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use std::fs::{self, File};
use std::io::{BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Edits gather for this long, so that a drag or a script makes few records.
const GATHER: Duration = Duration::from_millis(100);
/// More waiting edits than this give way to a checkpoint, which bounds the memory.
const MAX_WAITING: usize = 1 << 18;
/// A journal starts over once it is this much larger than twice its checkpoint.
const SLACK: u64 = 32 << 20;

/// How many batches, of all the editors in this process, are waiting or being written.
static UNWRITTEN: AtomicUsize = AtomicUsize::new(0);

/// Gives the writers up to three seconds. A signal handler may call it.
pub fn wait_until_written() {
    for _ in (0..600).take_while(|_| UNWRITTEN.load(Ordering::Acquire) > 0) {
        std::thread::sleep(Duration::from_millis(5));
    }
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
    /// `Some(None)` says that nothing is unsaved any more.
    pub about: Option<Option<About>>,
}

#[derive(Default)]
struct Shared {
    pending: FxHashMap<u64, Pending>,
    /// Journals that have grown too long, or could not be written.
    want_checkpoint: FxHashSet<u64>,
}

#[derive(Default)]
pub struct Writer {
    shared: Mutex<Shared>,
    wake: Condvar,
    /// Cancelled when the editor ends.
    progress: Progress,
}

/// A journal that takes records, and the length of its checkpoint.
type Open = (File, u64);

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

    /// Has `add` add to a document's note. It is told whether the journal should start over.
    pub fn send(&self, key: u64, add: impl FnOnce(&mut Pending, bool)) {
        let mut shared = self.lock();
        if self.is_closed() {
            return;
        }
        if shared.pending.is_empty() {
            UNWRITTEN.fetch_add(1, Ordering::AcqRel);
            self.wake.notify_one();
        }
        let wanted = shared.want_checkpoint.remove(&key);
        let pending = shared.pending.entry(key).or_default();
        add(pending, wanted || pending.edits.len() > MAX_WAITING);
    }

    pub fn close(&self) {
        let _shared = self.lock();
        self.progress.cancel();
        self.wake.notify_one();
    }

    fn is_closed(&self) -> bool {
        self.progress.check().is_err()
    }

    fn run(&self, folder: &Path, warn: &Warn) {
        let (mut open, mut failing) = (FxHashMap::<u64, Option<Open>>::default(), false);
        loop {
            let woken = self.wake.wait_while(self.lock(), |shared| shared.pending.is_empty() && !self.is_closed());
            if woken.unwrap_or_else(PoisonError::into_inner).pending.is_empty() {
                return;
            }
            std::thread::sleep(GATHER);
            let batch = std::mem::take(&mut self.lock().pending);
            for (key, pending) in batch.into_iter().take_while(|_| !self.is_closed()) {
                let (path, journal) = (super::file(folder, key, JOURNAL), open.entry(key).or_default());
                let outcome = self.write(&path, journal, pending).map_err(at(&path));
                if outcome.is_err() {
                    *journal = None;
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

    /// Gives whether the journal has grown too long.
    fn write(&self, path: &Path, journal: &mut Option<Open>, Pending { start, edits, about }: Pending) -> Result<bool> {
        let (unsaved, fresh) = (path.with_extension(UNSAVED), path.with_extension("new"));
        if matches!(start, Start::Nothing) || matches!(about, Some(None)) {
            // It may never have been written.
            let _ = fs::remove_file(&unsaved);
        }
        match start {
            Start::AsWritten => {}
            Start::Nothing => {
                *journal = None;
                let _ = fs::remove_file(path);
            }
            Start::From(document) => {
                let written = self.checkpoint(&document, &fresh).inspect_err(|_| drop(fs::remove_file(&fresh)))?;
                fs::rename(&fresh, path)?;
                *journal = Some(written);
            }
        }
        let Some((file, checkpoint)) = journal else { return Ok(false) };
        if edits.len() > 0 {
            file.write_all(edits.record()?.as_bytes())?;
        }
        if let Some(Some(about)) = about {
            fs::write(&fresh, serde_json::to_vec(&about)?)?;
            fs::rename(&fresh, unsaved)?;
        }
        Ok(file.stream_position()? > 2 * *checkpoint + SLACK)
    }

    fn checkpoint(&self, document: &Document, path: &Path) -> Result<Open> {
        let mut out = BufWriter::new(File::create(path)?);
        scene_writer::stream(document, Form::Whole, &mut out, &self.progress)?;
        out.write_all(b"\0")?;
        let length = out.stream_position()?;
        Ok((out.into_inner()?, length))
    }
}
