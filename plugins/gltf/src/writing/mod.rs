//! Exports entities as glTF. Every number is brought into the range that the specification allows.

mod document;
mod materials;
mod meshes;
mod nodes;

use mortise_sdk::prelude::*;

/// Where the buffer and the images go.
#[derive(Clone, Copy)]
pub enum Form {
    SideFiles,
    Binary,
}

pub fn write(export: &mut Export, form: Form) -> Result<()> {
    let contents = export.contents();
    let mut document = document::Document::new(export, form);
    let mapped = materials::write(&mut document, &contents.materials)?;
    let meshes = meshes::write(&mut document, &contents, &mapped);
    nodes::write(&mut document, &contents.entities, &meshes);
    document.finish()
}
