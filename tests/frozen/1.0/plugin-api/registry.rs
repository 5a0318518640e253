//! Extensions: everything that a plugin adds to the editor, and how others call it.
//!
//! An extension has a *point* (`panel`, `command`, `service`...), an id that is unique at that
//! point, a value that describes it, and a callback. The host brokers every call, so no plugin
//! holds a pointer into another. Points that the host does not know belong to the plugins that do.

use crate::{RSlice, RStr, Sink, StableAbi, Status};

/// A plugin's function from a list of values to one value.
#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct Callback {
    /// Passed back as the first argument.
    pub context: usize,
    /// Writes the result if it returns [`Status::OK`], and otherwise the error as UTF-8.
    pub call: extern "C" fn(context: usize, arguments: RSlice<'_, u8>, out: Sink<'_, u8>) -> Status,
}

table! {
    /// Registers, lists and calls extensions.
    RegistryTable, RegistryRef, "registry" {
        /// Why the latest call on this thread failed, as UTF-8.
        last_error: extern "C" fn(out: Sink<'_, u8>),
        /// Stages an extension. Only during [`crate::Plugin::load`].
        register: extern "C" fn(point: RStr<'_>, id: RStr<'_>, info: RSlice<'_, u8>, callback: Callback) -> Status,
        /// The extensions at a point in load order, as a list of `Extension` records.
        list: extern "C" fn(point: RStr<'_>, out: Sink<'_, u8>) -> Status,
        /// Calls an extension. Its edits are rolled back if it fails or panics.
        call: extern "C" fn(point: RStr<'_>, id: RStr<'_>, arguments: RSlice<'_, u8>, out: Sink<'_, u8>) -> Status,
        /// Whether an extension can be called now.
        provides: extern "C" fn(point: RStr<'_>, id: RStr<'_>) -> bool,
        /// A number that changes whenever any extension comes or goes.
        generation: extern "C" fn() -> u64,
        /// The value that the host keeps for the `state` or `settings` extension with this id.
        kept: extern "C" fn(point: RStr<'_>, id: RStr<'_>, out: Sink<'_, u8>) -> Status,
    }
}
