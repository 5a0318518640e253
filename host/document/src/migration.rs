//! Carries live values and the history over to new schemas, when a plugin comes, goes or changes.

use super::ops::Op;
use super::row_conversion::Conversion;
use super::{Document, Layout, Types};
use mortise_value::{Entity, Field, Type};
use rustc_hash::FxHashSet;
use std::fmt;
use std::sync::Arc;

/// What became of one type's values.
pub struct Migrated {
    old: Arc<Layout>,
    new: Arc<Layout>,
    values: usize,
    with_unclaimed: usize,
    claimed_again: usize,
}

impl Document {
    /// Adopts these types, and says what that did to those that the scene uses.
    pub fn set_types(&mut self, types: Arc<Types>) -> Vec<Migrated> {
        self.types = types;
        let mut moves: Vec<(Arc<Layout>, Arc<Layout>)> = Vec::new();
        for old in self.layouts() {
            match self.types.claiming(old.name) {
                Some(new) if !Arc::ptr_eq(old, &new) => moves.push((old.clone(), new)),
                None if old.info.is_some() => moves.push((old.clone(), Layout::new(old.name, None))),
                _ => {}
            }
        }
        // A type that keeps its name goes first, so that a renamed one joins a column that is current.
        moves.sort_by_key(|(old, new)| old.name != new.name);
        if !moves.is_empty() {
            self.changes.reset();
        }
        moves.into_iter().map(|(old, new)| self.migrate(old, new)).filter(|migrated| migrated.values > 0).collect()
    }

    fn migrate(&mut self, old: Arc<Layout>, new: Arc<Layout>) -> Migrated {
        // An entity that has, or once had, the type under both names keeps the old one unclaimed.
        let doubled = if old.name == new.name { FxHashSet::default() } else { self.ever_with(new.name) };
        let unclaimed = Layout::new(old.name, None);
        let conversions = [&new, &unclaimed].map(|layout| Conversion::new(&old, layout));
        let target = |entity: Entity| &conversions[usize::from(!doubled.is_empty() && doubled.contains(&entity))];

        let column = self.columns.remove(old.name).expect("the layout came from a column");
        self.unclaimed_schemas.extend(old.fingerprint.clone().map(|fingerprint| (old.name.into(), fingerprint)));
        self.column(&new);
        let mut migrated =
            Migrated { old: old.clone(), new: new.clone(), values: 0, with_unclaimed: 0, claimed_again: 0 };
        // Derived values are made again by whoever derives them.
        for slot in column.slots(|page| page.present).filter(|_| !old.is_derived() || new.is_derived()) {
            let before = column.get(slot).expect("the slot is present");
            let row = target(self.at(slot).id).convert(before);
            migrated.claimed_again +=
                usize::from(old.info.is_some() && row.unclaimed().len() < before.unclaimed().len());
            migrated.values += usize::from(!old.is_derived());
            migrated.with_unclaimed += usize::from(!row.unclaimed().is_empty());
            self.put(slot, row);
        }
        for op in self.history.ops_mut() {
            match op {
                Op::Set(entity, name, row) if *name == old.name => {
                    *name = target(*entity).layout.name;
                    *row = row.as_ref().map(|row| target(*entity).convert(row.view()));
                }
                Op::Insert { entities, .. } => entities.iter_mut().for_each(|entity| {
                    let rows = entity.rows.iter_mut().filter(|row| row.layout.name == old.name);
                    rows.for_each(|row| *row = target(entity.id).convert(row.view()));
                }),
                _ => {}
            }
        }
        // Every type that the history holds has a column, which is how the next migration finds it.
        if !doubled.is_empty() {
            self.column(&unclaimed);
        }
        migrated
    }

    fn ever_with(&mut self, name: &str) -> FxHashSet<Entity> {
        let mut found: FxHashSet<Entity> = self.with(name).into_iter().collect();
        for op in self.history.ops_mut() {
            match op {
                Op::Set(entity, held, _) if *held == name => found.extend([*entity]),
                Op::Insert { entities, .. } => {
                    found.extend(
                        entities
                            .iter()
                            .filter(|entity| entity.rows.iter().any(|row| row.layout.name == name))
                            .map(|entity| entity.id),
                    );
                }
                _ => {}
            }
        }
        found
    }
}

impl fmt::Display for Migrated {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (old, new) = (self.old.fields(), self.new.fields());
        let source = |field: &Field| {
            let named = |name: &String| old.iter().find(|old| old.name == *name);
            named(&field.name).or_else(|| field.hints.was.iter().find_map(named))
        };
        let mut notes = Vec::new();
        if self.old.name != self.new.name {
            notes.push(format!("renamed from {}", self.old.name));
        }
        match (&self.old.info, &self.new.info) {
            (_, None) => notes.push("kept unclaimed".into()),
            (None, _) => notes.push("claimed".into()),
            _ => {
                for field in new {
                    notes.extend(match source(field) {
                        None => Some(format!("{} added", field.name)),
                        Some(old) if old.name != field.name => Some(format!("{} renamed to {}", old.name, field.name)),
                        Some(old) if old.ty != field.ty && is_same_sort(&old.ty, &field.ty) => {
                            Some(format!("{} redefined", field.name))
                        }
                        Some(old) if old.ty != field.ty => Some(format!("{} retyped", field.name)),
                        Some(_) => None,
                    });
                }
                let removed = old.iter().filter(|old| !new.iter().any(|field| source(field) == Some(old)));
                notes.extend(removed.map(|field| format!("{} removed", field.name)));
            }
        }
        if self.claimed_again > 0 {
            notes.push(format!("{} with data claimed again", self.claimed_again));
        }
        if self.with_unclaimed > 0 && self.new.info.is_some() {
            notes.push(format!("{} with unclaimed data", self.with_unclaimed));
        }
        let notes = if notes.is_empty() { "values unchanged".into() } else { notes.join(", ") };
        write!(out, "{} x {} ({notes})", self.values, self.new.name)
    }
}

/// Whether both types are structs, or enums, or lists of those. Such a value keeps whatever still fits.
fn is_same_sort(old: &Type, new: &Type) -> bool {
    match (old, new) {
        (Type::List(old), Type::List(new)) | (Type::Option(old), Type::Option(new)) => is_same_sort(old, new),
        _ => matches!((old, new), (Type::Struct(_), Type::Struct(_)) | (Type::Enum(_), Type::Enum(_))),
    }
}
