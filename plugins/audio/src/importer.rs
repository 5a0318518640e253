//! Reads sound files. A sound is stored as its file's bytes, and is decoded when it is played.

use kira::sound::static_sound::StaticSoundData;
use kira::sound::streaming::StreamingSoundData;
use mortise_sdk::Packed;
use mortise_sdk::audio::{AudioSource, Sound};
use mortise_sdk::prelude::*;
use std::io::Cursor;
use std::sync::Arc;

const MOST_MINUTES: u64 = 30;
const PEAKS: usize = 64;

/// The decoders remark on every ordinary file. This plugin's own messages go through `log_at`, which this does not filter.
#[on_load]
fn quieten_decoders() {
    log::set_max_level(log::LevelFilter::Error);
}

pub fn decode(file: Arc<[u8]>) -> Result<StaticSoundData> {
    // A small file can hold hours of silence, so its header is asked first.
    let minutes =
        StreamingSoundData::from_cursor(Cursor::new(file.clone())).map_or(0, |it| it.duration().as_secs() / 60);
    if minutes >= MOST_MINUTES {
        bail!("it is {minutes} minutes long, and a sound must be shorter than {MOST_MINUTES}");
    }
    match StaticSoundData::from_cursor(Cursor::new(file)) {
        Ok(decoded) if decoded.frames.is_empty() || decoded.sample_rate == 0 => bail!("it holds no sound"),
        decoded => decoded.map_err(|error| {
            failure!("it is not a whole WAV, Ogg Vorbis, MP3 or FLAC file with one or two channels: {error}")
        }),
    }
}

#[importer("Sound", extensions = &["wav", "ogg", "oga", "mp3", "flac"], kind = "sound", max_mebibytes = 512)]
fn import_sound(import: &mut Import) -> Result<()> {
    let file = import.bytes()?;
    let decoded = decode(file.as_slice().into())?;
    let loudest =
        |frames: &[kira::Frame]| frames.iter().map(|it| it.left.abs().max(it.right.abs())).fold(0.0, f32::max).min(1.0);
    let peaks = decoded.frames.chunks(decoded.frames.len().div_ceil(PEAKS)).map(loudest).collect();
    import.asset("", &Sound { file: Packed(file), seconds: decoded.duration().as_secs_f32(), peaks });
    Ok(())
}

/// A sound that is dropped on an entity's row or mesh comes from there. Anywhere else it gets an entity of its own.
#[on_asset_drop(kind = "sound")]
fn add_source(clip: AssetRef, landing: Landing) -> Result<Option<EntityRef>> {
    let name = std::path::Path::new(&clip.path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let entity = landing.onto.map_or_else(|| landing.spawn(&name), |onto| Ok(landing.scene.entity(onto)))?;
    entity.add(AudioSource { clip, spatial: landing.onto.is_some(), ..AudioSource::default() })?;
    landing.scene.select(&[entity.id()])?;
    Ok(landing.onto.is_none().then_some(entity))
}
