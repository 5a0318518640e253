//! Follows files that other programs move. An id passes to another file only on evidence: that file appeared just as
//! the old one vanished, and has its contents or its name.

use super::index::{Guess, Index};
use super::parts::Parts;
use crate::files::paths::name;
use mortise_sdk::prelude::*;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{File, Metadata};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

/// So much of each end of a file stands for all of it, so that a large project is scanned quickly.
const SAMPLE: u64 = 32 << 10;

/// Tells whether a file may have changed, without reading it.
#[derive(Data, Default, Clone, Copy, PartialEq)]
pub struct Stamp {
    size: u64,
    /// In nanoseconds since 1970.
    modified: u64,
}

impl Stamp {
    pub fn of(file: &Metadata) -> Self {
        let modified = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Self { size: file.len(), modified: modified.unwrap_or_default().as_nanos() as u64 }
    }

    /// The default if there is no such file.
    pub fn at(path: &Path) -> Self {
        path.metadata().map(|file| Self::of(&file)).unwrap_or_default()
    }
}

/// A file as this user last saw it.
#[derive(Default, Clone)]
pub struct CachedFile {
    pub path: String,
    pub stamp: Stamp,
    pub hash: String,
    pub missing: bool,
    /// For a model, its parts.
    pub parts: Arc<Parts>,
    /// The digest of the team's list of parts that `parts` began from. If the team's is now another, that one counts.
    pub parts_follow: String,
}

/// FNV-1a, which is the same in every build.
pub fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", const_fnv1a_hash::fnv1a_hash_64(bytes, None))
}

/// The id of a file that is first seen with this path and contents.
pub fn fresh_id(path: &str, content_hash: &str) -> String {
    hash([path, content_hash].concat().as_bytes())
}

fn content_hash(path: &Path) -> std::io::Result<String> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    let size = file.metadata()?.len();
    for start in [0, size.saturating_sub(SAMPLE)] {
        file.seek(SeekFrom::Start(start))?;
        (&file).take(SAMPLE).read_to_end(&mut bytes)?;
    }
    bytes.extend(size.to_le_bytes());
    Ok(hash(&bytes))
}

/// Files that have no entry, each with its hash.
type Newcomers = BTreeMap<String, String>;

/// What a vanished file and a new one must have in common.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    ContentsAndName,
    Contents,
    Name,
}

impl Index {
    /// Empty if the file cannot be read.
    pub(super) fn hash_of(&self, path: &str) -> String {
        content_hash(&self.root.join(path)).unwrap_or_default()
    }

    /// Brings what is known of an entry's file up to date.
    pub(super) fn look_at(&mut self, id: &str, stamp: Stamp) {
        let path = self.entries[id].path.clone();
        if self.seen.get(id).is_some_and(|seen| seen.stamp == stamp && seen.path == path && !seen.missing) {
            return;
        }
        let hash = self.hash_of(&path);
        self.likenesses.insert(hash.clone());
        self.seen_paths.insert(path.clone(), id.into());
        let seen = self.seen.entry(id.into()).or_default();
        (seen.path, seen.stamp, seen.hash, seen.missing) = (path, stamp, hash, false);
        self.disk.is_cache_behind = true;
    }

    /// Whether a file that has just appeared could be one that has moved.
    pub fn could_have_moved_to(&self, path: &str) -> bool {
        self.likenesses.contains(name(path)) || self.likenesses.contains(&self.hash_of(path))
    }

    /// Whether a model has changed since an index listed its hash and no parts.
    pub fn has_changed_unlisted(&self, path: &str) -> bool {
        let listed = self.id(path).map(|id| &self.entries[id].listed_hash);
        listed.is_some_and(|listed| !listed.is_empty() && *listed != self.hash_of(path))
    }

