//! The Console panel: the editor's log, and a Lua prompt.

#![forbid(unsafe_code)]

mod entries;
mod filtering;
mod panel;
mod prompt;
mod row;
mod status;
mod wrapping;

mortise_sdk::export_plugin!(id = "console");
