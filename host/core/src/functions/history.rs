//! Undo, redo and the list of steps.

use crate::editor::Editor;
use mortise_value::interface::host;
use mortise_value::records::CommandInfo;

/// Material Symbols' `undo` and `redo`.
const UNDO_ICON: &str = "\u{e166}";
const REDO_ICON: &str = "\u{e15a}";

pub(super) fn provide(editor: &Editor) {
    let in_edit_menu = |title: &str, icon: &str, shortcut: &str, order| CommandInfo {
        title: title.into(),
        icon: icon.into(),
        menu: "Edit".into(),
        shortcut: shortcut.into(),
        order,
        ..CommandInfo::default()
    };
    let undo = |editor: &Editor, ()| editor.history.jump(|applied| applied.saturating_sub(1));
    let redo = |editor: &Editor, ()| editor.history.jump(|applied| applied + 1);
    editor.add_command(host::UNDO, in_edit_menu("Undo", UNDO_ICON, "Ctrl+Z", 0), undo);
    editor.add_command(host::REDO, in_edit_menu("Redo", REDO_ICON, "Ctrl+Shift+Z", 1), redo);
    editor.add_command(host::ALSO_REDO, CommandInfo { shortcut: "Ctrl+Y".into(), ..CommandInfo::default() }, redo);

    editor.provide(host::HISTORY, |editor, ()| editor.history.list());
    editor.provide(host::HISTORY_PAGE, |editor, (first, end)| editor.history.page(first..end));
    editor.provide(host::JUMP_IN_HISTORY, |editor, (applied,)| editor.history.jump(|_| applied));
    editor.provide(host::LEAVE_OUT_FILES, |editor, ()| {
        editor.transactions.leave_out_files();
        Ok(())
    });
    editor.provide(host::HAS_HISTORY, |editor, (id,)| {
        editor.scenes.read(id, |document| Ok(document.mark() > 0 || !document.steps().is_empty()))
    });
    editor.provide(host::IS_REPLAYING, |editor, (id,)| editor.scenes.read(id, |document| Ok(document.is_replaying())));
}
