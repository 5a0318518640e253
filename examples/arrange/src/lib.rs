//! A panel that lays the selected entities out in a pattern. Any plugin can add a pattern, as `spiral` does.

#![forbid(unsafe_code)]

use example_arrange_interface::PATTERN;
use mortise_sdk::prelude::*;

#[panel("Arrange", icon = icons::GRID_4X4)]
fn panel(ui: &mut Ui) -> Result<()> {
    for pattern in PATTERN.list().iter() {
        if ui.button(pattern.info.title.as_str()).clicked() {
            let mut editor = ui.editor();
            ui.editor().transaction(&pattern.info.title, || apply(&mut editor, pattern.id.clone()))?;
        }
    }
    Ok(())
}

/// Lays the selection out in the pattern with this id, such as `arrange.row`.
#[command("arrange.apply", title = "Arrange")]
fn apply(editor: &mut Editor, pattern: String) -> Result<()> {
    let entities = editor.scene().selected_roots();
    for (index, entity) in (0..).zip(&entities) {
        entity.set_world_position(PATTERN.call(&pattern, (index, entities.len() as u32))?)?;
    }
    Ok(())
}

/// This plugin's own pattern is declared like any other's.
#[extension(PATTERN, title = "Row")]
fn row(index: u32, count: u32) -> Vec3 {
    Vec3::X * (2.0 * index as f32 - (count - 1) as f32)
}

export_plugin!(id = "arrange");
