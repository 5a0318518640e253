//! Which entities the user has selected. It is view state: neither saved nor an undo step.

use crate::{DocumentId, EntityId, RSlice, Sink, StableAbi, Status};

constants! {
    /// How a list of entities changes the selection.
    SelectMode {
        /// They become the selection.
        REPLACE = 0,
        /// They join it.
        ADD = 1,
        /// They leave it.
        REMOVE = 2,
    }
}

table! {
    /// Reads and changes a document's selection.
    SelectionTable, SelectionRef, "selection" {
        /// The selected entities, in the order they were selected.
        get: extern "C" fn(document: DocumentId, out: Sink<'_, EntityId>) -> Status,
        /// Whether this entity is selected.
        contains: extern "C" fn(document: DocumentId, entity: &EntityId) -> bool,
        /// Changes the selection. Fails if one of the entities does not exist.
        select: extern "C" fn(document: DocumentId, entities: RSlice<'_, EntityId>, mode: SelectMode) -> Status,
        /// How many entities are selected.
        count: extern "C" fn(document: DocumentId) -> u64,
    }
}
