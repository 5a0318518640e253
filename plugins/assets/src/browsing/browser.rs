//! Where the user is among the project's files, and which file is selected.
//!
//! This state is here and not in the Project panel, so that the Inspector and the commands work with any panel.

use crate::editing::file_operations;
use crate::files::formats::{self, SCENE_SUFFIX};
use crate::import_export::placing;
use crate::library::Library;
use crate::library::loading::Placement;
use mortise_sdk::assets::OnAssetOpen;
use mortise_sdk::assets::browsing::{LOCATION, Location, OPEN_FILE, REFERENCE, SELECT, SELECTED, SET_LOCATION};
use mortise_sdk::prelude::*;
use std::collections::BTreeSet;

/// Where the user is among the project's files. It survives a restart.
#[derive(State, Default, Clone)]
#[state(persistent)]
struct Browser {
    /// The folder whose files are shown.
    folder: String,
    /// The folders that are folded in the tree.
    folded: BTreeSet<String>,
    search: String,
}

/// The path of the selected file or folder.
#[derive(State, Default)]
pub struct SelectedAsset {
    #[field(skip)]
    pub path: Option<String>,
}

#[service(LOCATION)]
fn location(browser: &Browser) -> Location {
    let Browser { folder, folded, search } = browser.clone();
    Location { folder, folded, search }
}

#[service(SET_LOCATION)]
fn set_location(browser: &mut Browser, location: Location) {
    *browser = Browser { folder: location.folder, folded: location.folded, search: location.search };
}

#[service(SELECTED)]
fn selected(selected: &SelectedAsset) -> Option<String> {
    selected.path.clone()
}

/// This deselects the entities, since the Inspector shows those first.
#[service(SELECT)]
pub fn select(editor: &mut Editor, path: Option<String>) -> Result<()> {
    let selects_one = path.is_some();
    editor.state::<SelectedAsset>()?.path = path;
    if selects_one { editor.scene().select(&[]) } else { Ok(()) }
}

#[service(REFERENCE)]
fn reference(library: &Library, path: String) -> AssetRef {
    library.reference(&path, "")
}

#[service(OPEN_FILE)]
fn open_file(editor: &mut Editor, path: String) -> Result<()> {
    let (place, asset) =
        editor.state::<Library>().map(|library| (library.locate(&path), library.reference(&path, "")))?;
    if path.ends_with(SCENE_SUFFIX) || formats::placeable(&path).is_some() {
        editor.open_scene(&place)
    } else if let Some(handler) = formats::handlers(OnAssetOpen::POINT, &path).first() {
        OnAssetOpen::POINT.call(handler, (asset,))
    } else if formats::is_model(&path) {
        placing::place(editor, &asset, Placement { scene: editor.scene(), ..Placement::default() })
    } else if formats::asset_type(&path).is_some() {
        select(editor, Some(path))
    } else {
        editor.open_source(&place.to_string_lossy(), 1)
    }
}

/// Puts the selected file or folder in the trash.
#[command("assets.trash_selected", title = "Move Asset to Trash", shortcut = "Delete", panel = "Project")]
fn trash_selected(editor: &mut Editor, selected: &mut SelectedAsset) -> Result<()> {
    selected.path.take().map_or(Ok(()), |path| file_operations::throw_away(editor, path))
}

/// One thing is selected at a time, so Delete never takes a file when an entity was meant.
#[listener(batch)]
fn yield_to_entities(editor: &mut Editor, scene: Scene) -> Result<()> {
    if scene == editor.scene() && scene.selection_count() > 0 {
        editor.state::<SelectedAsset>()?.path = None;
    }
    Ok(())
}
