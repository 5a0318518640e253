//! Keeps instances and their overrides in step: a change to a prefab or to the overrides derives the
//! parts again, and a user's edit to a part becomes an override in the same undo step.
//!
//! An edit to one part costs the same however large its instance is, since only that part's overrides are written.

use crate::instances::{Instance, Prefabs};
use crate::overrides::{self, Changes, REMOVED};
use crate::part_ids::PrefabIds;
use crate::recording_overrides::note_entity;
use crate::source_files::Sources;
use crate::{BrokenPrefab, NestedPrefab, OVERRIDES, Prefab, is_prefab};
use mortise_sdk::StateGuard;
use mortise_sdk::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

/// What a batch of events asks for.
#[derive(Default)]
struct PendingWork {
    /// For each instance whose `Prefab` came, went or changed, how many times it did.
    roots: BTreeMap<Entity, usize>,
    created: HashSet<Entity>,
    edited: BTreeSet<Entity>,
    deleted: BTreeSet<Entity>,
    /// The entities that have come or moved.
    placed: Vec<Entity>,
    removed_components: HashSet<(Entity, &'static str)>,
}

impl PendingWork {
    fn of(events: &[Event]) -> Self {
        let (mut work, mut created) = (Self::default(), Entity::NONE);
        for event in events {
            if let Event::ComponentRemoved(id, name) = event {
                work.removed_components.insert((*id, name));
            }
            match (event, event.component()) {
                (_, Some((id, name))) if name == Prefab::name() || name == PrefabIds::name() => {
                    *work.roots.entry(id).or_default() += 1;
                    work.created.extend((id == created).then_some(id));
                }
                (_, Some((_, name))) if name == BrokenPrefab::name() => {}
                (Event::ComponentAdded(id, name), _) if *id == created && *name != NestedPrefab::name() => {}
                (_, Some((id, _))) | (&(Event::EntityRenamed(id) | Event::EntityActiveChanged(id)), _) => {
                    _ = work.edited.insert(id)
                }
                (Event::EntityCreated(id), _) => {
                    created = *id;
                    work.placed.push(*id);
                }
                (Event::EntityMoved(id), _) => work.placed.push(*id),
                (Event::EntityDeleted(id), _) => _ = work.deleted.insert(*id),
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
        prefabs.follow_files(editor)?;
        prefabs.follow_plugins(editor)?;
        Ok(prefabs)
    }

    /// Edits to parts must be noted before anything derives those parts again.
    fn catch_up_everywhere(&mut self, editor: Editor) -> Result<()> {
        self.edited_scenes().into_iter().try_for_each(|scene| self.catch_up(editor, scene))
    }

    /// Follows what the editor has done to files, and the models that have been read again.
    pub fn follow_files(&mut self, editor: Editor) -> Result<()> {
        let (changes, has_other_models) = (self.file_changes.read()?, self.sources.models.may_have_changed());
        if changes.is_empty() && !has_other_models {
            return Ok(());
        }
        self.catch_up_everywhere(editor)?;
        let mut stale = self.sources.forget_changed(editor, &changes);
        if has_other_models {
            stale.extend(self.sources.forget_changed_models(editor));
        }
        self.derive_users(editor, &stale)
    }

    /// Follows what another program has done to one prefab. With no window, nothing else would notice.
    pub fn look_at(&mut self, editor: Editor, scene: Scene, source: &AssetRef) -> Result<()> {
        let key = self.key(editor, scene, source)?;
        let stale = self.sources.forget_if_stale(editor, &key);
        self.derive_users(editor, &stale)
    }

    fn look_at_all(&mut self, editor: Editor) -> Result<()> {
        self.catch_up_everywhere(editor)?;
        let stale = self.sources.forget_all_stale(editor);
        self.derive_users(editor, &stale)
    }

    /// Reads every prefab again if schemas may have changed, and gives whether it did.
    fn follow_plugins(&mut self, editor: Editor) -> Result<bool> {
        if !self.sources.forget_if_plugins_changed() {
            return Ok(false);
        }
        self.edited_scenes().into_iter().try_for_each(|scene| self.derive_all(editor, scene)).map(|()| true)
    }

    fn start_over(&mut self, editor: Editor, scene: Scene) -> Result<()> {
        self.followed(scene).root = None;
        if self.follow_plugins(editor)? {
            return Ok(());
        }
        let held = scene.with::<Prefab>().into_iter().filter_map(EntityRef::get::<Prefab>).map(|prefab| prefab.source);
        self.followed(scene).users.clear();
        BTreeSet::from_iter(held).iter().try_for_each(|source| self.look_at(editor, scene, source))?;
        self.derive_all(editor, scene)
    }

    fn catch_up(&mut self, editor: Editor, scene: Scene) -> Result<()> {
        let followed = self.followed(scene);
        let is_idle =
            followed.instances.is_empty() && followed.inert.is_empty() && scene.ids_with(Prefab::name()).is_empty();
        if is_idle || scene.original().is_some() {
            followed.changes.skip(scene);
            return Ok(());
        }
        let (before, events) = (followed.changes.clone(), followed.changes.brief().read(scene));
        if events.contains(&Event::Reset) {
            return self.start_over(editor, scene);
        }
        if events.iter().all(Event::is_selection) {
            return Ok(());
        }
        followed.models.clear();
        let mut work = PendingWork::of(&events);
        let entries = if work.roots.is_empty() { Vec::new() } else { before.changed_entries(Prefab::name()) };
        let with_entries: BTreeSet<Entity> = entries.iter().map(|(root, _)| *root).collect();
        let mut parts = self.follow_entries(scene, &mut work, entries)?;
        let (touched, is_replaying) = (self.touched(editor, scene, &work)?, scene.is_replaying());
        self.note_reshaped(editor, scene, &mut work, &mut parts);
        for root in BTreeSet::from_iter(touched.keys().chain(parts.keys()).copied()) {
            let Ok(instance) = self.instance(editor, scene.entity(root)) else { continue };
            let mut due = parts.remove(&root).unwrap_or_default();
            for &id in touched.get(&root).into_iter().flatten() {
                // If its `Prefab` has been replaced, what the root has was derived from the one before.
                let is_outdated = id == root && work.roots.contains_key(&root) && !work.created.contains(&root);
                if !is_replaying && !is_outdated {
                    self.note_edit(editor, &instance, id, &work)?;
                }
                due.insert(instance.ids.in_prefab(id));
            }
            if !work.roots.contains_key(&root) {
                self.derive_parts(editor, &instance, &due)?;
            }
        }
        work.roots.keys().try_for_each(|root| self.derive(editor, scene.entity(*root)))?;
        // More changes to single entries are likely to follow, and those need the copy.
        with_entries.into_iter().for_each(|root| _ = self.prefab(scene.entity(root)));
        self.settle(scene);
        Ok(())
    }

    /// Takes the instances out of `work.roots` in which only the overrides of some parts have changed, as by undo or
    /// Revert. Gives those parts for each, by their ids in the prefab.
    fn follow_entries(
        &mut self,
        scene: Scene,
        work: &mut PendingWork,
        entries: Vec<(Entity, String)>,
    ) -> Result<BTreeMap<Entity, BTreeSet<Entity>>> {
        let mut keys: BTreeMap<Entity, Vec<String>> = BTreeMap::new();
        entries.into_iter().for_each(|(root, key)| keys.entry(root).or_default().push(key));
        let (prefabs, mut parts) = (&mut self.followed(scene).prefabs, BTreeMap::new());
        for (root, keys) in keys.into_iter().filter(|(root, keys)| work.roots.get(root) == Some(&keys.len())) {
            let (Some(prefab), mut only_values) = (prefabs.get_mut(&root), true) else { continue };
            for key in BTreeSet::from_iter(&keys) {
                let new: Option<Changes> = scene.entity(root).entry(Prefab::name(), OVERRIDES, key)?;
                let is_removed =
                    |changes: Option<&Changes>| changes.is_some_and(|changes| changes.contains_key(REMOVED));
                let was_removed = is_removed(prefab.overrides.remove(key).as_ref());
                // Undo and redo bring a part back, or delete it, by themselves.
                only_values &= is_removed(new.as_ref()) == was_removed || scene.is_replaying();
                prefab.overrides.extend(new.map(|new| (key.clone(), new)));
            }
            if only_values {
                parts.insert(root, keys.iter().filter_map(|key| key.parse().ok()).collect());
            }
        }
        work.roots.retain(|root, _| !parts.contains_key(root));
        work.roots.keys().for_each(|root| drop(prefabs.remove(root)));
        Ok(parts)
    }

    /// Has an instance derived anew if what stood in for one of its parts has gone, or if undo or redo has left it in a
    /// shape that its prefab no longer has. Otherwise the parts that came back are added to `parts`.
    fn note_reshaped(
        &mut self,
        editor: Editor,
        scene: Scene,
        work: &mut PendingWork,
        parts: &mut BTreeMap<Entity, BTreeSet<Entity>>,
    ) {
        let followed = self.followed(scene);
        let displaced = work.deleted.iter().filter_map(|id| followed.displaced.remove(id)).flatten();
        work.roots.extend(displaced.map(|root| (root, 0)));
        if !scene.is_replaying() {
            return;
        }
        let mut moved: BTreeMap<Entity, Vec<Entity>> = parts.keys().map(|root| (*root, Vec::new())).collect();
        let parents = scene.places(&work.placed).into_iter().map(|place| place.parent);
        for (id, parent) in work.placed.iter().zip(parents).chain(work.deleted.iter().map(|id| (id, Entity::NONE))) {
            let roots = BTreeSet::from_iter([id, &parent].into_iter().filter_map(|id| followed.instances.get(id)));
            roots.into_iter().for_each(|root| moved.entry(*root).or_default().push(*id));
        }
        for (root, ids) in moved.into_iter().filter(|(root, _)| !work.roots.contains_key(root)).collect::<Vec<_>>() {
            let (instance, due) = (self.instance(editor, scene.entity(root)).ok(), parts.entry(root).or_default());
            let is_in_shape = instance.zip(self.prefab(scene.entity(root))).is_some_and(|(instance, prefab)| {
                due.extend(ids.iter().map(|id| instance.ids.in_prefab(*id)));
                due.iter().all(|source| instance.is_in_shape(&prefab.overrides, instance.ids.in_instance(*source)))
            });
            work.roots.extend((!is_in_shape).then_some((root, 0)));
        }
    }

    /// The entities of each instance that have been edited or deleted.
    fn touched(
        &mut self,
        editor: Editor,
        scene: Scene,
        work: &PendingWork,
    ) -> Result<BTreeMap<Entity, BTreeSet<Entity>>> {
        // An instance that is new in this batch may have been edited in it too.
        for &root in work.created.iter().filter(|_| !work.deleted.is_empty() || !work.edited.is_empty()) {
            let Ok(Instance { expanded, ids, .. }) = self.instance(editor, scene.entity(root)) else { continue };
            self.followed(scene)
                .instances
                .extend(expanded.entities.iter().map(|source| (ids.in_instance(source.id), root)));
        }
        let (instances, edited) = (&self.followed(scene).instances, Vec::from_iter(work.edited.iter().copied()));
        let mut touched: BTreeMap<Entity, BTreeSet<Entity>> = BTreeMap::new();
        for (id, place) in edited.iter().zip(scene.places(&edited)) {
            let root = place.owner.some().or_else(|| instances.get(id).copied());
            root.into_iter().for_each(|root| _ = touched.entry(root).or_default().insert(*id));
            let entity = scene.entity(*id);
            if place.owner == Entity::NONE
                && entity.has::<NestedPrefab>()
                && !entity.has::<Prefab>()
                && !scene.is_replaying()
            {
                // It is a copy of a part, and no longer follows anything.
                entity.remove::<NestedPrefab>()?;
            }
        }
        for (id, root) in work.deleted.iter().filter_map(|id| Some((*id, *instances.get(id)?))) {
            touched.entry(root).or_default().insert(id);
        }
        Ok(touched)
    }

    /// Writes down how one entity of an instance, which may be gone, now differs from its prefab.
    fn note_edit(
        &mut self,
        editor: Editor,
        Instance { root, expanded, ids }: &Instance,
        id: Entity,
        work: &PendingWork,
    ) -> Result<()> {
        let (scene, Some(source)) = (root.scene(), expanded.get(ids.in_prefab(id))) else { return Ok(()) };
        let (Some(prefab), key) = (self.prefab(*root), source.id.to_string()) else { return Ok(()) };
        let old = prefab.overrides.get(&key).cloned().unwrap_or_default();
        let (part, mut changes) = (expanded.part(editor, *ids, source), old.clone());
        // A part that has been cut and pasted is there again, but as an entity of its own.
        if id != root.id() && work.deleted.contains(&id) && scene.entity(id).owner() != Some(*root) {
            // What is below a deleted part goes with it, and comes back with it.
            let parent = scene.entity(part.parent);
            if parent.owner() == Some(*root)
                || (parent.exists() && !work.deleted.contains(&part.parent))
                || parent == *root
            {
                changes
                    .entry(REMOVED.into())
                    .or_insert_with(|| overrides::removal(expanded.below(source.id).into_iter()));
            }
        } else if let Some(now) = scene.records(&[id])?.pop().filter(|now| id == root.id() || now.owner == root.id()) {
            note_entity(editor, &mut changes, [&now, &part], |name| work.removed_components.contains(&(id, name)))?;
        }
        if changes == old {
            return Ok(());
        }
        let changes = Some(changes).filter(|changes| !changes.is_empty());
        root.set_entry(Prefab::name(), OVERRIDES, &key, changes.clone())?;
        prefab.overrides.remove(&key);
        prefab.overrides.extend(changes.map(|changes| (key, changes)));
        Ok(())
    }
}

#[on_load]
fn start_following(editor: &mut Editor, prefabs: &mut Prefabs) -> Result<()> {
    prefabs.sources.start_watching(*editor, |editor, _| editor.state::<Prefabs>()?.look_at_all(*editor))?;
    prefabs.file_changes.read().map(drop)
}

#[listener(batch)]
fn follow(editor: &mut Editor, scene: Scene, prefabs: &mut Prefabs) -> Result<()> {
    prefabs.catch_up(*editor, scene)
}

/// A model whose nodes carry components is read again when their types change.
#[on_plugins_changed]
fn follow_types(editor: &mut Editor, prefabs: &mut Prefabs) -> Result<()> {
    prefabs.follow_files(*editor)
}

#[on_files_changed]
fn follow_files(editor: &mut Editor, prefabs: &mut Prefabs) -> Result<()> {
    prefabs.follow_files(*editor)
}

#[extension(mortise_sdk::play::services::LOADED)]
fn build_loaded_scene(editor: &mut Editor, scene: Scene) -> Result<()> {
    Prefabs::current(*editor, scene)?.derive_all(*editor, scene)
}

/// Models are read again in the background. A drag goes on with the parts that it began with.
#[status]
fn follow_models(ui: &mut Ui, prefabs: &mut Prefabs) -> Result<()> {
    if ui.input().down == Default::default() { prefabs.follow_files(ui.editor()) } else { Ok(()) }
}

#[on_save]
fn before_saving(editor: &mut Editor, scene: Scene, file: PathBuf) -> Result<()> {
    let root = Prefabs::current(*editor, scene)?.asset_root(*editor, scene)?;
    let held = scene.with::<Prefab>().into_iter().filter(|_| is_prefab(&file)).filter_map(|root| root.get::<Prefab>());
    let held: BTreeSet<AssetRef> = held.map(|prefab| prefab.source).collect();
    held.iter().try_for_each(|source| Sources::check_outside(*editor, &root, source, &file))
}

#[on_saved]
fn after_saving(editor: &mut Editor, scene: Scene, prefabs: &mut Prefabs) -> Result<()> {
    prefabs.follow_files(*editor)?;
    // It may have been opened by another path than its instances have for it.
    prefabs.look_at_all(*editor)?;
    let old_root = prefabs.followed(scene).root.take();
    let has_moved = old_root.is_some() && old_root != Some(prefabs.asset_root(*editor, scene)?);
    if has_moved { prefabs.derive_all(*editor, scene) } else { Ok(()) }
}
