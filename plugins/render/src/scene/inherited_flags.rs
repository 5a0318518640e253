//! Whether an entity is hidden, locked, isolated or selected. It passes each of these on to its descendants.

use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Isolated, Locked};
use mortise_sdk::{EntityMap, EntitySet, Place};

/// Each but the last is set if it holds for the entity or for one of its ancestors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Flags {
    pub hidden: bool,
    pub locked: bool,
    pub isolated: bool,
    pub selected: bool,
    /// It has changed in a game where very many do. Batched apart, those are sent without the others.
    pub restless: bool,
}

/// The entities that have each flag themselves.
#[derive(Default)]
pub struct OwnFlags {
    locked: EntitySet,
    isolated: EntitySet,
    selected: EntitySet,
}

impl OwnFlags {
    pub fn of(scene: Scene) -> Self {
        let [locked, isolated] = Self::components().map(|name| scene.ids_with(name).into_iter().collect());
        Self { locked, isolated, selected: scene.selection().into_iter().collect() }
    }

    pub fn components() -> [&'static str; 2] {
        [Locked::name(), Isolated::name()]
    }

    pub fn is_isolating(&self) -> bool {
        !self.isolated.is_empty()
    }

    /// Reads an entity's own flags again.
    pub fn read(&mut self, entity: EntityRef) {
        let now = [entity.has::<Locked>(), entity.has::<Isolated>(), entity.is_selected()];
        for (set, member) in [&mut self.locked, &mut self.isolated, &mut self.selected].into_iter().zip(now) {
            _ = if member { set.insert(entity.id()) } else { set.remove(&entity.id()) };
        }
    }

    fn below(&self, above: Flags, id: Entity) -> Flags {
        Flags {
            locked: above.locked || self.locked.contains(&id),
            isolated: above.isolated || self.isolated.contains(&id),
            selected: above.selected || self.selected.contains(&id),
            ..Flags::default()
        }
    }
}

/// The flags of parents for the length of one update, in which each ancestor is read once.
#[derive(Default)]
pub struct Inheritance(EntityMap<Flags>);

impl Inheritance {
    pub fn flags(&mut self, own_flags: &OwnFlags, entity: EntityRef, place: &Place) -> Flags {
        let (mut unknown, mut flags) = (Vec::new(), Flags::default());
        let mut next = place.parent.some().map(|parent| entity.scene().entity(parent));
        while let Some(link) = next {
            if let Some(known) = self.0.get(&link.id()) {
                flags = *known;
                break;
            }
            unknown.push(link.id());
            next = link.parent();
        }
        for link in unknown.into_iter().rev() {
            flags = own_flags.below(flags, link);
            self.0.insert(link, flags);
        }
        Flags { hidden: !place.active_in_scene, ..own_flags.below(flags, entity.id()) }
    }
}
