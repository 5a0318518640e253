//! Selects by a click or a box. Shift adds to the selection. Ctrl-click toggles an entity, and Ctrl-drag removes
//! everything in the box. A box takes whole models and prefabs. So does a first click, and each further one goes inside.

use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::{self, Icon, Shot};
use mortise_sdk::{EntitySet, Packed};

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
            let mut seen = EntitySet::default();
            let wholes = meshes_in(shot, area)?.into_iter().chain(boxed).map(|id| scene.entity(id).whole().id());
            wholes.filter(|whole| seen.insert(*whole)).collect()
        }
        (None, icon) => {
            let found =
                icon.map_or_else(|| meshes_in(shot, Rect::between(corner, corner)), |icon| Ok(vec![icon.entity]))?;
            Vec::from_iter(found.first().map(|id| clicked(scene.entity(*id), input.ctrl || input.shift).id()))
        }
    };
    if input.ctrl && (area.is_some() || found.iter().all(|id| scene.entity(*id).is_selected())) {
        scene.deselect(&found)
    } else if input.ctrl || input.shift {
        scene.select_also(&found)
    } else {
        scene.select(&found)
    }
}

/// What a click on an entity means: the outermost thing that it is a part of, unless the selection is already that deep.
/// A click that `toggles` goes no deeper than what is selected.
fn clicked(entity: EntityRef, toggles: bool) -> EntityRef {
    let (wholes, latest) = (entity.wholes(), entity.scene().last_selected());
    let above_latest = latest.map(EntityRef::wholes).unwrap_or_default();
    let shared = wholes.iter().zip(&above_latest).take_while(|(own, other)| own == other).count();
    match wholes.iter().position(|whole| whole.is_selected()) {
        Some(selected) if toggles => wholes[selected],
        Some(selected) if entity.scene().selection_count() > 1 => wholes[selected],
        _ => wholes[shared.min(wholes.len() - 1)],
    }
}

fn meshes_in(shot: &Shot, area: Rect) -> Result<Vec<Entity>> {
    services::PICK
        .call_if_provided((shot.clone(), area))
        .map(|found| found.map_or_else(Vec::new, |Packed(found)| found))
}
