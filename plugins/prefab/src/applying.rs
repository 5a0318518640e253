//! Moves what an instance has of its own into its prefab's file. Every entity keeps its id in the scene.

use crate::expansion::{self, IMPLIED_ROOT, component_of, is_essential};
use crate::instances::{Instance, Prefabs};
use crate::overrides::{ADDED, Changes, Overrides, REMOVED};
use crate::part_ids::{PrefabIds, numbering_of, numbering_of_record};
use crate::prefab_file::{PrefabFile, parents_first};
use crate::recording_overrides::note_entity;
use crate::source_files::{self, Sources};
use crate::{NestedPrefab, Prefab};
use mortise_sdk::prelude::*;
use mortise_sdk::records::{ComponentRecord, EntityRecord};
use mortise_sdk::{PartIds, PartNumbering, PrefabWrites};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

/// The components that make an entity an instance.
fn makes_instance(component: &str) -> bool {
    component == Prefab::name() || component == PrefabIds::name()
}

/// A subtree on its way into a prefab.
struct AppliedSubtree {
    root: EntityRef,
    ids: PartIds,
    /// As they were, in hierarchy order.
    entities: Vec<EntityRecord>,
    /// The owner of each of them, or none.
    owners: HashMap<Entity, Entity>,
    /// The saved entities below the root go too, and the components that were added to it.
    everything: bool,
}

impl AppliedSubtree {
    fn new(root: EntityRef, ids: PartIds, everything: bool) -> Result<Self> {
        let below = root.descendants().into_iter().map(EntityRef::id);
        let mut entities = root.scene().records(&Vec::from_iter([root.id()].into_iter().chain(below)))?;
        entities.retain(|entity| everything || entity.id == root.id() || entity.owner == root.id());
        let owners = entities.iter().map(|entity| (entity.id, entity.owner)).collect();
        Ok(Self { root, ids, entities, owners, everything })
    }

    /// An entity's id in the prefab. A prefab cannot refer to what stays outside.
    fn in_prefab(&self, id: Entity) -> Option<Entity> {
        self.owners.contains_key(&id).then(|| self.ids.in_prefab(id))
    }

    /// A saved entity as the prefab will have it.
    fn for_file(&self, entity: &EntityRecord) -> EntityRecord {
        let mut stored = entity.clone();
        stored.components.retain(|component| !component.derived && component.name != PrefabIds::name());
        expansion::retarget_all(&mut stored, &|id| self.in_prefab(id));
        stored.inside = entity.inside.some().map_or(Entity::NONE, |inside| self.ids.in_prefab(inside));
        if entity.components.iter().any(|component| component.name == Prefab::name()) {
            let numbering = self.ids.nested(entity.id, numbering_of_record(entity));
            stored.components.extend(PrefabIds::new(numbering).map(|ids| ids.to_record()));
        }
        stored
    }

    fn saved_below(&self) -> impl Iterator<Item = &EntityRecord> {
        self.entities[1..].iter().filter(|entity| entity.owner == Entity::NONE)
    }

    /// The saved entities below the root as the prefab will have them. One that lies under a part of a nested instance
    /// names that instance as its parent. `holder` gives the nested instance that one of the root's own parts is in.
    fn saved_for_file(&self, holder: impl Fn(Entity) -> Option<Entity>) -> Vec<EntityRecord> {
        let stored = |entity: &EntityRecord| {
            let mut stored = self.for_file(entity);
            let nested = match self.owners[&entity.parent].some() {
                Some(owner) if owner == self.root.id() => holder(stored.parent),
                owner => owner.and_then(|owner| self.in_prefab(owner)),
            };
            if let Some(nested) = nested {
                stored.inside = std::mem::replace(&mut stored.parent, nested);
            }
            stored
        };
        self.saved_below().map(stored).collect()
    }

