//! The list of plugins that the editor knows of, and which version of each is running.

use super::loader::{Library, Refusal};
use super::private_copy::PrivateCopy;
use super::{Culprit, LibraryFiles, Loader, PluginRoster, Swapper, requirements};
use crate::log::Log;
use crate::registry::Extension;
use crate::resources::Resources;
use indexmap::IndexMap;
use mortise_files::crash::{Suspect, restart};
use mortise_files::disk::{self, file_name, path_text};
use mortise_files::home::Home;
use mortise_files::journal::crashes;
use mortise_files::plugin_source::{self, PluginSource};
use mortise_value::interface::Signature;
use mortise_value::records::{PluginInfo, point};
use mortise_value::{Result, bail, failure};
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

/// Which plugins to load, and how.
#[derive(Clone, Default)]
pub struct Options {
    /// Libraries and folders of scripts to load besides the built-in and installed ones, or in their place.
    pub libraries: Vec<PathBuf>,
    /// Ids to leave out.
    pub without: Vec<String>,
    /// Load the project's own plugins, whether or not the user has trusted it.
    pub trust: bool,
    /// A user is at a real window. Crates are then built in the background, files are watched, and the view is saved.
    pub has_window: bool,
    /// The builds that crashed the editor whose place this one takes.
    pub culprits: Vec<Culprit>,
}

/// A plugin that the editor knows of, running or not.
#[derive(Default)]
struct Entry {
    version: String,
    path: PathBuf,
    /// The latest library that had its id, which is the one to follow even if it was refused.
    offered: PathBuf,
    running: Option<Library>,
    /// A version whose requirements are not met yet.
    waiting: Option<Library>,
    disabled: bool,
    /// Why its latest version is not the one that runs.
    problem: String,
}

pub struct Plugins {
    /// In load order.
    entries: RefCell<IndexMap<String, Entry>>,
    /// Plugins that were running at a crash. They stay disabled until the user enables them.
    held_back: RefCell<Vec<Suspect>>,
    /// Builds that have just crashed the window. Each stays out until it is rebuilt, or the user asks for it.
    culprits: RefCell<Vec<Culprit>>,
    pub(super) options: Options,
    pub(crate) loader: Loader,
    pub(super) files: LibraryFiles,
    swapper: Swapper,
    home: Home,
    resources: Arc<Resources>,
    log: Arc<Log>,
}

/// What there is to know about them.
impl Plugins {
    pub(crate) fn new(
        options: Options,
        loader: Loader,
        files: LibraryFiles,
        swapper: Swapper,
        home: &Home,
        resources: Arc<Resources>,
    ) -> Self {
        let ((entries, held_back), log) = (Default::default(), swapper.log.clone());
        let culprits = options.culprits.clone().into();
        Self { entries, held_back, culprits, options, loader, files, swapper, home: home.clone(), resources, log }
    }

