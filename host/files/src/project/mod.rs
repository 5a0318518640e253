//! A project: a folder with a `project.ron`.

pub mod git;

use crate::disk::{self, at, entries, file_name};
use crate::format::records;
use crate::platform::real_path;
use crate::plugin_source::PluginSource;
use mortise_value::{Data, Field, Result, StructType, Type, Value, bail, record};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

pub const FILE: &str = "project.ron";
pub const SCENE_SUFFIX: &str = ".scene.ron";
pub const PREFAB_SUFFIX: &str = ".prefab.ron";
const START_SCENE: &str = "scenes/main.scene.ron";
const FOLDERS: [&str; 4] = ["scenes", "assets", "scripts", "plugins"];

/// Whether it is named as a scene or a prefab, which has the same format.
pub fn is_scene(path: &Path) -> bool {
    [SCENE_SUFFIX, PREFAB_SUFFIX].iter().any(|suffix| file_name(path).ends_with(suffix))
}

/// A path from the root of the file system, spelled the one way by which the editor knows a file. Links are resolved
/// up to the folder of the project that holds it, so a file in a linked folder stays inside the project.
pub fn full_path(path: &Path) -> PathBuf {
    let resolve = |path: &Path, folder: Option<&Path>| {
        folder.and_then(|folder| disk::rebased(path, folder, &real_path(folder).ok()?)).unwrap_or_else(|| path.into())
    };
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let path = resolve(&path, path.ancestors().find(|folder| folder.ends_with("..")));
    let project = path.ancestors().find(|folder| folder.join(FILE).is_file());
    resolve(&path, project.or_else(|| path.ancestors().skip(1).find(|folder| folder.is_dir())))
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
        /// What a built game keeps its players' progress under. If it is empty, the name is used.
        id: String,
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
            field("id", String::new()),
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

    /// The new text of its file, if that names a scene or script which these moves have taken elsewhere.
    pub fn text_after(&self, moves: &[(PathBuf, PathBuf)]) -> Result<Option<String>> {
        let follow = |(field, path): (&str, &String)| {
            let old = Some(self.folder.join(path)).filter(|old| !old.exists())?;
            let new = moves.iter().fold(old, |path, (from, to)| disk::rebased(&path, from, to).unwrap_or(path));
            let inside = new.strip_prefix(&self.folder).ok().filter(|_| new.exists())?;
            Some((field.into(), inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/").to_value()))
        };
        let named = [("start_scene", &self.file.start_scene), ("game_script", &self.file.game_script)];
        let changed: Vec<_> = named.into_iter().filter_map(follow).collect();
        (!changed.is_empty()).then(|| records::text(&self.folder.join(FILE), changed)).transpose()
    }

    /// The folder that a path names as a project, which it does by being that folder or its file.
    pub fn named_by(path: &Path) -> Option<PathBuf> {
        if path.ends_with(FILE) { Some(path.with_file_name(".")) } else { path.is_dir().then(|| path.into()) }
    }

    /// The folder of the project that holds this path.
    pub fn around(path: &Path) -> Option<PathBuf> {
        let above = |path: PathBuf| path.ancestors().find(|folder| folder.join(FILE).is_file()).map(Path::to_owned);
        above(full_path(path)).or_else(|| above(real_path(path).ok()?))
    }

    /// Lays out a project in a folder that is new or empty. The caller writes its start scene.
    pub fn create(folder: &Path) -> Result<Self> {
        if entries(folder).iter().any(|entry| !file_name(entry).starts_with('.')) {
            bail!("{} is not empty: choose a new folder", folder.display());
        }
        Self::create_among_files(folder)
    }

    /// Does the same in a folder that has other files, but is no project yet.
    pub fn create_among_files(folder: &Path) -> Result<Self> {
        for inner in FOLDERS {
            std::fs::create_dir_all(folder.join(inner)).map_err(at(folder))?;
        }
        let name = file_name(&real_path(folder).map_err(at(folder))?);
        let defaults = ProjectFile::schema(name).fields.into_iter().map(|field| (field.name.into(), field.default));
        records::write(&folder.join(FILE), defaults.collect())?;
        git::prepare(folder)?;
        let mut project = Self::open(folder)?;
        project.set("id", &uuid::Uuid::new_v4().to_string()).map(|()| project)
    }

    /// The folders of its own plugins.
    pub fn plugin_folders(&self) -> Vec<PathBuf> {
        let is_plugin = |folder: &PathBuf| !disk::is_hidden_or_built(folder) && PluginSource::of(folder).is_some();
        entries(&self.plugins_folder()).into_iter().filter(is_plugin).collect()
    }

    /// Its folders and files, sorted, also in linked folders. Hidden ones and build output are left out.
    fn contents(&self) -> impl Iterator<Item = DirEntry> {
        let is_left_out = |entry: &DirEntry| {
            let path = entry.path();
            // A link to a folder of the project, or to one around it, would list files twice.
            let overlaps = |real: PathBuf| real.starts_with(&self.folder) || self.folder.starts_with(real);
            disk::is_hidden_or_built(path)
                || (entry.path_is_symlink() && path.is_dir() && real_path(path).is_ok_and(overlaps))
        };
        let walk = WalkDir::new(&self.folder).follow_links(true).sort_by_file_name().into_iter();
        walk.filter_entry(move |entry| entry.depth() == 0 || !is_left_out(entry)).flatten()
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.contents().filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path).collect()
    }

    /// Its scenes and prefabs.
    pub fn scenes(&self) -> Vec<PathBuf> {
        self.files().into_iter().filter(|file| is_scene(file)).collect()
    }

    /// Removes the temporary files of saves that a crash interrupted.
    pub fn remove_leftovers(&self) {
        let folders = self.contents().filter(|entry| entry.file_type().is_dir());
        folders.for_each(|folder| disk::remove_leftovers(folder.path()));
    }
}
