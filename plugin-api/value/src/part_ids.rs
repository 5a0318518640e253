//! Computes the ids of a prefab instance's parts from the ids in its prefab. This is part of the file format.
//!
//! A *part* is an entity that an instance gets from its prefab, and its *source* is the matching entity in the prefab's
//! file. A part's id is normally `root.derived(source)`. When an instance is itself put into a prefab, its parts must
//! keep the ids that scenes already know them by, or overrides and references would be lost. The instance in that
//! prefab then has a [`PartNumbering`], which changes each source id first.

use crate::{Entity, Value};

/// A change that is made to each source id before a part's id is derived from it. The default leaves ids unchanged.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct PartNumbering {
    /// How many times `Entity::NONE.source_of` is applied to the id.
    pub depth: i32,
    /// The number that is then added to the id.
    pub shift: Entity,
}

fn number(id: Entity) -> u128 {
    u128::from_be_bytes(id.0)
}

fn entity(number: u128) -> Entity {
    Entity(number.to_be_bytes())
}

/// Returns the number by which an id is multiplied when `source_of` is applied `depth` times. A negative depth applies
/// `derived`, which is its inverse.
fn factor(depth: i32) -> u128 {
    let once = if depth < 0 { Entity::NONE.derived(entity(1)) } else { Entity::NONE.source_of(entity(1)) };
    number(once).wrapping_pow(depth.unsigned_abs())
}

impl PartNumbering {
    /// The stored name of the component that holds a numbering.
    pub const COMPONENT: &str = "PrefabIds";

    /// Reads a numbering from that component's fields.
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
    /// Returns the id that one of the prefab's entities has in the instance.
    pub fn in_instance(self, source: Entity) -> Entity {
        if source == self.root_source { self.root } else { self.part_in_instance(source) }
    }

    fn part_in_instance(self, source: Entity) -> Entity {
        let PartNumbering { depth, shift } = self.numbering;
        self.root.derived(entity(number(source).wrapping_mul(factor(depth)).wrapping_add(number(shift))))
    }

    /// Returns the id that an entity of the instance has in the prefab, or would have once it is applied to the prefab.
    pub fn in_prefab(self, id: Entity) -> Entity {
        if id == self.root { self.root_source } else { self.part_in_prefab(id) }
    }

    fn part_in_prefab(self, id: Entity) -> Entity {
        let PartNumbering { depth, shift } = self.numbering;
        entity(number(self.root.source_of(id)).wrapping_sub(number(shift)).wrapping_mul(factor(depth.saturating_neg())))
    }

    /// Returns the numbering that another instance needs when it is put into this instance's prefab, so that its parts
    /// keep their ids.
    pub fn nested(self, inner_root: Entity, inner: PartNumbering) -> PartNumbering {
        let shift = self.in_prefab(inner_root).source_of(self.part_in_prefab(inner_root.derived(inner.shift)));
        PartNumbering { depth: inner.depth.saturating_add(1).saturating_sub(self.numbering.depth), shift }
    }

    /// The reverse of [`nested`](Self::nested). Returns the numbering that an instance in this one's prefab needs when it
    /// is taken out into the scene. `inner_source` is its id in the prefab.
    pub fn unnested(self, inner_source: Entity, inner: PartNumbering) -> PartNumbering {
        let shift = self.in_instance(inner_source).source_of(self.part_in_instance(inner_source.derived(inner.shift)));
        PartNumbering { depth: inner.depth.saturating_sub(1).saturating_add(self.numbering.depth), shift }
    }
}
