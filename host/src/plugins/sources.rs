//! Keeps plugins current with where they come from: a changed library is reloaded, and a changed
//! crate is rebuilt first.

use super::watcher::Watcher;
use super::{cargo, template};
use crate::editor::Editor;
use crate::editor::log::WARNING;
use crate::files::project::Project;
use crate::files::stamp::Stamp;
use crate::files::{at, file_name};
use crate::platform::real_path;
use mortise_value::{Result, bail, failure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};

struct Build {
    outcome: mpsc::Receiver<Result<PathBuf>>,
    progress: Arc<Mutex<String>>,
}

#[derive(Default)]
struct Crate {
    in_project: bool,
    /// Its source has changed since its latest build began.
    stale: bool,
    build: Option<Build>,
    library: Option<PathBuf>,
}

#[derive(Default)]
pub struct Sources {
    watcher: Option<Watcher>,
    /// Each library that has been loaded or tried, and its plugin's id if it gave one.
    libraries: BTreeMap<PathBuf, (Option<Stamp>, Option<String>)>,
    crates: BTreeMap<PathBuf, Crate>,
}

impl Editor {
    fn watch(&self, folder: &Path, deep: bool) -> Result<()> {
        if !self.has_window() || !folder.is_dir() {
            return Ok(());
        }
        let slot = &mut self.plugins.sources.borrow_mut().watcher;
        let watcher = slot.take().map_or_else(|| Watcher::new(self.log.clone()), Ok)?;
        slot.insert(watcher)
            .watch(folder, deep)
            .map_err(|error| failure!("changes in {} will go unnoticed: {error}", folder.display()))
    }

    pub(super) fn watch_library(&self, path: &Path) {
        self.plugins.sources.borrow_mut().libraries.entry(path.into()).or_default().0 = Stamp::by_time(path);
        self.report(path.parent().map_or(Ok(()), |folder| self.watch(folder, false)));
    }

    pub(super) fn note_library_id(&self, path: &Path, id: &str) {
        self.plugins.sources.borrow_mut().libraries.entry(path.into()).or_default().1 = Some(id.into());
    }

    pub(super) fn library_id(&self, path: &Path) -> Option<String> {
        self.plugins.sources.borrow().libraries.get(path)?.1.clone()
    }

    /// Builds a plugin crate and loads it. A window does so in the background, and again at each save.
    pub fn develop(&self, folder: &Path, in_project: bool) -> Result<()> {
        let folder = real_path(folder).map_err(at(folder))?;
        let watch = self.has_window();
        self.plugins
            .sources
            .borrow_mut()
            .crates
            .insert(folder.clone(), Crate { in_project, stale: watch, ..Crate::default() });
        if !watch {
            return self.finish_build(&folder, cargo::build(&folder, &self.log, &mut cargo::print_progress));
        }
        self.log.repaint();
        self.watch(&folder, false).and(self.watch(&folder.join("src"), true))
    }

    /// The open project's plugin crates, if it has some that the user has not trusted.
    pub(crate) fn untrusted_crates(&self) -> Vec<String> {
        let project = self.project.borrow().clone().filter(|project| !self.is_trusted(&project.folder));
        project.iter().flat_map(|project| project.plugin_crates()).map(|folder| file_name(&folder)).collect()
    }

    pub(crate) fn build_project_plugins(&self) {
        let (Some(project), untrusted) = (self.project.borrow().clone(), self.untrusted_crates()) else { return };
        if !untrusted.is_empty() {
            let text = format!(
                "this project's plugins ({}) are not loaded until you trust it, or pass --trust",
                untrusted.join(", ")
            );
            return self.log.write(WARNING, "plugins", text);
        }
        for folder in
            project.plugin_crates().iter().filter(|folder| !self.plugins.selection.without.contains(&file_name(folder)))
        {
            self.report(self.develop(folder, true));
        }
        for id in self.missing_plugins() {
            self.log.write(
                WARNING,
                "plugins",
                format_args!("this project needs the plugin {id:?}, which is not installed"),
            );
        }
    }

    /// The plugins that the project names and that are neither loaded nor its own.
    pub(crate) fn missing_plugins(&self) -> Vec<String> {
        let Some(project) = self.project.borrow().clone() else { return Vec::new() };
        let own: Vec<String> = project.plugin_crates().iter().map(|folder| file_name(folder)).collect();
        project.file.plugins.into_iter().filter(|id| !self.has_plugin(id) && !own.contains(id)).collect()
    }

    pub(crate) fn forget_project_plugins(&self) {
        let gone =
            self.plugins.sources.borrow_mut().crates.extract_if(.., |_, source| source.in_project).collect::<Vec<_>>();
        self.forget_plugins(&gone.into_iter().filter_map(|(_, source)| source.library).collect::<Vec<_>>());
    }

