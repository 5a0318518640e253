//! Starts sounds in a mixer, and steers them while they play.

use crate::importer::decode;
use crate::output::Output;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::sound::streaming::{StreamingSoundData, StreamingSoundHandle};
use kira::sound::{FromFileError, PlaybackState, Region};
use kira::{AudioManager, Decibels, Panning, PlaybackRate, Tween};
use mortise_sdk::audio::Sound;
use mortise_sdk::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

/// On a device, a longer sound is decoded as it plays, so that it starts at once.
const LONGEST_DECODED: f32 = 15.0;

/// How a sound is heard.
#[derive(Clone, Copy, PartialEq)]
pub struct Mix {
    pub gain: f32,
    /// From -1 at the left to 1 at the right.
    pub pan: f32,
    pub pitch: f32,
    pub looped: bool,
}

impl Mix {
    pub const PLAIN: Self = Self { gain: 1.0, pan: 0.0, pitch: 1.0, looped: false };

    fn volume(self) -> Decibels {
        Decibels((20.0 * self.gain.clamp(0.0, 16.0).log10()).max(Decibels::SILENCE.0))
    }

    fn rate(self) -> PlaybackRate {
        PlaybackRate(self.pitch.clamp(0.01, 16.0).into())
    }

    fn region(self) -> Option<Region> {
        self.looped.then(|| (..).into())
    }
}

enum Handle {
    Decoded(StaticSoundHandle),
    Streamed(StreamingSoundHandle<FromFileError>),
}

/// Kira's two kinds of handle have the same methods, and no trait for them.
macro_rules! either {
    ($handle:expr, $own:ident => $work:expr) => {
        match $handle {
            Handle::Decoded($own) => $work,
            Handle::Streamed($own) => $work,
        }
    };
}

/// A sound that is playing. It stops when this is dropped.
pub struct Voice {
    handle: Handle,
    mix: Mix,
}

impl Voice {
    pub fn has_ended(&self) -> bool {
        either!(&self.handle, own => own.state()) == PlaybackState::Stopped
    }

    /// In seconds from the sound's start.
    pub fn position(&self) -> f64 {
        either!(&self.handle, own => own.position())
    }

    pub fn hold(&mut self, is_held: bool) {
        either!(&mut self.handle, own => if is_held { own.pause(Tween::default()) } else { own.resume(Tween::default()) });
    }

    pub fn set(&mut self, mix: Mix) {
        if std::mem::replace(&mut self.mix, mix) != mix {
            either!(&mut self.handle, own => {
                own.set_volume(mix.volume(), Tween::default());
                own.set_panning(Panning(mix.pan), Tween::default());
                own.set_playback_rate(mix.rate(), Tween::default());
                own.set_loop_region(mix.region());
            });
        }
    }
}

impl Drop for Voice {
    fn drop(&mut self) {
        either!(&mut self.handle, own => own.stop(Tween::default()));
    }
}

enum Clip {
    Decoded(Box<StaticSoundData>),
    Streamed(Arc<[u8]>),
}

pub struct Mixer {
    pub manager: AudioManager<Output>,
    /// Each with its asset's generation.
    clips: HashMap<AssetRef, (u64, Clip)>,
}

impl Mixer {
    pub fn new(manager: AudioManager<Output>) -> Self {
        Self { manager, clips: HashMap::new() }
    }

    pub fn has_device(&mut self) -> bool {
        matches!(self.manager.backend_mut(), Output::Device(_))
    }

    /// Starts a sound so many seconds into it.
    pub fn play(&mut self, asset: &AssetRef, mix: Mix, from: f64) -> Result<Voice> {
        let assets = Editor::current().assets();
        if self.clips.get(asset).is_none_or(|(then, _)| *then != assets.generation(asset)) {
            let failed =
                |error| if assets.is_missing(asset) { failure!("{} cannot be read", asset.path) } else { error };
            let Sound { file, seconds, .. } = assets.get_now(asset).map_err(failed)?;
            let is_streamed = seconds > LONGEST_DECODED && self.has_device();
            let clip =
                if is_streamed { Clip::Streamed(file.0.into()) } else { Clip::Decoded(decode(file.0.into())?.into()) };
            self.clips.insert(asset.clone(), (assets.generation(asset), clip));
        }
        macro_rules! start {
            ($data:expr) => {{
                let data = $data.volume(mix.volume()).panning(Panning(mix.pan)).playback_rate(mix.rate());
                self.manager
                    .play(data.loop_region(mix.region()).start_position(from))
                    .map_err(|error| failure!("{}: {error}", asset.path))?
            }};
        }
        let handle = match &self.clips[asset].1 {
            Clip::Decoded(data) => Handle::Decoded(start!(data)),
            Clip::Streamed(file) => {
                Handle::Streamed(start!(StreamingSoundData::from_cursor(std::io::Cursor::new(file.clone()))?))
            }
        };
        Ok(Voice { handle, mix })
    }
}
