//! Lays out the panel.

use crate::entries::{Entries, LEVELS, as_text};
use crate::filtering::{Listing, View};
use crate::prompt::{self, Prompt};
use crate::row::{self, Cells, LINE_HEIGHT, Page};
use mortise_sdk::prelude::*;
use mortise_sdk::ui::{Flow, ROW_HEIGHT, Rows};
use std::collections::BTreeSet;

#[derive(State, Default)]
pub struct Console {
    pub entries: Entries,
    view: View,
    /// The list stays where it is when entries come.
    paused: bool,
    #[field(skip)]
    listing: Listing,
    /// The numbers of the entries at the two ends of the selection.
    #[field(skip)]
    pub selected: Option<(usize, usize)>,
    #[field(skip)]
    pub jump_to_end: bool,
    /// The number and row of the top entry in sight, unless the list is following its end.
    #[field(skip)]
    reading: Option<(usize, usize)>,
}

impl Console {
    fn is_selected(selected: Option<(usize, usize)>, number: usize) -> bool {
        selected.is_some_and(|(from, to)| (from.min(to)..=from.max(to)).contains(&number))
    }

    /// Copies the listed entries: the selected ones, or all.
    fn copy(&self, editor: Editor, all: bool) -> Result<()> {
        let items = self.listing.items.iter().filter(|item| all || Self::is_selected(self.selected, item.number));
        let lines: Vec<String> = items.filter_map(|item| self.entries.get(item.number)).map(as_text).collect();
        editor.set_clipboard(&lines.join("\n"))
    }
}

/// Copies the Console's selected entries, or all that it lists if none is selected.
#[command(title = "Copy Console Entries", shortcut = "Ctrl+C", panel = "Console", icon = icons::CONTENT_COPY)]
fn copy(editor: &mut Editor, console: &Console) -> Result<()> {
    console.copy(*editor, console.selected.is_none())
}

/// Empties the Console.
#[command(title = "Clear Console", shortcut = "Ctrl+L", icon = icons::DELETE_SWEEP)]
fn clear(console: &mut Console) {
    console.entries.clear();
    console.view.expanded.clear();
    console.selected = None;
}

#[panel("Console", dock = Dock::Bottom, icon = icons::TERMINAL, min_width = 320.0)]
fn panel(ui: &mut Ui, console: &mut Console, prompt: &mut Prompt) -> Result<()> {
    console.entries.catch_up();
    ui.group(Flow::WRAP, 0.0, |ui| toolbar(ui, console))?;
    let mut list_area = ui.available();
    if prompt::is_available() {
        list_area.max.y -= ROW_HEIGHT + 4.0;
        let line = Rect { min: vec2(list_area.min.x, list_area.max.y + 4.0), max: ui.available().max };
        console.jump_to_end |= ui.place(line, Flow::RIGHT, |ui| prompt.draw(ui))?;
    }
    ui.place(list_area, Flow::DOWN, |ui| list(ui, console))
}

fn toolbar(ui: &mut Ui, console: &mut Console) -> Result<()> {
    if ui.button(Button::icon(icons::DELETE_SWEEP, "Clear")).clicked() {
        clear(console);
    }
    if ui.button(Button::icon(icons::CONTENT_COPY, "Copy all")).clicked() {
        console.copy(ui.editor(), true)?;
    }
    let (view, mut follow) = (&mut console.view, !console.paused);
    ui.toggle(icons::STACKS, "Collapse repeats", &mut view.collapse);
    ui.toggle(icons::WRAP_TEXT, "Word wrap", &mut view.wrap);
    if ui.toggle(icons::VERTICAL_ALIGN_BOTTOM, "Auto-scroll", &mut follow).clicked() {
        (console.paused, console.jump_to_end) = (!follow, follow);
    }
    ui.space(6.0);
    for (level, ((name, icon, color), count)) in LEVELS.into_iter().zip(console.entries.counts).enumerate() {
        let shown = !view.hidden_levels.contains(&level);
        let text = Text::new(format!("{icon} {count}")).color(if shown && count > 0 { color } else { Role::WeakText });
        let button = Button::new(text).label(&format!("{name}: {count}"));
        if ui.button(if shown { button } else { button.flat() }).clicked() && !view.hidden_levels.remove(&level) {
            view.hidden_levels.insert(level);
        }
    }
    ui.space(6.0);
    let title = |category: &str| if category.is_empty() { "All categories" } else { category }.to_owned();
    ui.combo("Category", &title(&view.category), 124.0, |ui| {
        let known: BTreeSet<&str> = console.entries.iter().map(|entry| entry.category.as_str()).chain([""]).collect();
        for category in known {
            if ui.button(Button::new(title(category)).selected(view.category == category)).clicked() {
                view.category = category.into();
            }
        }
    });
    let (field, hint) = (TextEdit::new("Filter messages"), format!("{} Filter messages", icons::SEARCH));
    let room = ui.visible().max.x - ui.available().min.x - 12.0;
    ui.text_edit(field.hint(&hint).width(room.clamp(120.0, 320.0)), &mut view.search);
    Ok(())
}

fn list(ui: &mut Ui, console: &mut Console) -> Result<()> {
    let Console { entries, view, listing, selected, reading, .. } = console;
    let letter = ui.measure_text(Text::new("0".repeat(20)).monospace(), f32::MAX).x / 20.0;
    let columns = ((Cells::of(ui.available(), view).text.width() / letter) as usize).saturating_sub(2).max(8);
    let shifted = listing.update(entries, view, columns);
    if listing.items.is_empty() {
        let hint =
            if entries.numbers().is_empty() { "Nothing has been logged." } else { "No entry passes the filters." };
        ui.hint(icons::TERMINAL, hint);
        return Ok(());
    }
    let (count, listed_for) = (listing.rows(), view.clone());
    let reveal = std::mem::take(&mut console.jump_to_end).then_some(count - 1);
    let paused = console.paused;
    ui.rows("entries", Rows { count, height: LINE_HEIGHT, reveal, follow_end: !paused }, |ui, rows| {
        if let Some((number, row)) = reading.filter(|_| shifted) {
            let now = listing.items.iter().find(|item| item.number >= number).map_or(0, |item| item.rows.start);
            ui.scroll_by((now as f32 - row as f32) * LINE_HEIGHT);
        }
        let top = listing.within(&rows).first().filter(|_| paused || rows.end < count);
        *reading = top.map(|item| (item.number, item.rows.start));
        let page = Page { rows, columns };
        for item in listing.within(&page.rows) {
            let Some(entry) = entries.get(item.number) else { continue };
            let is_selected = Console::is_selected(*selected, item.number);
            let row = ui.scope(item.number, |ui| row::draw(ui, entry, item, &page, view, is_selected))?;
            if row.clicked() {
                let anchor = selected.filter(|_| ui.input().shift).map_or(item.number, |(anchor, _)| anchor);
                *selected = Some((anchor, item.number));
            }
        }
        if *view != listed_for {
            ui.repaint_after(0.0);
        }
        Ok(())
    })
}
