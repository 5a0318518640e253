//! The upper storey of the SDK: the interfaces of the built-in plugins.
//!
//! It uses the framework only through the SDK's public paths, as a third party's own domain would. The one thing that
//! it does which a third party cannot is to add methods to the framework's types, such as `Editor::assets`. A third
//! party uses an extension trait for that.
//!
//! Each module uses only those above it in this list:
//!
//! - `assets` has references to files, importers and exporters.
//! - `audio` has sounds and their sources.
//! - `inspector` has custom editors for components and fields.
//! - `panels` has the services that a replacement for a built-in panel provides or calls.
//! - `play` has the hooks, timers and input of a playing scene.
//! - `spatial` has poses, meshes, materials, and the viewport's tools.
//! - `physics` has bodies, colliders and characters.

pub mod assets;
pub mod audio;
pub mod inspector;
pub mod panels;
pub mod physics;
pub mod play;
pub mod spatial;
