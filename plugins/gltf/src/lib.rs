//! Imports and exports glTF 2.0, as JSON with side files or as one binary GLB.

#![forbid(unsafe_code)]

mod components;
mod glb;
mod lights;
mod reading;
mod writing;

use mortise_sdk::prelude::*;

/// The type of an accessor whose elements have this many numbers.
fn accessor_type(width: usize) -> &'static str {
    match width {
        1 => "SCALAR",
        2 => "VEC2",
        3 => "VEC3",
        4 => "VEC4",
        _ => "MAT4",
    }
}

/// Stands for a camera's far plane at infinity.
const ENDLESS: f32 = 1e12;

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
