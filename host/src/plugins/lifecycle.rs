//! Putting a staged library in place, and taking one out. A version that is refused for any reason
//! leaves the one before it running.

use super::library::{Library, Refusal};
use super::{Entry, package};
use crate::editor::Editor;
use crate::editor::log::INFO;
use mortise_value::records::point;
use mortise_value::{Result, Value, bail, encode, failure};
use std::path::{Path, PathBuf};
use std::sync::Arc;

impl Editor {
    /// Loads the built-in plugins, then the installed ones, then those that were asked for by path.
    /// A later one takes the place of an earlier one with its id.
    pub(crate) fn load_selected_plugins(&self) {
        let paths = self.users_plugins().map(|(_, path)| path).chain(self.plugins.selection.libraries.clone());
        paths.for_each(|path| self.report(self.offer(&path).map(drop)));
        self.install_waiting();
        for id in self.ids_where(|entry| entry.waiting.is_some()) {
            self.log.error("plugins", self.entry(&id, |entry| entry.problem.clone()).unwrap_or_default());
        }
    }

    /// The built-in plugins and then the installed ones, less those that are left out.
    fn users_plugins(&self) -> impl Iterator<Item = (String, PathBuf)> {
        let built_in = self.resources.built_ins().map(|(id, path)| (id.into(), path));
        built_in.chain(package::installed(&self.home)).filter(|(id, _)| !self.plugins.selection.without.contains(id))
    }

    /// Fails if a library that was asked for by path has been refused. The log has said why.
    pub(crate) fn check_named_plugins(&self) -> Result<()> {
        // One may be waiting for a plugin that is still being built, or is held back.
        let is_fine = |entry: &mut Entry| entry.problem.is_empty() || entry.waiting.is_some();
        let is_settled = self.builds().is_empty() && self.plugins.held_back.borrow().is_empty();
        for path in &self.plugins.selection.libraries {
            let id = self.library_id(&std::path::absolute(path)?).unwrap_or_default();
            if self.entry(&id, |entry| if is_settled { entry.problem.is_empty() } else { is_fine(entry) }) != Ok(true) {
                bail!("--plugin {} was refused", path.display());
            }
        }
        Ok(())
    }

    /// Loads a library, in place of any plugin with its id, and gives that id.
    pub fn load_plugin(&self, path: &Path) -> Result<String> {
        let id = self.check_not_lent().and_then(|()| self.offer(path))?;
        self.install_waiting();
        match self.plugins.entries.borrow().get(&id).map(|entry| &entry.problem) {
            Some(problem) if !problem.is_empty() => bail!("{problem}"),
            _ => Ok(id),
        }
    }

    pub(super) fn ids_where(&self, wanted: impl Fn(&Entry) -> bool) -> Vec<String> {
        self.plugins.entries.borrow().iter().filter(|(_, entry)| wanted(entry)).map(|(id, _)| id.clone()).collect()
    }

    pub(super) fn entry<T>(&self, id: &str, work: impl FnOnce(&mut Entry) -> T) -> Result<T> {
        self.plugins.entries.borrow_mut().get_mut(id).map(work).ok_or_else(|| failure!("there is no plugin {id:?}"))
    }

    pub(crate) fn reload_plugin(&self, id: &str) -> Result<()> {
        self.load_plugin(&self.entry(id, |entry| entry.path.clone())?).map(drop)
    }

    pub(crate) fn enable_plugin(&self, id: &str, enable: bool) -> Result<()> {
        self.check_not_lent()?;
        let needs =
            |entry: &Entry| entry.running.iter().flat_map(Library::requirements).any(|required| required.plugin == id);
        if let Some((needy, _)) = self.plugins.entries.borrow().iter().find(|(_, entry)| !enable && needs(entry)) {
            bail!("plugin {id:?} cannot be disabled: {needy:?} needs it");
        }
        self.plugins.held_back.borrow_mut().retain(|suspect| !enable || suspect.plugin != id);
        match self.entry(id, |entry| std::mem::replace(&mut entry.disabled, !enable))? {
            true if enable => return self.reload_plugin(id),
            false if !enable => self.swap(id, None),
            _ => {}
        }
        Ok(())
    }

    /// Lets a plugin that was held back load, now or once it is built.
    pub(crate) fn release_plugin(&self, id: &str) -> Result<()> {
        self.plugins.held_back.borrow_mut().retain(|suspect| suspect.plugin != id);
        if self.entry(id, |_| ()).is_ok() { self.enable_plugin(id, true) } else { Ok(()) }
    }

    /// Takes out the plugins that came from these libraries, and brings back those they replaced.
    pub(super) fn forget_plugins(&self, libraries: &[PathBuf]) {
        for id in self.ids_where(|entry| libraries.contains(&entry.path)) {
            self.swap(&id, None);
            self.plugins.entries.borrow_mut().shift_remove(&id);
            if let Some((_, replaced)) = self.users_plugins().filter(|(other, _)| *other == id).last() {
                self.report(self.load_plugin(&replaced).map(drop));
            }
        }
    }

