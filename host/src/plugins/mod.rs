//! Finding, building, loading and replacing plugins.

pub mod cargo;
mod library;
mod lifecycle;
pub mod package;
pub mod probe;
mod requirements;
pub mod sdk_copy;
mod sources;
pub mod template;
mod watcher;

use crate::editor::Editor;
use crate::editor::registry::Extension;
use crate::files::home::Home;
use crate::journal::crashes::Suspect;
use indexmap::IndexMap;
use mortise_value::Result;
use mortise_value::records::PluginInfo;
use std::cell::{OnceCell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;

/// Which plugins to load.
#[derive(Clone, Default)]
pub struct Selection {
    /// Libraries to load besides the built-in and installed ones, or in their place.
    pub libraries: Vec<PathBuf>,
    /// Ids to leave out.
    pub without: Vec<String>,
    /// Load the project's own plugins, whether or not the user has trusted it.
    pub trust: bool,
    /// This is a window: build in the background, and follow changes to sources and libraries.
    pub watch: bool,
}

/// A plugin that the editor knows of, running or not.
struct Entry {
    version: String,
    path: PathBuf,
    /// The latest library that had its id, which is the one to follow even if it was refused.
    offered: PathBuf,
    running: Option<library::Library>,
    /// A version that waits for a plugin that it needs.
    waiting: Option<library::Library>,
    disabled: bool,
    /// Why its latest version is not the one that runs.
    problem: String,
}

pub struct Plugins {
    pub selection: Selection,
    /// In load order.
    entries: RefCell<IndexMap<String, Entry>>,
    copies: library::Copies,
    /// A child process that is ready to try the next library.
    prober: RefCell<Option<std::process::Child>>,
    /// What the library that is loading has registered so far.
    pub staging: RefCell<Option<library::Staging>>,
    sources: RefCell<sources::Sources>,
    /// Plugins that were running at a crash. They stay disabled until the user enables them.
    pub held_back: RefCell<Vec<Suspect>>,
    /// The one project that `--trust` is about: the first.
    pub first_project: OnceCell<PathBuf>,
}

impl Plugins {
    pub fn new(home: &Home, selection: Selection) -> Result<Self> {
        let copies = library::Copies::new(home)?;
        Ok(Self {
            selection,
            entries: RefCell::default(),
            copies,
            prober: RefCell::default(),
            staging: RefCell::default(),
            sources: RefCell::default(),
            held_back: RefCell::default(),
            first_project: OnceCell::new(),
        })
    }

    fn extensions(&self) -> Vec<Rc<Extension>> {
        self.entries
            .borrow()
            .values()
            .flat_map(|entry| &entry.running)
            .flat_map(|library| library.extensions.clone())
            .collect()
    }
}

impl Editor {
    pub fn plugin_list(&self) -> Vec<PluginInfo> {
        let info = |(id, entry): (&String, &Entry)| {
            let stopped = entry.running.as_ref().and_then(|library| library.owner.stopped.borrow().clone());
            let state = match (&entry.running, &stopped) {
                _ if entry.disabled => "disabled",
                (Some(_), None) => "running",
                _ => "stopped",
            };
            let extensions = entry.running.iter().flat_map(|library| &library.extensions);
            // An id in brackets is the SDK's own plumbing.
            let own = extensions.filter(|extension| !extension.id.ends_with(')'));
            PluginInfo {
                id: id.clone(),
                version: entry.version.clone(),
                path: entry.path.to_string_lossy().into_owned(),
                state: state.into(),
                problem: stopped.filter(|_| entry.problem.is_empty()).unwrap_or_else(|| entry.problem.clone()),
                registered: own.map(|extension| (extension.point.clone(), extension.id.clone())).collect(),
                frame_time: entry.running.as_ref().map_or(0.0, |library| library.owner.frame_time.get().as_secs_f64()),
            }
        };
        self.plugins.entries.borrow().iter().map(info).collect()
    }

    /// Whether a version of this plugin is in place, even if it is set aside.
    pub(crate) fn has_plugin(&self, id: &str) -> bool {
        self.plugins.entries.borrow().get(id).is_some_and(|entry| entry.running.is_some())
    }

    /// Closes the books on a frame's time.
    pub(crate) fn end_frame(&self) {
        for library in self.plugins.entries.borrow().values().flat_map(|entry| &entry.running) {
            library.owner.frame_time.set(library.owner.time.take());
        }
    }
}
