//! The dialog that asks for the new name of a file or folder.

use crate::browsing::browser::{self, SelectedAssets};
use crate::editing::file_operations;
use crate::files::paths::{join, name, parent};
use mortise_sdk::assets::browsing::ASK_FOR_NAME;
use mortise_sdk::prelude::*;

#[derive(State, Default)]
struct RenameDialog {
    /// What is being renamed, while the dialog is open.
    #[field(skip)]
    path: Option<String>,
    #[field(skip)]
    typed: String,
    /// Whether the text field has been given the keyboard.
    #[field(skip)]
    is_focused: bool,
}

#[service(ASK_FOR_NAME)]
fn ask_for_name(dialog: &mut RenameDialog, path: String) {
    *dialog = RenameDialog { typed: name(&path).into(), path: Some(path), is_focused: false };
}

/// Renames the selected file or folder.
#[command("assets.rename_selected", title = "Rename Asset", shortcut = "F2", panel = "Project")]
fn rename_selected(selected: &SelectedAssets, dialog: &mut RenameDialog) {
    if let Some(path) = selected.paths.last().cloned() {
        ask_for_name(dialog, path);
    }
}

#[status]
fn rename_dialog(ui: &mut Ui, dialog: &mut RenameDialog) -> Result<()> {
    if dialog.path.is_none() {
        return Ok(());
    }
    let (mut confirmed, mut cancelled) = (false, false);
    let shown = ui.modal("Rename", 380.0, |ui| {
        confirmed = ui.take_key("Enter");
        let field = ui.text_edit("New name", &mut dialog.typed);
        if !std::mem::replace(&mut dialog.is_focused, true) {
            field.focus_and_select();
        }
        ui.align_right(|ui| {
            confirmed |= ui.button(Button::new("Rename").selected(true)).clicked();
            cancelled = ui.button("Cancel").clicked();
        });
    });
    match dialog.path.take_if(|_| confirmed || cancelled || shown.dismissed()) {
        Some(path) if confirmed => rename(&mut ui.editor(), path, dialog.typed.trim().into()),
        _ => Ok(()),
    }
}

fn rename(editor: &mut Editor, path: String, mut new: String) -> Result<()> {
    if new.is_empty() || new.contains(['/', '\\']) {
        bail!("{new:?} cannot be a file's name");
    }
    // A name that is typed with no ending keeps the old one, which says what the file is.
    if !new.contains('.') {
        new += name(&path).find('.').map_or("", |dot| &name(&path)[dot..]);
    }
    let target = join(parent(&path), &new);
    file_operations::move_to(editor, path, target.clone())?;
    browser::select(editor, vec![target])
}
