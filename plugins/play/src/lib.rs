//! Play mode: runs every plugin's hooks, timers and systems on a copy of the scene.
//!
//! It knows no component. Its state is never borrowed while another plugin runs, since hooks ask
//! it for the time and tell it what they destroy.

#![forbid(unsafe_code)]

mod actions;
mod controls;
mod events;
mod input;
mod keep_changes;
mod lifecycle;
mod progress;
mod scene_changes;
mod session;
mod systems;

mortise_sdk::export_plugin!(id = "play");
