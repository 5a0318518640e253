//! Entities and their components. Every write here is recorded in the document's history.
//!
//! A component type is named by its stored name, or by its short name where that is unambiguous.

use crate::{DocumentId, EntityId, RSlice, RStr, Sink, StableAbi, Status};

/// An entity's place in the hierarchy.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct Node {
    /// Zero for a root.
    pub parent: EntityId,
    /// The sibling before it, or zero.
    pub previous: EntityId,
    /// The sibling after it, or zero.
    pub next: EntityId,
    /// Its first child, or zero.
    pub first: EntityId,
    /// For a derived entity, the saved ancestor that it was derived for; otherwise zero.
    pub owner: EntityId,
    /// How many children it has.
    pub children: u32,
    /// One for a root.
    pub depth: u32,
    /// Its own flag.
    pub active: bool,
    /// It and all its ancestors are active.
    pub active_in_scene: bool,
}

constants! {
    /// What happened. A reader skips kinds that it does not know.
    ChangeKind {
        /// Anything may have changed: the document is new, its schemas changed, or the reader's
        /// cursor is older than the log.
        RESET = 0,
        /// An entity appeared; each of its components follows as added.
        CREATED = 1,
        /// An entity went; each of its components came before as removed.
        DELETED = 2,
        /// Its name changed.
        RENAMED = 3,
        /// Its parent or its place among its siblings changed.
        MOVED = 4,
        /// Its own active flag changed.
        ACTIVE = 5,
        /// It gained a component.
        COMPONENT_ADDED = 6,
        /// It lost a component.
        COMPONENT_REMOVED = 7,
        /// A component's value or enabled flag changed.
        COMPONENT_CHANGED = 8,
        /// It joined the selection.
        SELECTED = 9,
        /// It left the selection.
        DESELECTED = 10,
        /// The selection became empty.
        SELECTION_CLEARED = 11,
        /// A sweep wrote this component of some entities, which the `columns` table's `written` gives.
        COLUMN_WRITTEN = 12,
    }
}

/// One entry of a document's change log.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct Change {
    /// What happened.
    pub kind: ChangeKind,
    /// To whom, or zero.
    pub entity: EntityId,
    /// The component's stored name, or empty. It lives as long as the process.
    pub component: RStr<'static>,
}

table! {
    /// Reads and edits a document.
    SceneTable, SceneRef, "scene" {
        /// The document that the user is editing.
        active: extern "C" fn() -> DocumentId,
        /// The document that a play copy stands in for; any other open one itself; zero if it is closed.
        original: extern "C" fn(document: DocumentId) -> DocumentId,
        /// How many entities it has.
        count: extern "C" fn(document: DocumentId) -> u64,
        /// An entity's place. Fails if there is no such entity.
        node: extern "C" fn(document: DocumentId, entity: &EntityId, out: &mut Node) -> Status,
        /// An entity's name, as UTF-8.
        name: extern "C" fn(document: DocumentId, entity: &EntityId, out: Sink<'_, u8>) -> Status,
        /// Its children in order, or with `deep` all its descendants in hierarchy order.
        children: extern "C" fn(document: DocumentId, parent: &EntityId, deep: bool, out: Sink<'_, EntityId>) -> Status,
        /// The first entity in hierarchy order with this name.
        find: extern "C" fn(document: DocumentId, name: RStr<'_>, out: &mut EntityId) -> Status,
        /// The entities that have this component, in no particular order.
        with: extern "C" fn(document: DocumentId, component: RStr<'_>, out: Sink<'_, EntityId>) -> Status,
        /// Creates an entity as the last child of `parent`, with every essential component.
        spawn: extern "C" fn(document: DocumentId, name: RStr<'_>, parent: &EntityId, out: &mut EntityId) -> Status,
        /// Deletes an entity and its descendants.
        destroy: extern "C" fn(document: DocumentId, entity: &EntityId) -> Status,
        /// Renames an entity.
        set_name: extern "C" fn(document: DocumentId, entity: &EntityId, name: RStr<'_>) -> Status,
        /// Sets an entity's own active flag.
        set_active: extern "C" fn(document: DocumentId, entity: &EntityId, active: bool) -> Status,
        /// Moves an entity under `parent`, before the sibling `before` or else last. With
        /// `keep_pose` the `reparent` extensions run first. A cycle is refused.
        place: extern "C" fn(document: DocumentId, entity: &EntityId, parent: &EntityId, before: &EntityId, keep_pose: bool) -> Status,
        /// The `ComponentInfo` record of a type that a loaded plugin registered.
        schema: extern "C" fn(component: RStr<'_>, out: Sink<'_, u8>) -> Status,
        /// An entity's components, unclaimed ones too, as a list of `Attached` records.
        components: extern "C" fn(document: DocumentId, entity: &EntityId, out: Sink<'_, u8>) -> Status,
        /// Whether the entity has the component and, with `enabled`, has it switched on.
        has: extern "C" fn(document: DocumentId, entity: &EntityId, component: RStr<'_>, enabled: bool) -> bool,
        /// A component's claimed fields, as a struct value.
        get: extern "C" fn(document: DocumentId, entity: &EntityId, component: RStr<'_>, out: Sink<'_, u8>) -> Status,
        /// Adds a component and those it requires. Fields left out of `fields` take their defaults.
        add: extern "C" fn(document: DocumentId, entity: &EntityId, component: RStr<'_>, fields: RSlice<'_, u8>) -> Status,
        /// Changes the fields that `fields` names.
        set: extern "C" fn(document: DocumentId, entity: &EntityId, component: RStr<'_>, fields: RSlice<'_, u8>) -> Status,
        /// Removes a component, unless it is essential or another one requires it.
        remove: extern "C" fn(document: DocumentId, entity: &EntityId, component: RStr<'_>) -> Status,
        /// Switches a component on or off.
        set_enabled: extern "C" fn(document: DocumentId, entity: &EntityId, component: RStr<'_>, enabled: bool) -> Status,
        /// Drops one of a component's unclaimed values, or all of them if `key` is empty.
        discard: extern "C" fn(document: DocumentId, entity: &EntityId, component: RStr<'_>, key: RStr<'_>) -> Status,
        /// These entities and their descendants as the text of a scene file.
        copy: extern "C" fn(document: DocumentId, entities: RSlice<'_, EntityId>, out: Sink<'_, u8>) -> Status,
        /// Adds the entities of a scene file's text under `parent`, with new ids. Gives their roots.
        paste: extern "C" fn(document: DocumentId, text: RStr<'_>, parent: &EntityId, out: Sink<'_, EntityId>) -> Status,
        /// Copies subtrees, each next to its original. References among them point into the copy.
        duplicate: extern "C" fn(document: DocumentId, entities: RSlice<'_, EntityId>, out: Sink<'_, EntityId>) -> Status,
        /// The changes since `cursor`, which is moved past them. Start from zero.
        changes: extern "C" fn(document: DocumentId, cursor: &mut u64, out: Sink<'_, Change>) -> Status,
    }
}
