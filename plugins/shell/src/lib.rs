//! The command [`palette`] and the [`preferences`] window, with its page of [`shortcuts`].
//!
//! Both list the commands that [`command_search`] finds.

#![forbid(unsafe_code)]

mod command_search;
mod palette;
mod preferences;
mod shortcuts;

mortise_sdk::export_plugin!(id = "shell");
