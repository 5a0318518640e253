//! Which importer, exporter or asset type a file's name calls for.

use mortise_sdk::assets::{AssetKindInfo, AssetType, Exporter, FormatInfo, Importer, services};
use mortise_sdk::audio::Sound;
use mortise_sdk::declare::FileTemplate;
use mortise_sdk::extensions::{Listed, Point};
use mortise_sdk::prelude::*;
use mortise_sdk::records::KeptInfo;
use mortise_sdk::spatial::{Clip, Font, Image, SkinBinding};
use mortise_sdk::{Asset, StructType};

pub const SCENE_SUFFIX: &str = ".scene.ron";
pub const PREFAB_SUFFIX: &str = ".prefab.ron";
/// The ending of the file that holds a model's import settings.
pub const SETTINGS_SUFFIX: &str = ".import.ron";

fn has_ending(path: &str, ending: &str) -> bool {
    path.to_lowercase().strip_suffix(ending).is_some_and(|rest| rest.ends_with('.'))
}

/// The last that was registered wins.
fn format<A: Data, R: Data>(point: &Point<FormatInfo, A, R>, path: &str) -> Option<Listed<FormatInfo>> {
    point.list().iter().rfind(|format| format.info.extensions.iter().any(|ending| has_ending(path, ending))).cloned()
}

pub fn endings<A: Data, R: Data>(point: &Point<FormatInfo, A, R>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    point
        .list()
        .iter()
        .flat_map(|format| format.info.extensions.clone())
        .filter(|ending| seen.insert(ending.clone()))
        .collect()
}

fn required<A: Data, R: Data>(point: &Point<FormatInfo, A, R>, verb: &str, path: &str) -> Result<Listed<FormatInfo>> {
    format(point, path)
        .ok_or_else(|| failure!("no loaded plugin {verb} this kind of file; they take {}", endings(point).join(", ")))
}

pub fn importer(path: &str) -> Result<Listed<FormatInfo>> {
    required(Importer::POINT, "imports", path)
}

/// The exporters for a file's name, in the order in which they were registered.
pub fn exporters(path: &str) -> Vec<Listed<FormatInfo>> {
    let is_for_it = |format: &&Listed<FormatInfo>| format.info.extensions.iter().any(|ending| has_ending(path, ending));
    Exporter::POINT.list().iter().filter(is_for_it).cloned().collect()
}

/// The exporter that has this id or title, or else the last one for the file's name.
pub fn exporter(path: &str, wanted: Option<&str>) -> Result<Listed<FormatInfo>> {
    let (last, all) = (required(Exporter::POINT, "exports", path)?, exporters(path));
    let Some(wanted) = wanted else { return Ok(last) };
    all.iter().rfind(|format| format.id == wanted || format.info.title == wanted).cloned().ok_or_else(|| {
        let titles = Vec::from_iter(all.iter().map(|format| format!("{:?}", format.info.title)));
        failure!("no exporter of this kind of file is called {wanted:?}; there is {}", titles.join(", "))
    })
}

/// The ids of the extensions at a point that are for a file's kind of asset, the latest first.
pub fn handlers<A: Data, R: Data>(point: &Point<AssetKindInfo, A, R>, path: &str) -> Vec<String> {
    let all = point.list();
    let kind = if all.is_empty() { None } else { kind(path) };
    all.iter()
        .rev()
        .filter(|handler| Some(&handler.info.kind) == kind.as_ref())
        .map(|handler| handler.id.clone())
        .collect()
}

/// The text that a new file of this name begins with, if a plugin has a template for it.
pub fn template(path: &str) -> Option<Result<String>> {
    format(FileTemplate::POINT, path).map(|template| FileTemplate::POINT.call(&template.id, ()))
}

pub fn asset_type(path: &str) -> Option<Listed<KeptInfo>> {
    AssetType::POINT.list().iter().find(|kind| has_ending(path, &format!("{}.ron", kind.id))).cloned()
}

/// The kind of a file that is a scene which some plugin can place in another, such as a prefab.
pub fn placeable(path: &str) -> Option<&str> {
    let kind = path.strip_suffix(".ron")?.rsplit_once('.')?.1;
    services::placer(kind).is_provided().then_some(kind)
}

/// The kind of asset that a whole file is, if a plugin can read it. A model's is empty.
pub fn kind(path: &str) -> Option<String> {
    asset_type(path).map(|kind| kind.id).or_else(|| Some(format(Importer::POINT, path)?.info.kind))
}

/// Whether a file is a picture, a font or a sound. Such a file names no other, and is large once it is read.
pub fn is_leaf(path: &str) -> bool {
    kind(path).is_some_and(|kind| [Image::KIND, Font::KIND, Sound::KIND].contains(&kind.as_str()))
}

pub fn is_model(path: &str) -> bool {
    kind(path).is_some_and(|kind| kind.is_empty())
}

/// The schema of a kind of asset that is a RON file.
pub fn type_of_kind(kind: &str) -> Option<StructType> {
    AssetType::POINT.list().iter().find(|known| known.id == kind).map(|known| known.info.ty.clone())
}

/// The kinds of asset that are known to come from the store. Others, such as scripts, are read from their files.
pub fn stored_kinds() -> impl Iterator<Item = String> {
    let typed = AssetType::POINT.list().iter().map(|known| known.id.clone()).collect::<Vec<_>>();
    [Mesh::KIND, Image::KIND, Font::KIND, Clip::KIND, SkinBinding::KIND, Sound::KIND]
        .map(String::from)
        .into_iter()
        .chain(typed)
}

pub fn is_stored_kind(kind: &str) -> bool {
    stored_kinds().any(|known| known == kind)
}

/// Whether a file is of a kind that is accepted in place of another.
pub fn stands_for(path: &str, kind: &str) -> bool {
    (kind == "prefab" && is_model(path)) || asset_type(path).is_some_and(|own| own.info.stands_for == kind)
}

/// What users call a file of this name, such as `Model`.
pub fn type_title(path: &str) -> String {
    match asset_type(path).map(|kind| kind.info.title).or_else(|| kind(path)).as_deref().or_else(|| placeable(path)) {
        Some("") => "Model".into(),
        Some(kind) => mortise_sdk::title_case(kind),
        None if path.ends_with(SCENE_SUFFIX) => "Scene".into(),
        None => "Other".into(),
    }
}
