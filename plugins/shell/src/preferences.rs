//! The Preferences window: a page for each group of settings, drawn from its schema.

use crate::shortcuts::Shortcuts;
use mortise_sdk::Type;
use mortise_sdk::extensions::Listed;
use mortise_sdk::prelude::*;
use mortise_sdk::records::KeptInfo;
use mortise_sdk::ui::Flow;

const SHORTCUTS: &str = "shortcuts";

#[derive(State, Default)]
struct OpenPage {
    /// The id of a group of settings, or [`SHORTCUTS`].
    id: String,
}

/// Opens the settings of the editor and of its plugins, and the shortcuts.
#[command(title = "Preferences…", menu = "Edit", order = 901, shortcut = "Ctrl+Comma", icon = icons::SETTINGS)]
fn open_preferences(editor: &mut Editor) -> Result<()> {
    editor.show_panel("shell.preferences")
}

#[panel("Preferences", dock = Dock::Floating, closed, icon = icons::SETTINGS, min_width = 560.0)]
fn preferences(ui: &mut Ui, page: &mut OpenPage, shortcuts: &mut Shortcuts) -> Result<()> {
    let groups = ui.editor().settings_groups();
    let mut pages: Vec<(&str, &str)> = groups.iter().map(|group| (&*group.id, &*group.info.title)).collect();
    pages.push((SHORTCUTS, "Shortcuts"));
    if pages.iter().all(|(id, _)| *id != page.id) {
        page.id = pages[0].0.into();
    }
    let mut room = ui.available();
    let (side, gap) = (room.take_left(130.0), room.take_left(16.0));
    ui.paint_line(&[vec2(gap.center().x, gap.min.y), vec2(gap.center().x, gap.max.y)], Stroke::new(1.0, Role::Border));
    ui.place(side, Flow::DOWN, |ui| {
        ui.scroll("pages", |ui| {
            for (id, title) in pages {
                let row = ui.list_row(&format!("{title} page"), page.id == id, Sense::CLICK);
                ui.paint_cell(row.rect().shrink(vec2(8.0, 0.0)), title);
                if row.clicked() {
                    page.id = id.into();
                }
            }
        });
    });
    ui.place(room, Flow::DOWN, |ui| match groups.iter().find(|group| group.id == page.id) {
        Some(group) => ui.scroll(&group.id, |ui| settings(ui, group)),
        None => shortcuts.draw(ui),
    })
}

fn settings(ui: &mut Ui, group: &Listed<KeptInfo>) -> Result<()> {
    let editor = ui.editor();
    let mut value = editor.settings_value(&group.id)?;
    if ui.fields(&Type::Struct(group.info.ty.clone()), &mut value) {
        editor.set_settings(&group.id, value)?;
    }
    ui.space(8.0);
    if ui.button(format!("{} Restore Defaults", icons::RESTART_ALT)).clicked() {
        editor.set_settings(&group.id, group.info.ty.default_value())?;
    }
    Ok(())
}
