//! Where the editor keeps what belongs to the user and not to a project.

use crate::disk;
use crate::plugin_source::PluginSource;
use mortise_value::{Result, failure};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Home {
    data: PathBuf,
    /// What can be made again.
    pub cache: PathBuf,
    /// It belongs to one built game, and so to one project.
    is_of_game: bool,
}

impl Home {
    pub fn at(folder: &Path) -> Self {
        Self { data: folder.into(), cache: folder.join("cache"), is_of_game: false }
    }

    /// `MORTISE_HOME`, or else the system's folders for this user.
    pub fn find() -> Result<Self> {
        if let Some(folder) = std::env::var_os("MORTISE_HOME").filter(|folder| !folder.is_empty()) {
            return Ok(Self::at(&std::path::absolute(folder)?));
        }
        let folders = directories::ProjectDirs::from("", "", "mortise");
        let folders = folders
            .ok_or_else(|| failure!("this user has no home folder: set MORTISE_HOME to a folder for settings"))?;
        Ok(Self { data: folders.data_dir().into(), cache: folders.cache_dir().into(), is_of_game: false })
    }

    /// The folders of the built game with this id, for this user.
    pub fn of_game(id: &str) -> Result<Self> {
        let (all, own) = (Self::find()?, Path::new("games").join(crate::game_folder::safe_name(id)));
        Ok(Self { data: all.data.join(&own), cache: all.cache.join(own), is_of_game: true })
    }

    /// The environment variable that gives another process this home, unless it finds it by itself.
    pub fn variable(&self) -> Option<(&str, &Path)> {
        self.cache.starts_with(&self.data).then_some(("MORTISE_HOME", &self.data))
    }

    /// The same cache, with everything else in another folder.
    pub fn with_data_in(self, folder: &Path) -> Self {
        Self { data: folder.into(), ..self }
    }

    pub fn settings(&self) -> PathBuf {
        self.data.join("settings.ron")
    }

    /// The crash journals, in a folder for each editor.
    pub fn recovery(&self) -> PathBuf {
        self.data.join("recovery")
    }

    /// Installed plugins, each in a folder named by its id.
    pub fn plugins(&self) -> PathBuf {
        self.data.join("plugins")
    }

    /// The id and the library of each installed plugin.
    pub fn installed_plugins(&self) -> Vec<(String, PathBuf)> {
        let installed = |folder: PathBuf| Some((disk::file_name(&folder), library_in(&folder)?));
        disk::entries(&self.plugins())
            .into_iter()
            .filter_map(installed)
            .filter(|(id, _)| !id.starts_with('.'))
            .collect()
    }

    /// The file of one of the user's own themes.
    pub fn theme(&self, name: &str) -> PathBuf {
        self.data.join("themes").join(format!("{name}.ron"))
    }

    /// The built-in themes, and those of the user's whose name is one word.
    pub fn theme_names(&self) -> std::collections::BTreeSet<String> {
        let files = disk::entries(&self.data.join("themes")).into_iter();
        let own = files.filter_map(|file| disk::file_name(&file).strip_suffix(".ron").map(String::from));
        own.filter(|name| name.chars().all(char::is_alphanumeric)).chain(["Dark".into(), "Light".into()]).collect()
    }

    /// The user's copy of the demo project.
    pub fn demo(&self) -> PathBuf {
        self.data.join("demo")
    }

    /// The folder for the layout and view state of a project, or of no project.
    pub fn view_state(&self, project: Option<&Path>) -> PathBuf {
        let key = |folder: &Path| {
            format!("{}-{}", disk::file_name(folder), mortise_document::stable_hash(&folder.to_string_lossy()))
        };
        if self.is_of_game {
            self.data.clone()
        } else {
            self.data.join("projects").join(project.map_or("none".into(), key))
        }
    }
}

/// The library in the folder of an installed plugin. If that is made of scripts, it is the folder itself.
pub fn library_in(folder: &Path) -> Option<PathBuf> {
    let is_library = |file: &PathBuf| file.extension().is_some_and(|ending| ending == std::env::consts::DLL_EXTENSION);
    let is_scripted = || matches!(PluginSource::of(folder), Some(PluginSource::Script(_)));
    disk::entries(folder).into_iter().find(is_library).or_else(|| is_scripted().then(|| folder.into()))
}
