//! Finds the files that a Hazel scene names, by a path inside its project's asset folder or by a handle.

use crate::files::{Project, RegistryFile, parse};
use mortise_sdk::prelude::*;
use std::collections::HashMap;

pub struct AssetPaths {
    /// What may be the asset folder, as seen from the imported file, with the likeliest first.
    folders: Vec<String>,
    /// The path of each handle.
    registry: HashMap<String, String>,
}

impl AssetPaths {
    pub fn of_project(import: &mut Import, project: &Project) -> Self {
        let folder = project.asset_directory.as_deref().filter(|folder| !folder.is_empty()).unwrap_or(".");
        Self::new(import, vec![format!("{folder}/"), String::new()], project.asset_registry_path.as_deref())
    }

    /// A scene does not name its project, but it lies somewhere inside the asset folder.
    pub fn around_scene(import: &mut Import) -> Self {
        let mut above: Vec<_> = import.path().ancestors().skip(1).take(6).enumerate().collect();
        above.sort_by_key(|(_, folder)| !folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("assets")));
        let folders = above.into_iter().map(|(steps, _)| "../".repeat(steps)).collect();
        Self::new(import, folders, None)
    }

    fn new(import: &mut Import, folders: Vec<String>, registry: Option<&str>) -> Self {
        let mut paths = Self { folders, registry: HashMap::new() };
        let name = paths.path_of(import, registry.unwrap_or("AssetRegistry.hzr"));
        if import.find(&name).is_some() {
            match import.read(&name).and_then(|bytes| parse(&bytes)) {
                Ok(RegistryFile { asset_registry }) => {
                    paths.registry.extend(asset_registry.into_iter().map(|asset| (asset.handle, asset.file_path)));
                }
                Err(error) => import.warn(error.within(name)),
            }
        }
        paths
    }

    pub fn is_registered(&self, handle: &str) -> bool {
        self.registry.contains_key(handle)
    }

    /// The name to give the [`Import`] for a path or handle. If there is no such file, it is where one belongs.
    pub fn path_of(&self, import: &Import, asset: &str) -> String {
        let path = self.registry.get(asset).map_or(asset, String::as_str).replace('\\', "/");
        let names = self.folders.iter().map(|folder| format!("{folder}{path}")).chain([path.clone()]);
        names.clone().find(|name| import.find(name).is_some()).or_else(|| names.clone().next()).unwrap_or_default()
    }
}
