//! What a window adds to the editor. An editor works without one, but its plugins then cannot draw.

use abi_stable::prefix_type::PrefixTypeTrait;
use mortise_plugin_api::{StableAbi, Table, TypeLayout};
use std::any::Any;

pub trait Screen: Any {
    /// The tables with which plugins draw.
    fn tables(&self) -> &'static [OfferedTable];

    /// Frees all that one version of a plugin made. The number is its [`Owner::serial`](crate::registry::Owner).
    fn release_all_of(&self, serial: u64);
}

/// A table of functions that plugins can ask for.
pub struct OfferedTable {
    pub(crate) id: &'static str,
    pub(crate) layout: &'static TypeLayout,
    pub(crate) address: usize,
}

impl OfferedTable {
    pub fn new<T: PrefixTypeTrait<PrefixRef: Table>>(table: T) -> Self {
        // SAFETY: `Table` promises that the reference is a transparent pointer.
        let pointer: *const () = unsafe { std::mem::transmute_copy(&table.leak_into_prefix()) };
        Self { id: T::PrefixRef::ID, layout: <T::PrefixRef as StableAbi>::LAYOUT, address: pointer.expose_provenance() }
    }
}
