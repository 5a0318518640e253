//! The commands that select and isolate, and the part of the selection that the other commands act on.

use mortise_sdk::panels::SEARCH_RESULTS;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Isolated, Whole};
use std::collections::{HashMap, HashSet};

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
    match SEARCH_RESULTS.call_if_provided(())?.flatten() {
        Some(found) => scene.select(&found.0),
        None => scene.select_all(),
    }
}

/// Selects every entity that shows the same model, prefab, mesh or picture as a selected one.
#[command(
    "selection.same_asset",
    title = "Select All of the Same Asset",
    menu = "Edit",
    order = 401,
    shortcut = "Ctrl+Shift+A"
)]
fn same_asset(editor: &mut Editor) -> Result<()> {
    let (scene, mut keys) = (editor.scene(), HashMap::new());
    // A model that is not linked shows its first mesh, but is not the same as that mesh.
    let mut identity = |entity: EntityRef| {
        let key = |asset: &AssetRef| editor.assets().current(asset).key().to_owned();
        Some((keys.entry(entity.shown_asset()?).or_insert_with_key(key).clone(), entity.has::<MeshRenderer>()))
    };
    let wanted: HashSet<_> = scene.selected().into_iter().filter_map(&mut identity).collect();
    if wanted.is_empty() {
        bail!("select something that shows a model, a prefab, a mesh or a picture");
    }
    let same = scene.all().into_iter().filter(|entity| identity(*entity).is_some_and(|own| wanted.contains(&own)));
    scene.select(&ids(&Vec::from_iter(same)))
}

/// Makes the Scene panel show only the selection, or everything again.
#[command("selection.isolate", title = "Isolate Selection", icon = icons::FILTER_CENTER_FOCUS, menu = "View", order = 135, shortcut = "Shift+H")]
fn isolate(editor: &mut Editor) -> Result<()> {
    match editor.scene().with::<Isolated>().as_slice() {
        [] => editor.scene().selected_roots().into_iter().try_for_each(|entity| entity.insert(Isolated {})),
        isolated => isolated.iter().try_for_each(|entity| entity.remove::<Isolated>()),
    }
}

/// Makes a click on anything below a selected entity select that entity first, or ends that.
#[command("selection.toggle_whole", title = "Select as a Whole", menu = "Edit", order = 302)]
fn toggle_whole(editor: &mut Editor) -> Result<()> {
    let selected = editor.scene().selected();
    if selected.iter().all(|entity| entity.has::<Whole>()) {
        return selected.into_iter().try_for_each(EntityRef::remove::<Whole>);
    }
    selected.into_iter().try_for_each(|entity| entity.insert(Whole {}))
}
