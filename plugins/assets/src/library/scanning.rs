//! Keeps the list of a project's files, and their index, in step with the disk.
//!
//! What the editor does to files arrives as a log, and costs only what changed. What other programs do is found by a
//! scan of the whole project.

use crate::files::formats::{PREFAB_SUFFIX, SCENE_SUFFIX, SETTINGS_SUFFIX};
use crate::files::paths::{folders_above, rebased};
use crate::identity::{INDEX_FILE, Stamp};
use crate::library::Library;
use mortise_sdk::prelude::*;
use mortise_sdk::records::FileChange;
use mortise_sdk::slashed;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use walkdir::{DirEntry, WalkDir};

/// What a project holds, without hidden entries and plugin crates.
#[derive(Default, Clone, PartialEq)]
pub struct Listing {
    pub folders: BTreeSet<String>,
    pub files: BTreeMap<String, Stamp>,
    pub links: Links,
}

/// The files and folders that are symbolic links, each with its target.
pub type Links = BTreeMap<String, PathBuf>;

/// Import settings need no id. A scene gets one when the editor moves it, so that scripts which load it by its old
/// path still find it.
fn has_id(file: &str) -> bool {
    !file.ends_with(SCENE_SUFFIX) && !file.ends_with(SETTINGS_SUFFIX)
}

impl Library {
    /// Whether a path from the root is one that the listing would have.
    pub fn is_listed(&self, path: &str) -> bool {
        let is_plain =
            !path.split('/').any(|step| step.is_empty() || step.starts_with('.')) && Path::new(path).is_relative();
        let is_reserved =
            [INDEX_FILE, "project.ron"].contains(&path) || rebased(path, &self.root.plugins, "").is_some();
        self.root.is_project && is_plain && !is_reserved
    }

    fn listed_path(&self, path: &Path) -> Option<String> {
        path.strip_prefix(self.folder()).ok().map(slashed).filter(|path| self.is_listed(path))
    }

    fn list(&self) -> Listing {
        // A link to a folder of the project, or to one around it, would list files twice.
        let overlaps = |real: PathBuf| real.starts_with(self.folder()) || self.folder().starts_with(real);
        let is_repeat = |entry: &DirEntry| {
            entry.path_is_symlink()
                && entry.file_type().is_dir()
                && dunce::canonicalize(entry.path()).is_ok_and(overlaps)
        };
        let is_game = |entry: &DirEntry| entry.file_type().is_dir() && entry.path().join("mortise-game.ron").exists();
        let walk = WalkDir::new(self.folder()).min_depth(1).follow_links(true).into_iter();
        let mut listing = Listing::default();
        for entry in walk
            .filter_entry(|entry| self.listed_path(entry.path()).is_some() && !is_repeat(entry) && !is_game(entry))
            .flatten()
        {
            let Some((path, file)) = self.listed_path(entry.path()).zip(entry.metadata().ok()) else { continue };
            if entry.path_is_symlink() {
                listing.links.insert(path.clone(), dunce::canonicalize(entry.path()).unwrap_or_default());
            }
            if file.is_dir() {
                listing.folders.insert(path);
            } else if file.is_file() {
                listing.files.insert(path, Stamp::of(&file));
            }
        }
        listing
    }

    /// Lists a project's files again, and follows the index on disk and the files that have moved.
    pub fn scan(&mut self, editor: &Editor) {
        if !self.root.is_project {
            return;
        }
        self.index.follow_disk(editor);
        let listing = self.list();
        let mut assets = listing.files.clone();
        assets.retain(|path, _| has_id(path) || self.index.id(path).is_some());
        // The team must learn of a move. An editor with no window may be only looking, and leaves the index alone.
        self.is_index_due |= self.index.reconcile(&assets) && editor.is_interactive();
        if listing != *self.listing {
            self.listing = Rc::new(listing);
            self.change_count += 1;
        }
    }

    /// Follows all that has changed on disk.
    pub fn refresh(&mut self, editor: &Editor) -> Result<()> {
        self.scan(editor);
        self.follow_all_loaded(editor)
    }

    /// Looks at one file, in case another program has made or removed it since the last scan.
    pub fn look_for(&mut self, editor: &Editor, file: &str) -> Result<()> {
        let path = self.folder().join(file);
        if !self.is_listed(file) || path.is_file() == self.listing.files.contains_key(file) {
            return Ok(());
        }
        if self.index.follow_disk(editor) || !path.is_file() || self.index.could_have_moved_to(file) {
            return self.refresh(editor);
        }
        self.note_written(file, false);
        Ok(())
    }

