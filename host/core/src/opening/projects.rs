//! Makes projects, and changes from one project to another.

use super::Tabs;
use crate::editing::{FileHistory, Transactions};
use crate::log::INFO;
use crate::project::OpenProject;
use crate::reloading::{Builds, PluginStates};
use crate::resources::Resources;
use crate::scenes::Opened;
use crate::settings::KnownProjects;
use mortise_document::Document;
use mortise_files::disk::{self, path_text};
use mortise_files::format::scene_writer::saved_text;
use mortise_files::project::{Project, SCENE_SUFFIX, full_path};
use mortise_plugin_api::DocumentId;
use mortise_value::records::point;
use mortise_value::{Result, failure};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

pub struct Projects {
    pub known: Rc<KnownProjects>,
    pub(crate) open: Rc<OpenProject>,
    pub(crate) tabs: Rc<Tabs>,
    pub(crate) builds: Rc<Builds>,
    pub(crate) states: Rc<PluginStates>,
    pub(crate) files: Rc<FileHistory>,
    pub(crate) transactions: Rc<Transactions>,
    pub(crate) resources: Arc<Resources>,
}

impl Projects {
    /// Makes a project, which the user then trusts.
    pub fn create(&self, folder: &Path, demo: bool) -> Result<()> {
        let project = Project::create(folder)?;
        if demo {
            self.resources.copy("assets/demo", folder)?;
            self.builds.toolchain()?.add_demo_plugin(&project.plugins_folder())?;
        }
        self.finish_new(&project)
    }

    /// Gives a project that has just been laid out its start scene, if it has none, and what plugins add to a new one.
    pub fn finish_new(&self, project: &Project) -> Result<()> {
        if !project.start_scene().exists() {
            disk::write(&project.start_scene(), saved_text(&Document::new(Arc::default())))?;
        }
        self.transactions.notify_all(point::NEW_PROJECT, &(path_text(&project.folder),));
        self.known.trust(&project.folder)
    }

    /// Makes this the open project, in place of any other and its plugins. It opens no scene.
    pub fn enter(&self, folder: &Path) -> Result<()> {
        let project = Project::open(folder)?;
        if self.open.folder().as_ref() == Some(&project.folder) {
            return Ok(());
        }
        self.states.save();
        self.builds.forget_project_plugins();
        self.known.note_entered(&project.folder);
        project.remove_leftovers();
        self.open.set(project);
        self.files.forget_steps();
        self.states.read_saved();
        self.builds.build_project_plugins();
        Ok(())
    }

    /// Enters a project, and opens one of its scenes in place of all that are open. The default is its start scene. If
    /// that scene cannot be read, nothing changes.
    pub fn open(&self, folder: &Path, scene: Option<&Path>) -> Result<()> {
        let opened = self.tabs.read(scene.unwrap_or(&Project::open(folder)?.start_scene()))?;
        self.enter_with(folder, opened, |_| false)
    }

    /// Enters a project with a scene that has been read, and closes the tabs that are not to `stay`.
    pub fn enter_with(&self, folder: &Path, scene: Opened, stay: impl Fn(DocumentId) -> bool) -> Result<()> {
        let old = self.tabs.scenes.tabs();
        self.tabs.add(scene);
        old.into_iter().filter(|tab| !stay(*tab)).for_each(|tab| self.tabs.close(tab));
        self.enter(folder)
    }

    /// Makes a scene of the open project its start scene. The default is the active one.
    pub fn set_start_scene(&self, scene: Option<&Path>) -> Result<()> {
        let mut project = Project::open(&self.open.folder().ok_or_else(|| failure!("no project is open"))?)?;
        let path =
            scene.map(|scene| project.folder.join(scene)).or_else(|| self.tabs.scenes.path(self.tabs.scenes.active()));
        let path = full_path(&path.ok_or_else(|| failure!("save this scene first"))?);
        let inside = path
            .strip_prefix(&project.folder)
            .ok()
            .filter(|_| path.is_file() && path_text(&path).ends_with(SCENE_SUFFIX));
        let inside = inside.ok_or_else(|| failure!("{} is not a scene of this project", path.display()))?;
        project.set("start_scene", &path_text(inside).replace(std::path::MAIN_SEPARATOR, "/"))?;
        self.tabs.log.write(INFO, "editor", format_args!("the game now starts in {}", project.file.start_scene));
        self.open.set(project);
        Ok(())
    }

    /// Puts the open project first among the recent ones.
    pub fn note_recent(&self) -> Result<()> {
        self.open.folder().map_or(Ok(()), |folder| self.known.note_recent(&folder))
    }
}
