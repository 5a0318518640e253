//! Which project is open, and where a scene's assets are.

use mortise_files::disk::path_text;
use mortise_files::home::Home;
use mortise_files::platform::real_path;
use mortise_files::project::Project;
use mortise_value::Result;
use mortise_value::records::AssetRoot;
use std::cell::RefCell;
use std::path::{Path, PathBuf};

pub struct OpenProject {
    project: RefCell<Option<Project>>,
    home: Home,
}

impl OpenProject {
    pub(crate) fn new(home: &Home) -> Self {
        Self { project: RefCell::default(), home: home.clone() }
    }

    /// Something about the project, if one is open.
    pub fn read<T>(&self, work: impl FnOnce(&Project) -> T) -> Option<T> {
        self.project.borrow().as_ref().map(work)
    }

    pub(crate) fn set(&self, project: Project) {
        self.project.replace(Some(project));
    }

    pub fn folder(&self) -> Option<PathBuf> {
        self.read(|project| project.folder.clone())
    }

    /// The folder in which this user's layout and view state for the project are kept.
    pub fn view_state_folder(&self) -> PathBuf {
        self.home.view_state(self.folder().as_deref())
    }

    /// Reads the project's file again. If that cannot be read, the project stays as it was.
    pub(crate) fn read_again(&self) {
        self.folder().and_then(|folder| Project::open(&folder).ok()).into_iter().for_each(|project| self.set(project));
    }

    /// A path as the user should see it: relative to the project, if it lies inside.
    pub(crate) fn shown_path(&self, path: &Path) -> String {
        self.folder().and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path).display().to_string()
    }

    /// Where the assets of the scene with this file are. An untitled scene has those of the open project.
    pub(crate) fn asset_root(&self, scene: Option<PathBuf>) -> Result<AssetRoot> {
        let around = scene.as_deref().and_then(Project::around).and_then(|folder| Project::open(&folder).ok());
        let text = |folder: PathBuf| path_text(&real_path(&folder).unwrap_or(folder));
        let Some(Project { folder, file }) = around.or_else(|| self.read(Project::clone).filter(|_| scene.is_none()))
        else {
            let own =
                scene.as_deref().and_then(Path::parent).map_or_else(std::env::current_dir, |own| Ok(own.into()))?;
            return Ok(AssetRoot { folder: text(own), assets: "assets".into(), ..AssetRoot::default() });
        };
        Ok(AssetRoot {
            cache: path_text(&self.home.view_state(Some(&folder))),
            folder: text(folder),
            is_project: true,
            assets: file.folders.assets,
            plugins: file.folders.plugins,
        })
    }
}
