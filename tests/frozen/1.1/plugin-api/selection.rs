//! The table for reading and changing which entities the user has selected. The selection is not saved, and changing it
//! is not an undo step.

use crate::{DocumentId, EntityId, RSlice, Sink, StableAbi, Status};

constants! {
    /// How a list of entities changes the selection.
    SelectMode {
        /// The entities become the whole selection.
        REPLACE = 0,
        /// The entities are added to the selection.
        ADD = 1,
        /// The entities are removed from the selection.
        REMOVE = 2,
    }
}

table! {
    /// Reads and changes a document's selection.
    SelectionTable, SelectionRef, "selection" {
        /// Lists the selected entities, in the order in which they were selected.
        get: extern "C" fn(document: DocumentId, out: Sink<'_, EntityId>) -> Status,
        /// Returns whether this entity is selected.
        contains: extern "C" fn(document: DocumentId, entity: &EntityId) -> bool,
        /// Changes the selection. Fails if one of the entities does not exist.
        select: extern "C" fn(document: DocumentId, entities: RSlice<'_, EntityId>, mode: SelectMode) -> Status,
        /// Returns how many entities are selected.
        count: extern "C" fn(document: DocumentId) -> u64,
    }
}
