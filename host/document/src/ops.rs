//! The six changes that a document can undergo. Applying one gives its inverse.
//!
//! They name entities by UUID and types by name, and are checked before they get here.

use super::Document;
use super::pages::Slot;
use super::row::{Row, RowView};
use super::tree::{Node, TOP};
use super::variable_fields::VariableFields;
use mortise_plugin_api::scene::ChangeKind;
use mortise_value::{Entity, Name};

/// An entity outside any document.
#[derive(Clone, Default)]
pub struct Snapshot {
    pub id: Entity,
    pub name: Name,
    pub parent: Entity,
    pub active: bool,
    pub rows: Vec<Row>,
    /// For a derived entity, the saved ancestor whose plugin made it.
    pub owner: Entity,
    /// The derived entity below `parent` that it belongs under, while that is missing.
    pub inside: Entity,
}

#[derive(Clone)]
pub enum Op {
    /// A subtree in hierarchy order, whose top goes before the sibling `before`.
    Insert {
        entities: Vec<Snapshot>,
        before: Entity,
    },
    Delete(Entity),
    Rename(Entity, Name),
    Activate(Entity, bool),
    Place {
        entity: Entity,
        parent: Entity,
        before: Entity,
    },
    /// Adds, changes or removes a component.
    Set(Entity, &'static str, Option<Row>),
}

impl Document {
    /// An entity without its components of derived types.
    pub fn snapshot(&self, id: Entity) -> Snapshot {
        self.snapshot_at(self.slot(id))
    }

    pub(super) fn snapshot_at(&self, slot: Slot) -> Snapshot {
        let &Node { id, ref name, parent, active, owner, .. } = self.at(slot);
        let views = self.views_at(slot).filter(|row| !row.layout.is_derived());
        let mut rows = Vec::with_capacity(views.clone().count());
        rows.extend(views.map(RowView::to_row));
        Snapshot { id, name: name.clone(), parent, active, rows, owner, inside: self.inside(id) }
    }

    pub(super) fn insert(&mut self, entity: Snapshot, before: Entity) -> Slot {
        let (id, inside) = (entity.id, entity.inside);
        let slot = self.seat(self.slot(entity.parent), self.slot(before), entity);
        self.index.insert(id, slot);
        self.lodge(id, inside);
        slot
    }

    /// Those that follow their parent in hierarchy order need no index to find it. They are left in
    /// `unindexed`, which must go into the index before anything but another insertion.
    fn insert_subtree(
        &mut self,
        entities: Vec<Snapshot>,
        mut before: Entity,
        unindexed: &mut Vec<(Entity, Slot)>,
    ) -> Op {
        let (top, mut last) = (entities[0].id, TOP);
        for entity in entities {
            let above = self.upward(last).find(|slot| self.at(*slot).id == entity.parent);
            if let Some(above) = above.filter(|_| entity.inside == Entity::NONE) {
                last = self.seat(above, TOP, entity);
                unindexed.push((self.at(last).id, last));
                continue;
            }
            if self.index.get(entity.parent).and(self.index.get(before)).is_none() {
                self.index.insert_all(unindexed);
            }
            last = self.insert(entity, std::mem::take(&mut before));
        }
        Op::Delete(top)
    }

    /// Applies a step's operations from the last to the first, and gives their inverses.
    pub(super) fn replay(&mut self, ops: Vec<Op>) -> Vec<Op> {
        let (mut inverses, mut unindexed) = (Vec::with_capacity(ops.len()), Vec::new());
        for op in ops.into_iter().rev() {
            match op {
                Op::Insert { entities, before } if !self.missing.ever => {
                    inverses.push(self.insert_subtree(entities, before, &mut unindexed));
                }
                op => {
                    self.index.insert_all(&mut unindexed);
                    inverses.extend(self.revised(op).map(|op| self.apply(op)));
                }
            }
        }
        self.index.insert_all(&mut unindexed);
        inverses
    }

