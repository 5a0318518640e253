//! The table for reading and editing entities and their components. Every write here is recorded in the document's undo
//! history.
//!
//! Functions take a component type by its *stored name*, which is the name in scene files, such as `spinner.Spinner`.
//! They also take its *short name*, such as `Spinner`, if only one type has that name. Where an entity has
//! several components of a type, the name means the first, and a name with a number, such as `Script#2`, means that one.

use crate::{DocumentId, EntityId, RSlice, RStr, Sink, StableAbi, Status};

/// An entity's place in the hierarchy.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct Node {
    /// Its parent, or zero for a root entity.
    pub parent: EntityId,
    /// The sibling before it, or zero.
    pub previous: EntityId,
    /// The sibling after it, or zero.
    pub next: EntityId,
    /// Its first child, or zero.
    pub first: EntityId,
    /// If a plugin derived this entity, as for a part of a prefab instance, the saved ancestor that it was derived for.
    /// Otherwise zero.
    pub owner: EntityId,
    /// How many children it has.
    pub children: u32,
    /// Its depth in the hierarchy. A root entity has depth one.
    pub depth: u32,
    /// Its own active flag, whatever those of its ancestors are.
    pub active: bool,
    /// Whether it and all its ancestors are active.
    pub active_in_scene: bool,
}

constants! {
    /// The kind of a [`Change`]. A reader skips the kinds that it does not know.
    ChangeKind {
        /// Anything may have changed. Either the document is new, its schemas changed, or the log no longer reaches
        /// back to the reader's cursor. If only the selection has changed since then, its component is `selection`.
        RESET = 0,
        /// An entity was created. A `COMPONENT_ADDED` follows for each of its components.
        CREATED = 1,
        /// An entity was deleted. A `COMPONENT_REMOVED` came before this for each of its components.
        DELETED = 2,
        /// An entity's name changed.
        RENAMED = 3,
        /// An entity's parent changed, or its place among its siblings did.
        MOVED = 4,
        /// An entity's own active flag changed.
        ACTIVE = 5,
        /// An entity gained a component.
        COMPONENT_ADDED = 6,
        /// An entity lost a component.
        COMPONENT_REMOVED = 7,
        /// A component's value or enabled flag changed.
        COMPONENT_CHANGED = 8,
        /// An entity was selected.
        SELECTED = 9,
        /// An entity was deselected.
        DESELECTED = 10,
        /// The selection became empty.
        SELECTION_CLEARED = 11,
        /// A sweep wrote this component on some entities. The `columns` table's `written` lists them.
        COLUMN_WRITTEN = 12,
    }
}

/// The component of a [`ChangeKind::RESET`] after which only the selection needs reading again.
pub const ONLY_SELECTION: &str = "selection";

/// One entry of a document's change log.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct Change {
    /// What happened.
    pub kind: ChangeKind,
    /// The entity that changed, or zero.
    pub entity: EntityId,
    /// The component's stored name, or empty. The string lives as long as the process.
    pub component: RStr<'static>,
}

