//! What an instance has lately written to its prefab. This is part of the file format.
//!
//! A merge sees only the scene's file, so the scene keeps a short log. Each Create Prefab or Apply adds one line, with
//! a hash for each change. The log is bounded, and where it falls short a merge assumes that anything may have changed.

use crate::Entity;
use std::collections::{BTreeMap, BTreeSet};

const MOST_LINES: usize = 32;
const MOST_CHANGES_IN_A_LINE: usize = 48;
/// Stands for more changes than a line holds.
const MANY: &str = "*";
const REMOVED: &str = "@removed";

/// The changes of some lines of the log. A change is an entity's id and an override's key.
#[derive(Default)]
pub struct PrefabWrites(BTreeSet<String>);

/// FNV-1a. Only a key's component and field count.
fn hash(entity: Entity, key: &str) -> String {
    let bytes = entity.0.into_iter().chain(key.split('/').take(2).flat_map(|step| step.bytes().chain([b'/'])));
    format!("{:08x}", bytes.fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)))
}

impl PrefabWrites {
    /// The key for an entity that went into the prefab, by its id in the scene. Other keys go by the id in the prefab.
    pub const ABSORBED: &str = "@absorbed";
    /// The key for an entity of which some override was applied.
    pub const CHANGED: &str = "@changed";

    /// Adds a line to a log, and drops the oldest if it is full.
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

    /// Adds the changes of a log's last `count` lines. With no count, nothing is known.
    pub fn extend(&mut self, log: &[String], count: usize) {
        let lines = &log[log.len().saturating_sub(count)..];
        self.0.extend(lines.iter().flat_map(|line| line.split_whitespace()).map(String::from));
        if count == 0 || count > log.len() {
            self.0.extend([MANY.into(), hash(Entity::NONE, REMOVED)]);
        }
    }

    /// Whether it lists this change.
    pub fn has(&self, entity: Entity, key: &str) -> bool {
        self.0.contains(&hash(entity, key))
    }

    /// A function that finds which of many instances lists a change.
    pub fn finder<'a>(all: impl Iterator<Item = (Entity, &'a Self)>) -> impl Fn(Entity, &str) -> Option<Entity> {
        let roots: BTreeMap<&String, Entity> =
            all.flat_map(|(root, writes)| writes.0.iter().map(move |change| (change, root))).collect();
        move |entity, key| roots.get(&hash(entity, key)).copied()
    }

    /// Whether there may have been changes that it does not list.
    pub fn is_incomplete(&self) -> bool {
        self.0.contains(MANY)
    }

    /// Whether an entity or a component may have been removed.
    pub fn has_removals(&self) -> bool {
        self.has(Entity::NONE, REMOVED)
    }
}
