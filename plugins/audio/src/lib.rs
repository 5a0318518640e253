//! Sound, on Kira.
//!
//! The [`importer`] makes sound files assets, and [`preview`] shows and plays them in the editor. In a game, [`sources`]
//! keeps a [`voices`] entry for each sound that is playing, and places it in [`space`]. The mix goes to the [`output`].

#![forbid(unsafe_code)]

mod importer;
mod output;
mod preview;
mod sources;
mod space;
mod voices;

use mortise_sdk::audio::{AudioListener, AudioSource};
use mortise_sdk::{export_plugin, register_component};

register_component!(AudioSource);
register_component!(AudioListener);

export_plugin!(id = "audio");
