//! The plugin's side of the binary interface. All of a plugin's `unsafe` is in here.

pub mod columns;
pub mod entry;
pub mod host;
pub mod panics;
