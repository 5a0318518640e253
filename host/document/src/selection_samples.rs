//! Finds the few entities that stand for a large selection, by comparing its rows as bytes.

use super::columns::Column;
use super::pages::Slot;
use super::{Document, RowView};
use mortise_value::Entity;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::sync::Arc;

impl Document {
    /// Selected entities that between them show every way in which the selection differs from its
    /// last: in name, active flag, components and values. That one comes last.
    pub fn selection_samples(&self) -> Vec<Entity> {
        let mut slots: Vec<Slot> = self.selection.slots().collect();
        let Some(last) = slots.pop() else { return Vec::new() };
        let mut samples = BTreeSet::new();
        samples.extend(slots.iter().find(|slot| self.at(**slot).name != self.at(last).name));
        samples.extend(slots.iter().find(|slot| self.at(**slot).active != self.at(last).active));
        self.columns.values().for_each(|column| samples.extend(column.samples(&slots, last)));
        samples.into_iter().chain([last]).map(|slot| self.at(slot).id).collect()
    }
}

impl Column {
    /// Some of these slots, which between them show every way in which their rows differ from that of `last`.
    fn samples(&self, slots: &[Slot], last: Slot) -> Vec<Slot> {
        let (shown, mut samples) = (self.get(last), Vec::new());
        let state = |row: Option<RowView>| row.map_or(0, |row| 1 + usize::from(row.enabled));
        let rest = |row: RowView| row.rest.map(Arc::as_ptr);
        // The states, the bits and the variable fields that have been seen to differ.
        let (mut states, mut bits) = ([false; 3], vec![0u8; self.layout.stride]);
        let mut rests = FxHashSet::from_iter(shown.map(rest));
        let mut latest = shown;
        states[state(shown)] = true;
        for &slot in slots {
            let row = self.get(slot);
            let mut is_new = !std::mem::replace(&mut states[state(row)], true);
            if let Some((row, shown)) = row.zip(shown) {
                is_new |= latest.replace(row).map(rest) != Some(rest(row)) && rests.insert(rest(row));
                is_new |= note_differences(&mut bits, row.inline, shown.inline);
            }
            samples.extend(is_new.then_some(slot));
        }
        samples
    }
}

/// Sets the bits in which two rows differ, and gives whether any of those was not set before.
fn note_differences(seen: &mut [u8], one: &[u8], other: &[u8]) -> bool {
    let differences = || one.iter().zip(other).map(|(one, other)| one ^ other);
    let ((seen_words, seen_end), ones, others) =
        (seen.as_chunks::<4>(), one.as_chunks::<4>().0, other.as_chunks::<4>().0);
    let word = u32::from_ne_bytes;
    let words = seen_words.iter().zip(ones).zip(others);
    let unseen = words.fold(0, |unseen, ((seen, one), other)| unseen | (word(*one) ^ word(*other)) & !word(*seen));
    let is_new =
        unseen != 0 || seen_end.iter().zip(differences().skip(ones.len() * 4)).any(|(seen, bits)| bits & !seen != 0);
    if is_new {
        seen.iter_mut().zip(differences()).for_each(|(seen, bits)| *seen |= bits);
    }
    is_new
}
