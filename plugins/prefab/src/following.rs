//! Keeps instances and their overrides in step: a change to a prefab or to the overrides derives the
//! parts again, and a user's edit to a part becomes an override in the same undo step.

use crate::expansion::Expanded;
use crate::overrides::{self, REMOVED};
use crate::rewrites::Rewrites;
use crate::sources::Sources;
use crate::{NestedPrefab, Prefab, SUFFIX};
use mortise_sdk::prelude::*;
use mortise_sdk::{Changes, StateGuard};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

#[derive(State, Default)]
pub struct Prefabs {
    pub rewrites: Rewrites,
    #[field(skip)]
    sources: Sources,
    #[field(skip)]
    scenes: BTreeMap<Scene, Followed>,
}

#[derive(Default)]
struct Followed {
    changes: Changes,
    /// What its asset paths start from.
    root: Option<PathBuf>,
    /// The instance of each part, which a part that was deleted can no longer be asked for.
    instances: HashMap<Entity, Entity>,
    /// For some prefabs, an instance with no overrides that has not changed since it was derived.
    models: HashMap<AssetRef, Entity>,
}

/// What a batch of events asks for.
#[derive(Default)]
struct Work {
    /// The instances whose `Prefab` came, went or changed.
    roots: BTreeSet<Entity>,
    edited: BTreeSet<Entity>,
    deleted: Vec<Entity>,
}

impl Work {
    fn of(events: &[Event]) -> Self {
        let (mut work, mut created) = (Self::default(), Entity::NONE);
        for event in events {
            match (event, event.component()) {
                (_, Some((id, name))) if name == Prefab::name() => _ = work.roots.insert(id),
                (Event::ComponentAdded(id, name), _) if *id == created && *name != NestedPrefab::name() => continue,
                (_, Some((id, _))) | (&(Event::EntityRenamed(id) | Event::EntityActiveChanged(id)), _) => {
                    _ = work.edited.insert(id)
                }
                (Event::EntityCreated(id), _) => created = *id,
                (Event::EntityDeleted(id), _) => work.deleted.push(*id),
                _ => {}
            }
        }
        work
    }
}

impl Prefabs {
    /// The state, with every instance in the scene up to date.
    pub fn current(editor: Editor, scene: Scene) -> Result<StateGuard<Self>> {
        let mut prefabs = editor.state::<Self>()?;
        prefabs.catch_up(editor, scene)?;
        if prefabs.sources.is_stale() {
            prefabs.read_again(editor)?;
        }
        Ok(prefabs)
    }

    pub fn asset_root(&mut self, editor: Editor, scene: Scene) -> Result<PathBuf> {
        let followed = self.scenes.entry(scene).or_default();
        if followed.root.is_none() {
            followed.root = Some(editor.asset_root(scene.path().as_deref())?.folder.into());
        }
        Ok(followed.root.clone().unwrap_or_default())
    }

    pub fn source(&mut self, editor: Editor, scene: Scene, source: &AssetRef) -> Result<Rc<Expanded>> {
        let root = self.asset_root(editor, scene)?;
        let found = self.sources.get(editor, &root, source);
        self.sources.watch(editor, |editor| editor.state::<Self>()?.read_again(editor));
        found
    }

    /// Gives an instance the parts that it should have, which is none if its prefab cannot be read.
    pub fn derive(&mut self, editor: Editor, root: EntityRef) -> Result<()> {
        if !root.exists() || root.owner().is_some() {
            return Ok(());
        }
        let (id, scene, prefab) = (root.id(), root.scene(), root.get::<Prefab>().unwrap_or_default());
        let expanded = self.source(editor, scene, &prefab.source);
        let followed = self.scenes.entry(scene).or_default();
        // A playing scene's edits are not followed, so none of its instances can be a model.
        let is_playing = scene.original().is_some();
        let is_plain = prefab.overrides.is_empty() && !is_playing;
        let outcome = match (&expanded, followed.models.get(&prefab.source).filter(|_| is_plain)) {
            (Ok(expanded), Some(model)) => root.derive_like(expanded.part(editor, id, expanded.root()), *model),
            (Ok(expanded), None) => {
                let (own, parts) = expanded.instance(editor, id, &prefab.overrides);
                root.derive(own, parts).map(|()| followed.models.extend(is_plain.then_some((prefab.source, id))))
            }
            (Err(_), _) => root.derive(Default::default(), Vec::new()),
        };
        let parts = expanded.iter().flat_map(|expanded| &expanded.entities[1..]).map(|part| id.derived(part.id));
        followed.instances.extend(parts.chain([id]).filter(|_| !is_playing).map(|part| (part, id)));
        // One instance that cannot be shown must not undo the edit that led here.
        if let Err(error) = outcome {
            root.log(log::Level::Error, &format!("the instance {:?} is not up to date: {error}", root.name()));
        }
        Ok(())
    }

    pub fn forget_models(&mut self, scene: Scene) {
        self.scenes.entry(scene).or_default().models.clear();
    }

    /// Passes over this plugin's own changes.
    pub fn settle(&mut self, scene: Scene) {
        self.scenes.entry(scene).or_default().changes.skip(scene);
    }

    fn derive_all(&mut self, editor: Editor, scene: Scene) -> Result<()> {
        self.forget_models(scene);
        scene.with::<Prefab>().into_iter().try_for_each(|root| self.derive(editor, root))?;
        self.settle(scene);
        Ok(())
    }

