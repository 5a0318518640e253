//! Imports the scenes and projects of the Hazel engine.

#![forbid(unsafe_code)]

mod components;
mod files;
mod hierarchy;
mod paths;
mod unclaimed;

use files::{ProjectFile, SceneFile, parse};
use mortise_sdk::prelude::*;
use paths::AssetPaths;

#[importer("Hazel scene", extensions = &["hazel"], max_mebibytes = 256)]
fn import_scene(import: &mut Import) -> Result<()> {
    let scene = parse(&import.bytes()?)?;
    let paths = AssetPaths::around_scene(import);
    add_entities(import, scene, &paths)
}

#[importer("Hazel project", extensions = &["hproj"], max_mebibytes = 256)]
fn import_project(import: &mut Import) -> Result<()> {
    let ProjectFile { project } = parse(&import.bytes()?)?;
    let paths = AssetPaths::of_project(import, &project);
    let Some(start) = project.start_scene.filter(|start| !start.is_empty()) else { bail!("it has no StartScene") };
    let name = paths.path_of(import, &start);
    let scene = parse(&import.read(&name)?).map_err(|error| error.within(name))?;
    add_entities(import, scene, &paths)
}

fn add_entities(import: &mut Import, scene: SceneFile, paths: &AssetPaths) -> Result<()> {
    let Some(entities) = scene.entities.or(scene.scene.map(|_| Vec::new())) else {
        bail!("it is not a Hazel scene: it has neither Scene nor Entities");
    };
    let mut numbers = vec![0; entities.len()];
    for (index, parent) in hierarchy::parents_first(&entities, import)? {
        let source = &entities[index];
        numbers[index] =
            import.entity(source.name.as_deref().unwrap_or("Entity"), parent.map(|parent| numbers[parent]));
        components::add(import, numbers[index], source, paths);
    }
    Ok(())
}

export_plugin!(id = "hazel");
