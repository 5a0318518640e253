//! The six changes that a document can undergo. Applying one gives its inverse.
//!
//! They name entities by UUID and types by name, and are checked before they get here.

use super::Document;
use super::pages::Slot;
use super::row::{Row, RowView};
use super::tree::Node;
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

    pub(super) fn insert(&mut self, mut entity: Snapshot, before: Entity) {
        let above = self.slot(entity.parent);
        // A derived entity is an ordinary one anywhere but below its owner.
        if entity.owner != Entity::NONE && entity.owner != self.at(above).owner.some().unwrap_or(entity.parent) {
            entity.make_ordinary();
        }
        let Snapshot { id, name, active, rows, owner, inside, .. } = entity;
        let slot = self.occupy(Node { id, name: name.clone(), active, owner, ..Node::default() });
        self.names.note(&name, slot, 1);
        self.link(slot, above, self.slot(before));
        self.lodge(id, inside);
        self.changes.push(ChangeKind::CREATED, id, "");
        for row in rows {
            self.changes.push(ChangeKind::COMPONENT_ADDED, id, row.layout.name);
            self.put(slot, row);
        }
    }

    fn delete(&mut self, top: Entity) -> Op {
        let (slots, before): (Vec<Slot>, _) = (self.slots(top).collect(), self.next(top));
        let entities = slots.iter().map(|slot| self.snapshot_at(*slot)).collect();
        self.unlink(slots[0]);
        for slot in slots.into_iter().rev() {
            let Node { id, name, .. } = self.vacate(slot);
            self.names.note(&name, slot, -1);
            self.drop_from_selection(id);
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
            Op::Insert { entities, mut before } => {
                let top = entities[0].id;
                entities.into_iter().for_each(|entity| self.insert(entity, std::mem::take(&mut before)));
                Op::Delete(top)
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
                self.changes.push(kind, entity, name);
                if let Some(row) = row {
                    self.put(slot, row);
                }
                Op::Set(entity, name, old)
            }
        }
    }
}
