//! Lua: the scripts that a user runs by hand, the Console's prompt, and the scripts of a game.
//!
//! Values are converted by their schemas, so nothing here knows another plugin's components. No
//! state is borrowed while Lua runs, so a script can run a command that runs another script.

#![forbid(unsafe_code)]

mod annotations;
mod asset;
mod commands;
mod editor;
mod entity;
mod errors;
mod from_lua;
mod game;
mod limits;
mod machine;
mod player;
mod prompt;
mod run;
mod scene;
mod to_lua;

mortise_sdk::export_plugin!(id = "lua");
