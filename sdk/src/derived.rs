//! Reads entities as plain records, and creates derived entities.
//!
//! A *derived entity* is one that a plugin makes from other data, as the parts of a prefab instance are made from the
//! prefab's file. It belongs to a saved ancestor, which is its *owner*.

use crate::records::{ComponentRecord, EntityRecord};
use crate::{Editor, Entity, EntityRef, Result, Scene, Value};
use std::path::Path;

impl Scene {
    /// Returns these entities as records with all their data, including unclaimed data.
    pub fn records(self, entities: &[Entity]) -> Result<Vec<EntityRecord>> {
        Editor::new().run("document.records", (self, entities.to_vec()))
    }

    /// Returns whether the scene has been edited since it was opened, even if those edits have been undone.
    pub fn has_history(self) -> bool {
        Editor::new().run("document.has_history", (self,)).unwrap_or(true)
    }

    /// Returns whether listeners are being told about an undo or a redo. They can then write only derived data.
    pub fn is_replaying(self) -> bool {
        Editor::new().run("document.is_replaying", (self,)).unwrap_or(false)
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
        Editor::new().run("document.derive", (self.scene, records, None::<Entity>, absorbed))
    }

    /// Like [`derive`](Self::derive), but updates only this entity or one of its parts. That part must already exist.
    pub fn derive_one(self, entity: EntityRecord) -> Result<()> {
        Editor::new().run("document.derive_one", (self.scene, self.id, entity))
    }

    /// Like [`derive`](Self::derive), but copies the parts that `model` has now. This is much faster.
    pub fn derive_like(self, own: EntityRecord, model: Entity) -> Result<()> {
        Editor::new().run("document.derive", (self.scene, vec![EntityRecord { id: self.id, ..own }], model))
    }

    /// Turns everything that was derived for this entity into ordinary saved data, with the same ids. This can be
    /// undone.
    pub fn keep_derived(self) -> Result<()> {
        Editor::new().run("document.keep_derived", (self.scene, self.id))
    }
}

impl Editor {
    /// Returns the fields that a derived component would have once it is in a scene. Values that do not fit its schema
    /// become unclaimed.
    pub fn fitted_fields(&self, component: &ComponentRecord) -> Result<Value> {
        self.run("component.fitted", (component.clone(),))
    }

    /// Reads the entities of a scene file, in hierarchy order, and migrates them to the present schemas.
    pub fn read_entities(&self, path: &Path) -> Result<Vec<EntityRecord>> {
        self.run("file.read_entities", (path.to_string_lossy().into_owned(),))
    }

    /// Writes entities as a scene file. Each entity must come after its parent. The write is part of the open undo
    /// step.
    pub fn write_entities(&self, path: &Path, entities: Vec<EntityRecord>) -> Result<()> {
        self.run("file.write_entities", (path.to_string_lossy().into_owned(), entities))
    }
}
