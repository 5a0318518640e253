//! Each file's stable id, and how it follows what the editor does to files.
//!
//! An id is a hash of the path and contents that the file first had. So two people who add the same file agree on it,
//! and another project's file of that name has another. A blank file gets a random id, since blank files are all alike.

use super::index_file::OnDisk;
use super::move_detection::{CachedFile, Stamp, fresh_id};
use super::parts::Parts;
use crate::files::paths::{name, rebased};
use mortise_sdk::prelude::*;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Arc;

/// What the team knows about one file.
#[derive(Default, Clone, PartialEq)]
pub struct Entry {
    pub path: String,
    /// The paths that it has left, the first one first.
    pub earlier: Vec<String>,
    /// The id that it shared with another file, when two branches had each moved one file to a path of their own.
    pub split_from: String,
    /// Its file has gone. The entry stays, since the file may come back.
    pub missing: bool,
    pub guess: Guess,
    /// For a model that a saved scene uses, its parts.
    pub parts: Arc<Parts>,
    /// The hash that the first release listed. A model keeps it until its parts are listed.
    pub listed_hash: String,
}

/// Why the editor believes that another program moved a file. It is empty if no move was guessed.
#[derive(Default, Clone, PartialEq)]
pub struct Guess {
    /// The path that the file left.
    pub from: String,
    /// The hash that it had there, if that is known.
    pub hash: String,
    /// Only its name was the same, and no scene that uses it has been saved since.
    pub unsure: bool,
}

#[derive(Default)]
pub struct Index {
    pub(super) root: PathBuf,
    /// By id. Two can have one path, when two branches added different files there.
    pub(super) entries: BTreeMap<String, Entry>,
    /// By id. It also has files that `entries` does not have yet, or no longer has.
    pub(super) seen: BTreeMap<String, CachedFile>,
    pub(super) disk: OnDisk,
    /// The id that each path has.
    ids: HashMap<String, String>,
    /// The id of each file that has moved, by every path that it has left.
    left_paths: HashMap<String, String>,
    /// The same since the editor started, also for moves that were undone.
    just_left: HashMap<String, String>,
    /// The id of each file that was split from another, by the id that they shared and each path that it has had.
    splits: HashMap<(String, String), String>,
    /// The path at which the editor is making a blank file.
    blank: String,
    /// The id that each path had when it was last seen.
    pub(super) seen_paths: HashMap<String, String>,
    /// The names and hashes of all files. A new file that has neither cannot be one of them that has moved.
    pub(super) likenesses: HashSet<String>,
}

/// What undo and redo need in order to leave the index just as it was. It outlives a reload of this plugin.
#[derive(Data, Default)]
pub struct UndoRecord {
    /// For each id, how many times the editor has made a file at the path of its missing one. Undoing that leaves the entry.
    counts: BTreeMap<String, u32>,
    /// For each path, the ids of the files whose making has been undone, the latest last. Redo gives them back.
    undone: BTreeMap<String, Vec<String>>,
}

impl Index {
    pub fn id(&self, path: &str) -> Option<&String> {
        self.ids.get(path)
    }

    pub fn path_of(&self, id: &str) -> Option<&str> {
        self.entries.get(id).map(|entry| entry.path.as_str())
    }

    /// Where the file is that a reference names by id, or by a path that it may have left.
    pub fn path(&self, id: &str, path: &str) -> Option<&str> {
        let split = self.splits.get(&(id.to_owned(), path.to_owned()));
        self.path_of(split.map_or(id, String::as_str))
            .or_else(|| self.path_of(self.ids.get(path)?))
            .or_else(|| self.moved_from(path))
    }

    /// Where the file is that has left a path.
    pub fn moved_from(&self, path: &str) -> Option<&str> {
        self.path_of(self.just_left.get(path).or(self.left_paths.get(path))?)
    }

    /// The path that a file first had, if it has moved.
    pub fn first_path(&self, path: &str) -> Option<&str> {
        self.entries[self.id(path)?].earlier.first().map(String::as_str).filter(|first| *first != path)
    }

