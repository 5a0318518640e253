//! Lua: the scripts that a user runs by hand, the Console's prompt, the scripts of a game, and plugins.
//!
//! Each folder uses only those that are listed before it:
//!
//! - [`runtime`] holds what every Lua state needs: its context, its limits and the wording of its errors.
//! - [`values`] converts between the editor's values and Lua's.
//! - [`api`] holds the globals that scripts use, and makes a state with them.
//! - [`game_scripts`] runs the `Script` components of a playing scene.
//! - [`editor_scripts`] runs script files and the prompt.
//! - [`plugins`] loads the plugins that are written in Lua.
//!
//! Values are converted by their schemas, so nothing here knows another plugin's components. No
//! state is borrowed while Lua runs, so a script can run a command that runs another script.

#![deny(unsafe_code)]

mod api;
mod editor_scripts;
mod game_scripts;
mod plugins;
mod runtime;
mod values;

/// Scripts make very many small objects. This allocator keeps them close together, so an update misses the cache less.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

mortise_sdk::export_plugin!(id = "lua");
