//! One of the three versions of a scene, as plain values.

use crate::disk::Progress;
use crate::format::scene_reader;
use indexmap::IndexMap;
use mortise_document::fit::Mode;
use mortise_document::{Comments, Layout, Row, Snapshot, Types};
use mortise_value::{Entity, Name, Result, Value};
use rustc_hash::FxBuildHasher;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// Whether it is enabled, and its fields.
pub type Component = (bool, Vec<(Name, Value)>);

#[derive(Clone)]
pub struct Item {
    pub name: Name,
    pub active: bool,
    pub parent: Entity,
    pub inside: Entity,
    pub components: BTreeMap<&'static str, Component>,
}

#[derive(Default)]
pub struct Side {
    /// In hierarchy order.
    pub items: IndexMap<Entity, Item, FxBuildHasher>,
    pub schemas: BTreeMap<String, String>,
    pub comments: Arc<Comments>,
}

impl Side {
    /// Nothing is migrated, so a merge does not depend on which version of a plugin is installed.
    pub fn read(path: &Path, types: &Types) -> Result<Self> {
        let document = scene_reader::open(path, &Default::default(), &Progress::default())?;
        let saved = |layout: &Layout| Some((layout.name.to_owned(), document.fingerprint(layout)?.to_owned()));
        let mut schemas: BTreeMap<String, String> = document.layouts().filter_map(|layout| saved(layout)).collect();
        let mut component = |row: &Row| {
            let (name, fields) = (row.layout.name, row.fields(true));
            let same = types
                .claiming(name)
                .filter(|layout| layout.name == name)
                .filter(|layout| schemas.get(name).is_none_or(|saved| Some(saved) == layout.fingerprint.as_ref()));
            let Some(filled) = same.and_then(|layout| layout.read(fields.clone(), Mode::Read).ok()) else {
                return (name, (row.enabled, fields));
            };
            if !schemas.contains_key(name) {
                schemas.extend(filled.layout.fingerprint.clone().map(|fingerprint| (name.into(), fingerprint)));
            }
            (name, (row.enabled, filled.fields(true)))
        };
        let item = |Snapshot { id, name, parent, active, inside, mut rows, .. }| {
            let lacking: Vec<Row> =
                types.essential_rows(|layout| rows.iter().all(|row: &Row| row.layout.name != layout.name)).collect();
            rows.extend(lacking);
            (id, Item { name, active, parent, inside, components: rows.iter().map(&mut component).collect() })
        };
        Ok(Self {
            items: document.descendants(Entity::NONE).map(|id| document.snapshot(id)).map(item).collect(),
            schemas,
            comments: document.comments.clone(),
        })
    }
}

impl Item {
    pub fn place(&self) -> (Entity, Entity) {
        (self.parent, self.inside)
    }

    /// Its place as a conflict shows it.
    pub fn place_value(&self) -> Value {
        self.inside.some().or(self.parent.some()).map_or(Value::None, Value::Entity)
    }
}