table! {
    /// Reads and edits a document.
    SceneTable, SceneRef, "scene" {
        /// Returns the document that the user is editing.
        active: extern "C" fn() -> DocumentId,
        /// For a play copy, returns the document that it was copied from. For any other open document, returns that
        /// document. For a closed one, returns zero.
        original: extern "C" fn(document: DocumentId) -> DocumentId,
        /// Returns how many entities the document has.
        count: extern "C" fn(document: DocumentId) -> u64,
        /// Reads an entity's place in the hierarchy. Fails if there is no such entity.
        node: extern "C" fn(document: DocumentId, entity: &EntityId, out: &mut Node) -> Status,
        /// Reads an entity's name, as UTF-8.
        name: extern "C" fn(document: DocumentId, entity: &EntityId, out: Sink<'_, u8>) -> Status,
        /// Lists the children of `parent` in order. With `deep`, lists all its descendants in hierarchy order.
        children: extern "C" fn(document: DocumentId, parent: &EntityId, deep: bool, out: Sink<'_, EntityId>) -> Status,
        /// Finds the first entity in hierarchy order that has this name. Fails if there is none.
        find: extern "C" fn(document: DocumentId, name: RStr<'_>, out: &mut EntityId) -> Status,
        /// Lists the entities that have this component, in no particular order.
        with: extern "C" fn(document: DocumentId, component: RStr<'_>, out: Sink<'_, EntityId>) -> Status,
        /// Creates an entity as the last child of `parent`. It gets every essential component.
        spawn: extern "C" fn(document: DocumentId, name: RStr<'_>, parent: &EntityId, out: &mut EntityId) -> Status,
        /// Deletes an entity and its descendants.
        destroy: extern "C" fn(document: DocumentId, entity: &EntityId) -> Status,
        /// Renames an entity.
        set_name: extern "C" fn(document: DocumentId, entity: &EntityId, name: RStr<'_>) -> Status,
        /// Sets an entity's own active flag.
        set_active: extern "C" fn(document: DocumentId, entity: &EntityId, active: bool) -> Status,
        /// Moves an entity under `parent`. It goes before the sibling `before`, or last if that is zero. With
        /// `keep_pose`, the `reparent` extensions run first. Fails if the move would make a cycle.
        place: extern "C" fn(document: DocumentId, entity: &EntityId, parent: &EntityId, before: &EntityId, keep_pose: bool) -> Status,
        /// Reads the `ComponentInfo` record of a type that a loaded plugin has registered.
        schema: extern "C" fn(component: RStr<'_>, out: Sink<'_, u8>) -> Status,
        /// Lists an entity's components, including unclaimed ones, as a list of `Attached` records.
        components: extern "C" fn(document: DocumentId, entity: &EntityId, out: Sink<'_, u8>) -> Status,
        /// Returns whether the entity has the component. If `enabled` is true, the component must also be enabled.
        has: extern "C" fn(document: DocumentId, entity: &EntityId, component: RStr<'_>, enabled: bool) -> bool,
        /// Reads a component's fields as a struct value. Unclaimed values are left out.
        get: extern "C" fn(document: DocumentId, entity: &EntityId, component: RStr<'_>, out: Sink<'_, u8>) -> Status,
        /// Adds a component, and the components that it requires. Fields that `fields` leaves out take their defaults.
        add: extern "C" fn(document: DocumentId, entity: &EntityId, component: RStr<'_>, fields: RSlice<'_, u8>) -> Status,
        /// Changes the fields of a component that `fields` names.
        set: extern "C" fn(document: DocumentId, entity: &EntityId, component: RStr<'_>, fields: RSlice<'_, u8>) -> Status,
        /// Removes a component. Fails if it is essential, or if another component requires it.
        remove: extern "C" fn(document: DocumentId, entity: &EntityId, component: RStr<'_>) -> Status,
        /// Enables or disables a component.
        set_enabled: extern "C" fn(document: DocumentId, entity: &EntityId, component: RStr<'_>, enabled: bool) -> Status,
        /// Discards one of a component's unclaimed values, or all of them if `key` is empty.
        discard: extern "C" fn(document: DocumentId, entity: &EntityId, component: RStr<'_>, key: RStr<'_>) -> Status,
        /// Writes these entities and their descendants to the sink, as the text of a scene file.
        copy: extern "C" fn(document: DocumentId, entities: RSlice<'_, EntityId>, out: Sink<'_, u8>) -> Status,
        /// Adds the entities from the text of a scene file under `parent`, with new ids. The sink receives their roots.
        paste: extern "C" fn(document: DocumentId, text: RStr<'_>, parent: &EntityId, out: Sink<'_, EntityId>) -> Status,
        /// Duplicates these entities and their descendants, and puts each copy next to its original. A reference from
        /// one copied entity to another points to the copy.
        duplicate: extern "C" fn(document: DocumentId, entities: RSlice<'_, EntityId>, out: Sink<'_, EntityId>) -> Status,
        /// Reads the changes since `cursor`, and moves the cursor past them. Start with a cursor of zero.
        changes: extern "C" fn(document: DocumentId, cursor: &mut u64, out: Sink<'_, Change>) -> Status,
    }
}
