//! The document: entities, their components, the selection and the undo history.
//!
//! It knows nothing of plugins, files or the window. Every change is an [`ops::Op`], whose inverse
//! goes into the open transaction and whose effect goes into the change log.

mod changes;
mod columns;
mod edits;
pub mod fit;
mod history;
mod migration;
mod ops;
mod row;
mod selection;
mod tree;
mod types;

pub use migration::Migrated;
pub use ops::Snapshot;
pub use row::{Layout, Row};
pub use types::{Types, stable_hash};

use bevy_ecs::world::World;
use mortise_value::{Entity, Result, Value, failure};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Stands for the schema of unclaimed values that were saved under several.
const MIXED_SCHEMAS: &str = "mixed";

pub struct Document {
    world: World,
    /// Holds [`Entity::NONE`] too: the invisible parent of the roots.
    index: FxHashMap<Entity, bevy_ecs::entity::Entity>,
    columns: BTreeMap<&'static str, columns::Column>,
    types: Arc<Types>,
    /// For each type that no plugin claims, the fingerprint of the schema that its values last had.
    unclaimed_schemas: BTreeMap<String, String>,
    history: history::History,
    selection: selection::Selection,
    pub changes: changes::ChangeLog,
}

impl Document {
    pub fn new(types: Arc<Types>) -> Self {
        let mut world = World::new();
        let root = world.spawn(tree::Node::new(Entity::NONE, "".into(), true)).id();
        Self {
            world,
            index: FxHashMap::from_iter([(Entity::NONE, root)]),
            columns: BTreeMap::new(),
            types,
            unclaimed_schemas: BTreeMap::new(),
            history: history::History::default(),
            selection: selection::Selection::default(),
            changes: changes::ChangeLog::default(),
        }
    }

    /// A document of these entities, in hierarchy order, with no history.
    pub fn with_contents(types: Arc<Types>, contents: Contents) -> Self {
        let mut document = Self::new(types);
        document.unclaimed_schemas = contents.schemas;
        document.index.reserve(contents.entities.len());
        for entity in contents.entities {
            document.insert(entity, Entity::NONE);
            document.changes.reset();
        }
        document
    }

    pub fn types(&self) -> &Arc<Types> {
        &self.types
    }

    pub fn count(&self) -> usize {
        self.index.len() - 1
    }

    pub fn exists(&self, entity: Entity) -> bool {
        entity != Entity::NONE && self.index.contains_key(&entity)
    }

    /// Fails unless the entity exists.
    pub fn check(&self, entity: Entity) -> Result<()> {
        if self.exists(entity) { Ok(()) } else { Err(failure!("the scene has no entity {entity}")) }
    }

    /// Every reference to an entity or asset that is set, with the entity and component that hold it.
    pub fn references(&self) -> impl Iterator<Item = (Entity, &'static str, Value)> {
        let rows = self.descendants(Entity::NONE).flat_map(|entity| self.rows(entity).map(move |row| (entity, row)));
        rows.filter(|(_, row)| !row.layout.is_derived()).flat_map(|(entity, row)| {
            let mut found = Vec::new();
            Value::Struct(row.fields(true)).visit_mut(&mut |value| match value {
                Value::Entity(target) if *target != Entity::NONE => {
                    found.push((entity, row.layout.name, value.clone()))
                }
                Value::Asset(asset) if !asset.is_empty() => found.push((entity, row.layout.name, value.clone())),
                _ => {}
            });
            found
        })
    }

    /// The fingerprint of the schema that a type's values follow, if that is known.
    pub fn fingerprint<'a>(&'a self, layout: &'a Layout) -> Option<&'a str> {
        layout.fingerprint.as_deref().or_else(|| self.unclaimed_schemas.get(layout.name).map(String::as_str))
    }
}

/// Entities on their way into a document.
#[derive(Default)]
pub struct Contents {
    /// In hierarchy order. The roots have no parent.
    pub entities: Vec<Snapshot>,
    /// The fingerprints of the schemas that their unclaimed components were written under.
    pub schemas: BTreeMap<String, String>,
}
