//! The names and signatures of the services that [`Assets`](super::Assets) calls.

use crate::{Data, Editor};

/// `(AssetRef, wait: bool)`: loads an asset's file into the store, or marks it as missing.
pub const REQUEST: &str = "assets.request/1";
/// `(AssetRef) -> AssetRef`: returns a reference to the same asset, with its stable id and present path.
pub const CURRENT: &str = "assets.current/1";
/// `(AssetRef) -> (Type, Value)`: returns the type and the fields of an asset that is a RON file.
pub const READ_FIELDS: &str = "assets.read_fields/1";
/// `(AssetRef, fields: Value)`: changes some fields of an asset that is a RON file. The edit can be undone.
pub const SET_FIELDS: &str = "assets.set_fields/1";
/// `(kind: String) -> Vec<AssetRef>`: lists the project's assets of a kind.
pub const LIST: &str = "assets.list/1";
/// `(AssetRef, parent: Option<Entity>)`: adds an asset to the scene. If the asset is a material, it is assigned to
/// `parent`.
pub const PLACE: &str = "assets.place/1";
/// Returns the name of the service that adds a file named `*.kind.ron` to the scene. Its signature is
/// `(AssetRef, parent: Option<Entity>) -> Entity`. Such a file is itself a scene, and opens in a tab.
pub fn placer(kind: &str) -> String {
    format!("assets.place.{kind}/1")
}
/// `() -> bool`: draws the selected asset in the Inspector, if an asset is selected.
pub const INSPECT: &str = "assets.inspect/1";
/// `(ticket: u64, Option<Imported>, error: String)`: receives the result of a background import.
pub const IMPORTED: &str = "assets.imported/1";
/// `(Vec<(MeshRenderer, Packed<Mat4>)>, side: u32) -> Image`: draws some meshes, framed and lit, on a transparent
/// background. Each mesh comes with one world matrix. The renderer provides this service.
pub const THUMBNAIL: &str = "thumbnail.draw/1";

/// Calls a service, and returns `None` if no plugin provides it or if the call fails, as when the provider is busy.
pub(super) fn optional<R: Data>(service: &str, arguments: impl Data) -> Option<R> {
    let editor = Editor::new();
    editor.provides(service).then(|| editor.call(service, arguments).ok()).flatten()
}
