//! Works out an instance's parts from a prefab and overrides. Nothing here touches a scene.

use crate::overrides::{self, Overrides, REMOVED};
use crate::{NestedPrefab, Prefab};
use mortise_sdk::prelude::*;
use mortise_sdk::records::{ComponentRecord, EntityRecord};
use std::collections::{HashMap, HashSet};

/// A prefab with the instances in it expanded: one root, and each entity after its parent. The
/// `owner` of a nested instance's part is that instance.
pub struct Expanded {
    pub entities: Vec<EntityRecord>,
    positions: HashMap<Entity, usize>,
}

/// The id that stands for the root of a file that has none, or several.
pub const IMPLIED_ROOT: Entity = Entity([0xff; 16]);

/// Changes each reference to an entity. One for which there is no new id is cleared.
pub fn retarget(value: &mut Value, new_id: &impl Fn(Entity) -> Option<Entity>) {
    value.visit_mut(&mut |value| match value {
        Value::Some(inner) if matches!(**inner, Value::Entity(id) if id != Entity::NONE && new_id(id).is_none()) => {
            *value = Value::None;
        }
        Value::Entity(id) if *id != Entity::NONE => *id = new_id(*id).unwrap_or_default(),
        _ => {}
    });
}

pub fn retarget_all(entity: &mut EntityRecord, new_id: &impl Fn(Entity) -> Option<Entity>) {
    for id in [&mut entity.id, &mut entity.parent, &mut entity.inside] {
        *id = id.some().and_then(new_id).unwrap_or_default();
    }
    entity.components.iter_mut().for_each(|component| retarget(&mut component.fields, new_id));
}

pub fn prefab_of(entity: &EntityRecord) -> Option<Prefab> {
    let component = entity.components.iter().find(|component| component.name == Prefab::name())?;
    Prefab::from_value(component.fields.clone()).ok()
}

pub fn record_of<T: Component>(component: &T) -> ComponentRecord {
    ComponentRecord { name: T::name().into(), enabled: true, fields: component.to_value(), ..Default::default() }
}

/// A file's entities under one root.
pub fn rooted(mut entities: Vec<EntityRecord>, name: &str) -> Vec<EntityRecord> {
    if entities.iter().filter(|entity| entity.parent == Entity::NONE).count() != 1 {
        entities.iter_mut().for_each(|entity| entity.parent = entity.parent.some().unwrap_or(IMPLIED_ROOT));
        entities.insert(0, EntityRecord { id: IMPLIED_ROOT, name: name.into(), active: true, ..Default::default() });
    }
    entities
}

impl Expanded {
    /// `inner` gives the prefab of each instance among the entities, or none if that is missing.
    pub fn new(
        editor: Editor,
        file: Vec<EntityRecord>,
        mut inner: impl FnMut(&AssetRef) -> Result<Option<std::rc::Rc<Self>>>,
    ) -> Result<Self> {
        let (mut entities, mut positions) = (Vec::new(), HashMap::new());
        for mut entity in file {
            let mut parts = Vec::new();
            if positions.contains_key(&entity.inside) {
                entity.parent = entity.inside;
            }
            if let Some(Prefab { source, overrides, .. }) = prefab_of(&entity) {
                entity.components.retain(|own| own.name != Prefab::name() && own.name != NestedPrefab::name());
                entity.components.push(record_of(&NestedPrefab { source: source.clone() }));
                if let Some(inner) = inner(&source)? {
                    let root;
                    (root, parts) = inner.instance(editor, entity.id, &overrides);
                    let is_new = |given: &ComponentRecord| entity.components.iter().all(|own| own.name != given.name);
                    entity.components.extend(root.components.into_iter().filter(is_new).collect::<Vec<_>>());
                }
            }
            for entity in [EntityRecord { inside: Entity::NONE, ..entity }].into_iter().chain(parts) {
                positions.insert(entity.id, entities.len());
                entities.push(entity);
            }
        }
        Ok(Self { entities, positions })
    }

    pub fn root(&self) -> &EntityRecord {
        &self.entities[0]
    }

    pub fn get(&self, source: Entity) -> Option<&EntityRecord> {
        self.positions.get(&source).map(|position| &self.entities[*position])
    }

    /// The id that one of its entities has in the instance with this root.
    pub fn id_in(&self, root: Entity, source: Entity) -> Entity {
        if source == self.root().id { root } else { root.derived(source) }
    }

    /// The inverse of [`Expanded::id_in`].
    pub fn source_id(&self, root: Entity, id: Entity) -> Entity {
        if id == root { self.root().id } else { root.source_of(id) }
    }

    /// One of its entities as an instance has it before any override. An instance's root has its
    /// own essential components, such as its pose.
    pub fn part(&self, editor: Editor, root: Entity, source: &EntityRecord) -> EntityRecord {
        let mut part = EntityRecord { owner: root, ..source.clone() };
        retarget_all(&mut part, &|id| Some(self.id_in(root, id)));
        part.components.iter_mut().for_each(|component| component.derived = true);
        if part.id == root {
            part.components.retain(|component| !is_essential(editor, &component.name));
        }
        part
    }

    /// What the instance with this root gets: components for the root itself, and its parts.
    pub fn instance(&self, editor: Editor, root: Entity, overrides: &Overrides) -> (EntityRecord, Vec<EntityRecord>) {
        let by_id: HashMap<Entity, _> =
            overrides.iter().filter_map(|(id, changes)| Some((id.parse().ok()?, changes))).collect();
        let (mut parts, mut removed) = (Vec::with_capacity(self.entities.len()), HashSet::new());
        for source in &self.entities {
            let changes = by_id.get(&source.id);
            if removed.contains(&source.parent)
                || (!parts.is_empty() && changes.is_some_and(|own| own.contains_key(REMOVED)))
            {
                removed.insert(source.id);
                continue;
            }
            let mut part = self.part(editor, root, source);
            changes.inspect(|changes| overrides::apply_all(editor, &mut part, changes));
            parts.push(part);
        }
        (parts.remove(0), parts)
    }
}

pub fn is_essential(editor: Editor, component: &str) -> bool {
    editor.component_types().iter().any(|known| known.info.essential && known.id == component)
}
