//! Moves what an instance has of its own into its prefab's file.

use crate::expansion::{self, Expanded, IMPLIED_ROOT, is_essential, prefab_of, record_of};
use crate::following::Prefabs;
use crate::overrides::{self, ADDED, Overrides, REMOVED};
use crate::sources::{self, Sources};
use crate::{NestedPrefab, Prefab};
use mortise_sdk::prelude::*;
use mortise_sdk::records::EntityRecord;
use std::collections::{HashMap, HashSet};
use std::path::Path;

/// A subtree on its way into a prefab.
struct Absorption {
    root: EntityRef,
    /// As they were, in hierarchy order.
    entities: Vec<EntityRecord>,
    /// Each one's id in the prefab.
    ids: HashMap<Entity, Entity>,
}

impl Absorption {
    /// With `everything`, the saved entities below the root go too. Their ids in the prefab are
    /// those from which their present ones are derived, so references to them stay good.
    fn new(root: EntityRef, root_in_file: Entity, parts_owner: Option<Entity>, everything: bool) -> Result<Self> {
        let below = root.descendants().into_iter().map(EntityRef::id);
        let mut entities = root.scene().records(&Vec::from_iter([root.id()].into_iter().chain(below)))?;
        entities.retain(|entity| everything || entity.id == root.id() || entity.owner == root.id());
        let mut ids = HashMap::from([(root.id(), root_in_file)]);
        for EntityRecord { id, owner, .. } in &entities[1..] {
            let in_file = match owner.some() {
                Some(owner) if Some(owner) != parts_owner => ids[&owner].derived(owner.source_of(*id)),
                _ => root.id().source_of(*id),
            };
            ids.insert(*id, in_file);
        }
        Ok(Self { root, entities, ids })
    }

    /// A saved entity as the prefab will have it. It cannot refer to what stays outside.
    fn for_file(&self, entity: &EntityRecord) -> EntityRecord {
        let mut entity = entity.clone();
        entity.components.retain(|component| !component.derived);
        let (parent, inside) = (entity.parent, entity.inside);
        expansion::retarget_all(&mut entity, &|id| self.ids.get(&id).copied());
        if inside != Entity::NONE {
            entity.inside = entity.parent.derived(parent.source_of(inside));
        }
        entity
    }

    /// Appends the saved entities below the root. One under a nested instance's part names that.
    fn append_saved(&self, file: &mut Vec<EntityRecord>, owner_in_file: impl Fn(Entity) -> Option<Entity>) {
        let owners: HashMap<Entity, Entity> =
            self.entities.iter().filter_map(|part| Some((self.ids[&part.id], *self.ids.get(&part.owner)?))).collect();
        for entity in self.entities[1..].iter().filter(|entity| entity.owner == Entity::NONE) {
            let mut entity = self.for_file(entity);
            let in_file = file.iter().rev().any(|other| other.id == entity.parent);
            if let Some(owner) =
                owner_in_file(entity.parent).or(owners.get(&entity.parent).copied()).filter(|_| !in_file)
            {
                entity.inside = std::mem::replace(&mut entity.parent, owner);
            }
            file.push(entity);
        }
    }

