//! Importing, exporting and checking, for the menus, Lua and the command line.

use crate::formats;
use crate::library::Library;
use crate::placing::{self, Placement};
use mortise_sdk::assets::{self, Exporter, Importer};
use mortise_sdk::extensions;
use mortise_sdk::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

fn whole(path: &str) -> Result<PathBuf> {
    let path = Path::new(path);
    // The folder's links are resolved, but a linked file finds its side files beside the link.
    let folder = std::path::absolute(path)?.parent().map(dunce::canonicalize).transpose();
    let folder = path.metadata().and(folder).map_err(|error| failure!("{}: {error}", path.display()))?;
    Ok(folder.unwrap_or_default().join(path.file_name().unwrap_or_default()))
}

fn read(editor: &Editor, path: &str, keep: bool) -> Result<String> {
    let (mut library, source) = (Library::of(editor)?, whole(path)?);
    let imported = library.read(editor, &source)?;
    library.adopt(editor, &source, imported, keep)
}

/// Adds a file to the scene under one new entity, which it gives.
#[command("assets.import", hidden)]
fn import(editor: &mut Editor, path: String) -> Result<Option<Entity>> {
    placing::spawn(editor, &read(editor, &path, true)?, "", Placement { scene: editor.scene(), ..Placement::default() })
}

/// Adds a file's entities just as it has them, and copies nothing. The command line uses this.
#[command("assets.open", hidden)]
fn open(editor: &mut Editor, path: String) -> Result<()> {
    let file = read(editor, &path, false)?;
    let entities = Library::of(editor)?.loaded[&file].entities.clone();
    if formats::kind(&file).is_some_and(|kind| kind.is_empty()) {
        return placing::instantiate(editor.scene(), &entities, None).map_err(|error| error.within(path));
    }
    placing::spawn(editor, &file, "", Placement { scene: editor.scene(), ..Placement::default() }).map(drop)
}

/// Imports a file without holding up the window. A model is also added to the scene.
#[command("assets.import_later", hidden)]
fn import_later(editor: &mut Editor, path: String) -> Result<()> {
    let placement = formats::kind(&path)
        .filter(String::is_empty)
        .map(|_| Placement { scene: editor.scene(), ..Placement::default() });
    if let Some(job) = Library::of(editor)?.start(editor, &whole(&path)?, None) {
        job.placements.extend(placement);
        return Ok(());
    }
    let file = read(editor, &path, true)?;
    placement.map_or(Ok(()), |placement| placing::spawn(editor, &file, "", placement).map(drop))
}

#[on_file_drop]
fn dropped(editor: &mut Editor, path: PathBuf) -> Result<()> {
    import_later(editor, path.to_string_lossy().into_owned())
}

fn write(path: String, scene: Scene, roots: Vec<EntityRef>) -> Result<()> {
    let roots: Vec<Entity> = roots.into_iter().map(EntityRef::id).collect();
    let exported = formats::exporter(&path)
        .and_then(|exporter| extensions::call(Exporter::POINT, &exporter.id, (path.clone(), scene, roots)));
    exported.map_err(|error| error.within(path))
}

/// Writes the scene in the format that the file's ending names.
#[command("assets.export", hidden)]
fn export(editor: &mut Editor, path: String) -> Result<()> {
    write(path, editor.scene(), editor.scene().roots())
}

/// Writes the selected entities and their descendants.
#[command("assets.export_selection", hidden)]
fn export_selection(editor: &mut Editor, path: String) -> Result<()> {
    write(path, editor.scene(), editor.scene().in_order(editor.scene().selected_roots()))
}

/// Copies a model, picture or font into the project.
#[command("assets.choose_import", title = "Import…", icon = icons::FILE_OPEN, menu = "File", order = 200, shortcut = "Ctrl+I")]
fn choose_import(editor: &mut Editor) -> Result<()> {
    editor.choose_file("Import", formats::endings(Importer::POINT), false, "assets.import_later")
}

fn choose_export(editor: &Editor, what: &str, command: &str) -> Result<()> {
    let endings = formats::endings(Exporter::POINT);
    editor.choose_file(&format!("Export {what} as .{}", endings.join(", .")), endings, true, command)
}

/// Writes the scene for other programs.
#[command("assets.choose_export", title = "Export Scene…", icon = icons::MOVE_UP, menu = "File", order = 201)]
fn choose_scene_export(editor: &mut Editor) -> Result<()> {
    choose_export(editor, "Scene", "assets.export")
}

/// Writes the selected entities for other programs.
#[command("assets.choose_selection_export", title = "Export Selection…", menu = "File", order = 202)]
fn choose_selection_export(editor: &mut Editor) -> Result<()> {
    if editor.scene().selection().is_empty() {
        bail!("select what to export first");
    }
    choose_export(editor, "Selection", "assets.export_selection")
}

/// Looks at the project's files again, which a window does by itself.
#[command("assets.refresh", hidden)]
fn refresh(editor: &mut Editor) -> Result<()> {
    Library::of(editor)?.refresh(editor)
}

/// Each broken asset reference of the scene, and of the files that it uses.
#[command("assets.check", hidden)]
fn check(editor: &mut Editor) -> Result<Vec<String>> {
    let users: BTreeMap<AssetRef, Entity> =
        editor.scene().asset_references()?.into_iter().rev().map(|(entity, asset)| (asset, entity)).collect();
    let (mut problems, mut waiting) = (BTreeSet::new(), Vec::new());
    for (asset, user) in users {
        let provided = !assets::is_file(&asset) && !editor.assets().is_missing(&asset);
        let mut library = Library::of(editor)?;
        let (file, part) = library.resolve(&asset);
        let found = match formats::kind(&file) {
            _ if !assets::is_file(&asset) => provided,
            None => part.is_empty() && library.locate(&file).exists(),
            Some(_) => library.request(editor, &asset, true).map(|()| !editor.assets().is_missing(&asset))?,
        };
        let failure = library.loaded.get(&file).and_then(|loaded| loaded.failure.clone());
        if found {
            waiting.extend(assets::is_file(&asset).then_some(file));
        } else {
            let cause = failure.unwrap_or_else(|| format!("{} is missing", asset.path));
            problems.insert(format!("{:?} has a broken reference: {cause}", editor.scene().entity(user).name()));
        }
    }
    let (mut library, mut seen) = (Library::of(editor)?, BTreeSet::new());
    while let Some(file) = waiting.pop() {
        if seen.insert(file.clone()) {
            let (found, missing): (Vec<_>, Vec<_>) = library
                .needs(editor, &file, &file)?
                .into_iter()
                .map(|(other, _)| other)
                .partition(|other| library.locate(other).exists());
            problems
                .extend(missing.into_iter().map(|other| format!("{file} has a broken reference: {other} is missing")));
            waiting.extend(found);
        }
    }
    Ok(problems.into_iter().collect())
}
