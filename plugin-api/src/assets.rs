//! The table for the asset store, which holds immutable blobs by key. All plugins share the store, and it survives a
//! hot reload.

use crate::{RSlice, RStr, Sink, StableAbi, Status};

table! {
    /// Fills and reads the asset store. A key is an asset's id, or its path if it has none.
    AssetsTable, AssetsRef, "assets" {
        /// Stores a blob of a kind such as `mesh`. It replaces any blob with the same key.
        put: extern "C" fn(key: RStr<'_>, kind: RStr<'_>, blob: RSlice<'_, u8>) -> Status,
        /// Writes a blob to the sink, in one piece. Fails if there is no such blob, or if it is of another kind.
        get: extern "C" fn(key: RStr<'_>, kind: RStr<'_>, out: Sink<'_, u8>) -> Status,
        /// Removes a blob from the store.
        remove: extern "C" fn(key: RStr<'_>) -> Status,
        /// Returns a number that grows each time the blob is replaced, or zero if there is no such blob. For the empty
        /// key, the number grows with every change to the store.
        generation: extern "C" fn(key: RStr<'_>) -> u64,
        /// Lists the keys of all blobs of a kind, sorted, as a list value.
        keys: extern "C" fn(kind: RStr<'_>, out: Sink<'_, u8>) -> Status,
    }
}
