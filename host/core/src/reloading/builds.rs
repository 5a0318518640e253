//! Keeps plugins current with their source: a crate that has changed is built again, and then reloaded.

use super::library_files::QUIET;
use super::{Plugins, check_id};
use crate::log::Log;
use crate::project::OpenProject;
use crate::settings::KnownProjects;
use mortise_files::disk::{Watch, Watcher, at, file_name};
use mortise_files::platform::real_path;
use mortise_files::project::Project;
use mortise_value::{Result, bail, failure};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, Mutex, mpsc};

/// Makes and builds plugin crates. The editor itself knows no compiler.
pub trait Toolchain: Send + Sync {
    /// Makes a new crate in a folder.
    fn create(&self, folder: &Path) -> Result<()>;

    /// Builds a crate and returns its library. Each step goes to `progress`, or with none to the terminal.
    fn build(&self, folder: &Path, log: &Log, progress: Option<&mut (dyn FnMut(&str) + Send)>) -> Result<PathBuf>;

    /// Has a watch follow a crate's source.
    fn watch(&self, folder: &Path, watch: &Watch) -> Result<()>;

    /// Whether a change at a path that this watch reports calls for a new build.
    fn is_input(&self, folder: &Path, changed: &Path) -> bool;
}

/// A build that runs on another thread.
struct Build {
    outcome: mpsc::Receiver<Result<PathBuf>>,
    progress: Arc<Mutex<String>>,
}

#[derive(Default)]
struct Crate {
    in_project: bool,
    /// Its source has changed since its latest build began.
    is_stale: bool,
    build: Option<Build>,
    library: Option<PathBuf>,
    watch: Option<Watch>,
}

pub struct Builds {
    crates: RefCell<BTreeMap<PathBuf, Crate>>,
    toolchain: Option<Arc<dyn Toolchain>>,
    watcher: Option<Rc<Watcher>>,
    plugins: Rc<Plugins>,
    project: Rc<OpenProject>,
    known_projects: Rc<KnownProjects>,
    log: Arc<Log>,
}

impl Builds {
    pub(crate) fn new(
        toolchain: Option<Arc<dyn Toolchain>>,
        watcher: Option<Rc<Watcher>>,
        plugins: Rc<Plugins>,
        project: Rc<OpenProject>,
        known_projects: Rc<KnownProjects>,
        log: Arc<Log>,
    ) -> Self {
        Self { crates: RefCell::default(), toolchain, watcher, plugins, project, known_projects, log }
    }

    fn toolchain(&self) -> Result<&Arc<dyn Toolchain>> {
        self.toolchain.as_ref().ok_or_else(|| failure!("this program cannot build plugins"))
    }

    /// Builds a plugin crate and loads it. A window does so in the background, and again at each save.
    pub fn develop(&self, folder: &Path, in_project: bool) -> Result<()> {
        let (folder, toolchain) = (real_path(folder).map_err(at(folder))?, self.toolchain()?);
        let watch = self.watcher.as_ref().map(|watcher| watcher.watch(QUIET));
        let (is_stale, watched) = (watch.is_some(), watch.as_ref().map(|watch| toolchain.watch(&folder, watch)));
        self.crates.borrow_mut().insert(folder.clone(), Crate { in_project, is_stale, watch, ..Crate::default() });
        self.log.repaint();
        watched.unwrap_or_else(|| self.finish_build(&folder, toolchain.build(&folder, &self.log, None)))
    }

    /// A line for the status bar about each crate that is being built.
    pub fn under_way(&self) -> Vec<String> {
        let line = |(folder, source): (&PathBuf, &Crate)| {
            let step = |build: &Build| build.progress.lock().expect("nothing panics under this lock").clone();
            let step = source.build.as_ref().map(step).or(source.is_stale.then(String::new))?;
            Some(format!("Building {} {step}", file_name(folder)))
        };
        self.crates.borrow().iter().filter_map(line).collect()
    }

    /// Fails if a library that was asked for by path has been refused. The log has said why.
    pub fn check_named_plugins(&self) -> Result<()> {
        self.plugins.check_named(!self.under_way().is_empty())
    }

    /// Starts the builds that are due, and loads the libraries that have been built or have changed.
    pub(crate) fn poll(&self) {
        let finished = self.toolchain.as_ref().map(|toolchain| self.advance(toolchain)).unwrap_or_default();
        let is_being_built = |path: &PathBuf| {
            self.crates.borrow().values().any(|source| source.build.is_some() && source.library.as_ref() == Some(path))
        };
        let touched: Vec<PathBuf> =
            self.plugins.files.take_touched().into_iter().filter(|path| !is_being_built(path)).collect();
        finished.into_iter().for_each(|(folder, built)| self.log.report(self.finish_build(&folder, built)));
        touched.iter().for_each(|library| self.log.report(self.plugins.load_if_changed(library)));
    }

