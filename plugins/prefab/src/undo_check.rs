//! Checks, after undo or redo, whether an instance's entities are still where its prefab puts them.
//!
//! They are, unless the prefab has changed since that step. Only the entities that the step touched are checked, which
//! keeps it cheap.

use crate::instances::Instance;
use crate::overrides::{Overrides, REMOVED};
use mortise_sdk::prelude::*;

impl Instance {
    /// Whether the entity with this id in the prefab is to have a part.
    fn has_part(&self, overrides: &Overrides, source: Entity) -> bool {
        let is_removed = |id: Entity| overrides.get(&id.to_string()).is_some_and(|own| own.contains_key(REMOVED));
        let mut lineage = std::iter::successors(self.expanded.get(source), |own| self.expanded.get(own.parent));
        self.expanded.get(source).is_some() && !lineage.any(|own| is_removed(own.id))
    }

    /// Siblings are in the order of this: the parts as the prefab has them, and then the saved entities.
    fn rank(&self, entity: EntityRef) -> usize {
        let position = self.expanded.position(self.ids.in_prefab(entity.id()));
        position.filter(|_| entity.owner() == Some(self.root)).unwrap_or(usize::MAX)
    }

    /// Whether a part, or a saved child of one, is there or gone as it should be, and in its place.
    pub fn is_in_shape(&self, overrides: &Overrides, id: Entity) -> bool {
        let (entity, source) = (self.root.scene().entity(id), self.ids.in_prefab(id));
        let (should_exist, exists) = (self.has_part(overrides, source), entity.exists());
        if entity == self.root || !exists {
            return entity == self.root || !should_exist;
        }
        let rank = self.rank(entity);
        let is_in_order = entity.previous_sibling().is_none_or(|previous| self.rank(previous) <= rank)
            && entity.next_sibling().is_none_or(|next| rank <= self.rank(next));
        let Some(record) = self.expanded.get(source).filter(|_| should_exist) else {
            return is_in_order && entity.owner().is_none();
        };
        let is_settled = |child: &Entity| {
            self.root.scene().entity(self.ids.in_instance(*child)).exists() || !self.has_part(overrides, *child)
        };
        is_in_order
            && rank != usize::MAX
            && entity.parent().map(EntityRef::id) == Some(self.ids.in_instance(record.parent))
            && self.expanded.children(source).iter().all(is_settled)
    }
}