    pub fn list(&self) -> Vec<PluginInfo> {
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
                assets: entry.running.as_ref().and_then(|it| it.assets.as_deref()).map(path_text).unwrap_or_default(),
                state: state.into(),
                problem: stopped.filter(|_| entry.problem.is_empty()).unwrap_or_else(|| entry.problem.clone()),
                registered: own.map(|extension| (extension.point.clone(), extension.id.clone())).collect(),
                frame_time: entry.running.as_ref().map_or(0.0, |library| library.owner.frame_time.get().as_secs_f64()),
            }
        };
        self.entries.borrow().iter().map(info).collect()
    }

    /// Whether a version of this plugin is in place, even if it is set aside.
    pub fn is_loaded(&self, id: &str) -> bool {
        self.entries.borrow().get(id).is_some_and(|entry| entry.running.is_some())
    }

    /// The names of the files of a project that loaders make into plugins.
    pub fn project_files(&self) -> Vec<String> {
        super::scripted::project_files(&self.swapper.registry)
    }

    pub fn is_built_in(&self, id: &str) -> bool {
        self.resources.built_in(id).is_some()
    }

    /// The services and extension points that the running plugins declare. One may be listed several times.
    pub fn declared(&self) -> Vec<Signature> {
        let entries = self.entries.borrow();
        entries
            .values()
            .flat_map(|entry| &entry.running)
            .flat_map(|library| library.interfaces.declared.values().cloned())
            .collect()
    }

    /// The ids of the plugins that a running one needs.
    pub fn required_by(&self, id: &str) -> Vec<String> {
        let entries = self.entries.borrow();
        entries
            .get(id)
            .into_iter()
            .flat_map(|entry| &entry.running)
            .flat_map(requirements::of)
            .map(|it| it.plugin)
            .collect()
    }

    /// Each plugin that is waiting, with the id of one that it needs and that is not loaded.
    pub fn unmet_requirements(&self) -> Vec<(String, String)> {
        let entries = self.entries.borrow();
        let waiting = entries.values().flat_map(|entry| &entry.waiting);
        let needs = waiting.flat_map(|it| requirements::of(it).map(|needed| (it.owner.id.clone(), needed.plugin)));
        needs.filter(|(_, needed)| !self.is_loaded(needed)).collect()
    }

    /// Changes whenever a plugin comes, goes or is replaced.
    pub(crate) fn generation(&self) -> u64 {
        self.swapper.registry.generation()
    }

    pub(crate) fn roster(&self) -> PluginRoster {
        let entries = self.entries.borrow();
        let libraries = entries.values().flat_map(|entry| &entry.running).map(|library| library.path.clone());
        let running = libraries.map(|path| (path.clone(), self.files.get(&path).source)).collect();
        PluginRoster {
            running,
            disabled: self.ids_where(|entry| entry.disabled),
            culprits: self.culprits.borrow().clone(),
        }
    }

    pub fn held_back(&self) -> Vec<Suspect> {
        self.held_back.borrow().clone()
    }

    /// Fails if a library that was asked for by path has been refused. The log has said why.
    pub(super) fn check_named(&self, is_building: bool) -> Result<()> {
        // One may be waiting for a plugin that is still being built, or is held back.
        let may_wait = is_building || !self.held_back.borrow().is_empty();
        for path in &self.options.libraries {
            let id = self.files.get(&whole_path(path)?).plugin.unwrap_or_default();
            if self.entry(&id, |entry| entry.problem.is_empty() || (may_wait && entry.waiting.is_some())) != Ok(true) {
                bail!("--plugin {} was refused", path.display());
            }
        }
        Ok(())
    }

    /// Starts counting each plugin's time for a new frame.
    pub(crate) fn end_frame(&self) {
        for library in self.entries.borrow().values().flat_map(|entry| &entry.running) {
            library.owner.frame_time.set(library.owner.time.take());
        }
    }

    fn ids_where(&self, wanted: impl Fn(&Entry) -> bool) -> Vec<String> {
        self.entries.borrow().iter().filter(|(_, entry)| wanted(entry)).map(|(id, _)| id.clone()).collect()
    }

    fn entry<T>(&self, id: &str, work: impl FnOnce(&mut Entry) -> T) -> Result<T> {
        self.entries.borrow_mut().get_mut(id).map(work).ok_or_else(|| failure!("there is no plugin {id:?}"))
    }

    /// The built-in plugins and then the installed ones, apart from those that are left out.
    fn usual(&self) -> impl Iterator<Item = (String, PathBuf)> {
        let built_in = self.resources.built_ins().map(|(id, path)| (id.into(), path));
        built_in.chain(self.home.installed_plugins()).filter(|(id, _)| !self.options.without.contains(id))
    }
}

/// Loading and unloading them.
impl Plugins {
    /// Names the plugins that were running when earlier editors ended. A window holds them back until it has asked.
    pub(crate) fn hold_back_suspects(&self) {
        for suspect in crashes::take_suspects(&self.home.recovery(), self.options.has_window) {
            self.log.warn("plugins", format_args!("{suspect}; --without {} leaves it out", suspect.plugin));
            self.held_back.borrow_mut().extend(self.options.has_window.then_some(suspect));
        }
    }

