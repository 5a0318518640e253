//! Imports and exports glTF 2.0, as JSON with side files or as one binary GLB.

#![forbid(unsafe_code)]

mod glb;
mod lights;
mod reading;
mod writing;

use mortise_sdk::prelude::*;

#[importer("glTF", extensions = &["gltf", "glb"], max_mebibytes = 2048)]
fn import_gltf(import: &mut Import) -> Result<()> {
    reading::read(import)
}

#[exporter("glTF", extensions = &["gltf"])]
fn export_gltf(export: &mut Export) -> Result<()> {
    writing::write(export, writing::Form::SideFiles)
}

#[exporter("Binary glTF", extensions = &["glb"])]
fn export_glb(export: &mut Export) -> Result<()> {
    writing::write(export, writing::Form::Binary)
}

export_plugin!(id = "gltf");
