//! What the Project panel does to files. Each is a command, so scripts can do the same.

use crate::formats::{self, SCENE_SUFFIX};
use crate::library::{Library, join};
use mortise_sdk::prelude::*;
use std::path::{Component, Path, PathBuf};

/// A place in the project. A path cannot lead out of it.
fn inside(library: &Library, path: &str) -> Result<PathBuf> {
    if !library.root.is_project {
        bail!("no project is open");
    }
    let plain = Path::new(path).components().all(|step| matches!(step, Component::Normal(_)));
    if path.is_empty() || !plain || path.contains(char::is_control) || path.split('/').any(|step| step.starts_with('.'))
    {
        bail!("{path:?} cannot be a path in the project");
    }
    Ok(library.folder().join(path))
}

/// Makes a folder, a scene or an asset in a folder, by the name's ending, and gives its path. The
/// name gets a number if it is taken.
#[command("assets.create", hidden)]
pub fn create(editor: &mut Editor, folder: String, name: String) -> Result<String> {
    let mut library = Library::of(editor)?;
    let (stem, ending) = name.find('.').map_or((name.as_str(), ""), |dot| name.split_at(dot));
    let mut paths = [name.clone()]
        .into_iter()
        .chain((2..).map(|number| format!("{stem} {number}{ending}")))
        .map(|name| join(&folder, &name));
    let path = paths.find(|path| !library.folder().join(path).exists()).unwrap_or_default();
    let place = inside(&library, &path)?;
    match formats::asset_type(&name) {
        Some(kind) => editor.write_ron(&place, &kind.info.ty.default_value())?,
        None if ending == SCENE_SUFFIX => editor.write_file(&place, editor.scene().copy(&[])?.into_bytes())?,
        None if ending.is_empty() => std::fs::create_dir_all(&place).map_err(|error| failure!("{path}: {error}"))?,
        None => {
            let text = formats::template(&name).ok_or_else(|| failure!("no loaded plugin makes {ending} files"))?;
            editor.write_file(&place, text?.into_bytes())?;
        }
    }
    library.refresh(editor).map(|()| path)
}

/// Moves or renames a file or folder. Every reference to it still holds.
#[command("assets.move", hidden)]
pub fn move_to(editor: &mut Editor, from: String, to: String) -> Result<()> {
    let mut library = Library::of(editor)?;
    library.scan(|_| false);
    editor.move_file(&inside(&library, &from)?, &inside(&library, &to)?)?;
    library.index.moved(&from, &to);
    library.refresh(editor)
}

/// Puts a file or folder in the system's trash.
#[command("assets.trash", hidden)]
pub fn throw_away(editor: &mut Editor, path: String) -> Result<()> {
    let mut library = Library::of(editor)?;
    trash::delete(inside(&library, &path)?)
        .map_err(|error| failure!("{path} could not be put in the trash: {error}"))?;
    library.refresh(editor)
}

/// The open scene's entities, and the project's files, that refer to a file.
#[command("assets.users", hidden)]
pub fn users(editor: &mut Editor, path: String) -> Result<Vec<String>> {
    let (mut library, scene) = (Library::of(editor)?, editor.scene());
    let mut entities = scene.asset_references()?;
    entities.retain(|(_, asset)| library.resolve(asset).0 == path);
    entities.dedup_by_key(|(entity, _)| *entity);
    let mut users: Vec<String> =
        entities.into_iter().map(|(entity, _)| format!("{} (in this scene)", scene.entity(entity).name())).collect();

    // A scene spells each reference out, so it need not be opened.
    let entry = library.index.id(&path).map(|id| (id.clone(), library.index.files[id].was.clone()));
    let names = entry.into_iter().flat_map(<[String; 2]>::from).chain([path.clone()]).filter(|name| !name.is_empty());
    let spellings: Vec<String> = names
        .flat_map(|name| {
            [name.to_value().to_string(), format!("{}#", name.to_value().to_string().trim_end_matches('"'))]
        })
        .collect();
    for file in library.listing.clone().files.keys() {
        let uses = if file.ends_with(SCENE_SUFFIX) {
            std::fs::read_to_string(library.locate(file))
                .is_ok_and(|text| spellings.iter().any(|spelling| text.contains(spelling)))
        } else {
            library.needs(editor, file, file)?.iter().any(|(other, _)| *other == path)
        };
        users.extend(uses.then(|| file.clone()));
    }
    Ok(users)
}
