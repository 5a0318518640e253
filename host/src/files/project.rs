//! A project: a folder with a `project.ron`.

use super::{at, entries, file_name, records};
use crate::platform::real_path;
use mortise_value::{Data, Field, Result, StructType, Type, Value, bail, record};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const FILE: &str = "project.ron";
pub const SCENE_SUFFIX: &str = ".scene.ron";
pub const PREFAB_SUFFIX: &str = ".prefab.ron";
const START_SCENE: &str = "scenes/main.scene.ron";
const FOLDERS: [&str; 4] = ["scenes", "assets", "scripts", "plugins"];

/// Whether it is named as a scene or a prefab, which has the same format.
pub fn is_scene(path: &Path) -> bool {
    [SCENE_SUFFIX, PREFAB_SUFFIX].iter().any(|suffix| file_name(path).ends_with(suffix))
}

record! {
    pub struct Folders {
        scenes: String,
        assets: String,
        scripts: String,
        plugins: String,
    }

    pub struct ProjectFile {
        name: String,
        start_scene: String,
        /// The script that runs whenever a scene plays; empty for none.
        game_script: String,
        folders: Folders,
        /// The ids of the plugins that it needs.
        plugins: Vec<String>,
        settings: BTreeMap<String, Value>,
    }
}

impl ProjectFile {
    fn schema(name: String) -> StructType {
        fn field<T: Data>(name: &str, default: T) -> Field {
            Field { name: name.into(), ty: T::ty(), default: default.to_value(), ..Field::default() }
        }
        let folders =
            StructType { name: "Folders".into(), fields: FOLDERS.map(|name| field(name, name.to_owned())).into() };
        let fields = vec![
            field("name", name),
            field("start_scene", START_SCENE.to_owned()),
            field("game_script", String::new()),
            Field { ty: Type::Struct(folders.clone()), ..field("folders", folders.default_value()) },
            field("plugins", Vec::<String>::new()),
            field("settings", BTreeMap::<String, Value>::new()),
        ];
        StructType { name: "Project".into(), fields }
    }
}

#[derive(Clone, PartialEq)]
pub struct Project {
    /// Absolute, with links resolved.
    pub folder: PathBuf,
    pub file: ProjectFile,
}

impl Project {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        if folder.is_dir() && !path.exists() {
            bail!("{} is not a project: it has no {FILE}; `mortise new` makes one", folder.display());
        }
        let folder = real_path(folder).map_err(at(folder))?;
        Ok(Self { file: Data::from_value(records::read(&path, &ProjectFile::schema(file_name(&folder)))?)?, folder })
    }

    pub fn start_scene(&self) -> PathBuf {
        self.folder.join(&self.file.start_scene)
    }

    pub fn plugins_folder(&self) -> PathBuf {
        self.folder.join(&self.file.folders.plugins)
    }

    /// Changes one field of its file.
    pub fn set(&mut self, field: &str, data: &impl Data) -> Result<()> {
        records::write(&self.folder.join(FILE), vec![(field.into(), data.to_value())])?;
        Self::open(&self.folder).map(|changed| *self = changed)
    }

    /// The folder that a path names as a project, which it does by being that folder or its file.
    pub fn named_by(path: &Path) -> Option<PathBuf> {
        if path.ends_with(FILE) { Some(path.with_file_name(".")) } else { path.is_dir().then(|| path.into()) }
    }

    /// The folder of the project that holds this path.
    pub fn around(path: &Path) -> Option<PathBuf> {
        let path = real_path(path).or_else(|_| std::path::absolute(path)).ok()?;
        path.ancestors().find(|folder| folder.join(FILE).is_file()).map(Path::to_owned)
    }

    /// Lays out a project in a folder that is new or empty. The caller writes its start scene.
    pub fn create(folder: &Path) -> Result<Self> {
        if entries(folder).iter().any(|entry| !file_name(entry).starts_with('.')) {
            bail!("{} is not empty: choose a new folder", folder.display());
        }
        for inner in FOLDERS {
            std::fs::create_dir_all(folder.join(inner)).map_err(at(folder))?;
        }
        let name = file_name(&real_path(folder).map_err(at(folder))?);
        let defaults = ProjectFile::schema(name).fields.into_iter().map(|field| (field.name.into(), field.default));
        records::write(&folder.join(FILE), defaults.collect())?;
        super::git::prepare(folder)?;
        Self::open(folder)
    }

    /// The folders of its plugin crates.
    pub fn plugin_crates(&self) -> Vec<PathBuf> {
        entries(&self.plugins_folder()).into_iter().filter(|folder| folder.join("Cargo.toml").is_file()).collect()
    }

    /// Its scenes and prefabs.
    pub fn scenes(&self) -> Vec<PathBuf> {
        crate::walk::files(&self.folder).into_iter().filter(|file| is_scene(file)).collect()
    }
}