    /// The entities that go into the prefab, as changes for an instance's log. The root's own parts are there already.
    fn absorbed(&self) -> impl Iterator<Item = (Entity, &str)> {
        let new = self.entities[1..].iter().filter(|entity| entity.owner != self.root.id());
        new.map(|entity| (entity.id, PrefabWrites::ABSORBED))
    }

    /// Once the file is written: makes the root an instance that looks just as the subtree did.
    fn finish(self, editor: Editor, prefabs: &mut Prefabs, mut prefab: Prefab) -> Result<()> {
        let (root, scene) = (self.root, self.root.scene());
        for entity in self.saved_below().map(|entity| scene.entity(entity.id)) {
            if entity.exists() {
                entity.destroy()?;
            }
        }
        let mut own: Vec<&str> =
            self.entities[0].components.iter().filter(|own| !own.derived).map(|own| &*own.name).collect();
        own.retain(|name| self.everything && !makes_instance(name) && !is_essential(editor, name));
        // One that another requires can go only after that.
        for _ in 0..own.len() {
            own.retain(|name| root.remove_named(name).is_err());
        }
        if self.ids.numbering != numbering_of(root) {
            root.remove::<PrefabIds>()?;
        }
        prefab.applied += 1;
        root.insert(prefab.clone())?;
        prefabs.settle(scene);
        prefabs.follow_files(editor)?;

        let expanded = prefabs.source(editor, scene, &prefab.source)?;
        for mut entity in self.entities {
            let Some(source) = expanded.get(self.ids.in_prefab(entity.id)) else { continue };
            let (is_root, part) = (entity.id == root.id(), expanded.part(editor, self.ids, source));
            entity
                .components
                .retain(|own| !(makes_instance(&own.name) || (is_root && is_essential(editor, &own.name))));
            entity.components.iter_mut().for_each(|own| own.derived |= self.everything);
            let changes = prefab.overrides.entry(source.id.to_string()).or_default();
            note_entity(editor, changes, [&entity, &part], |name| name != NestedPrefab::name())?;
        }
        prefab.overrides.retain(|_, changes| !changes.is_empty());
        root.set(&prefab)?;
        prefabs.followed(scene).models.clear();
        prefabs.derive(editor, root)?;
        prefabs.settle(scene);
        Ok(())
    }
}

/// Writes a prefab's file, unless it would then contain itself.
fn write(editor: Editor, assets: &Path, file: &Path, entities: Vec<EntityRecord>) -> Result<()> {
    let held: BTreeSet<AssetRef> =
        entities.iter().filter_map(component_of::<Prefab>).map(|prefab| prefab.source).collect();
    held.iter().try_for_each(|source| Sources::check_outside(editor, assets, source, file))?;
    editor.write_entities(file, entities)
}

/// Writes a subtree as a prefab, and makes it an instance of that.
pub fn create(editor: Editor, root: EntityRef, file: &Path) -> Result<()> {
    let mut prefabs = Prefabs::current(editor, root.scene())?;
    let (assets, file) = (prefabs.asset_root(editor, root.scene())?, editor.full_path(file)?);
    let ids = PartIds { root: root.id(), root_source: root.id(), numbering: PartNumbering::default() };
    let absorption = AppliedSubtree::new(root, ids, true)?;
    let mut top =
        EntityRecord { parent: Entity::NONE, inside: Entity::NONE, ..absorption.for_file(&absorption.entities[0]) };
    // Where it stands belongs to the instance.
    let pose = top.components.iter_mut().find(|own| own.name == Transform::name());
    pose.and_then(|pose| pose.fields.field_mut("position")).into_iter().for_each(|at| *at = Vec3::ZERO.to_value());
    // If the root is an instance already, its parts become those of a nested one.
    write(editor, &assets, &file, [top].into_iter().chain(absorption.saved_for_file(|_| Some(root.id()))).collect())?;
    let path = mortise_sdk::slashed(file.strip_prefix(&assets).unwrap_or(&file));
    let Prefab { applied, mut writes, .. } = root.get().unwrap_or_default();
    PrefabWrites::append(&mut writes, absorption.absorbed());
    let source = editor.assets().current(&AssetRef::new(path));
    absorption.finish(editor, &mut prefabs, Prefab { source, applied, writes, ..Prefab::default() })
}

