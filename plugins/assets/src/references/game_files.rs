//! Finds the files that a game can reach from its start scene, for `mortise build`.

use crate::files::formats::{self, PREFAB_SUFFIX, SCENE_SUFFIX};
use crate::files::paths::parent;
use crate::identity::INDEX_FILE;
use crate::library::Library;
use mortise_sdk::assets;
use mortise_sdk::extensions::requests::GAME_FILES;
use mortise_sdk::prelude::*;
use std::collections::BTreeSet;
use std::path::Path;

const PROJECT_FILE: &str = "project.ron";

/// What goes into a built game.
#[derive(Settings, Default)]
#[settings(project, title = "Build")]
struct Build {
    /// Files and folders that the game needs, although no scene or script names them.
    include: Vec<String>,
}

impl Library {
    fn used_by(&mut self, editor: &Editor, file: &str) -> Result<Vec<String>> {
        let (place, mut used) = (self.locate(file), Vec::from_iter(self.named_in(&self.locate(file), parent(file))?));
        if file.ends_with(SCENE_SUFFIX) || file.ends_with(PREFAB_SUFFIX) || formats::placeable(file).is_some() {
            let references = editor.assets_of_file(&place)?;
            used.extend(references.iter().filter(|asset| assets::is_file(asset)).map(|asset| self.resolve(asset).0));
        } else {
            used.extend(self.needs(editor, file, file)?.into_iter().map(|(needed, _)| needed));
        }
        Ok(used)
    }
}

#[command(GAME_FILES, hidden)]
fn game_files(editor: &mut Editor, build: &Build, plugin_files: Vec<String>) -> Result<Vec<String>> {
    let mut library = Library::of(editor)?;
    library.refresh(editor)?;
    let (root, project) = (library.folder().to_owned(), library.named_by_project(editor)?);
    let mut waiting = Vec::from_iter(library.named_in(&root.join(PROJECT_FILE), "")?);
    waiting.extend([project.start_scene, project.game_script].map(|file| library.resolve(&AssetRef::new(file)).0));
    for file in &plugin_files {
        waiting.extend(library.named_in(Path::new(file), "")?);
    }
    for path in &build.include {
        let found = Vec::from_iter(library.files_starting_with(path.trim_start_matches("./")));
        if found.is_empty() {
            bail!("the Build settings include {path:?}, but the project has no such file or folder");
        }
        waiting.extend(found);
    }
    let mut reached = BTreeSet::from([PROJECT_FILE, INDEX_FILE].map(String::from));
    while let Some(file) = waiting.pop() {
        let is_outside = file.starts_with("../") || Path::new(&file).is_absolute();
        if is_outside && library.locate(&file).is_file() {
            bail!("the game uses {file}, which is outside the project: import it, so that it can go into the game");
        }
        if library.locate(&file).is_file() && reached.insert(file.clone()) {
            waiting.extend(library.used_by(editor, &file)?);
        }
    }
    // A plugin's own assets go along with the plugin.
    Ok(reached.into_iter().filter(|file| root.join(file).is_file()).collect())
}
