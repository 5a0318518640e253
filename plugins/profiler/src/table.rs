//! A row for each plugin, the costliest first, which unfolds into its callbacks.

use crate::milliseconds;
use mortise_sdk::prelude::*;
use mortise_sdk::records::{CallbackTime, Profile};
use mortise_sdk::ui::Rows;
use std::collections::BTreeSet;

const HEADINGS: [&str; 4] = ["Frame", "Average", "Worst", "Calls"];
/// The row of the time that no plugin took.
const EDITOR: &str = "(editor)";

struct Line<'a> {
    plugin: &'a str,
    /// There is none in a plugin's own row.
    callback: Option<&'a CallbackTime>,
    times: Vec<f32>,
    calls: u64,
}

impl Line<'_> {
    fn total(&self) -> f32 {
        self.times.iter().sum()
    }
}

fn costliest_first(lines: &mut [Line<'_>]) {
    lines.sort_by(|a, b| b.total().total_cmp(&a.total()));
}

fn lines<'a>(profile: &'a Profile, open: &BTreeSet<String>) -> Vec<Line<'a>> {
    let of = |plugin: &'a str| profile.callbacks.iter().filter(move |callback| callback.plugin == plugin);
    let sum = |plugin: &'a str| {
        let time = |frame: usize| of(plugin).map(|callback| callback.times.0[frame]).sum();
        let (times, calls) = ((0..profile.frames.0.len()).map(time).collect(), of(plugin).map(|one| one.calls).sum());
        Line { plugin, callback: None, times, calls }
    };
    let ids = BTreeSet::from_iter(profile.callbacks.iter().map(|callback| callback.plugin.as_str()));
    let mut plugins = Vec::from_iter(ids.into_iter().map(sum));
    let rest =
        |(frame, time): (usize, &f32)| (time - plugins.iter().map(|line| line.times[frame]).sum::<f32>()).max(0.0);
    let times = profile.frames.0.iter().enumerate().map(rest).collect();
    plugins.push(Line { plugin: EDITOR, callback: None, times, calls: 0 });
    costliest_first(&mut plugins);
    let unfold = |line: Line<'a>| {
        let plugin = line.plugin;
        let own =
            |one: &'a CallbackTime| Line { plugin, callback: Some(one), times: one.times.0.clone(), calls: one.calls };
        let mut callbacks = Vec::from_iter(of(plugin).filter(|_| open.contains(plugin)).map(own));
        costliest_first(&mut callbacks);
        std::iter::once(line).chain(callbacks)
    };
    plugins.into_iter().flat_map(unfold).collect()
}

/// Paints the cells under [`HEADINGS`], and gives the room that is left.
fn figures(ui: &mut Ui, mut row: Rect, texts: [Text; 4]) -> Rect {
    row.take_right(12.0);
    for (text, width) in texts.into_iter().zip([62.0, 62.0, 68.0, 44.0]).rev() {
        ui.paint_text(row.take_right(width), vec2(1.0, 0.5), text);
    }
    row
}

pub fn draw(ui: &mut Ui, profile: &Profile, frame: usize, open: &mut BTreeSet<String>) {
    let header = ui.allocate("Columns", vec2(ui.available().width(), 16.0), Sense::default());
    let heading = |text| Text::new(text).size(11.5).weak();
    let mut first = figures(ui, header.rect(), HEADINGS.map(heading));
    first.take_left(20.0);
    ui.paint_cell(first, heading("Plugin"));
    let (lines, frames) = (lines(profile, open), profile.frames.0.len() as f32);
    ui.rows("times", Rows::new(lines.len()), |ui, shown| {
        for line in &lines[shown] {
            let name = line.callback.map_or(line.plugin.into(), |one| format!("{} ({})", one.id, one.point));
            let row = ui.scope(&name, |ui| ui.list_row(&format!("Time of {name}"), false, Sense::CLICK));
            let worst = line.times.iter().copied().fold(0.0, f32::max);
            let [now, mean, worst] = [line.times[frame], line.total() / frames, worst].map(milliseconds);
            let calls = if line.calls == 0 { String::new() } else { format!("{:.1}", line.calls as f32 / frames) };
            let texts = [Text::new(now), Text::new(mean), Text::new(worst).weak(), Text::new(calls).weak()];
            let mut cells = figures(ui, row.rect(), texts);
            let arrow = cells.take_left(20.0);
            if line.callback.is_some() {
                cells.take_left(10.0);
                ui.paint_cell(cells, &name);
                row.tooltip(&name);
                continue;
            }
            ui.paint_cell(cells, Text::new(&name).bold());
            if line.plugin != EDITOR {
                let icon = if open.contains(&name) { icons::EXPAND_MORE } else { icons::CHEVRON_RIGHT };
                ui.paint_icon(arrow, icon, Role::WeakText);
                if row.clicked() && !open.remove(&name) {
                    open.insert(name);
                }
            }
        }
    });
}
