//! Importing, for the menus, Lua and the command line.

use crate::files::formats;
use crate::import_export::{batches, placing};
use crate::library::Library;
use crate::library::loading::Placement;
use mortise_sdk::assets::{Importer, browsing};
use mortise_sdk::extensions::requests::OPEN_AS_SCENE;
use mortise_sdk::prelude::*;
use std::path::{Path, PathBuf};

fn whole(editor: &Editor, path: &str) -> Result<PathBuf> {
    Path::new(path).metadata().map_err(|error| failure!("{path}: {error}"))?;
    editor.full_path(Path::new(path))
}

fn read(editor: &Editor, path: &str, keep: bool) -> Result<String> {
    let (mut library, source) = (Library::of(editor)?, whole(editor, path)?);
    let imported = library.read(editor, &source)?;
    library.adopt(editor, &source, imported, keep)
}

/// Adds a file to the scene under one new entity, which it gives. The entities are not linked to the file.
#[command("assets.import", hidden)]
fn import(editor: &mut Editor, path: String) -> Result<Option<Entity>> {
    placing::spawn(editor, &read(editor, &path, true)?, "", Placement { scene: editor.scene(), ..Placement::default() })
}

/// Adds a file's entities just as it has them, and copies nothing. The command line uses this.
///
/// Components for the whole file, such as an `Animator`, go on its root. A file with several roots gets one for them.
#[command(OPEN_AS_SCENE, hidden)]
fn open(editor: &mut Editor, path: String) -> Result<()> {
    let file = read(editor, &path, false)?;
    let library = Library::of(editor)?;
    let (mut entities, mut for_root) =
        (library.loaded[&file].entities.clone(), library.loaded[&file].root_components.clone());
    drop(library);
    for_root.retain(|(name, _)| editor.schema(name).is_ok());
    if entities.iter().filter(|entity| entity.parent.is_none()).count() == 1 {
        entities[0].components.append(&mut for_root);
    }
    if for_root.is_empty() && formats::is_model(&file) {
        return placing::instantiate(editor.scene(), &entities, None).map_err(|error| error.within(path));
    }
    placing::spawn(editor, &file, "", Placement { scene: editor.scene(), ..Placement::default() }).map(drop)
}

/// Imports a file without holding up the window. A model is also added to the scene.
#[command("assets.import_later", hidden)]
fn import_later(editor: &mut Editor, path: String) -> Result<()> {
    let placement = formats::is_model(&path).then(|| Placement::linked_in(editor.scene()));
    if let Some(job) = Library::of(editor)?.start(editor, &whole(editor, &path)?, None) {
        job.placements.extend(placement);
        return Ok(());
    }
    finish_import(editor, Path::new(&path), placement.into_iter().collect(), || read(editor, &path, true))
}

/// Makes one undo step of bringing a file into the library and of adding it to scenes.
pub fn finish_import(
    editor: &Editor,
    source: &Path,
    placements: Vec<Placement>,
    bring_in: impl FnOnce() -> Result<String>,
) -> Result<()> {
    // A step that adds something to a scene is named after that.
    let label = placements.is_empty().then(|| format!("Import {}", source.file_name().unwrap_or_default().display()));
    editor.transaction(&label.unwrap_or_default(), || {
        let file = bring_in()?;
        placements.into_iter().try_for_each(|placement| placing::spawn(editor, &file, "", placement).map(drop))
    })
}

/// The files of one drop, which the editor reports one by one.
#[derive(State, Default)]
struct Dropped {
    #[field(skip)]
    paths: Vec<String>,
    #[field(skip)]
    is_on_project_panel: bool,
}

#[on_file_drop]
fn note_drop(editor: &mut Editor, dropped: &mut Dropped, path: PathBuf) -> Result<()> {
    dropped.paths.push(path.to_string_lossy().into_owned());
    dropped.is_on_project_panel = editor.drop_panel() == "Project";
    if dropped.paths.len() == 1 { editor.run_later("assets.import_dropped") } else { Ok(()) }
}

#[command("assets.import_dropped", hidden, own_steps)]
fn import_dropped(editor: &mut Editor) -> Result<()> {
    let Dropped { paths, is_on_project_panel } = std::mem::take(&mut *editor.state()?);
    if is_on_project_panel {
        return batches::begin(editor, &paths, browsing::LOCATION.call(())?.folder, None);
    }
    let has_folder = paths.iter().any(|path| Path::new(path).is_dir());
    import_any(editor, paths, (!has_folder).then(|| editor.scene()))
}

#[command("assets.import_chosen", hidden, own_steps)]
fn import_chosen(editor: &mut Editor, paths: Vec<String>) -> Result<()> {
    import_any(editor, paths, None)
}

/// A single model is added to the scene. Several are added only if a scene is given, or if there is no project to copy
/// them into.
fn import_any(editor: &mut Editor, paths: Vec<String>, scene: Option<Scene>) -> Result<()> {
    let is_one_by_one = paths.len() == 1 || !Library::of(editor)?.root.is_project;
    if is_one_by_one && paths.iter().all(|path| !Path::new(path).is_dir()) {
        return editor
            .transaction("", || paths.into_iter().try_for_each(|path| import_later(&mut Editor::current(), path)));
    }
    batches::begin(editor, &paths, String::new(), scene)
}

/// Copies models, pictures, fonts or a whole folder into the project.
#[command("assets.choose_import", title = "Import…", icon = icons::FILE_OPEN, menu = "File", order = 200, shortcut = "Ctrl+I")]
fn choose_import(editor: &mut Editor) -> Result<()> {
    editor.choose_files("Import", formats::endings(Importer::POINT), "assets.import_chosen")
}
