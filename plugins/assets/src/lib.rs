//! The project's files as assets. It knows no file format: importers, exporters and asset types come from other
//! plugins.
//!
//! Each folder uses only those that are listed before it:
//!
//! - [`files`] says what a file's path and name mean.
//! - [`identity`] gives files and the parts of models their stable ids.
//! - [`library`] lists the project's files and loads them into the asset store.
//! - [`import_export`] brings files into a scene and writes scenes for other programs.
//! - [`editing`] creates, moves and trashes files, and edits typed assets.
//! - [`references`] finds broken references, and what uses a file.
//! - [`browsing`] holds what any Project panel needs: the file list, the selected asset and thumbnails.

#![forbid(unsafe_code)]

mod browsing;
mod editing;
mod files;
mod identity;
mod import_export;
mod library;
mod references;

mortise_sdk::export_plugin!(id = "assets");