    /// Loads the built-in plugins, then the installed ones, then those that were asked for by path. A later one takes
    /// the place of an earlier one with its id.
    pub(crate) fn load_chosen(&self) {
        self.offer_all(&Vec::from_iter(self.usual().map(|(_, path)| path).chain(self.options.libraries.clone())));
        for id in self.ids_where(|entry| entry.waiting.is_some()) {
            self.log.error("plugins", self.entry(&id, |entry| entry.problem.clone()).unwrap_or_default());
        }
    }

    /// Libraries go in first, since a folder of scripts needs its loader to be running.
    fn offer_all(&self, paths: &[PathBuf]) {
        paths.iter().filter(|path| !path.is_dir()).for_each(|path| self.log.report(self.offer(path).map(drop)));
        self.install_waiting();
        for (index, folder) in paths.iter().enumerate().filter(|(_, path)| path.is_dir()) {
            let id_of = |path: &PathBuf| self.files.get(&whole_path(path).ok()?).plugin;
            if !paths[index + 1..].iter().any(|later| id_of(later) == Some(file_name(folder))) {
                self.log.report(self.offer(folder).map(drop));
            }
        }
        self.install_waiting();
    }

    /// Loads a library or a folder of scripts in place of any plugin with its id, and returns that id.
    pub fn load(&self, path: &Path) -> Result<String> {
        let whole = whole_path(path)?;
        if self.culprits.borrow_mut().extract_if(.., |culprit| culprit.build.library == whole).count() > 0 {
            restart::note_user_action();
        }
        let id = self.swapper.scenes.check_not_lent().and_then(|()| self.offer(path))?;
        self.install_waiting();
        match self.entries.borrow().get(&id).map(|entry| &entry.problem) {
            Some(problem) if !problem.is_empty() => bail!("{problem}"),
            _ => Ok(id),
        }
    }

    /// Loads the plugins that a crashed editor had, without waiting for their crates to be built again.
    pub(crate) fn restore(&self, roster: &PluginRoster) {
        let culprits = roster.culprits.iter().map(|culprit| (culprit.build.library.clone(), None));
        let mut missing = Vec::new();
        for (path, source) in roster.running.iter().cloned().chain(culprits) {
            if self.files.get(&path).stamp.is_none() && !missing.contains(&path) {
                self.files.update(&path, |file| file.source = source);
                missing.push(path);
            }
        }
        self.offer_all(&missing);
        // One that another needs can be disabled only after that one.
        for id in roster.disabled.iter().rev().filter(|id| self.is_loaded(id)) {
            self.log.report(self.set_enabled(id, false));
        }
    }

    /// Loads a library that the watcher or a build has reported, unless it is still the one that was loaded.
    pub(super) fn load_if_changed(&self, path: &Path) -> Result<()> {
        let (known, now) = (self.files.get(path), plugin_source::stamp(path));
        // Another library may have taken its place since.
        let is_followed = |id: String| self.entry(&id, |entry| entry.offered == path && !entry.disabled) == Ok(true);
        // A deleted library stays loaded: the compiler is about to write it again.
        if now.is_some() && now != known.stamp && known.plugin.is_none_or(is_followed) {
            self.load(path)?;
        }
        Ok(())
    }

    /// Loads a library as the only plugin, whatever it requires. A child process does this to see whether it crashes.
    pub fn load_alone(&self, library: &Path) {
        if let Ok(library) = self.loader.stage_copy(library, &PrivateCopy::at(library), Vec::new()) {
            self.swapper.register(library.extensions);
            self.swapper.transactions.notify_all(point::LOAD, &());
        }
    }

    pub fn reload(&self, id: &str) -> Result<()> {
        self.load(&self.entry(id, |entry| entry.path.clone())?).map(drop)
    }

