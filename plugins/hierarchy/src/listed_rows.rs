//! The rows that the Hierarchy lists, top to bottom. It is patched from the scene's changes, so
//! that a frame asks the scene only about the rows that can be seen.

use crate::row_list::{Row, RowList};
use mortise_sdk::EntitySet;
use mortise_sdk::prelude::*;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Index {
    pub rows: RowList,
}

/// The rows of entities that are in hierarchy order, less those below a folded one.
pub fn list(scene: Scene, entities: Vec<EntityRef>, folded: &BTreeSet<Entity>) -> Vec<Row> {
    let (mut rows, mut deepest) = (Vec::with_capacity(entities.len()), u32::MAX);
    for entities in entities.chunks(4096) {
        let ids = Vec::from_iter(entities.iter().map(|entity| entity.id()));
        for (&entity, place) in ids.iter().zip(scene.places(&ids)) {
            if place.depth <= deepest {
                deepest = if place.children > 0 && folded.contains(&entity) { place.depth } else { u32::MAX };
                rows.push(Row { entity, depth: place.depth - 1, context: false });
            }
        }
    }
    rows
}

impl Index {
    pub fn of(scene: Scene, folded: &BTreeSet<Entity>) -> Self {
        Self { rows: RowList::new(&list(scene, scene.all(), folded)) }
    }

    pub fn position(&self, entity: Entity) -> Option<usize> {
        self.rows.position(entity)
    }

    /// Whether the row's children are listed.
    pub fn is_open(&self, at: usize) -> bool {
        self.rows.get(at + 1).is_some_and(|next| next.depth > self.rows[at].depth)
    }

    /// The row after the last descendant of the one at `at`.
    fn end_of(&self, at: usize) -> usize {
        let depth = self.rows[at].depth;
        at + 1 + self.rows.from(at + 1).take_while(|row| row.depth > depth).count()
    }

    /// Lists anew the subtrees of entities that were created, deleted, moved, folded or unfolded.
    pub fn patch(&mut self, scene: Scene, stale: &EntitySet, folded: &BTreeSet<Entity>) {
        // With this many, listing the scene anew is quicker.
        if stale.len() > 32 + scene.count() / 64 {
            *self = Self::of(scene, folded);
            return;
        }
        for &entity in stale {
            if let Some(at) = self.position(entity) {
                self.rows.remove(at..self.end_of(at));
            }
        }
        let is_stale = |entity: &EntityRef| stale.contains(&entity.id());
        for first in stale.iter().map(|&id| scene.entity(id)).filter(|entity| entity.exists()) {
            // Stale siblings in a row come back together, and a stale ancestor brings its whole subtree.
            let is_carried = |above: EntityRef| folded.contains(&above.id()) || is_stale(&above);
            if first.previous_sibling().is_some_and(|before| is_stale(&before)) || first.ancestors().any(is_carried) {
                continue;
            }
            let mut entities = Vec::new();
            for sibling in std::iter::successors(Some(first), |sibling| sibling.next_sibling()).take_while(is_stale) {
                entities.push(sibling);
                if !folded.contains(&sibling.id()) {
                    entities.extend(sibling.descendants());
                }
            }
            self.rows.insert(self.place_for(first), &list(scene, entities, folded));
        }
    }

    /// Where an entity's row belongs: after the last listed descendant of the sibling before it.
    fn place_for(&self, entity: EntityRef) -> usize {
        let Some(before) = entity.previous_sibling().and_then(|before| self.position(before.id())) else {
            return entity.parent().and_then(|parent| self.position(parent.id())).map_or(0, |parent| parent + 1);
        };
        // That subtree may be vast, so its end is found by halving.
        let (sibling, mut inside, mut outside) = (self.rows[before], before, self.rows.len());
        let is_inside = |at: usize| {
            let Row { entity: id, depth, .. } = self.rows[at];
            let above = depth.checked_sub(sibling.depth + 1).map(|steps| steps as usize);
            above.and_then(|steps| entity.scene().entity(id).ancestors().nth(steps)).map(EntityRef::id)
                == Some(sibling.entity)
        };
        let mut step = 1;
        while inside + 1 < outside {
            let probe = (inside + step).min(inside.midpoint(outside));
            *if is_inside(probe) { &mut inside } else { &mut outside } = probe;
            step = self.rows.len().min(step * 2);
        }
        outside
    }
}
