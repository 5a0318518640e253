//! Keeps plugins current with their source: one that has changed is built again, and then reloaded.

use super::library_files::QUIET;
use super::{Plugins, check_id};
use crate::log::Log;
use crate::project::OpenProject;
use crate::settings::KnownProjects;
use mortise_files::disk::{Watch, Watcher, at, file_name};
use mortise_files::platform::real_path;
use mortise_files::plugin_source::PluginSource;
use mortise_files::project::Project;
use mortise_value::{Result, bail, failure};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, SystemTime};

/// A new plugin's files are all there once none has been written for this long.
const NEW_PLUGIN_QUIET: Duration = Duration::from_millis(300);

/// How a build ended.
pub struct Built {
    pub library: Result<PathBuf>,
    /// The files that the compiler is known to have read.
    pub inputs: BTreeSet<PathBuf>,
}

/// Makes and builds plugins. The editor itself knows no compiler.
pub trait Toolchain: Send + Sync {
    /// Makes a new plugin in a folder.
    fn create(&self, folder: &Path, language: &str) -> Result<()>;

    /// Adds the demo's compiled plugin to a project's folder of plugins.
    fn add_demo_plugin(&self, plugins: &Path) -> Result<()>;

    /// Builds a plugin with optimisations, and returns its library.
    fn release(&self, folder: &Path, log: &Log) -> Result<PathBuf>;

    /// Builds a plugin. Each step goes to `progress`, or with none to the terminal.
    fn build(&self, folder: &Path, log: &Log, progress: Option<&mut (dyn FnMut(&str) + Send)>) -> Built;

    /// Has a watch follow a crate's source.
    fn watch(&self, folder: &Path, watch: &Watch) -> Result<()>;

    /// Whether a change at a path that this watch reports calls for a new build.
    fn is_input(&self, folder: &Path, changed: &Path) -> bool;
}

/// A build that runs on another thread.
struct Build {
    started: SystemTime,
    outcome: mpsc::Receiver<Built>,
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
    /// The files elsewhere that its builds have read, such as those of a library that it uses.
    other_inputs: BTreeSet<PathBuf>,
}

impl Crate {
    /// Watches what a build has read. A file that was saved during the build calls for another.
    fn follow(&mut self, inputs: impl Iterator<Item = PathBuf>, since: SystemTime) {
        for file in inputs.filter(|file| self.watch.as_ref().is_some_and(|watch| watch.add_file(file))) {
            self.is_stale |= file.metadata().and_then(|file| file.modified()).is_ok_and(|modified| modified > since);
            self.other_inputs.insert(file);
        }
    }
}

