//! Select All, and the part of the selection that the other commands act on.

use mortise_sdk::panels::SEARCH_RESULTS;
use mortise_sdk::prelude::*;

/// The selected entities that have no selected ancestor, top to bottom.
pub fn selected_roots_in_order(scene: Scene) -> Vec<EntityRef> {
    scene.in_order(scene.selected_roots())
}

pub fn ids(entities: &[EntityRef]) -> Vec<Entity> {
    entities.iter().map(|entity| entity.id()).collect()
}

/// Selects every entity, or every one that the Hierarchy's search has found.
#[command("hierarchy.select_all", menu = "Edit", order = 400, shortcut = "Ctrl+A", icon = icons::SELECT_ALL)]
fn select_all(editor: &mut Editor) -> Result<()> {
    let scene = editor.scene();
    let found = SEARCH_RESULTS.call_if_provided(())?.flatten();
    scene.select(&found.map_or_else(|| ids(&scene.all()), |found| found.0))
}
