//! Creates, duplicates, moves and trashes files. Each of these is a command and an undo step.

use crate::files::formats::{self, SCENE_SUFFIX, SETTINGS_SUFFIX};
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

/// The path of a name in a folder. The name gets a number if it is taken.
fn free_path(library: &Library, folder: &str, name: &str) -> String {
    let (stem, ending) = split_ending(name);
    let names = [name.into()].into_iter().chain((2..).map(|number| format!("{stem} {number}{ending}")));
    names.map(|name: String| join(folder, &name)).find(|path| !library.folder().join(path).exists()).unwrap_or_default()
}

/// Makes a folder, a scene or an asset in a folder, by the name's ending, and gives its path. The
/// name gets a number if it is taken.
#[command(CREATE, hidden)]
fn create(editor: &mut Editor, folder: String, name: String) -> Result<String> {
    let mut library = Library::of(editor)?;
    let (path, ending) = (free_path(&library, &folder, &name), split_ending(&name).1);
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
    let is_named =
        |own: &String| library.listing.files.contains_key(own) && library.loaded[from].stamps.contains_key(own);
    Ok(side_files.into_iter().filter(|(own, _)| is_named(own)).find_map(rival))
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
    if let Some(settings) = library.settings_file(&from) {
        editor.move_file(&library.locate(&settings), &library.folder().join(format!("{to}{SETTINGS_SUFFIX}")))?;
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
    let files = Vec::from_iter(library.settings_file(&path).into_iter().chain([path]));
    editor.transaction(&label, || files.iter().try_for_each(|file| editor.trash_file(&listed(&library, file)?)))?;
    library.catch_up(editor)
}

/// Copies a file or folder beside itself, or into another folder, and gives the copy's path.
#[command("assets.duplicate", hidden)]
pub fn duplicate(editor: &mut Editor, path: String, folder: Option<String>) -> Result<String> {
    let mut library = Library::of(editor)?;
    library.refresh(editor)?;
    let copy = free_path(&library, folder.as_deref().unwrap_or(parent(&path)), name(&path));
    listed(&library, &path).and(listed(&library, &copy))?;
    let (listing, root) = (library.listing.clone(), library.folder().to_owned());
    let copy_of = |own: &String| Some((own.clone(), rebased(own, &path, &copy)?));
    let (folders, mut files) =
        (listing.folders.iter().filter_map(copy_of), Vec::from_iter(listing.files.keys().filter_map(copy_of)));
    if files.is_empty() && !listing.folders.contains(&path) {
        bail!("{path} is missing");
    }
    // A model looks for its side files by where they lie from itself.
    if formats::is_model(&path) && parent(&copy) != parent(&path) {
        if let Some((own, other)) = rival_side_file(&mut library, editor, &path, &copy)? {
            bail!("{path} was not copied, since it would use {other} in place of {own}; choose another folder");
        }
        let side_files = library.loaded[&path].stamps.keys().filter(|side| **side != path && root.join(side).is_file());
        let beside = |side: &String| {
            rebased(side, parent(&path), parent(&copy)).unwrap_or_else(|| join(parent(&copy), name(side)))
        };
        files.extend(side_files.map(|side| (side.clone(), beside(side))).filter(|(_, to)| !root.join(to).exists()));
    }
    files.extend(library.settings_file(&path).map(|settings| (settings, format!("{copy}{SETTINGS_SUFFIX}"))));
    folders.into_iter().try_for_each(|(_, to)| editor.create_folder(&root.join(to)))?;
    files.iter().try_for_each(|(from, to)| editor.copy_file(&root.join(from), &root.join(to)))?;
    library.catch_up(editor).map(|()| copy)
}
