//! The selected asset in the Inspector. One that is a RON file is edited there, by its fields.

use crate::browser::Browser;
use crate::formats;
use crate::index::name;
use crate::library::Library;
use crate::loading::whole_file;
use crate::thumbnails::Thumbnails;
use mortise_sdk::extensions::Listed;
use mortise_sdk::prelude::*;
use mortise_sdk::records::KeptInfo;
use mortise_sdk::{Type, title_case};

/// An edit that is in the store, and goes to its file when the drag is over.
#[derive(State, Default)]
struct Unsaved {
    edit: Option<(String, Value)>,
    /// What the file held before the edits that were made since it was selected.
    original: Option<(String, Value)>,
}

#[service("assets.inspect/1")]
fn inspect(ui: &mut Ui, browser: &Browser, unsaved: &mut Unsaved) -> Result<bool> {
    let (Some(file), editor) = (&browser.selected, ui.editor()) else { return Ok(false) };
    let (asset, is_file) = editor
        .state::<Library>()
        .map(|library| (library.reference(file, ""), library.listing.files.contains_key(file)))?;
    if !is_file {
        return Ok(false);
    }
    unsaved.original.take_if(|(edited, _)| edited != file);
    ui.label(Text::new(name(file)).bold()).tooltip(file);
    ui.scroll(("asset", file), |ui| {
        if formats::kind(file).is_some_and(|kind| kind != "font") {
            let room = ui.allocate("Preview", vec2(ui.available().width(), 128.0), Sense::default()).rect();
            editor.state::<Thumbnails>()?.paint(ui, &asset, room);
        }
        let found =
            editor.state::<Library>()?.loaded.get(file).map(|loaded| (loaded.failure.clone(), loaded.parts.clone()));
        match (found.unwrap_or_default(), formats::asset_type(file)) {
            ((Some(failure), _), _) => _ = ui.label(Text::new(failure).color(Role::Error).wrap()),
            (_, Some(kind)) => edit(ui, &asset, kind, unsaved)?,
            ((_, parts), None) => {
                for (part, kind) in parts.iter().filter(|(part, _)| !part.is_empty()) {
                    ui.scope(part, |ui| ui.property(&title_case(kind), |ui| ui.label(part)));
                }
            }
        }
        Ok(true)
    })
}

fn edit(ui: &mut Ui, asset: &AssetRef, kind: Listed<KeptInfo>, unsaved: &mut Unsaved) -> Result<()> {
    let (editor, file) = (ui.editor(), &asset.path);
    let old: Value = editor.assets().get_value(asset, &kind.id)?;
    let mut value = old.clone();
    let revert = Button::new(format!("{} Revert", icons::UNDO));
    let revert = ui.enabled(unsaved.original.is_some(), |ui| ui.button(revert));
    ui.scope(file, |ui| ui.fields(&Type::Struct(kind.info.ty), &mut value));
    if revert.tooltip("Takes back the edits since it was selected.").clicked() {
        value = unsaved.original.take().map_or(value, |(_, original)| original);
    } else if value != old {
        unsaved.original.get_or_insert_with(|| (file.clone(), old.clone()));
    }
    if value != old {
        let mut library = editor.state::<Library>()?;
        unsaved.edit = Some((library.locate(file).to_string_lossy().into_owned(), value.clone()));
        library.take_in(&editor, file, Ok(whole_file(&kind.id, value)))?;
    }
    Ok(())
}

#[status]
fn save_when_let_go(ui: &mut Ui, unsaved: &mut Unsaved) -> Result<()> {
    if ui.input().down == Default::default() { save(&mut ui.editor(), unsaved) } else { Ok(()) }
}

#[on_unload]
fn save(editor: &mut Editor, unsaved: &mut Unsaved) -> Result<()> {
    unsaved.edit.take().map_or(Ok(()), |(path, value)| editor.write_ron(path.as_ref(), &value))
}
