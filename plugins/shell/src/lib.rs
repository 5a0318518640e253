//! The parts of the editor that are about the editor: the command palette, History and Preferences.

#![forbid(unsafe_code)]

mod catalog;
mod history;
mod palette;
mod preferences;
mod shortcuts;

mortise_sdk::export_plugin!(id = "shell");
