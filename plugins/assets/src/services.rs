//! What the SDK's `Assets` asks of this plugin, and the end of a background import.

use crate::commands::finish_import;
use crate::formats::{self, SCENE_SUFFIX};
use crate::library::Library;
use crate::loading::named;
use crate::placing::{self, Placement};
use mortise_sdk::assets::{self, Imported, Importer};
use mortise_sdk::extensions;
use mortise_sdk::prelude::*;
use std::path::Path;

#[service("assets.request/1")]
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

#[service("assets.current/1")]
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

#[service("assets.find_moved/1")]
fn find_moved(editor: &mut Editor, path: String) -> Result<Option<String>> {
    let mut library = Library::of(editor)?;
    let Ok(file) = Path::new(&path).strip_prefix(library.folder()).map(mortise_sdk::slashed) else { return Ok(None) };
    library.look_for(editor, &file)?;
    let moved = library.index.moved_from(&file).map(|moved| library.folder().join(moved));
    Ok(moved.filter(|moved| moved.is_file()).map(|moved| moved.to_string_lossy().into_owned()))
}

#[service("assets.list/1")]
fn list(editor: &mut Editor, kind: String) -> Result<Vec<AssetRef>> {
    let library = Library::of(editor)?;
    let wanted = |found: &str| kind.is_empty() || kind == found;
    let mut listed = Vec::new();
    for file in library.listing.files.keys().filter(|file| !file.ends_with(SCENE_SUFFIX)) {
        let own = formats::kind(file).or_else(|| formats::placeable(file).map(String::from));
        if kind.is_empty() || own.is_some_and(|own| wanted(if own.is_empty() { "mesh" } else { &own })) {
            listed.push(library.reference(file, ""));
        }
        let parts = library.loaded.get(file).into_iter().flat_map(|loaded| loaded.parts.present());
        let parts = parts.filter(|part| !part.key.is_empty() && wanted(&part.kind));
        listed.extend(parts.map(|part| library.reference_named(file, &part.key, part.name())));
    }
    Ok(listed)
}

#[service("assets.place/1")]
fn place(editor: &mut Editor, reference: AssetRef, parent: Option<Entity>) -> Result<()> {
    placing::place(editor, &reference, Placement { scene: editor.scene(), parent, position: None })
}

#[service("assets.imported/1")]
fn imported(editor: &mut Editor, ticket: u64, imported: Option<Imported>, error: String) -> Result<()> {
    let mut library = Library::of(editor)?;
    let Some(job) = library.jobs.extract_if(.., |job| job.ticket == ticket).next() else { return Ok(()) };
    let outcome = imported.ok_or_else(|| named(&job.source.to_string_lossy(), &error));
    finish_import(editor, &job.source, job.placements, || {
        let file = match job.file {
            Some(file) => library.take_in(editor, &file, &job.source, outcome).map(|()| file),
            None => library.adopt(editor, &job.source, outcome?, true),
        };
        // Other plugins hear of the new entities, and ask for their assets.
        drop(library);
        file
    })
}

/// A scene with another root must not be drawn with this one's assets.
#[listener(batch)]
fn follow_scene(editor: &mut Editor, scene: Scene) -> Result<()> {
    let was_reset = editor.state::<Shown>()?.changes.was_reset(scene);
    if was_reset { Library::of(editor).map(drop) } else { Ok(()) }
}

#[derive(State, Default)]
struct Shown {
    /// The scene of the last frame; a change of tab is no event.
    #[field(skip)]
    scene: Scene,
    #[field(skip)]
    changes: mortise_sdk::Changes,
}

#[status]
fn progress(ui: &mut Ui, shown: &mut Shown) -> Result<()> {
    let editor = ui.editor();
    let switched = std::mem::replace(&mut shown.scene, ui.scene()) != shown.scene;
    let mut library = if switched { Library::of(&editor)? } else { editor.state()? };
    let Some(job) = library.jobs.first() else { return Ok(()) };
    ui.repaint_after(0.1);
    let done: Option<f32> =
        extensions::call(Importer::POINT, &job.importer, (Value::None, Vec::<()>::new(), Some(job.ticket)))
            .unwrap_or_default();
    let Some(done) = done else {
        // Its importer was reloaded or set aside, which ended it.
        let job = library.jobs.remove(0);
        match (library.start(&editor, &job.source, job.file.as_deref()), job.file) {
            (Some(again), _) => again.placements.extend(job.placements),
            (None, Some(file)) => library.load(&editor, &file, true)?,
            (None, None) => bail!("{} was not imported: its importer has stopped", job.source.display()),
        }
        return Ok(());
    };
    let (name, others) = (job.source.file_name().unwrap_or_default().to_string_lossy(), library.jobs.len() - 1);
    let others = if others == 0 { String::new() } else { format!(", and {others} more") };
    ui.label(Text::new(format!("Importing {name} ({:.0}%){others}", done * 100.0)).color(Role::Accent));
    if ui.button(Button::icon(icons::CLOSE, "Cancel import")).clicked() {
        library.cancel_imports(&editor)
    } else {
        Ok(())
    }
}
