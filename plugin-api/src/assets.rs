//! The asset store: immutable blobs by key, shared by all plugins and kept across reloads.

use crate::{RSlice, RStr, Sink, StableAbi, Status};

table! {
    /// Fills and reads the asset store. A key is an asset's id, or its path if it has none.
    AssetsTable, AssetsRef, "assets" {
        /// Stores a blob of a kind such as `mesh`, in place of any under the same key.
        put: extern "C" fn(key: RStr<'_>, kind: RStr<'_>, blob: RSlice<'_, u8>) -> Status,
        /// Reads a blob, in one piece. Fails if there is none, or it is of another kind.
        get: extern "C" fn(key: RStr<'_>, kind: RStr<'_>, out: Sink<'_, u8>) -> Status,
        /// Forgets a blob.
        remove: extern "C" fn(key: RStr<'_>) -> Status,
        /// Grows each time the blob is replaced; zero if there is none. For the empty key, grows
        /// with every change to the store.
        generation: extern "C" fn(key: RStr<'_>) -> u64,
        /// The keys of a kind, sorted, as a list value.
        keys: extern "C" fn(kind: RStr<'_>, out: Sink<'_, u8>) -> Status,
    }
}
