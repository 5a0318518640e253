//! The command [`palette`] and the [`preferences`] window, with its page of [`shortcuts`].
//!
//! Both list the commands that [`catalog`] finds.

#![forbid(unsafe_code)]

mod catalog;
mod palette;
mod preferences;
mod shortcuts;

mortise_sdk::export_plugin!(id = "shell");
