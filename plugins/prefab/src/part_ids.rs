//! The component that keeps the ids of an instance's parts when the instance is put into a prefab.

use mortise_sdk::PartNumbering;
use mortise_sdk::prelude::*;
use mortise_sdk::records::EntityRecord;

/// Keeps the ids of this instance's parts as they were before it was put into a prefab.
#[derive(Component, Default)]
#[component(name = "PrefabIds", hidden)]
pub struct PrefabIds {
    /// See `PartNumbering::depth`.
    depth: i32,
    /// See `PartNumbering::shift`. It is a text, since it refers to no entity.
    shift: String,
}

impl PrefabIds {
    /// None is needed for the default numbering.
    pub fn new(numbering: PartNumbering) -> Option<Self> {
        (numbering != PartNumbering::default())
            .then(|| Self { depth: numbering.depth, shift: numbering.shift.to_string() })
    }
}

pub fn numbering_of(root: EntityRef) -> PartNumbering {
    root.get::<PrefabIds>().map(|ids| PartNumbering::read(&ids.to_value())).unwrap_or_default()
}

pub fn numbering_of_record(root: &EntityRecord) -> PartNumbering {
    let ids = root.components.iter().find(|component| component.name == PrefabIds::name());
    ids.map(|ids| PartNumbering::read(&ids.fields)).unwrap_or_default()
}