    /// The paths that a file has left, the latest first.
    pub fn earlier_paths(&self, path: &str) -> impl Iterator<Item = &str> {
        self.id(path).into_iter().flat_map(|id| self.entries[id].earlier.iter().rev().map(String::as_str))
    }

    /// Whether an id is that of a file which has gone.
    pub fn is_missing(&self, id: &str) -> bool {
        self.entries.get(id).is_some_and(|entry| entry.missing)
    }

    /// Each path that a file has left, and where that file is.
    pub fn moves(&self) -> impl Iterator<Item = (&str, &str)> {
        self.left_paths.iter().filter_map(|(was, id)| Some((was.as_str(), self.path_of(id)?)))
    }

    /// Builds the tables that find an id by a path.
    pub(super) fn rebuild_tables(&mut self) {
        // Of two entries with one path, the one whose file is there counts, or else the lower id.
        let mut ranked: Vec<_> = self.entries.iter().rev().collect();
        ranked.sort_by_key(|(_, entry)| !entry.missing);
        self.ids = ranked.iter().map(|(id, entry)| (entry.path.clone(), (*id).clone())).collect();
        (self.left_paths, self.splits) = Default::default();
        for (id, entry) in ranked {
            self.left_paths.extend(entry.earlier.iter().map(|path| (path.clone(), id.clone())));
            let own = entry.earlier.iter().skip(1).chain([&entry.path]).filter(|_| !entry.split_from.is_empty());
            self.splits.extend(own.map(|path| ((entry.split_from.clone(), path.clone()), id.clone())));
        }
        self.seen_paths = self.seen.iter().map(|(id, seen)| (seen.path.clone(), id.clone())).collect();
        self.likenesses.extend(self.entries.values().map(|entry| name(&entry.path).to_owned()));
        self.likenesses.extend(self.seen.values().map(|seen| seen.hash.clone()));
    }

    /// A move that `may_undo` the one before leaves the entry as it was before that.
    pub(super) fn move_entry(&mut self, id: &str, to: String, may_undo: bool) {
        let Some(entry) = self.entries.get_mut(id) else { return };
        let from = std::mem::replace(&mut entry.path, to.clone());
        if entry.earlier.pop_if(|last| may_undo && *last == to).is_none() {
            entry.earlier.push(from.clone());
        }
        self.just_left.insert(from, id.into());
        if let Some(seen) = self.seen.get_mut(id) {
            seen.path = to;
        }
        self.disk.note_change();
    }

    /// The next file to be added at this path is a blank one.
    pub fn expect_blank(&mut self, path: &str) {
        self.blank = path.into();
    }

    /// Gives a file an entry of its own. It keeps the id under which it was seen before, if no other file has that.
    pub fn add(&mut self, path: &str, stamp: Stamp) {
        if self.disk.problem.is_some() {
            return;
        }
        let earlier = self.seen_paths.get(path).filter(|id| !self.entries.contains_key(*id)).cloned();
        let is_blank = std::mem::take(&mut self.blank) == path;
        let id = earlier.unwrap_or_else(|| {
            let is_free = |id: &String| !self.entries.contains_key(id) && !self.seen.contains_key(id);
            let random = || RandomState::new().hash_one(path).to_string();
            let first = fresh_id(path, &if is_blank { random() } else { self.hash_of(path) });
            std::iter::successors(Some(first), |taken| Some(super::hash(taken.as_bytes())))
                .find(is_free)
                .unwrap_or_default()
        });
        self.entries.insert(id.clone(), Entry { path: path.into(), ..Entry::default() });
        self.ids.insert(path.into(), id.clone());
        self.likenesses.insert(name(path).into());
        self.look_at(&id, stamp);
        self.disk.note_change();
    }

    pub(super) fn set_missing(&mut self, id: &str, missing: bool) {
        if let Some(entry) = self.entries.get_mut(id).filter(|entry| entry.missing != missing) {
            entry.missing = missing;
            self.disk.note_change();
        }
        if let Some(seen) = self.seen.get_mut(id).filter(|seen| seen.missing != missing) {
            seen.missing = missing;
            self.disk.is_cache_behind = true;
        }
    }

