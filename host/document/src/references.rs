//! Finds what a document refers to, and what in it no plugin claims.

use super::ops::Op;
use super::{Document, RowView, Slot};
use mortise_value::{AssetRef, Entity, Name, Type, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A reference to an entity or an asset, and where it is.
pub struct Reference {
    pub entity: Entity,
    pub component: &'static str,
    pub target: Value,
    /// The kind of asset that its field accepts; empty for any.
    pub kind: String,
}

impl Document {
    /// The references that have an effect. Those in unclaimed fields have none. Nor have those in the hidden fields
    /// of `holders`, which hold values for other components: where these take effect, the references are found there.
    pub fn shown_references(&self, holders: &[&str]) -> Vec<Reference> {
        let mut found = Vec::new();
        let rows = self.slots(Entity::NONE).flat_map(|slot| self.views_at(slot).map(move |row| (slot, row)));
        for (slot, row) in rows.filter(|(_, row)| !row.layout.is_derived() && row.holds(is_set)) {
            let (entity, component) = (self.at(slot).id, row.layout.name);
            let mut note = |target: &Value, kind: &str| {
                found.push(Reference { entity, component, target: target.clone(), kind: kind.into() })
            };
            for (name, value) in row.fields(true) {
                match row.layout.info.as_ref().map(|info| info.ty.field(&name)) {
                    Some(Some(field)) if field.hints.hidden && holders.contains(&component) => {}
                    Some(Some(field)) => field.ty.visit_references(&value, &field.hints.asset, &mut note),
                    Some(None) => {}
                    None => Type::Any.visit_references(&value, "", &mut note),
                }
            }
        }
        found
    }

    /// Replaces references to assets, outside the history. It is for a document that is about to be written.
    pub fn replace_assets(&mut self, new: &BTreeMap<AssetRef, AssetRef>) {
        if new.is_empty() {
            return;
        }
        let is_old = |value: &Value| matches!(value, Value::Asset(asset) if new.contains_key(asset));
        let replace = |value: &mut Value| match value {
            Value::Asset(asset) if new.contains_key(asset) => **asset = new[asset].clone(),
            _ => {}
        };
        let rows = self.slots(Entity::NONE).flat_map(|slot| self.views_at(slot).map(move |row| (slot, row)));
        let changed = rows.filter(|(_, row)| row.holds(is_old));
        let ops = changed
            .map(|(slot, row)| Op::Set(self.at(slot).id, row.layout.name, Some(row.to_row().with_each_value(replace))));
        ops.collect::<Vec<_>>().into_iter().for_each(|op| drop(self.apply(op)));
    }

    /// Every reference to an entity or asset that is set, with the entity and component that hold it.
    pub fn references(&self) -> impl Iterator<Item = (Entity, &'static str, Value)> {
        let rows = self.slots(Entity::NONE).flat_map(|slot| self.views_at(slot).map(move |row| (slot, row)));
        rows.filter(|(_, row)| !row.layout.is_derived()).flat_map(|(slot, row)| {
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

fn is_set(value: &Value) -> bool {
    match value {
        Value::Entity(target) => *target != Entity::NONE,
        Value::Asset(asset) => !asset.is_empty(),
        _ => false,
    }
}
