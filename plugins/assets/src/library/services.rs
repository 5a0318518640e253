//! The services behind the SDK's `Assets`, which load, list and find assets for other plugins.

use crate::files::formats::{self, SCENE_SUFFIX, SETTINGS_SUFFIX};
use crate::library::Library;
use mortise_sdk::assets;
use mortise_sdk::assets::services::{CURRENT, LIST, LOCATE, REQUEST};
use mortise_sdk::extensions::requests::FIND_MOVED;
use mortise_sdk::prelude::*;
use std::collections::BTreeSet;
use std::path::Path;

#[service(REQUEST)]
fn request(editor: &mut Editor, reference: AssetRef, wait: bool) -> Result<()> {
    if !assets::is_file(&reference) {
        // One who waits has not looked in the store yet, and does so next.
        if wait {
            return Ok(());
        }
        log::warn!("{} is missing: no loaded plugin has it", reference.path);
        return editor.assets().put_value(&reference, assets::MISSING, &());
    }
    // Everything that uses an asset asks for it until it is there.
    let library = editor.state::<Library>()?;
    let file = library.resolve(&reference).0;
    let asked = library.loaded.get(&file).is_some_and(|loaded| loaded.requests.contains(&reference));
    if asked && library.is_loading(&file) && !wait {
        return Ok(());
    }
    drop(library);
    Library::of(editor)?.request(editor, &reference, wait)
}

#[service(CURRENT)]
fn current(editor: &mut Editor, reference: AssetRef) -> Result<AssetRef> {
    if !assets::is_file(&reference) {
        return Ok(reference);
    }
    let mut library = editor.state::<Library>()?;
    library.catch_up(editor)?;
    if let Some(current) = library.current(&reference) {
        return Ok(current);
    }
    drop(library);
    // The project may have been entered, or the file added, since the library last looked.
    let mut library = Library::of(editor)?;
    let file = library.resolve(&reference).0;
    library.look_for(editor, &file)?;
    Ok(library.current(&reference).unwrap_or(reference))
}

#[service(LOCATE)]
fn locate(editor: &mut Editor, reference: AssetRef) -> Result<String> {
    let library = Library::of(editor)?;
    let path = library.locate(&library.resolve(&reference).0);
    if path.exists() { Ok(path.to_string_lossy().into_owned()) } else { bail!("{} is missing", reference.path) }
}

#[service(FIND_MOVED)]
fn find_moved(editor: &mut Editor, path: String) -> Result<Option<String>> {
    let mut library = Library::of(editor)?;
    let Ok(file) = Path::new(&path).strip_prefix(library.folder()).map(mortise_sdk::slashed) else { return Ok(None) };
    library.look_for(editor, &file)?;
    let moved = library.index.moved_from(&file).map(|moved| library.folder().join(moved));
    Ok(moved.filter(|moved| moved.is_file()).map(|moved| moved.to_string_lossy().into_owned()))
}

#[service(LIST)]
fn list(editor: &mut Editor, kind: String) -> Result<Vec<AssetRef>> {
    let library = Library::of(editor)?;
    let wanted = |found: &str| kind.is_empty() || kind == found;
    let parts_of = |file: &String| {
        let parts = library.loaded.get(file).into_iter().flat_map(|loaded| loaded.parts.present());
        let mut parts = Vec::from_iter(parts.filter(|part| !part.key.is_empty() && wanted(&part.kind)));
        // An extracted material is listed once, as its own file, and so are its pictures.
        let settings = if parts.is_empty() { None } else { library.settings(editor, file).ok() };
        let extracted = settings.map(|settings| library.stand_ins(editor, file, &settings)).unwrap_or_default();
        let mut materials =
            library.parts(file).into_iter().flat_map(|it| it.present()).filter(|it| it.kind == "material");
        let has_own = extracted.is_empty() || materials.any(|part| !extracted.contains_key(&part.key));
        parts.retain(|part| match part.kind.as_str() {
            "material" => !extracted.contains_key(&part.key),
            kind => has_own || kind != "image",
        });
        Vec::from_iter(parts.into_iter().map(|part| library.reference_named(file, &part.key, part.name())))
    };
    let (mut listed, plugin_files) = (Vec::new(), library.plugin_files());
    for file in library
        .listing
        .files
        .keys()
        .chain(&plugin_files)
        .filter(|file| !file.ends_with(SCENE_SUFFIX) && !file.ends_with(SETTINGS_SUFFIX))
    {
        let own = formats::kind(file).or_else(|| formats::placeable(file).map(String::from));
        let is_wanted = own.is_some_and(|own| wanted(if own.is_empty() { "mesh" } else { &own }));
        if kind.is_empty() || is_wanted || formats::stands_for(file, &kind) {
            listed.push(library.reference(file, ""));
        }
        listed.extend(parts_of(file));
    }
    // A model that was imported without a project is in no listing, but scenes use its parts.
    let is_unlisted = |file: &&String| !library.listing.files.contains_key(*file) && !plugin_files.contains(file);
    if !kind.is_empty() {
        listed.extend(BTreeSet::from_iter(library.loaded.keys().filter(is_unlisted)).into_iter().flat_map(parts_of));
    }
    Ok(listed)
}
