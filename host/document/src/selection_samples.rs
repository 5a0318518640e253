//! Finds the few entities that stand for a large selection, by comparing its rows as bytes.

use super::columns::Column;
use super::pages::Slot;
use super::{Document, RowView};
use mortise_value::Entity;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::sync::{Arc, MutexGuard, PoisonError};

/// How far the comparison has come. It holds until the scene or its selection changes.
#[derive(Default)]
pub(super) struct Sampling {
    /// The end of the change log, and the selection's version.
    of: (u64, (u64, usize)),
    /// How many entries of the selection's order have been compared.
    compared: usize,
    found: Vec<Slot>,
}

impl Document {
    /// Selected entities that between them show every way in which the selection differs from its
    /// last: in name, active flag, components and values. That one comes last.
    pub fn selection_samples(&self) -> Vec<Entity> {
        let sampling = self.sample(usize::MAX);
        sampling.found.iter().map(|slot| self.at(*slot).id).chain(self.last_selected()).collect()
    }

    /// Does one frame's share of the work of [`Self::selection_samples`], and gives whether all of it is done.
    pub fn compare_selection(&self) -> bool {
        self.sample(1 << 17).compared == self.selection.entries()
    }

    fn sample(&self, most: usize) -> MutexGuard<'_, Sampling> {
        let mut sampling = self.sampling.lock().unwrap_or_else(PoisonError::into_inner);
        let (now, entries) = ((self.changes.end(), self.selection_version()), self.selection.entries());
        if sampling.of != now {
            *sampling = Sampling { of: now, ..Sampling::default() };
        }
        let due = sampling.compared..sampling.compared.saturating_add(most).min(entries);
        sampling.compared = due.end;
        if let Some(last) = self.selection.slots_among(0..entries).next_back().filter(|_| !due.is_empty()) {
            let mut slots = std::mem::take(&mut sampling.found);
            slots.extend(self.selection.slots_among(due).filter(|slot| *slot != last));
            sampling.found = self.samples_among(&slots, last);
        }
        sampling
    }

    fn samples_among(&self, slots: &[Slot], last: Slot) -> Vec<Slot> {
        let mut samples = BTreeSet::new();
        samples.extend(slots.iter().find(|slot| self.at(**slot).name != self.at(last).name));
        samples.extend(slots.iter().find(|slot| self.at(**slot).active != self.at(last).active));
        self.columns.values().for_each(|column| samples.extend(column.samples(slots, last)));
        samples.into_iter().collect()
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
