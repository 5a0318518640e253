//! How a plugin is loaded: what its library exports, and how it gets the host's tables.

use crate::{RStr, Sink, StableAbi, TypeLayout};

/// The name of the one symbol that a plugin exports. That symbol is an [`EntryPoint`].
pub const ENTRY_SYMBOL: &str = "mortise_plugin_entry";

/// The function that a plugin exports. It returns the plugin's description, and must do nothing else.
pub type EntryPoint = extern "C" fn() -> &'static Plugin;

/// The version of this interface.
pub const API_VERSION: ApiVersion = ApiVersion { major: 1, minor: 1 };

/// A version of the plugin API. A host loads a plugin if both have the same major version, and the plugin's minor
/// version is not above the host's.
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
    /// The API version that the plugin was built against. This field comes first in every version, so that any host can
    /// read it.
    pub api: ApiVersion,
    /// The short name by which users and other plugins know this plugin.
    pub id: RStr<'static>,
    /// The plugin's own semantic version.
    pub version: RStr<'static>,
    /// Fetches the host's tables and registers the plugin's extensions. The host calls it once. If it fails, it writes
    /// the error message to the sink.
    pub load: extern "C" fn(host: &Host, error: Sink<'_, u8>) -> Status,
}

/// What the host gives a plugin as it loads.
#[repr(C)]
pub struct Host {
    /// The host's version.
    pub api: ApiVersion,
    /// Identifies this plugin in calls to the functions that any thread may call.
    pub mailbox: Mailbox,
    /// Returns the table with this id, which lives as long as the process. Returns null if the host has no such table,
    /// or if the host's table does not begin with `layout`. The plugin must then fail to load.
    ///
    /// A plugin in another language than Rust passes no layout, and gets the table as a plain struct of functions.
    pub table: extern "C" fn(id: RStr<'_>, layout: Option<&'static TypeLayout>) -> *const (),
}

/// Identifies one loaded plugin in calls to the functions that any thread may call.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mailbox(pub u64);

/// A reference to one of the host's tables.
///
/// # Safety
/// The type must be a transparent pointer, of the kind that [`Host::table`] returns for [`Table::ID`].
pub unsafe trait Table: StableAbi + Copy {
    /// The id to ask the host for.
    const ID: &'static str;
}

constants! {
    /// How a call ended.
    #[must_use]
    Status {
        /// The call was refused, and changed nothing.
        FAILED = 0,
        /// The call succeeded.
        OK = 1,
        /// The plugin panicked. Only plugins return this.
        PANICKED = 2,
    }
}

/// An entity's UUID. All zeroes means no entity. Where a function takes a parent, all zeroes means the top level of the
/// scene.
pub type EntityId = [u8; 16];

/// A generational handle to a *document*, which is a scene that is open in the editor.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DocumentId(pub u64);
