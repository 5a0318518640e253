//! The Edit menu's commands for entities. They act on the selection and need no panel.
//!
//! [`clipboard`] cuts, copies and pastes. [`arranging`] creates, duplicates, deletes and groups. [`renaming`] and
//! [`selection`] hold Rename and Select All. The commands' ids begin with `hierarchy.`, which is how scripts and
//! users' shortcuts name them.

#![forbid(unsafe_code)]

mod arranging;
mod clipboard;
mod renaming;
mod selection;

mortise_sdk::export_plugin!(id = "editing");
