//! The flags that an entity passes on to its descendants.

use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Isolated, Locked};
use mortise_sdk::{EntityMap, EntitySet, Place};

/// Each but the last is set if it holds for the entity or for one of its ancestors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Marks {
    pub hidden: bool,
    pub locked: bool,
    pub isolated: bool,
    pub selected: bool,
    /// It has changed in a game where very many do. Batched apart, those are sent without the others.
    pub restless: bool,
}

/// The entities that have each mark themselves.
#[derive(Default)]
pub struct Marked {
    locked: EntitySet,
    isolated: EntitySet,
    selected: EntitySet,
}

impl Marked {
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

    /// Reads an entity's own marks again.
    pub fn read(&mut self, entity: EntityRef) {
        let now = [entity.has::<Locked>(), entity.has::<Isolated>(), entity.is_selected()];
        for (set, member) in [&mut self.locked, &mut self.isolated, &mut self.selected].into_iter().zip(now) {
            _ = if member { set.insert(entity.id()) } else { set.remove(&entity.id()) };
        }
    }

    fn below(&self, above: Marks, id: Entity) -> Marks {
        Marks {
            locked: above.locked || self.locked.contains(&id),
            isolated: above.isolated || self.isolated.contains(&id),
            selected: above.selected || self.selected.contains(&id),
            ..Marks::default()
        }
    }
}

/// The marks of parents for the length of one update, in which each ancestor is read once.
#[derive(Default)]
pub struct Inheritance(EntityMap<Marks>);

impl Inheritance {
    pub fn marks(&mut self, marked: &Marked, entity: EntityRef, place: &Place) -> Marks {
        let (mut unknown, mut marks) = (Vec::new(), Marks::default());
        let mut next = place.parent.some().map(|parent| entity.scene().entity(parent));
        while let Some(link) = next {
            if let Some(known) = self.0.get(&link.id()) {
                marks = *known;
                break;
            }
            unknown.push(link.id());
            next = link.parent();
        }
        for link in unknown.into_iter().rev() {
            marks = marked.below(marks, link);
            self.0.insert(link, marks);
        }
        Marks { hidden: !place.active_in_scene, ..marked.below(marks, entity.id()) }
    }
}
