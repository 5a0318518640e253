//! Where files are, and how references name them. A file is known by its path from the root.

use crate::formats::SCENE_SUFFIX;
use crate::index::{self, Index};
use crate::loading::{Job, Loaded};
use mortise_sdk::prelude::*;
use mortise_sdk::records::AssetRoot;
use mortise_sdk::slashed;
use mortise_sdk::{StateGuard, extensions};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// What a project holds, without hidden entries and plugin crates.
#[derive(Default, PartialEq)]
pub struct Listing {
    pub folders: BTreeSet<String>,
    /// Each with its size.
    pub files: BTreeMap<String, u64>,
}

#[derive(State, Default)]
pub struct Library {
    /// Imported files that are not yet under the root: the folder that references give them, and
    /// the one that they are in. Saving copies them.
    pub staged: Vec<(String, String)>,
    /// The key of everything that this plugin has put in the store.
    pub stored: BTreeSet<String>,
    #[field(skip)]
    pub root: AssetRoot,
    #[field(skip)]
    pub index: Index,
    /// The index could not be read, so it must not be replaced.
    #[field(skip)]
    index_is_broken: bool,
    #[field(skip)]
    pub listing: Rc<Listing>,
    #[field(skip)]
    pub loaded: HashMap<String, Loaded>,
    #[field(skip)]
    pub jobs: Vec<Job>,
    #[field(skip)]
    pub tickets: u64,
    /// The registry's generation when importers were last looked at.
    #[field(skip)]
    plugins: u64,
    #[field(skip)]
    pub watcher: Option<Task>,
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() { format!("{folder}{name}") } else { format!("{folder}/{name}") }
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

impl Library {
    /// The library, at the root of the scene that is being edited.
    pub fn of(editor: &Editor) -> Result<StateGuard<Self>> {
        let mut library = editor.state::<Self>()?;
        let root = editor.asset_root(None)?;
        if root != library.root {
            library.enter(editor, root)?;
        }
        if std::mem::replace(&mut library.plugins, extensions::generation()) != library.plugins {
            library.retry_failures(editor);
        }
        Ok(library)
    }

    /// The same path means another file under another root, so all that was loaded goes.
    fn enter(&mut self, editor: &Editor, root: AssetRoot) -> Result<()> {
        for key in std::mem::take(&mut self.stored) {
            editor.assets().remove(&AssetRef::new(key))?;
        }
        self.watcher.iter().for_each(Task::cancel);
        *self = Self { staged: std::mem::take(&mut self.staged), tickets: self.tickets, ..Self::at(editor, root) };
        if self.root.is_project && editor.is_interactive() {
            // A project that cannot be watched or written to can still be looked at.
            self.watch(editor).unwrap_or_else(|error| log::warn!("{error}"));
        }
        Ok(())
    }

    /// What is under a root, with nothing loaded.
    pub fn at(editor: &Editor, root: AssetRoot) -> Self {
        let mut library = Self { root, ..Self::default() };
        let file = library.folder().join(index::FILE);
        if library.root.is_project && file.exists() {
            match editor.read_ron(&file, &Index::ty()).and_then(Index::from_value) {
                Ok(index) => library.index = index,
                Err(error) => {
                    log::error!("{error}; until that is fixed, assets are found by path alone");
                    library.index_is_broken = true;
                }
            }
        }
        library.scan(|_| false);
        library
    }

    pub fn folder(&self) -> &Path {
        Path::new(&self.root.folder)
    }

    /// Lists a project's files again, and follows those that have moved.
    pub fn scan(&mut self, edited: impl Fn(&str) -> bool) {
        let (mut listing, mut waiting) = (Listing::default(), Vec::from_iter(self.root.is_project.then(String::new)));
        while let Some(folder) = waiting.pop() {
            for entry in self.folder().join(&folder).read_dir().into_iter().flatten().flatten() {
                let name = entry.file_name().to_string_lossy().into_owned();
                let path = join(&folder, &name);
                if name.starts_with('.') || [&self.root.plugins, index::FILE, "project.ron"].contains(&path.as_str()) {
                    continue;
                }
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    listing.folders.insert(path.clone());
                    waiting.push(path);
                } else if let Some(file) = entry.path().metadata().ok().filter(|file| file.is_file()) {
                    listing.files.insert(path, file.len());
                }
            }
        }
        let mut assets = listing.files.clone();
        assets.retain(|path, _| !path.ends_with(SCENE_SUFFIX));
        self.index.reconcile(Path::new(&self.root.folder), &assets, edited);
        if listing != *self.listing {
            self.listing = Rc::new(listing);
        }
    }

    /// Only what changes the project does this, so that looking at one leaves it as it was.
    pub fn save_index(&mut self, editor: &Editor) -> Result<()> {
        if !std::mem::take(&mut self.index.changed) || self.index_is_broken {
            return Ok(());
        }
        editor.write_ron(&self.folder().join(index::FILE), &self.index)
    }

    /// Where a file's bytes are.
    pub fn locate(&self, file: &str) -> PathBuf {
        let own = self.folder().join(file);
        let staged = self
            .staged
            .iter()
            .filter_map(|(prefix, source)| Some(Path::new(source).join(Path::new(file).strip_prefix(prefix).ok()?)));
        std::iter::once(own.clone()).chain(staged).find(|path| path.exists()).unwrap_or(own)
    }

    /// The file at a place on disk. One that is neither under the root nor staged keeps its whole path.
    pub fn file_at(&self, path: &Path) -> String {
        let staged = self
            .staged
            .iter()
            .rev()
            .find_map(|(prefix, source)| Some(join(prefix, &slashed(path.strip_prefix(source).ok()?))));
        staged.unwrap_or_else(|| slashed(path.strip_prefix(self.folder()).unwrap_or(path)))
    }

    /// The file that a reference names now, and the part of it, which is empty for the whole.
    pub fn resolve(&self, reference: &AssetRef) -> (String, String) {
        let (id, path) = (reference.id.as_str(), &reference.path);
        // A backslash is Windows's separator, unless a file really has one in its name.
        let is_literal = || {
            [path.as_str(), path.rsplit_once('#').unwrap_or_default().0].iter().any(|file| self.locate(file).is_file())
        };
        let path = if path.contains('\\') && !is_literal() { path.replace('\\', "/") } else { path.clone() };
        let has_part = if id.is_empty() { !self.locate(&path).exists() } else { id.contains('#') };
        let (path, part) = path.rsplit_once('#').filter(|_| has_part).unwrap_or((&path, ""));
        let path = path.trim_start_matches("./");
        let indexed = self.index.path(id.split('#').next().unwrap_or(id), path);
        // A file that was lost must not hide one that has since been put where the reference points.
        (indexed.filter(|file| self.listing.files.contains_key(*file)).unwrap_or(path).into(), part.into())
    }

    pub fn reference(&self, file: &str, part: &str) -> AssetRef {
        let with_part = |whole: &str| if part.is_empty() { whole.into() } else { format!("{whole}#{part}") };
        AssetRef { id: self.index.id(file).map(|id| with_part(id)).unwrap_or_default(), path: with_part(file) }
    }
}
