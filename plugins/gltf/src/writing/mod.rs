//! Exports entities as glTF. Every number is brought into the range that the specification allows.

mod clips;
mod components;
mod document;
mod materials;
mod meshes;
mod nodes;
mod skins;

use mortise_sdk::prelude::*;

/// Where the buffer and the images go.
#[derive(Clone, Copy)]
pub enum Form {
    SideFiles,
    Binary,
}

pub fn write(export: &mut Export, form: Form) -> Result<()> {
    let contents = export.contents();
    let extras = components::extras(export, &contents.entities)?;
    let types = Editor::current().component_types();
    contents.warn_of_the_rest(&Vec::from_iter(types.iter().map(|known| known.id.as_str())));
    let mut document = document::Document::new(export, form);
    let mapped = materials::write(&mut document, &contents.materials)?;
    let meshes = meshes::write(&mut document, &contents, &mapped);
    let animated = clips::write(&mut document, &contents.entities);
    nodes::write(&mut document, &contents.entities, &meshes, &animated, extras);
    document.finish()
}
