//! The host's side of the functions that `mortise_value::interface::host` declares. Each one only passes its arguments
//! to a part of the editor. The window provides those that need it.

mod derived_entities;
mod editor;
mod files;
mod history;
mod scenes;
mod starters;
mod typed_files;
mod unclaimed_data;

use crate::editor::Editor;

pub(crate) fn provide_all(editor: &Editor) {
    history::provide(editor);
    scenes::provide(editor);
    derived_entities::provide(editor);
    unclaimed_data::provide(editor);
    files::provide(editor);
    typed_files::provide(editor);
    editor::provide(editor);
}
