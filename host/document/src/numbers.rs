//! Reads and writes a component's `f32` fields, vectors and colours as one list of numbers, with no values between.

use super::{Document, Layout};
use mortise_value::{Entity, Result, bail, failure};
use smallvec::SmallVec;

impl Layout {
    /// Where these numbers lie among the inline bytes.
    fn number_offsets(&self, first: usize, count: usize) -> Result<&[usize]> {
        let offsets = self.numbers.get(first..).and_then(|rest| rest.get(..count));
        offsets.ok_or_else(|| failure!("{} has only {} numbers", self.name, self.numbers.len()))
    }
}

impl Document {
    pub fn numbers_of(&self, entity: Entity, name: &str, first: usize, count: usize) -> Result<SmallVec<[f32; 16]>> {
        let row = self.component_view(entity, name)?;
        let read = |offset: &usize| bytemuck::pod_read_unaligned::<f32>(&row.inline[*offset..][..4]);
        Ok(row.layout.number_offsets(first, count)?.iter().map(read).collect())
    }

    /// A NaN leaves its number as it is.
    pub fn set_numbers(&mut self, entity: Entity, name: &str, first: usize, numbers: &[f32]) -> Result<()> {
        let old = self.component_view(entity, name)?;
        let mut new = old.to_row();
        let words: &mut [f32] = bytemuck::cast_slice_mut(&mut new.inline);
        for (offset, number) in old.layout.number_offsets(first, numbers.len())?.iter().zip(numbers) {
            if number.is_infinite() {
                bail!("{name} of {:?} needs finite numbers, but has {number}", self.node(entity).name);
            } else if !number.is_nan() {
                words[offset / 4] = *number;
            }
        }
        if new.view().inline == old.inline { Ok(()) } else { self.write(entity, &new.layout.clone(), Some(new)) }
    }
}
