//! Imports a glTF file. Nothing in a file is trusted: each index and length is checked where it is
//! used, because a panic would set the whole plugin aside.

mod buffers;
mod clips;
mod draco;
mod extras;
mod json;
mod limits;
mod materials;
mod meshes;
mod meshopt;
mod nodes;
mod primitives;
mod skins;

use crate::glb;
use buffers::Buffers;
use json::Json;
use meshes::Drawn;
use mortise_sdk::prelude::*;

const SUPPORTED: [&str; 13] = [
    "BEVY_skein",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

pub fn read(import: &mut Import) -> Result<()> {
    let file = import.bytes()?;
    let (text, chunk) = glb::split(&file)?;
    let document: serde_json::Value = serde_json::from_str(encoding_rs::UTF_8.decode(text).0.trim_end_matches('\0'))
        .map_err(|error| failure!("it is corrupt, or not glTF: {error}"))?;
    let root = Json::root(&document);
    check_support(&root, import)?;
    limits::check_meshes(&root)?;
    limits::check_animation(&root)?;
    limits::check_compressed_views(&root)?;
    let buffers = Buffers::load(&root, chunk, import)?;
    limits::check_pictures(&root, &buffers, import)?;

    // Meshes are named first, so that one keeps its name when a material has the same.
    let (sources, mut meshes) = (root.get("meshes").items()?, Vec::new());
    for source in &sources {
        import.progress(0.5 * source.index as f32 / sources.len() as f32)?;
        let (mesh, slots) = meshes::read(source, &buffers, import)?;
        meshes.push((!mesh.indices.0.is_empty()).then(|| (Drawn::new(source, &mesh, import), slots)));
    }
    let (sources, mut materials) = (root.get("materials").items()?, Vec::new());
    let mut reader = materials::Materials::new(&buffers);
    for source in &sources {
        import.progress(0.5 + 0.5 * source.index as f32 / sources.len() as f32)?;
        let material = reader.read(source, import)?;
        materials.push(import.asset(&source.name("Material"), &material));
    }
    let dress = |(mut drawn, slots): (Drawn, Vec<Option<usize>>)| {
        let material = |slot: Option<usize>| slot.map(|index| materials[index].clone()).unwrap_or_default();
        drawn.renderer.materials = slots.into_iter().map(material).collect();
        drawn
    };
    let meshes: Vec<_> = meshes.into_iter().map(|mesh| mesh.map(dress)).collect();
    let entities = nodes::read(&root, &meshes, import)?;
    extras::read(&document, &entities, import);
    clips::read(&root, &entities, &buffers, import)?;
    skins::read(&root, &entities, &meshes, &buffers, import)
}

/// Refuses a file that cannot be shown without something we lack, and names the rest that is left out.
fn check_support(root: &Json, import: &mut Import) -> Result<()> {
    match root.get("asset").get("version").text() {
        Some(version) if version.split('.').next() == Some("2") => {}
        Some(version) => bail!("it is glTF {version}, and only version 2 is supported"),
        None => bail!("it is not glTF 2: it has no asset.version"),
    }
    if let Some(least) = root.get("asset").get("minVersion").text().filter(|least| *least != "2.0") {
        bail!("it needs a reader of glTF {least}, and this one reads 2.0");
    }
    let unsupported = |list: &str| {
        let mut names: Vec<&str> = root.get(list).items()?.iter().filter_map(Json::text).collect();
        names.retain(|name| !SUPPORTED.contains(name));
        Ok::<_, Error>(names)
    };
    let required = unsupported("extensionsRequired")?;
    if !required.is_empty() {
        bail!("it requires the unsupported extension {}: export it again without", required.join(" and "));
    }
    for name in unsupported("extensionsUsed")? {
        import.warn(format_args!("the extension {name} is left out"));
    }
    Ok(())
}
