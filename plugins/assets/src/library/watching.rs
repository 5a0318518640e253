//! Notices changes to the project's files while there is a window.

use crate::library::Library;
use mortise_sdk::prelude::*;
use notify::event::ModifyKind;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// Saving a file is a burst of events; this much quiet means that it is over.
const QUIET: Duration = Duration::from_millis(80);

/// Watches each listed folder by itself, which leaves out `.git` and plugins' build output.
struct Watch {
    watcher: RecommendedWatcher,
    folders: BTreeSet<String>,
    /// For each event, what it took away.
    changes: Receiver<Vec<PathBuf>>,
}

impl Watch {
    /// Gives whether there was a folder that it did not watch yet.
    fn cover(&mut self, library: &Library) -> bool {
        let wanted: BTreeSet<String> = library.listing.folders.iter().cloned().chain([String::new()]).collect();
        for gone in self.folders.difference(&wanted) {
            // The system has usually dropped the watch along with the folder.
            let _ = self.watcher.unwatch(library.folder().join(gone).as_path());
        }
        for new in wanted.difference(&self.folders).map(|folder| library.folder().join(folder)) {
            if let Err(error) = self.watcher.watch(&new, RecursiveMode::NonRecursive) {
                log::warn!("changes in {} will go unnoticed: {error}", new.display());
            }
        }
        !wanted.is_subset(&std::mem::replace(&mut self.folders, wanted.clone()))
    }
}

impl Library {
    pub fn watch(&mut self, editor: &Editor) -> Result<()> {
        let (sender, changes) = mpsc::channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Reading a file is an event too, and the editor reads what it watches.
            if let Some(event) = event.ok().filter(|event| !event.kind.is_access()) {
                let takes_away = matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
                let _ = sender.send(if takes_away { event.paths } else { Vec::new() });
            }
        })?;
        self.follow(editor, Watch { watcher, folders: BTreeSet::new(), changes })
    }

    /// Catches up, and starts a task that ends at the next change. Cancelling it drops the watcher.
    fn follow(&mut self, editor: &Editor, mut watch: Watch) -> Result<()> {
        let mut outcome = self.catch_up(editor).and_then(|()| self.refresh(editor));
        // A new folder may have been filled before it was watched.
        while watch.cover(self) {
            outcome = self.refresh(editor);
        }
        self.index.save_cache(editor);
        let root = self.folder().to_owned();
        let wait = move |task: &Task| {
            let mut waits =
                std::iter::from_fn(|| (!task.is_cancelled()).then(|| watch.changes.recv_timeout(4 * QUIET)));
            let burst = std::iter::successors(waits.find_map(Result::ok), |_| watch.changes.recv_timeout(QUIET).ok());
            let gone: BTreeSet<PathBuf> = burst.flatten().collect();
            // A watch ends with its folder, also when another takes its place at once, as in a `git switch`.
            watch.folders.retain(|folder| !root.join(folder).ancestors().any(|path| gone.contains(path)));
            watch
        };
        self.watcher = Some(editor.spawn_task(wait, |editor, watch| editor.state::<Self>()?.follow(editor, watch)));
        outcome
    }
}
