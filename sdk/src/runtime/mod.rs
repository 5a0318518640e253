//! The plugin's side of the binary interface. All the `unsafe` code that a plugin needs is in this module.

pub mod columns;
pub mod entry;
pub mod host;
pub mod panics;
