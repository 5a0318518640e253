//! Edits a document until it matches another, so that taking in a file which has changed on disk is an undo step.

use super::history::FileNotes;
use super::ops::{Op, Snapshot};
use super::pages::Slot;
use super::{Document, RowView};
use mortise_value::{Entity, Result};

impl Document {
    /// Makes only the edits that are needed, as one step. `wanted` must have the same types, and nothing derived. What was
    /// derived here is taken out, for its plugin to make again.
    pub fn edit_to_match(&mut self, wanted: &Self, label: &str) -> Result<()> {
        self.underive();
        self.match_entities(wanted)?;
        let before = FileNotes { comments: self.comments.clone(), schemas: self.unclaimed_schemas.clone() };
        self.comments = wanted.comments.clone();
        self.unclaimed_schemas.extend(wanted.unclaimed_schemas.clone());
        self.commit_with_notes(label, before);
        Ok(())
    }

    fn match_entities(&mut self, wanted: &Self) -> Result<()> {
        // Parents come first, so no move can make a cycle.
        for slot in wanted.slots(Entity::NONE).skip(1) {
            self.match_place(wanted, slot)?;
            self.match_contents(wanted, slot)?;
        }
        if self.count() > wanted.count() {
            let is_left_over = |entity: &Entity| !wanted.exists(*entity);
            let left_over = Vec::from_iter(self.descendants(Entity::NONE).filter(is_left_over));
            self.outermost(&left_over)
                .into_iter()
                .try_for_each(|entity| self.take_from_place(entity, Op::Delete(entity)))?;
        }
        // Until now, an ordinary entity may have had the id of the derived one that another belongs under.
        let mut slots = wanted.slots(Entity::NONE).skip(1).take_while(|_| wanted.missing.ever);
        slots.try_for_each(|slot| self.match_lodging(wanted, slot))
    }

    fn match_lodging(&mut self, wanted: &Self, slot: Slot) -> Result<()> {
        let entity = wanted.at(slot).id;
        match wanted.inside(entity).some() {
            Some(inside) if !self.exists(inside) => self.match_place(wanted, slot),
            Some(inside) if self.check_place(entity, inside, Entity::NONE).is_ok() => {
                self.take_from_place(entity, Op::Place { entity, parent: inside, before: Entity::NONE })
            }
            _ => Ok(()),
        }
    }

    /// Puts an entity after the sibling that precedes it in `wanted`, and creates it if it is new.
    fn match_place(&mut self, wanted: &Self, slot: Slot) -> Result<()> {
        let node = wanted.at(slot);
        let (entity, parent, inside) = (node.id, node.parent, wanted.inside(node.id));
        let inside = if self.exists(inside) { Entity::NONE } else { inside };
        let first = || self.at(self.node(parent).first).id;
        let previous = wanted.at(node.previous).id.some().filter(|previous| self.node(*previous).parent == parent);
        let next = previous.map_or_else(first, |previous| self.next(previous));
        // A sibling that is about to be deleted need not be passed.
        let mut onward = std::iter::successors(next.some(), |sibling| self.next(*sibling).some());
        let before = onward.find(|sibling| *sibling == entity || wanted.exists(*sibling)).unwrap_or_default();
        if !self.exists(entity) {
            let entities = vec![Snapshot { inside, ..wanted.snapshot_at(slot) }];
            return self.record(Op::Insert { entities, before });
        }
        if before == entity && self.inside(entity) == inside {
            return Ok(());
        }
        let before = if before == entity { self.next(entity) } else { before };
        inside.some().into_iter().for_each(|inside| self.note_owner(inside, parent));
        self.take_from_place(entity, Op::Place { entity, parent: inside.some().unwrap_or(parent), before })
    }

    /// Moves or deletes an entity. By the time of an undo the derived entities are back, and have their own children again.
    /// So the inverse must name a sibling that belongs under the same one.
    fn take_from_place(&mut self, entity: Entity, op: Op) -> Result<()> {
        let mut onward = std::iter::successors(self.next(entity).some(), |sibling| self.next(*sibling).some());
        let next = onward.find(|sibling| self.inside(*sibling) == self.inside(entity)).unwrap_or_default();
        self.record(op)?;
        if let Some(Op::Place { before, .. } | Op::Insert { before, .. }) = self.last_inverse() {
            *before = next;
        }
        Ok(())
    }

    fn match_contents(&mut self, wanted: &Self, slot: Slot) -> Result<()> {
        let (new, mut ops) = (wanted.at(slot), Vec::new());
        let own = self.slot(new.id);
        ops.extend((self.at(own).name != new.name).then(|| Op::Rename(new.id, new.name.clone())));
        ops.extend((self.at(own).active != new.active).then_some(Op::Activate(new.id, new.active)));
        let old_rows = self.views_at(own).filter(|row| !row.layout.is_derived());
        let is_alike = |one: &RowView, other: &RowView| one.layout.name == other.layout.name;
        for old in old_rows.clone().filter(|old| !wanted.views_at(slot).any(|row| is_alike(old, &row))) {
            ops.push(Op::Set(new.id, old.layout.name, None));
        }
        for row in wanted.views_at(slot).filter(|row| !row.layout.is_derived()) {
            if !old_rows.clone().any(|old| is_alike(&old, &row) && old.same_as(row)) {
                ops.push(Op::Set(new.id, row.layout.name, Some(row.to_row())));
            }
        }
        drop(old_rows);
        ops.into_iter().try_for_each(|op| self.record(op))
    }
}
