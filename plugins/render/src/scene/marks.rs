//! The flags that an entity passes on to its descendants.

use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Isolated, Locked};
use std::collections::HashMap;

/// Each is set if it holds for the entity or for one of its ancestors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Marks {
    pub hidden: bool,
    pub locked: bool,
    pub isolated: bool,
    pub selected: bool,
}

/// Marks for the length of one update, in which each ancestor is read once.
#[derive(Default)]
pub struct Inheritance(HashMap<Entity, Marks>);

impl Inheritance {
    pub fn marks(&mut self, entity: EntityRef) -> Marks {
        let (mut unknown, mut marks) = (Vec::new(), Marks::default());
        for link in std::iter::successors(Some(entity), |link| link.parent()) {
            if let Some(known) = self.0.get(&link.id()) {
                marks = *known;
                break;
            }
            unknown.push(link);
        }
        for link in unknown.into_iter().rev() {
            marks.hidden |= !link.is_active();
            marks.locked |= link.has::<Locked>();
            marks.isolated |= link.has::<Isolated>();
            marks.selected |= link.is_selected();
            self.0.insert(link.id(), marks);
        }
        marks
    }
}
