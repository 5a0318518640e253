//! Selects by a click or a box. Shift adds to the selection. Ctrl-click toggles an entity, and Ctrl-drag removes
//! everything in the box.

use mortise_sdk::Packed;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::{self, Icon, Shot};

/// The box from a corner to the pointer, once that is too far away for a click.
fn dragged_box(ui: &Ui, corner: Vec2) -> Option<Rect> {
    let pointer = ui.input().pointer;
    (pointer.distance(corner) > 4.0).then(|| Rect::between(corner, pointer))
}

pub fn paint_box(ui: &mut Ui, corner: Vec2) {
    if let Some(area) = dragged_box(ui, corner) {
        ui.paint_rect(area, 0.0, Role::Accent.color().with_alpha(0.15), Stroke::new(1.0, Role::Accent));
    }
}

pub fn select(ui: &Ui, corner: Vec2, shot: &Shot, icons: &[Icon]) -> Result<()> {
    let (input, scene, area) = (ui.input(), shot.scene, dragged_box(ui, corner));
    let found = match (area, icons.iter().rfind(|icon| icon.rect.contains(corner))) {
        (Some(area), _) => {
            let boxed = icons.iter().filter(|icon| area.contains(icon.rect.center())).map(|icon| icon.entity);
            meshes_in(shot, area)?.into_iter().chain(boxed).collect()
        }
        (None, Some(icon)) => vec![icon.entity],
        (None, None) => meshes_in(shot, Rect::between(corner, corner))?,
    };
    if input.ctrl && (area.is_some() || found.iter().all(|id| scene.entity(*id).is_selected())) {
        scene.deselect(&found)
    } else if input.ctrl || input.shift {
        scene.select_also(&found)
    } else {
        scene.select(&found)
    }
}

fn meshes_in(shot: &Shot, area: Rect) -> Result<Vec<Entity>> {
    services::PICK
        .call_if_provided((shot.clone(), area))
        .map(|found| found.map_or_else(Vec::new, |Packed(found)| found))
}
