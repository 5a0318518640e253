//! Works out an instance's parts from a prefab and overrides. Nothing here touches a scene.

use crate::overrides::{self, Overrides, REMOVED};
use crate::part_ids::{PrefabIds, numbering_of_record};
use crate::{NestedPrefab, Prefab};
use mortise_sdk::prelude::*;
use mortise_sdk::records::{ComponentRecord, EntityRecord};
use mortise_sdk::{PartIds, PartNumbering};
use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// A prefab with the instances in it expanded: one root, and each entity after its parent. The
/// `owner` of a nested instance's part is that instance.
pub struct Expanded {
    pub entities: Vec<EntityRecord>,
    /// Why a nested instance is empty, if one is.
    pub lack: Option<String>,
    /// The instances in the file itself, each with its numbering.
    pub nested: Vec<(Entity, PartNumbering)>,
    positions: HashMap<Entity, usize>,
    children: OnceCell<HashMap<Entity, Vec<Entity>>>,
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

pub fn component_of<T: Component>(entity: &EntityRecord) -> Option<T> {
    let component = entity.components.iter().find(|component| component.name == T::name())?;
    T::from_value(component.fields.clone()).ok()
}

/// A file's entities under one root.
pub fn rooted(mut entities: Vec<EntityRecord>, name: &str) -> Vec<EntityRecord> {
    if entities.iter().filter(|entity| entity.parent == Entity::NONE).count() != 1 {
        entities.iter_mut().for_each(|entity| entity.parent = entity.parent.some().unwrap_or(IMPLIED_ROOT));
        entities.insert(0, EntityRecord { id: IMPLIED_ROOT, name: name.into(), active: true, ..Default::default() });
    }
    entities
}

/// Drops the parts for which a saved entity stands in. Their children move up, so that they still show.
pub fn leave_out(parts: &mut Vec<EntityRecord>, is_taken: impl Fn(&EntityRecord) -> bool) {
    let mut new_parents = HashMap::new();
    parts.retain_mut(|part| {
        part.parent = new_parents.get(&part.parent).copied().unwrap_or(part.parent);
        let is_taken = is_taken(part);
        new_parents.extend(is_taken.then_some((part.id, part.parent)));
        !is_taken
    });
}

impl Expanded {
    /// `inner` gives the prefab of each instance among the entities, or the reason why that is left empty.
    pub fn new(
        editor: Editor,
        file: Vec<EntityRecord>,
        mut inner: impl FnMut(&AssetRef) -> Result<Result<Rc<Self>, String>>,
    ) -> Result<Self> {
        let (mut entities, mut positions, mut lack, mut nested) = (Vec::new(), HashMap::new(), None, Vec::new());
        let saved: HashSet<Entity> = file.iter().map(|entity| entity.id).collect();
        for mut entity in file {
            let mut parts = Vec::new();
            if positions.contains_key(&entity.inside) {
                entity.parent = entity.inside;
            }
            if let Some(Prefab { source, overrides, .. }) = component_of(&entity) {
                let numbering = numbering_of_record(&entity);
                nested.push((entity.id, numbering));
                entity.components.retain(|own| {
                    ![Prefab::name(), PrefabIds::name(), NestedPrefab::name()].contains(&own.name.as_str())
                });
                entity.components.push(NestedPrefab { source: source.clone() }.to_record());
                match inner(&source)? {
                    Ok(inner) => {
                        let root;
                        (root, parts) = inner.instance(editor, inner.ids(entity.id, numbering), &overrides);
                        let is_new =
                            |given: &ComponentRecord| entity.components.iter().all(|own| own.name != given.name);
                        entity.components.extend(root.components.into_iter().filter(is_new).collect::<Vec<_>>());
                        lack = lack.or(inner.lack.clone());
                    }
                    Err(reason) => lack = Some(reason),
                }
            }
            leave_out(&mut parts, |part| saved.contains(&part.id) || positions.contains_key(&part.id));
            for entity in [EntityRecord { inside: Entity::NONE, ..entity }].into_iter().chain(parts) {
                positions.insert(entity.id, entities.len());
                entities.push(entity);
            }
        }
        Ok(Self { entities, lack, nested, positions, children: OnceCell::new() })
    }

    pub fn root(&self) -> &EntityRecord {
        &self.entities[0]
    }

    pub fn get(&self, source: Entity) -> Option<&EntityRecord> {
        self.positions.get(&source).map(|position| &self.entities[*position])
    }

    /// Where an entity is in the hierarchy's order.
    pub fn position(&self, source: Entity) -> Option<usize> {
        self.positions.get(&source).copied()
    }

    pub fn children(&self, source: Entity) -> &[Entity] {
        let children = self.children.get_or_init(|| {
            let mut children: HashMap<Entity, Vec<Entity>> = HashMap::new();
            self.entities.iter().for_each(|entity| children.entry(entity.parent).or_default().push(entity.id));
            children
        });
        children.get(&source).map_or(&[], Vec::as_slice)
    }

    /// The ids of all that lies below one of its entities.
    pub fn below(&self, source: Entity) -> Vec<Entity> {
        let (mut below, mut waiting) = (Vec::new(), vec![source]);
        while let Some(own) = waiting.pop().map(|parent| self.children(parent)) {
            below.extend(own);
            waiting.extend(own);
        }
        below
    }

    /// The ids of the instance with this root.
    pub fn ids(&self, root: Entity, numbering: PartNumbering) -> PartIds {
        PartIds { root, root_source: self.root().id, numbering }
    }

    /// One of its entities as an instance has it before any override. An instance's root has its
    /// own essential components, such as its pose.
    pub fn part(&self, editor: Editor, ids: PartIds, source: &EntityRecord) -> EntityRecord {
        let mut part = EntityRecord { owner: ids.root, ..source.clone() };
        retarget_all(&mut part, &|id| Some(ids.in_instance(id)));
        part.components.iter_mut().for_each(|component| component.derived = true);
        if part.id == ids.root {
            part.components.retain(|component| !is_essential(editor, &component.name));
        }
        part
    }

    /// What an instance gets: components for the root itself, and its parts.
    pub fn instance(&self, editor: Editor, ids: PartIds, overrides: &Overrides) -> (EntityRecord, Vec<EntityRecord>) {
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
            let mut part = self.part(editor, ids, source);
            changes.inspect(|changes| overrides::apply_all(editor, &mut part, changes));
            parts.push(part);
        }
        (parts.remove(0), parts)
    }
}

pub fn is_essential(editor: Editor, component: &str) -> bool {
    editor.component_types().iter().any(|known| known.info.essential && known.id == component)
}
