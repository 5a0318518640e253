//! The Edit menu's commands for entities. They act on the selection and need no panel.
//!
//! [`clipboard`] cuts, copies and pastes. [`arranging`] creates, duplicates, deletes and groups. [`aligning`] snaps,
//! aligns and distributes. [`renaming`] holds Rename, and [`selection`] the ways to select and isolate. Many of the
//! commands' ids begin with `hierarchy.`, which is how scripts and users' shortcuts name them.

#![forbid(unsafe_code)]

mod aligning;
mod arranging;
mod clipboard;
mod renaming;
mod selection;

mortise_sdk::export_plugin!(id = "editing");
