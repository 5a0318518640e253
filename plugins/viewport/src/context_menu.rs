//! The menu of a right click: all that lies under the pointer, and what can be done with the selection.

use mortise_sdk::prelude::*;
use mortise_sdk::spatial::View;
use mortise_sdk::spatial::services::{ALL_ALONG, Icon};

/// A longer list is cut off after the nearest.
const MOST_LISTED: usize = 20;

const COMMANDS: [&str; 4] = ["selection.same_asset", "selection.isolate", "assets.reveal", "paint.replace_selection"];

/// The entities under a point, the nearest first. Each follows the things that it is a part of, and comes with how many
/// of those there are.
pub fn under(scene: Scene, view: &View, icons: &[Icon], point: Vec2) -> Result<Vec<(Entity, usize)>> {
    let meshes = ALL_ALONG.call_if_provided((scene, view.ray(point)))?.unwrap_or_default().0;
    let icons = icons.iter().rev().filter(|icon| icon.rect.contains(point)).map(|icon| icon.entity);
    let mut listed: Vec<(Entity, usize)> = Vec::new();
    for entity in icons.chain(meshes).take(MOST_LISTED) {
        let mut next = listed.len();
        for (depth, whole) in scene.entity(entity).wholes().into_iter().enumerate() {
            let known = listed.iter().position(|(known, _)| *known == whole.id());
            if known.is_none() {
                next += listed[next..].iter().take_while(|(_, other)| *other >= depth).count();
                listed.insert(next, (whole.id(), depth));
            }
            next = known.unwrap_or(next) + 1;
        }
    }
    Ok(listed)
}

pub fn show(ui: &mut Ui, listed: &[(Entity, usize)]) -> Result<()> {
    let scene = ui.scene();
    for &(id, depth) in listed {
        let (entity, indent) = (scene.entity(id), "    ".repeat(depth));
        let icon = if entity.is_selected() { icons::CHECK } else { "" };
        if ui.scope(id, |ui| ui.menu_item(icon, &format!("{indent}{}", entity.name()))) {
            if ui.input().shift { scene.select_also(&[id])? } else { scene.select(&[id])? }
        }
    }
    if listed.is_empty() {
        ui.label(Text::new("Nothing is under the pointer").weak());
    }
    if scene.selection_count() > 0 {
        ui.separator();
        COMMANDS.into_iter().try_for_each(|command| ui.command_item(command))?;
    }
    Ok(())
}
