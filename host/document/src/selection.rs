//! The selected entities, in the order they were selected.

use super::Document;
use mortise_plugin_api::scene::ChangeKind;
use mortise_value::Entity;
use rustc_hash::{FxHashMap, FxHashSet};

/// Each entity with its turn, so that taking one out does not shift the others.
#[derive(Clone, Default)]
pub struct Selection {
    turns: FxHashMap<Entity, u64>,
    next_turn: u64,
}

impl Document {
    pub fn selection(&self) -> Vec<Entity> {
        let mut selected: Vec<(u64, Entity)> =
            self.selection.turns.iter().map(|(entity, turn)| (*turn, *entity)).collect();
        selected.sort_unstable_by_key(|(turn, _)| *turn);
        selected.into_iter().map(|(_, entity)| entity).collect()
    }

    pub fn selection_count(&self) -> usize {
        self.selection.turns.len()
    }

    /// Changes whenever the selection does.
    pub fn selection_version(&self) -> (u64, usize) {
        (self.selection.next_turn, self.selection.turns.len())
    }

    pub fn is_selected(&self, entity: Entity) -> bool {
        self.selection.turns.contains_key(&entity)
    }

    /// Makes these entities, which exist, the selection.
    pub fn select(&mut self, entities: &[Entity]) {
        let (old, new) = (self.selection(), entities.iter().collect::<FxHashSet<_>>());
        entities.iter().for_each(|entity| self.add_to_selection(*entity));
        old.into_iter().filter(|entity| !new.contains(entity)).for_each(|entity| self.drop_from_selection(entity));
    }

    pub fn add_to_selection(&mut self, entity: Entity) {
        self.selection.next_turn += 1;
        if self.selection.turns.insert(entity, self.selection.next_turn).is_none() {
            self.changes.push(ChangeKind::SELECTED, entity, "");
        }
    }

    pub fn drop_from_selection(&mut self, entity: Entity) {
        if !self.selection.turns.is_empty() && self.selection.turns.remove(&entity).is_some() {
            self.changes.push(ChangeKind::DESELECTED, entity, "");
            if self.selection.turns.is_empty() {
                self.selection.turns = FxHashMap::default();
                self.changes.push(ChangeKind::SELECTION_CLEARED, Entity::NONE, "");
            }
        }
    }
}
