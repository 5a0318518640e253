//! The services behind [`Assets`](super::Assets).

use super::Imported;
use mortise_sdk::extensions::{Function, OrNone};
use mortise_sdk::{AssetRef, Entity, Type, Value, services};

services! {
    /// Loads an asset's file into the store, or marks it as missing.
    pub const REQUEST: fn(asset: AssetRef, wait: bool) = "assets.request/1";
    /// Returns a reference to the same asset, with its stable id and present path.
    pub const CURRENT: fn(asset: AssetRef) -> AssetRef = "assets.current/1";
    /// Returns the full path of an asset's file.
    pub const LOCATE: fn(asset: AssetRef) -> String = "assets.locate/1";
    /// Returns the type and the fields of an asset that is a RON file.
    pub const READ_FIELDS: fn(asset: AssetRef) -> (Type, Value) = "assets.read_fields/1";
    /// Changes some fields of an asset that is a RON file. The edit can be undone.
    pub const SET_FIELDS: fn(asset: AssetRef, fields: Value) = "assets.set_fields/1";
    /// Lists the project's assets of a kind.
    pub const LIST: fn(kind: String) -> Vec<AssetRef> = "assets.list/1";
    /// Adds an asset to the scene. If the asset is a material, it is assigned to `parent`.
    pub const PLACE: fn(asset: AssetRef, parent: Option<Entity>) = "assets.place/1";
    const PLACE_KIND: fn(asset: AssetRef, parent: Option<Entity>) -> Entity = "assets.place.*/1";
    /// Draws the selected asset in the Inspector, and returns whether an asset is selected.
    pub const INSPECT: fn() -> bool = "assets.inspect/1";
    /// Receives the result of a background import: what was imported, or else the error.
    pub const IMPORTED: fn(ticket: u64, imported: OrNone<Imported>, error: String) = "assets.imported/1";
    /// The same for a large result, which is in the store under this key, as the kind `imported`. The provider removes it.
    pub const IMPORTED_TO_STORE: fn(ticket: u64, key: String) = "assets.imported_to_store/1";
}

/// Returns the service that adds a file named `*.kind.ron` to the scene, below a parent, and returns its root. Such a
/// file is itself a scene, and opens in a tab.
pub fn placer(kind: &str) -> Function<(AssetRef, Option<Entity>), Entity> {
    PLACE_KIND.of(kind)
}
