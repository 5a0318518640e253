//! Draws one entity's row, and answers clicks on it.

use crate::menus::{self, Creation};
use crate::panel_state::{Tree, with_selection};
use crate::{drag_and_drop, toggles};
use mortise_sdk::prelude::*;
use mortise_sdk::ui::{Buttons, Flow};

const FRAME_COMMAND: &str = "viewport.frame_selection";

/// How far from the left a row's contents start. Very deep rows keep some room for their names.
pub fn indent(depth: u32, width: f32) -> f32 {
    (depth as f32 * 14.0).min(width - 130.0).max(0.0)
}

pub fn draw(ui: &mut Ui, tree: &mut Tree, at: usize, creation: &mut Option<Creation>) -> Result<()> {
    let listed = tree.index.rows[at];
    let entity = ui.scene().entity(listed.entity);
    let (name, children, input) = (entity.name(), entity.child_count(), ui.input());
    let row = ui.list_row(&name, entity.is_selected(), Sense::CLICK | Sense::DRAG);
    let mut cells = row.rect();
    cells.take_left(indent(listed.depth, cells.width()));

    let arrow = cells.take_left(18.0);
    if children > 0 && !tree.is_searching() {
        let open = tree.index.is_open(at);
        let (verb, icon) = if open { ("Fold", icons::EXPAND_MORE) } else { ("Unfold", icons::CHEVRON_RIGHT) };
        let button = ui.interact(&format!("{verb} {name}"), "fold", arrow, Sense::CLICK);
        ui.paint_icon(arrow, icon, if button.hovered() { Role::Text } else { Role::WeakText });
        match (button.clicked(), input.alt) {
            (true, true) => tree.set_all_folded(entity, open),
            (true, false) => tree.set_folded(entity.id(), open),
            (false, _) => {}
        }
    }
    let faint = listed.context || !entity.is_active_in_scene();
    let (icon, color) = icon(ui.editor(), entity);
    ui.paint_icon(cells.take_left(18.0), &icon, if faint { Role::WeakText } else { color });
    cells.take_left(4.0);

    if tree.renaming.as_ref().is_some_and(|renaming| renaming.entity == entity.id()) {
        return rename(ui, tree, cells);
    }
    toggles::draw(ui, entity, &name, &mut cells, row.contains_pointer())?;
    let count = Text::new(children.to_string()).size(11.0).weak();
    let count_width = if children > 0 { ui.measure_text(count.clone(), f32::MAX).x + 8.0 } else { 0.0 };
    let room = Rect { max: cells.max - vec2(count_width, 0.0), ..cells };
    let tone = if entity.owner().is_some() { Role::Accent } else { Role::Text };
    cells.min.x = ui.paint_cell(room, Text::new(&name).color(if faint { Role::WeakText } else { tone })).max.x;
    if children > 0 {
        cells.take_left(6.0);
        ui.paint_cell(cells, count);
    }

    if row.clicked() {
        tree.pick(ui.scene(), at, input.ctrl, input.shift)?;
    } else if row.secondary_clicked() && !entity.is_selected() {
        tree.pick(ui.scene(), at, false, false)?;
    }
    if row.double_clicked() && !input.ctrl && ui.editor().commands().iter().any(|known| known.id == FRAME_COMMAND) {
        ui.editor().run_later(FRAME_COMMAND)?;
    }
    // A drag leaves the selection alone, so that the Inspector still shows the field to drop on.
    if row.drag_started() && input.down.has(Buttons::PRIMARY) {
        let dragged: Vec<Entity> = with_selection(entity).into_iter().map(EntityRef::id).collect();
        let text = if dragged.len() == 1 { name } else { format!("{} entities", dragged.len()) };
        ui.start_drag(drag_and_drop::KIND, &dragged, &text);
    }
    row.context_menu(|ui| menus::for_row(ui, entity.id(), creation)).unwrap_or(Ok(()))
}

/// The icon of the component that says most about the entity.
fn icon(editor: Editor, entity: EntityRef) -> (String, Role) {
    let (types, attached) = (editor.component_types(), entity.components());
    let telling = types.iter().filter(|known| {
        let info = &known.info;
        !(info.essential || info.hidden || info.icon.is_empty())
            && attached.iter().any(|has| mortise_sdk::type_name(&has.name) == known.id)
    });
    match telling.min_by_key(|known| known.info.order) {
        Some(known) => (known.info.icon.clone(), Role::Accent),
        None if entity.child_count() > 0 => (icons::FOLDER.into(), Role::WeakText),
        None => (icons::RADIO_BUTTON_UNCHECKED.into(), Role::WeakText),
    }
}

fn rename(ui: &mut Ui, tree: &mut Tree, rect: Rect) -> Result<()> {
    let Some(renaming) = &mut tree.renaming else { return Ok(()) };
    let field = ui.place(rect, Flow::RIGHT, |ui| ui.text_edit("New name", &mut renaming.text));
    if !std::mem::replace(&mut renaming.focused, true) {
        field.focus_and_select();
    } else if ui.key_pressed("Escape") {
        tree.renaming = None;
    } else if field.lost_focus() {
        tree.finish_renaming(ui.editor())?;
    }
    Ok(())
}
