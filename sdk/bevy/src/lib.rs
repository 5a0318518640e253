//! Lets you edit a Bevy game's levels in Mortise.
//!
//! ```ignore
//! use mortise_bevy::{MortisePlugin, Was};
//!
//! /// How much damage this can take.
//! #[derive(Component, Reflect, Default)]
//! #[reflect(Component, Default)]
//! struct Health {
//!     #[reflect(@0.0..=100.0, @Was("hit_points"))]
//!     points: f32,
//! }
//!
//! App::new().add_plugins((DefaultPlugins, MortisePlugin::default())).run();
//! ```
//!
//! `types` describes the game's components for the editor, with the values that `defaults` gives. `levels` spawns a
//! level, and has `values` make its components and `appearance` match its lights and cameras. `live` is all that touches
//! files, and a released game leaves it off.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod appearance;
#[cfg(not(target_arch = "wasm32"))]
mod defaults;
mod levels;
#[cfg(not(target_arch = "wasm32"))]
mod live;
#[cfg(not(target_arch = "wasm32"))]
mod types;
mod values;

pub use levels::{Level, LevelError, LevelReady};

use bevy_app::{App, Plugin, PreUpdate, Startup};
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use bevy_reflect::attributes::CustomAttributes;
use std::path::PathBuf;

/// The editor's Play puts the open scene's level in this environment variable.
const PLAYED_LEVEL: &str = "MORTISE_LEVEL";

/// Tells the editor about the game's components, and spawns levels with those components on their entities.
///
/// Add it after Bevy's `DefaultPlugins`.
pub struct MortisePlugin {
    /// The level to spawn at the start, as a path in the game's assets. The editor's Play starts its open scene instead.
    /// With `None`, spawn a [`Level`] yourself.
    pub level: Option<String>,
    /// Whether to write the types file, and to spawn a level again when its file changes. By default this is on in a
    /// debug build, and whenever the editor has started the game.
    pub live: bool,
    /// Where the types file goes. A relative path starts from the folder of the game's `Cargo.toml`.
    pub types_file: PathBuf,
}

impl Default for MortisePlugin {
    fn default() -> Self {
        Self {
            level: Some("levels/main.glb".into()),
            live: cfg!(debug_assertions) || std::env::var_os(PLAYED_LEVEL).is_some(),
            types_file: "bevy-types.json".into(),
        }
    }
}

impl Plugin for MortisePlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(PreUpdate, levels::load).add_observer(levels::fill_when_spawned);
        if let Some(own) = &self.level {
            let level = Level::new(std::env::var(PLAYED_LEVEL).unwrap_or_else(|_| own.clone()));
            app.add_systems(Startup, move |mut commands: Commands| _ = commands.spawn(level.clone()));
        }
        #[cfg(not(target_arch = "wasm32"))]
        if self.live {
            live::add(app, &self.types_file);
        }
    }
}

/// The former name of a component, a field or an enum's variant: `#[reflect(@Was("hit_points"))]`.
///
/// The editor moves the data to the new name, and levels that were exported earlier still load. Put commas between several
/// names.
#[derive(Reflect)]
pub struct Was(pub &'static str);

fn former_names(attributes: &CustomAttributes) -> impl Iterator<Item = &'static str> + use<> {
    attributes.get::<Was>().map(|was| was.0).into_iter().flat_map(|names| names.split(',')).map(str::trim)
}
