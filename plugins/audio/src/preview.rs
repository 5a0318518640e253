//! Sounds in the Project panel and the Inspector: a picture of each, and a way to hear it.

use crate::output::Outlet;
use crate::voices::{Mix, Mixer, Voice};
use mortise_sdk::audio::Sound;
use mortise_sdk::prelude::*;
use std::collections::HashMap;

#[derive(State, Default)]
struct Preview {
    /// The voice comes first, so that it stops before its mixer does.
    #[field(skip)]
    playing: Option<(AssetRef, Voice, Mixer)>,
    /// The window's time at the last frame in which it played.
    #[field(skip)]
    time: Option<f64>,
    /// Each sound's generation, length and peaks. Reading the whole sound in each frame would be slow.
    #[field(skip)]
    outlines: HashMap<AssetRef, (u64, f32, Vec<f32>)>,
}

impl Preview {
    fn outline(&mut self, asset: &AssetRef) -> &(u64, f32, Vec<f32>) {
        let (assets, known) = (Editor::current().assets(), self.outlines.entry(asset.clone()).or_default());
        if known.0 != assets.generation(asset) {
            let Sound { seconds, peaks, .. } = assets.get(asset).unwrap_or_default();
            *known = (assets.generation(asset), seconds, peaks);
        }
        known
    }

    /// How far it has been played, if it is playing.
    fn position(&self, asset: &AssetRef) -> Option<f32> {
        self.playing.as_ref().filter(|(own, ..)| own == asset).map(|(_, voice, _)| voice.position() as f32)
    }

    fn toggle(&mut self, asset: AssetRef) -> Result<()> {
        let (editor, was_playing) = (Editor::current(), self.position(&asset).is_some());
        (self.playing, self.time) = (None, None);
        if !was_playing {
            let mut mixer = Mixer::new(editor.state::<Outlet>()?.open(editor.is_interactive())?);
            self.playing = Some((asset.clone(), mixer.play(&asset, Mix::PLAIN, 0.0)?, mixer));
        }
        Ok(())
    }
}

#[asset_thumbnail(kind = "sound")]
fn thumbnail(ui: &mut Ui, asset: AssetRef, room: Rect, preview: &mut Preview) {
    let (position, (_, seconds, peaks)) = (preview.position(&asset), preview.outline(&asset));
    let merged = ((peaks.len() as f32 * 3.0 / room.width()).ceil() as usize).max(1);
    let bars = Vec::from_iter(peaks.chunks(merged).map(|peaks| peaks.iter().copied().fold(0.03, f32::max)));
    for (index, peak) in bars.iter().enumerate() {
        let part = (index as f32 + 0.5) / bars.len() as f32;
        let middle = vec2(room.min.x + room.width() * part, room.center().y);
        let size = vec2(room.width() / bars.len() as f32 * 0.65, room.height() * 0.8 * peak);
        let is_played = position.is_some_and(|position| position >= part * seconds);
        ui.paint_rect(
            Rect::centered(middle, size),
            1.0,
            if is_played { Role::Outline } else { Role::Accent },
            Stroke::NONE,
        );
    }
}

#[asset_inspector(kind = "sound")]
fn inspect(ui: &mut Ui, asset: AssetRef, preview: &mut Preview) -> Result<()> {
    let seconds = preview.outline(&asset).1;
    ui.property("Length", |ui| ui.label(format!("{seconds:.2} s")));
    let text = if preview.position(&asset).is_some() {
        [icons::STOP, "Stop Listening"]
    } else {
        [icons::PLAY_ARROW, "Listen"]
    };
    if ui.button(text.join(" ")).clicked() { preview.toggle(asset) } else { Ok(()) }
}

/// A double-click plays it, or stops it.
#[on_asset_open(kind = "sound")]
fn open(asset: AssetRef, preview: &mut Preview) -> Result<()> {
    preview.toggle(asset)
}

#[status]
fn follow(ui: &mut Ui, preview: &mut Preview, outlet: &mut Outlet) -> Result<()> {
    let Some((asset, voice, mixer)) = &mut preview.playing else { return Ok(()) };
    let now = ui.input().time;
    outlet.advance(&mut mixer.manager, (now - preview.time.replace(now).unwrap_or(now)) as f32)?;
    ui.repaint_after(0.05);
    let button = Button::new(format!("{} {}", icons::VOLUME_UP, asset.path)).label("Stop the sound").flat();
    if ui.button(button).clicked() || voice.has_ended() {
        preview.playing = None;
    }
    Ok(())
}

#[on_unload]
fn stop(preview: &mut Preview) {
    preview.playing = None;
}
