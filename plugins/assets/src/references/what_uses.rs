//! What Uses This: finds the entities and the files that refer to a file, or to anything in a folder.

use crate::files::formats::{self, PREFAB_SUFFIX, SCENE_SUFFIX};
use crate::files::paths::rebased;
use crate::library::Library;
use mortise_sdk::assets::browsing::USERS;
use mortise_sdk::prelude::*;

/// What `project.ron` says of the project's own files.
#[derive(Data, Default)]
pub struct NamedByProject {
    pub start_scene: String,
    pub game_script: String,
}

impl Library {
    pub fn named_by_project(&self, editor: &Editor) -> Result<NamedByProject> {
        if !self.root.is_project {
            return Ok(NamedByProject::default());
        }
        Data::from_value(editor.read_ron(&self.folder().join("project.ron"), &NamedByProject::ty())?)
    }
}

/// The open scene's entities, and the project's files, that refer to a file or into a folder.
#[command(USERS, hidden)]
fn users(editor: &mut Editor, path: String) -> Result<Vec<String>> {
    let (mut library, scene) = (Library::of(editor)?, editor.scene());
    library.refresh(editor)?;
    let is_meant = |file: &str| !file.is_empty() && rebased(file, &path, "").is_some();
    let mut entities = scene.asset_references()?;
    entities.retain(|(_, asset)| is_meant(&library.resolve(asset).0));
    entities.dedup_by_key(|(entity, _)| *entity);
    let mut users: Vec<String> =
        entities.into_iter().map(|(entity, _)| format!("{} (in this scene)", scene.entity(entity).name())).collect();

    for file in library.listing.clone().files.keys().filter(|file| !is_meant(file)) {
        let is_scene =
            file.ends_with(SCENE_SUFFIX) || file.ends_with(PREFAB_SUFFIX) || formats::placeable(file).is_some();
        let is_user = if is_scene {
            let assets = editor.assets_of_file(&library.locate(file));
            assets.map(|assets| assets.iter().any(|asset| is_meant(&library.resolve(asset).0)))
        } else {
            Ok(library.needs(editor, file, file)?.iter().any(|(other, _)| is_meant(other)))
        };
        match is_user {
            Ok(is_user) => users.extend(is_user.then(|| file.clone())),
            Err(_) => users.push(format!("{file} (perhaps: it cannot be read)")),
        }
    }
    let NamedByProject { start_scene, game_script } = library.named_by_project(editor)?;
    let is_named =
        [start_scene, game_script].into_iter().any(|named| is_meant(&library.resolve(&AssetRef::new(named)).0));
    users.extend(is_named.then(|| "project.ron".into()));
    Ok(users)
}
