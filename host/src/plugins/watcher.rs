//! Notices changed files, on a thread of its own.

use crate::editor::log::Log;
use mortise_value::Result;
use notify::{RecursiveMode, Watcher as _};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

/// Saving or linking is a burst of events; this much quiet means that it is over.
const QUIET: Duration = Duration::from_millis(15);

pub struct Watcher {
    watcher: notify::RecommendedWatcher,
    changed: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl Watcher {
    pub fn new(log: Arc<Log>) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Reading a file is an event too, and the editor reads what it watches.
            for path in event.into_iter().filter(|event| !event.kind.is_access()).flat_map(|event| event.paths) {
                let _ = sender.send(path);
            }
        })?;
        let changed = Arc::<Mutex<BTreeSet<PathBuf>>>::default();
        let shared = changed.clone();
        std::thread::spawn(move || {
            while let Ok(first) = events.recv() {
                let burst: Vec<PathBuf> =
                    std::iter::successors(Some(first), |_| events.recv_timeout(QUIET).ok()).collect();
                shared.lock().expect("nothing panics under this lock").extend(burst);
                log.repaint();
            }
        });
        Ok(Self { watcher, changed })
    }

    /// Folders are watched and not files, since compilers and editors replace a file by renaming.
    pub fn watch(&mut self, folder: &Path, deep: bool) -> Result<()> {
        Ok(self.watcher.watch(folder, if deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive })?)
    }

    pub fn take_changed(&self) -> BTreeSet<PathBuf> {
        std::mem::take(&mut self.changed.lock().expect("nothing panics under this lock"))
    }
}
