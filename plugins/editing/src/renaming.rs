//! Rename. The user types the new name in the Hierarchy's row, or in a dialog if no panel offers such a row.

use mortise_sdk::panels::RENAME_IN_PANEL;
use mortise_sdk::prelude::*;

#[derive(State, Default)]
struct RenameDialog {
    /// The name that has been typed so far, while the dialog is open.
    #[field(skip)]
    name: Option<String>,
    /// Whether its text field has been given the keyboard.
    #[field(skip)]
    is_focused: bool,
}

/// Starts typing a new name for the selected entities.
#[command("hierarchy.rename", menu = "Edit", order = 201, shortcut = "F2", icon = icons::EDIT)]
fn rename(editor: &mut Editor, dialog: &mut RenameDialog) -> Result<()> {
    let Some(entity) = editor.scene().last_selected() else { return Ok(()) };
    if RENAME_IN_PANEL.is_provided() {
        return RENAME_IN_PANEL.call((entity.id(),));
    }
    *dialog = RenameDialog { name: Some(entity.name()), is_focused: false };
    Ok(())
}

#[status]
fn rename_dialog(ui: &mut Ui, dialog: &mut RenameDialog) -> Result<()> {
    let RenameDialog { name: Some(name), is_focused } = dialog else { return Ok(()) };
    let (mut confirmed, mut cancelled) = (false, false);
    let shown = ui.modal("Rename Entity", 380.0, |ui| {
        confirmed = ui.take_key("Enter");
        let field = ui.text_edit("New name", name);
        if !std::mem::replace(is_focused, true) {
            field.focus_and_select();
        }
        ui.align_right(|ui| {
            confirmed |= ui.button(Button::new("Rename").selected(true)).clicked();
            cancelled = ui.button("Cancel").clicked();
        });
    });
    let typed = dialog.name.take_if(|_| confirmed || cancelled || shown.dismissed() || ui.key_pressed("Escape"));
    let Some(name) = typed.filter(|name| confirmed && !name.trim().is_empty()) else { return Ok(()) };
    let selected = ui.scene().selected();
    ui.editor().transaction("Rename", || selected.into_iter().try_for_each(|entity| entity.set_name(&name)))
}
