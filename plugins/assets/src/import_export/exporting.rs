//! Exporting, for the menus, Lua and the command line.

use crate::files::formats;
use mortise_sdk::assets::Exporter;
use mortise_sdk::extensions::requests::EXPORT;
use mortise_sdk::prelude::*;

/// An export that the user has begun from a menu.
#[derive(State, Default)]
struct ChosenExport {
    is_selection: bool,
    /// Its file, while the user has yet to choose among several exporters for that.
    undecided: Option<String>,
}

fn write(editor: &Editor, path: String, exporter: Option<String>, roots: Vec<EntityRef>) -> Result<()> {
    let roots: Vec<Entity> = roots.into_iter().map(EntityRef::id).collect();
    let export = || {
        let exporter = formats::exporter(&path, exporter.as_deref())?;
        Exporter::POINT.call(&exporter.id, (path.clone(), editor.scene(), roots))
    };
    editor.outside_history(export).map_err(|error| error.within(path))
}

/// Writes the scene in the format that the file's ending names.
#[command(EXPORT, hidden)]
fn export(editor: &mut Editor, path: String, exporter: Option<String>) -> Result<()> {
    write(editor, path, exporter, editor.scene().roots())
}

/// Writes the selected entities and their descendants.
#[command("assets.export_selection", hidden)]
fn export_selection(editor: &mut Editor, path: String, exporter: Option<String>) -> Result<()> {
    write(editor, path, exporter, editor.scene().in_order(editor.scene().selected_roots()))
}

impl ChosenExport {
    fn ask_for_file(&mut self, editor: &Editor, is_selection: bool) -> Result<()> {
        self.is_selection = is_selection;
        let (what, endings) = (if is_selection { "Selection" } else { "Scene" }, formats::endings(Exporter::POINT));
        editor.choose_file(&format!("Export {what} as .{}", endings.join(", .")), endings, true, "assets.export_chosen")
    }

    fn finish(&self, editor: &mut Editor, path: String, exporter: Option<String>) -> Result<()> {
        if self.is_selection { export_selection(editor, path, exporter) } else { export(editor, path, exporter) }
    }
}

/// Writes the scene for other programs.
#[command("assets.choose_export", title = "Export Scene…", icon = icons::MOVE_UP, menu = "File", order = 201)]
fn choose_scene_export(editor: &mut Editor, chosen: &mut ChosenExport) -> Result<()> {
    chosen.ask_for_file(editor, false)
}

/// Writes the selected entities for other programs.
#[command("assets.choose_selection_export", title = "Export Selection…", menu = "File", order = 202)]
fn choose_selection_export(editor: &mut Editor, chosen: &mut ChosenExport) -> Result<()> {
    if editor.scene().selection().is_empty() {
        bail!("select what to export first");
    }
    chosen.ask_for_file(editor, true)
}

/// Goes on with an export once the user has named its file.
#[command("assets.export_chosen", hidden)]
fn export_chosen(editor: &mut Editor, chosen: &mut ChosenExport, path: String) -> Result<()> {
    if formats::exporters(&path).len() < 2 {
        return chosen.finish(editor, path, None);
    }
    chosen.undecided = Some(path);
    Ok(())
}

#[status]
fn choose_exporter(ui: &mut Ui, chosen: &mut ChosenExport) -> Result<()> {
    let Some(path) = chosen.undecided.clone() else { return Ok(()) };
    let (mut picked, mut is_cancelled) = (None, false);
    let dialog = ui.modal("Export As", 340.0, |ui| {
        ui.label(Text::new("Several plugins write this kind of file.").weak());
        for exporter in formats::exporters(&path) {
            let button =
                Button::new(&exporter.info.title).hint(&exporter.plugin).size(vec2(ui.available().width(), 0.0));
            picked = picked.take().or(ui.button(button).clicked().then_some(exporter.id));
        }
        is_cancelled = ui.align_right(|ui| ui.button("Cancel")).clicked();
    });
    chosen.undecided.take_if(|_| picked.is_some() || is_cancelled || dialog.dismissed());
    picked.map_or(Ok(()), |exporter| chosen.finish(&mut ui.editor(), path, Some(exporter)))
}
