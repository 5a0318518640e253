//! Entities as plain values, and derived entities: those that a plugin makes from other data, as the
//! parts of a prefab instance are made from its file.

use crate::records::{ComponentRecord, EntityRecord};
use crate::{Editor, Entity, EntityRef, Result, Scene, Value};
use std::path::Path;

impl Scene {
    /// These entities with all their data, unclaimed too.
    pub fn records(self, entities: &[Entity]) -> Result<Vec<EntityRecord>> {
        Editor::new().run("document.records", (self, entities.to_vec()))
    }

    /// Whether it has been edited since it was opened, even if that has been undone.
    pub fn has_history(self) -> bool {
        Editor::new().run("document.has_history", (self,)).unwrap_or(true)
    }

    /// Whether listeners are being told of an undo or redo, and so can only derive.
    pub fn is_replaying(self) -> bool {
        Editor::new().run("document.is_replaying", (self,)).unwrap_or(false)
    }
}

impl EntityRef {
    /// Makes the entities that are derived for this one exactly `parts`, which are in hierarchy order
    /// and have ids from [`Entity::derived`]. Of `own`, the components that are marked as derived
    /// become this entity's unless it has its own, and the others replace its own.
    ///
    /// This is no undo step, and files leave out what is derived. Users can edit it all the same:
    /// listen for that, and note it in a component of this entity. What is derived goes if the plugin does.
    pub fn derive(self, own: EntityRecord, parts: Vec<EntityRecord>) -> Result<()> {
        self.derive_absorbing(own, parts, Vec::new())
    }

    /// [`derive`](Self::derive) where saved entities below this one have the ids of parts. Those that are `absorbed`
    /// make way for the parts, so note first how they differ. Their children stay. This is outside the history,
    /// so do it only while the scene [has none](Scene::has_history).
    pub fn derive_absorbing(self, own: EntityRecord, parts: Vec<EntityRecord>, absorbed: Vec<Entity>) -> Result<()> {
        let records: Vec<_> = [EntityRecord { id: self.id, ..own }].into_iter().chain(parts).collect();
        Editor::new().run("document.derive", (self.scene, records, None::<Entity>, absorbed))
    }

    /// [`derive`](Self::derive) for just this entity or one of its parts, which must be there already.
    pub fn derive_one(self, entity: EntityRecord) -> Result<()> {
        Editor::new().run("document.derive_one", (self.scene, self.id, entity))
    }

    /// [`derive`](Self::derive) with parts like those that `model` has now, which is much quicker.
    pub fn derive_like(self, own: EntityRecord, model: Entity) -> Result<()> {
        Editor::new().run("document.derive", (self.scene, vec![EntityRecord { id: self.id, ..own }], model))
    }

    /// Makes all that was derived for it ordinary, under the same ids. This can be undone.
    pub fn keep_derived(self) -> Result<()> {
        Editor::new().run("document.keep_derived", (self.scene, self.id))
    }
}

impl Editor {
    /// The fields that a derived component would have in a scene. What does not fit its schema becomes unclaimed.
    pub fn fitted_fields(&self, component: &ComponentRecord) -> Result<Value> {
        self.run("component.fitted", (component.clone(),))
    }

    /// The entities of a scene file, in hierarchy order, migrated to the present schemas.
    pub fn read_entities(&self, path: &Path) -> Result<Vec<EntityRecord>> {
        self.run("file.read_entities", (path.to_string_lossy().into_owned(),))
    }

    /// Writes entities, each after its parent, as a scene file. This is part of the open undo step.
    pub fn write_entities(&self, path: &Path, entities: Vec<EntityRecord>) -> Result<()> {
        self.run("file.write_entities", (path.to_string_lossy().into_owned(), entities))
    }
}
