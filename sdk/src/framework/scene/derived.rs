//! Reads entities as plain records, and creates derived entities.
//!
//! A *derived entity* is one that a plugin makes from other data, as the parts of a prefab instance are made from the
//! prefab's file. It belongs to a saved ancestor, which is its *owner*.

use super::{EntityRef, Scene};
use crate::framework::extensions::{Callable, host_functions};
use mortise_value::records::EntityRecord;
use mortise_value::{Entity, Result};

impl Scene {
    /// Returns these entities as records with all their data, including unclaimed data.
    pub fn records(self, entities: &[Entity]) -> Result<Vec<EntityRecord>> {
        host_functions::ENTITY_RECORDS.call((self.0, entities.to_vec()))
    }

    /// Returns whether the scene has been edited since it was opened, even if those edits have been undone.
    pub fn has_history(self) -> bool {
        self.read(host_functions::HAS_HISTORY, (self.0,)).unwrap_or(true)
    }

    /// Returns whether listeners are being told about an undo or a redo. They can then write only derived data.
    pub fn is_replaying(self) -> bool {
        self.read(host_functions::IS_REPLAYING, (self.0,)).unwrap_or(false)
    }
}

impl EntityRef {
    /// Replaces the entities that are derived for this one with `parts`. The parts must be in hierarchy order, and have
    /// ids from [`Entity::derived`].
    ///
    /// `own` holds components for this entity itself. A component that is marked as derived there is added, unless the
    /// entity has its own of that type. Any other component there replaces the entity's own.
    ///
    /// This is not an undo step, and files leave out what is derived. Users can still edit derived data. To keep their
    /// edits, listen for them and record them in a component of this entity. Derived data is removed when your plugin
    /// goes away.
    pub fn derive(self, own: EntityRecord, parts: Vec<EntityRecord>) -> Result<()> {
        self.derive_absorbing(own, parts, Vec::new())
    }

    /// Like [`derive`](Self::derive), for when saved entities below this one already have the ids of parts.
    ///
    /// The parts replace the entities in `absorbed`, so first record how those differ from the parts. The children of
    /// absorbed entities stay. This change is not recorded in the undo history, so make it only while the scene [has no
    /// history](Scene::has_history).
    pub fn derive_absorbing(self, own: EntityRecord, parts: Vec<EntityRecord>, absorbed: Vec<Entity>) -> Result<()> {
        let records: Vec<_> = [EntityRecord { id: self.id, ..own }].into_iter().chain(parts).collect();
        host_functions::DERIVE.call((self.scene.0, records, None, Some(absorbed)))
    }

    /// Like [`derive`](Self::derive), but updates only this entity or one of its parts. That part must already exist.
    pub fn derive_one(self, entity: EntityRecord) -> Result<()> {
        host_functions::DERIVE_ONE.call((self.scene.0, self.id, entity))
    }

    /// Like [`derive`](Self::derive), but copies the parts that `model` has now. This is much faster.
    pub fn derive_like(self, own: EntityRecord, model: Entity) -> Result<()> {
        host_functions::DERIVE.call((self.scene.0, vec![EntityRecord { id: self.id, ..own }], Some(model), None))
    }

    /// Turns everything that was derived for this entity into ordinary saved data, with the same ids. This can be
    /// undone.
    pub fn keep_derived(self) -> Result<()> {
        host_functions::KEEP_DERIVED.call((self.scene.0, self.id))
    }
}
