//! What a window adds to the editor. An editor works without one, but its plugins then cannot draw.

use abi_stable::prefix_type::{PrefixTypeTrait, WithMetadata};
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
    /// For a plugin that has passed its layout. It is that of `abi_stable`, with a header before the functions.
    pub(crate) address: usize,
    /// For a plugin that has passed none. It is that of the functions themselves.
    pub(crate) plain_address: usize,
}

impl OfferedTable {
    pub fn new<T: PrefixTypeTrait<PrefixRef: Table> + 'static>(table: T) -> Self {
        let whole: &'static WithMetadata<T> = Box::leak(Box::new(WithMetadata::new(table)));
        Self {
            id: T::PrefixRef::ID,
            layout: <T::PrefixRef as StableAbi>::LAYOUT,
            address: std::ptr::from_ref(whole).expose_provenance(),
            plain_address: std::ptr::from_ref(&whole.value.0).expose_provenance(),
        }
    }
}
