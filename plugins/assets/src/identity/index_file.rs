//! The text of `assets.ron`, and of this user's cache beside their settings, and how both are read.
//!
//! Each file has one line. Git is told to merge the index by keeping the lines of both sides, which needs no setting
//! in a clone. An id can then have two lines, and the reader picks the one that fits the files.

use super::index::{Entry, Guess, Index};
use super::move_detection::{CachedFile, Stamp, fresh_id};
use super::parts::{Part, Parts};
use crate::files::formats;
use mortise_sdk::prelude::*;
use mortise_sdk::records::AssetRoot;
use mortise_sdk::{Field, Name, StructType, Type};
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const FILE: &str = "assets.ron";
const CACHE_FILE: &str = "assets.cache.ron";

/// How the index stands to its file.
#[derive(Default)]
pub struct OnDisk {
    pub(super) cache: PathBuf,
    /// The file as it was last read or written, and its entries.
    pub(super) stamp: Stamp,
    pub(super) entries: BTreeMap<String, Entry>,
    /// About how many entries have changed since then.
    pub(super) changes: usize,
    pub is_cache_behind: bool,
    /// Why the file cannot be read. It is then never written.
    pub problem: Option<String>,
    /// The thread that is writing the cache, and making the next text of the index.
    pub(super) preparing: Option<Task>,
}

impl OnDisk {
    pub fn note_change(&mut self) {
        self.changes += 1;
        self.is_cache_behind = true;
    }
}

/// A line of the index or of the cache. Each has only some of these fields.
#[derive(Data, Default)]
struct Line {
    path: String,
    was: String,
    then: Vec<String>,
    split_from: String,
    missing: bool,
    guessed_from: String,
    guessed_by: String,
    unsure: bool,
    stamp: Stamp,
    hash: String,
    parts_follow: String,
    revision: u32,
    parts: Vec<Part>,
}

impl Line {
    fn into_entry(self) -> Entry {
        Entry {
            path: self.path,
            earlier: [self.was].into_iter().filter(|was| !was.is_empty()).chain(self.then).collect(),
            split_from: self.split_from,
            missing: self.missing,
            guess: Guess { from: self.guessed_from, hash: self.guessed_by, unsure: self.unsure },
            parts: Arc::new(Parts::new(self.parts, self.revision)),
            listed_hash: self.hash,
        }
    }

    /// The line of an entry, without the entry's parts.
    fn of_entry(entry: &Entry) -> Self {
        let keeps_hash = !entry.listed_hash.is_empty() && formats::is_model(&entry.path);
        Self {
            path: entry.path.clone(),
            was: entry.earlier.first().cloned().unwrap_or_default(),
            then: entry.earlier.iter().skip(1).cloned().collect(),
            split_from: entry.split_from.clone(),
            missing: entry.missing,
            guessed_from: entry.guess.from.clone(),
            guessed_by: entry.guess.hash.clone(),
            unsure: entry.guess.unsure,
            hash: if keeps_hash { entry.listed_hash.clone() } else { String::new() },
            ..Self::default()
        }
    }
}

/// Gives a function that lists a struct's fields, without those that have their defaults.
fn short<T: Data + Default>() -> impl Fn(&T) -> Vec<(Name, Value)> {
    let defaults = T::default().to_value();
    move |data| {
        let Value::Struct(mut fields) = data.to_value() else { return Vec::new() };
        fields.retain(|(name, value)| defaults.field(name) != Some(value));
        fields
    }
}

fn text(lines: impl Iterator<Item = (String, Line, Arc<Parts>)>) -> Result<Vec<u8>> {
    let (mut text, line_fields, part_fields) = (String::from("(\n    format: 1,\n    files: {\n"), short(), short());
    for (id, line, parts) in lines {
        let mut fields = line_fields(&Line { revision: parts.revision, ..line });
        if !parts.list.is_empty() {
            let parts = parts.list.iter().map(&part_fields).map(Value::Struct);
            fields.push(("parts".into(), Value::List(parts.collect())));
        }
        writeln!(text, "        {}: {},", Value::Text(id), Value::Struct(fields))?;
    }
    Ok((text + "    },\n)\n").into_bytes())
}

pub(super) fn index_text(entries: &BTreeMap<String, Entry>) -> Result<Vec<u8>> {
    text(entries.iter().map(|(id, entry)| (id.clone(), Line::of_entry(entry), entry.parts.clone())))
}

pub(super) fn cache_text(seen: Vec<(String, CachedFile)>) -> Result<Vec<u8>> {
    text(seen.into_iter().map(|(id, CachedFile { path, stamp, hash, missing, parts, parts_follow })| {
        (id, Line { path, stamp, hash, missing, parts_follow, ..Line::default() }, parts)
    }))
}

