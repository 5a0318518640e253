//! Reads prefab files, keeps them expanded, and notices when they change on disk.

use crate::SUFFIX;
use crate::expansion::{self, Expanded};
use mortise_sdk::prelude::*;
use mortise_sdk::{FileStamp, extensions};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

const MAX_NESTING: usize = 32;
const MAX_ENTITIES: usize = 1_000_000;
/// Longer than the assets plugin takes to learn where a file has moved to.
const LOOK_EVERY: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Sources {
    /// Every file that was asked for, as it then was.
    stamps: BTreeMap<PathBuf, Option<FileStamp>>,
    expanded: HashMap<(PathBuf, AssetRef), Result<Rc<Expanded>>>,
    /// With how many files it watches.
    watcher: Option<(Task, usize)>,
    /// The registry's generation when they were read: their values follow the schemas of then.
    generation: u64,
}

/// The file that a reference means, in a scene whose assets are under `root`.
pub fn locate(editor: Editor, root: &Path, source: &AssetRef) -> PathBuf {
    let file = root.join(editor.assets().current(source).path);
    dunce::canonicalize(&file).unwrap_or(file)
}

impl Sources {
    /// Forgets everything, as when a schema has changed.
    pub fn clear(&mut self) {
        self.watcher.take().inspect(|(task, _)| task.cancel());
        *self = Self { generation: extensions::generation(), ..Self::default() };
    }

    pub fn is_stale(&self) -> bool {
        self.generation != extensions::generation()
            || self.stamps.iter().any(|(file, then)| FileStamp::of(file) != *then)
    }

    /// A prefab, expanded. The first failure to read one is logged.
    pub fn get(&mut self, editor: Editor, root: &Path, source: &AssetRef) -> Result<Rc<Expanded>> {
        let key = (root.to_owned(), source.clone());
        let is_new = !self.expanded.contains_key(&key);
        let found = self.nested(editor, root, source, &mut Vec::new());
        if let (Err(error), true) = (&found, is_new && !source.is_empty()) {
            log::warn!("{error}; its instances keep their data");
        }
        self.expanded.entry(key).or_insert(found).clone()
    }

    /// Fails with the chain if this prefab is, or holds, the one in `file`.
    pub fn check_outside(editor: Editor, root: &Path, source: &AssetRef, file: &Path) -> Result<()> {
        let mut chain = vec![dunce::canonicalize(file).unwrap_or_else(|_| file.into())];
        // The chain is left as it was unless it was what failed.
        Self::default()
            .nested(editor, root, source, &mut chain)
            .map(drop)
            .or_else(|error| if chain.len() > 1 { Err(error) } else { Ok(()) })
    }

    fn nested(
        &mut self,
        editor: Editor,
        root: &Path,
        source: &AssetRef,
        chain: &mut Vec<PathBuf>,
    ) -> Result<Rc<Expanded>> {
        let key = (root.to_owned(), source.clone());
        match self.expanded.get(&key) {
            Some(known) if known.is_ok() || chain.is_empty() => return known.clone(),
            _ if source.is_empty() => bail!("no prefab is chosen"),
            _ => {}
        }
        let file = locate(editor, root, source);
        let shown = |file: &PathBuf| file.strip_prefix(root).unwrap_or(file).display().to_string();
        let (is_cycle, name) = (chain.contains(&file), shown(&file));
        if is_cycle || chain.len() == MAX_NESTING {
            chain.push(file);
            let cause = if is_cycle {
                "a prefab cannot contain itself".into()
            } else {
                format!("prefabs nest {MAX_NESTING} deep at most")
            };
            bail!("{cause}: {}", chain.iter().map(shown).collect::<Vec<_>>().join(" > "));
        }
        if self.stamps.entry(file.clone()).or_insert_with(|| FileStamp::of(&file)).is_none() {
            bail!("the prefab {name} is missing");
        }
        let title = name.rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(SUFFIX);
        let entities = expansion::rooted(editor.read_entities(&file)?, title);
        chain.push(file);
        let (depth, mut count) = (chain.len(), entities.len());
        let expanded = Expanded::new(editor, entities, |inner| match self.nested(editor, root, inner, chain) {
            Err(error) if chain.len() > depth => Err(error),
            Err(error) => {
                log::warn!("{name} holds an instance that is left empty: {error}");
                Ok(None)
            }
            Ok(inner) => {
                count += inner.entities.len();
                if count > MAX_ENTITIES {
                    bail!("{name} would have more than {MAX_ENTITIES} entities")
                } else {
                    Ok(Some(inner))
                }
            }
        });
        if chain.len() == depth {
            chain.pop();
        }
        expanded.map(Rc::new).inspect(|expanded| drop(self.expanded.insert(key, Ok(expanded.clone()))))
    }

    /// In a window, has `changed` called once any of the files has changed and is at rest.
    pub fn watch(&mut self, editor: Editor, changed: fn(Editor) -> Result<()>) {
        if self.watcher.as_ref().map_or(0, |(_, files)| *files) == self.stamps.len() || !editor.is_interactive() {
            return;
        }
        let known = self.stamps.clone();
        let wait = move |task: &Task| {
            let look = || Vec::from_iter(known.keys().map(|file| FileStamp::of(file)));
            let mut before = Vec::from_iter(known.values().copied());
            while !task.is_cancelled() {
                std::thread::sleep(LOOK_EVERY);
                let now = look();
                if now == before && !now.iter().eq(known.values()) {
                    return;
                }
                before = now;
            }
        };
        let task = editor.spawn_task(wait, move |editor, ()| changed(*editor));
        self.watcher.replace((task, self.stamps.len())).inspect(|(older, _)| older.cancel());
    }
}
