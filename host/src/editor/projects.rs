//! Opening and making projects, and which of them the user trusts.

use super::documents::whole_text;
use super::{Editor, Opened};
use crate::document::Document;
use crate::files::project::Project;
use crate::files::{self, at};
use crate::platform::real_path;
use mortise_plugin_api::DocumentId;
use mortise_value::Result;
use std::path::{Path, PathBuf};

const RECENT: &str = "editor.recent_projects";
const TRUSTED: &str = "editor.trusted_projects";
const MAX_RECENT: usize = 10;

impl Editor {
    pub fn project_folder(&self) -> Option<PathBuf> {
        self.project.borrow().as_ref().map(|project| project.folder.clone())
    }

    /// Makes a project, which the user then trusts.
    pub fn create_project(&self, folder: &Path, demo: bool) -> Result<()> {
        let project = Project::create(folder)?;
        if demo {
            self.resources.copy("assets/demo", folder)?;
        } else {
            files::write(&project.start_scene(), whole_text(&Document::new(Default::default())))?;
        }
        self.call_all(mortise_value::records::point::NEW_PROJECT, &(project.folder.to_string_lossy().into_owned(),));
        self.trust(&project.folder)
    }

    /// Makes this the project, in place of any other and its plugins. It opens no scene.
    pub fn enter_project(&self, folder: &Path) -> Result<()> {
        let project = Project::open(folder)?;
        if self.project_folder().as_ref() == Some(&project.folder) {
            return Ok(());
        }
        self.save_view_state();
        self.forget_project_plugins();
        self.plugins.first_project.get_or_init(|| project.folder.clone());
        project.remove_leftovers();
        self.project.replace(Some(project));
        // Undo must not reach into a project that is no longer shown.
        self.file_history.steps.take();
        self.read_view_state();
        self.build_project_plugins();
        Ok(())
    }

    /// Enters a project, and has one of its scenes, by default the start scene, take the place of
    /// all that are open. If that scene cannot be read, nothing changes.
    pub fn open_project(&self, folder: &Path, scene: Option<&Path>) -> Result<()> {
        let opened = self.wait_for(&self.start_reading(scene.unwrap_or(&Project::open(folder)?.start_scene())))?;
        self.enter_project_with(folder, opened, |_| false)
    }

    /// Enters a project with a scene that has been read, and closes the tabs that are not to `stay`.
    pub(crate) fn enter_project_with(
        &self,
        folder: &Path,
        scene: Opened,
        stay: impl Fn(DocumentId) -> bool,
    ) -> Result<()> {
        let old = self.tabs();
        self.add_tab(scene);
        old.into_iter().filter(|tab| !stay(*tab)).for_each(|tab| self.close(tab));
        self.enter_project(folder)
    }

    fn folders(&self, list: &str) -> Vec<String> {
        self.kept.borrow().settings.get(list)
    }

    /// The latest first.
    pub fn recent_projects(&self) -> Vec<PathBuf> {
        self.folders(RECENT)
            .into_iter()
            .map(PathBuf::from)
            .filter(|folder| folder.join(files::project::FILE).exists())
            .collect()
    }

    pub(crate) fn note_recent_project(&self) -> Result<()> {
        let Some(folder) = self.project_folder().map(|folder| folder.to_string_lossy().into_owned()) else {
            return Ok(());
        };
        let others = self.folders(RECENT).into_iter().filter(|other| *other != folder);
        let recent: Vec<String> = std::iter::once(folder.clone()).chain(others).take(MAX_RECENT).collect();
        self.kept.borrow_mut().settings.set(RECENT, &recent)
    }

    /// Whether the project's own plugins may be built and loaded.
    pub(crate) fn is_trusted(&self, folder: &Path) -> bool {
        let for_this_run =
            self.plugins.selection.trust && self.plugins.first_project.get().is_some_and(|first| first == folder);
        for_this_run || self.folders(TRUSTED).iter().any(|trusted| Path::new(trusted) == folder)
    }

    pub(crate) fn trust(&self, folder: &Path) -> Result<()> {
        let mut trusted = std::collections::BTreeSet::from_iter(self.folders(TRUSTED));
        trusted.insert(real_path(folder).map_err(at(folder))?.to_string_lossy().into_owned());
        self.kept.borrow_mut().settings.set(TRUSTED, &trusted)
    }
}
