//! The project's files as assets: stable ids, loading through importers, and the Project panel.
//!
//! It knows no file format. Importers, exporters and asset types come from other plugins.

#![forbid(unsafe_code)]

mod browser;
mod bundling;
mod commands;
mod formats;
mod index;
mod inspecting;
mod library;
mod loading;
mod operations;
mod placing;
mod services;
mod thumbnails;
mod tiles;
mod watching;

mortise_sdk::export_plugin!(id = "assets");
