//! The rows that the Hierarchy lists, top to bottom. It is patched from the scene's changes, so
//! that a frame asks the scene only about the rows that can be seen.

use crate::row_list::{Row, RowList};
use mortise_sdk::prelude::*;
use mortise_sdk::{EntitySet, Walk};
use std::collections::BTreeSet;

/// How many entities of a vast scene are listed in each frame.
const IN_A_FRAME: usize = 8192;

#[derive(Default)]
pub struct Index {
    pub rows: RowList,
    /// While the scene is being listed over several frames: how far that has come.
    unfinished: Option<(Walk, Lister)>,
}

/// Makes rows of entities that come in hierarchy order, less those below a folded one.
#[derive(Default)]
struct Lister {
    /// The depth of the folded entity that it is inside.
    folded_at: Option<u32>,
}

impl Lister {
    fn rows(&mut self, scene: Scene, entities: &[Entity], folded: &BTreeSet<Entity>) -> Vec<Row> {
        let mut rows = Vec::with_capacity(entities.len());
        for ids in entities.chunks(4096) {
            for (&entity, place) in ids.iter().zip(scene.places(ids)) {
                if self.folded_at.is_none_or(|depth| place.depth <= depth) {
                    self.folded_at = (place.children > 0 && folded.contains(&entity)).then_some(place.depth);
                    rows.push(Row { entity, depth: place.depth - 1, context: false });
                }
            }
        }
        rows
    }
}

pub fn list(scene: Scene, entities: Vec<EntityRef>, folded: &BTreeSet<Entity>) -> Vec<Row> {
    Lister::default().rows(scene, &Vec::from_iter(entities.into_iter().map(EntityRef::id)), folded)
}

impl Index {
    pub fn of_rows(rows: &[Row]) -> Self {
        Self { rows: RowList::new(rows), unfinished: None }
    }

    /// An empty index, which [`Self::go_on`] fills.
    pub fn begin(scene: Scene) -> Self {
        Self { rows: RowList::with_room_for(scene.count()), unfinished: Some(Default::default()) }
    }

    pub fn is_finished(&self) -> bool {
        self.unfinished.is_none()
    }

    /// Lists one frame's share of the scene, or all the rest.
    pub fn go_on(&mut self, scene: Scene, folded: &BTreeSet<Entity>, to_the_end: bool) {
        while let Some((walk, lister)) = &mut self.unfinished {
            let count = if to_the_end || scene.count() < IN_A_FRAME { IN_A_FRAME } else { walk.share(IN_A_FRAME) };
            self.rows.insert(self.rows.len(), &lister.rows(scene, &walk.next(scene, count, ""), folded));
            self.unfinished.take_if(|(walk, _)| walk.is_done());
            if !to_the_end {
                break;
            }
        }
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
        if stale.len() > 32 + scene.count() / 64 || (!self.is_finished() && !stale.is_empty()) {
            *self = Self::of_rows(&list(scene, scene.all(), folded));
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
