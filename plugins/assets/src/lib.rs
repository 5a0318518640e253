//! The project's files as assets: stable ids, loading through importers, and the Project panel.
//!
//! It knows no file format. Importers, exporters and asset types come from other plugins.

#![forbid(unsafe_code)]

mod browser;
mod bundling;
mod checking;
mod commands;
mod file_list;
mod formats;
mod identity;
mod inspecting;
mod library;
mod loading;
mod operations;
mod paths;
mod placing;
mod rename_dialog;
mod scanning;
mod services;
mod sharing;
mod storing;
mod thumbnails;
mod typed;
mod users;
mod watching;

mortise_sdk::export_plugin!(id = "assets");
