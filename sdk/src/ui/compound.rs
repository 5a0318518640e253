//! Arrangements that many panels share, so that they all look alike.

use super::{Button, Flow, Response, Text, TextEdit, Ui};
use crate::extensions::Listed;
use crate::records::CommandInfo;
use crate::{Data, Result, Type, Value, icons};

/// The service that draws a value by its schema: `(Type, Value) -> Value`. The Inspector has it.
pub const FIELDS_SERVICE: &str = "fields.edit/1";

impl Ui {
    /// Draws every field of a struct as the Inspector would, and gives whether one changed.
    pub fn default_fields<T: Data>(&mut self, data: &mut T) -> bool {
        let mut value = data.to_value();
        let changed = self.fields(&T::ty(), &mut value);
        changed && T::from_value(value).map(|edited| *data = edited).is_ok()
    }

    /// [`Ui::default_fields`] for a value whose type is known only at run time.
    pub fn fields(&mut self, ty: &Type, value: &mut Value) -> bool {
        match self.editor().call(FIELDS_SERVICE, (ty.clone(), value.clone())) {
            Ok(edited) => std::mem::replace(value, edited) != *value,
            Err(error) => {
                self.label(Text::new(error.to_string()).weak().wrap());
                false
            }
        }
    }

    /// A row with a label in the left column and `contents` in the right one.
    pub fn property<R>(&mut self, label: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
        self.property_with_tooltip(label, "", contents)
    }

    /// [`Ui::property`] whose label has a tooltip.
    pub fn property_with_tooltip<R>(&mut self, label: &str, tooltip: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
        // The columns are measured on the whole panel, so that indented rows line up too.
        let (panel, row) = (self.visible(), self.available());
        let divide = panel.min.x + (panel.width() * 0.32).clamp(72.0, 200.0);
        self.scope(label, |ui| {
            ui.horizontal(|ui| {
                ui.group(Flow::RIGHT, (divide - row.min.x).max(40.0), |ui| ui.label(label).tooltip(tooltip));
                contents(ui)
            })
        })
    }

    /// A search field that fills the width left.
    pub fn search(&mut self, label: &str, text: &mut String) -> Response {
        self.text_edit(TextEdit::new(label).hint(&format!("{} {label}", icons::SEARCH)), text)
    }

    /// What an empty panel shows: a large icon, and a hint on what to do.
    pub fn hint(&mut self, icon: &str, text: &str) {
        self.space((self.available().height() * 0.5 - 50.0).clamp(4.0, 120.0));
        self.group(Flow::CENTERED, self.available().width(), |ui| {
            ui.label(Text::new(icon).size(30.0).weak());
            ui.label(Text::new(text).weak().wrap());
        });
    }

    /// A menu item that runs the command with this id, if there is one.
    pub fn command_item(&mut self, id: &str) -> Result<()> {
        self.editor().commands().iter().find(|command| command.id == id).map_or(Ok(()), |command| self.item(command))
    }

    fn item(&mut self, Listed { id, info, .. }: &Listed<CommandInfo>) -> Result<()> {
        let button = Button::new(format!("{}\t{}", info.icon, info.title)).hint(&info.shortcut);
        if self.button(button).clicked() { self.editor().run_later(id) } else { Ok(()) }
    }

    /// The items and submenus of a menu such as `Create`, from whichever plugins add to it.
    pub fn command_menu(&mut self, path: &str) -> Result<()> {
        let commands = self.editor().commands();
        let mut sorted: Vec<_> = commands.iter().collect();
        sorted.sort_by_key(|command| command.info.order);
        let mut submenus = Vec::new();
        for command in sorted {
            match command.info.menu.strip_prefix(path).map(|rest| rest.split('/').collect::<Vec<_>>()).as_deref() {
                Some([""]) => self.item(command)?,
                Some(["", name, ..]) if !submenus.contains(name) => {
                    submenus.push(*name);
                    self.menu(&format!("\t{name}"), |ui| ui.command_menu(&format!("{path}/{name}"))).transpose()?;
                }
                _ => {}
            }
        }
        Ok(())
    }
}
