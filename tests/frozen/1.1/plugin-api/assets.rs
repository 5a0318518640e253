//! The table for the asset store, which holds immutable blobs by key. All plugins share the store, and it survives a
//! hot reload.

use crate::{RSlice, RStr, Sink, StableAbi, Status};
use std::sync::Arc;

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
        /// Works as `put` does, but takes the blob over, even if it fails. With `beside`, the key keeps the blobs of other
        /// kinds that it has.
        adopt: extern "C" fn(key: RStr<'_>, kind: RStr<'_>, blob: Blob, beside: bool) -> Status,
        /// Works as `get` does, but writes a handle to `out`, which the caller must release if this succeeds.
        share: unsafe extern "C" fn(key: RStr<'_>, kind: RStr<'_>, out: *mut Blob) -> Status,
    }
}

/// An encoded value that changes hands without being copied. Any thread may read it and release it.
///
/// It may be in several pieces, which can be cut only directly before and after the contents of a byte string.
#[repr(C)]
#[derive(StableAbi)]
pub struct Blob {
    /// The pieces in order. They stay valid and unchanged until `release` is called.
    pieces: RSlice<'static, RSlice<'static, u8>>,
    /// The argument for `release`.
    owner: *mut (),
    /// Whoever holds the blob calls this once, when they are done with it.
    release: unsafe extern "C" fn(owner: *mut ()),
}

// SAFETY: the interface says that any thread may read and release a blob.
unsafe impl Send for Blob {}
// SAFETY: nothing changes a blob.
unsafe impl Sync for Blob {}

impl Blob {
    /// Creates a blob of these pieces.
    pub fn new(pieces: Vec<Vec<u8>>) -> Self {
        Self::borrowing(pieces, |pieces| pieces.iter().map(Vec::as_slice).collect())
    }

    /// Creates another handle to the same bytes.
    pub fn share(self: &Arc<Self>) -> Self {
        Self::borrowing(self.clone(), |blob| blob.pieces())
    }

    /// The pieces must be on the heap, so that they stay where they are when the owner moves.
    fn borrowing<T: Send + 'static>(owner: T, pieces: fn(&T) -> Vec<&[u8]>) -> Self {
        unsafe extern "C" fn release<T>(owner: *mut ()) {
            // SAFETY: this is the box that was made below, and it is released once.
            drop(unsafe { Box::from_raw(owner.cast::<(T, Vec<RSlice<'static, u8>>)>()) });
        }
        fn unbound<T>(items: &[T]) -> RSlice<'static, T> {
            // SAFETY: the box keeps the items where they are until the blob is released.
            unsafe { RSlice::from_raw_parts(items.as_ptr(), items.len()) }
        }
        let list = Vec::from_iter(pieces(&owner).into_iter().map(unbound));
        Self { pieces: unbound(&list), owner: Box::into_raw(Box::new((owner, list))).cast(), release: release::<T> }
    }

    /// Returns the pieces in order.
    pub fn pieces(&self) -> Vec<&[u8]> {
        self.pieces.iter().map(|piece| piece.as_slice()).collect()
    }
}

impl Drop for Blob {
    fn drop(&mut self) {
        // SAFETY: this is the one release.
        unsafe { (self.release)(self.owner) }
    }
}
