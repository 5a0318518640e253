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
    /// Only those that have no selected ancestor.
    selected: EntitySet,
}

fn selected_roots(scene: Scene) -> EntitySet {
    scene.selected_roots().into_iter().map(EntityRef::id).collect()
}

impl OwnFlags {
    pub fn of(scene: Scene) -> Self {
        let [locked, isolated] = Self::components().map(|name| scene.ids_with(name).into_iter().collect());
        Self { locked, isolated, selected: selected_roots(scene) }
    }

    pub fn components() -> [&'static str; 2] {
        [Locked::name(), Isolated::name()]
    }

    pub fn is_isolating(&self) -> bool {
        !self.isolated.is_empty()
    }

    pub fn has_selection(&self) -> bool {
        !self.selected.is_empty()
    }

    /// Reads again whether an entity is locked or isolated.
    pub fn read(&mut self, entity: EntityRef) {
        let now = [entity.has::<Locked>(), entity.has::<Isolated>()];
        for (set, member) in [&mut self.locked, &mut self.isolated].into_iter().zip(now) {
            _ = if member { set.insert(entity.id()) } else { set.remove(&entity.id()) };
        }
    }

    /// Reads the selection again, and gives the subtrees that it may have changed for.
    pub fn read_selection(&mut self, scene: Scene) -> Vec<Entity> {
        let old = std::mem::replace(&mut self.selected, selected_roots(scene));
        old.symmetric_difference(&self.selected).copied().collect()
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