/// Moves the overrides that are `chosen`, by source id and key, into the prefab; with `everything`
/// also the components and children that were added.
pub fn apply(
    editor: Editor,
    prefabs: &mut Prefabs,
    instance: &Instance,
    chosen: impl Fn(&str, &str) -> bool,
    everything: bool,
) -> Result<()> {
    let Instance { root, expanded, ids } = instance;
    let (mut prefab, assets) = (root.get::<Prefab>().unwrap_or_default(), prefabs.asset_root(editor, root.scene())?);
    let (path, absorption) =
        (source_files::locate(editor, &assets, &prefab.source), AppliedSubtree::new(*root, *ids, everything)?);

    let (mut kept, mut taken) = (Overrides::new(), BTreeMap::<Entity, Changes>::new());
    for (id, changes) in std::mem::take(&mut prefab.overrides) {
        let source = id.parse().ok().filter(|source| expanded.get(*source).is_some());
        for (key, mut value) in changes {
            // The file's own reference stays where the instance's cannot go.
            let mut can_go = chosen(&id, &key);
            value.visit(&mut |value| {
                let is_outside =
                    matches!(value, Value::Entity(id) if id.some().is_some() && absorption.in_prefab(*id).is_none());
                can_go &= !is_outside || key.ends_with(ADDED);
            });
            match source.filter(|_| can_go) {
                Some(source) => {
                    expansion::retarget(&mut value, &|id| absorption.in_prefab(id));
                    taken.entry(source).or_default().insert(key, value);
                }
                None => drop(kept.entry(id.clone()).or_default().insert(key, value)),
            }
        }
    }
    let adds_components = |own: &ComponentRecord| {
        everything && !own.derived && !makes_instance(&own.name) && !is_essential(editor, &own.name)
    };
    if taken.is_empty()
        && absorption.absorbed().next().is_none()
        && !absorption.entities[0].components.iter().any(adds_components)
    {
        return Ok(());
    }
    let changes = taken.iter().flat_map(|(source, changes)| {
        let below = if changes.contains_key(REMOVED) { expanded.below(*source) } else { Vec::new() };
        let own = changes.keys().map(String::as_str).chain([PrefabWrites::CHANGED]).map(|key| (*source, key));
        own.chain(below.into_iter().map(|below| (below, REMOVED)))
    });
    PrefabWrites::append(&mut prefab.writes, changes.chain(absorption.absorbed()));
    let mut file =
        PrefabFile::new(editor, expansion::rooted(editor.read_entities(&path)?, &expanded.root().name), expanded);
    for (source, changes) in &taken {
        file.apply(*source, changes, |nested| Ok(prefabs.source(editor, root.scene(), nested)?.root().id))?;
    }
    absorption.saved_below().for_each(|saved| file.make_way_for(ids.in_prefab(saved.id)));
    let mut entities = file.into_entities();
    if everything {
        let added = absorption.for_file(&absorption.entities[0]).components.into_iter();
        for component in added.filter(|own| !makes_instance(&own.name) && !is_essential(editor, &own.name)) {
            entities[0].components.retain(|old| old.name != component.name);
            entities[0].components.push(component);
        }
        entities.extend(absorption.saved_for_file(|part| expanded.get(part)?.owner.some()));
        entities = parents_first(entities);
    }
    if entities[0].id == IMPLIED_ROOT && entities[0].components.is_empty() {
        entities.remove(0);
        entities
            .iter_mut()
            .filter(|entity| entity.parent == IMPLIED_ROOT)
            .for_each(|entity| entity.parent = Entity::NONE);
    }
    write(editor, &assets, &path, entities)?;
    absorption.finish(editor, prefabs, Prefab { overrides: kept, ..prefab })
}
