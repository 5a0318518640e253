//! Writes an instance's overrides into the entities of its prefab's file.

use crate::Prefab;
use crate::expansion::{Expanded, component_of};
use crate::overrides::{self, ADDED, Changes, REMOVED, remove_within};
use crate::part_ids::numbering_of_record;
use mortise_sdk::PartIds;
use mortise_sdk::prelude::*;
use mortise_sdk::records::EntityRecord;
use std::collections::{HashMap, HashSet};

pub struct PrefabFile<'a> {
    editor: Editor,
    entities: Vec<EntityRecord>,
    places: HashMap<Entity, usize>,
    /// The same file with its nested instances expanded.
    expanded: &'a Expanded,
    /// The new component of each nested instance whose overrides have changed.
    nested: HashMap<Entity, Prefab>,
    removed: HashSet<Entity>,
}

impl<'a> PrefabFile<'a> {
    pub fn new(editor: Editor, entities: Vec<EntityRecord>, expanded: &'a Expanded) -> Self {
        let places = entities.iter().map(|entity| entity.id).zip(0..).collect();
        Self { editor, entities, places, expanded, nested: HashMap::new(), removed: HashSet::new() }
    }

    /// Removes one of the file's own entities, and all that lies below it.
    fn remove(&mut self, id: Entity) {
        if self.expanded.get(id).is_some() && self.removed.insert(id) {
            self.removed.extend(self.expanded.below(id));
        }
    }

    /// Removes an entity for which a saved one stands in. Its children stay, for that one to take over.
    pub fn make_way_for(&mut self, id: Entity) {
        self.removed.insert(id);
    }

    /// Applies one entity's overrides. Those of a nested instance's part become that instance's overrides.
    /// `root_of` gives the id of a prefab's root.
    pub fn apply(
        &mut self,
        id: Entity,
        changes: &Changes,
        root_of: impl FnOnce(&AssetRef) -> Result<Entity>,
    ) -> Result<()> {
        let changes = overrides::with_current_keys(self.editor, changes);
        if changes.contains_key(REMOVED) {
            self.remove(id);
        }
        let holder = self.expanded.get(id).and_then(|part| part.owner.some()).unwrap_or(id);
        let Some(entity) = self.places.get(&holder).map(|place| &mut self.entities[*place]) else { return Ok(()) };
        let is_instance = entity.components.iter().any(|own| own.name == Prefab::name());
        let has_own = |name: &str| {
            changes.contains_key(&format!("{name}/{ADDED}")) || entity.components.iter().any(|own| own.name == name)
        };
        let is_own =
            |key: &String| holder == id && (!is_instance || key.split_once('/').is_none_or(|(name, _)| has_own(name)));
        let (own, inner): (Changes, Changes) = changes.clone().into_iter().partition(|(key, _)| is_own(key));
        overrides::apply_all(self.editor, entity, &own);
        if inner.is_empty() {
            return Ok(());
        }
        let nested = self.nested.entry(holder).or_insert_with(|| component_of(entity).unwrap_or_default());
        let ids =
            PartIds { root: holder, root_source: root_of(&nested.source)?, numbering: numbering_of_record(entity) };
        let earlier = nested.overrides.entry(ids.in_prefab(id).to_string()).or_default();
        for (key, value) in inner {
            match key.split_once('/') {
                // These two take each other back.
                Some((name, ADDED)) if earlier.remove(&format!("{name}/{REMOVED}")).is_some() => {}
                Some((name, REMOVED)) => {
                    let was_added = earlier.contains_key(&format!("{name}/{ADDED}"));
                    remove_within(earlier, name);
                    earlier.extend((!was_added).then_some((key, value)));
                }
                None if key == REMOVED => {
                    let is_nested = |below: &Entity| self.expanded.get(*below).is_some_and(|part| part.owner == holder);
                    let below = self.expanded.below(id).into_iter().filter(is_nested);
                    earlier.insert(key, overrides::removal(below.map(|below| ids.in_prefab(below))));
                }
                _ => {
                    remove_within(earlier, &key);
                    earlier.insert(key, value);
                }
            }
        }
        Ok(())
    }

    pub fn into_entities(mut self) -> Vec<EntityRecord> {
        for (holder, mut prefab) in self.nested {
            prefab.overrides.retain(|_, changes| !changes.is_empty());
            let components = self.entities[self.places[&holder]].components.iter_mut();
            components.filter(|own| own.name == Prefab::name()).for_each(|own| own.fields = prefab.to_record().fields);
        }
        self.entities.retain(|entity| !self.removed.contains(&entity.id));
        self.entities
    }
}

/// The same entities, each after its parent. Any that have no way up to the root come last.
pub fn parents_first(entities: Vec<EntityRecord>) -> Vec<EntityRecord> {
    let (mut children, mut sorted) = (HashMap::<Entity, Vec<EntityRecord>>::new(), Vec::new());
    entities.into_iter().rev().for_each(|entity| children.entry(entity.parent).or_default().push(entity));
    let mut waiting = children.remove(&Entity::NONE).unwrap_or_default();
    while let Some(entity) = waiting.pop() {
        waiting.extend(children.remove(&entity.id).unwrap_or_default());
        sorted.push(entity);
    }
    sorted.into_iter().chain(children.into_values().flatten()).collect()
}
