//! The selected entities, in the order they were selected.

use super::Document;
use super::pages::{PAGE, Slot, split};
use super::tree::TOP;
use mortise_plugin_api::scene::ChangeKind;
use mortise_value::Entity;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

/// It goes by slots, so selecting a million entities hashes nothing.
#[derive(Clone, Default)]
pub struct Selection {
    /// A slot is added each time that it is selected. Only the entry that `turns` names still holds.
    order: Arc<Vec<Slot>>,
    /// For each slot, its place in `order` plus one, or zero.
    turns: Vec<Option<Arc<[u32; PAGE]>>>,
    count: usize,
    version: u64,
}

impl Selection {
    fn turn(&self, slot: Slot) -> u32 {
        let (page, row) = split(slot);
        self.turns.get(page).and_then(Option::as_ref).map_or(0, |turns| turns[row])
    }

    fn turns_mut(&mut self, page: usize) -> &mut [u32; PAGE] {
        if self.turns.len() <= page {
            self.turns.resize(page + 1, None);
        }
        self.version += 1;
        Arc::make_mut(self.turns[page].get_or_insert_with(|| Arc::new([0; PAGE])))
    }

    fn set_turn(&mut self, slot: Slot, turn: u32) {
        let (page, row) = split(slot);
        self.turns_mut(page)[row] = turn;
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.slots_among(0..self.entries())
    }

    /// How long `order` is.
    pub(super) fn entries(&self) -> usize {
        self.order.len()
    }

    /// The selected slots in this part of `order`.
    pub(super) fn slots_among(&self, entries: Range<usize>) -> impl DoubleEndedIterator<Item = Slot> {
        let turns = entries.start as u32 + 1..entries.end as u32 + 1;
        self.order[entries].iter().zip(turns).filter(|(slot, turn)| self.turn(**slot) == *turn).map(|(slot, _)| *slot)
    }

    fn forget_old_entries(&mut self) {
        if self.order.len() > 64 + 2 * self.count {
            let kept = Vec::from_iter(self.slots());
            kept.iter().zip(1..).for_each(|(slot, turn)| self.set_turn(*slot, turn));
            self.order = kept.into();
        }
    }
}

impl Document {
    pub fn selection(&self) -> Vec<Entity> {
        let mut selected = Vec::with_capacity(self.selection.count);
        selected.extend(self.selection.slots().map(|slot| self.label(slot).id));
        selected
    }

    /// The selected entities that have no selected ancestor.
    pub fn selected_roots(&self) -> Vec<Entity> {
        if self.selection.count == self.count() {
            let roots = std::iter::successors(Some(self.at(TOP).first), |root| Some(self.at(*root).next));
            let mut roots = Vec::from_iter(roots.take_while(|root| *root != TOP));
            roots.sort_by_key(|root| self.selection.turn(*root));
            return roots.into_iter().map(|root| self.label(root).id).collect();
        }
        // Whether a slot is selected or lies below one that is. Each is worked out once.
        let mut covered = FxHashMap::from_iter([(TOP, false)]);
        let mut find_out = |slot: &Slot| {
            let ancestors = || std::iter::successors(Some(self.at(*slot).above), |up| Some(self.at(*up).above));
            let known = |up: Slot| if self.selection.turn(up) > 0 { Some(true) } else { covered.get(&up).copied() };
            let (distance, is_inner) =
                ancestors().enumerate().find_map(|(at, up)| Some((at, known(up)?))).expect("the top is known");
            covered.extend(ancestors().take(distance).map(|up| (up, is_inner)));
            !is_inner
        };
        // Siblings mostly follow each other, and all have the same answer.
        let mut latest = (Entity::NONE, true);
        let is_root = |slot: &Slot| {
            let parent = self.label(*slot).parent;
            if parent != latest.0 {
                latest = (parent, find_out(slot));
            }
            latest.1
        };
        self.selection.slots().filter(is_root).map(|slot| self.at(slot).id).collect()
    }

    /// The entity that was selected last.
    pub fn last_selected(&self) -> Option<Entity> {
        self.selection.slots_among(0..self.selection.entries()).next_back().map(|slot| self.label(slot).id)
    }

    pub fn selection_count(&self) -> usize {
        self.selection.count
    }

    /// Changes whenever the selection does.
    pub fn selection_version(&self) -> (u64, usize) {
        (self.selection.version, self.selection.count)
    }

    pub fn is_selected(&self, entity: Entity) -> bool {
        self.selection.count > 0 && self.slot_of(entity).is_some_and(|slot| self.selection.turn(slot) > 0)
    }

    /// Makes these entities the selection.
    pub fn select(&mut self, entities: &[Entity]) {
        let (old, last_turn) = (Vec::from_iter(self.selection.slots()), self.selection.order.len() as u32);
        self.append_to_selection(entities);
        for slot in old {
            if self.selection.turn(slot) <= last_turn {
                self.deselect_slot(slot, self.label(slot).id);
            }
        }
        self.selection.forget_old_entries();
    }

    /// Selects every entity, in hierarchy order.
    pub fn select_all(&mut self) {
        let mut slots = Vec::with_capacity(self.count());
        slots.extend(self.slots(Entity::NONE).skip(1));
        self.give_turns(&slots, 1);
        self.selection.order = slots.into();
    }

    pub fn select_also(&mut self, entities: &[Entity]) {
        self.append_to_selection(entities);
        self.selection.forget_old_entries();
    }

    fn append_to_selection(&mut self, entities: &[Entity]) {
        let slots = Vec::from_iter(entities.iter().copied().filter_map(self.slot_finder()));
        self.give_turns(&slots, self.selection.order.len() as u32 + 1);
        Arc::make_mut(&mut self.selection.order).extend(slots);
    }

    /// Selects these slots, and numbers them from `first`. The caller puts them at those places in the order.
    fn give_turns(&mut self, slots: &[Slot], first: u32) {
        let (mut numbers, mut added) = (first.., 0);
        for run in slots.chunk_by(|one, next| split(*one).0 == split(*next).0) {
            let page = split(run[0]).0;
            let (turns, labels) = (self.selection.turns_mut(page), &self.nodes.labels[page]);
            for (row, turn) in run.iter().map(|slot| split(*slot).1).zip(&mut numbers) {
                if std::mem::replace(&mut turns[row], turn) == 0 {
                    added += 1;
                    self.changes.push(ChangeKind::SELECTED, labels[row].id, "");
                }
            }
        }
        self.selection.count += added;
    }

    pub fn deselect(&mut self, entities: &[Entity]) {
        let slots = Vec::from_iter(entities.iter().copied().filter_map(self.slot_finder()));
        slots.into_iter().for_each(|slot| self.deselect_slot(slot, self.label(slot).id));
    }

    /// The entity may have left the slot already.
    pub(super) fn deselect_slot(&mut self, slot: Slot, entity: Entity) {
        if self.selection.turn(slot) == 0 {
            return;
        }
        self.selection.set_turn(slot, 0);
        self.selection.count -= 1;
        self.changes.push(ChangeKind::DESELECTED, entity, "");
        if self.selection.count == 0 {
            self.selection = Selection { version: self.selection.version, ..Selection::default() };
            self.changes.push(ChangeKind::SELECTION_CLEARED, Entity::NONE, "");
        }
    }
}
