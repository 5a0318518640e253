//! Finds the material libraries that an OBJ file names, and gives each of its materials an asset.

use crate::materials::{self, Definition};
use mortise_sdk::prelude::*;
use mortise_sdk_pictures::SidePictures;
use std::collections::{HashMap, HashSet};

/// A reference for each of `names`, which is empty where no library defines the material.
pub fn load(import: &mut Import, statements: &[String], names: &[String]) -> Vec<AssetRef> {
    let mut seen = HashSet::new();
    let mut files: Vec<String> = statements.iter().flat_map(|statement| file_names(import, statement)).collect();
    // A model and its library are often renamed together, which leaves the old name in the model.
    let namesake = format!("{}.mtl", import.path().file_stem().unwrap_or_default().to_string_lossy());
    if names.len() > 1 && files.iter().all(|file| import.find(file).is_none()) && import.find(&namesake).is_some() {
        files.push(namesake);
    }
    files.retain(|file| seen.insert(file.clone()));

    let mut definitions: HashMap<String, Definition> = HashMap::new();
    let mut all_read = true;
    for file in &files {
        let read = import.read(file).and_then(|bytes| materials::parse(import, file, &bytes));
        match read {
            // The libraries are searched in order, so the first definition counts.
            Ok(library) => library.into_iter().for_each(|(name, one)| _ = definitions.entry(name).or_insert(one)),
            Err(error) => {
                import.warn(error);
                all_read = false;
            }
        }
    }
    let mut pictures = SidePictures::default();
    let reference = |name: &String| match definitions.remove(name) {
        Some(definition) => {
            let material = definition.material(import, &mut pictures);
            import.asset(if name.is_empty() { "Material" } else { name }, &material)
        }
        None => {
            // Blender writes these two names for faces that have no material.
            if all_read && !["", "(null)", "None"].contains(&name.as_str()) {
                import.warn(format_args!("the material {name:?} is missing"));
            }
            AssetRef::default()
        }
    };
    names.iter().map(reference).collect()
}

/// The files of one `mtllib`. Spaces part them, but exporters also write names that have spaces.
fn file_names(import: &Import, statement: &str) -> Vec<String> {
    let statement = statement.replace("\\ ", " ").replace('"', "");
    if statement.is_empty() || import.find(&statement).is_some() {
        return Vec::from_iter(Some(statement).filter(|name| !name.is_empty()));
    }
    let words: Vec<&str> = statement.split_ascii_whitespace().collect();
    let ends_name = |word: &&str| word.to_lowercase().ends_with(".mtl") || import.find(word).is_some();
    words.split_inclusive(ends_name).map(|words| words.join(" ")).collect()
}
