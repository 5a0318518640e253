//! The page of Preferences on which shortcuts are rebound.

use crate::command_search;
use mortise_sdk::prelude::*;
use mortise_sdk::records::CommandInfo;
use mortise_sdk::ui::{Buttons, Flow, ROW_HEIGHT, Rows};

#[derive(State, Default)]
pub struct Shortcuts {
    search: String,
    /// The id of the command that the next key combination is for.
    #[field(skip)]
    listening: Option<String>,
}

impl Shortcuts {
    pub fn draw(&mut self, ui: &mut Ui) -> Result<()> {
        self.listen(ui)?;
        ui.search("Search shortcuts", &mut self.search);
        let text = |info: &CommandInfo| format!("{} {}", command_search::title(info), info.shortcut);
        let commands =
            command_search::search(command_search::commands(ui.editor()), &self.search, |command| text(&command.info));
        let rows = Rows { height: ROW_HEIGHT + 4.0, ..Rows::new(commands.len()) };
        ui.rows("commands", rows, |ui, shown| {
            commands[shown].iter().try_for_each(|command| {
                ui.scope(&command.id, |ui| self.row(ui, &command.id, &command.info, rows.height))
            })
        })
    }

    fn listen(&mut self, ui: &mut Ui) -> Result<()> {
        let Some(id) = self.listening.take() else { return Ok(()) };
        if ui.take_key("Escape") || ui.input().pressed != Buttons::default() {
            return Ok(());
        }
        let Some(keys) = ui.capture_shortcut() else {
            self.listening = Some(id);
            return Ok(());
        };
        let (editor, before) = (ui.editor(), ui.editor().commands());
        editor.bind_shortcut(&id, Some(&keys))?;
        let after = editor.commands();
        for other in before.iter().filter(|other| other.id != id && !other.info.shortcut.is_empty()) {
            if after.iter().any(|now| now.id == other.id && now.info.shortcut.is_empty()) {
                log::warn!("{keys} no longer runs {}", command_search::title(&other.info));
            }
        }
        Ok(())
    }

    fn row(&mut self, ui: &mut Ui, id: &str, info: &CommandInfo, height: f32) -> Result<()> {
        let title = command_search::title(info);
        let row = ui.allocate(&title, vec2(ui.available().width(), height), Sense::default());
        if row.contains_pointer() {
            ui.paint_rect(row.rect(), 3.0, Role::Hover, Stroke::NONE);
        }
        let mut cells = row.tooltip(&info.doc).rect().shrink(vec2(6.0, 2.0));
        let controls = cells.take_right(190.0);
        cells.min.x = ui.paint_cell(cells, &title).max.x + 8.0;
        if !info.panel.is_empty() && cells.width() > 40.0 {
            ui.paint_cell(cells, Text::new(format!("in {}", info.panel)).weak());
        }
        ui.place(controls, Flow::LEFT, |ui| {
            if ui.button(Button::icon(icons::RESTART_ALT, &format!("Reset {title}"))).clicked() {
                ui.editor().bind_shortcut(id, None)?;
            }
            let unbind = Button::icon(icons::CLOSE, &format!("Unbind {title}"));
            if ui.enabled(!info.shortcut.is_empty(), |ui| ui.button(unbind)).clicked() {
                ui.editor().bind_shortcut(id, Some(""))?;
            }
            let listening = self.listening.as_deref() == Some(id);
            let keys = match info.shortcut.as_str() {
                _ if listening => Text::new("Press the keys…"),
                "" => Text::new("None").weak(),
                keys => Text::new(keys),
            };
            let button = Button::new(keys).label(&format!("Rebind {title}")).selected(listening);
            if ui.button(button.size(vec2(128.0, ROW_HEIGHT))).clicked() {
                self.listening = Some(id.into());
            }
            Ok(())
        })
    }
}
