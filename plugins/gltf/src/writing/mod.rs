//! Exports entities as glTF. Every number is brought into the range that the specification allows.

mod clips;
mod document;
mod materials;
mod meshes;
mod nodes;
mod skins;

use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Animator, Camera, Light, Morph, Skin};

/// Where the buffer and the images go.
#[derive(Clone, Copy)]
pub enum Form {
    SideFiles,
    Binary,
}

pub fn write(export: &mut Export, form: Form) -> Result<()> {
    let contents = export.contents();
    contents.warn_of_the_rest(&[Animator::name(), Camera::name(), Light::name(), Morph::name(), Skin::name()]);
    let mut document = document::Document::new(export, form);
    let mapped = materials::write(&mut document, &contents.materials)?;
    let meshes = meshes::write(&mut document, &contents, &mapped);
    let animated = clips::write(&mut document, &contents.entities);
    nodes::write(&mut document, &contents.entities, &meshes, &animated);
    document.finish()
}
