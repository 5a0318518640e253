//! Reads prefab files, keeps them expanded, and notices when they change on disk.

use crate::SUFFIX;
use crate::expansion::{self, Expanded};
use crate::model_files::{Models, is_model};
use mortise_sdk::extensions::requests::FIND_MOVED;
use mortise_sdk::prelude::*;
use mortise_sdk::records::FileChange;
use mortise_sdk::{FileStamp, Watch, extensions};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

const MAX_NESTING: usize = 32;
const MAX_ENTITIES: usize = 1_000_000;

/// A reference to a prefab, and the folder that its path starts from.
pub type Key = (PathBuf, AssetRef);

/// What to call when another program has changed a file that was read.
type OnChange = fn(&mut Editor, Vec<PathBuf>) -> Result<()>;

struct Source {
    expanded: Result<Rc<Expanded>>,
    /// Its own file, and those of the prefabs nested in it.
    files: BTreeSet<PathBuf>,
}

#[derive(Default)]
pub struct Sources {
    read: HashMap<Key, Source>,
    pub models: Models,
    /// For each file, the sources that were read from it.
    readers: HashMap<PathBuf, BTreeSet<Key>>,
    /// Every file that was asked for, as it then was.
    stamps: BTreeMap<PathBuf, Option<FileStamp>>,
    /// What was last said of each source that has a problem, so that it is said once.
    warned: HashMap<Key, String>,
    /// It has all the files in `stamps`.
    watch: Option<Watch>,
    /// The registry's generation when they were read: their values follow the schemas of then.
    generation: u64,
}

/// The file that a reference means, in a scene whose assets are under `root`.
pub fn locate(editor: Editor, root: &Path, source: &AssetRef) -> PathBuf {
    let file = root.join(editor.assets().current(source).path);
    if file.exists() {
        return file;
    }
    FIND_MOVED.call_or_log((file.to_string_lossy().into_owned(),)).flatten().map_or(file, PathBuf::from)
}

/// One spelling for each file, to tell whether two paths lead to the same.
fn real(file: &Path) -> PathBuf {
    dunce::canonicalize(file).unwrap_or_else(|_| file.into())
}

impl Sources {
    /// Forgets everything if a plugin has come or gone, and gives whether it did.
    pub fn forget_if_plugins_changed(&mut self) -> bool {
        let has_changed = std::mem::replace(&mut self.generation, extensions::generation()) != self.generation;
        if has_changed {
            self.stamps.clear();
            (self.read, self.readers) = Default::default();
        }
        has_changed
    }

    /// Forgets what was read from these files, and gives the sources that this concerns.
    fn forget(&mut self, files: impl IntoIterator<Item = PathBuf>) -> BTreeSet<Key> {
        let mut keys = BTreeSet::new();
        for file in files {
            self.stamps.remove(&file);
            keys.extend(self.readers.remove(&file).unwrap_or_default());
        }
        keys.iter().for_each(|key| drop(self.read.remove(key)));
        keys
    }

    /// Forgets the sources that the editor's changes to files have made stale.
    pub fn forget_changed(&mut self, editor: Editor, changes: &[FileChange]) -> BTreeSet<Key> {
        let paths = changes.iter().flat_map(|change| [&change.before, &change.after]);
        let mut stale = self.forget(paths.map(PathBuf::from));
        let is_move = |FileChange { before, after, .. }: &FileChange| {
            before.is_empty() == after.is_empty() && (before != after || before.is_empty())
        };
        if changes.iter().any(is_move) {
            stale.extend(self.forget_all_stale(editor));
        }
        stale
    }

    fn has_changed(&self, file: &Path) -> bool {
        self.stamps.get(file) != Some(&FileStamp::of(file))
    }

    /// Looks at every file, and forgets the sources that have changed or that now mean another file.
    pub fn forget_all_stale(&mut self, editor: Editor) -> BTreeSet<Key> {
        let mut files: BTreeSet<PathBuf> = self.stamps.keys().filter(|file| self.has_changed(file)).cloned().collect();
        for ((root, reference), source) in &self.read {
            if !source.files.contains(&locate(editor, root, reference)) {
                files.extend(source.files.iter().cloned());
            }
        }
        self.forget(files)
    }

    /// Looks at the files of one source only.
    pub fn forget_if_stale(&mut self, editor: Editor, key: &Key) -> BTreeSet<Key> {
        let files = self.read.get(key).map(|source| source.files.clone()).unwrap_or_default();
        let mut changed = self.models.refresh(editor, |file| files.contains(file));
        changed.extend(files.into_iter().filter(|file| self.has_changed(file) && !self.models.has_file(file)));
        self.forget(changed)
    }

    /// Looks at every model, and forgets the sources that hold one which has changed.
    pub fn forget_changed_models(&mut self, editor: Editor) -> BTreeSet<Key> {
        let changed = self.models.refresh(editor, |_| true);
        self.forget(changed)
    }

    /// A prefab, expanded.
    pub fn read(&mut self, editor: Editor, key: &Key) -> Result<Rc<Expanded>> {
        match self.read.get(key) {
            Some(known) => known.expanded.clone(),
            None => self.nested(editor, key, &mut Vec::new(), &mut BTreeSet::new()),
        }
    }

