//! The rows that the Hierarchy lists, top to bottom. It is patched from the scene's changes, so
//! that a frame asks the scene only about the rows that can be seen.

use mortise_sdk::prelude::*;
use std::collections::{BTreeSet, HashSet};

/// With more moved entities than this, listing the scene anew is quicker than patching.
const MOST_PATCHES: usize = 32;

#[derive(Clone, Copy)]
pub struct Row {
    pub entity: Entity,
    pub depth: u32,
    /// It is listed only because a search found something below it.
    pub context: bool,
}

#[derive(Default)]
pub struct Index {
    pub rows: Vec<Row>,
}

/// These siblings and what is unfolded below them. A deep scene must not use up the stack.
fn list(siblings: Vec<EntityRef>, depth: u32, folded: &BTreeSet<Entity>) -> Vec<Row> {
    let (mut rows, mut open) = (Vec::new(), vec![siblings.into_iter()]);
    while let Some(level) = open.last_mut() {
        let Some(entity) = level.next() else {
            open.pop();
            continue;
        };
        rows.push(Row { entity: entity.id(), depth: depth + open.len() as u32 - 1, context: false });
        if entity.child_count() > 0 && !folded.contains(&entity.id()) {
            open.push(entity.children().into_iter());
        }
    }
    rows
}

impl Index {
    pub fn of(scene: Scene, folded: &BTreeSet<Entity>) -> Self {
        Self { rows: list(scene.roots(), 0, folded) }
    }

    pub fn position(&self, entity: Entity) -> Option<usize> {
        self.rows.iter().position(|row| row.entity == entity)
    }

    /// Whether the row's children are listed.
    pub fn is_open(&self, at: usize) -> bool {
        self.rows.get(at + 1).is_some_and(|next| next.depth > self.rows[at].depth)
    }

    /// The row after the last descendant of the one at `at`.
    fn end_of(&self, at: usize) -> usize {
        at + 1 + self.rows[at + 1..].iter().take_while(|row| row.depth > self.rows[at].depth).count()
    }

    /// Lists anew the subtrees of entities that were created, deleted, moved, folded or unfolded.
    pub fn patch(&mut self, scene: Scene, stale: &HashSet<Entity>, folded: &BTreeSet<Entity>) {
        if stale.len() > MOST_PATCHES {
            *self = Self::of(scene, folded);
            return;
        }
        for &entity in stale {
            if let Some(at) = self.position(entity) {
                self.rows.drain(at..self.end_of(at));
            }
        }
        let mut missing = stale.clone();
        for entity in stale.iter().map(|&id| scene.entity(id)).filter(|entity| entity.exists()) {
            // A stale ancestor brings its whole subtree back with it.
            if entity.ancestors().any(|above| folded.contains(&above.id()) || stale.contains(&above.id())) {
                continue;
            }
            let parent = entity.parent().and_then(|parent| self.position(parent.id()));
            let mut later = std::iter::successors(entity.next_sibling(), |sibling| sibling.next_sibling());
            let next = later.find(|sibling| !missing.contains(&sibling.id())).and_then(|next| self.position(next.id()));
            let at = next.unwrap_or_else(|| parent.map_or(self.rows.len(), |parent| self.end_of(parent)));
            let depth = parent.map_or(0, |parent| self.rows[parent].depth + 1);
            self.rows.splice(at..at, list(vec![entity], depth, folded));
            missing.remove(&entity.id());
        }
    }
}
