//! Writes `assets.ron` and this user's cache.
//!
//! Saving has three steps: copy the entries, turn the copy into text, and write that. The second takes the longest, so in
//! a large project another thread can do it.

use super::index::{Entry, Index};
use super::index_file::{FILE, cache_text, index_text};
use super::move_detection::{CachedFile, Stamp};
use mortise_sdk::prelude::*;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Mutex;
use tempfile::NamedTempFile;

const ATTRIBUTE: &str =
    "# Merges by keeping the lines of both sides, which Mortise then sorts out\n/assets.ron merge=union\n";

/// A large index is written again once one entry in this many has changed, so that adding files takes linear time.
const ENTRIES_FOR_EACH_CHANGE: usize = 64;

/// An index with fewer entries than this is turned into text so quickly that no thread is needed.
const LARGE: usize = 256;

type Entries = BTreeMap<String, Entry>;

/// The index's text, and the entries that it was made from.
pub struct IndexText(Vec<u8>, Entries);

/// Gets another thread's result on the editor's thread. It must pass that on to [`Index::finish_saving`].
pub type OnPrepared = fn(&mut Editor, Option<Result<IndexText>>) -> Result<()>;

impl IndexText {
    fn of(entries: Entries) -> Result<Self> {
        index_text(&entries).map(|text| Self(text, entries))
    }
}

/// A copy of what the cache should hold, and the cache's path.
struct CacheCopy(Vec<(String, CachedFile)>, PathBuf);

impl CacheCopy {
    /// Any thread can call this, since the cache is no part of the project. It does nothing if `task` has been cancelled.
    fn write(self, task: &Task) {
        // With this lock, a copy that has been cancelled cannot replace a newer one.
        static WRITING: Mutex<()> = Mutex::new(());
        let Self(seen, path) = self;
        let write = || -> Result<()> {
            let (text, folder) = (cache_text(seen)?, path.parent().unwrap_or(&path));
            let mut file = std::fs::create_dir_all(folder).and_then(|()| NamedTempFile::new_in(folder))?;
            file.write_all(&text)?;
            let _writing = WRITING.lock();
            if !task.is_cancelled() {
                file.persist(&path)?;
            }
            Ok(())
        };
        if let Err(error) = write() {
            let outcome = "files that move while the editor is closed may not be known again";
            log::warn!("{} could not be written: {error}; {outcome}", path.display());
        }
    }
}

impl Index {
    /// Whether enough has changed to write the file now, and not when the editor next rests or saves.
    pub fn is_worth_writing(&self) -> bool {
        self.disk.changes * ENTRIES_FOR_EACH_CHANGE >= self.entries.len()
    }

    pub fn is_large(&self) -> bool {
        self.entries.len() >= LARGE
    }

    pub fn is_preparing(&self) -> bool {
        self.disk.preparing.is_some()
    }

    /// Whether the index has changes that its file lacks, and that file may be written.
    fn needs_writing(&mut self) -> bool {
        if self.disk.changes > 0 && (self.disk.problem.is_some() || self.entries == self.disk.entries) {
            self.disk.changes = 0;
        }
        self.disk.changes > 0
    }

    /// Copies what the cache should hold, unless that is unchanged since the last copy. A missing file is left out unless
    /// the index has it. `listed` stands for the index, if a new one is about to be written.
    fn copy_for_cache(&mut self, listed: Option<&Entries>) -> Option<CacheCopy> {
        let is_needed = std::mem::take(&mut self.disk.is_cache_behind) && !self.root.as_os_str().is_empty();
        let listed = listed.unwrap_or(&self.disk.entries);
        let useful = self.seen.iter().filter(|(id, seen)| !seen.missing || listed.contains_key(*id));
        let copies = useful.map(|(id, seen)| (id.clone(), seen.clone()));
        is_needed.then(|| CacheCopy(copies.collect(), self.disk.cache.clone()))
    }

    /// Writes the index if it has changed, and the cache. The caller has just [followed the disk](Self::follow_disk).
    pub fn save(&mut self, editor: &Editor) -> Result<()> {
        if self.needs_writing() {
            self.write(editor)?;
        }
        self.save_cache();
        Ok(())
    }

    /// This also cancels the work of another thread, whose copies are older.
    pub fn save_cache(&mut self) {
        if let Some(task) = self.disk.preparing.take() {
            task.cancel();
            self.disk.is_cache_behind = true;
        }
        if let Some(cache) = self.copy_for_cache(None) {
            cache.write(&Task::default());
        }
    }

    /// Has another thread write the cache. With `index_too`, that thread also makes the text of the index. Returns whether
    /// the index has changes to write.
    pub fn start_saving(&mut self, editor: &Editor, index_too: bool, done: OnPrepared) -> bool {
        let entries = (index_too && self.needs_writing()).then(|| self.entries.clone());
        let (cache, has_index) = (self.copy_for_cache(entries.as_ref()), entries.is_some());
        if cache.is_some() || has_index {
            let work = |task: &Task| {
                cache.into_iter().for_each(|cache| cache.write(task));
                entries.map(IndexText::of)
            };
            self.disk.preparing = Some(editor.spawn_task(work, done));
        }
        has_index
    }

    /// Writes the text that the other thread has made, unless the entries or the file have changed meanwhile.
    pub fn finish_saving(&mut self, editor: &Editor, prepared: Option<Result<IndexText>>) -> Result<()> {
        self.disk.preparing = None;
        let is_current = |IndexText(_, entries): &IndexText| {
            self.problem().is_none() && self.is_file_known() && *entries == self.entries
        };
        prepared.transpose()?.filter(is_current).map_or(Ok(()), |text| self.write_text(editor, text))
    }

    /// Writes the index even if nothing has changed.
    pub fn write(&mut self, editor: &Editor) -> Result<()> {
        self.write_text(editor, IndexText::of(self.entries.clone())?)
    }

    fn write_text(&mut self, editor: &Editor, IndexText(text, entries): IndexText) -> Result<()> {
        let file = self.root.join(FILE);
        editor.outside_history(|| editor.write_file(&file, text))?;
        (self.disk.stamp, self.disk.entries, self.disk.changes) = (Stamp::at(&file), entries, 0);
        self.tell_git(editor).unwrap_or_else(|error| log::warn!("{error}; git may report conflicts in {FILE}"));
        Ok(())
    }

    /// Adds the index to `.gitattributes`, unless that already says how to merge it.
    fn tell_git(&self, editor: &Editor) -> Result<()> {
        let file = self.root.join(".gitattributes");
        let mut bytes = if file.exists() { std::fs::read(&file)? } else { Vec::new() };
        let names_index = |line: &str| line.trim_start_matches('/').starts_with(FILE) && line.contains("merge");
        if String::from_utf8_lossy(&bytes).lines().any(names_index) {
            return Ok(());
        }
        bytes.extend(bytes.last().is_some_and(|last| *last != b'\n').then_some(b'\n'));
        bytes.extend(ATTRIBUTE.bytes());
        editor.outside_history(|| editor.write_file(&file, bytes))
    }
}