    /// Starts the builds that are due, and returns the outcomes of those that have ended.
    fn advance(&self, toolchain: &Arc<dyn Toolchain>) -> Vec<(PathBuf, Result<PathBuf>)> {
        let mut finished = Vec::new();
        for (folder, source) in &mut *self.crates.borrow_mut() {
            let changed = source.watch.as_ref().map(Watch::take_changed).unwrap_or_default();
            source.is_stale |= changed.iter().any(|path| toolchain.is_input(folder, path));
            if let Some(built) = source.build.as_ref().and_then(|build| build.outcome.try_recv().ok()) {
                finished.push((folder.clone(), built));
                source.build = None;
            }
            if source.is_stale && source.build.is_none() {
                (source.is_stale, source.build) = (false, Some(self.start_build(toolchain.clone(), folder.clone())));
            }
        }
        finished
    }

    fn start_build(&self, toolchain: Arc<dyn Toolchain>, folder: PathBuf) -> Build {
        let ((sender, outcome), progress) = (mpsc::channel(), Arc::<Mutex<String>>::default());
        let (log, shown) = (self.log.clone(), progress.clone());
        std::thread::spawn(move || {
            let mut show = |step: &str| {
                *shown.lock().expect("nothing panics under this lock") = format!("({step})");
                log.repaint();
            };
            if sender.send(toolchain.build(&folder, &log, Some(&mut show))).is_ok() {
                log.repaint();
            }
        });
        self.plugins.loader.prober.prepare();
        Build { outcome, progress }
    }

    fn finish_build(&self, folder: &Path, built: Result<PathBuf>) -> Result<()> {
        let library = built?;
        self.crates.borrow_mut().entry(folder.into()).or_default().library = Some(library.clone());
        self.plugins.files.update(&library, |file| file.source = Some(folder.into()));
        self.plugins.load_if_changed(&library)
    }
}

/// The open project's own plugins.
impl Builds {
    fn project_crates(&self) -> Vec<PathBuf> {
        self.project.read(Project::plugin_crates).unwrap_or_default()
    }

    fn is_project_untrusted(&self) -> bool {
        self.project.folder().is_some_and(|folder| !self.known_projects.is_trusted(&folder))
    }

    /// The names of the project's crates, if the user has not trusted it.
    pub fn untrusted_crates(&self) -> Vec<String> {
        let crates = if self.is_project_untrusted() { self.project_crates() } else { Vec::new() };
        crates.iter().map(|folder| file_name(folder)).collect()
    }

    /// The plugins that the project names and that are neither loaded nor its own.
    pub fn missing_plugins(&self) -> Vec<String> {
        let own: Vec<String> = self.project_crates().iter().map(|folder| file_name(folder)).collect();
        let named = self.project.read(|project| project.file.plugins.clone()).unwrap_or_default();
        named.into_iter().filter(|id| !self.plugins.is_loaded(id) && !own.contains(id)).collect()
    }

    pub fn build_project_plugins(&self) {
        let untrusted = self.untrusted_crates().join(", ");
        if !untrusted.is_empty() {
            let text =
                format!("this project's plugins ({untrusted}) are not loaded until you trust it, or pass --trust");
            return self.log.warn("plugins", text);
        }
        let is_wanted = |folder: &&PathBuf| !self.plugins.options.without.contains(&file_name(folder));
        self.project_crates().iter().filter(is_wanted).for_each(|folder| self.log.report(self.develop(folder, true)));
        for id in self.missing_plugins() {
            self.log.warn("plugins", format_args!("this project needs the plugin {id:?}, which is not installed"));
        }
    }

    pub(crate) fn forget_project_plugins(&self) {
        let gone: Vec<_> = self.crates.borrow_mut().extract_if(.., |_, source| source.in_project).collect();
        self.plugins.forget(&Vec::from_iter(gone.into_iter().filter_map(|(_, source)| source.library)));
    }

    /// Makes a plugin crate in the project, starts building it, and returns its folder.
    pub(crate) fn new_project_plugin(&self, name: &str) -> Result<PathBuf> {
        check_id(name)?;
        let Some(folder) = self.project.read(|project| project.plugins_folder().join(name)) else {
            bail!("open a project first: a new plugin goes in its plugins folder");
        };
        // The build would use the project's copy of the SDK, and its settings for cargo.
        if self.is_project_untrusted() {
            bail!("building in this project may run its code: first choose File > Trust Project");
        }
        self.toolchain()?.create(&folder)?;
        self.develop(&folder, true).map(|()| folder)
    }
}
