//! Gives the entities of a linked model ids that outlast a new export, so that instances keep their overrides.
//!
//! An entity is a part like a mesh is, and is known again in the same ways. Its key begins with `/`, which no asset's can.

use super::parts::{ENTITY, Part};
use super::{hash, part_matching};
use mortise_sdk::assets::{ImportedAsset, ImportedEntity};
use mortise_sdk::prelude::*;
use std::collections::HashMap;

/// A part for each entity, in their order, and then those that have gone.
pub fn identify_entities(entities: &[ImportedEntity], old: &[Part]) -> Vec<Part> {
    let described = entities.iter().zip(unique_names(entities)).map(|(entity, name)| {
        let mut value = entity.components.to_value();
        // The keys of its mesh and its materials say much about it, and do not change when the file moves.
        value.visit_mut(&mut |value| {
            if let Value::Asset(asset) = value {
                *value = Value::Text(asset.key().split_once('#').unwrap_or_default().1.into());
            }
        });
        ImportedAsset { given: name.clone(), name, kind: ENTITY.into(), value }
    });
    part_matching::identify(None, &Vec::from_iter(described), old)
}

/// An entity's own name, if no other has that. Otherwise its parent's comes first, and equal siblings get a number.
fn unique_names(entities: &[ImportedEntity]) -> Vec<String> {
    /// A longer name of a parent is replaced by its hash, so that a deep chain takes no quadratic memory.
    const LONGEST: usize = 80;
    let (mut uses, mut counts) = (HashMap::<&str, usize>::new(), HashMap::<String, usize>::new());
    entities.iter().for_each(|entity| *uses.entry(&entity.name).or_default() += 1);
    let mut names: Vec<String> = Vec::with_capacity(entities.len());
    for entity in entities {
        let prefix = match entity.parent.and_then(|parent| names.get(parent)).filter(|_| uses[&*entity.name] > 1) {
            Some(parent) if parent.len() > LONGEST => format!("/{}", hash(parent.as_bytes())),
            parent => parent.cloned().unwrap_or_default(),
        };
        let name = format!("{prefix}/{}", entity.name.replace('#', "##"));
        let count = counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        names.push(if *count == 1 { name } else { format!("{name}#{count}") });
    }
    names
}

/// The id of the entity with this key. The root that holds a model's entities has the empty key.
pub fn entity_id(key: &str) -> Entity {
    Entity(const_fnv1a_hash::fnv1a_hash_128(key.as_bytes(), None).to_be_bytes())
}
