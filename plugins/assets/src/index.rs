//! Each file's stable id, kept in the project's `assets.ron`.
//!
//! An id is a hash of the path and contents that the file first had, so two people who add the same
//! file agree on it, and another project's file of that name has another. A file that has moved is known again by its contents, or failing that by its name.

use mortise_sdk::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

pub const FILE: &str = "assets.ron";

/// So much of each end of a file stands for all of it, so that a large project is scanned quickly.
const SAMPLE: u64 = 32 << 10;

#[derive(Data, Default, Clone, PartialEq)]
pub struct Entry {
    pub path: String,
    /// The path that it first had, if it has moved.
    pub was: String,
    size: u64,
    hash: String,
}

#[derive(Data, Default)]
pub struct Index {
    /// By id. An entry outlives its file, which may come back.
    pub files: BTreeMap<String, Entry>,
    #[field(skip)]
    ids: HashMap<String, String>,
    /// The id of each file that has moved, by the path that it first had.
    #[field(skip)]
    first_paths: HashMap<String, String>,
    #[field(skip)]
    pub changed: bool,
}

/// FNV-1a, which is the same in every build.
pub fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", const_fnv1a_hash::fnv1a_hash_64(bytes, None))
}

fn content_hash(path: &Path) -> std::io::Result<String> {
    let (mut file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
    let size = file.metadata()?.len();
    for start in [0, size.saturating_sub(SAMPLE)] {
        file.seek(SeekFrom::Start(start))?;
        (&file).take(SAMPLE).read_to_end(&mut bytes)?;
    }
    bytes.extend(size.to_le_bytes());
    Ok(hash(&bytes))
}

pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

impl Index {
    pub fn id(&self, path: &str) -> Option<&String> {
        self.ids.get(path)
    }

    /// Where the file is that a reference names by id, or by a path that it may have left.
    pub fn path(&self, id: &str, path: &str) -> Option<&str> {
        let by_path = || self.files.get(self.ids.get(path)?);
        self.files
            .get(id)
            .or_else(by_path)
            .or_else(|| self.files.get(self.first_paths.get(path)?))
            .map(|entry| entry.path.as_str())
    }

    /// The path that a file first had, if it has moved.
    pub fn first_path(&self, path: &str) -> Option<&str> {
        Some(self.files[self.id(path)?].was.as_str()).filter(|was| !was.is_empty())
    }

    /// Notes a move that the editor itself made, of a file or a whole folder.
    pub fn moved(&mut self, from: &str, to: &str) {
        for entry in self.files.values_mut() {
            if let Some(rest) = entry.path.strip_prefix(from).filter(|rest| rest.is_empty() || rest.starts_with('/')) {
                entry.move_to(format!("{to}{rest}"));
                self.changed = true;
            }
        }
    }

    /// Catches up with the files that are there, each given with its size. `edited` are to be read again.
    pub fn reconcile(&mut self, root: &Path, present: &BTreeMap<String, u64>, edited: impl Fn(&str) -> bool) {
        let before = self.files.clone();
        let known: BTreeSet<&String> = before.values().map(|entry| &entry.path).collect();
        let describe = |path: &str| Entry {
            path: path.into(),
            was: String::new(),
            size: present[path],
            hash: content_hash(&root.join(path)).unwrap_or_default(),
        };
        for entry in self
            .files
            .values_mut()
            .filter(|entry| present.get(&entry.path).is_some_and(|size| *size != entry.size || edited(&entry.path)))
        {
            *entry = Entry { was: entry.was.clone(), ..describe(&entry.path) };
        }

        let mut new: Vec<Entry> =
            present.keys().filter(|path| !known.contains(path)).map(|path| describe(path)).collect();
        // The surest likeness first, so that of two equal files each keeps its own id.
        for (by_contents, by_name) in [(true, true), (true, false), (false, true)] {
            let likeness = |entry: &Entry| {
                (by_contents.then(|| entry.hash.clone()), by_name.then(|| name(&entry.path).to_owned()))
            };
            let mut lost: HashMap<_, Vec<&mut Entry>> = HashMap::new();
            for entry in self.files.values_mut().filter(|entry| !present.contains_key(&entry.path)) {
                lost.entry(likeness(entry)).or_default().push(entry);
            }
            new.retain(|found| {
                let Some(candidates) = lost.get_mut(&likeness(found)).filter(|candidates| !candidates.is_empty())
                else {
                    return true;
                };
                let shared_end = |entry: &Entry| {
                    entry.path.bytes().rev().zip(found.path.bytes().rev()).take_while(|(a, b)| a == b).count()
                };
                let entry = candidates
                    .swap_remove((0..candidates.len()).max_by_key(|at| shared_end(candidates[*at])).unwrap_or(0));
                entry.move_to(found.path.clone());
                (entry.size, entry.hash) = (found.size, found.hash.clone());
                false
            });
        }
        for entry in new {
            let mut ids = std::iter::successors(
                Some(hash([entry.path.as_bytes(), entry.hash.as_bytes()].concat().as_slice())),
                |taken| Some(hash(taken.as_bytes())),
            );
            self.files.insert(ids.find(|id| !self.files.contains_key(id)).unwrap_or_default(), entry);
        }
        self.changed |= self.files != before;
        let moved = self.files.iter().filter(|(_, entry)| !entry.was.is_empty());
        self.first_paths = moved.map(|(id, entry)| (entry.was.clone(), id.clone())).collect();
        self.ids = self.files.iter().map(|(id, entry)| (entry.path.clone(), id.clone())).collect();
    }
}

impl Entry {
    fn move_to(&mut self, path: String) {
        let old = std::mem::replace(&mut self.path, path);
        if self.was.is_empty() {
            self.was = old;
        }
    }
}
