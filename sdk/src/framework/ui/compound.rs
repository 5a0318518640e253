//! Combinations of widgets that many panels use, so that all panels look alike.

use super::{Button, Flow, Response, Text, TextEdit, Ui};
use crate::framework::extensions::{Callable, Listed};
use crate::framework::icons;
use mortise_value::records::CommandInfo;
use mortise_value::{Data, Result, Type, Value, services};

services! {
    /// Draws a value from its schema, and returns the edited value. The `field_editors` plugin provides this.
    pub const FIELDS_SERVICE: fn(ty: Type, value: Value) -> Value = "fields.edit/1";
}

impl Ui {
    /// Draws every field of a struct as the Inspector would, and returns whether the user changed one.
    pub fn default_fields<T: Data>(&mut self, data: &mut T) -> bool {
        let mut value = data.to_value();
        let changed = self.fields(&T::ty(), &mut value);
        changed && T::from_value(value).map(|edited| *data = edited).is_ok()
    }

    /// Like [`Ui::default_fields`], for a value whose type is known only at run time.
    pub fn fields(&mut self, ty: &Type, value: &mut Value) -> bool {
        match FIELDS_SERVICE.call((ty.clone(), value.clone())) {
            Ok(edited) => std::mem::replace(value, edited) != *value,
            Err(error) => {
                self.label(Text::new(error.to_string()).weak().wrap());
                false
            }
        }
    }

    /// Draws a row with a label in the left column and `contents` in the right one.
    pub fn property<R>(&mut self, label: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
        self.property_with_tooltip(label, "", contents)
    }

    /// Like [`Ui::property`], but the label has a tooltip.
    pub fn property_with_tooltip<R>(&mut self, label: &str, tooltip: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
        let draw = |ui: &mut Ui| _ = ui.label(ui.fitted(label, ui.available().width())).tooltip(tooltip);
        self.scope(label, |ui| ui.property_with(draw, contents))
    }

    /// Returns a label that is styled to fit a column of this width. A long label takes two small lines, which together
    /// are as tall as one row.
    pub fn fitted(&self, label: &str, width: f32) -> Text {
        let fits = self.measure_text(label, f32::INFINITY).x <= width;
        if fits { Text::new(label) } else { Text::new(label).size(10.0).wrap() }
    }

    /// Like [`Ui::property`], but the closure `label` draws the left column.
    pub fn property_with<R>(&mut self, label: impl FnOnce(&mut Ui), contents: impl FnOnce(&mut Ui) -> R) -> R {
        // The columns are measured on the whole panel, so that indented rows line up too.
        let (panel, row) = (self.visible(), self.available());
        let divide = panel.min.x + (panel.width() * 0.32).clamp(72.0, 200.0);
        self.horizontal(|ui| {
            ui.group(Flow::RIGHT, (divide - row.min.x).max(40.0), label);
            contents(ui)
        })
    }

    /// Places the contents from top to bottom, indented a little.
    pub fn indent<R>(&mut self, contents: impl FnOnce(&mut Ui) -> R) -> R {
        self.horizontal(|ui| {
            ui.space(10.0);
            ui.vertical(contents)
        })
    }

    /// Draws an icon button that is highlighted while `on` is true. A click toggles `on`.
    pub fn toggle(&mut self, icon: &str, label: &str, on: &mut bool) -> Response {
        let response = self.button(Button::icon(icon, label).selected(*on));
        *on ^= response.clicked();
        response
    }

    /// Draws a menu item with an icon, which may be empty. Returns whether the user chose it.
    pub fn menu_item(&mut self, icon: &str, title: &str) -> bool {
        self.button(format!("{icon}\t{title}")).clicked()
    }

    /// Draws a search field that fills the remaining width.
    pub fn search(&mut self, label: &str, text: &mut String) -> Response {
        self.text_edit(TextEdit::new(label).hint(&format!("{} {label}", icons::SEARCH)), text)
    }

    /// Draws a large icon and a hint on what to do. Use this in a panel that has nothing to show.
    pub fn hint(&mut self, icon: &str, text: &str) {
        let room = self.available().height();
        self.space((room * 0.5 - 50.0).clamp(0.0, 120.0));
        self.group(Flow::CENTERED, self.available().width(), |ui| {
            if room >= 64.0 {
                ui.label(Text::new(icon).size(30.0).weak());
            }
            ui.frame(mortise_value::Color::TRANSPARENT, mortise_value::glam::vec2(12.0, 0.0), |ui| {
                ui.label(Text::new(text).weak().wrap())
            });
        });
    }

    /// Draws a menu item that runs the command with this id. It draws nothing if there is no such command.
    pub fn command_item(&mut self, id: &str) -> Result<()> {
        let chosen = self.editor().commands().iter().any(|command| command.id == id && self.item(&command.info));
        if chosen { self.editor().run_later(id) } else { Ok(()) }
    }

    fn item(&mut self, info: &CommandInfo) -> bool {
        self.button(Button::new(format!("{}\t{}", info.icon, info.title)).hint(&info.shortcut)).clicked()
    }

    /// Draws the items and submenus that all plugins have added to a menu such as `Create`, and runs the command that
    /// the user chooses.
    pub fn command_menu(&mut self, path: &str) -> Result<()> {
        self.choose_command(path).map_or(Ok(()), |command| self.editor().run_later(&command.id))
    }

    /// Like [`Ui::command_menu`], but returns the chosen command instead of running it.
    pub fn choose_command(&mut self, path: &str) -> Option<Listed<CommandInfo>> {
        let commands = self.editor().commands();
        let mut sorted: Vec<_> = commands.iter().collect();
        sorted.sort_by_key(|command| command.info.order);
        let (mut submenus, mut chosen) = (Vec::new(), None);
        for command in sorted {
            match command.info.menu.strip_prefix(path).map(|rest| rest.split('/').collect::<Vec<_>>()).as_deref() {
                Some([""]) if self.item(&command.info) => chosen = Some(command.clone()),
                Some(["", name, ..]) if !submenus.contains(name) => {
                    submenus.push(*name);
                    let inner = self.menu(&format!("\t{name}"), |ui| ui.choose_command(&format!("{path}/{name}")));
                    chosen = chosen.or(inner.flatten());
                }
                _ => {}
            }
        }
        chosen
    }
}
