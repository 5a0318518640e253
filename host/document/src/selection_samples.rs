//! Finds the few entities that stand for a large selection, by comparing its rows as bytes.

use super::Document;
use super::pages::Slot;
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
        for column in self.columns.values() {
            let state = |slot: Slot| column.get(slot).map(|row| row.enabled);
            for other in [None, Some(false), Some(true)].into_iter().filter(|other| *other != state(last)) {
                samples.extend(slots.iter().find(|slot| state(**slot) == other));
            }
            let Some(shown) = column.get(last) else { continue };
            // How each byte has been seen to differ. A sign alone may be that of a zero, which is no difference.
            let (mut seen, mut rests) = (vec![0u8; shown.inline.len()], FxHashSet::default());
            rests.insert(shown.rest.map(Arc::as_ptr));
            for (slot, row) in slots.iter().filter_map(|slot| Some((*slot, column.get(*slot)?))) {
                let mut is_new = rests.insert(row.rest.map(Arc::as_ptr));
                for ((seen, own), shown) in seen.iter_mut().zip(row.inline).zip(shown.inline) {
                    let way = u8::from(own != shown) << u8::from(own ^ shown == 0x80);
                    is_new |= way & !*seen != 0;
                    *seen |= way;
                }
                samples.extend(is_new.then_some(slot));
            }
        }
        samples.into_iter().chain([last]).map(|slot| self.at(slot).id).collect()
    }
}
