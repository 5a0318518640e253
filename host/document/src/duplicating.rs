//! Pasting and duplicating: subtrees get new ids, and references among them follow.

use super::edits::{check_depth, new_id};
use super::ops::{Op, Snapshot};
use super::{Contents, Document};
use mortise_value::{Entity, Result, Value};
use rustc_hash::FxHashMap;

/// A subtree in hierarchy order, and the sibling that it goes before.
type Subtree = (Vec<Snapshot>, Entity);

impl Document {
    /// Adds entities under `parent`, and gives their roots. They get new ids, unless they are to `keep_ids` and all of
    /// those are free.
    pub fn paste(&mut self, contents: Contents, parent: Entity, keep_ids: bool) -> Result<Vec<Entity>> {
        self.check_parent(parent)?;
        let keep_ids = keep_ids && !contents.entities.iter().any(|entity| self.exists(entity.id));
        let mut depths = FxHashMap::from_iter([(Entity::NONE, self.node(parent).depth)]);
        let mut subtrees: Vec<Subtree> = Vec::new();
        for entity in contents.entities {
            let depth = depths[&entity.parent] + 1;
            check_depth(&entity.name, depth)?;
            depths.insert(entity.id, depth);
            match subtrees.last_mut() {
                Some((subtree, _)) if entity.parent != Entity::NONE => subtree.push(entity),
                _ => subtrees.push((vec![Snapshot { parent, inside: Entity::NONE, ..entity }], Entity::NONE)),
            }
        }
        self.note_schemas(contents.schemas);
        if !keep_ids {
            return self.insert_copies(subtrees);
        }
        let insert = |(mut entities, before): Subtree| {
            // A part that was cut out of its instance is no longer derived, wherever it lands.
            let (top, left) = (entities[0].id, entities[0].owner);
            entities
                .iter_mut()
                .filter(|entity| left != Entity::NONE && entity.owner == left)
                .for_each(Snapshot::make_ordinary);
            self.record(Op::Insert { entities, before }).map(|()| top)
        };
        subtrees.into_iter().map(insert).collect()
    }

    /// Copies subtrees, each next to its original, and gives the copies' roots.
    pub fn duplicate(&mut self, entities: &[Entity]) -> Result<Vec<Entity>> {
        entities.iter().try_for_each(|entity| self.check(*entity))?;
        let copy = |top: Entity| {
            (self.slots(top).map(|slot| self.snapshot_at(slot)).collect(), self.past_derived(self.next(top)))
        };
        self.insert_copies(self.outermost(entities).into_iter().map(copy).collect())
    }

    fn insert_copies(&mut self, mut subtrees: Vec<Subtree>) -> Result<Vec<Entity>> {
        // Only the ids that something refers to are looked up later, which keeps this map small.
        let mut referred: FxHashMap<Entity, Entity> = FxHashMap::default();
        for row in subtrees.iter().flat_map(|(subtree, _)| subtree).flat_map(|entity| &entity.rows) {
            row.view().holds(|value| {
                referred.extend(target(value).map(|entity| (entity, entity)));
                false
            });
        }
        subtrees.iter_mut().for_each(|(subtree, _)| renumber(subtree, &mut referred));
        let mut roots = Vec::with_capacity(subtrees.len());
        for (mut entities, before) in subtrees {
            if !referred.is_empty() {
                retarget(&mut entities, |entity| referred[&entity]);
            }
            roots.push(entities[0].id);
            self.record(Op::Insert { entities, before })?;
        }
        Ok(roots)
    }
}

/// Changes each reference that these entities hold.
pub(super) fn retarget(entities: &mut [Snapshot], new_id: impl Fn(Entity) -> Entity) {
    let is_moved = |value: &Value| target(value).is_some_and(|entity| new_id(entity) != entity);
    let mut follow = |value: &mut Value| {
        if let Some(entity) = target(value) {
            *value = Value::Entity(new_id(entity));
        }
    };
    for row in entities.iter_mut().flat_map(|entity| &mut entity.rows).filter(|row| row.view().holds(is_moved)) {
        *row = row.with_each_value(&mut follow);
    }
}

fn target(value: &Value) -> Option<Entity> {
    if let Value::Entity(entity) = value { entity.some() } else { None }
}

/// Gives a subtree new ids, and notes those of the entities that are referred to. A derived entity
/// gets the id that its new owner would give it; without its owner it becomes an ordinary one.
fn renumber(subtree: &mut [Snapshot], referred: &mut FxHashMap<Entity, Entity>) {
    // The old and new id of each ancestor of the entity at hand, and of its owner if that is copied too.
    let mut above: Vec<([Entity; 2], Option<[Entity; 2]>)> = Vec::new();
    for entity in subtree {
        while above.last().is_some_and(|([old, _], _)| *old != entity.parent) {
            above.pop();
        }
        let parent = above.last().copied();
        let owner = parent.map(|(ids, owner)| owner.unwrap_or(ids)).filter(|[old, _]| *old == entity.owner);
        let id = owner.map_or_else(new_id, |[old, new]| new.derived(old.source_of(entity.id)));
        match owner {
            Some([_, new]) => entity.owner = new,
            None if entity.owner != Entity::NONE => entity.make_ordinary(),
            None => {}
        }
        if let Some(([old, new], _)) = parent {
            entity.parent = new;
            if let Some(inside) = entity.inside.some() {
                entity.inside = new.derived(old.source_of(inside));
                referred.entry(inside).and_modify(|new| *new = entity.inside);
            }
        }
        if let Some(new) = referred.get_mut(&entity.id) {
            *new = id;
        }
        above.push(([std::mem::replace(&mut entity.id, id), id], owner));
    }
}
