//! Which entries pass the filters, and which rows of the virtual list each takes. A new entry is
//! appended; only a change of filter or width starts the list over.

use crate::entries::{Entries, level};
use crate::wrapping::wrap;
use mortise_sdk::prelude::*;
use mortise_sdk::records::LogEntry;
use std::collections::{BTreeSet, HashMap};
use std::hash::BuildHasher;
use std::ops::Range;

/// What the user has chosen to see.
#[derive(Data, Clone, PartialEq)]
pub struct View {
    pub hidden_levels: BTreeSet<usize>,
    /// Empty for all.
    pub category: String,
    pub search: String,
    pub collapse: bool,
    pub wrap: bool,
    /// The entries that are shown in full although `wrap` is off.
    #[field(skip)]
    pub expanded: BTreeSet<usize>,
}

impl Default for View {
    fn default() -> Self {
        let (category, search, expanded) = Default::default();
        Self { hidden_levels: BTreeSet::from([3, 4]), category, search, collapse: false, wrap: false, expanded }
    }
}

pub struct Item {
    /// Its entry's number.
    pub number: usize,
    pub repeats: usize,
    pub rows: Range<usize>,
}

#[derive(Default)]
pub struct Listing {
    pub items: Vec<Item>,
    /// Each distinct message's place in `items`, by hash, while repeats are collapsed.
    seen: HashMap<u64, usize>,
    /// The entries that have been considered.
    done: Range<usize>,
    made_for: Option<(View, usize)>,
}

fn message(entry: &LogEntry) -> impl std::hash::Hash + PartialEq {
    (entry.level, &entry.category, &entry.text, &entry.file, entry.line, entry.entity)
}

impl Listing {
    pub fn rows(&self) -> usize {
        self.items.last().map_or(0, |item| item.rows.end)
    }

    /// The items that have any of these rows.
    pub fn within(&self, rows: &Range<usize>) -> &[Item] {
        let from = self.items.partition_point(|item| item.rows.end <= rows.start);
        &self.items[from..self.items.partition_point(|item| item.rows.start < rows.end).max(from)]
    }

    /// Gives whether old entries have been dropped, which moves all the others up.
    pub fn update(&mut self, entries: &Entries, view: &View, columns: usize) -> bool {
        let columns = if view.wrap || !view.expanded.is_empty() { columns } else { 0 };
        let (numbers, wanted) = (entries.numbers(), Some((view.clone(), columns)));
        let shifted = self.done.start != numbers.start;
        if shifted || self.made_for != wanted {
            *self = Self { done: numbers.start..numbers.start, made_for: wanted, ..Self::default() };
        }
        let search = view.search.to_lowercase();
        let passes = |entry: &&LogEntry| {
            !view.hidden_levels.contains(&level(entry))
                && (view.category.is_empty() || view.category == entry.category)
                && (search.is_empty() || entry.text.to_lowercase().contains(&search))
        };
        for number in self.done.end..numbers.end {
            let Some(entry) = entries.get(number).filter(passes) else { continue };
            if view.collapse {
                let hash = self.seen.hasher().hash_one(message(entry));
                let earlier = self.items.get_mut(*self.seen.entry(hash).or_insert(usize::MAX));
                let is_same = |item: &&mut Item| entries.get(item.number).map(message) == Some(message(entry));
                if let Some(item) = earlier.filter(is_same) {
                    item.repeats += 1;
                    continue;
                }
                self.seen.insert(hash, self.items.len());
            }
            let in_full = view.wrap || view.expanded.contains(&number);
            let height = if in_full { wrap(&entry.text, columns).count().max(1) } else { 1 };
            self.items.push(Item { number, repeats: 1, rows: self.rows()..self.rows() + height });
        }
        self.done = numbers;
        shifted
    }
}
