//! The shortcuts that the user has changed, and the listings that show them.

use super::Settings;
use crate::registry::{Extension, Registry};
use mortise_value::records::{self, CommandInfo, point};
use mortise_value::{Data, Result, failure};
use std::collections::BTreeMap;
use std::rc::Rc;

const ID: &str = "editor.shortcuts";

pub struct Shortcuts {
    pub(crate) settings: Rc<Settings>,
    pub(crate) registry: Rc<Registry>,
}

impl Shortcuts {
    /// The user's own shortcuts, by command.
    fn bindings(&self) -> BTreeMap<String, String> {
        self.settings.get_for_user(ID)
    }

    /// The extensions at a point as plugins see them, which means that commands have the user's own shortcuts.
    pub fn listing(&self, point: &str) -> Vec<records::Extension> {
        let bindings = if point == point::COMMAND { self.bindings() } else { BTreeMap::new() };
        let record = |extension: Rc<Extension>| {
            let mut info = extension.info.clone();
            if let Some((bound, shortcut)) = bindings.get(&extension.id).zip(info.field_mut("shortcut")) {
                *shortcut = bound.to_value();
            }
            records::Extension { id: extension.id.clone(), plugin: extension.plugin().into(), info }
        };
        self.registry.usable_at(point).into_iter().map(record).collect()
    }

    /// Every command by id, with the user's own shortcut.
    pub fn commands(&self) -> Vec<(String, CommandInfo)> {
        let typed = |listed: records::Extension| Some((listed.id, Data::from_value(listed.info).ok()?));
        self.listing(point::COMMAND).into_iter().filter_map(typed).collect()
    }

    /// Gives a command a shortcut, and takes that from any other. `None` brings back the command's own.
    pub(crate) fn bind(&self, command: String, shortcut: Option<String>) -> Result<()> {
        let (mut bindings, commands) = (self.bindings(), self.commands());
        let (_, own) = commands
            .iter()
            .find(|(id, _)| *id == command)
            .ok_or_else(|| failure!("there is no command {command:?}"))?;
        bindings.remove(&command);
        if let Some(shortcut) = shortcut {
            let overlap = |panel: &str| panel.is_empty() || own.panel.is_empty() || panel == own.panel;
            let rivals = commands
                .iter()
                .filter(|(_, other)| !shortcut.is_empty() && other.shortcut == shortcut && overlap(&other.panel));
            bindings.extend(rivals.map(|(id, _)| (id.clone(), String::new())));
            bindings.insert(command, shortcut);
        }
        self.registry.note_change();
        self.settings.set_for_user(ID, &bindings)
    }
}
