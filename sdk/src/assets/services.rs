//! The services behind [`Assets`](super::Assets), and their signatures.

use crate::{Data, Editor};

/// `(AssetRef, wait: bool)`: loads an asset's file into the store, or marks it as missing.
pub const REQUEST: &str = "assets.request/1";
/// `(AssetRef) -> AssetRef`: the same asset with its stable id and present path.
pub const CURRENT: &str = "assets.current/1";
/// `(AssetRef) -> (Type, Value)`: the type and the fields of an asset that is a RON file.
pub const READ_FIELDS: &str = "assets.read_fields/1";
/// `(AssetRef, fields: Value)`: changes some of those fields in the file, as an edit that can be undone.
pub const SET_FIELDS: &str = "assets.set_fields/1";
/// `(kind: String) -> Vec<AssetRef>`: the project's assets of a kind.
pub const LIST: &str = "assets.list/1";
/// `(AssetRef, parent: Option<Entity>)`: adds an asset to the scene, or gives `parent` a material.
pub const PLACE: &str = "assets.place/1";
/// The service `(AssetRef, parent: Option<Entity>) -> Entity` that adds a file named `*.kind.ron` to
/// the scene. Such a file is a scene itself, and opens in a tab.
pub fn placer(kind: &str) -> String {
    format!("assets.place.{kind}/1")
}
/// `() -> bool`: draws the selected asset where the Inspector stands, if there is one.
pub const INSPECT: &str = "assets.inspect/1";
/// `(ticket: u64, Option<Imported>, error: String)`: takes the outcome of a background import.
pub const IMPORTED: &str = "assets.imported/1";
/// `(Vec<(MeshRenderer, Packed<Mat4>)>, side: u32) -> Image`: a framed, lit picture of some meshes,
/// each with its one world matrix, on a clear background. The renderer provides it.
pub const THUMBNAIL: &str = "thumbnail.draw/1";

/// Calls a service that may be absent or busy.
pub(super) fn optional<R: Data>(service: &str, arguments: impl Data) -> Option<R> {
    let editor = Editor::new();
    editor.provides(service).then(|| editor.call(service, arguments).ok()).flatten()
}
