//! Which importer, exporter or asset type a file's name calls for.

use mortise_sdk::assets::{AssetType, Exporter, FormatInfo, Importer, services};
use mortise_sdk::declare::FileTemplate;
use mortise_sdk::extensions::{Listed, Point};
use mortise_sdk::prelude::*;
use mortise_sdk::records::KeptInfo;
use mortise_sdk::spatial::{Font, Image};
use mortise_sdk::{Asset, StructType};

pub const SCENE_SUFFIX: &str = ".scene.ron";
pub const PREFAB_SUFFIX: &str = ".prefab.ron";

fn has_ending(path: &str, ending: &str) -> bool {
    path.to_lowercase().strip_suffix(ending).is_some_and(|rest| rest.ends_with('.'))
}

/// The last that was registered wins.
fn format<A: Data, R: Data>(point: &Point<FormatInfo, A, R>, path: &str) -> Option<Listed<FormatInfo>> {
    point.list().iter().rfind(|format| format.info.extensions.iter().any(|ending| has_ending(path, ending))).cloned()
}

pub fn endings<A: Data, R: Data>(point: &Point<FormatInfo, A, R>) -> Vec<String> {
    point.list().iter().flat_map(|format| format.info.extensions.clone()).collect()
}

fn required<A: Data, R: Data>(point: &Point<FormatInfo, A, R>, verb: &str, path: &str) -> Result<Listed<FormatInfo>> {
    format(point, path)
        .ok_or_else(|| failure!("no loaded plugin {verb} this kind of file; they take {}", endings(point).join(", ")))
}

pub fn importer(path: &str) -> Result<Listed<FormatInfo>> {
    required(Importer::POINT, "imports", path)
}

pub fn exporter(path: &str) -> Result<Listed<FormatInfo>> {
    required(Exporter::POINT, "exports", path)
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

/// Whether a file is a picture or a font. Such a file names no other, and is large once it is read.
pub fn is_leaf(path: &str) -> bool {
    kind(path).is_some_and(|kind| [Image::KIND, Font::KIND].contains(&kind.as_str()))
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
    [Mesh::KIND, Image::KIND, Font::KIND].map(String::from).into_iter().chain(typed)
}

pub fn is_stored_kind(kind: &str) -> bool {
    stored_kinds().any(|known| known == kind)
}
