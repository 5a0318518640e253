//! Where the user is among the project's files, and which files are selected.
//!
//! This state is here and not in the Project panel, so that the Inspector and the commands work with any panel.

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
pub struct Browser {
    /// The folder whose files are shown.
    pub folder: String,
    /// The folders that are folded in the tree.
    folded: BTreeSet<String>,
    pub search: String,
    pub file_type: String,
}

impl Browser {
    /// Goes to a folder, and unfolds those above it.
    pub fn enter(&mut self, folder: &str) {
        self.folded.retain(|folded| !folder.starts_with(&format!("{folded}/")));
        (self.folder, self.search, self.file_type) = (folder.into(), String::new(), String::new());
    }
}

/// The paths of the selected files and folders.
#[derive(State, Default)]
pub struct SelectedAssets {
    #[field(skip)]
    pub paths: Vec<String>,
}

#[service(LOCATION)]
fn location(browser: &Browser) -> Location {
    let Browser { folder, folded, search, file_type } = browser.clone();
    Location { folder, folded, search, file_type }
}

#[service(SET_LOCATION)]
fn set_location(browser: &mut Browser, location: Location) {
    let Location { folder, folded, search, file_type } = location;
    *browser = Browser { folder, folded, search, file_type };
}

#[service(SELECTED)]
fn selected(selected: &SelectedAssets) -> Vec<String> {
    selected.paths.clone()
}

/// This deselects the entities, since the Inspector shows those first.
#[service(SELECT)]
pub fn select(editor: &mut Editor, paths: Vec<String>) -> Result<()> {
    let selects_any = !paths.is_empty();
    editor.state::<SelectedAssets>()?.paths = paths;
    if selects_any { editor.scene().select(&[]) } else { Ok(()) }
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
        placing::place(editor, &asset, Placement::linked_in(editor.scene()))
    } else if formats::asset_type(&path).is_some() {
        select(editor, vec![path])
    } else {
        editor.open_source(&place.to_string_lossy(), 1)
    }
}

/// Files and entities are never selected together, so Delete never takes a file when an entity was meant.
#[listener(batch)]
fn yield_to_entities(editor: &mut Editor, scene: Scene) -> Result<()> {
    if scene == editor.scene() && scene.selection_count() > 0 {
        editor.state::<SelectedAssets>()?.paths.clear();
    }
    Ok(())
}