    /// Makes a plugin crate in the open project, starts building it, and gives its folder.
    pub(crate) fn new_project_plugin(&self, name: &str) -> Result<String> {
        super::library::check_id(name)?;
        let folder = self.project.borrow().as_ref().map(Project::plugins_folder);
        let folder = folder.ok_or_else(|| failure!("open a project first: a new plugin goes in its plugins folder"))?;
        // The build would use the project's copy of the SDK, and its settings for cargo.
        if self.project_folder().is_some_and(|project| !self.is_trusted(&project)) {
            bail!("building in this project may run its code: first choose File > Trust Project");
        }
        let folder = folder.join(name);
        template::create(&self.resources, &folder)?;
        self.develop(&folder, true).map(|()| folder.to_string_lossy().into_owned())
    }

    /// Where a file that a plugin names is, if the editor built that plugin.
    pub(crate) fn plugin_source(&self, plugin: &str, file: &str) -> String {
        let sources = self.plugins.sources.borrow();
        let id = |source: &Crate| sources.libraries.get(source.library.as_ref()?)?.1.as_deref();
        let own =
            sources.crates.iter().filter(|(_, source)| id(source) == Some(plugin)).map(|(folder, _)| folder.as_path());
        let found = own.chain([self.resources.root()]).map(|folder| folder.join(file)).find(|path| path.is_file());
        found.map_or(file.into(), |path| path.to_string_lossy().into_owned())
    }

    /// What is being built, for the status bar.
    pub fn builds(&self) -> Vec<String> {
        let line = |(folder, source): (&PathBuf, &Crate)| {
            let progress = source
                .build
                .as_ref()
                .map(|build| build.progress.lock().expect("nothing panics under this lock").clone());
            (source.stale || progress.is_some())
                .then(|| format!("Building {} {}", file_name(folder), progress.unwrap_or_default()))
        };
        self.plugins.sources.borrow().crates.iter().filter_map(line).collect()
    }

    fn start_build(&self, folder: PathBuf) -> Build {
        let ((sender, outcome), progress) = (mpsc::channel(), Arc::<Mutex<String>>::default());
        let (log, shown) = (self.log.clone(), progress.clone());
        std::thread::spawn(move || {
            let built = cargo::build(&folder, &log, &mut |step| {
                *shown.lock().expect("nothing panics under this lock") = format!("({step})");
                log.repaint();
            });
            if sender.send(built).is_ok() {
                log.repaint();
            }
        });
        self.prepare_probe();
        Build { outcome, progress }
    }

    fn finish_build(&self, folder: &Path, built: Result<PathBuf>) -> Result<()> {
        let library = built?;
        self.plugins.sources.borrow_mut().crates.entry(folder.into()).or_default().library = Some(library.clone());
        if self.is_outdated(&library) { self.load_plugin(&library).map(drop) } else { Ok(()) }
    }

    fn is_outdated(&self, library: &Path) -> bool {
        let (known, now) = (self.plugins.sources.borrow().libraries.get(library).cloned(), Stamp::by_time(library));
        // A deleted library stays loaded: the compiler is about to write it again.
        now.is_some() && known.is_none_or(|(then, id)| then != now && self.follows_library(library, id.as_deref()))
    }

    /// Starts the builds that are due, and loads what has been built or has changed.
    pub(crate) fn take_in_builds(&self) {
        let mut sources = self.plugins.sources.borrow_mut();
        let changed = sources.watcher.as_ref().map(Watcher::take_changed).unwrap_or_default();
        let mut finished = Vec::new();
        for (folder, source) in &mut sources.crates {
            let is_source = |path: &PathBuf| {
                let hidden = file_name(path).starts_with(['.', '#']) || file_name(path).ends_with('~');
                (path.starts_with(folder.join("src")) && !hidden)
                    || ["Cargo.toml", "build.rs"].iter().any(|name| *path == folder.join(name))
            };
            source.stale |= changed.iter().any(is_source);
            if let Some(built) = source.build.as_ref().and_then(|build| build.outcome.try_recv().ok()) {
                finished.push((folder.clone(), built));
                source.build = None;
            }
            if source.stale && source.build.is_none() {
                (source.stale, source.build) = (false, Some(self.start_build(folder.clone())));
            }
        }
        let building = |path: &PathBuf| {
            sources.crates.values().any(|source| source.build.is_some() && source.library.as_ref() == Some(path))
        };
        let libraries: Vec<PathBuf> =
            changed.into_iter().filter(|path| sources.libraries.contains_key(path) && !building(path)).collect();
        drop(sources);
        finished.into_iter().for_each(|(folder, built)| self.report(self.finish_build(&folder, built)));
        libraries
            .iter()
            .filter(|path| self.is_outdated(path))
            .for_each(|path| self.report(self.load_plugin(path).map(drop)));
    }
}
