//! Finds what a document refers to, and what in it no plugin claims.

use super::{Document, RowView, Slot};
use mortise_value::{AssetRef, Entity, Name, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

impl Document {
    /// Every reference to an entity or asset that is set, with the entity and component that hold it.
    pub fn references(&self) -> impl Iterator<Item = (Entity, &'static str, Value)> {
        let rows = self.slots(Entity::NONE).flat_map(|slot| self.views_at(slot).map(move |row| (slot, row)));
        rows.filter(|(_, row)| !row.layout.is_derived()).flat_map(|(slot, row)| {
            let is_set = |value: &Value| match value {
                Value::Entity(target) => *target != Entity::NONE,
                Value::Asset(asset) => !asset.is_empty(),
                _ => false,
            };
            let mut found = Vec::new();
            if row.holds(is_set) {
                Value::Struct(row.fields(true)).visit(&mut |value| {
                    found.extend(is_set(value).then(|| (self.at(slot).id, row.layout.name, value.clone())));
                });
            }
            found
        })
    }

    /// The rows that have a rest, without those that share it with the row before.
    fn distinct_rests(&self) -> impl Iterator<Item = (Slot, RowView<'_>)> {
        self.columns.values().filter(|column| !column.layout.is_derived()).flat_map(|column| {
            let mut latest = None;
            let slots = column.slots(|page| if page.rest.is_empty() { Default::default() } else { page.present });
            slots.filter_map(move |slot| {
                let row = column.get(slot)?;
                let rest = Some(Arc::as_ptr(row.rest?));
                (std::mem::replace(&mut latest, rest) != rest).then_some((slot, row))
            })
        })
    }

    /// Every asset that it refers to, once.
    pub fn assets(&self) -> BTreeSet<AssetRef> {
        let mut assets = BTreeSet::new();
        for (_, row) in self.distinct_rests() {
            Value::Struct(row.fields(true)).visit(&mut |value| match value {
                Value::Asset(asset) if !asset.is_empty() => drop(assets.insert(AssetRef::clone(asset))),
                _ => {}
            });
        }
        assets
    }

    /// Each type and each `Type.field` that no plugin claims, with the name of an entity that has it.
    pub fn unclaimed(&self) -> BTreeMap<String, &Name> {
        let mut found = BTreeMap::new();
        for (name, column) in self.columns.iter().filter(|(_, column)| column.layout.info.is_none()) {
            found.extend(column.slots(|page| page.present).next().map(|slot| (name.to_string(), &self.at(slot).name)));
        }
        for (slot, row) in self.distinct_rests().filter(|(_, row)| row.layout.info.is_some()) {
            for (key, value) in row.unclaimed() {
                let path = super::fit::Remnant::read(key, value.clone()).path;
                found.entry(format!("{}.{path}", row.layout.name)).or_insert(&self.at(slot).name);
            }
        }
        found
    }
}