    pub(crate) fn set_enabled(&self, id: &str, enable: bool) -> Result<()> {
        self.swapper.scenes.check_not_lent()?;
        let needs =
            |entry: &Entry| entry.running.iter().flat_map(requirements::of).any(|required| required.plugin == id);
        if let Some(needy) = self.ids_where(needs).first().filter(|_| !enable) {
            bail!("plugin {id:?} cannot be disabled: {needy:?} needs it");
        }
        self.held_back.borrow_mut().retain(|suspect| !enable || suspect.plugin != id);
        match self.entry(id, |entry| std::mem::replace(&mut entry.disabled, !enable))? {
            true if enable => return self.reload(id),
            false if !enable => self.swap(id, None),
            _ => {}
        }
        Ok(())
    }

    /// Lets a plugin that was held back load, now or once it is built.
    pub fn release(&self, id: &str) -> Result<()> {
        self.held_back.borrow_mut().retain(|suspect| suspect.plugin != id);
        if self.entry(id, |_| ()).is_ok() { self.set_enabled(id, true) } else { Ok(()) }
    }

    /// Takes out the plugins that came from these libraries, and brings back those that they replaced.
    pub(super) fn forget(&self, libraries: &[PathBuf]) {
        for id in self.ids_where(|entry| libraries.contains(&entry.path)) {
            self.swap(&id, None);
            self.entries.borrow_mut().shift_remove(&id);
            if let Some((_, replaced)) = self.usual().filter(|(other, _)| *other == id).last() {
                self.log.report(self.load(&replaced).map(drop));
            }
        }
    }

    /// Stages a library and has it wait for its turn. Returns its plugin's id.
    fn offer(&self, path: &Path) -> Result<String> {
        let path = whole_path(path)?;
        self.log.report(self.files.follow(&path));
        if let Some(Culprit { build, event }) = self.culprits.borrow().iter().rfind(|culprit| culprit.is(&path)) {
            self.files.update(&path, |file| file.plugin = Some(build.id.clone()));
            let mut entries = self.entries.borrow_mut();
            let entry =
                entries.entry(build.id.clone()).or_insert_with(|| Entry { path: path.clone(), ..Entry::default() });
            (entry.offered, entry.problem) = (path, event.clone());
            return Ok(build.id.clone());
        }
        let as_shipped = self.resources.built_ins().any(|(id, own)| own == path && !self.is_loaded(id));
        let source = self.files.get(&path).source;
        let source_folders = source.clone().into_iter().chain([self.resources.root().into()]).collect();
        let staged = match path.is_dir() || self.project_files().contains(&file_name(&path)) {
            true => self.loader.stage_folder(&path, &self.swapper.registry),
            false => self.loader.stage(&path, as_shipped, source_folders),
        };
        let ((id, version), staged) = match staged {
            Ok(library) => {
                let assets = assets_folder(&path, source);
                ((library.owner.id.clone(), library.version.clone()), Ok(Library { assets, ..library }))
            }
            Err(Refusal { plugin: Some(plugin), error }) => (plugin, Err(error)),
            Err(Refusal { plugin: None, error }) => return Err(error),
        };
        self.files.update(&path, |file| file.plugin = Some(id.clone()));
        let mut entries = self.entries.borrow_mut();
        let entry =
            entries.entry(id.clone()).or_insert_with(|| Entry { version, path: path.clone(), ..Entry::default() });
        entry.offered = path;
        let library = staged.inspect_err(|error| entry.problem = error.to_string())?;
        entry.disabled = self.held_back.borrow().iter().any(|suspect| suspect.plugin == id);
        if entry.disabled {
            entry.path = library.path;
        } else {
            entry.waiting = Some(library);
        }
        Ok(id)
    }

    /// Swaps in each waiting library whose requirements are met, until there are no more.
    fn install_waiting(&self) {
        let is_ready = |id: &String| {
            let problem =
                self.check_waiting(id).err().map(|error| format!("plugin {id:?} {error}")).unwrap_or_default();
            self.entry(id, |entry| entry.problem.clone_from(&problem)).is_ok() && problem.is_empty()
        };
        while let Some(id) = self.ids_where(|entry| entry.waiting.is_some()).into_iter().find(is_ready) {
            self.swap(&id, self.entry(&id, |entry| entry.waiting.take()).ok().flatten());
        }
    }