    /// Like [`Sources::read`], but a problem with the prefab is logged once.
    pub fn get(&mut self, editor: Editor, key: &Key) -> Result<Rc<Expanded>> {
        let found = self.read(editor, key);
        let problem = found.as_ref().map_or_else(|error| Some(error.to_string()), |expanded| expanded.lack.clone());
        match problem.filter(|_| !key.1.is_empty()) {
            Some(problem) if self.warned.insert(key.clone(), problem.clone()).as_ref() != Some(&problem) => {
                log::warn!("{problem}; its instances keep their data");
            }
            Some(_) => {}
            None => drop(self.warned.remove(key)),
        }
        found
    }

    /// Fails with the chain if this prefab is, or holds, the one in `file`.
    pub fn check_outside(editor: Editor, root: &Path, source: &AssetRef, file: &Path) -> Result<()> {
        let mut chain = vec![real(file)];
        let found = Self::default().nested(editor, &(root.into(), source.clone()), &mut chain, &mut BTreeSet::new());
        // The chain is left as it was unless it was what failed.
        found.map(drop).or_else(|error| if chain.len() > 1 { Err(error) } else { Ok(()) })
    }

    /// A prefab that lies inside those of `chain`. The files that it is made of are added to `used`.
    fn nested(
        &mut self,
        editor: Editor,
        key: &Key,
        chain: &mut Vec<PathBuf>,
        used: &mut BTreeSet<PathBuf>,
    ) -> Result<Rc<Expanded>> {
        if let Some(Source { expanded: Ok(expanded), files }) = self.read.get(key) {
            used.extend(files.iter().cloned());
            return Ok(expanded.clone());
        }
        let (depth, mut files) = (chain.len(), BTreeSet::new());
        let expanded = self.expand(editor, key, chain, &mut files).map(Rc::new);
        used.extend(files.iter().cloned());
        // An error about the chain is only true of the outermost prefab.
        if depth == 0 || chain.len() == depth {
            files.iter().for_each(|file| _ = self.readers.entry(file.clone()).or_default().insert(key.clone()));
            self.read.insert(key.clone(), Source { expanded: expanded.clone(), files });
        }
        expanded
    }

    fn expand(
        &mut self,
        editor: Editor,
        (root, source): &Key,
        chain: &mut Vec<PathBuf>,
        files: &mut BTreeSet<PathBuf>,
    ) -> Result<Expanded> {
        if source.is_empty() {
            bail!("no prefab is chosen");
        }
        let file = locate(editor, root, source);
        files.insert(file.clone());
        if is_model(source) {
            let entities = self.models.entities(editor, &(root.clone(), source.clone()), &file)?;
            return Expanded::new(editor, entities, |_| Ok(Err("a model cannot hold an instance".into())));
        }
        let stamp = self.stamp(&file)?;
        let shown = |file: &PathBuf| file.strip_prefix(root).unwrap_or(file).display().to_string();
        let (is_cycle, name) = (chain.contains(&real(&file)), shown(&file));
        if is_cycle || chain.len() == MAX_NESTING {
            chain.push(file);
            let cause = if is_cycle {
                "a prefab cannot contain itself".into()
            } else {
                format!("prefabs nest {MAX_NESTING} deep at most")
            };
            bail!("{cause}: {}", chain.iter().map(shown).collect::<Vec<_>>().join(" > "));
        }
        if stamp.is_none() {
            bail!("the prefab {name} is missing");
        }
        let title = name.rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(SUFFIX);
        let entities = expansion::rooted(editor.read_entities(&file)?, title);
        chain.push(real(&file));
        let (depth, mut count) = (chain.len(), entities.len());
        let expanded = Expanded::new(editor, entities, |inner| {
            match self.nested(editor, &(root.clone(), inner.clone()), chain, files) {
                Err(error) if chain.len() > depth => Err(error),
                Err(error) => Ok(Err(format!("{name} holds an instance that is left empty: {error}"))),
                Ok(inner) => {
                    count += inner.entities.len();
                    if count > MAX_ENTITIES {
                        bail!("{name} would have more than {MAX_ENTITIES} entities")
                    } else {
                        Ok(Ok(inner))
                    }
                }
            }
        });
        if chain.len() == depth {
            chain.pop();
        }
        expanded
    }

    /// Returns a file's stamp from when it was first asked for. The file is watched from then on.
    fn stamp(&mut self, file: &Path) -> Result<Option<FileStamp>> {
        if !self.stamps.contains_key(file) {
            self.watch.iter().try_for_each(|watch| watch.add(file))?;
            self.stamps.insert(file.into(), FileStamp::of(file));
        }
        Ok(self.stamps[file])
    }

    pub fn start_watching(&mut self, editor: Editor, on_change: OnChange) -> Result<()> {
        if editor.is_interactive() {
            let watch = self.watch.insert(editor.watch(on_change)?);
            self.stamps.keys().try_for_each(|file| watch.add(file))?;
        }
        Ok(())
    }
}
