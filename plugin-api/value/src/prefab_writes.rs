//! The log of what an instance has recently written to its prefab. This is part of the file format.
//!
//! A merge sees only the scene's file and not the prefab's, so the scene keeps this short log. Each Create Prefab or
//! Apply adds one line, with a hash for each change. The log has a size limit. Where it is incomplete, a merge assumes
//! that anything may have changed.

use crate::Entity;
use std::collections::{BTreeMap, BTreeSet};

const MOST_LINES: usize = 32;
const MOST_CHANGES_IN_A_LINE: usize = 48;
/// Replaces a line's hashes when there are more changes than a line can hold.
const MANY: &str = "*";
const REMOVED: &str = "@removed";

/// The set of changes that some lines of the log record. A change is an entity's id together with an override's key.
#[derive(Default)]
pub struct PrefabWrites(BTreeSet<String>);

/// Hashes a change with FNV-1a. Only the first two steps of the key count: its component and its field.
fn hash(entity: Entity, key: &str) -> String {
    let bytes = entity.0.into_iter().chain(key.split('/').take(2).flat_map(|step| step.bytes().chain([b'/'])));
    format!("{:08x}", bytes.fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)))
}

impl PrefabWrites {
    /// The key that records that an entity went into the prefab. It is paired with the entity's id in the scene, while
    /// all other keys are paired with an id in the prefab.
    pub const ABSORBED: &str = "@absorbed";
    /// The key that records that one of an entity's overrides was applied.
    pub const CHANGED: &str = "@changed";

    /// Adds a line to a log. If the log is full, its oldest line is dropped.
    pub fn append<'a>(log: &mut Vec<String>, changes: impl Iterator<Item = (Entity, &'a str)>) {
        let (mut hashes, mut removal) = (BTreeSet::new(), None);
        for (entity, key) in changes {
            hashes.insert(hash(entity, key));
            removal = removal.or_else(|| key.ends_with(REMOVED).then(|| hash(Entity::NONE, REMOVED)));
        }
        if hashes.len() > MOST_CHANGES_IN_A_LINE {
            hashes = BTreeSet::from([MANY.into()]);
        }
        log.push(hashes.into_iter().chain(removal).collect::<Vec<_>>().join(" "));
        log.drain(..log.len().saturating_sub(MOST_LINES));
    }

    /// Adds the changes in the last `count` lines of a log to this set. If `count` is zero, or the log has fewer lines,
    /// the set is marked as incomplete.
    pub fn extend(&mut self, log: &[String], count: usize) {
        let lines = &log[log.len().saturating_sub(count)..];
        self.0.extend(lines.iter().flat_map(|line| line.split_whitespace()).map(String::from));
        if count == 0 || count > log.len() {
            self.0.extend([MANY.into(), hash(Entity::NONE, REMOVED)]);
        }
    }

    /// Returns whether the set has this change.
    pub fn has(&self, entity: Entity, key: &str) -> bool {
        self.0.contains(&hash(entity, key))
    }

    /// Takes the sets of many instances, and returns a function that finds the instance whose set has a given change.
    pub fn finder<'a>(all: impl Iterator<Item = (Entity, &'a Self)>) -> impl Fn(Entity, &str) -> Option<Entity> {
        let roots: BTreeMap<&String, Entity> =
            all.flat_map(|(root, writes)| writes.0.iter().map(move |change| (change, root))).collect();
        move |entity, key| roots.get(&hash(entity, key)).copied()
    }

    /// Returns whether there may have been changes that the set lacks.
    pub fn is_incomplete(&self) -> bool {
        self.0.contains(MANY)
    }

    /// Returns whether an entity or a component may have been removed.
    pub fn has_removals(&self) -> bool {
        self.has(Entity::NONE, REMOVED)
    }
}
