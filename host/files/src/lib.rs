//! Everything that Mortise keeps on disk. This crate knows nothing of plugins, so a merge or a recovery needs none.
//!
//! Each module uses only those above it in this list:
//!
//! - [`platform`] holds all that differs between operating systems.
//! - [`disk`] writes files safely, walks folders and watches for changes.
//! - [`mod@format`] reads and writes the text of scenes and other RON files.
//! - [`plugin_source`] tells what kind of plugin a folder holds, and [`game_folder`] lays out a built game.
//! - [`home`] is the user's own folder, and [`project`] is a project's.
//! - [`crash`] notices a crash or a hang, says whose it is, and starts the editor again.
//! - [`journal`] keeps unsaved work safe from crashes, and [`merge`] merges three versions of a scene.

pub mod crash;
pub mod disk;
pub mod format;
pub mod game_folder;
pub mod home;
pub mod journal;
pub mod merge;
pub mod platform;
pub mod plugin_source;
pub mod project;
