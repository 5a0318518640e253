//! Creates, moves and trashes files. Each of these is a command and an undo step.

use crate::files::formats::{self, SCENE_SUFFIX};
use crate::files::paths::{join, name, parent, rebased};
use crate::library::Library;
use crate::library::bundling::same_contents;
use mortise_sdk::Type;
use mortise_sdk::assets::browsing::{CREATE, MOVE, TRASH};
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

/// A place that the Project panel shows. The project's own files and its plugin crates are not among those.
fn listed(library: &Library, path: &str) -> Result<PathBuf> {
    let place = inside(library, path)?;
    if !library.is_listed(path) {
        bail!("{path} is not a place for assets, so the editor does not move or trash files there");
    }
    Ok(place)
}

/// A name's stem, and an ending such as `.lua` or `.scene.ron`. The dot in `v1.2` begins no ending.
fn split_ending(name: &str) -> (&str, &str) {
    let last_dot = |text: &str| text.rfind('.').filter(|dot| text[dot + 1..].starts_with(char::is_alphabetic));
    name.split_at(name.strip_suffix(".ron").and_then(last_dot).or(last_dot(name)).unwrap_or(name.len()))
}

/// Makes a folder, a scene or an asset in a folder, by the name's ending, and gives its path. The
/// name gets a number if it is taken.
#[command(CREATE, hidden)]
fn create(editor: &mut Editor, folder: String, name: String) -> Result<String> {
    let mut library = Library::of(editor)?;
    let (stem, ending) = split_ending(&name);
    let mut paths = [name.clone()]
        .into_iter()
        .chain((2..).map(|number| format!("{stem} {number}{ending}")))
        .map(|name| join(&folder, &name));
    let path = paths.find(|path| !library.folder().join(path).exists()).unwrap_or_default();
    let place = inside(&library, &path)?;
    library.index.expect_blank(&path);
    match formats::asset_type(&name) {
        Some(kind) => editor.edit_ron(&place, &Type::Struct(kind.info.ty), &Value::fields([]))?,
        None if ending == SCENE_SUFFIX => editor.write_file(&place, editor.scene().copy(&[])?.into_bytes())?,
        None if ending.is_empty() => editor.create_folder(&place)?,
        None => {
            let text = formats::template(&name).ok_or_else(|| failure!("no loaded plugin makes {ending} files"))?;
            editor.write_file(&place, text?.into_bytes())?;
        }
    }
    library.catch_up(editor).map(|()| path)
}

/// A side file of a model, and a different file of that name which the model would find first at another path.
fn rival_side_file(library: &mut Library, editor: &Editor, from: &str, to: &str) -> Result<Option<(String, String)>> {
    if !formats::is_model(from) || parent(from) == parent(to) {
        return Ok(None);
    }
    let side_files = library.needs(editor, from, to)?;
    let rival = |(own, beside): (String, String)| {
        let differs = |other: &String| {
            library.listing.files.contains_key(other) && !same_contents(&library.locate(&own), &library.locate(other))
        };
        let other = rebased(&own, parent(from), parent(to)).into_iter().chain([beside]).find(differs)?;
        Some((own, other))
    };
    Ok(side_files.into_iter().filter(|(own, _)| library.listing.files.contains_key(own)).find_map(rival))
}

/// Moves or renames a file or folder. Every reference to it still holds.
#[command(MOVE, hidden)]
pub fn move_to(editor: &mut Editor, from: String, to: String) -> Result<()> {
    let mut library = Library::of(editor)?;
    library.refresh(editor)?;
    if let Some(problem) = library.index.problem() {
        bail!("{from} was not moved, since its references would be lost: {problem}");
    }
    let (source, target) = (listed(&library, &from)?, inside(&library, &to)?);
    // The move itself refuses a path that is taken.
    if !target.exists() {
        listed(&library, &to)?;
    }
    if let Some((own, other)) = rival_side_file(&mut library, editor, &from, &to)? {
        bail!("{from} was not moved, since it would use {other} in place of {own}; move it to another folder");
    }
    editor.move_file(&source, &target)?;
    if !target.exists() {
        bail!("{from} was not moved, since it is a link that would lead nowhere from {to}");
    }
    // If the index cannot be written, this fails and the move is taken back.
    library.follow_changes(editor)?;
    library.save_index(editor)
}

/// Puts a file or folder in the system's trash.
#[command(TRASH, hidden)]
pub fn throw_away(editor: &mut Editor, path: String) -> Result<()> {
    let mut library = Library::of(editor)?;
    library.look_for(editor, &path)?;
    let label = format!("Trash {}", name(&path));
    editor.transaction(&label, || editor.trash_file(&listed(&library, &path)?))?;
    library.catch_up(editor)
}
