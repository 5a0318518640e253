//! Notices changed files, on a thread of its own.

use crate::editor::log::Log;
use crate::files::entries;
use mortise_value::Result;
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecursiveMode, Watcher as _};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

/// Saving or linking is a burst of events; this much quiet means that it is over.
const QUIET: Duration = Duration::from_millis(15);
/// How often a folder that has gone is looked for.
const RETRY: Duration = Duration::from_millis(250);

pub struct Watcher(Arc<Mutex<Watched>>);

struct Watched {
    system: notify::RecommendedWatcher,
    folders: BTreeMap<PathBuf, RecursiveMode>,
    /// A watch ends with its folder, which `git switch` or `cargo clean` may remove for a while.
    lost: BTreeSet<PathBuf>,
    changed: BTreeSet<PathBuf>,
}

fn lock(watched: &Mutex<Watched>) -> MutexGuard<'_, Watched> {
    watched.lock().expect("nothing panics under this lock")
}

impl Watcher {
    pub fn new(log: Arc<Log>) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let system = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // Reading a file is an event too, and the editor reads what it watches.
            if let Some(event) = event.ok().filter(|event| !event.kind.is_access()) {
                let _ = sender.send(event);
            }
        })?;
        let (folders, lost, changed) = Default::default();
        let watched = Arc::new(Mutex::new(Watched { system, folders, lost, changed }));
        let shared = Arc::downgrade(&watched);
        std::thread::spawn(move || {
            let mut patience = Duration::MAX;
            while let first @ (Ok(_) | Err(RecvTimeoutError::Timeout)) = events.recv_timeout(patience) {
                let burst = Vec::from_iter(std::iter::successors(first.ok(), |_| events.recv_timeout(QUIET).ok()));
                let Some(shared) = shared.upgrade() else { return };
                let mut watched = lock(&shared);
                watched.take_in(burst);
                patience = if watched.lost.is_empty() { Duration::MAX } else { RETRY };
                let has_news = !watched.changed.is_empty();
                drop(watched);
                if has_news {
                    log.repaint();
                }
            }
        });
        Ok(Self(watched))
    }

    /// Folders are watched and not files, since compilers and editors replace a file by renaming.
    pub fn watch(&mut self, folder: &Path, deep: bool) -> Result<()> {
        let mode = if deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        let mut watched = lock(&self.0);
        watched.folders.insert(folder.into(), mode);
        Ok(watched.system.watch(folder, mode)?)
    }

    pub fn take_changed(&self) -> BTreeSet<PathBuf> {
        std::mem::take(&mut lock(&self.0).changed)
    }
}

impl Watched {
    fn take_in(&mut self, burst: Vec<Event>) {
        for event in burst {
            let takes_away = matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
            let is_gone = |folder: &Path| takes_away && event.paths.iter().any(|path| folder.starts_with(path));
            // After the system's queue has overflowed, anything may have happened.
            self.lost.extend(self.folders.keys().filter(|folder| event.need_rescan() || is_gone(folder)).cloned());
            self.changed.extend(event.paths);
        }
        self.lost.retain(|folder| {
            // The system has usually dropped the watch already.
            let _ = self.system.unwatch(folder.as_path());
            let is_back = self.system.watch(folder, self.folders[folder]).is_ok();
            self.changed.extend(entries(folder));
            !is_back
        });
    }
}
