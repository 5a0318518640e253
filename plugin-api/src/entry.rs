//! The handshake: what a library exports, and how it gets the host's tables.

use crate::{RStr, Sink, StableAbi, TypeLayout};

/// The one symbol that a plugin exports, an [`EntryPoint`].
pub const ENTRY_SYMBOL: &str = "mortise_plugin_entry";

/// Describes the plugin and does nothing else.
pub type EntryPoint = extern "C" fn() -> &'static Plugin;

/// The version of this interface.
pub const API_VERSION: ApiVersion = ApiVersion { major: 1, minor: 1 };

/// A host loads the plugins of its own major version whose minor version is not above its own.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ApiVersion {
    /// Changes when old plugins would break.
    pub major: u32,
    /// Grows with each added table or function.
    pub minor: u32,
}

/// A plugin's description of itself.
#[repr(C)]
pub struct Plugin {
    /// First in every version, so that any host can read it.
    pub api: ApiVersion,
    /// The short name by which users and other plugins know it.
    pub id: RStr<'static>,
    /// Its own semantic version.
    pub version: RStr<'static>,
    /// Fetches tables and registers extensions. Called once; a failure's text goes into the sink.
    pub load: extern "C" fn(host: &Host, error: Sink<'_, u8>) -> Status,
}

/// What the host gives a plugin as it loads.
#[repr(C)]
pub struct Host {
    /// The host's version.
    pub api: ApiVersion,
    /// Names this plugin to the functions that any thread may call.
    pub mailbox: Mailbox,
    /// The table with this id, which lives as long as the process. Null if the host has no such
    /// table or its own does not begin with `layout`; the plugin must then fail to load.
    pub table: extern "C" fn(id: RStr<'_>, layout: &'static TypeLayout) -> *const (),
}

/// Names one loaded plugin to the functions that any thread may call.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mailbox(pub u64);

/// A reference to one of the host's tables.
///
/// # Safety
/// The type is a transparent pointer, and [`Host::table`] returns one for [`Table::ID`].
pub unsafe trait Table: StableAbi + Copy {
    /// The id to ask the host for.
    const ID: &'static str;
}

constants! {
    /// How a call ended.
    #[must_use]
    Status {
        /// It was refused and changed nothing.
        FAILED = 0,
        /// It worked.
        OK = 1,
        /// The plugin panicked; only plugins return this.
        PANICKED = 2,
    }
}

/// An entity's UUID. All zeroes means no entity, or the scene's root where a parent is asked for.
pub type EntityId = [u8; 16];

/// A generational handle to an open document.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DocumentId(pub u64);
