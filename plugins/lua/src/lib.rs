//! Lua for automation: the scripts that a user runs by hand, and the Console's prompt.
//!
//! Nothing here knows any component type: values are converted by their schemas. No state is
//! borrowed while Lua runs, so a script can run a command that runs another script.

#![forbid(unsafe_code)]

mod editor;
mod entity;
mod errors;
mod from_lua;
mod machine;
mod run;
mod scene;
mod to_lua;

mortise_sdk::export_plugin!(id = "lua");
