//! The six changes that a document can undergo. Applying one gives its inverse.
//!
//! They name entities by UUID and types by name, and are checked before they get here.

use super::Document;
use super::row::Row;
use super::tree::Node;
use mortise_plugin_api::scene::ChangeKind;
use mortise_value::{Entity, Name};

/// An entity outside any document.
pub struct Snapshot {
    pub id: Entity,
    pub name: Name,
    pub parent: Entity,
    pub active: bool,
    pub rows: Vec<Row>,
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
    /// An entity without its derived components.
    pub fn snapshot(&self, id: Entity) -> Snapshot {
        let Node { name, parent, active, .. } = self.node(id);
        let rows = self.rows(id).filter(|row| !row.layout.is_derived()).collect();
        Snapshot { id, name: name.clone(), parent: *parent, active: *active, rows }
    }

    pub(super) fn insert(&mut self, Snapshot { id, name, parent, active, rows }: Snapshot, before: Entity) {
        let stored = self.world.spawn(Node::new(id, name, active)).id();
        self.index.insert(id, stored);
        self.link(id, parent, before);
        self.changes.push(ChangeKind::CREATED, id, "");
        for row in rows {
            self.changes.push(ChangeKind::COMPONENT_ADDED, id, row.layout.name);
            self.put(id, row);
        }
    }

    fn delete(&mut self, top: Entity) -> Op {
        let entities: Vec<Snapshot> = self.subtree(top).map(|entity| self.snapshot(entity)).collect();
        let before = self.node(top).next;
        self.unlink(top);
        for &Snapshot { id, .. } in entities.iter().rev() {
            self.drop_from_selection(id);
            for name in self.rows(id).map(|row| row.layout.name).collect::<Vec<_>>() {
                self.changes.push(ChangeKind::COMPONENT_REMOVED, id, name);
            }
            self.changes.push(ChangeKind::DELETED, id, "");
            self.world.despawn(self.index.remove(&id).expect("it was just visited"));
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
                self.changes.push(ChangeKind::RENAMED, entity, "");
                Op::Rename(entity, std::mem::replace(&mut self.node_mut(entity).name, name))
            }
            Op::Activate(entity, active) => {
                self.changes.push(ChangeKind::ACTIVE, entity, "");
                Op::Activate(entity, std::mem::replace(&mut self.node_mut(entity).active, active))
            }
            Op::Place { entity, parent, before } => {
                let inverse = Op::Place { entity, parent: self.node(entity).parent, before: self.node(entity).next };
                self.unlink(entity);
                self.link(entity, parent, before);
                self.changes.push(ChangeKind::MOVED, entity, "");
                inverse
            }
            Op::Set(entity, name, row) => {
                let old = if row.is_some() { self.row(entity, name) } else { self.take(entity, name) };
                let kind = match (&old, &row) {
                    (_, None) => ChangeKind::COMPONENT_REMOVED,
                    (None, _) => ChangeKind::COMPONENT_ADDED,
                    _ => ChangeKind::COMPONENT_CHANGED,
                };
                self.changes.push(kind, entity, name);
                if let Some(row) = row {
                    self.put(entity, row);
                }
                Op::Set(entity, name, old)
            }
        }
    }
}
