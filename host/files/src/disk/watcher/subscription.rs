//! What one watch is interested in, and the changes that it has not taken yet.

use crate::disk::{Stamp, is_hidden_or_built, rebased};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// A folder that never goes quiet still has its changes reported this often.
const LONGEST_BURST: Duration = Duration::from_secs(1);

#[derive(PartialEq)]
pub struct Folder {
    /// As the watch's holder spelled it.
    pub given: PathBuf,
    /// With links resolved, as the system spells it in events.
    pub real: PathBuf,
    /// Whether its subfolders are watched too.
    pub is_deep: bool,
}

impl Folder {
    /// What to report when the system says that this path has changed, if that concerns the folder.
    fn reported(&self, changed: &Path) -> Option<PathBuf> {
        if self.real.starts_with(changed) {
            return Some(self.given.clone());
        }
        let depth = changed.strip_prefix(&self.real).ok()?.iter().count();
        let is_wanted = (self.is_deep || depth == 1) && !changed.ancestors().take(depth).any(is_hidden_or_built);
        rebased(changed, &self.real, &self.given).filter(|_| is_wanted)
    }
}

struct File {
    stamp: Option<Stamp>,
    /// It changed just before the last look, so it may still be being written.
    is_settling: bool,
}

/// Changes that follow each other closely.
struct Burst {
    paths: BTreeSet<PathBuf>,
    first: Instant,
    latest: Instant,
}

pub struct Subscription {
    quiet: Duration,
    folders: Vec<Folder>,
    files: BTreeMap<PathBuf, File>,
    burst: Option<Burst>,
    ready: BTreeSet<PathBuf>,
}

impl Subscription {
    pub fn new(quiet: Duration) -> Self {
        Self { quiet, folders: Vec::new(), files: BTreeMap::new(), burst: None, ready: BTreeSet::new() }
    }

    pub fn folders(&self) -> &[Folder] {
        &self.folders
    }

    /// Returns whether the folder is new.
    pub fn add_folder(&mut self, folder: Folder) -> bool {
        let is_new = !self.folders.contains(&folder);
        self.folders.extend(is_new.then_some(folder));
        is_new
    }

    /// Takes in a path that the system has reported.
    pub fn note(&mut self, changed: &Path) {
        for path in self.folders.iter().filter_map(|folder| folder.reported(changed)) {
            let now = Instant::now();
            let burst = self.burst.get_or_insert_with(|| Burst { paths: BTreeSet::new(), first: now, latest: now });
            burst.paths.insert(path);
            burst.latest = now;
        }
    }

    pub fn end_of_burst(&self) -> Option<Instant> {
        self.burst.as_ref().map(|burst| (burst.latest + self.quiet).min(burst.first + LONGEST_BURST))
    }

    /// Makes the burst's changes ready if it has ended, and returns whether it has.
    pub fn release_burst(&mut self) -> bool {
        let has_ended = self.end_of_burst().is_some_and(|end| end <= Instant::now());
        self.ready.extend(self.burst.take_if(|_| has_ended).into_iter().flat_map(|burst| burst.paths));
        has_ended
    }

    pub fn take_ready(&mut self) -> BTreeSet<PathBuf> {
        std::mem::take(&mut self.ready)
    }

    pub fn has_files(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn has_file(&self, file: &Path) -> bool {
        self.files.contains_key(file)
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.files.keys().cloned().collect()
    }

    pub fn add_file(&mut self, file: &Path, stamp: Option<Stamp>) {
        self.files.insert(file.into(), File { stamp, is_settling: false });
    }

    pub fn retain_files(&mut self, wanted: impl Fn(&Path) -> bool) {
        self.files.retain(|file, _| wanted(file));
    }

    /// Takes in a look at a single file. Returns whether the file had changed, and has now come to rest.
    pub fn note_stamp(&mut self, path: &Path, now: Option<Stamp>) -> bool {
        let Some(file) = self.files.get_mut(path) else { return false };
        let has_changed = std::mem::replace(&mut file.stamp, now) != now;
        let is_ready = std::mem::replace(&mut file.is_settling, has_changed) && !has_changed;
        self.ready.extend(is_ready.then(|| path.into()));
        is_ready
    }
}
