//! The Mortise host: documents, files, the plugin loader, the window and the command line.
//!
//! Dependencies run one way, from the top of this list to its bottom:
//!
//! - [`cli`] and [`window`] drive one [`editor::Editor`].
//! - `plugins` loads libraries into it, and `tables` is what they call.
//! - [`editor`] is the headless core: open documents, transactions and the registry.
//! - [`journal`] keeps unsaved work safe from crashes, and [`merge`] merges scene files.
//! - `files` reads and writes documents; `gpu` owns the graphics adapter.
//! - [`document`] knows nothing of the rest.

pub mod cli;
pub mod document;
pub mod editor;
mod files;
mod gpu;
pub mod journal;
pub mod merge;
mod platform;
mod plugins;
mod resources;
mod tables;
mod walk;
pub mod window;

pub use files::home::Home;
pub use plugins::Selection;
