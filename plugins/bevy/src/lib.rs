//! Makes Mortise a level editor for a Bevy game.
//!
//! [`registry`] reads the project's `bevy-types.json`, [`schemas`] turns its types into Mortise's, and [`loading`] makes a
//! plugin of those. [`skein`] puts the components into glTF files and takes them out, through [`writing`], [`reading`] and
//! [`handles`]. [`levels`] keeps the game's level files up to date, and [`game`] runs it.

#![forbid(unsafe_code)]

mod game;
mod handles;
mod levels;
mod loading;
mod reading;
mod registry;
mod schemas;
mod skein;
mod writing;

use mortise_sdk::prelude::*;

/// How the editor works with the project's Bevy game, if it has one.
#[derive(Settings)]
#[settings(project, title = "Bevy")]
struct Game {
    /// The program that Play runs in the project's folder, and its arguments. With none, Play runs the scene in the editor.
    command: Vec<String>,
    /// The folder from which the game loads its assets. The levels are exported into `levels` there.
    assets: String,
}

impl Default for Game {
    fn default() -> Self {
        Self { command: vec!["cargo".into(), "run".into()], assets: "assets".into() }
    }
}

export_plugin!(id = "bevy");