    /// Fails with what keeps a plugin's waiting library from being swapped in.
    fn check_waiting(&self, id: &str) -> Result<()> {
        let entries = self.entries.borrow();
        let Some(library) = &entries[id].waiting else { return Ok(()) };
        requirements::check_plugins(library, |plugin| entries.get(plugin)?.running.as_ref())?;
        // A plugin that replaces a built-in may also have ids that another built-in has, and then its own are used. So a
        // replacement for the Hierarchy can bring its own `hierarchy.delete`.
        let may_share_with = |rival: &str| {
            let rival = entries.get(rival).and_then(|entry| self.is_shipped(entry.running.as_ref()?));
            self.is_shipped(library).zip(rival).is_some_and(|(own, rival)| own != rival)
        };
        requirements::check_ids(library, &self.swapper.registry, may_share_with)?;
        requirements::check_signatures(library, library)?;
        let agrees_with = |other: &Library| {
            requirements::check_signatures(library, other).and(requirements::check_signatures(other, library))
        };
        for (_, other) in entries.iter().filter(|(other, _)| *other != id) {
            // Two plugins that change a signature together are rebuilt one after the other. The first waits for the
            // second, and then both go in.
            if other.waiting.as_ref().is_none_or(|next| agrees_with(next).is_err()) {
                other.running.iter().try_for_each(agrees_with)?;
            }
        }
        Ok(())
    }

    /// Puts a library in the place of a plugin's running version. With none, the plugin is unloaded.
    fn swap(&self, id: &str, new: Option<Library>) {
        self.swapper.stop(id);
        let version = new.as_ref().map(|library| library.version.clone());
        let replaced = self.entry(id, |entry| {
            if let Some(new) = &new {
                (entry.version, entry.path) = (new.version.clone(), new.path.clone());
            }
            std::mem::replace(&mut entry.running, new)
        });
        let Ok(old) = replaced else { return };
        self.swapper.start(id, old, version, self.extensions());
        // The scripts that the old version ran move to the new one.
        let is_run_by_it = |entry: &Entry| entry.running.as_ref().is_some_and(|it| it.loader.as_deref() == Some(id));
        for scripted in self.ids_where(is_run_by_it).into_iter().filter(|_| self.is_loaded(id)) {
            self.log
                .report(self.entry(&scripted, |entry| entry.path.clone()).and_then(|path| self.offer(&path)).map(drop));
        }
    }

    /// The extensions of the running plugins. Those of a built-in's replacement come once more at the end, so that they
    /// win any id that is shared.
    fn extensions(&self) -> Vec<Rc<Extension>> {
        let entries = self.entries.borrow();
        let running = || entries.values().flat_map(|entry| &entry.running);
        let replacements = running().filter(|library| self.is_shipped(library) == Some(false));
        running().chain(replacements).flat_map(|library| library.extensions.iter().cloned()).collect()
    }

    /// Whether a library is a built-in plugin as it was shipped. It is `None` if it does not have a built-in's id.
    fn is_shipped(&self, library: &Library) -> Option<bool> {
        self.resources.built_in(&library.owner.id).map(|shipped| shipped == library.path)
    }
}

/// A folder gives its plugin's id, so it needs its real name even if it was given as `.`.
fn whole_path(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path)?;
    Ok(if path.is_dir() && path.file_name().is_none() { disk::resolved(&path) } else { path.components().collect() })
}

/// The `assets` folder of a plugin's source or of its installed package, if it has one.
fn assets_folder(path: &Path, source: Option<PathBuf>) -> Option<PathBuf> {
    // A library that was built by hand is in `target/debug` or `target/release`.
    let is_home = |folder: &&Path| folder.join("plugin.ron").is_file() || PluginSource::of(folder).is_some();
    let found = || [0, 1, 3].into_iter().filter_map(|up| path.ancestors().nth(up)).find(is_home).map(PathBuf::from);
    Some(source.or_else(found)?.join("assets")).filter(|assets| assets.is_dir())
}
