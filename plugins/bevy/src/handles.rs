//! Finds the path by which Bevy loads one of the project's assets.

use crate::{Game, levels};
use mortise_sdk::prelude::*;
use mortise_sdk::slashed;
use serde_json::Value as Json;
use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

fn short_name(asset_type: &str) -> &str {
    asset_type.split('>').next().and_then(|path| path.rsplit(':').next()).unwrap_or_default()
}

/// The kind of asset that the Inspector offers for a handle to this type. If it is empty, any will do.
pub fn kind(asset_type: &str) -> &'static str {
    match short_name(asset_type) {
        "Image" => "image",
        "Mesh" => "mesh",
        "StandardMaterial" => "material",
        "AudioSource" => "sound",
        "Font" => "font",
        _ => "",
    }
}

/// The JSON of a `.gltf` or `.glb` file.
pub fn gltf_json(path: &Path) -> Result<Json> {
    let mut file = std::io::BufReader::new(std::fs::File::open(path)?);
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("glb")) {
        file.read_exact(&mut [0; 20])?;
    }
    Ok(serde_json::Deserializer::from_reader(file).into_iter().next().transpose()?.unwrap_or_default())
}

#[derive(Default)]
pub struct Paths(HashMap<(AssetRef, String), Result<String>>);

impl Paths {
    pub fn in_game(&mut self, asset: &AssetRef, asset_type: &str) -> Result<String> {
        self.0.entry((asset.clone(), asset_type.into())).or_insert_with(|| find(asset, short_name(asset_type))).clone()
    }
}

fn find(asset: &AssetRef, asset_type: &str) -> Result<String> {
    let editor = Editor::current();
    let (shown, folder) = (editor.assets().current(asset).path, editor.settings::<Game>()?.assets);
    let refusal = |reason: &str| failure!("Bevy cannot load {shown}: {reason}");
    let file = editor
        .assets()
        .file(asset)
        .ok()
        .filter(|file| file.is_file())
        .ok_or_else(|| refusal("it is not a file of the project"))?;
    let name = slashed(Path::new(file.file_name().unwrap_or_default()));
    let part = shown.rsplit_once(&format!("{name}#")).map(|(_, part)| part);
    let path = match levels::level_of(&editor, &file) {
        Some(level) => level,
        None if name.ends_with(".material.ron") || name.ends_with(".prefab.ron") => {
            return Err(refusal("export it in a glTF file, and choose it there"));
        }
        None => slashed(
            file.strip_prefix(editor.project().unwrap_or_default().join(&folder))
                .map_err(|_| refusal(&format!("it is not in {folder}")))?,
        ),
    };
    let is_gltf = [".glb", ".gltf"].iter().any(|ending| path.to_lowercase().ends_with(ending));
    let (list, before, after) = match (asset_type, part) {
        _ if path.contains('#') => return Err(refusal("its name has a #")),
        ("WorldAsset" | "Scene", None) if is_gltf => return Ok(path + "#Scene0"),
        (_, None) => return Ok(path),
        ("Mesh", _) if is_gltf => ("meshes", "Mesh", "/Primitive0"),
        ("StandardMaterial", _) if is_gltf => ("materials", "Material", "/std"),
        ("AnimationClip", _) if is_gltf => ("animations", "Animation", ""),
        _ => return Err(refusal("only a glTF file's meshes, materials and clips can be loaded alone")),
    };
    let json = gltf_json(&file)?;
    let listed = json[list].as_array().map_or(&[][..], Vec::as_slice);
    let index = listed.iter().position(|it| it["name"].as_str() == part).or((listed.len() == 1).then_some(0));
    Ok(format!("{path}#{before}{}{after}", index.ok_or_else(|| refusal("give it a name of its own in that file"))?))
}
