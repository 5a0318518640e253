//! The log, and the way to wake the editor. This is the one part that other threads may use.

use mortise_plugin_api::Mailbox;
use mortise_value::Result;
use mortise_value::records::LogEntry;
use std::collections::VecDeque;
use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Instant;

pub const ERROR: u32 = 1;
pub const WARNING: u32 = 2;
pub const INFO: u32 = 3;

const MAX_ENTRIES: usize = 100_000;
const MAX_ENTRY_BYTES: usize = 32 << 10;
const MAX_BYTES: usize = 64 << 20;

#[derive(Default)]
struct Inner {
    /// The cursor of the oldest entry that is kept.
    start: u64,
    entries: VecDeque<LogEntry>,
    bytes: usize,
    repaint: Option<Arc<dyn Fn() + Send + Sync>>,
}

pub struct Log {
    inner: Mutex<Inner>,
    woken: AtomicBool,
    started: Instant,
    /// Entries up to this level also go to standard error.
    echo: u32,
}

impl Log {
    pub fn new(echo: u32) -> Arc<Self> {
        Arc::new(Self { inner: Mutex::default(), woken: AtomicBool::new(false), started: Instant::now(), echo })
    }

    fn lock(&self) -> MutexGuard<'_, Inner> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn push(&self, mut entry: LogEntry) {
        if entry.level <= self.echo {
            let level = match entry.level {
                ERROR => "error: ",
                WARNING => "warning: ",
                _ => "",
            };
            // A closed pipe must not take the editor down.
            let _ = writeln!(std::io::stderr(), "{level}{}", entry.text);
        }
        if entry.level <= WARNING && entry.file.is_empty() {
            (entry.file, entry.line) = place_in(&entry.text).unwrap_or_default();
        }
        entry.time = self.started.elapsed().as_secs_f64();
        entry.text = entry.text[..entry.text.floor_char_boundary(MAX_ENTRY_BYTES)].into();
        let mut inner = self.lock();
        inner.bytes += entry.text.len();
        inner.entries.push_back(entry);
        while inner.entries.len() > MAX_ENTRIES || inner.bytes > MAX_BYTES {
            inner.bytes -= inner.entries.pop_front().map_or(0, |oldest| oldest.text.len());
            inner.start += 1;
        }
        drop(inner);
        self.repaint();
    }

    pub fn write(&self, level: u32, category: &str, text: impl Display) {
        self.push(LogEntry { level, category: category.into(), text: text.to_string(), ..LogEntry::default() });
    }

    pub fn error(&self, category: &str, text: impl Display) {
        self.write(ERROR, category, text);
    }

    pub fn warn(&self, category: &str, text: impl Display) {
        self.write(WARNING, category, text);
    }

    /// Logs a failure that has no caller to go back to.
    pub fn report(&self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.error("editor", error);
        }
    }

    pub fn end(&self) -> u64 {
        let inner = self.lock();
        inner.start + inner.entries.len() as u64
    }

    /// The entries since `cursor` that are still kept. It is moved past them.
    pub fn read(&self, cursor: &mut u64) -> Vec<LogEntry> {
        let inner = self.lock();
        let seen = (cursor.saturating_sub(inner.start) as usize).min(inner.entries.len());
        *cursor = inner.start + inner.entries.len() as u64;
        inner.entries.range(seen..).cloned().collect()
    }

    /// Sets how to ask the window for a frame.
    pub fn on_repaint(&self, repaint: impl Fn() + Send + Sync + 'static) {
        self.lock().repaint = Some(Arc::new(repaint));
    }

    pub fn repaint(&self) {
        let repaint = self.lock().repaint.clone();
        if let Some(repaint) = repaint {
            repaint();
        }
    }

    /// Tells the editor that another thread has something for a plugin.
    pub fn wake(&self) {
        self.woken.store(true, Ordering::Release);
        self.repaint();
    }

    pub(crate) fn take_woken(&self) -> bool {
        self.woken.swap(false, Ordering::Acquire)
    }
}

/// The first `/whole/path:line:` that a message names, so that the Console can open the file there.
fn place_in(text: &str) -> Option<(String, u32)> {
    let text = &text[..text.floor_char_boundary(1024)];
    text.match_indices(':').find_map(|(colon, _)| {
        let line = text[colon + 1..].split_once(':')?.0.parse().ok()?;
        let starts = [0].into_iter().chain(text[..colon].match_indices(' ').map(|(space, _)| space + 1));
        let mut files = starts.map(|start| &text[start..colon]);
        Some((files.find(|file| Path::new(file).is_absolute() && Path::new(file).is_file())?.into(), line))
    })
}

/// The log and the plugin's id behind each mailbox.
static MAILBOXES: Mutex<Vec<(Weak<Log>, String)>> = Mutex::new(Vec::new());

/// Gives one version of a plugin the number by which its threads reach this log.
pub(crate) fn open_mailbox(log: &Arc<Log>, plugin: &str) -> Mailbox {
    let mut mailboxes = MAILBOXES.lock().expect("nothing panics under this lock");
    mailboxes.push((Arc::downgrade(log), plugin.into()));
    Mailbox(mailboxes.len() as u64 - 1)
}

/// The log behind a mailbox, and the id of its plugin.
pub(crate) fn find_mailbox(mailbox: Mailbox) -> Option<(Arc<Log>, String)> {
    let (log, plugin) = MAILBOXES.lock().ok()?.get(mailbox.0 as usize)?.clone();
    Some((log.upgrade()?, plugin))
}
