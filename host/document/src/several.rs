//! Finds and numbers an entity's components when it can have several of one type.

use super::Document;
use super::columns::Column;
use super::edits::new_id;
use super::row::RowView;
use mortise_value::{Entity, Result, number_of, numbered, split_number, type_name};
use smallvec::SmallVec;
use std::borrow::Cow;
use std::ops::Bound;

/// The component that makes an entity the root of a prefab instance.
const PREFAB: &str = "Prefab";

/// What is added to an instance gets a random number from a range this long, above those that it has. So it does not
/// take a number that the prefab, or another instance, gives to a different component later.
const SPREAD: u32 = 10_000;

impl Document {
    /// The stored name of a type, for its stored or short name, whether or not a plugin claims the type.
    pub fn stored_name(&self, name: &str) -> Result<&'static str> {
        let is_stored = |stored: &&'static str| type_name(stored) == name;
        let after = self.columns.range::<str, _>((Bound::Included(name), Bound::Unbounded)).next();
        let stored = after.map(|(stored, _)| *stored).filter(is_stored);
        stored.map_or_else(|| self.types.resolve(name).map(|layout| layout.name), |stored| Ok(type_name(stored)))
    }

    /// The columns that a name stands for, by their numbers. That is one, or without a number all those of its type.
    pub(super) fn columns_named(&self, name: &str) -> Result<SmallVec<[&Column; 2]>> {
        let (ty, number) = split_number(name);
        let ty = self.stored_name(ty)?;
        // What is numbered stays unclaimed if its type allows only one.
        let only = number.or(self.types.get(ty).filter(|layout| !layout.is_multiple()).map(|_| 1));
        if let Some(number) = only {
            let column = if number == 1 { self.columns.get(ty) } else { self.columns.get(&*numbered(ty, number)) };
            return Ok(column.into_iter().collect());
        }
        let near = self.columns.range::<str, _>((Bound::Included(ty), Bound::Unbounded));
        let own = near.take_while(|(stored, _)| type_name(stored) == ty);
        let mut columns: SmallVec<[&Column; 2]> = own.map(|(_, column)| column).collect();
        columns.sort_by_key(|column| number_of(column.layout.name));
        Ok(columns)
    }

    /// An entity's component, by any name that a plugin may use. Without a number, that is the first of its type.
    pub fn find_component(&self, entity: Entity, name: &str) -> Result<Option<RowView<'_>>> {
        if let Some(row) = self.view(entity, name) {
            return Ok(Some(row));
        }
        let (columns, slot) = (self.columns_named(name)?, self.slot_of(entity));
        Ok(slot.and_then(|slot| columns.into_iter().find_map(|column| column.get(slot))))
    }

    /// The numbers of an entity's components of a type, in order. With no entity, those that any entity has.
    pub fn numbers(&self, entity: Option<Entity>, name: &str) -> Result<Vec<u32>> {
        let has = |column: &&Column| match entity {
            Some(entity) => self.slot_of(entity).and_then(|slot| column.get(slot)).is_some(),
            None => column.pages.iter().any(Option::is_some),
        };
        Ok(self.columns_named(name)?.into_iter().filter(has).map(|column| number_of(column.layout.name)).collect())
    }

    /// One column with a row for each entity that has what a name stands for. Of several, it has the first that is
    /// enabled.
    pub(super) fn firsts(&self, name: &str) -> Result<Option<Cow<'_, Column>>> {
        let mut columns = self.columns_named(name)?.into_iter();
        let Some(mut firsts) = columns.next().map(Cow::Borrowed) else { return Ok(None) };
        for (column, slot) in columns.flat_map(|it| it.slots(|page| page.present).map(move |slot| (it, slot))) {
            let row = column.get(slot).expect("the slot is present");
            if firsts.get(slot).is_none_or(|first| row.enabled && !first.enabled) {
                firsts.to_mut().put(slot, row.to_row());
            }
        }
        Ok(Some(firsts))
    }

    /// The entities that have what a name stands for, each once.
    pub fn having(&self, name: &str) -> Result<Vec<Entity>> {
        let firsts = self.firsts(name)?;
        Ok(firsts.iter().flat_map(|column| column.slots(|page| page.present)).map(|slot| self.at(slot).id).collect())
    }

    /// The number for one more component of a type, which puts it after the entity's others.
    pub(super) fn next_number(&self, entity: Entity, ty: &str) -> Result<u32> {
        let last = self.numbers(Some(entity), ty)?.pop().unwrap_or(0);
        let is_in_instance = self.node(entity).owner != Entity::NONE || self.view(entity, PREFAB).is_some();
        let random = || (u128::from_be_bytes(new_id().0) % u128::from(SPREAD)) as u32;
        Ok(last.saturating_add(if is_in_instance && !self.is_copy { SPREAD + random() } else { 1 }))
    }
}
