//! Reads and writes a component's `f32` fields, vectors and colours as one list of numbers, with no values between.

use super::columns::Column;
use super::pages::{Slot, split};
use super::{Document, Layout, Op, RowView};
use mortise_plugin_api::scene::ChangeKind;
use mortise_value::{Entity, Result, bail, failure};
use smallvec::SmallVec;
use std::borrow::Borrow;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

impl Layout {
    /// Where these numbers lie among the inline bytes.
    #[inline]
    fn number_offsets(&self, first: usize, count: usize) -> Result<&[usize]> {
        let offsets = self.numbers.get(first..).and_then(|rest| rest.get(..count));
        offsets.ok_or_else(|| failure!("{} has only {} numbers", self.name, self.numbers.len()))
    }

    /// Writes numbers into a row's inline words. A NaN is skipped.
    #[inline]
    fn overwrite(&self, words: &mut [f32], first: usize, numbers: &[f32]) {
        let given = self.numbers[first..].iter().zip(numbers).filter(|(_, number)| !number.is_nan());
        given.for_each(|(offset, number)| words[offset / 4] = *number);
    }
}

/// A row that has a number is aligned for one.
#[inline]
fn words_of(row: RowView<'_>) -> &[f32] {
    bytemuck::try_cast_slice(row.inline).unwrap_or_default()
}

/// Whether writing these numbers would change a row.
#[inline(always)]
fn would_change(row: RowView<'_>, first: usize, numbers: &[f32]) -> Result<bool> {
    let (offsets, words) = (row.layout.number_offsets(first, numbers.len())?, words_of(row));
    let is_new = |(offset, new): (&usize, &f32)| !new.is_nan() && words[offset / 4].to_bits() != new.to_bits();
    Ok(offsets.iter().zip(numbers).any(is_new))
}

/// Finds a column by its stored name. A test for equality rules out most names by their length alone, so this is quicker
/// than the map's own search.
#[inline(always)]
fn named<C: Borrow<Column>>(mut columns: impl DoubleEndedIterator<Item = C>, name: &str) -> Option<C> {
    loop {
        let column = columns.next_back()?;
        if column.borrow().layout.name == name {
            return Some(column);
        }
    }
}

impl Document {
    /// Scripts mostly read an entity, write it, and go on to the next. Trying those slots first spares the index's cache miss.
    #[inline(always)]
    fn slot_for_numbers(&self, entity: Entity) -> Result<Slot> {
        let last = self.last_numbers.load(Relaxed);
        let near = [last, last + 1].into_iter().find(|slot| entity != Entity::NONE && self.is_in_slot(entity, *slot));
        near.map_or_else(|| self.locate(entity), Ok).inspect(|slot| self.last_numbers.store(*slot, Relaxed))
    }

    /// Hands over some of a component's numbers.
    #[inline]
    pub fn with_numbers(
        &self,
        entity: Entity,
        name: &str,
        wanted: Range<usize>,
        take: impl FnOnce(&[f32]),
    ) -> Result<()> {
        let slot = self.slot_for_numbers(entity)?;
        let row = match named(self.columns.values(), name).and_then(|column| column.get(slot)) {
            Some(row) => row,
            None => self.component_view(entity, name)?,
        };
        let (offsets, words) = (row.layout.number_offsets(wanted.start, wanted.len())?, words_of(row));
        match offsets {
            [first, .., last] if last - first == 4 * (offsets.len() - 1) => take(&words[first / 4..=last / 4]),
            _ => take(&SmallVec::<[f32; 16]>::from_iter(offsets.iter().map(|offset| words[offset / 4]))),
        }
        Ok(())
    }

    /// A NaN leaves its number as it is.
    pub fn set_numbers(&mut self, entity: Entity, name: &str, first: usize, numbers: &[f32]) -> Result<()> {
        let (slot, is_playing) = (self.slot_for_numbers(entity)?, self.is_copy && !self.is_replaying());
        let is_plain_write = is_playing && !numbers.iter().any(|number| number.is_infinite());
        let column = named(self.columns.values_mut(), name).filter(|it| is_plain_write && !it.layout.is_derived());
        let Some(column) = column else { return self.set_numbers_as_row(entity, name, first, numbers) };
        let Some(old) = column.get(slot) else { return self.set_numbers_as_row(entity, name, first, numbers) };
        if !would_change(old, first, numbers)? {
            return Ok(());
        }
        // A game does this thousands of times in an update. It is what `Op::Set` does, without replacing the whole row.
        let (old, layout, (page, place)) = (old.to_row(), &column.layout, split(slot));
        let (name, page) = (layout.name, Arc::make_mut(column.pages[page].as_mut().expect("the row is in it")));
        layout.overwrite(&mut bytemuck::cast_slice_mut(&mut page.inline)[place * layout.stride / 4..], first, numbers);
        page.written.note_row(place, self.changes.end());
        self.changes.push(ChangeKind::COMPONENT_CHANGED, entity, name);
        self.note_inverse(Op::Set(entity, name, Some(old)));
        Ok(())
    }

    /// Does the same by writing a whole new row, which works for every component in every document.
    #[inline(never)]
    fn set_numbers_as_row(&mut self, entity: Entity, name: &str, first: usize, numbers: &[f32]) -> Result<()> {
        let old = self.component_view(entity, name)?;
        if !would_change(old, first, numbers)? {
            return Ok(());
        }
        if let Some(number) = numbers.iter().find(|number| number.is_infinite()) {
            bail!("{name} of {:?} needs finite numbers, but has {number}", self.node(entity).name);
        }
        let mut row = old.to_row();
        row.layout.overwrite(bytemuck::cast_slice_mut(&mut row.inline), first, numbers);
        self.write(entity, &row.layout.clone(), Some(row))
    }
}