pub struct Builds {
    crates: RefCell<BTreeMap<PathBuf, Crate>>,
    /// Notices a plugin that is made in the project while that is open.
    plugins_folder: RefCell<Option<Watch>>,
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
        let (crates, plugins_folder) = Default::default();
        Self { crates, plugins_folder, toolchain, watcher, plugins, project, known_projects, log }
    }

    pub(crate) fn toolchain(&self) -> Result<&Arc<dyn Toolchain>> {
        self.toolchain.as_ref().ok_or_else(|| failure!("this program cannot build plugins"))
    }

    /// Builds a plugin and loads it. A window does so in the background, and again at each save.
    pub fn develop(&self, folder: &Path, in_project: bool) -> Result<()> {
        if let Some(PluginSource::Script(_)) = PluginSource::of(folder) {
            let folder = if in_project { folder.into() } else { real_path(folder).map_err(at(folder))? };
            let source = Crate { in_project, library: Some(folder.clone()), ..Crate::default() };
            self.crates.borrow_mut().insert(folder.clone(), source);
            return self.plugins.load_if_changed(&folder);
        }
        let (folder, toolchain) = (real_path(folder).map_err(at(folder))?, self.toolchain()?);
        let watch = self.watcher.as_ref().map(|watcher| watcher.watch(QUIET));
        let (is_stale, watched) = (watch.is_some(), watch.as_ref().map(|watch| toolchain.watch(&folder, watch)));
        self.crates.borrow_mut().insert(folder.clone(), Crate { in_project, is_stale, watch, ..Crate::default() });
        self.log.repaint();
        watched.unwrap_or_else(|| self.finish_build(&folder, toolchain.build(&folder, &self.log, None).library))
    }

    /// The library that the plugin in this folder was last built into.
    pub fn library_of(&self, folder: &Path) -> Option<PathBuf> {
        let crates = self.crates.borrow();
        crates.get(folder).or_else(|| crates.get(&real_path(folder).ok()?))?.library.clone()
    }

    /// The folders of the plugins that have never been built without an error.
    pub fn unbuilt(&self) -> Vec<PathBuf> {
        self.crates
            .borrow()
            .iter()
            .filter(|(_, source)| source.library.is_none())
            .map(|(folder, _)| folder.clone())
            .collect()
    }

    /// Builds a plugin for a game, and returns its library.
    pub fn release(&self, folder: &Path) -> Result<PathBuf> {
        self.toolchain()?.release(folder, &self.log)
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
        if self.plugins_folder.borrow().as_ref().is_some_and(|watch| !watch.take_changed().is_empty()) {
            self.develop_new_plugins();
        }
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
            source.is_stale |=
                changed.iter().any(|it| toolchain.is_input(folder, it) || source.other_inputs.contains(it));
            if let Some((built, since)) =
                source.build.as_ref().and_then(|it| Some((it.outcome.try_recv().ok()?, it.started)))
            {
                source.follow(built.inputs.into_iter().filter(|file| !toolchain.is_input(folder, file)), since);
                finished.push((folder.clone(), built.library));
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
        let (log, shown, started) = (self.log.clone(), progress.clone(), SystemTime::now());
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
        Build { started, outcome, progress }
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
    fn project_plugins(&self) -> Vec<PathBuf> {
        self.project.read(Project::plugin_folders).unwrap_or_default()
    }

    fn is_project_untrusted(&self) -> bool {
        self.project.folder().is_some_and(|folder| !self.known_projects.is_trusted(&folder))
    }

    /// The names of the project's plugins, if the user has not trusted it.
    pub fn untrusted_plugins(&self) -> Vec<String> {
        let crates = if self.is_project_untrusted() { self.project_plugins() } else { Vec::new() };
        crates.iter().map(|folder| file_name(folder)).collect()
    }

    /// The plugins that the project names and that are neither loaded nor its own.
    pub fn missing_plugins(&self) -> Vec<String> {
        let own: Vec<String> = self.project_plugins().iter().map(|folder| file_name(folder)).collect();
        let named = self.project.read(|project| project.file.plugins.clone()).unwrap_or_default();
        named.into_iter().filter(|id| !self.plugins.is_loaded(id) && !own.contains(id)).collect()
    }

    /// Loads the project's files that loaders make into plugins. One that is not there yet is loaded when it appears.
    fn load_project_files(&self) {
        let Some(project) = self.project.folder() else { return };
        for file in self.plugins.project_files().into_iter().map(|name| project.join(name)) {
            let source = Crate { in_project: true, library: Some(file.clone()), ..Crate::default() };
            if self.crates.borrow_mut().insert(file.clone(), source).is_none() {
                self.log.report(if file.is_file() {
                    self.plugins.load(&file).map(drop)
                } else {
                    self.plugins.files.follow(&file)
                });
            }
        }
    }

    pub fn build_project_plugins(&self) {
        self.load_project_files();
        let untrusted = self.untrusted_plugins().join(", ");
        if !untrusted.is_empty() {
            let text =
                format!("this project's plugins ({untrusted}) are not loaded until you trust it, or pass --trust");
            return self.log.warn("plugins", text);
        }
        self.develop_new_plugins();
        for id in self.missing_plugins() {
            self.log.warn("plugins", format_args!("this project needs the plugin {id:?}, which is not installed"));
        }
    }

    /// Builds and loads the project's plugins that are not known yet, and watches for more.
    fn develop_new_plugins(&self) {
        let Some(all) = self.project.read(Project::plugins_folder).filter(|_| !self.is_project_untrusted()) else {
            return;
        };
        if let Some(watcher) = &self.watcher {
            let mut watch = self.plugins_folder.borrow_mut();
            let watch = watch.get_or_insert_with(|| watcher.watch(NEW_PLUGIN_QUIET));
            // Git drops an empty folder, which is then made along with the first plugin.
            self.log.report(if all.is_dir() {
                watch.add_tree(&all)
            } else {
                watch.add_folder(all.parent().unwrap_or(&all))
            });
        }
        for folder in self.project_plugins() {
            let is_known = |path: &PathBuf| self.crates.borrow().get(path).is_some_and(|known| known.in_project);
            let is_new = !is_known(&folder) && !real_path(&folder).is_ok_and(|real| is_known(&real));
            if is_new && !self.plugins.options.without.contains(&file_name(&folder)) {
                self.log.report(self.develop(&folder, true));
            }
        }
    }

    pub(crate) fn forget_project_plugins(&self) {
        self.plugins_folder.take();
        let gone: Vec<_> = self.crates.borrow_mut().extract_if(.., |_, source| source.in_project).collect();
        self.plugins.forget(&Vec::from_iter(gone.into_iter().filter_map(|(_, source)| source.library)));
    }

    /// Makes a plugin in the project, starts building it, and returns its folder.
    pub(crate) fn new_project_plugin(&self, name: &str, language: &str) -> Result<PathBuf> {
        check_id(name)?;
        let Some(folder) = self.project.read(|project| project.plugins_folder().join(name)) else {
            bail!("open a project first: a new plugin goes in its plugins folder");
        };
        // The build would use the project's copy of the SDK, and its settings for cargo.
        if self.is_project_untrusted() {
            bail!("building in this project may run its code: first choose File > Trust Project");
        }
        self.toolchain()?.create(&folder, language)?;
        self.develop(&folder, true).map(|()| folder)
    }
}
