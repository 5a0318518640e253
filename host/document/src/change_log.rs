//! The change log: what happened lately, for readers that each keep a cursor.

use mortise_plugin_api::RStr;
use mortise_plugin_api::scene::{Change, ChangeKind, ONLY_SELECTION};
use mortise_value::Entity;
use std::collections::VecDeque;

/// A reader that falls further behind than this is told to start over, unless the scene is
/// so large that starting over would cost it far more.
const KEPT: usize = 1 << 16;

/// Entries are kept in blocks, so that a vast edit uses memory that others have freed, and trimming moves none.
const BLOCK: usize = 1024;

pub struct ChangeLog {
    /// The cursor of the first entry. It is never zero, which is where readers begin.
    start: u64,
    full: VecDeque<Vec<Change>>,
    latest: Vec<Change>,
    /// From this cursor on, only the selection has changed.
    unedited_since: u64,
    /// For each change that was to just one entry of a map: its cursor, its entity and component, and the key.
    entries: VecDeque<(u64, Entity, &'static str, String)>,
}

impl Default for ChangeLog {
    fn default() -> Self {
        Self { start: 1, full: VecDeque::new(), latest: Vec::new(), unedited_since: 1, entries: VecDeque::new() }
    }
}

impl ChangeLog {
    #[inline(always)]
    pub(super) fn push(&mut self, kind: ChangeKind, entity: Entity, component: &'static str) {
        self.latest.push(Change { kind, entity: entity.0, component: component.into() });
        if ![ChangeKind::SELECTED, ChangeKind::DESELECTED, ChangeKind::SELECTION_CLEARED].contains(&kind) {
            self.unedited_since = self.end();
        }
        if self.latest.len() == BLOCK {
            self.begin_block();
        }
    }

    #[cold]
    fn begin_block(&mut self) {
        self.full.push_back(std::mem::replace(&mut self.latest, Vec::with_capacity(BLOCK)));
    }

    /// Says that the change which is pushed next is to just this entry of a map.
    pub(super) fn note_entry(&mut self, entity: Entity, component: &'static str, key: &str) {
        self.entries.push_back((self.end(), entity, component, key.into()));
    }

    /// The changes to single entries of one component type that a reader has not seen.
    pub fn entries_since(&self, cursor: u64, component: &str) -> Vec<(Entity, String)> {
        let unseen = self.entries.range(self.entries.partition_point(|(at, ..)| *at < cursor)..);
        unseen.filter(|(_, _, own, _)| *own == component).map(|(_, entity, _, key)| (*entity, key.clone())).collect()
    }

    /// The cursor of a reader that has seen everything.
    pub fn end(&self) -> u64 {
        self.start + (self.full.len() * BLOCK + self.latest.len()) as u64
    }

    /// What a reader has not seen, in pieces.
    pub fn since(&self, cursor: u64) -> impl Iterator<Item = &[Change]> {
        const fn reset(what: &'static str) -> [Change; 1] {
            [Change { kind: ChangeKind::RESET, entity: [0; 16], component: RStr::from_str(what) }]
        }
        static RESETS: [[Change; 1]; 2] = [reset(""), reset(ONLY_SELECTION)];
        let reset = &RESETS[usize::from((self.unedited_since..self.start).contains(&cursor))][..];
        let seen = (self.start..=self.end()).contains(&cursor).then(|| (cursor - self.start) as usize);
        let unseen = seen.into_iter().flat_map(|seen| {
            let blocks = self.full.range(seen / BLOCK..).chain([&self.latest]);
            blocks.enumerate().map(move |(index, block)| &block[if index == 0 { seen % BLOCK } else { 0 }..])
        });
        unseen.chain(seen.is_none().then_some(reset))
    }

    /// Makes every reader start over.
    pub(super) fn reset(&mut self) {
        self.start = self.end() + 1;
        self.unedited_since = self.start;
        self.full.clear();
        self.latest.clear();
        self.entries.clear();
    }

    /// Bounds the log. Call it once listeners have caught up.
    pub fn trim(&mut self, entities: usize) {
        let kept = KEPT.max(entities / 4).div_ceil(BLOCK);
        if self.full.len() > 2 * kept {
            let dropped = self.full.drain(..self.full.len() - kept).len();
            self.start += (dropped * BLOCK) as u64;
            self.entries.drain(..self.entries.partition_point(|(at, ..)| *at < self.start));
        }
    }
}
