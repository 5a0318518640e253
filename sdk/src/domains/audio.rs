//! Sounds, and the components that play and hear them. The built-in `audio` plugin mixes them.

use mortise_sdk::glam::Vec3;
use mortise_sdk::{Asset, AssetRef, Bytes, Component, Entity, commands, icons, record};

commands! {
    /// Plays a sound once, from a point of the world if one is given. The volume is 1 by default.
    pub const PLAY: fn(clip: AssetRef, position: Option<Vec3>, volume: Option<f32>) = "audio.play";
    /// Plays an entity's sources from their start, also those that are playing.
    pub const RESTART: fn(entity: Entity) = "audio.restart";
}

record! {
    /// A recording.
    pub struct Sound {
        /// The contents of a WAV, Ogg Vorbis, MP3 or FLAC file.
        file: Bytes,
        /// How long it is.
        seconds: f32,
        /// How loud it is at its loudest in each of a few equal stretches, from 0 to 1. This is for its thumbnail.
        peaks: Vec<f32>,
    }
}

impl Asset for Sound {
    const KIND: &'static str = "sound";
}

/// Plays a sound while the scene plays.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(view = "AudioSource", icon = icons::VOLUME_UP, order = -10, multiple)]
pub struct AudioSource {
    /// The sound.
    #[field(asset = "sound")]
    pub clip: AssetRef,
    /// Multiplies its loudness.
    #[field(range = 0.0..=4.0)]
    pub volume: f32,
    /// Multiplies its speed, and with that its pitch.
    #[field(range = 0.05..=4.0)]
    pub pitch: f32,
    /// It begins again at its end.
    pub looped: bool,
    /// It comes from where its entity is, and fades with the distance.
    pub spatial: bool,
    /// How far a spatial sound can be heard.
    #[field(range = 0.1.., step = 0.1, unit = "m")]
    pub range: f32,
    /// Switch this on to play the sound from its start, and off to stop it. It goes off when the sound ends.
    #[field(live)]
    pub playing: bool,
}

impl Default for AudioSource {
    fn default() -> Self {
        Self {
            clip: AssetRef::default(),
            volume: 1.0,
            pitch: 1.0,
            looped: false,
            spatial: false,
            range: 50.0,
            playing: true,
        }
    }
}

/// Spatial sounds are heard from this entity. With none in the scene, they are heard from the primary camera.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(view = "AudioListener", icon = icons::HEARING, order = -9)]
pub struct AudioListener {}
