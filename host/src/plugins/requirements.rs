//! Holds a staged library back until the plugins that it needs are there, and no other has its ids.

use super::library::Library;
use crate::editor::Editor;
use mortise_value::records::{Requirement, point};
use mortise_value::{Result, bail};

impl Library {
    pub(super) fn requirements(&self) -> impl Iterator<Item = Requirement> {
        self.extensions
            .iter()
            .filter(|extension| extension.point == point::REQUIREMENT)
            .map(|extension| extension.info())
    }
}

impl Editor {
    /// Puts in place each waiting library that can be, until no more can.
    pub(super) fn install_waiting(&self) {
        let next = || {
            self.ids_where(|entry| entry.waiting.is_some()).into_iter().find(|id| {
                let problem = self.obstacle(id).err().map(|error| format!("plugin {id:?} {error}")).unwrap_or_default();
                self.entry(id, |entry| entry.problem.clone_from(&problem)).is_ok() && problem.is_empty()
            })
        };
        while let Some(id) = next() {
            self.swap(&id, self.entry(&id, |entry| entry.waiting.take()).ok().flatten());
        }
    }

    /// Whether a library is a built-in plugin as shipped, or `None` if it does not have a built-in's id.
    pub(super) fn is_as_shipped(&self, library: &Library) -> Option<bool> {
        self.resources.built_ins().find(|(id, _)| *id == library.owner.id).map(|(_, path)| path == library.path)
    }

    /// A plugin that replaces a built-in may also have ids that another built-in has, and then its own are used. So a
    /// replacement for the Hierarchy can bring its own `hierarchy.delete`.
    fn may_share_ids(&self, library: &Library, rival: &str) -> bool {
        let entries = self.plugins.entries.borrow();
        let rival = entries.get(rival).and_then(|entry| entry.running.as_ref());
        let shipped = self.is_as_shipped(library).zip(rival.and_then(|rival| self.is_as_shipped(rival)));
        shipped.is_some_and(|(own, rival)| own != rival)
    }

    /// What keeps a waiting library from being put in place.
    fn obstacle(&self, id: &str) -> Result<()> {
        let entries = self.plugins.entries.borrow();
        let Some(library) = &entries[id].waiting else { return Ok(()) };
        for Requirement { plugin, version } in library.requirements() {
            let Some(other) = entries.get(&plugin).and_then(|entry| entry.running.as_ref()) else {
                bail!("needs the plugin {plugin:?}, which is not loaded");
            };
            if !semver::VersionReq::parse(&version)?.matches(&other.version.parse()?) {
                bail!("needs version {version} of the plugin {plugin:?}, and this editor has {}", other.version);
            }
        }
        for extension in &library.extensions {
            if let Some(rival) =
                self.registry.borrow().get(&extension.point, &extension.id).filter(|rival| rival.plugin() != id)
                && !self.may_share_ids(library, rival.plugin())
            {
                let holder = if rival.plugin().is_empty() {
                    "the editor".into()
                } else {
                    format!("the plugin {:?}", rival.plugin())
                };
                bail!("cannot have the {} {:?}: {holder} has it", extension.point, extension.id);
            }
        }
        Ok(())
    }
}
