//! A project: a folder with a `project.ron`.

use super::{at, entries, file_name};
use mortise_value::{Quoted, Result, bail};
use serde::Deserialize;
use std::path::{Path, PathBuf};

pub const FILE: &str = "project.ron";
pub const SCENE_SUFFIX: &str = ".scene.ron";
const START_SCENE: &str = "scenes/main.scene.ron";

#[derive(Deserialize)]
struct ProjectFile {
    format: u32,
    #[serde(default)]
    name: String,
    #[serde(default)]
    start_scene: String,
}

#[derive(Clone, PartialEq)]
pub struct Project {
    /// Absolute, with links resolved.
    pub folder: PathBuf,
    pub name: String,
    pub start_scene: PathBuf,
}

impl Project {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        if folder.is_dir() && !path.exists() {
            bail!("{} is not a project: it has no {FILE}; `mortise new` makes one", folder.display());
        }
        let file: ProjectFile = super::read_ron(&path)?;
        super::check_format(file.format.into()).map_err(at(&path))?;
        let folder = folder.canonicalize().map_err(at(folder))?;
        let name = if file.name.is_empty() { file_name(&folder) } else { file.name };
        let start_scene = folder.join(if file.start_scene.is_empty() { START_SCENE } else { &file.start_scene });
        Ok(Self { folder, name, start_scene })
    }

    /// The folder of the project that holds this path.
    pub fn around(path: &Path) -> Option<PathBuf> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path)).ok()?;
        path.ancestors().find(|folder| folder.join(FILE).is_file()).map(Path::to_owned)
    }

    /// Lays out a project in a folder that is new or empty. The caller writes its start scene.
    pub fn create(folder: &Path) -> Result<Self> {
        if entries(folder).iter().any(|entry| !file_name(entry).starts_with('.')) {
            bail!("{} is not empty: choose a new folder", folder.display());
        }
        for inner in ["scenes", "assets", "scripts", "plugins"] {
            std::fs::create_dir_all(folder.join(inner)).map_err(at(folder))?;
        }
        let name = file_name(&folder.canonicalize().map_err(at(folder))?);
        let text = format!(
            "(\n    format: {},\n    name: {},\n    start_scene: \"{START_SCENE}\",\n)\n",
            super::FORMAT,
            Quoted(&name)
        );
        super::write(&folder.join(FILE), text)?;
        Self::open(folder)
    }

    /// The folders of its plugin crates.
    pub fn plugin_crates(&self) -> Vec<PathBuf> {
        entries(&self.folder.join("plugins")).into_iter().filter(|folder| folder.join("Cargo.toml").is_file()).collect()
    }

    /// Its scene files.
    pub fn scenes(&self) -> Vec<PathBuf> {
        crate::walk::files(&self.folder).into_iter().filter(|file| file_name(file).ends_with(SCENE_SUFFIX)).collect()
    }
}
