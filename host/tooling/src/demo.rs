//! The demo's own Rust plugin. The editor comes with its library, so the demo needs no compiler until that is edited.

use crate::fork;
use mortise_core::resources::Resources;
use mortise_files::disk::{file_name, files_below};
use mortise_value::Result;
use std::path::{Path, PathBuf};

/// Its name among the examples.
const ID: &str = "gate";

pub fn add_plugin(resources: &Resources, plugins: &Path) -> Result<()> {
    fork::create(resources, ID, &plugins.join(ID))
}

/// The library that comes with the editor, if this folder has the very source that it was built from.
pub fn shipped_library(resources: &Resources, folder: &Path) -> Option<PathBuf> {
    let (source, library) = (folder.join("src"), resources.example_library(ID));
    let shipped =
        (file_name(folder) == ID && library.is_file()).then(|| resources.read(&format!("examples/{ID}/src")))?.ok()?;
    let is_same = |(name, bytes): &(PathBuf, Vec<u8>)| std::fs::read(source.join(name)).is_ok_and(|own| own == *bytes);
    (files_below(&source).len() == shipped.len() && shipped.iter().all(is_same)).then_some(library)
}
