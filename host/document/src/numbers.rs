//! Reads and writes a component's `f32` fields, vectors and colours as one list of numbers, with no values between.

use super::pages::{Slot, split};
use super::{Document, Layout, Op, RowView};
use mortise_plugin_api::scene::ChangeKind;
use mortise_value::{Entity, Result, bail, failure};
use smallvec::SmallVec;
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

impl Document {
    /// Scripts mostly read an entity, write it, and go on to the next. Trying those slots first spares the index's cache miss.
    #[inline(always)]
    fn row_of_numbers(&self, entity: Entity, name: &str) -> Result<(Slot, RowView<'_>)> {
        let last = self.last_numbers.load(Relaxed);
        let near = [last, last + 1].into_iter().find(|slot| entity != Entity::NONE && self.is_in_slot(entity, *slot));
        let slot = near.map_or_else(|| self.locate(entity), Ok)?;
        self.last_numbers.store(slot, Relaxed);
        // A test for equality rules out most names by their length alone, so this is quicker than the map's own search.
        let row = self.columns.iter().rfind(|(own, _)| **own == name).and_then(|(_, column)| column.get(slot));
        Ok((slot, row.map_or_else(|| self.component_view(entity, name), Ok)?))
    }

    /// Hands over some of a component's numbers.
    pub fn with_numbers(
        &self,
        entity: Entity,
        name: &str,
        wanted: Range<usize>,
        take: impl FnOnce(&[f32]),
    ) -> Result<()> {
        let (_, row) = self.row_of_numbers(entity, name)?;
        let (offsets, words) = (row.layout.number_offsets(wanted.start, wanted.len())?, words_of(row));
        match offsets {
            [first, .., last] if last - first == 4 * (offsets.len() - 1) => take(&words[first / 4..=last / 4]),
            _ => take(&SmallVec::<[f32; 16]>::from_iter(offsets.iter().map(|offset| words[offset / 4]))),
        }
        Ok(())
    }

    /// A NaN leaves its number as it is.
    pub fn set_numbers(&mut self, entity: Entity, name: &str, first: usize, numbers: &[f32]) -> Result<()> {
        let (slot, old) = self.row_of_numbers(entity, name)?;
        let (offsets, words) = (old.layout.number_offsets(first, numbers.len())?, words_of(old));
        let is_new =
            |(offset, number): (&usize, &f32)| !number.is_nan() && words[offset / 4].to_bits() != number.to_bits();
        if let Some(number) = numbers.iter().find(|number| number.is_infinite()) {
            bail!("{name} of {:?} needs finite numbers, but has {number}", self.node(entity).name);
        } else if !offsets.iter().zip(numbers).any(is_new) {
            return Ok(());
        }
        let mut row = old.to_row();
        if !self.is_copy || row.layout.is_derived() || self.is_replaying() {
            row.layout.overwrite(bytemuck::cast_slice_mut(&mut row.inline), first, numbers);
            return self.write(entity, &row.layout.clone(), Some(row));
        }
        // A game does this thousands of times in an update. It is `Op::Set`, without looking for the row again.
        let (name, cursor, (page, place)) = (row.layout.name, self.changes.end(), split(slot));
        let column = self.columns.iter_mut().rfind(|(own, _)| std::ptr::eq(**own, name)).map(|(_, column)| column);
        let page = Arc::make_mut(column.and_then(|column| column.pages[page].as_mut()).expect("the row is in it"));
        row.layout.overwrite(
            &mut bytemuck::cast_slice_mut(&mut page.inline)[place * row.layout.stride / 4..],
            first,
            numbers,
        );
        page.written.note_row(place, cursor);
        self.changes.push(ChangeKind::COMPONENT_CHANGED, entity, name);
        self.note_inverse(Op::Set(entity, name, Some(row)));
        Ok(())
    }
}
