//! The Game panel. It shows what the scene's primary camera sees, and passes the player's [`input`] to the game.
//!
//! The picture itself comes from whichever plugin draws views.

#![forbid(unsafe_code)]

mod input;
mod panel;

mortise_sdk::export_plugin!(id = "game_panel");
