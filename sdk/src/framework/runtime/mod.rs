//! The plugin's side of the binary interface. All of a plugin's `unsafe` code is in here and in `scene/columns.rs`.

pub mod call;
#[allow(missing_docs, reason = "only macros name these")]
pub mod entry;
pub(super) mod host;
pub(super) mod logger;
mod macros;
pub mod names;
pub(super) mod panics;
pub mod scripted;
