//! A document's undo history: its open transaction, its steps, and which of its states is saved.

use super::file_ops::FileOp;
use super::ops::Op;
use super::steps::{Direction, Steps, tick};
use super::{Comments, Document};
use mortise_value::{Entity, Result, bail};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What a scene's file says besides its entities.
pub(super) struct FileNotes {
    pub comments: Arc<Comments>,
    /// The fingerprints of the types that no plugin claims.
    pub schemas: BTreeMap<String, String>,
}

#[derive(Default)]
pub struct History {
    steps: Steps,
    /// For each step that took in a changed file, the notes on the other side of it.
    notes: BTreeMap<u64, FileNotes>,
    /// The inverses of the open transaction's edits.
    pending: Vec<Op>,
    saved_id: u64,
    /// Undo has just run. An edit now would make the steps that can be redone meaningless.
    replaying: bool,
    /// For a copy, when it was made.
    copied_at: u64,
}

impl History {
    pub(super) fn of_copy() -> Self {
        Self { copied_at: tick(), ..Self::default() }
    }

    pub(super) fn ops_mut(&mut self) -> impl Iterator<Item = &mut Op> {
        self.steps.ops_mut().chain(&mut self.pending)
    }
}

impl Document {
    /// The one write path: applies a change and keeps its inverse in the open transaction.
    pub(super) fn record(&mut self, op: Op) -> Result<()> {
        if self.history.replaying {
            bail!("only derived components can be written in answer to undo or redo");
        }
        let inverse = self.apply(op);
        self.note_inverse(inverse);
        Ok(())
    }

    #[inline]
    pub(super) fn note_inverse(&mut self, inverse: Op) {
        self.history.pending.push(inverse);
    }

    pub(super) fn last_inverse(&mut self) -> Option<&mut Op> {
        self.history.pending.last_mut()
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

    /// Whether committing now would add a step.
    pub fn has_edits_to_commit(&self) -> bool {
        self.mark() > 0 && !self.is_copy
    }

    /// Ends the open transaction. `files` are the inverses of what it did to files.
    pub fn commit(&mut self, label: &str, files: Vec<FileOp>, gesture: Option<u64>) {
        if self.is_copy {
            // The next update will need as much room.
            return self.history.pending.clear();
        }
        let ops = std::mem::take(&mut self.history.pending);
        let Some(first) = ops.first() else { return };
        let label = if label.is_empty() { self.describe(first) } else { label.into() };
        self.history.steps.add(label, ops, files, gesture);
    }

    /// Like [`Self::commit`], and an undo of the step brings these notes back.
    pub(super) fn commit_with_notes(&mut self, label: &str, before: FileNotes) {
        if self.has_edits_to_commit() {
            self.commit(label, Vec::new(), None);
            self.history.notes.insert(self.history.steps.state_id(), before);
        }
    }

    fn swap_notes(&mut self, step: u64) {
        let Some(FileNotes { comments, schemas }) = self.history.notes.get_mut(&step) else { return };
        std::mem::swap(comments, &mut self.comments);
        let other = std::mem::replace(schemas, self.unclaimed_schemas.clone());
        self.unclaimed_schemas.extend(other);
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

    pub fn steps(&self) -> &Steps {
        &self.history.steps
    }

    pub fn steps_mut(&mut self) -> &mut Steps {
        &mut self.history.steps
    }

    /// The project's steps from before this time cannot be reached from here. It is zero except in a copy.
    pub fn history_start(&self) -> u64 {
        self.history.copied_at
    }

    /// Takes back the open gesture's edits, and gives the operations that take back its files.
    pub fn cancel_gesture(&mut self) -> Vec<FileOp> {
        let Some(step) = self.history.steps.take_gesture() else { return Vec::new() };
        self.replay(Arc::unwrap_or_clone(step.ops));
        step.files
    }

    /// Undoes or redoes the edits of the next step, and gives the entities that came back.
    pub fn replay_step(&mut self, direction: Direction) -> Vec<Entity> {
        let ops = self.history.steps.next(direction).map(|step| std::mem::take(&mut step.ops));
        let inverses = self.replay(ops.map(Arc::unwrap_or_clone).unwrap_or_default());
        let restored = inverses.iter().filter_map(|op| if let Op::Delete(entity) = op { Some(*entity) } else { None });
        let restored = restored.collect();
        if let Some(step) = self.history.steps.next(direction) {
            step.ops = inverses.into();
        }
        let before = self.history.steps.state_id();
        self.history.steps.pass(direction);
        let after = self.history.steps.state_id();
        if before != after {
            self.swap_notes(if direction == Direction::Undo { before } else { after });
        }
        restored
    }

    /// Selects what has come back, as it was when the user deleted or made it. If all of that lies inside what is
    /// selected, as the parts that a tool has made for an entity do, the selection stays.
    pub fn select_restored(&mut self, mut restored: Vec<Entity>) {
        restored.retain(|entity| self.exists(*entity));
        let roots = self.outermost(&restored);
        if !roots.iter().all(|root| self.is_selected(self.parent_at(self.slot(*root)).id)) {
            self.select(&roots);
        }
    }

    pub fn is_modified(&self) -> bool {
        let History { steps, saved_id, .. } = &self.history;
        steps.gesture().is_some() || steps.state_id() != *saved_id
    }

    /// Identifies the present state, unless that is in the middle of a transaction.
    pub fn state(&mut self) -> Option<u64> {
        self.history.steps.finish_gesture();
        (self.mark() == 0).then(|| self.history.steps.state_id())
    }

    /// Identifies the state that the file holds.
    pub fn saved_state(&self) -> u64 {
        self.history.saved_id
    }

    /// Gives the document the steps that led to it in an earlier editor.
    pub fn restore_steps(&mut self, steps: Steps) {
        for op in steps.done().chain(steps.undone()).flat_map(|step| step.ops.iter()) {
            // Every type that the history holds has a column, which is how a migration finds it.
            let (set, inserted) = match op {
                Op::Set(_, _, row) => (row.as_slice(), &[][..]),
                Op::Insert { entities, .. } => (&[][..], &entities[..]),
                _ => continue,
            };
            let rows = set.iter().chain(inserted.iter().flat_map(|entity| &entity.rows));
            rows.for_each(|row| _ = self.column(&row.layout));
        }
        self.history.steps = steps;
        // The steps may be about derived entities that are not there now.
        self.missing.ever = true;
    }

    /// Says which state the file holds, if any.
    pub fn mark_saved_as(&mut self, state: Option<u64>) {
        self.history.saved_id = state.unwrap_or(u64::MAX);
    }
}
