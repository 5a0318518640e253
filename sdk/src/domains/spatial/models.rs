//! The services with which models and prefabs get into a scene. You need them to write a tool that places assets, or to
//! replace the plugin that keeps instances linked to their files.

use super::{PosedMeshes, Shape};
use mortise_sdk::records::EntityRecord;
use mortise_sdk::{AssetRef, Entity, services};

services! {
    /// Returns what a model or a prefab looks like, as [`SPAWN`] adds it. It is `None` while the file is loading, and if
    /// the asset has no meshes.
    pub const SHAPE: fn(asset: AssetRef) -> Option<Shape> = "assets.shape/1";
    /// Adds a model or a prefab at its parent's origin, and returns its root. It waits for the file, and selects nothing.
    pub const SPAWN: fn(asset: AssetRef, parent: Option<Entity>) -> Entity = "assets.spawn/1";

    /// Returns a model's entities under one root, and a number that stands for this version of them. It is `None` if that
    /// number is `known`. An entity keeps its id from one export to the next. The first call waits for the file.
    pub const ENTITIES: fn(model: AssetRef, known: u64) -> Option<(u64, Vec<EntityRecord>)> = "assets.model_entities/1";
    /// Returns a number that changes whenever any model's entities may have.
    pub const CHANGE_COUNT: fn() -> u64 = "assets.model_changes/1";

    /// Makes an entity an instance of a prefab or a model, in place of any that it was an instance of.
    pub const LINK: fn(entity: Entity, source: AssetRef) = "prefab.link/1";
    /// Returns the meshes of a new instance of a prefab.
    pub const PREFAB_MESHES: fn(prefab: AssetRef) -> PosedMeshes = "prefab.meshes/1";
}
