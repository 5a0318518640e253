//! Where a plugin's library goes, when it is first loaded and at each hot reload.
//!
//! 1. [`Builds`] notices that a crate's source has changed, and builds it. `library_files.rs` notices a new library.
//! 2. `loader.rs` opens a `private_copy.rs` of it, once `probe.rs` has seen a child process survive that. It registers its
//!    extensions into a staging area (`staging.rs`). For a folder of scripts, another plugin does that (`scripted.rs`).
//! 3. [`Plugins`] holds it back until its `requirements.rs` are met, and then swaps it in (`swapping.rs`).
//! 4. The old version's state passes to the new one (`states.rs`), and the scenes are migrated.
//!
//! A version that is refused at any step leaves the one before it running.

mod asset_schemas;
mod builds;
mod library_files;
mod loader;
mod plugins;
mod private_copy;
pub mod probe;
mod requirements;
mod roster;
mod scripted;
mod shared_types;
mod staging;
mod states;
mod swapping;
mod watches;

pub use builds::{Builds, Built, Toolchain};
pub use loader::check_id;
pub use plugins::{Options, Plugins};
pub use roster::{Culprit, PluginRoster};

pub(crate) use asset_schemas::AssetSchemas;
pub(crate) use library_files::LibraryFiles;
pub(crate) use loader::{FindTable, Loader};
pub(crate) use states::PluginStates;
pub(crate) use swapping::Swapper;
pub(crate) use watches::PluginWatches;
