//! A list of undo steps, each the inverse of a committed transaction, held as plain data.
//!
//! Each scene has such a list, and the project has one for steps that change only files. Every step carries the
//! time at which it was last done or undone, so the editor can show a scene's list and the project's as one.

use super::file_ops::{self, FileOp};
use super::ops::Op;
use super::{Row, Snapshot};
use mortise_value::Entity;
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// About how many bytes one list may hold. Past that the oldest steps are dropped, but never the one that would be
/// undone or redone next.
const MAX_BYTES: usize = 1 << 30;

static CLOCK: AtomicU64 = AtomicU64::new(1);

/// The time by the history's clock, which counts up with every call.
pub fn tick() -> u64 {
    CLOCK.fetch_add(1, Ordering::Relaxed)
}

/// Sets the clock past a time that an earlier editor has used, so that new steps come after those which it made.
pub fn advance_clock(time: u64) {
    CLOCK.fetch_max(time.saturating_add(1), Ordering::Relaxed);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

impl Direction {
    pub fn reversed(self) -> Self {
        if self == Self::Undo { Self::Redo } else { Self::Undo }
    }
}

/// A clone is cheap, since it shares the operations. The journal writes such a clone on its own thread.
#[derive(Clone)]
pub struct Step {
    /// Identifies the document's state after it.
    pub id: u64,
    /// When it was last done, undone or redone.
    pub time: u64,
    pub label: String,
    /// Applied last to first, they undo the step, or redo it once it is undone.
    pub ops: Arc<Vec<Op>>,
    /// The same for its changes to files.
    pub files: Vec<FileOp>,
    weight: usize,
}

impl Step {
    pub fn new(id: u64, time: u64, label: String, ops: Vec<Op>, files: Vec<FileOp>) -> Self {
        Self { id, time, label, ops: Arc::new(ops), files, weight: 0 }
    }

    fn weigh(&self) -> usize {
        let rows = |rows: &[Row]| rows.iter().map(Row::weight).sum::<usize>();
        let held = |op: &Op| match op {
            Op::Insert { entities, .. } => {
                let entity = |entity: &Snapshot| entity.name.len() + size_of_val(&*entity.rows) + rows(&entity.rows);
                size_of_val(&**entities) + entities.iter().map(entity).sum::<usize>()
            }
            Op::Rename(_, name) => name.len(),
            Op::Set(_, _, row) => rows(row.as_slice()),
            _ => 0,
        };
        let files = self.files.iter().map(FileOp::weight);
        size_of::<Self>() + size_of_val(&**self.ops) + self.ops.iter().map(held).chain(files).sum::<usize>()
    }
}

/// A step that further transactions may still join: a drag, or a value being typed.
struct Gesture {
    key: u64,
    step: Step,
    /// The components whose first value it has; their later ones need no record.
    recorded: FxHashSet<(Entity, &'static str)>,
}

/// Where a list stands, apart from what its steps hold. Steps are numbered from the first that it ever had.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    /// The number of the oldest step that is kept.
    pub start: usize,
    /// The number of the step that would be redone next.
    pub present: usize,
    pub end: usize,
    /// Identifies the state before the oldest step that is kept.
    pub first_id: u64,
    /// When the latest step was added.
    pub added_at: u64,
}

#[derive(Default)]
pub struct Steps {
    steps: VecDeque<Step>,
    applied: usize,
    /// The sum of the steps' weights.
    weight: usize,
    /// Identifies the state before the oldest step that is kept.
    first_id: u64,
    gesture: Option<Gesture>,
    /// When the latest step was added.
    added_at: u64,
    /// How many of the oldest steps have been dropped.
    dropped: usize,
    changed_at: u64,
}

/// For the journal, which keeps a copy of the list.
impl Steps {
    /// A list that an earlier editor had.
    pub fn restored(steps: VecDeque<Step>, extent: Extent) -> Self {
        let Extent { start, present, first_id, added_at, .. } = extent;
        steps.iter().for_each(|step| advance_clock(step.time));
        let applied = present.saturating_sub(start).min(steps.len());
        let mut list = Self { steps, applied, first_id, added_at, changed_at: tick(), ..Self::default() };
        (0..list.steps.len()).for_each(|index| list.reweigh(index));
        list
    }

    /// When the list last changed in any way.
    pub fn changed_at(&self) -> u64 {
        self.changed_at
    }

    pub fn extent(&self) -> Extent {
        let Self { dropped, first_id, added_at, .. } = *self;
        Extent { start: dropped, present: dropped + self.applied, end: dropped + self.steps.len(), first_id, added_at }
    }

    /// The finished steps that have been done, undone or redone after a time, each with its number.
    pub fn moved_since(&self, time: u64) -> impl Iterator<Item = (usize, &Step)> {
        let numbered = |index: usize| (self.dropped + index, &self.steps[index]);
        let is_new = move |(_, step): &(usize, &Step)| step.time > time;
        let done = (0..self.applied).rev().map(numbered).take_while(is_new);
        done.chain((self.applied..self.steps.len()).map(numbered).take_while(is_new))
    }

    /// The step of the gesture that is under way.
    pub fn open_step(&self) -> Option<&Step> {
        self.gesture.as_ref().map(|gesture| &gesture.step)
    }
}

impl Steps {
    pub(super) fn ops_mut(&mut self) -> impl Iterator<Item = &mut Op> {
        let steps = self.steps.iter_mut().chain(self.gesture.as_mut().map(|gesture| &mut gesture.step));
        steps.flat_map(|step| Arc::make_mut(&mut step.ops))
    }

    pub(super) fn state_id(&self) -> u64 {
        self.applied.checked_sub(1).map_or(self.first_id, |last| self.steps[last].id)
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.gesture.is_none()
    }

    /// The steps that can be undone, oldest first.
    pub fn done(&self) -> impl Iterator<Item = &Step> {
        self.steps.range(..self.applied).chain(self.gesture.as_ref().map(|open| &open.step))
    }

    pub fn done_count(&self) -> usize {
        self.applied + usize::from(self.gesture.is_some())
    }

    /// How many steps were done before a time, and how many have been undone since.
    pub fn counts_from(&self, time: u64) -> (usize, usize) {
        if time == 0 {
            return (0, self.undone().len());
        }
        let earlier = self.done().take_while(|step| step.time < time);
        (earlier.count(), self.undone().take_while(|step| step.time > time).count())
    }

    /// The steps that can be redone, nearest first.
    pub fn undone(&self) -> impl ExactSizeIterator<Item = &Step> {
        self.steps.range(if self.gesture.is_some() { self.steps.len() } else { self.applied }..)
    }

    /// Adds a step that changes only files.
    pub fn add_files(&mut self, label: &str, files: Vec<FileOp>, gesture: Option<u64>) {
        let moved = || files.iter().find(|inverse| matches!(inverse, FileOp::Move { .. }));
        let described = || moved().or(files.last()).map(FileOp::describe_inverse).unwrap_or_default();
        self.add(if label.is_empty() { described() } else { label.into() }, Vec::new(), files, gesture);
    }

    /// Adds a step. It joins the step before if both belong to the same gesture.
    pub(super) fn add(&mut self, label: String, mut ops: Vec<Op>, files: Vec<FileOp>, gesture: Option<u64>) {
        self.changed_at = tick();
        if gesture.is_none() || gesture != self.gesture() {
            self.finish_gesture();
            ops.shrink_to_fit();
            let (time, whole) = (tick(), if gesture.is_none() { std::mem::take(&mut ops) } else { Vec::new() });
            let step = Step::new(time, time, label, whole, Vec::new());
            self.gesture = Some(Gesture { key: gesture.unwrap_or(0), step, recorded: FxHashSet::default() });
        }
        let open = self.gesture.as_mut().expect("opened above");
        files.into_iter().for_each(|inverse| file_ops::append(&mut open.step.files, inverse));
        if gesture.is_none() {
            return self.finish_gesture();
        }
        for op in ops {
            match op {
                Op::Set(entity, name, _) if !open.recorded.insert((entity, name)) => continue,
                Op::Insert { .. } | Op::Delete(_) => open.recorded.clear(),
                _ => {}
            }
            Arc::make_mut(&mut open.step.ops).push(op);
        }
    }

    /// The gesture whose step is still open.
    pub fn gesture(&self) -> Option<u64> {
        self.gesture.as_ref().map(|gesture| gesture.key)
    }

    pub fn finish_gesture(&mut self) {
        if let Some(gesture) = self.gesture.take() {
            self.weight -= self.steps.drain(self.applied..).map(|step| step.weight).sum::<usize>();
            (self.added_at, self.changed_at) = (gesture.step.time, tick());
            self.steps.push_back(gesture.step);
            self.reweigh(self.applied);
            self.applied += 1;
            self.keep_within(MAX_BYTES);
        }
    }

    /// Removes the open gesture's step, for the caller to take back. What could be redone before it still can.
    pub fn take_gesture(&mut self) -> Option<Step> {
        self.changed_at = tick();
        self.gesture.take().map(|gesture| gesture.step)
    }

    /// A new step in another list ends the chance to redo, just as one in this list does.
    pub fn drop_undone_before(&mut self, other: &Self) {
        while self.steps.len() > self.applied && self.steps.back().is_some_and(|step| step.time < other.added_at) {
            self.changed_at = tick();
            self.weight -= self.steps.pop_back().map_or(0, |furthest| furthest.weight);
        }
    }

    fn next_index(&self, direction: Direction) -> Option<usize> {
        match direction {
            Direction::Undo => self.applied.checked_sub(1),
            Direction::Redo => Some(self.applied).filter(|next| *next < self.steps.len()),
        }
    }

    /// The step that would be undone or redone next.
    pub fn next(&mut self, direction: Direction) -> Option<&mut Step> {
        self.next_index(direction).map(|index| &mut self.steps[index])
    }

    /// Counts the next step as undone or redone. The caller has replaced its operations with their inverses.
    pub fn pass(&mut self, direction: Direction) {
        let Some(index) = self.next_index(direction) else { return };
        self.changed_at = tick();
        self.steps[index].time = self.changed_at;
        self.applied = index + usize::from(direction == Direction::Redo);
        self.reweigh(index);
    }

    fn reweigh(&mut self, index: usize) {
        let step = &mut self.steps[index];
        self.weight -= step.weight;
        step.weight = step.weigh();
        self.weight += step.weight;
    }

    /// Drops steps if undoing or redoing has made the list too large.
    pub fn trim(&mut self) {
        self.keep_within(MAX_BYTES);
    }

    fn keep_within(&mut self, bytes: usize) {
        while self.weight > bytes && self.applied > 1 {
            self.dropped += 1;
            let oldest = self.steps.pop_front().expect("a step is applied");
            (self.weight, self.first_id, self.applied) = (self.weight - oldest.weight, oldest.id, self.applied - 1);
        }
        while self.weight > bytes && self.steps.len() > self.applied + 1 {
            self.weight -= self.steps.pop_back().map_or(0, |furthest| furthest.weight);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Document;
    use super::*;

    #[test]
    fn the_oldest_steps_go_first_and_the_nearest_never() {
        let mut document = Document::new(Default::default());
        for name in ["A", "B", "C", "D"] {
            document.spawn(name, Entity::NONE).unwrap();
            document.commit(name, Vec::new(), None);
        }
        (0..2).for_each(|_| drop(document.replay_step(Direction::Undo)));
        let steps = document.steps_mut();
        steps.keep_within(0);
        let labels: Vec<&str> = steps.done().chain(steps.undone()).map(|step| step.label.as_str()).collect();
        assert_eq!((labels, steps.applied), (vec!["B", "C"], 1));
        assert_eq!(steps.weight, steps.steps.iter().map(Step::weigh).sum::<usize>());
        document.replay_step(Direction::Undo);
        assert_eq!((document.count(), document.is_modified()), (1, true));
    }
}