    /// Gives an entity its slot, its place and its components.
    fn seat(&mut self, above: Slot, next: Slot, mut entity: Snapshot) -> Slot {
        // A derived entity is an ordinary one anywhere but below its owner.
        if entity.owner != Entity::NONE && entity.owner != self.at(above).owner.some().unwrap_or(entity.parent) {
            entity.make_ordinary();
        }
        let Snapshot { id, name, active, rows, owner, .. } = entity;
        let slot = self.occupy(Node { id, name: name.clone(), active, owner, ..Node::default() });
        self.names.note(&name, slot, 1);
        self.link(slot, above, next);
        self.changes.push(ChangeKind::CREATED, id, "");
        for row in rows {
            self.changes.push(ChangeKind::COMPONENT_ADDED, id, row.layout.name);
            self.put(slot, row);
        }
        slot
    }

    fn delete(&mut self, top: Entity) -> Op {
        let (seats, before) = (Vec::from_iter(self.slots(top).map(|slot| (self.at(slot).id, slot))), self.next(top));
        let entities = seats.iter().map(|(_, slot)| self.snapshot_at(*slot)).collect();
        self.unlink(seats[0].1);
        self.index.remove_all(&seats);
        for (_, slot) in seats.into_iter().rev() {
            let Node { id, name, .. } = self.vacate(slot);
            self.names.note(&name, slot, -1);
            self.deselect_slot(slot, id);
            self.lodge(id, Entity::NONE);
            for (name, column) in &mut self.columns {
                if column.take(slot).is_some() {
                    self.changes.push(ChangeKind::COMPONENT_REMOVED, id, name);
                }
            }
            self.changes.push(ChangeKind::DELETED, id, "");
        }
        Op::Insert { entities, before }
    }

    pub(super) fn apply(&mut self, op: Op) -> Op {
        match op {
            Op::Insert { entities, before } => {
                let mut unindexed = Vec::with_capacity(entities.len() - 1);
                let inverse = self.insert_subtree(entities, before, &mut unindexed);
                self.index.insert_all(&mut unindexed);
                inverse
            }
            Op::Delete(entity) => self.delete(entity),
            Op::Rename(entity, name) => {
                let slot = self.slot(entity);
                self.changes.push(ChangeKind::RENAMED, entity, "");
                self.names.note(&name, slot, 1);
                let old = std::mem::replace(&mut self.at_mut(slot).name, name);
                self.names.note(&old, slot, -1);
                Op::Rename(entity, old)
            }
            Op::Activate(entity, active) => {
                let slot = self.slot(entity);
                self.changes.push(ChangeKind::ACTIVE, entity, "");
                let old = std::mem::replace(&mut self.at_mut(slot).active, active);
                self.inherit(slot);
                Op::Activate(entity, old)
            }
            Op::Place { entity, parent, before } => {
                let (slot, inside) = (self.slot(entity), self.inside(entity));
                let inverse = Op::Place {
                    entity,
                    parent: inside.some().unwrap_or(self.at(slot).parent),
                    before: self.next(entity),
                };
                let (parent, inside) = self.nearest_parent(parent);
                self.unlink(slot);
                self.link(slot, self.slot(parent), self.slot(before));
                self.lodge(entity, inside);
                self.changes.push(ChangeKind::MOVED, entity, "");
                inverse
            }
            Op::Set(entity, name, row) => {
                let (slot, column) = (self.slot(entity), self.columns.get_mut(name));
                let old = match row {
                    Some(_) => column.and_then(|column| column.get(slot)).map(RowView::to_row),
                    None => column.and_then(|column| column.take(slot)),
                };
                let kind = match (&old, &row) {
                    (None, None) => return Op::Set(entity, name, None),
                    (_, None) => ChangeKind::COMPONENT_REMOVED,
                    (None, _) => ChangeKind::COMPONENT_ADDED,
                    _ => ChangeKind::COMPONENT_CHANGED,
                };
                if let [Some(old), Some(new)] = [&old, &row].map(|row| row.as_ref().and_then(|row| row.rest.as_ref()))
                    && let Some(key) = VariableFields::entry_between(old, new)
                {
                    self.changes.note_entry(entity, name, key);
                }
                self.changes.push(kind, entity, name);
                if let Some(row) = row {
                    self.put(slot, row);
                }
                Op::Set(entity, name, old)
            }
        }
    }
}
