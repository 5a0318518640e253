//! Refers to the picture files that a model names.

use crate::{EXTENSIONS, decode, size};
use mortise_sdk::AssetRef;
use mortise_sdk::assets::Import;
use std::collections::HashMap;
use std::path::Path;

/// The picture files that one import has referred to.
#[derive(Default)]
pub struct SidePictures(HashMap<String, AssetRef>);

impl SidePictures {
    /// Like [`Import::file`]. But a file's extension chooses its importer, so a picture that lacks a known one is read
    /// now, and becomes a part of the model.
    pub fn refer(&mut self, import: &mut Import, name: &str) -> AssetRef {
        self.0.entry(name.into()).or_insert_with(|| as_part(import, name).unwrap_or_else(|| import.file(name))).clone()
    }
}

fn as_part(import: &mut Import, name: &str) -> Option<AssetRef> {
    let path = import.find(name)?;
    if path.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known))) {
        return None;
    }
    // Another plugin may import a format that is unknown here.
    let file = import.read(name).ok().filter(|file| size(file).is_some())?;
    Some(match decode(file, Path::new("")) {
        Ok(image) => import.asset(&path.file_name()?.to_string_lossy(), &image),
        Err(error) => {
            import.warn(format_args!("the image {name:?} is left out: {error}"));
            AssetRef::default()
        }
    })
}
