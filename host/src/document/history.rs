//! Undo history: the inverse of each committed transaction, held as plain data.

use super::Document;
use super::ops::Op;
use mortise_value::records;
use mortise_value::{Entity, Result, bail};
use rustc_hash::FxHashSet;

struct Step {
    /// Identifies the document's state after it.
    id: u64,
    label: String,
    /// Applied last to first, they undo the step, or redo it once it is undone.
    ops: Vec<Op>,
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
    steps: Vec<Step>,
    applied: usize,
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
        self.applied.checked_sub(1).map_or(0, |last| self.steps[last].id)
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

    /// A point in the open transaction to roll back to.
    pub fn mark(&self) -> usize {
        self.history.pending.len()
    }

    pub fn roll_back(&mut self, mark: usize) {
        let ops = self.history.pending.split_off(mark.min(self.mark()));
        self.replay(ops);
    }

    fn replay(&mut self, ops: Vec<Op>) -> Vec<Op> {
        ops.into_iter().rev().map(|op| self.apply(op)).collect()
    }

    /// Ends the open transaction. It joins the step before if both belong to the same gesture.
    pub fn commit(&mut self, label: &str, gesture: Option<u64>) {
        let ops = std::mem::take(&mut self.history.pending);
        let Some(first) = ops.first() else { return };
        if gesture.is_none() || gesture != self.gesture() {
            self.finish_gesture();
            let label = if label.is_empty() { self.describe(first) } else { label.into() };
            self.history.latest_id += 1;
            let step = Step { id: self.history.latest_id, label, ops: Vec::new() };
            self.history.gesture = Some(Gesture { key: gesture.unwrap_or(0), step, recorded: FxHashSet::default() });
        }
        let open = self.history.gesture.as_mut().expect("opened above");
        if gesture.is_none() {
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
            history.steps.truncate(history.applied);
            history.steps.push(gesture.step);
            history.applied += 1;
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
        }
        // What comes back is selected, as it was when the user deleted or made it.
        restored.retain(|entity| self.exists(*entity));
        if !restored.is_empty() {
            self.select(&self.outermost(&restored));
        }
        Ok(target != start)
    }

    pub fn history(&self) -> records::History {
        let History { steps, applied, gesture, .. } = &self.history;
        let label = |step: &Step| step.label.clone();
        match gesture {
            Some(open) => records::History {
                steps: steps[..*applied].iter().chain([&open.step]).map(label).collect(),
                applied: applied + 1,
            },
            None => records::History { steps: steps.iter().map(label).collect(), applied: *applied },
        }
    }

    pub fn is_modified(&self) -> bool {
        self.history.gesture.is_some() || self.history.state_id() != self.history.saved_id
    }

    pub fn mark_saved(&mut self) {
        self.finish_gesture();
        // Saved in the middle of a transaction, the file matches no step.
        self.history.saved_id = if self.mark() == 0 { self.history.state_id() } else { u64::MAX };
    }
}
