//! Works out from a scene's events which of its entities the renderer has to read again.

use mortise_sdk::EntitySet;
use mortise_sdk::prelude::*;

#[derive(Default)]
pub struct ChangedEntities {
    pub entities: Vec<Entity>,
    pub subtrees: Vec<Entity>,
    /// Something has a new place in the hierarchy.
    pub moved: bool,
    pub has_more_than_poses: bool,
}

impl ChangedEntities {
    pub fn has_only_poses(&self) -> bool {
        !self.has_more_than_poses && self.entities.is_empty()
    }

    /// Each stale entity once. If that is much of the scene, it is `all` that gives them.
    pub fn expand(self, scene: Scene, all: impl FnOnce() -> Vec<Entity>) -> Vec<Entity> {
        let Self { mut entities, subtrees, .. } = self;
        if subtrees.len() > 1024 + scene.count() / 2 {
            entities.extend(all());
            return entities;
        }
        // Outer subtrees come first, so that no inner one is walked again.
        let places = subtrees.iter().zip(scene.places(&subtrees));
        let mut parents = Vec::from_iter(places.filter(|(_, at)| at.children > 0).map(|(id, at)| (at.depth, *id)));
        parents.sort_by_key(|(depth, _)| *depth);
        let (mut covered, mut listed) = (EntitySet::default(), Vec::new());
        for (_, parent) in parents {
            if covered.insert(parent) {
                let below = scene.entity(parent).descendants().into_iter().map(EntityRef::id);
                listed.push(parent);
                listed.extend(below.filter(|id| covered.insert(*id)));
            }
        }
        listed.extend(subtrees.into_iter().chain(entities).filter(|id| covered.insert(*id)));
        listed
    }
}
