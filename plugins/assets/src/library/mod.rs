//! The [`Library`]: the files under the scene's root folder, and those of them that are loaded. A file is known by its
//! path from that root. This file finds the file that a reference names.
//!
//! [`scanning`] and [`watching`] keep the list of files up to date, and [`active_scene`] changes the root. [`loading`]
//! reads files, [`storing`] puts them in the asset store, and [`services`] offers that to other plugins. When a scene
//! is saved, [`bundling`] copies in the files that it needs and [`saved_uses`] records them in the index.
//! [`plugin_assets`] adds the files that come with plugins. [`models`] gives a model's entities to scenes, as its
//! [`import_settings`] say. [`early_copies`] brings an import's large files into the project on another thread.
//! [`index_upkeep`] decides when the index is written.

mod active_scene;
pub mod bundling;
mod early_copies;
pub mod import_settings;
mod index_upkeep;
pub mod loading;
pub mod models;
mod plugin_assets;
mod saved_uses;
pub mod scanning;
mod services;
mod storing;
mod watching;

use crate::files::paths::{folders_above, join};
use crate::identity::{Index, Parts, UndoRecord};
use crate::library::loading::{Batch, ImportJob, Loaded};
use crate::library::scanning::Listing;
use mortise_sdk::prelude::*;
use mortise_sdk::records::AssetRoot;
use mortise_sdk::{FileChanges, StateGuard, assets, slashed};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

#[derive(State, Default)]
#[state(recovered)]
pub struct Library {
    /// Imported files that are not yet under the root: the folder that references give them, and
    /// the one that they are in. Saving copies them.
    pub staged: BTreeMap<String, String>,
    /// The key of everything that this plugin has put in the store.
    pub stored: BTreeSet<String>,
    pub undo_record: UndoRecord,
    /// Counts up whenever a file has been read, or may have changed.
    pub change_count: u64,
    #[field(skip)]
    pub root: AssetRoot,
    #[field(skip)]
    pub index: Index,
    /// The editor has changed the project's files, and the index has not been written since.
    #[field(skip)]
    pub is_index_due: bool,
    /// A large index has been due for a frame, and saving it can start.
    #[field(skip)]
    has_waited_a_frame: bool,
    /// The prefabs whose models may not have their parts in the index yet.
    pub written_prefabs: BTreeSet<String>,
    #[field(skip)]
    pub changes: FileChanges,
    #[field(skip)]
    pub listing: Rc<Listing>,
    #[field(skip)]
    pub loaded: HashMap<String, Loaded>,
    /// For each side file, the loaded files that name it.
    #[field(skip)]
    pub dependents: HashMap<String, BTreeSet<String>>,
    #[field(skip)]
    pub jobs: Vec<ImportJob>,
    /// The imports of many files. The first is under way.
    #[field(skip)]
    pub batches: Vec<Batch>,
    #[field(skip)]
    early_copies: early_copies::EarlyCopies,
    #[field(skip)]
    pub tickets: u64,
    /// The `assets` folder of each plugin that has one, by `@` and its id.
    #[field(skip)]
    plugin_folders: BTreeMap<String, PathBuf>,
    #[field(skip)]
    watch: Option<watching::ProjectWatch>,
    /// It has the loaded files that the project's watch does not see.
    #[field(skip)]
    unlisted: Option<mortise_sdk::Watch>,
}

impl Library {
    /// The library, at the root of the scene that is being edited.
    pub fn of(editor: &Editor) -> Result<StateGuard<Self>> {
        let mut library = editor.state::<Self>()?;
        let root = editor.asset_root(None)?;
        if root != library.root {
            library.enter(editor, root)?;
        }
        library.catch_up(editor)?;
        Ok(library)
    }

    /// The same path means another file under another root, so all that was loaded goes.
    fn enter(&mut self, editor: &Editor, root: AssetRoot) -> Result<()> {
        if self.root.is_project {
            self.record_written_prefabs(editor);
        }
        self.save_index_if_due(editor);
        self.index.save_cache();
        for key in std::mem::take(&mut self.stored) {
            editor.assets().remove(&AssetRef::new(key))?;
        }
        let (staged, undo_record) = (std::mem::take(&mut self.staged), std::mem::take(&mut self.undo_record));
        // What the editor has done since the last look is known for sure, so it goes before any guess.
        let (changes, written_prefabs) = (self.changes, std::mem::take(&mut self.written_prefabs));
        *self = Self {
            staged,
            undo_record,
            written_prefabs,
            changes,
            tickets: self.tickets,
            change_count: self.change_count + 1,
            ..Self::unscanned(editor, root)
        };
        self.find_plugin_assets(editor)?;
        self.catch_up(editor)?;
        self.scan(editor);
        if self.root.is_project && editor.is_interactive() {
            // A project that cannot be watched or written to can still be looked at.
            self.watch(editor).unwrap_or_else(|error| log::warn!("{error}"));
        }
        Ok(())
    }

    fn unscanned(editor: &Editor, root: AssetRoot) -> Self {
        let index = if root.is_project { Index::open(editor, &root) } else { Index::default() };
        Self { root, index, ..Self::default() }
    }