    /// Reads the prefabs again, and has every scene follow. A playing one goes on as it is.
    pub fn read_again(&mut self, editor: Editor) -> Result<()> {
        self.sources.clear();
        self.scenes.retain(|scene, _| scene.is_open());
        let scenes: Vec<Scene> = self.scenes.keys().copied().filter(|scene| scene.original().is_none()).collect();
        scenes.into_iter().try_for_each(|scene| self.derive_all(editor, scene))
    }

    fn catch_up(&mut self, editor: Editor, scene: Scene) -> Result<()> {
        let followed = self.scenes.entry(scene).or_default();
        let is_idle = followed.instances.is_empty() && scene.ids_with(Prefab::name()).is_empty();
        if is_idle || scene.original().is_some() {
            followed.changes.skip(scene);
            return Ok(());
        }
        let events = followed.changes.read(scene);
        if events.contains(&Event::Reset) {
            followed.root = None;
            self.rewrites.start_over(scene);
            return if self.sources.is_stale() { self.read_again(editor) } else { self.derive_all(editor, scene) };
        }
        if !events.is_empty() {
            followed.models.clear();
        }
        let Work { mut roots, edited, deleted } = Work::of(&events);
        let mut touched: BTreeMap<Entity, Vec<Entity>> = BTreeMap::new();
        let (is_replaying, edited) = (scene.is_replaying(), Vec::from_iter(edited));
        for (id, place) in edited.iter().zip(scene.places(&edited)) {
            let root = place.owner.some().or_else(|| followed.instances.get(id).copied());
            root.into_iter().for_each(|root| touched.entry(root).or_default().push(*id));
            if place.owner == Entity::NONE && !is_replaying && root.is_none() && scene.entity(*id).has::<NestedPrefab>()
            {
                // It is a copy of a part, and no longer follows anything.
                scene.entity(*id).remove::<NestedPrefab>()?;
            }
        }
        // An instance that is new in this batch may have been edited in it too.
        roots
            .iter()
            .filter(|root| edited.binary_search(root).is_ok())
            .for_each(|root| touched.entry(*root).or_default().push(*root));
        for &root in roots.iter().filter(|_| !deleted.is_empty()) {
            let found =
                scene.entity(root).get::<Prefab>().and_then(|prefab| self.source(editor, scene, &prefab.source).ok());
            let parts = found.iter().flat_map(|expanded| &expanded.entities).map(|part| (root.derived(part.id), root));
            self.scenes.entry(scene).or_default().instances.extend(parts);
        }
        for id in deleted {
            self.scenes[&scene]
                .instances
                .get(&id)
                .into_iter()
                .for_each(|root| touched.entry(*root).or_default().push(id));
        }
        for (root, entities) in touched {
            if !is_replaying && !entities.is_empty() {
                self.note_edits(editor, scene.entity(root), &entities)?;
            }
            roots.insert(root);
        }
        if self.rewrites.follow(editor, scene, &roots)? {
            return self.read_again(editor);
        }
        roots.into_iter().try_for_each(|root| self.derive(editor, scene.entity(root)))?;
        self.settle(scene);
        Ok(())
    }

    /// Writes down how these entities of an instance, which may be gone, now differ from its prefab.
    fn note_edits(&mut self, editor: Editor, root: EntityRef, entities: &[Entity]) -> Result<()> {
        let (Some(mut prefab), scene) = (root.get::<Prefab>(), root.scene()) else { return Ok(()) };
        let Ok(expanded) = self.source(editor, scene, &prefab.source) else { return Ok(()) };
        let (before, mut seen) = (prefab.overrides.clone(), HashSet::new());
        for &id in entities.iter().filter(|id| seen.insert(**id)) {
            let Some(source) = expanded.get(expanded.source_id(root.id(), id)) else { continue };
            let (part, entity) = (expanded.part(editor, root.id(), source), scene.entity(id));
            let changes = prefab.overrides.entry(source.id.to_string()).or_default();
            if !entity.exists() {
                // What is below a deleted part goes with it, and comes back with it.
                changes.extend(scene.entity(part.parent).exists().then(|| (REMOVED.into(), Value::Bool(true))));
            } else if let Some(now) =
                scene.records(&[id])?.pop().filter(|now| id == root.id() || now.owner == root.id())
            {
                overrides::note_entity(editor, changes, &now, &part, id == root.id());
            }
        }
        prefab.overrides.retain(|_, changes| !changes.is_empty());
        if prefab.overrides == before { Ok(()) } else { root.set(&prefab) }
    }
}

#[listener(batch)]
fn follow(editor: &mut Editor, scene: Scene, prefabs: &mut Prefabs) -> Result<()> {
    prefabs.catch_up(*editor, scene).map(|()| prefabs.rewrites.commit(scene))
}

#[on_save]
fn before_saving(editor: &mut Editor, scene: Scene, file: PathBuf) -> Result<()> {
    let root = Prefabs::current(*editor, scene)?.asset_root(*editor, scene)?;
    let held = scene.with::<Prefab>().into_iter().filter(|_| is_prefab(&file)).filter_map(|root| root.get::<Prefab>());
    let held: BTreeSet<AssetRef> = held.map(|prefab| prefab.source).collect();
    held.iter().try_for_each(|source| Sources::check_outside(*editor, &root, source, &file))
}

#[on_saved]
fn after_saving(editor: &mut Editor, scene: Scene, file: PathBuf, prefabs: &mut Prefabs) -> Result<()> {
    let old_root = prefabs.scenes.entry(scene).or_default().root.take();
    let has_moved = old_root.is_some() && old_root != Some(prefabs.asset_root(*editor, scene)?);
    if is_prefab(&file) || has_moved { prefabs.read_again(*editor) } else { Ok(()) }
}

pub fn is_prefab(file: &Path) -> bool {
    file.to_string_lossy().ends_with(SUFFIX)
}
