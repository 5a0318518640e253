//! Prefabs: scenes that other scenes hold instances of. A model can have instances too.
//!
//! An instance is one saved entity with a [`Prefab`] component. Its parts are derived from the file
//! and the overrides, and users edit them like any entity; [`syncing`] turns that into overrides.
//!
//! [`source_files`] reads prefabs and [`model_files`], [`expansion`] works out an instance's parts, and [`instances`]
//! puts them in the scene. [`placing`] makes an instance, and [`unpacking`] ends one. [`applying`] goes from an instance
//! into its prefab. Users meet all this through [`commands`] and the [`inspector`].

#![forbid(unsafe_code)]

mod applying;
mod commands;
mod expansion;
mod id_clashes;
mod inspector;
mod instances;
mod model_files;
mod overrides;
mod part_ids;
mod placing;
mod prefab_file;
mod recording_overrides;
mod source_files;
mod syncing;
mod unclaimed_data;
mod undo_check;
mod unpacking;

use mortise_sdk::prelude::*;
use overrides::Overrides;

const SUFFIX: &str = ".prefab.ron";

/// Makes its entity an instance of a prefab or a model.
#[derive(Component, Default, Clone)]
#[component(name = "Prefab", icon = icons::STACKS, order = -200)]
struct Prefab {
    /// The file of the prefab or the model.
    #[field(asset = "prefab")]
    source: AssetRef,
    #[field(hidden)]
    overrides: Overrides,
    /// How many times this instance has been written to a prefab, by Create Prefab or Apply. A merge can then tell
    /// what has moved into the prefab from what has been deleted.
    #[field(hidden)]
    applied: u64,
    /// What the latest of those writes changed, as `PrefabWrites` spells it.
    #[field(hidden)]
    writes: Vec<String>,
}

/// The name of the field that holds an instance's overrides.
const OVERRIDES: &str = "overrides";

/// This instance cannot be shown whole. It keeps its data until it can.
#[derive(Component, Default)]
#[component(name = "BrokenPrefab", derived, icon = icons::WARNING, order = -201)]
struct BrokenPrefab {
    /// What is wrong.
    #[field(read_only)]
    reason: String,
}

/// This part of an instance is itself an instance. On an instance's root, it names what that prefab is a variant of.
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

fn is_prefab(file: &std::path::Path) -> bool {
    file.to_string_lossy().ends_with(SUFFIX)
}

export_plugin!(id = "prefab");
