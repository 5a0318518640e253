//! Cut, Copy and Paste. The clipboard holds entities as the text of a scene.

use crate::arranging::delete;
use crate::selection::{ids, selected_roots_in_order};
use mortise_sdk::prelude::*;

/// The first line of the clipboard after a cut. Those entities are being moved, so pasting keeps their ids.
const CUT: &str = "// Cut from a scene\n";

/// Moves the selected entities to the clipboard.
#[command("hierarchy.cut", menu = "Edit", order = 100, shortcut = "Ctrl+X", icon = icons::CONTENT_CUT)]
fn cut(editor: &mut Editor) -> Result<()> {
    put_on_clipboard(editor, CUT)?;
    delete(editor)
}

/// Puts the selected entities on the clipboard, as the text of a scene.
#[command("hierarchy.copy", menu = "Edit", order = 101, shortcut = "Ctrl+C", icon = icons::CONTENT_COPY)]
fn copy(editor: &mut Editor) -> Result<()> {
    put_on_clipboard(editor, "")
}

fn put_on_clipboard(editor: &Editor, heading: &str) -> Result<()> {
    let entities = ids(&selected_roots_in_order(editor.scene()));
    if entities.is_empty() {
        Ok(())
    } else {
        editor.set_clipboard(&format!("{heading}{}", editor.scene().copy(&entities)?))
    }
}

fn paste_under(editor: &Editor, parent: Option<EntityRef>) -> Result<()> {
    let text = editor.clipboard()?;
    let paste = if text.starts_with(CUT.trim_end()) { Scene::paste_moved } else { Scene::paste };
    let pasted = paste(editor.scene(), &text, parent.map(EntityRef::id));
    editor.scene().select(&pasted.map_err(|error| error.within("the clipboard holds no entities"))?)
}

/// Adds the entities on the clipboard beside the selected one.
#[command("hierarchy.paste", menu = "Edit", order = 102, shortcut = "Ctrl+V", icon = icons::CONTENT_PASTE)]
fn paste(editor: &mut Editor) -> Result<()> {
    paste_under(editor, editor.scene().selected_roots().pop().and_then(EntityRef::parent))
}

/// Adds the entities on the clipboard under the selected one.
#[command("hierarchy.paste_as_child", title = "Paste as Child", menu = "Edit", order = 103)]
fn paste_as_child(editor: &mut Editor) -> Result<()> {
    paste_under(editor, editor.scene().last_selected())
}
