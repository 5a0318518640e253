//! Reads and writes a component's `f32` fields, vectors and colours as one list of numbers, with no values between.

use super::pages::{Slot, split};
use super::{Document, Layout, Op, RowView};
use mortise_plugin_api::scene::ChangeKind;
use mortise_value::{Entity, Result, bail, failure};
use smallvec::SmallVec;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

impl Layout {
    /// Where these numbers lie among the inline bytes.
    fn number_offsets(&self, first: usize, count: usize) -> Result<&[usize]> {
        let offsets = self.numbers.get(first..).and_then(|rest| rest.get(..count));
        offsets.ok_or_else(|| failure!("{} has only {} numbers", self.name, self.numbers.len()))
    }
}

impl Document {
    /// Scripts mostly read an entity, write it, and go on to the next. Trying those slots first spares the index's cache miss.
    fn row_of_numbers(&self, entity: Entity, name: &str) -> Result<(Slot, RowView<'_>)> {
        let last = self.last_numbers.load(Relaxed);
        let near = [last, last + 1].into_iter().find(|slot| entity != Entity::NONE && self.is_in_slot(entity, *slot));
        let slot = near.map_or_else(|| self.locate(entity), Ok)?;
        self.last_numbers.store(slot, Relaxed);
        let row = self.columns.get(name).and_then(|column| column.get(slot));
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
        let offsets = row.layout.number_offsets(wanted.start, wanted.len())?;
        // A row that has a number is aligned for one.
        let words = bytemuck::try_cast_slice(row.inline).unwrap_or_default();
        match offsets {
            [first, .., last] if last - first == 4 * (offsets.len() - 1) => take(&words[first / 4..=last / 4]),
            _ => take(&SmallVec::<[f32; 16]>::from_iter(offsets.iter().map(|offset| words[offset / 4]))),
        }
        Ok(())
    }

    /// A NaN leaves its number as it is.
    pub fn set_numbers(&mut self, entity: Entity, name: &str, first: usize, numbers: &[f32]) -> Result<()> {
        let (slot, old) = self.row_of_numbers(entity, name)?;
        let mut new = old.to_row();
        let words: &mut [f32] = bytemuck::cast_slice_mut(&mut new.inline);
        for (offset, number) in old.layout.number_offsets(first, numbers.len())?.iter().zip(numbers) {
            if number.is_infinite() {
                bail!("{name} of {:?} needs finite numbers, but has {number}", self.node(entity).name);
            } else if !number.is_nan() {
                words[offset / 4] = *number;
            }
        }
        if new.view().inline == old.inline {
            return Ok(());
        } else if !self.is_copy || new.layout.is_derived() || self.is_replaying() {
            return self.write(entity, &new.layout.clone(), Some(new));
        }
        // A game does this thousands of times in an update. It is `Op::Set`, without looking for the row again.
        let (name, cursor, (page, row)) = (new.layout.name, self.changes.end(), split(slot));
        let page = self.page_mut(name, page).expect("the row is in it");
        let stored = &mut bytemuck::cast_slice_mut::<_, u8>(&mut page.inline)[row * new.layout.stride..];
        stored[..new.layout.stride]
            .swap_with_slice(&mut bytemuck::cast_slice_mut(&mut new.inline)[..new.layout.stride]);
        page.written.note_row(row, cursor);
        self.changes.push(ChangeKind::COMPONENT_CHANGED, entity, name);
        self.note_inverse(Op::Set(entity, name, Some(new)));
        Ok(())
    }
}
