//! Undo history: the inverse of each committed transaction, held as plain data.

use super::ops::Op;
use super::{Document, Row, Snapshot};
use mortise_value::records;
use mortise_value::{Entity, Result, bail};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

/// About how much memory a document's history may hold. Past it the oldest steps are dropped, but
/// never the one that would be undone or redone next.
const MAX_BYTES: usize = 1 << 30;

struct Step {
    /// Identifies the document's state after it.
    id: u64,
    label: String,
    /// Applied last to first, they undo the step, or redo it once it is undone.
    ops: Vec<Op>,
    weight: usize,
}

fn weigh(ops: &[Op]) -> usize {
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
    size_of::<Step>() + size_of_val(ops) + ops.iter().map(held).sum::<usize>()
}

/// A step that further transactions may still join: a drag, or a value being typed.
struct Gesture {
    key: u64,
    step: Step,
    /// The components whose first value it has; their later ones need no record.
    recorded: FxHashSet<(Entity, &'static str)>,
}

#[derive(Default)]
pub struct History {
    steps: VecDeque<Step>,
    applied: usize,
    /// The sum of the steps' weights.
    weight: usize,
    /// Identifies the state before the oldest step that is kept.
    first_id: u64,
    /// The inverses of the open transaction's edits.
    pending: Vec<Op>,
    gesture: Option<Gesture>,
    latest_id: u64,
    saved_id: u64,
    /// Undo has just run. An edit now would make the steps that can be redone meaningless.
    replaying: bool,
}

impl History {
    pub(super) fn ops_mut(&mut self) -> impl Iterator<Item = &mut Op> {
        let steps = self.steps.iter_mut().chain(self.gesture.as_mut().map(|gesture| &mut gesture.step));
        steps.flat_map(|step| &mut step.ops).chain(&mut self.pending)
    }

    fn state_id(&self) -> u64 {
        self.applied.checked_sub(1).map_or(self.first_id, |last| self.steps[last].id)
    }

    fn reweigh(&mut self, index: usize) {
        let step = &mut self.steps[index];
        self.weight -= std::mem::replace(&mut step.weight, weigh(&step.ops));
        self.weight += step.weight;
    }

    fn keep_within(&mut self, bytes: usize) {
        while self.weight > bytes && self.applied > 1 {
            let oldest = self.steps.pop_front().expect("a step is applied");
            (self.weight, self.first_id, self.applied) = (self.weight - oldest.weight, oldest.id, self.applied - 1);
        }
        while self.weight > bytes && self.steps.len() > self.applied + 1 {
            self.weight -= self.steps.pop_back().map_or(0, |furthest| furthest.weight);
        }
    }
}

impl Document {
    /// The one write path: applies a change and keeps its inverse in the open transaction.
    pub(super) fn record(&mut self, op: Op) -> Result<()> {
        if self.history.replaying {
            bail!("only derived components can be written in answer to undo or redo");
        }
        let inverse = self.apply(op);
        self.history.pending.push(inverse);
        Ok(())
    }

    pub fn set_replaying(&mut self, replaying: bool) {
        self.history.replaying = replaying;
    }

    pub fn is_replaying(&self) -> bool {
        self.history.replaying
    }

    /// A point in the open transaction to roll back to.
    pub fn mark(&self) -> usize {
        self.history.pending.len()
    }

    pub fn roll_back(&mut self, mark: usize) {
        let ops = self.history.pending.split_off(mark.min(self.mark()));
        self.replay(ops);
    }

    /// Ends the open transaction. It joins the step before if both belong to the same gesture.
    pub fn commit(&mut self, label: &str, gesture: Option<u64>) {
        let mut ops = std::mem::take(&mut self.history.pending);
        let Some(first) = ops.first().filter(|_| !self.is_copy) else { return };
        if gesture.is_none() || gesture != self.gesture() {
            self.finish_gesture();
            let label = if label.is_empty() { self.describe(first) } else { label.into() };
            self.history.latest_id += 1;
            let step = Step { id: self.history.latest_id, label, ops: Vec::new(), weight: 0 };
            self.history.gesture = Some(Gesture { key: gesture.unwrap_or(0), step, recorded: FxHashSet::default() });
        }
        let open = self.history.gesture.as_mut().expect("opened above");
        if gesture.is_none() {
            ops.shrink_to_fit();
            open.step.ops = ops;
            return self.finish_gesture();
        }
        for op in ops {
            match op {
                Op::Set(entity, name, _) if !open.recorded.insert((entity, name)) => continue,
                Op::Insert { .. } | Op::Delete(_) => open.recorded.clear(),
                _ => {}
            }
            open.step.ops.push(op);
        }
    }