    /// Catches up with the files that are there. Gives whether an id went to another path.
    pub fn reconcile(&mut self, present: &BTreeMap<String, Stamp>) -> bool {
        if self.disk.problem.is_some() {
            return false;
        }
        let unlisted = present.keys().filter(|path| self.id(path).is_none());
        let mut new: Newcomers = unlisted.map(|path| (path.clone(), self.hash_of(path))).collect();
        let displaced = self.give_back_guesses(&mut new);
        // A file that was seen before did not appear just now.
        let is_known = |path: &String| {
            self.seen_paths
                .get(path)
                .is_some_and(|id| !self.entries.contains_key(id) && self.seen.get(id).is_some_and(|seen| !seen.missing))
        };
        new.retain(|path, _| !is_known(path));
        let appeared = new.len();
        self.follow_moves(present, &mut new, Likeness::ContentsAndName);
        self.follow_moves(present, &mut new, Likeness::Contents);
        self.follow_shifts(present, &mut new);
        self.follow_moves(present, &mut new, Likeness::Name);
        self.rebuild_tables();
        for (path, stamp) in present {
            match self.id(path).cloned() {
                Some(id) => {
                    self.set_missing(&id, false);
                    self.look_at(&id, *stamp);
                }
                None => self.add(path, *stamp),
            }
        }
        let gone = self.entries.iter().filter(|(_, entry)| !present.contains_key(&entry.path));
        gone.map(|(id, _)| id.clone()).collect::<Vec<_>>().iter().for_each(|id| self.set_missing(id, true));
        self.seen.values_mut().for_each(|seen| seen.missing |= !present.contains_key(&seen.path));
        displaced || new.len() < appeared
    }

    /// Gives up each guess whose original has come back. Gives whether there was one.
    fn give_back_guesses(&mut self, new: &mut Newcomers) -> bool {
        let has_returned = |guess: &Guess| {
            new.get(&guess.from).is_some_and(|hash| guess.unsure || guess.hash.is_empty() || guess.hash == *hash)
        };
        let guesses = self.entries.iter().filter(|(_, entry)| has_returned(&entry.guess));
        let returned: Vec<_> =
            guesses.map(|(id, entry)| (id.clone(), entry.path.clone(), entry.guess.from.clone())).collect();
        for (id, taken_for, original) in &returned {
            log::info!("{original} is back, so its references no longer lead to {taken_for}");
            // Another file may have come back to the path that this one leaves.
            let hash = self.hash_of(taken_for);
            if !hash.is_empty()
                && self.seen.get(id).is_some_and(|seen| seen.hash != hash && new.get(original) == Some(&seen.hash))
            {
                new.insert(taken_for.clone(), hash);
            }
            self.move_by_guess(id, original, "", Likeness::Contents);
            new.remove(original);
        }
        !returned.is_empty()
    }

    /// Pairs vanished files with new ones that are like them.
    fn follow_moves(&mut self, present: &BTreeMap<String, Stamp>, new: &mut Newcomers, likeness: Likeness) {
        if new.is_empty() {
            return;
        }
        let key = |path: &str, hash: &str| {
            let name = if likeness == Likeness::Contents { "" } else { name(path) };
            (name.to_owned(), if likeness == Likeness::Name { String::new() } else { hash.to_owned() })
        };
        let mut by_key: HashMap<_, Vec<String>> = HashMap::new();
        new.iter().for_each(|(path, hash)| by_key.entry(key(path, hash)).or_default().push(path.clone()));
        for (old, ids) in self.vanished(present) {
            let hash = self.last_hash(&ids[0], new).unwrap_or_default();
            let Some(candidates) = by_key.get_mut(&key(&old, &hash)) else { continue };
            // Of several, the one whose path ends most like the old one.
            let shared_end = |path: &str| path.bytes().rev().zip(old.bytes().rev()).take_while(|(a, b)| a == b).count();
            let Some(best) = (0..candidates.len()).rev().max_by_key(|at| shared_end(&candidates[*at])) else {
                continue;
            };
            let path = candidates.remove(best);
            new.remove(&path);
            if likeness == Likeness::Name {
                log::warn!("{old} has gone, and {path} is taken for it, since it appeared with the same name");
            } else {
                log::info!("{old} has moved to {path}");
            }
            ids.iter().for_each(|id| self.move_by_guess(id, &path, &hash, likeness));
        }
    }

