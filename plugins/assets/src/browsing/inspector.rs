//! The selected asset in the Inspector. One that is a RON file is edited there, by its fields.

use crate::browsing::browser::SelectedAssets;
use crate::browsing::model_inspector::ShownModels;
use crate::browsing::thumbnails::{is_loaded, paint_file};
use crate::editing::typed_assets::TypedFile;
use crate::files::formats;
use crate::files::paths::name;
use crate::library::Library;
use crate::references::checking::problems_found_by_plugins;
use mortise_sdk::assets::services::INSPECT;
use mortise_sdk::assets::{AssetInspector, AssetThumbnail};
use mortise_sdk::extensions::{self, Listed};
use mortise_sdk::prelude::*;
use mortise_sdk::records::{KeptInfo, Unclaimed};
use mortise_sdk::{FileStamp, Type};

/// A longer value is cut short; the file has all of it.
const MOST_LETTERS: usize = 200;

/// The unclaimed values of the asset that is shown.
#[derive(State, Default)]
struct UnclaimedValues {
    /// The file, its stamp and the registry's generation when they were read.
    #[field(skip)]
    of: (String, Option<FileStamp>, u64),
    #[field(skip)]
    values: Vec<Unclaimed>,
}

#[service(INSPECT)]
fn inspect(
    ui: &mut Ui,
    unclaimed: &mut UnclaimedValues,
    problems: &mut Problems,
    models: &mut ShownModels,
) -> Result<bool> {
    let editor = ui.editor();
    let paths = editor.state::<SelectedAssets>()?.paths.clone();
    let listing = editor.state::<Library>()?.listing.clone();
    let is_model = |path: &&String| listing.files.contains_key(*path) && formats::is_model(path);
    let selected_models = Vec::from_iter(paths.iter().filter(is_model).cloned());
    let file = match &paths[..] {
        [] => return Ok(false),
        [file] => file,
        _ => {
            ui.label(Text::new(format!("{} files, of which {} are models", paths.len(), selected_models.len())).bold());
            return models.settings(ui, &selected_models).map(|()| true);
        }
    };
    let (asset, is_file) = editor
        .state::<Library>()
        .map(|library| (library.reference(file, ""), library.listing.files.contains_key(file)))?;
    if !is_file {
        return Ok(false);
    }
    ui.label(Text::new(name(file)).bold()).tooltip(file);
    ui.scroll(("asset", file), |ui| {
        let has_picture = formats::kind(file).is_some_and(|kind| ["", "image", "material"].contains(&kind.as_str()));
        if has_picture
            || formats::placeable(file).is_some()
            || !formats::handlers(AssetThumbnail::POINT, file).is_empty()
        {
            let room = ui.allocate("Preview", vec2(ui.available().width(), 128.0), Sense::default()).rect();
            paint_file(ui, file.clone(), room)?;
        }
        let is_ready = formats::kind(file).is_some_and(|kind| kind != "font") && is_loaded(&editor, &asset);
        let custom = formats::handlers(AssetInspector::POINT, file).into_iter().next().filter(|_| is_ready);
        let draw_custom = |_: &mut Ui| custom.and_then(|id| AssetInspector::POINT.call_or_log(&id, (asset.clone(),)));
        let failure = editor.state::<Library>()?.loaded.get(file).and_then(|loaded| loaded.failure.clone());
        match (failure, formats::asset_type(file)) {
            (Some(failure), _) => _ = ui.label(Text::new(failure).color(Role::Error).wrap()),
            (_, Some(kind)) => {
                ui.scope("custom", draw_custom).map_or_else(|| edit(ui, &asset, kind), Ok)?;
                show_unclaimed(ui, &asset, unclaimed)?;
            }
            (None, None) => {
                ui.scope("custom", draw_custom);
                models.settings(ui, &selected_models)?;
                models.parts(ui, file)?;
            }
        }
        if is_ready {
            problems.show(ui, &asset);
        }
        Ok(true)
    })
}

/// What plugins' checks say of the asset that is shown.
#[derive(State, Default)]
struct Problems {
    /// The file, and the generations of the store and the registry when it was checked.
    #[field(skip)]
    of: (String, u64, u64),
    #[field(skip)]
    found: Vec<String>,
}

impl Problems {
    fn show(&mut self, ui: &mut Ui, asset: &AssetRef) {
        let now = (asset.path.clone(), ui.editor().assets().store_generation(), extensions::generation());
        if std::mem::replace(&mut self.of, now.clone()) != now {
            self.found = problems_found_by_plugins(asset);
        }
        for problem in &self.found {
            ui.label(Text::new(format!("{} {problem}", icons::WARNING)).color(Role::Warning).wrap());
        }
    }
}

fn edit(ui: &mut Ui, asset: &AssetRef, kind: Listed<KeptInfo>) -> Result<()> {
    let editor = ui.editor();
    let old: Value = editor.assets().get_value(asset, &kind.id)?;
    let mut value = old.clone();
    ui.scope(&asset.path, |ui| ui.fields(&Type::Struct(kind.info.ty), &mut value));
    let Value::Struct(mut changed) = value else { return Ok(()) };
    // The other fields stay as the file has them, even if it has just changed.
    changed.retain(|(name, new)| old.field(name) != Some(new));
    if changed.is_empty() { Ok(()) } else { TypedFile::of(&editor, asset)?.set(&editor, &Value::Struct(changed)) }
}

fn show_unclaimed(ui: &mut Ui, asset: &AssetRef, unclaimed: &mut UnclaimedValues) -> Result<()> {
    let editor = ui.editor();
    let stamp =
        editor.state::<Library>()?.loaded.get(&asset.path).and_then(|loaded| *loaded.stamps.get(&asset.path)?);
    let now = (asset.path.clone(), stamp, extensions::generation());
    if std::mem::replace(&mut unclaimed.of, now.clone()) != now {
        let file = TypedFile::of(&editor, asset)?;
        unclaimed.values = editor.unclaimed_in_ron(&file.path, &file.ty)?;
    }
    if unclaimed.values.is_empty() {
        return Ok(());
    }
    ui.frame(Role::Warning.color().with_alpha(0.08), vec2(6.0, 6.0), |ui| {
        let why = "No field claims these values. They stay in the file, and come back when a field fits them.";
        ui.label(Text::new(why).color(Role::Warning).wrap());
        for Unclaimed { key, path, value } in &unclaimed.values {
            let text: String = value.to_string().chars().take(MOST_LETTERS).collect();
            ui.scope(key, |ui| ui.property(path, |ui| ui.label(Text::new(&text).monospace()).tooltip(&text)));
        }
        if !ui.button("Discard").clicked() {
            return Ok(());
        }
        let file = TypedFile::of(&editor, asset)?;
        editor.transaction("Discard Unclaimed Data", || editor.discard_unclaimed_in_ron(&file.path, &file.ty))
    })
}