    /// Once the file is written: makes the root an instance that looks just as the subtree did.
    fn finish(mut self, editor: Editor, prefabs: &mut Prefabs, mut prefab: Prefab, everything: bool) -> Result<()> {
        let (root, scene) = (self.root, self.root.scene());
        for entity in self.entities[1..]
            .iter()
            .filter(|entity| entity.owner == Entity::NONE)
            .map(|entity| scene.entity(entity.id))
        {
            if entity.exists() {
                entity.destroy()?;
            }
        }
        let mut own: Vec<&str> =
            self.entities[0].components.iter().filter(|own| !own.derived).map(|own| &*own.name).collect();
        own.retain(|name| everything && *name != Prefab::name() && !is_essential(editor, name));
        // One that another requires can go only after that.
        for _ in 0..own.len() {
            own.retain(|name| root.remove_named(name).is_err());
        }
        root.insert(prefab.clone())?;
        prefabs.read_again(editor)?;

        let expanded = prefabs.source(editor, scene, &prefab.source)?;
        let moved: HashMap<Entity, Entity> = self
            .ids
            .iter()
            .map(|(old, in_file)| (*old, expanded.id_in(root.id(), *in_file)))
            .filter(|(old, new)| old != new)
            .collect();
        let follow = |id: Entity| Some(moved.get(&id).copied().unwrap_or(id));
        for entity in &mut self.entities {
            let (is_root, source) = (entity.id == root.id(), expanded.get(self.ids[&entity.id]));
            let Some(part) = source.map(|source| expanded.part(editor, root.id(), source)) else { continue };
            expansion::retarget_all(entity, &follow);
            let is_kept = |name: &str| name == NestedPrefab::name() || (is_root && !everything && root.has_named(name));
            entity.components.retain(|own| own.name != Prefab::name() && !(is_root && is_essential(editor, &own.name)));
            entity.components.iter_mut().for_each(|own| own.derived |= everything);
            let lacking = part
                .components
                .iter()
                .filter(|given| is_kept(&given.name) && entity.components.iter().all(|own| own.name != given.name));
            entity.components.extend(lacking.cloned().collect::<Vec<_>>());
            let changes = prefab.overrides.entry(expanded.source_id(root.id(), part.id).to_string()).or_default();
            overrides::note_entity(editor, changes, entity, &part, is_root);
        }
        prefab.overrides.retain(|_, changes| !changes.is_empty());
        root.set(&prefab)?;
        prefabs.forget_models(scene);
        prefabs.derive(editor, root)?;
        prefabs.settle(scene);
        redirect(scene, &moved)
    }
}

/// Has the whole scene's references follow entities whose ids have changed.
fn redirect(scene: Scene, moved: &HashMap<Entity, Entity>) -> Result<()> {
    let all = if moved.is_empty() { Vec::new() } else { scene.all().into_iter().map(EntityRef::id).collect() };
    for block in all.chunks(4096) {
        for entity in scene.records(block)? {
            for component in entity.components.into_iter().filter(|own| !own.derived && own.schema.is_empty()) {
                let Value::Struct(fields) = component.fields else { continue };
                for (name, old) in fields {
                    let mut new = old.clone();
                    expansion::retarget(&mut new, &|id| Some(moved.get(&id).copied().unwrap_or(id)));
                    if new != old
                        && scene.entity(entity.id).value(&component.name).is_ok_and(|all| all.field(&name).is_some())
                    {
                        scene.entity(entity.id).set_value(&component.name, &Value::fields([(&*name, new)]))?;
                    }
                }
            }
        }
    }
    Ok(())
}

fn check_outside(editor: Editor, assets: &Path, entities: &[EntityRecord], file: &Path) -> Result<()> {
    let held: HashSet<AssetRef> = entities.iter().filter_map(prefab_of).map(|prefab| prefab.source).collect();
    held.iter().try_for_each(|source| Sources::check_outside(editor, assets, source, file))
}

/// Writes a subtree as a prefab, and makes it an instance of that.
pub fn create(editor: Editor, root: EntityRef, file: &Path) -> Result<()> {
    let mut prefabs = Prefabs::current(editor, root.scene())?;
    let (absorption, assets) =
        (Absorption::new(root, root.id(), None, true)?, prefabs.asset_root(editor, root.scene())?);
    let mut entities = vec![EntityRecord {
        parent: Entity::NONE,
        inside: Entity::NONE,
        ..absorption.for_file(&absorption.entities[0])
    }];
    absorption.append_saved(&mut entities, |_| None);
    check_outside(editor, &assets, &entities, file)?;
    editor.write_entities(file, entities)?;
    let file = dunce::canonicalize(file)?;
    let path = mortise_sdk::slashed(file.strip_prefix(&assets).unwrap_or(&file));
    let (source, applied) = (editor.assets().current(&AssetRef::new(path)), prefabs.rewrites.latest(root));
    absorption.finish(editor, &mut prefabs, Prefab { source, applied, ..Prefab::default() }, true)
}

