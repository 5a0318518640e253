//! Prefabs: scenes that other scenes hold instances of.
//!
//! An instance is one saved entity with a [`Prefab`] component. Its parts are derived from the file
//! and the overrides, and users edit them like any entity; [`following`] turns that into overrides.

#![forbid(unsafe_code)]

mod applying;
mod commands;
mod expansion;
mod following;
mod inspector;
mod overrides;
mod rewrites;
mod sources;

use mortise_sdk::prelude::*;
use overrides::Overrides;

const SUFFIX: &str = ".prefab.ron";

/// Makes its entity an instance of a prefab.
#[derive(Component, Default, Clone)]
#[component(name = "Prefab", icon = icons::STACKS, order = -200)]
struct Prefab {
    /// The prefab's file.
    #[field(asset = "prefab")]
    source: AssetRef,
    #[field(hidden)]
    overrides: Overrides,
    /// The latest write to the file that was made from this instance: see [`rewrites`].
    #[field(hidden, not_saved)]
    applied: u64,
}

/// This part of an instance is itself an instance of another prefab.
#[derive(Component, Default)]
#[component(name = "NestedPrefab", icon = icons::STACKS, order = -200)]
struct NestedPrefab {
    /// The inner prefab's file.
    #[field(asset = "prefab", read_only)]
    source: AssetRef,
}

/// The instance that an entity is the root or a part of.
fn instance_of(entity: EntityRef) -> Option<EntityRef> {
    Some(entity.owner().unwrap_or(entity)).filter(|root| root.has::<Prefab>())
}

export_plugin!(id = "prefab");
