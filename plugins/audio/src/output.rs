//! Where the mix goes: to the sound device, to the file that `MORTISE_AUDIO_OUT` names, or nowhere.

use kira::backend::cpal::{self, CpalBackend};
use kira::backend::{Backend, Renderer};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings};
use mortise_sdk::prelude::*;
use std::path::PathBuf;

const SAMPLE_RATE: u32 = 48_000;
pub const MOST_VOICES: usize = 256;

pub enum Output {
    /// Its thread ends when it is dropped.
    Device(CpalBackend),
    /// It mixes only when it is told that time has passed.
    Stepped(Option<Box<Renderer>>),
}

impl Backend for Output {
    /// Whether to open the device.
    type Settings = bool;
    type Error = cpal::Error;

    fn setup(to_device: bool, buffer_size: usize) -> Result<(Self, u32), cpal::Error> {
        if !to_device {
            return Ok((Self::Stepped(None), SAMPLE_RATE));
        }
        // ALSA would print a page of errors where there is no device.
        #[cfg(target_os = "linux")]
        let _quiet = alsa::Output::local_error_handler();
        CpalBackend::setup(Default::default(), buffer_size).map(|(device, rate)| (Self::Device(device), rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), cpal::Error> {
        match self {
            Self::Device(device) => return device.start(renderer),
            Self::Stepped(own) => *own = Some(Box::new(renderer)),
        }
        Ok(())
    }
}

/// What is remembered across scenes and reloads.
#[derive(State, Default)]
pub struct Outlet {
    has_no_device: bool,
    has_begun_file: bool,
    /// The part of a sample that has not been mixed yet.
    owed: f64,
}

fn file() -> Option<PathBuf> {
    std::env::var_os("MORTISE_AUDIO_OUT").filter(|path| !path.is_empty()).map(PathBuf::from)
}

pub fn is_recording() -> bool {
    file().is_some()
}

impl Outlet {
    /// A mixer, which is on the device if someone is there to hear it.
    pub fn open(&mut self, is_live: bool) -> Result<AudioManager<Output>> {
        let open = |to_device: bool| {
            let main_track_builder = MainTrackBuilder::new().sound_capacity(MOST_VOICES * 2);
            let capacities = Default::default();
            AudioManager::new(AudioManagerSettings {
                capacities,
                main_track_builder,
                internal_buffer_size: 128,
                backend_settings: to_device,
            })
        };
        if is_live && !is_recording() {
            let opened = open(true);
            match (opened, std::mem::replace(&mut self.has_no_device, true)) {
                (Ok(mixer), _) => {
                    self.has_no_device = false;
                    return Ok(mixer);
                }
                (Err(_), false) => Editor::current().log_at(
                    log::Level::Info,
                    "there is no sound device, so nothing will be heard",
                    "",
                    0,
                ),
                (Err(_), true) => {}
            }
        }
        Ok(open(false)?)
    }

    /// Mixes so many seconds, unless a device does that by itself.
    pub fn advance(&mut self, mixer: &mut AudioManager<Output>, seconds: f32) -> Result<()> {
        /// One update covers no more than this.
        const MOST_SECONDS: f32 = 3600.0;
        let Output::Stepped(Some(renderer)) = mixer.backend_mut() else { return Ok(()) };
        self.owed += f64::from(seconds.min(MOST_SECONDS)) * f64::from(SAMPLE_RATE);
        let mut frames = self.owed.round() as usize;
        self.owed -= frames as f64;
        let spec = hound::WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let failed =
            |error: hound::Error| failure!("{} (MORTISE_AUDIO_OUT): {error}", file().unwrap_or_default().display());
        let open = |path| match std::mem::replace(&mut self.has_begun_file, true) {
            true => hound::WavWriter::append(path),
            false => hound::WavWriter::create(path, spec),
        };
        let mut writer = file().map(open).transpose().map_err(failed)?;
        while frames > 0 {
            let mut samples = vec![0.0; frames.min(4096) * 2];
            renderer.on_start_processing();
            renderer.process(&mut samples, 2);
            frames -= samples.len() / 2;
            if let Some(writer) = &mut writer {
                samples
                    .iter()
                    .try_for_each(|sample| writer.write_sample((sample * 32767.0).round() as i16))
                    .map_err(failed)?;
            }
        }
        // This is when handles learn how far their sounds have come.
        renderer.on_start_processing();
        writer.map_or(Ok(()), hound::WavWriter::finalize).map_err(failed)
    }
}
