//! Finding an entity by name. The index is made at the first search, and kept up from then on.

use super::Document;
use super::pages::Slot;
use mortise_value::{Entity, Name};
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// For each name: how many entities have it, and the exclusive or of their slots.
#[derive(Default)]
pub(super) struct Names(OnceLock<FxHashMap<Name, (u32, Slot)>>);

fn count(names: &mut FxHashMap<Name, (u32, Slot)>, name: &Name, slot: Slot, change: i32) {
    let (holders, slots) = names.entry(name.clone()).or_default();
    (*holders, *slots) = (holders.wrapping_add_signed(change), *slots ^ slot);
    if *holders == 0 {
        names.remove(name);
    }
}

impl Names {
    /// Notes that a slot has taken a name (1) or given it up (-1).
    pub fn note(&mut self, name: &Name, slot: Slot, change: i32) {
        if let Some(names) = self.0.get_mut() {
            count(names, name, slot, change);
        }
    }
}

impl Document {
    /// The first entity in hierarchy order with this name.
    pub fn find(&self, name: &str) -> Option<Entity> {
        let all = || self.slots(Entity::NONE).skip(1);
        let names = self.names.0.get_or_init(|| {
            let mut names = FxHashMap::with_capacity_and_hasher(self.count(), Default::default());
            all().for_each(|slot| count(&mut names, &self.at(slot).name, slot, 1));
            names
        });
        let slot = match *names.get(name)? {
            (1, only) => only,
            _ => all().find(|slot| self.at(*slot).name == name)?,
        };
        Some(self.at(slot).id)
    }
}
