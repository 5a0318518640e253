//! The change log: what happened lately, for readers that each keep a cursor.

use mortise_plugin_api::scene::{Change, ChangeKind};
use mortise_value::Entity;

/// A reader that falls further behind than this is told to start over, unless the scene is
/// so large that starting over would cost it far more.
const KEPT: usize = 1 << 16;

pub struct ChangeLog {
    /// The cursor of the first entry. It is never zero, which is where readers begin.
    start: u64,
    entries: Vec<Change>,
}

impl Default for ChangeLog {
    fn default() -> Self {
        Self { start: 1, entries: Vec::new() }
    }
}

impl ChangeLog {
    pub(super) fn push(&mut self, kind: ChangeKind, entity: Entity, component: &'static str) {
        self.entries.push(Change { kind, entity: entity.0, component: component.into() });
    }

    /// The cursor of a reader that has seen everything.
    pub fn end(&self) -> u64 {
        self.start + self.entries.len() as u64
    }

    pub fn since(&self, cursor: u64) -> &[Change] {
        const RESET: &[Change] =
            &[Change { kind: ChangeKind::RESET, entity: [0; 16], component: mortise_plugin_api::RStr::EMPTY }];
        cursor.checked_sub(self.start).and_then(|seen| self.entries.get(seen as usize..)).unwrap_or(RESET)
    }

    /// Makes every reader start over.
    pub(super) fn reset(&mut self) {
        self.start = self.end() + 1;
        self.entries.clear();
    }

    /// Bounds the log. Call it once listeners have caught up.
    pub fn trim(&mut self, entities: usize) {
        let kept = KEPT.max(entities / 4);
        if self.entries.len() > 2 * kept {
            let dropped = self.entries.len() - kept;
            self.entries = self.entries.split_off(dropped);
            self.start += dropped as u64;
        }
    }
}
