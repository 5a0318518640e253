//! The Plugins panel: every plugin that the editor knows of, and the buttons that manage them.

#![forbid(unsafe_code)]

mod details;
mod panel;
mod requests;

mortise_sdk::export_plugin!(id = "plugins");