    /// Names a step after the inverse of its first edit.
    fn describe(&self, inverse: &Op) -> String {
        let short = |name: &'static str| name.rsplit('.').next().unwrap_or(name);
        match inverse {
            Op::Insert { entities, .. } => format!("Delete {}", entities[0].name),
            Op::Delete(entity) if self.exists(*entity) => format!("Create {}", self.node(*entity).name),
            Op::Delete(_) => "Create".into(),
            Op::Rename(..) => "Rename".into(),
            Op::Activate(_, was) => if *was { "Hide" } else { "Show" }.into(),
            Op::Place { .. } => "Reparent".into(),
            Op::Set(_, name, None) => format!("Add {}", short(name)),
            Op::Set(entity, name, _) if self.enabled(*entity, name).is_none() => format!("Remove {}", short(name)),
            Op::Set(_, name, _) => format!("Edit {}", short(name)),
        }
    }

    /// The gesture whose step is still open.
    pub fn gesture(&self) -> Option<u64> {
        self.history.gesture.as_ref().map(|gesture| gesture.key)
    }

    pub fn finish_gesture(&mut self) {
        let history = &mut self.history;
        if let Some(gesture) = history.gesture.take() {
            history.weight -= history.steps.drain(history.applied..).map(|step| step.weight).sum::<usize>();
            history.steps.push_back(gesture.step);
            history.reweigh(history.applied);
            history.applied += 1;
            history.keep_within(MAX_BYTES);
        }
    }

    /// Takes back the open gesture. What could be redone before it still can.
    pub fn cancel_gesture(&mut self) {
        if let Some(gesture) = self.history.gesture.take() {
            self.replay(gesture.step.ops);
        }
    }

    /// Undoes or redoes until `choose` of the steps now applied are, and gives whether any moved.
    pub fn jump(&mut self, choose: impl FnOnce(usize) -> usize) -> Result<bool> {
        if self.mark() > 0 {
            bail!("undo and redo cannot run inside a transaction that has made edits");
        }
        self.finish_gesture();
        let (start, mut restored) = (self.history.applied, Vec::new());
        let target = choose(start).min(self.history.steps.len());
        while self.history.applied != target {
            let applied = self.history.applied;
            let (index, next) = if target < applied { (applied - 1, applied - 1) } else { (applied, applied + 1) };
            let ops = std::mem::take(&mut self.history.steps[index].ops);
            let inverses = self.replay(ops);
            restored = inverses
                .iter()
                .filter_map(|op| if let Op::Delete(entity) = op { Some(*entity) } else { None })
                .collect();
            (self.history.steps[index].ops, self.history.applied) = (inverses, next);
            self.history.reweigh(index);
        }
        self.history.keep_within(MAX_BYTES);
        // What comes back is selected, as it was when the user deleted or made it.
        restored.retain(|entity| self.exists(*entity));
        if !restored.is_empty() {
            self.select(&self.outermost(&restored));
        }
        Ok(target != start)
    }

    pub fn history(&self) -> records::History {
        self.history_page(0..usize::MAX).0
    }

    /// The history with the labels of only these steps, and how many steps there are.
    pub fn history_page(&self, wanted: std::ops::Range<usize>) -> (records::History, usize) {
        let History { steps, applied, gesture, .. } = &self.history;
        let (open, kept) =
            (gesture.as_ref().map(|open| &open.step), if gesture.is_some() { *applied } else { steps.len() });
        let listed = steps.range(..kept).chain(open).skip(wanted.start).take(wanted.len());
        let (steps, open) = (listed.map(|step| step.label.clone()).collect(), usize::from(open.is_some()));
        (records::History { steps, applied: applied + open }, kept + open)
    }

    pub fn is_modified(&self) -> bool {
        self.history.gesture.is_some() || self.history.state_id() != self.history.saved_id
    }

    /// Identifies the present state, unless that is in the middle of a transaction.
    pub fn state(&mut self) -> Option<u64> {
        self.finish_gesture();
        (self.mark() == 0).then(|| self.history.state_id())
    }

    /// Says which state the file holds, if any.
    pub fn mark_saved_as(&mut self, state: Option<u64>) {
        self.history.saved_id = state.unwrap_or(u64::MAX);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_steps_go_first_and_the_nearest_never() {
        let mut document = Document::new(Default::default());
        for name in ["A", "B", "C", "D"] {
            document.spawn(name, Entity::NONE).unwrap();
            document.commit(name, None);
        }
        document.jump(|_| 2).unwrap();
        document.history.keep_within(0);
        assert_eq!((document.history().steps, document.history().applied), (vec!["B".into(), "C".into()], 1));
        assert_eq!(document.history.weight, document.history.steps.iter().map(|step| weigh(&step.ops)).sum::<usize>());
        document.jump(|_| 0).unwrap();
        assert_eq!((document.count(), document.is_modified()), (1, true));
    }
}
