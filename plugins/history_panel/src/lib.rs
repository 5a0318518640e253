//! The History panel: the scene's undo steps, any of which a click returns to.

#![forbid(unsafe_code)]

use mortise_sdk::prelude::*;
use mortise_sdk::ui::Rows;

/// How many steps were applied in the last frame, to scroll only when that changes.
#[derive(State, Default)]
struct LastFrame {
    applied: usize,
}

#[panel("History", id = "shell.history", dock = Dock::Left, closed, icon = icons::HISTORY)]
fn history(ui: &mut Ui, last_frame: &mut LastFrame) -> Result<()> {
    let (history, count) = ui.editor().history_page(0..0)?;
    if count == 0 {
        ui.hint(icons::HISTORY, "Each edit is listed here. Click one to return to it.");
        return Ok(());
    }
    let moved = std::mem::replace(&mut last_frame.applied, history.applied) != history.applied;
    let rows = Rows { reveal: moved.then_some(history.applied), ..Rows::new(count + 1) };
    let mut chosen = None;
    ui.rows("steps", rows, |ui, shown| {
        let (page, _) = ui.editor().history_page(shown.start.saturating_sub(1)..shown.end.saturating_sub(1))?;
        let labels = (shown.start == 0).then_some("Start").into_iter().chain(page.steps.iter().map(String::as_str));
        for (applied, label) in shown.zip(labels) {
            let name = format!("Step {applied}: {label}");
            let row = ui.list_row(&name, applied == history.applied, Sense::CLICK);
            let mut cells = row.rect();
            ui.paint_text(cells.take_left(30.0), vec2(1.0, 0.5), Text::new(applied.to_string()).size(11.5).weak());
            cells.take_left(10.0);
            let color = if applied > history.applied { Role::WeakText } else { Role::Text };
            ui.paint_cell(cells, Text::new(label).color(color));
            chosen = chosen.or(row.clicked().then_some(applied));
        }
        Ok::<_, Error>(())
    })?;
    chosen.map_or(Ok(()), |applied| ui.editor().jump_in_history(applied))
}

export_plugin!(id = "history_panel");
