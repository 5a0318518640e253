//! How the ids of an instance's parts follow from the ids in its prefab. This is part of the file format.
//!
//! A part's id is normally `root.derived(source)`. When an instance is itself put into a prefab, its parts must keep
//! the ids that scenes already know them by, or overrides and references would be lost. The instance in that prefab
//! then has a [`PartNumbering`], which changes each source id first.

use crate::{Entity, Value};

/// A change that is made to each source id before a part's id is derived from it. The default changes none.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct PartNumbering {
    /// How many times the id is taken back through `Entity::NONE.source_of`.
    pub depth: i32,
    /// What is then added to it.
    pub shift: Entity,
}

fn number(id: Entity) -> u128 {
    u128::from_be_bytes(id.0)
}

fn entity(number: u128) -> Entity {
    Entity(number.to_be_bytes())
}

/// What taking an id back so many times multiplies it by. Deriving is the inverse.
fn factor(depth: i32) -> u128 {
    let once = if depth < 0 { Entity::NONE.derived(entity(1)) } else { Entity::NONE.source_of(entity(1)) };
    number(once).wrapping_pow(depth.unsigned_abs())
}

impl PartNumbering {
    /// The stored name of the component that holds it.
    pub const COMPONENT: &str = "PrefabIds";

    /// Reads that component's fields.
    pub fn read(fields: &Value) -> Self {
        let depth = fields.field("depth").and_then(Value::as_int).and_then(|depth| depth.try_into().ok());
        let shift = fields.field("shift").and_then(Value::as_str).and_then(|shift| shift.parse().ok());
        Self { depth: depth.unwrap_or_default(), shift: shift.unwrap_or_default() }
    }
}

/// Converts between the ids in a prefab and those in one instance of it.
#[derive(Clone, Copy)]
pub struct PartIds {
    /// The instance's root.
    pub root: Entity,
    /// The root's id in the prefab.
    pub root_source: Entity,
    /// The instance's numbering.
    pub numbering: PartNumbering,
}

impl PartIds {
    /// The id that one of the prefab's entities has in the instance.
    pub fn in_instance(self, source: Entity) -> Entity {
        if source == self.root_source {
            return self.root;
        }
        let PartNumbering { depth, shift } = self.numbering;
        self.root.derived(entity(number(source).wrapping_mul(factor(depth)).wrapping_add(number(shift))))
    }

    /// The id that an entity of the instance has in the prefab, or would have once it is applied.
    pub fn in_prefab(self, id: Entity) -> Entity {
        if id == self.root { self.root_source } else { self.part_in_prefab(id) }
    }

    fn part_in_prefab(self, id: Entity) -> Entity {
        let PartNumbering { depth, shift } = self.numbering;
        entity(number(self.root.source_of(id)).wrapping_sub(number(shift)).wrapping_mul(factor(depth.saturating_neg())))
    }

    /// The numbering that another instance needs once it is inside this one's prefab.
    pub fn nested(self, inner_root: Entity, inner: PartNumbering) -> PartNumbering {
        let shift = self.in_prefab(inner_root).source_of(self.part_in_prefab(inner_root.derived(inner.shift)));
        PartNumbering { depth: inner.depth.saturating_add(1).saturating_sub(self.numbering.depth), shift }
    }
}