    /// What is under a root, with nothing loaded.
    pub fn at(editor: &Editor, root: AssetRoot) -> Self {
        let mut library = Self::unscanned(editor, root);
        library.scan(editor);
        library
    }

    pub fn folder(&self) -> &Path {
        Path::new(&self.root.folder)
    }

    /// The staged folder that holds a file: its path from the root, and where it really is.
    fn staged_folder(&self, file: &str) -> Option<(&String, &String)> {
        folders_above(file).chain([""]).find_map(|folder| self.staged.get_key_value(folder))
    }

    /// Where a file's bytes are.
    pub fn locate(&self, file: &str) -> PathBuf {
        let own = self.folder().join(file);
        let staged = |(folder, source): (&String, &String)| {
            Some(Path::new(source).join(Path::new(file).strip_prefix(folder).ok()?))
        };
        let elsewhere = self.locate_in_plugin(file).or_else(|| self.staged_folder(file).and_then(staged));
        elsewhere.filter(|elsewhere| !own.exists() && elsewhere.exists()).unwrap_or(own)
    }

    /// The file at a place on disk, which `by` named as it was read from `source`. A file that is neither under the
    /// root nor staged keeps its whole path.
    pub fn file_at(&self, path: &Path, by: &str, source: &Path) -> String {
        let staged = self.staged_folder(by).filter(|_| source != self.folder().join(by));
        let staged = staged.and_then(|(folder, base)| Some(join(folder, &slashed(path.strip_prefix(base).ok()?))));
        staged
            .or_else(|| self.plugin_file_at(path))
            .unwrap_or_else(|| slashed(path.strip_prefix(self.folder()).unwrap_or(path)))
    }

    /// A model's parts as they were last seen.
    pub fn parts(&self, file: &str) -> Option<&Arc<Parts>> {
        let loaded = self.loaded.get(file).map(|loaded| &loaded.parts).filter(|parts| !parts.list.is_empty());
        loaded.or_else(|| self.index.parts(file))
    }

    /// The file that a reference names now, and the key of its part, which is empty for the whole.
    pub fn resolve(&self, reference: &AssetRef) -> (String, String) {
        let (id, path) = (reference.id.as_str(), &reference.path);
        // A backslash is Windows's separator, unless a file really has one in its name.
        let is_literal = || {
            [path.as_str(), path.rsplit_once('#').unwrap_or_default().0].iter().any(|file| self.locate(file).is_file())
        };
        let path = if path.contains('\\') && !is_literal() { path.replace('\\', "/") } else { path.clone() };
        let has_part =
            if id.is_empty() { path.contains('#') && !self.locate(&path).exists() } else { id.contains('#') };
        let (path, name) = path.rsplit_once('#').filter(|_| has_part).unwrap_or((&path, ""));
        let (path, (id, key)) = (path.trim_start_matches("./"), id.split_once('#').unwrap_or((id, name)));
        // A file that was lost must not hide one that has since been put where the reference points.
        // Nor must a moved file hide one with no id, such as a new scene, from a reference that has only a path.
        let is_named = |file: &str| file == path || (!id.is_empty() && self.listing.files.contains_key(file));
        let indexed = self.index.path(id, path);
        let file = indexed.filter(|file| is_named(file) || !self.locate(path).exists()).unwrap_or(path);
        // Where files have no ids, a path holds the key.
        let is_key = !id.is_empty() || self.index.id(file).is_none();
        (file.into(), self.parts(file).filter(|_| has_part).map_or(key, |parts| parts.find(key, is_key)).into())
    }

    /// The reference to a file, or to the part of it with this key.
    pub fn reference(&self, file: &str, key: &str) -> AssetRef {
        let part = self.parts(file).filter(|_| !key.is_empty()).and_then(|parts| parts.with_key(key).first().copied());
        self.reference_named(file, key, part.map_or(key, |part| part.name()))
    }

    /// The id has the part's key, and the path has its present name.
    pub fn reference_named(&self, file: &str, key: &str, name: &str) -> AssetRef {
        let with = |whole: &str, part: &str| if part.is_empty() { whole.into() } else { format!("{whole}#{part}") };
        match self.index.id(file) {
            Some(id) => AssetRef { id: with(id, key), path: with(file, name) },
            None => AssetRef::new(with(file, key)),
        }
    }

    /// A reference with its file's id and present path, if the file has an id.
    pub fn current(&self, reference: &AssetRef) -> Option<AssetRef> {
        let (file, key) =
            Some(reference).filter(|reference| assets::is_file(reference)).map(|reference| self.resolve(reference))?;
        self.index.id(&file)?;
        // Parts of several kinds can have one key. The name says which is meant.
        let name = reference.path.rsplit_once('#').map_or("", |(_, name)| name);
        let is_named = self
            .parts(&file)
            .is_some_and(|parts| !key.is_empty() && parts.with_key(&key).iter().any(|part| part.name() == name));
        Some(if is_named { self.reference_named(&file, &key, name) } else { self.reference(&file, &key) })
    }
}
