//! The libraries and folders that plugins were loaded from, and which of them have changed since.

use mortise_files::disk::{Stamp, Watch, Watcher};
use mortise_files::plugin_source;
use mortise_value::Result;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A code editor or a linker has finished writing once there has been no event for this long.
pub(super) const QUIET: Duration = Duration::from_millis(15);

/// What is known of a library that has been loaded or tried.
#[derive(Clone, Default)]
pub(super) struct LibraryFile {
    /// The file as it was then.
    pub stamp: Option<Stamp>,
    /// Its plugin's id, if it got as far as giving one.
    pub plugin: Option<String>,
    /// The crate that the editor built it from.
    pub source: Option<PathBuf>,
}

pub(crate) struct LibraryFiles {
    known: RefCell<BTreeMap<PathBuf, LibraryFile>>,
    watch: Option<Watch>,
}

impl LibraryFiles {
    pub(crate) fn new(watcher: Option<&Watcher>) -> Self {
        Self { known: RefCell::default(), watch: watcher.map(|watcher| watcher.watch(QUIET)) }
    }

    pub(super) fn get(&self, path: &Path) -> LibraryFile {
        self.known.borrow().get(path).cloned().unwrap_or_default()
    }

    pub(super) fn update(&self, path: &Path, change: impl FnOnce(&mut LibraryFile)) {
        change(self.known.borrow_mut().entry(path.into()).or_default());
    }

    /// Notes a library as it is now, and watches its folder. A compiler replaces the file by renaming another.
    pub(super) fn follow(&self, path: &Path) -> Result<()> {
        self.update(path, |file| file.stamp = plugin_source::stamp(path));
        if path.is_dir() {
            return self.watch.as_ref().map_or(Ok(()), |watch| watch.add_tree(path));
        }
        let folder = path.parent().filter(|folder| folder.is_dir());
        self.watch.as_ref().zip(folder).map_or(Ok(()), |(watch, folder)| watch.add_folder(folder))
    }

    /// The libraries that the watcher has reported since the last call.
    pub(super) fn take_touched(&self) -> Vec<PathBuf> {
        let changed = self.watch.as_ref().map(Watch::take_changed).unwrap_or_default();
        let is_touched =
            |path: &&PathBuf| changed.iter().any(|changed| path.starts_with(changed) || changed.starts_with(path));
        self.known.borrow().keys().filter(is_touched).cloned().collect()
    }
}
