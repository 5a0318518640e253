//! Ties each write to a prefab's file to an undo step of a scene, so that undo takes both back.
//!
//! The step sets the root's `Prefab::applied` to the write's number. Only the history, or the rollback
//! of that very step, may lower it again: after any other edit that does, it is put back.

use crate::Prefab;
use mortise_sdk::Packed;
use mortise_sdk::prelude::*;
use std::collections::BTreeSet;

#[derive(Data, Default)]
struct Rewrite {
    scene: Scene,
    root: Entity,
    number: u64,
    is_done: bool,
    /// Its transaction has ended, and so can no longer be rolled back.
    is_committed: bool,
    file: String,
    before: String,
    after: String,
}

impl Rewrite {
    /// Whether its root says otherwise than what has been done to the file.
    fn is_at_odds(&self) -> bool {
        let prefab = self.scene.entity(self.root).get::<Prefab>();
        prefab.is_some_and(|prefab| (prefab.applied >= self.number) != self.is_done)
    }

    fn flip(&mut self, editor: Editor) {
        let Self { is_done, file, before, after, .. } = self;
        *is_done = !*is_done;
        let (old, new) = if *is_done { (before, after) } else { (after, before) };
        if std::fs::read_to_string(&*file).is_ok_and(|text| text == *old) {
            let written = editor.run::<()>("file.write", (file.clone(), Packed(new.clone().into_bytes())));
            written.unwrap_or_else(|error| log::error!("{error}"));
        } else {
            log::warn!("{file} has changed since that step, and is left as it is");
        }
    }
}

#[derive(Data, Default)]
pub struct Rewrites {
    oldest_first: Vec<Rewrite>,
}

impl Rewrites {
    /// Notes a write that has just been made from this instance, and gives its number.
    pub fn record(&mut self, root: EntityRef, file: String, before: String, after: String) -> u64 {
        let (scene, own) = (root.scene(), root.get::<Prefab>().unwrap_or_default().applied);
        let number = self.oldest_first.iter().map(|rewrite| rewrite.number).fold(own, u64::max) + 1;
        self.oldest_first.retain(|old| old.scene.is_open() && (old.is_done || old.scene != scene));
        let (root, is_done, is_committed) = (root.id(), true, false);
        self.oldest_first.push(Rewrite { scene, root, number, is_done, is_committed, file, before, after });
        number
    }

    /// The number that this root must carry.
    pub fn latest(&self, root: EntityRef) -> u64 {
        let mut newest_first = self.oldest_first.iter().rev();
        let found = newest_first.find(|own| own.is_done && own.scene.entity(own.root) == root);
        found.map_or(0, |own| own.number)
    }

    pub fn commit(&mut self, scene: Scene) {
        self.oldest_first.iter_mut().for_each(|rewrite| rewrite.is_committed |= rewrite.scene == scene);
    }

    /// Forgets those that are no longer in a scene's history, as after it was read from disk again.
    pub fn start_over(&mut self, scene: Scene) {
        self.oldest_first.retain(|rewrite| rewrite.scene != scene || !rewrite.is_at_odds());
    }

    /// Undoes and redoes the writes of these roots, as they say. Gives whether any file changed.
    pub fn follow(&mut self, editor: Editor, scene: Scene, roots: &BTreeSet<Entity>) -> Result<bool> {
        let is_concerned = |rewrite: &&mut Rewrite| rewrite.scene == scene && roots.contains(&rewrite.root);
        let at_odds = self.oldest_first.iter_mut().filter(is_concerned).filter(|rewrite| rewrite.is_at_odds());
        let (mut due, edited): (Vec<_>, Vec<_>) =
            at_odds.partition(|rewrite| scene.is_replaying() || !rewrite.is_committed);
        if due.first().is_some_and(|rewrite| rewrite.is_done) {
            due.reverse();
        }
        due.iter_mut().for_each(|rewrite| rewrite.flip(editor));
        let any_flipped = !due.is_empty();
        for root in Vec::from_iter(edited.into_iter().map(|rewrite| scene.entity(rewrite.root))) {
            root.update(|prefab: &mut Prefab| prefab.applied = self.latest(root))?;
        }
        Ok(any_flipped)
    }
}