/// Every line with its id, also where an id has two.
fn read_lines(editor: &Editor, file: &Path) -> Result<Vec<(String, Line)>> {
    if !file.exists() {
        return Ok(Vec::new());
    }
    let files = Field {
        name: "files".into(),
        ty: BTreeMap::<String, Line>::ty(),
        default: Value::Map(Vec::new()),
        ..Field::default()
    };
    let mut read = editor.read_ron(file, &Type::Struct(StructType { fields: vec![files], ..StructType::default() }))?;
    let Some(Value::Map(lines)) = read.field_mut("files").map(std::mem::take) else { return Ok(Vec::new()) };
    lines.into_iter().map(|(id, line)| Ok((String::from_value(id)?, Line::from_value(line)?))).collect()
}

/// Whether git has left conflict markers in a file.
fn has_conflict_markers(file: &Path) -> bool {
    let is_marker = |line: &str| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker));
    std::fs::read_to_string(file).is_ok_and(|text| text.lines().any(is_marker))
}

/// The entries that the index's lines describe. After a merge, one id can have several.
#[derive(Default)]
struct Versions {
    by_id: BTreeMap<String, Vec<Entry>>,
    /// For each path, how many ids say that their file is there.
    claims: BTreeMap<String, usize>,
}

impl Versions {
    fn of(lines: Vec<(String, Line)>) -> Self {
        let mut versions = Self::default();
        for (id, line) in lines {
            let (own, entry) = (versions.by_id.entry(id).or_default(), line.into_entry());
            let is_new_claim = !entry.missing && own.iter().all(|other| other.path != entry.path);
            *versions.claims.entry(entry.path.clone()).or_default() += usize::from(is_new_claim);
            own.push(entry);
        }
        versions
    }
}

impl Index {
    /// The index of a project, before any look at its files.
    pub fn open(editor: &Editor, root: &AssetRoot) -> Self {
        let mut index = Self::default();
        (index.root, index.disk.cache) = (root.folder.clone().into(), Path::new(&root.cache).join(CACHE_FILE));
        // A cache that cannot be read is only as bad as none.
        for (id, line) in read_lines(editor, &index.disk.cache).unwrap_or_default() {
            let Line { path, stamp, hash, missing, parts_follow, revision, parts, .. } = line;
            let parts = Arc::new(Parts::new(parts, revision));
            index.seen.insert(id, CachedFile { path, stamp, hash, missing, parts, parts_follow });
        }
        index.follow_disk(editor);
        index.rebuild_tables();
        index
    }

    /// Why the index cannot be read.
    pub fn problem(&self) -> Option<&String> {
        self.disk.problem.as_ref()
    }

    /// Whether the file is as it was last read or written.
    pub fn is_file_known(&self) -> bool {
        Stamp::at(&self.root.join(FILE)) == self.disk.stamp
    }

    /// Reads the file again if something else has changed it, such as a pull. Gives whether it had.
    pub fn follow_disk(&mut self, editor: &Editor) -> bool {
        let file = self.root.join(FILE);
        let stamp = Stamp::at(&file);
        if self.root.as_os_str().is_empty() || std::mem::replace(&mut self.disk.stamp, stamp) == stamp {
            return false;
        }
        match read_lines(editor, &file) {
            Ok(lines) => self.take_lines(lines),
            Err(error) => {
                let hint = if has_conflict_markers(&file) {
                    " (remove the markers, and keep the lines of both sides)"
                } else {
                    ""
                };
                let problem = format!("{error}{hint}");
                log::error!("{problem}; until that is fixed, the index is left as it is and no file can be moved");
                self.disk.problem = Some(problem);
            }
        }
        true
    }

    fn take_lines(&mut self, lines: Vec<(String, Line)>) {
        self.entries = self.choose_versions(Versions::of(lines));
        (self.disk.entries, self.disk.changes, self.disk.problem) = (self.entries.clone(), 0, None);
        self.rebuild_tables();
    }

    /// Picks for each id the version that fits the files on disk.
    fn choose_versions(&self, Versions { by_id, claims }: Versions) -> BTreeMap<String, Entry> {
        let is_there = |entry: &Entry| self.root.join(&entry.path).is_file();
        let is_its_own = |entry: &Entry| is_there(entry) && claims[&entry.path] == usize::from(!entry.missing);
        let mut entries = BTreeMap::new();
        for (id, mut versions) in by_id {
            let parts = versions.iter().map(|entry| &entry.parts).max_by_key(|parts| parts.revision).cloned();
            if versions.len() > 1 {
                // The line whose file is there wins, unless another id has that file. Otherwise the later state does.
                versions.sort_by_cached_key(|entry| {
                    let (is_its_own, moves) = (is_its_own(entry), entry.earlier.len());
                    (is_its_own, entry.missing && !is_its_own, is_there(entry), moves, entry.path.clone())
                });
            }
            let Some((chosen, parts)) = versions.pop().zip(parts) else { continue };
            // Where both files are there, each stays an asset, and a reference's path says which one it means.
            let was_left = |entry: &Entry| entry.path == chosen.path || chosen.earlier.contains(&entry.path);
            for other in versions.into_iter().filter(|other| !other.missing && !was_left(other) && is_its_own(other)) {
                entries.insert(fresh_id(&other.path, &id), Entry { split_from: id.clone(), ..other });
            }
            entries.insert(id, Entry { parts, ..chosen });
        }
        entries
    }
}
