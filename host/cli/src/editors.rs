//! Starts the editor that a command needs, from the options that every command takes.

use crate::arguments::Options;
use crate::setup::start_editor;
use mortise_core::log::{INFO, Log};
use mortise_core::{Editor, reloading};
use mortise_files::disk::path_text;
use mortise_files::home::Home;
use mortise_files::project::{self, Project};
use mortise_value::interface::{Function, requests};
use mortise_value::{Data, Result, bail};
use std::path::{Path, PathBuf};
use std::rc::Rc;

impl Options {
    pub fn plugins(&self, has_window: bool) -> reloading::Options {
        reloading::Options {
            libraries: self.plugin.clone(),
            without: self.without.clone(),
            trust: self.trust,
            has_window,
            culprits: Vec::new(),
        }
    }

    /// An editor in the project that was named, or else in the one around `file`.
    pub fn editor(&self, file: Option<&Path>) -> Result<Rc<Editor>> {
        let editor = start_editor(Home::find()?, self.plugins(false), Log::new(INFO))?;
        self.enter_project(&editor, file)?;
        editor.builds.check_named_plugins().map(|()| editor)
    }

    pub fn enter_project(&self, editor: &Editor, file: Option<&Path>) -> Result<()> {
        self.project.clone().or_else(|| Project::around(file?)).map_or(Ok(()), |folder| editor.projects.enter(&folder))
    }

    /// An editor whose scenes are nobody's work, and so need no journal.
    pub fn viewer(&self, file: Option<&Path>) -> Result<Rc<Editor>> {
        self.editor(file).inspect(|editor| editor.journal.switch_off())
    }

    pub fn open(&self, editor: &Editor, path: Option<PathBuf>) -> Result<()> {
        editor.tabs.open(&self.locate(editor, path)?)
    }

    /// Enters the project, and gives the scene or its start scene. With no path: the last project, or a copy of the demo.
    pub fn locate(&self, editor: &Editor, path: Option<PathBuf>) -> Result<PathBuf> {
        let demo = || {
            let demo = editor.home.demo();
            if demo.join(project::FILE).exists() {
                Ok(demo)
            } else {
                editor.projects.create(&demo, true).map(|()| demo)
            }
        };
        let path = path
            .or_else(|| self.project.clone())
            .or_else(|| editor.projects.known.recent().into_iter().next())
            .map_or_else(demo, Ok)?;
        let folder = Project::named_by(&path);
        let scene =
            folder.as_deref().map_or(Ok(path), |folder| Project::open(folder).map(|project| project.start_scene()))?;
        self.enter_project(editor, Some(folder.as_deref().unwrap_or(&scene)))?;
        Ok(scene)
    }
}

/// Runs a command that a built-in plugin provides. The plugin's id is for the error if it is missing.
pub fn provided<A: Data, R: Data>(editor: &Editor, plugin: &str, command: &Function<A, R>, arguments: A) -> Result<R> {
    if !editor.registry.provides(command.point(), command) {
        bail!("this needs the plugin {plugin:?}, which is not loaded");
    }
    editor.call(command, arguments)
}

pub fn run_script(editor: &Editor, script: &Path, arguments: Vec<String>) -> Result<()> {
    provided(editor, "lua", requests::RUN_SCRIPT, (path_text(script), Some(arguments)))
}
