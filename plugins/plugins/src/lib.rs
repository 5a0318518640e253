//! The Plugins panel: every plugin that the editor knows of, and the buttons that manage them.

#![forbid(unsafe_code)]

mod deferred_commands;
mod details;
mod panel;

mortise_sdk::export_plugin!(id = "plugins");