    /// Follows a chain of moves in which each file took the path of the next: `a` has vanished, `b` now has its
    /// contents, and a new file has those that `b` had.
    fn follow_shifts(&mut self, present: &BTreeMap<String, Stamp>, new: &mut Newcomers) {
        let vanished = if new.is_empty() { BTreeMap::new() } else { self.vanished(present) };
        if vanished.is_empty() {
            return;
        }
        // The files that have changed, by their new hashes: each one's path, id and old hash.
        // Files that were made together can have the same stamp, so those with a vanished file's name are read too.
        let names: HashSet<&str> = vanished.keys().map(|path| name(path)).collect();
        let changed = present.iter().filter_map(|(path, stamp)| {
            let id = self.id(path)?;
            let seen = self.seen.get(id).filter(|seen| seen.path == *path && !seen.missing)?;
            let hash = (seen.stamp != *stamp || names.contains(name(path))).then(|| self.hash_of(path))?;
            (hash != seen.hash).then(|| (hash, (path.clone(), id.clone(), seen.hash.clone())))
        });
        let mut changed: HashMap<String, (String, String, String)> = changed.collect();
        let mut by_hash: HashMap<String, String> =
            new.iter().map(|(path, hash)| (hash.clone(), path.clone())).collect();
        for ids in vanished.into_values() {
            let (mut hash, mut id, mut chain) =
                (self.last_hash(&ids[0], new).unwrap_or_default(), ids[0].clone(), Vec::new());
            while let Some((path, next_id, next_hash)) = changed.remove(&hash) {
                chain.push((std::mem::replace(&mut id, next_id), path, std::mem::replace(&mut hash, next_hash)));
            }
            let Some(end) = by_hash.remove(&hash).filter(|_| !chain.is_empty()) else { continue };
            new.remove(&end);
            for (id, path, hash) in chain.into_iter().chain([(id, end, hash)]) {
                log::info!("{} has moved to {path}", self.entries[&id].path);
                self.move_by_guess(&id, &path, &hash, Likeness::Contents);
            }
        }
    }

    /// The paths that had a file at the last look and have none now, each with its ids.
    fn vanished(&self, present: &BTreeMap<String, Stamp>) -> BTreeMap<String, Vec<String>> {
        let mut vanished: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (id, entry) in self.entries.iter().filter(|(_, entry)| !entry.missing && !present.contains_key(&entry.path))
        {
            if self.seen.get(id).is_none_or(|seen| !seen.missing) {
                vanished.entry(entry.path.clone()).or_default().push(id.clone());
            }
        }
        vanished
    }

    /// The hash of an entry's file. In a new clone, a file that was never edited is still known by its id.
    fn last_hash(&self, id: &str, new: &Newcomers) -> Option<String> {
        let entry = &self.entries[id];
        let seen = self
            .seen
            .get(id)
            .map(|seen| &seen.hash)
            .into_iter()
            .chain([&entry.listed_hash])
            .find(|hash| !hash.is_empty());
        let first_path = entry.earlier.first().unwrap_or(&entry.path);
        seen.or_else(|| new.values().find(|hash| fresh_id(first_path, hash) == id)).cloned()
    }

    fn move_by_guess(&mut self, id: &str, to: &str, hash: &str, likeness: Likeness) {
        let Some(entry) = self.entries.get_mut(id) else { return };
        if entry.guess.from == to {
            entry.guess = Guess::default();
        } else if entry.guess.from.is_empty() {
            entry.guess = Guess { from: entry.path.clone(), hash: hash.into(), unsure: likeness == Likeness::Name };
        }
        self.move_entry(id, to.into(), true);
    }
}
