//! The table for registering, listing and calling *extensions*. An extension is anything that a plugin adds to the
//! editor.
//!
//! An extension has a *point*, which says what kind of thing it is, such as `panel`, `command` or `service`. It also
//! has an id that is unique at that point, a value that describes it, and a callback. Every call goes through the host,
//! so no plugin holds a pointer into another. A point that the host does not know is defined by the plugins that use
//! it.

use crate::{RSlice, RStr, Sink, StableAbi, Status};

/// A function in a plugin that takes a list of values and returns one value.
#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct Callback {
    /// The host passes this back as the first argument of `call`.
    pub context: usize,
    /// The function. If it returns [`Status::OK`], it has written its result to the sink. Otherwise it has written an
    /// error message as UTF-8.
    pub call: extern "C" fn(context: usize, arguments: RSlice<'_, u8>, out: Sink<'_, u8>) -> Status,
}

table! {
    /// Registers, lists and calls extensions.
    RegistryTable, RegistryRef, "registry" {
        /// Reads why the latest call on this thread failed, as UTF-8.
        last_error: extern "C" fn(out: Sink<'_, u8>),
        /// Registers an extension, which takes effect once the plugin has loaded. A plugin may call this only during
        /// [`crate::Plugin::load`].
        register: extern "C" fn(point: RStr<'_>, id: RStr<'_>, info: RSlice<'_, u8>, callback: Callback) -> Status,
        /// Lists the extensions at a point in load order, as a list of `Extension` records.
        list: extern "C" fn(point: RStr<'_>, out: Sink<'_, u8>) -> Status,
        /// Calls an extension. Its edits are rolled back if it fails or panics.
        call: extern "C" fn(point: RStr<'_>, id: RStr<'_>, arguments: RSlice<'_, u8>, out: Sink<'_, u8>) -> Status,
        /// Returns whether an extension can be called now.
        provides: extern "C" fn(point: RStr<'_>, id: RStr<'_>) -> bool,
        /// Returns a number that changes whenever any extension is added or removed.
        generation: extern "C" fn() -> u64,
        /// Reads the value that the host keeps for the `state` or `settings` extension with this id.
        kept: extern "C" fn(point: RStr<'_>, id: RStr<'_>, out: Sink<'_, u8>) -> Status,
    }
}