    /// Whether a change to this file should be loaded: not if another library has taken its place.
    pub(super) fn follows_library(&self, path: &Path, id: Option<&str>) -> bool {
        id.is_none_or(|id| {
            self.plugins.entries.borrow().get(id).is_some_and(|entry| entry.offered == path && !entry.disabled)
        })
    }

    /// Stages a library and has it wait for its turn.
    fn offer(&self, path: &Path) -> Result<String> {
        let path = std::path::absolute(path)?;
        self.watch_library(&path);
        let ((id, version), staged) = match self.stage(&path) {
            Ok(library) => ((library.owner.id.clone(), library.version.clone()), Ok(library)),
            Err(Refusal { plugin: Some(plugin), error }) => (plugin, Err(error)),
            Err(Refusal { plugin: None, error }) => return Err(error),
        };
        self.note_library_id(&path, &id);
        let mut entries = self.plugins.entries.borrow_mut();
        let blank = Entry {
            version,
            path: path.clone(),
            offered: PathBuf::new(),
            running: None,
            waiting: None,
            disabled: false,
            problem: String::new(),
        };
        let entry = entries.entry(id.clone()).or_insert(blank);
        entry.offered = path;
        let library = staged.inspect_err(|error| entry.problem = error.to_string())?;
        entry.disabled = self.plugins.held_back.borrow().iter().any(|suspect| suspect.plugin == id);
        if entry.disabled {
            entry.path = library.path
        } else {
            entry.waiting = Some(library)
        }
        Ok(id)
    }

    /// Replaces all that one version of a plugin registered with what another did, or with nothing.
    pub(super) fn swap(&self, id: &str, new: Option<Library>) {
        let at = |point: &'static str| {
            self.registry.borrow().all_at(point).into_iter().filter(move |extension| extension.plugin() == id)
        };
        for hook in at(point::UNLOAD) {
            if hook.stopped().is_none() {
                self.notify(&hook, &());
            } else {
                // It must still stop its threads, but whatever else it does is not kept.
                let _ = self.transaction("", || {
                    self.invoke(&hook, &encode(&Value::None)).and::<()>(Err(failure!("set aside")))
                });
            }
        }
        at(point::STATE).for_each(|state| self.collect_state(&state));

        let version = new.as_ref().map(|library| library.version.clone());
        let Ok(old) = self.entry(id, |entry| {
            if let Some(new) = &new {
                (entry.version, entry.path) = (new.version.clone(), new.path.clone());
            }
            std::mem::replace(&mut entry.running, new)
        }) else {
            return;
        };
        old.iter().for_each(|old| self.gpu.revoke(old.owner.serial));
        if version.is_none() {
            self.withdraw_derived(id);
            self.end_copies_of(id);
        }
        // The replacements for built-ins are entered once more at the end, so that they win any id that is shared.
        let mut extensions = self.plugins.extensions();
        for library in self.plugins.entries.borrow().values().flat_map(|entry| &entry.running) {
            if self.is_as_shipped(library) == Some(false) {
                extensions.extend(library.extensions.iter().cloned());
            }
        }
        self.registry.borrow_mut().rebuild(extensions.into_iter());
        let migrated = self.adopt_types();
        if old.is_some() || !migrated.is_empty() {
            let done = match (&old, version) {
                (_, None) => format!("unloaded {id}"),
                (None, Some(version)) => format!("loaded {id} {version}"),
                (Some(_), Some(version)) => format!("reloaded {id} {version}"),
            };
            let migrated = if migrated.is_empty() {
                "nothing to migrate".into()
            } else {
                format!("migrated {}", migrated.join(", "))
            };
            self.log.write(INFO, "plugins", format_args!("{done}: {migrated}"));
        }
        self.note_asset_schemas();
        at(point::FILES_CHANGED).for_each(|hook| hook.files_seen.set(self.file_history.log_end()));
        self.call_all(point::PLUGINS_CHANGED, &());
        at(point::LOAD).for_each(|hook| self.notify(&hook, &()));
        self.settle();
        self.log.repaint();
    }

    /// Carries every document over to the schemas that are registered now.
    pub(super) fn adopt_types(&self) -> Vec<String> {
        let components = self.extensions(point::COMPONENT);
        let mut documents = self.documents.borrow_mut();
        let types = Arc::new(documents.types.succeeding(components.iter().map(|component| component.info())));
        documents.types = types.clone();
        documents
            .each_mut()
            .flat_map(|document| document.set_types(types.clone()))
            .map(|migrated| migrated.to_string())
            .collect()
    }
}
