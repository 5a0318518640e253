//! Replaces all that one version of a plugin registered with what another did, or with nothing.

use super::loader::Library;
use super::{AssetSchemas, PluginStates, PluginWatches, shared_types};
use crate::editing::{FileHistory, Transactions};
use crate::log::{INFO, Log};
use crate::registry::{Extension, Owner, Registry};
use crate::scenes::Scenes;
use crate::screen::Screen;
use mortise_value::records::point;
use mortise_value::{Data, failure};
use std::rc::Rc;
use std::sync::Arc;

pub(crate) struct Swapper {
    pub(crate) states: Rc<PluginStates>,
    pub(crate) watches: Rc<PluginWatches>,
    pub(crate) asset_schemas: Rc<AssetSchemas>,
    pub(crate) screen: Option<Rc<dyn Screen>>,
    pub(crate) registry: Rc<Registry>,
    pub(crate) scenes: Rc<Scenes>,
    pub(crate) files: Rc<FileHistory>,
    pub(crate) transactions: Rc<Transactions>,
    pub(crate) log: Arc<Log>,
}

impl Swapper {
    /// The extensions that one plugin has at a point.
    fn own(&self, plugin: &str, point: &str) -> Vec<Rc<Extension>> {
        self.registry.all_at(point).into_iter().filter(|extension| extension.plugin() == plugin).collect()
    }

    /// The first half of a swap. It lets the running version of a plugin finish, and takes its state.
    pub(super) fn stop(&self, plugin: &str) {
        for hook in self.own(plugin, point::UNLOAD) {
            if hook.stopped().is_none() {
                self.transactions.notify(point::UNLOAD, &hook, &());
            } else {
                // A plugin that is set aside must still stop its threads, but whatever else it does is not kept.
                let unload = || self.transactions.invoke(&hook, &().to_bytes()).and::<()>(Err(failure!("set aside")));
                let _ = self.transactions.run("", unload);
            }
        }
        self.own(plugin, point::STATE).iter().for_each(|state| self.states.collect(state));
    }

    /// The second half. `version` is the plugin's new version if it has one, and `extensions` are those of all plugins.
    pub(super) fn start(
        &self,
        plugin: &str,
        old: Option<Library>,
        version: Option<String>,
        extensions: Vec<Rc<Extension>>,
    ) {
        old.iter().for_each(|old| self.release(&old.owner));
        if version.is_none() {
            self.log.report(self.scenes.withdraw(plugin));
        }
        let migrated = self.register(extensions);
        if old.is_some() || !migrated.is_empty() {
            self.log.write(INFO, "plugins", summary(plugin, old.is_some(), version, &migrated));
        }
        self.asset_schemas.note(&self.registry);
        self.own(plugin, point::FILES_CHANGED).iter().for_each(|hook| hook.files_seen.set(self.files.changes.end()));
        self.transactions.notify_all(point::PLUGINS_CHANGED, &());
        self.own(plugin, point::LOAD).iter().for_each(|hook| self.transactions.notify(point::LOAD, hook, &()));
        self.transactions.settle();
        self.log.repaint();
    }

    /// Frees what the host holds for a version that has gone.
    fn release(&self, owner: &Owner) {
        self.watches.stop_all_of(owner.serial);
        self.screen.iter().for_each(|screen| screen.release_all_of(owner.serial));
    }

    /// Rebuilds the registry, and migrates every scene to its component types. Returns what was migrated.
    pub(super) fn register(&self, extensions: Vec<Rc<Extension>>) -> Vec<String> {
        self.registry.rebuild(shared_types::joined(extensions));
        self.scenes.adopt_types(self.registry.usable_at(point::COMPONENT).iter().map(|component| component.info()))
    }
}

fn summary(plugin: &str, had_old: bool, version: Option<String>, migrated: &[String]) -> String {
    let done = match version {
        None => format!("unloaded {plugin}"),
        Some(version) if had_old => format!("reloaded {plugin} {version}"),
        Some(version) => format!("loaded {plugin} {version}"),
    };
    if migrated.is_empty() {
        format!("{done}: nothing to migrate")
    } else {
        format!("{done}: migrated {}", migrated.join(", "))
    }
}
