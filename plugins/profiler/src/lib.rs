//! The Profiler panel: the time of the latest frames, by plugin and by callback.
//!
//! It never asks for a frame, so it shows only those that something else has caused.

#![forbid(unsafe_code)]

mod graph;
mod table;

use mortise_sdk::prelude::*;
use mortise_sdk::records::Profile;
use mortise_sdk::ui::Flow;
use std::collections::BTreeSet;

#[derive(State, Default)]
struct Profiler {
    /// The plugins whose callbacks are listed.
    open: BTreeSet<String>,
    /// The frames that are shown while it is paused.
    #[field(skip)]
    paused: Option<Profile>,
}

#[panel("Profiler", dock = Dock::Bottom, closed, icon = icons::MONITORING, min_width = 380.0)]
fn panel(ui: &mut Ui, profiler: &mut Profiler) -> Result<()> {
    let profile = profiler.paused.clone().map_or_else(|| ui.editor().profile(), Ok)?;
    let Some(latest) = profile.frames.0.len().checked_sub(1) else {
        ui.hint(icons::MONITORING, "The time of each frame will show here.");
        return Ok(());
    };
    let mut room = ui.available();
    let mut left = room.take_left((room.width() * 0.34).min(360.0));
    room.take_left(10.0);
    let pointed = graph::draw(ui, Rect { min: left.min + vec2(0.0, 28.0), ..left }, &profile.frames.0);
    let frame = pointed.unwrap_or(latest);
    left.max.y = left.min.y + 24.0;
    ui.place(left, Flow::RIGHT, |ui| {
        let (icon, verb) =
            if profiler.paused.is_some() { (icons::PLAY_ARROW, "Resume") } else { (icons::PAUSE, "Pause") };
        if ui.button(Button::icon(icon, &format!("{verb} profiling"))).clicked() && profiler.paused.take().is_none() {
            profiler.paused = Some(profile.clone());
        }
        ui.label(Text::new(milliseconds(profile.frames.0[frame])).bold());
        ui.label(Text::new(format!("{} reads", profile.reads.0[frame])).weak())
            .tooltip("How many times plugins read an entity in this frame.");
    });
    ui.place(room, Flow::DOWN, |ui| table::draw(ui, &profile, frame, &mut profiler.open));
    Ok(())
}

fn milliseconds(seconds: f32) -> String {
    let decimals = [0.01, 0.1].into_iter().filter(|limit| seconds < *limit).count();
    format!("{:.decimals$} ms", seconds * 1000.0)
}

export_plugin!(id = "profiler");
