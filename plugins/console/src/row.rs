//! Draws one entry of the list.

use crate::entries::{LEVELS, as_text, clock, headline, level};
use crate::filtering::{Item, View};
use crate::wrapping::wrap;
use mortise_sdk::prelude::*;
use mortise_sdk::records::LogEntry;
use std::ops::Range;
use std::path::Path;

pub const LINE_HEIGHT: f32 = 19.0;

/// The cells of an entry's first line.
pub struct Cells {
    icon: Rect,
    time: Rect,
    category: Rect,
    arrow: Rect,
    pub text: Rect,
    repeats: Rect,
    source: Rect,
}

impl Cells {
    pub fn of(mut line: Rect, view: &View) -> Self {
        let spare = (line.width() * 0.15).min(150.0);
        line.take_right(12.0);
        Self {
            icon: line.take_left(22.0),
            time: line.take_left(66.0),
            category: line.take_left(spare * 0.6),
            arrow: line.take_left(18.0),
            source: line.take_right(spare),
            repeats: line.take_right(if view.collapse { 56.0 } else { 6.0 }),
            text: line,
        }
    }
}

/// What is being drawn: the rows in sight, and how many letters fit in one.
pub struct Page {
    pub rows: Range<usize>,
    pub columns: usize,
}

/// Draws those of the entry's lines that are on the page.
pub fn draw(
    ui: &mut Ui,
    entry: &LogEntry,
    item: &Item,
    page: &Page,
    view: &mut View,
    selected: bool,
) -> Result<Response> {
    let shown = item.rows.start.max(page.rows.start)..item.rows.end.min(page.rows.end);
    let size = vec2(ui.available().width(), shown.len() as f32 * LINE_HEIGHT);
    let row = ui.allocate(headline(entry), size, Sense::CLICK);
    if selected || row.contains_pointer() {
        ui.paint_rect(row.rect(), 3.0, if selected { Role::Selection } else { Role::Hover }, Stroke::NONE);
    }
    let cells = Cells::of(Rect::new(row.rect().min, vec2(size.x, LINE_HEIGHT)), view);
    let color = LEVELS[level(entry)].2;
    let in_full = view.wrap || view.expanded.contains(&item.number);
    if in_full {
        let lines = wrap(&entry.text, page.columns).skip(shown.start - item.rows.start).take(shown.len());
        for (index, line) in lines.enumerate() {
            let cell = Rect::new(cells.text.min + vec2(0.0, index as f32 * LINE_HEIGHT), cells.text.size());
            ui.paint_cell(cell, Text::new(line.trim_end()).monospace().color(color));
        }
    } else {
        let start: String = headline(entry).chars().take(page.columns + 2).collect();
        ui.paint_cell(cells.text, Text::new(start).monospace().color(color));
    }
    if shown.start == item.rows.start {
        details(ui, entry, item, &cells)?;
        if !view.wrap && wrap(&entry.text, page.columns).nth(1).is_some() {
            let (label, icon) =
                if in_full { ("Show less", icons::EXPAND_MORE) } else { ("Show all", icons::CHEVRON_RIGHT) };
            ui.paint_icon(cells.arrow, icon, Role::Text);
            if ui.interact(label, "expand", cells.arrow, Sense::CLICK).tooltip(label).clicked()
                && !view.expanded.remove(&item.number)
            {
                view.expanded.insert(item.number);
            }
        }
    }

    let entity = entry.entity.filter(|&entity| ui.scene().entity(entity).exists());
    let (editor, has_source) = (ui.editor(), !entry.file.is_empty());
    if row.double_clicked() {
        match entity {
            Some(entity) => editor.scene().select(&[entity])?,
            None if has_source => editor.open_source(&entry.file, entry.line)?,
            None => {}
        }
    }
    let menu = row.context_menu(|ui| {
        if ui.menu_item(icons::CONTENT_COPY, "Copy Entry") {
            editor.set_clipboard(&as_text(entry))?;
        }
        if ui.enabled(has_source, |ui| ui.menu_item(icons::CODE, "Open Source")) {
            editor.open_source(&entry.file, entry.line)?;
        }
        let select = ui.enabled(entity.is_some(), |ui| ui.menu_item(icons::MY_LOCATION, "Select Entity"));
        if select { editor.scene().select(entity.as_slice()) } else { Ok(()) }
    });
    menu.transpose().map(|_| row)
}

/// Everything on the first line but the text.
fn details(ui: &mut Ui, entry: &LogEntry, item: &Item, cells: &Cells) -> Result<()> {
    let (_, icon, color) = LEVELS[level(entry)];
    let quiet = |text: &str| Text::new(text).size(11.5).weak();
    ui.paint_icon(cells.icon, icon, if color == Role::Text { Role::WeakText } else { color });
    ui.paint_cell(cells.time, quiet(&clock(entry)));
    ui.paint_cell(cells.category, quiet(&entry.category));
    if item.repeats > 1 {
        let count = format!("×{}", item.repeats);
        ui.interact(&count, "repeats", cells.repeats, Sense::default());
        ui.paint_text(cells.repeats, Vec2::splat(0.5), Text::new(count).size(11.5).bold().color(Role::Accent));
    }
    let Some(file) = Path::new(&entry.file).file_name() else { return Ok(()) };
    let place = format!("{}:{}", file.display(), entry.line);
    let covered = ui.paint_text(cells.source, vec2(1.0, 0.5), quiet(&place));
    let link =
        ui.interact(&place, "source", covered, Sense::CLICK).tooltip(&format!("Open {}:{}", entry.file, entry.line));
    if link.hovered() {
        ui.set_cursor("pointer");
        ui.paint_line(&[vec2(covered.min.x, covered.max.y), covered.max], Stroke::new(1.0, Role::WeakText));
    }
    if link.clicked() { ui.editor().open_source(&entry.file, entry.line) } else { Ok(()) }
}