    fn note_written(&mut self, file: &str, is_new: bool) {
        let (stamp, listing) = (Stamp::at(&self.folder().join(file)), Rc::make_mut(&mut self.listing));
        listing.files.insert(file.into(), stamp);
        listing.folders.extend(folders_above(file).map(String::from));
        if has_id(file) || self.index.id(file).is_some() {
            self.index.written(file, stamp, is_new, &mut self.undo_record);
        }
    }

    /// Follows what the editor has done to files since the last call, and writes the index unless that can wait.
    pub fn catch_up(&mut self, editor: &Editor) -> Result<()> {
        if self.follow_changes(editor)? {
            self.save_index_if_due(editor);
        }
        Ok(())
    }

    /// Gives whether the index should be written now.
    pub fn follow_changes(&mut self, editor: &Editor) -> Result<bool> {
        let changes = self.changes.read()?;
        if changes.is_empty() {
            return Ok(false);
        }
        let (mut needs_scan, mut written) = (self.index.follow_disk(editor), BTreeSet::new());
        for change in &changes {
            self.change_count +=
                u64::from([&change.before, &change.after].iter().any(|it| self.listed_path(Path::new(it)).is_some()));
            needs_scan |= !self.follow_change(change);
            let paths = [&change.before, &change.after].map(|path| Path::new(path).strip_prefix(self.folder()).ok());
            written.extend(paths.into_iter().flatten().map(slashed));
        }
        if needs_scan {
            self.refresh(editor)?;
        }
        self.follow_written(editor, &written)?;
        let can_wait_for_rest = self.index.is_large() && editor.is_interactive();
        Ok(needs_scan || (self.index.is_worth_writing() && !can_wait_for_rest))
    }

    fn follow_move(&mut self, from: &str, to: &str, is_undo: bool) {
        let is_moving = |file: &str| file.ends_with(SCENE_SUFFIX) && rebased(file, from, to).is_some();
        for (scene, stamp) in self.listing.files.iter().filter(|(file, _)| is_moving(file)) {
            self.is_index_due = true;
            if self.index.id(scene).is_none() && !is_undo {
                self.index.add(scene, *stamp);
            }
        }
        self.index.moved(from, to, is_undo);
        self.index.forget_unmoved(|file| !has_id(file));
    }

    /// Gives false if the listing must be made again.
    fn follow_change(&mut self, FileChange { before, after, is_folder, is_undo }: &FileChange) -> bool {
        let (from, to) = (self.listed_path(Path::new(before)), self.listed_path(Path::new(after)));
        self.written_prefabs.extend(to.clone().filter(|file| !is_undo && file.ends_with(PREFAB_SUFFIX)));
        self.is_index_due |= from.iter().chain(&to).any(|file| has_id(file));
        match (from, to) {
            (None, None) => return !(before.is_empty() && after.is_empty()),
            (Some(from), Some(to)) if from != to => {
                self.follow_move(&from, &to, *is_undo);
                return false;
            }
            (_, Some(folder)) if *is_folder => _ = Rc::make_mut(&mut self.listing).folders.insert(folder),
            (Some(folder), None) if *is_folder => _ = Rc::make_mut(&mut self.listing).folders.remove(&folder),
            // A linked folder, or one that came from outside or went there, has no changes for what it holds.
            (_, Some(_)) if Path::new(after).is_dir() => return false,
            (Some(folder), None) if self.listing.folders.contains(&folder) => return false,
            (from, Some(file)) => self.note_written(&file, from.is_none() && !is_undo),
            (Some(file), None) => {
                Rc::make_mut(&mut self.listing).files.remove(&file);
                self.index.removed(&file, *is_undo, &mut self.undo_record);
            }
        }
        true
    }
}

#[on_load]
fn start_following(library: &mut Library) -> Result<()> {
    library.changes.read().map(drop)
}

#[on_files_changed]
fn follow_files(editor: &mut Editor) -> Result<()> {
    Library::of(editor).map(drop)
}

/// Looks at the project's files again, which a window does by itself.
#[command("assets.refresh", hidden)]
fn refresh(editor: &mut Editor) -> Result<()> {
    editor.look_at_files_again()?;
    Library::of(editor)?.save_index(editor)
}