    /// The editor has written a file. If it `is_new`, it made it, and so it is no file that has moved.
    pub fn written(&mut self, path: &str, stamp: Stamp, is_new: bool, undo_record: &mut UndoRecord) {
        let Some(id) = self.id(path).cloned() else {
            self.seen_paths.extend(undo_record.undone.get_mut(path).and_then(Vec::pop).map(|id| (path.into(), id)));
            return self.add(path, stamp);
        };
        if is_new {
            *undo_record.counts.entry(id.clone()).or_default() += 1;
        }
        self.set_missing(&id, false);
        self.look_at(&id, stamp);
    }

    /// The editor has removed a file. If that undoes its making, the index becomes what it was before.
    pub fn removed(&mut self, path: &str, is_undo: bool, undo_record: &mut UndoRecord) {
        let Some(id) = self.id(path).cloned() else { return };
        self.set_missing(&id, true);
        match undo_record.counts.get_mut(&id).filter(|count| **count > 0) {
            _ if !is_undo => {}
            Some(count) => *count -= 1,
            None => {
                self.entries.remove(&id);
                self.ids.remove(path);
                undo_record.undone.entry(path.into()).or_default().push(id);
            }
        }
    }

    /// The editor has moved a file or a whole folder.
    pub fn moved(&mut self, from: &str, to: &str, is_undo: bool) {
        let present = self.entries.iter().filter(|(_, entry)| !entry.missing);
        let moved: Vec<_> =
            present.filter_map(|(id, entry)| Some((id.clone(), rebased(&entry.path, from, to)?))).collect();
        moved.into_iter().for_each(|(id, path)| self.move_entry(&id, path, is_undo));
        self.rebuild_tables();
    }

    /// Drops the entry of each such file that has no move left to remember.
    pub fn forget_unmoved(&mut self, is_meant: impl Fn(&str) -> bool) {
        let unmoved = self.entries.extract_if(.., |_, entry| entry.earlier.is_empty() && is_meant(&entry.path));
        for (id, entry) in unmoved {
            self.ids.remove(&entry.path);
            self.seen.remove(&id);
        }
    }

    /// A model's parts as they were when it was last read, by this user or else by the team.
    pub fn parts(&self, path: &str) -> Option<&Arc<Parts>> {
        let id = self.id(path)?;
        let shared = &self.entries[id].parts;
        let own = self.seen.get(id).filter(|seen| seen.parts_follow == shared.digest()).map(|seen| &seen.parts);
        own.into_iter().chain([shared]).find(|parts| !parts.list.is_empty())
    }

    /// Notes a model's parts in this user's cache.
    pub fn note_parts(&mut self, path: &str, parts: &Arc<Parts>) {
        let Some(id) = self.ids.get(path).filter(|_| parts.has_names()) else { return };
        if let Some(seen) = self.seen.get_mut(id) {
            (seen.parts, seen.parts_follow) = (parts.clone(), self.entries[id].parts.digest().into());
            self.disk.is_cache_behind = true;
        }
    }

    /// A scene has been saved with a file. From now on only the original itself can take back an id that was guessed.
    pub fn accept_guess(&mut self, path: &str) {
        if let Some(entry) =
            self.ids.get(path).and_then(|id| self.entries.get_mut(id)).filter(|entry| entry.guess.unsure)
        {
            entry.guess.unsure = false;
            self.disk.note_change();
        }
    }

    pub fn has_shared_parts(&self, path: &str) -> bool {
        self.id(path).is_some_and(|id| !self.entries[id].parts.list.is_empty())
    }

    /// Shares a model's parts with the team, since a saved scene relies on them. Gives whether that changed the index.
    pub fn share_parts(&mut self, path: &str) -> bool {
        let (Some(parts), Some(id)) = (self.parts(path).cloned(), self.ids.get(path)) else { return false };
        let Some(entry) = self.entries.get_mut(id).filter(|entry| !entry.parts.has_same_layout(&parts)) else {
            return false;
        };
        entry.parts = Arc::new(parts.with_revision(entry.parts.revision + 1));
        entry.listed_hash.clear();
        self.disk.note_change();
        true
    }
}
