//! The watches that the operating system holds for us.
//!
//! There are as few as possible: a tree takes one, and folders inside a watched tree take none. macOS allows only a
//! few, and on Windows a watched subfolder stops its parent from being renamed.

use super::Message;
use super::subscription::Folder;
use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

enum Status {
    Watched,
    /// It lies in a watched tree.
    Covered,
    /// A watch ends with its folder, which `git switch` or `cargo clean` may remove for a while.
    Lost,
    Refused(String),
}

struct Wanted {
    is_deep: bool,
    status: Status,
}

pub struct SystemWatches {
    /// It starts with the first folder.
    watcher: Option<RecommendedWatcher>,
    events: Sender<Message>,
    /// By real path, so a folder comes before all that it holds.
    wanted: BTreeMap<PathBuf, Wanted>,
}

impl SystemWatches {
    pub fn new(events: Sender<Message>) -> Self {
        Self { watcher: None, events, wanted: BTreeMap::new() }
    }

    fn watch(&mut self, folder: &Path, is_deep: bool) -> notify::Result<()> {
        let events = self.events.clone();
        let forward = move |event: notify::Result<Event>| {
            // Reading a file is an event too, and the editor reads what it watches.
            if let Some(event) = event.ok().filter(|event| !event.kind.is_access()) {
                let _ = events.send(Some(event));
            }
        };
        let watcher = match &mut self.watcher {
            Some(watcher) => watcher,
            None => self.watcher.insert(Watcher::new(forward, Config::default().with_follow_symlinks(false))?),
        };
        watcher.watch(folder, if is_deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive })
    }

    fn unwatch(&mut self, folder: &Path) {
        // If the folder has gone, the system has dropped the watch already.
        let _ = self.watcher.as_mut().map(|watcher| watcher.unwatch(folder));
    }

    /// Makes these the folders that are watched.
    pub fn cover<'a>(&mut self, folders: impl Iterator<Item = &'a Folder>) {
        let mut needed = BTreeMap::<&Path, bool>::new();
        folders.for_each(|folder| *needed.entry(&folder.real).or_default() |= folder.is_deep);
        let mut old = std::mem::take(&mut self.wanted);
        let is_unneeded = |folder: &PathBuf, old: &mut Wanted| needed.get(folder.as_path()) != Some(&old.is_deep);
        old.extract_if(.., is_unneeded).for_each(|(folder, _)| self.unwatch(&folder));
        for (folder, is_deep) in needed {
            let status = match (old.remove(folder).map(|old| old.status), self.is_in_watched_tree(folder)) {
                (Some(Status::Watched), true) => {
                    self.unwatch(folder);
                    Status::Covered
                }
                (_, true) => Status::Covered,
                (None | Some(Status::Covered), false) => self.start(folder, is_deep),
                (Some(status), false) => status,
            };
            self.wanted.insert(folder.into(), Wanted { is_deep, status });
        }
    }

    fn is_in_watched_tree(&self, folder: &Path) -> bool {
        let mut above = folder.ancestors().skip(1).filter_map(|above| self.wanted.get(above));
        above.any(|above| above.is_deep && matches!(above.status, Status::Watched | Status::Lost))
    }

    fn start(&mut self, folder: &Path, is_deep: bool) -> Status {
        match self.watch(folder, is_deep) {
            Ok(()) => Status::Watched,
            Err(_) if !folder.is_dir() => Status::Lost,
            Err(error) => Status::Refused(error.to_string()),
        }
    }

    /// Why the system does not watch a folder, if it has refused.
    pub fn refusal(&self, folder: &Path) -> Option<String> {
        if let Status::Refused(error) = &self.wanted.get(folder)?.status { Some(error.clone()) } else { None }
    }

    /// Returns the paths that have changed in an event.
    pub fn take_in(&mut self, event: Event) -> Vec<PathBuf> {
        let takes_away = matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        let mut has_lost_more = false;
        for (folder, wanted) in self.wanted.iter_mut().filter(|(_, wanted)| matches!(wanted.status, Status::Watched)) {
            // After the system's queue has overflowed, anything may have happened.
            if event.need_rescan() || (takes_away && event.paths.iter().any(|path| folder.starts_with(path))) {
                (wanted.status, has_lost_more) = (Status::Lost, true);
            }
        }
        let found = if has_lost_more { self.find_lost() } else { Vec::new() };
        // A watched folder's times change with its entries, which have events of their own.
        let holds_watched = |path: &PathBuf| self.wanted.keys().any(|folder| folder.starts_with(path));
        let is_news = |path: &PathBuf| takes_away || event.kind.is_create() || !holds_watched(path);
        event.paths.iter().filter(|path| is_news(path)).cloned().chain(found).collect()
    }

    pub fn has_lost(&self) -> bool {
        self.wanted.values().any(|wanted| matches!(wanted.status, Status::Lost))
    }

    /// Watches the lost folders that are back, and returns them.
    pub fn find_lost(&mut self) -> Vec<PathBuf> {
        let lost =
            self.wanted.iter().filter(|(folder, wanted)| matches!(wanted.status, Status::Lost) && folder.is_dir());
        let back: Vec<(PathBuf, bool)> = lost.map(|(folder, wanted)| (folder.clone(), wanted.is_deep)).collect();
        for (folder, is_deep) in &back {
            self.unwatch(folder);
            let status = self.start(folder, *is_deep);
            self.wanted.insert(folder.clone(), Wanted { is_deep: *is_deep, status });
        }
        back.into_iter().map(|(folder, _)| folder).collect()
    }

    #[cfg(test)]
    pub fn watched(&self) -> Vec<PathBuf> {
        let all = self.watcher.iter().flat_map(|watcher| watcher.watched_paths().unwrap());
        all.map(|watched| watched.path).collect()
    }
}