/// Makes one override a fact of the file, whose entities these are.
fn apply_one(
    editor: Editor,
    file: &mut Vec<EntityRecord>,
    expanded: &Expanded,
    inner_root: &mut dyn FnMut(&Prefab) -> Option<Entity>,
    (id, key, value): (Entity, &str, &Value),
) {
    let holder = expanded.get(id).and_then(|part| part.owner.some()).unwrap_or(id);
    let Some(entity) = file.iter_mut().find(|entity| entity.id == holder) else { return };
    let component = key.split_once('/').map(|(component, _)| component);
    let is_own = holder == id
        && (key.ends_with(ADDED) || component.is_none_or(|name| entity.components.iter().any(|own| own.name == name)));
    if let (false, Some(mut nested)) = (is_own, prefab_of(entity)) {
        let Some(inner) = (if holder == id { inner_root(&nested) } else { Some(holder.source_of(id)) }) else { return };
        let changes = nested.overrides.entry(inner.to_string()).or_default();
        changes.retain(|other, _| !overrides::is_within(other, key));
        changes.insert(key.into(), value.clone());
        entity.components.retain(|own| own.name != Prefab::name());
        entity.components.push(record_of(&nested));
    } else if key == REMOVED {
        let mut gone = HashSet::from([id]);
        file.retain(|entity| !(gone.contains(&entity.id) || (gone.contains(&entity.parent) && gone.insert(entity.id))));
    } else {
        overrides::apply(entity, &overrides::current_key(editor, key), value);
    }
}

/// Moves the overrides that are `chosen`, by source id and key, into the prefab; with `everything`
/// also the components and children that were added.
pub fn apply(editor: Editor, root: EntityRef, chosen: impl Fn(&str, &str) -> bool, everything: bool) -> Result<()> {
    let (scene, mut prefabs) = (root.scene(), Prefabs::current(editor, root.scene())?);
    let mut prefab =
        root.get::<Prefab>().ok_or_else(|| failure!("{:?} is not an instance of a prefab", root.name()))?;
    let (expanded, assets) = (prefabs.source(editor, scene, &prefab.source)?, prefabs.asset_root(editor, scene)?);
    let file = sources::locate(editor, &assets, &prefab.source);
    let absorption = Absorption::new(root, expanded.root().id, Some(root.id()), everything)?;
    let (before, mut entities) =
        (std::fs::read_to_string(&file)?, expansion::rooted(editor.read_entities(&file)?, &expanded.root().name));

    let (mut kept, mut taken) = (Overrides::new(), Vec::new());
    for (id, changes) in std::mem::take(&mut prefab.overrides) {
        for (key, mut value) in changes {
            // The file's own reference stays where the instance's cannot go.
            let mut can_go = chosen(&id, &key);
            value.visit_mut(&mut |value| {
                let is_outside =
                    matches!(value, Value::Entity(id) if id.some().is_some() && !absorption.ids.contains_key(id));
                can_go &= !is_outside || key.ends_with(ADDED);
            });
            match id.parse().ok().filter(|source| can_go && expanded.get(*source).is_some()) {
                Some(source) => {
                    expansion::retarget(&mut value, &|id| absorption.ids.get(&id).copied());
                    taken.push((source, key, value));
                }
                None => drop(kept.entry(id.clone()).or_default().insert(key, value)),
            }
        }
    }
    taken.sort_by_key(|(_, key, _)| !key.ends_with(ADDED));
    let mut inner_root = |nested: &Prefab| Some(prefabs.source(editor, scene, &nested.source).ok()?.root().id);
    taken
        .iter()
        .for_each(|(id, key, value)| apply_one(editor, &mut entities, &expanded, &mut inner_root, (*id, key, value)));
    if everything {
        let added = absorption.for_file(&absorption.entities[0]).components.into_iter();
        for component in added.filter(|own| own.name != Prefab::name() && !is_essential(editor, &own.name)) {
            entities[0].components.retain(|old| old.name != component.name);
            entities[0].components.push(component);
        }
        absorption.append_saved(&mut entities, |part| expanded.get(part)?.owner.some());
    }
    if entities[0].id == IMPLIED_ROOT && entities[0].components.is_empty() {
        entities.remove(0);
        entities
            .iter_mut()
            .filter(|entity| entity.parent == IMPLIED_ROOT)
            .for_each(|entity| entity.parent = Entity::NONE);
    }
    check_outside(editor, &assets, &entities, &file)?;
    editor.write_entities(&file, entities)?;

    let after = std::fs::read_to_string(&file)?;
    let number = prefabs.rewrites.record(root, file.to_string_lossy().into_owned(), before, after);
    absorption.finish(editor, &mut prefabs, Prefab { overrides: kept, applied: number, ..prefab }, everything)
}
