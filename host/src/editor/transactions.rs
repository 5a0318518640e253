//! Transactions across documents, the gestures that merge them, and telling listeners.

use super::Editor;
use crate::document::Document;
use crate::document::file_ops::FileOp;
use mortise_plugin_api::DocumentId;
use mortise_value::records::point;
use mortise_value::{Data, Entity, Result, Value, bail, encode};
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};

/// Listeners that keep answering each other's edits are cut off after this many rounds.
const MAX_ROUNDS: usize = 16;

struct Open {
    label: String,
    /// Each document that it has touched, and where its edits there begin.
    marks: SmallVec<[(DocumentId, usize); 2]>,
    /// Where its changes to files begin.
    file_mark: usize,
    /// Once it has succeeded, its changes to files stay out of the history.
    leaves_out_files: bool,
}

#[derive(Default)]
pub struct Transactions {
    open: RefCell<Vec<Open>>,
    /// The gesture that edits now belong to.
    gesture: Cell<Option<u64>>,
    /// The gesture that Escape ended; its further edits are dropped.
    cancelled: Cell<Option<u64>>,
    telling: Cell<bool>,
}

impl Editor {
    pub(super) fn transaction_depth(&self) -> usize {
        self.transactions.open.borrow().len()
    }

    pub(crate) fn begin(&self, label: &str) {
        let (marks, file_mark) = (SmallVec::new(), self.file_history.mark());
        self.transactions.open.borrow_mut().push(Open {
            label: label.into(),
            marks,
            file_mark,
            leaves_out_files: false,
        });
    }

    /// Keeps what the innermost transaction does to files out of the history. A failure still takes it back.
    pub(super) fn leave_out_files(&self) {
        if let Some(open) = self.transactions.open.borrow_mut().last_mut() {
            open.leaves_out_files = true;
        }
    }

    /// Closes a transaction that the running plugin opened.
    pub(crate) fn end_callers(&self, keep: bool) -> Result<()> {
        if self.callers.borrow().last().is_some_and(|caller| self.transaction_depth() <= caller.floor) {
            bail!("there is no open transaction to end");
        }
        self.end(keep);
        Ok(())
    }

    pub(super) fn end(&self, keep: bool) {
        let (gesture, outermost) = (self.transactions.gesture.get(), self.transaction_depth() == 1);
        let keep = keep && !(outermost && gesture.is_some() && gesture == self.transactions.cancelled.get());
        let innermost = self.transactions.open.borrow().last().map(|open| (open.file_mark, open.leaves_out_files));
        let Some((file_mark, leaves_out_files)) = innermost else { return };
        if !keep {
            let marks = self.transactions.open.borrow_mut().last_mut().map(|open| std::mem::take(&mut open.marks));
            for (document, mark) in marks.into_iter().flatten() {
                self.if_open(document, |document| document.roll_back(mark));
            }
            self.roll_back_files(&self.file_history.take_since(file_mark));
        } else if leaves_out_files {
            self.file_history.take_since(file_mark);
        }
        let changed_files = self.file_history.mark() > file_mark;
        if outermost {
            self.tell_listeners();
        }
        let Some(ended) = self.transactions.open.borrow_mut().pop() else { return };
        if outermost { self.commit(ended, changed_files, gesture) } else { self.join_outer(ended, changed_files) }
    }

    fn join_outer(&self, Open { label, marks, .. }: Open, changed_files: bool) {
        let mut open = self.transactions.open.borrow_mut();
        let (Some(outer), mut edited) = (open.last_mut(), changed_files) else { return };
        for (document, mark) in marks {
            if !outer.marks.iter().any(|(marked, _)| *marked == document) {
                outer.marks.push((document, mark));
            }
            edited |= self.read(document, |document| Ok(document.mark() > mark)).unwrap_or(false);
        }
        // A step is named by its outermost label, but never by a listener's.
        if edited && outer.label.is_empty() && !self.transactions.telling.get() {
            outer.label = label;
        }
    }

    /// Makes a step in each scene that was edited. Changes to files join the active scene's step, or else another's.
    /// With no such step they are one of the project's, unless only listeners made them.
    fn commit(&self, Open { label, mut marks, .. }: Open, changed_files: bool, gesture: Option<u64>) {
        let mut files: Vec<FileOp> = self.file_history.take_since(0);
        if !files.is_empty() {
            marks.sort_by_key(|(document, _)| *document != self.active());
        }
        for (document, _) in marks {
            self.if_open(document, |document| {
                let own = if document.has_edits_to_commit() { std::mem::take(&mut files) } else { Vec::new() };
                document.commit(&label, own, gesture);
            });
        }
        if changed_files && !files.is_empty() && self.touches_assets(&files) {
            self.file_history.steps.borrow_mut().add_files(&label, files, gesture);
        }
        self.write_journal();
    }

    /// Runs `work` as one undo step, or as part of the open one. If it fails, it is rolled back.
    pub fn transaction<T>(&self, label: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.begin(label);
        let outcome = work();
        self.end(outcome.is_ok());
        outcome
    }

    /// Changes a document, all or nothing.
    pub fn edit<T>(&self, id: DocumentId, work: impl FnOnce(&mut Document) -> Result<T>) -> Result<T> {
        self.journal.running.beat();
        self.transaction("", || {
            self.write(id, |document| {
                if let Some(open) = self.transactions.open.borrow_mut().last_mut() {
                    open.marks.push((id, document.mark()));
                }
                work(document)
            })?
        })
    }

    /// Moves an entity. With `keep_pose`, plugins first adjust whatever depends on its parent.
    pub fn place(&self, id: DocumentId, entity: Entity, parent: Entity, before: Entity, keep_pose: bool) -> Result<()> {
        self.transaction("Reparent", || {
            let old = self.read(id, |document| {
                document.check_place(entity, parent, before).map(|()| document.node(entity).parent)
            })?;
            if keep_pose && old != parent {
                let arguments = encode(&(id.0, entity, parent.some()).to_value());
                self.extensions(point::REPARENT)
                    .iter()
                    .try_for_each(|hook| self.call(point::REPARENT, &hook.id, &arguments).map(drop))?;
            }
            self.edit(id, |document| document.place(entity, parent, before))
        })
    }

    /// Lets listeners catch up after a change that was not a transaction.
    pub(crate) fn settle(&self) {
        self.begin("");
        // The end of the outermost transaction tells them anyway.
        if self.transaction_depth() > 1 {
            self.tell_listeners();
        }
        self.end(true);
    }

    /// Calls each listener that is behind, unless its plugin is on the stack, until none is.
    fn tell_listeners(&self) {
        if self.transactions.telling.replace(true) {
            return;
        }
        let (listeners, mut documents) = (self.extensions(point::LISTENER), self.tabs());
        documents.extend(self.documents.borrow().copies.values().map(|(copy, _)| *copy));
        let round = || {
            let mut told = self.tell_of_files();
            for listener in
                listeners.iter().filter(|listener| !listener.owner().is_some_and(|owner| self.is_on_stack(owner)))
            {
                for &id in &documents {
                    let Ok(end) = self.read(id, |document| Ok(document.changes.end())) else { continue };
                    let cursor = listener.cursors.borrow_mut().insert(id, end).unwrap_or(0);
                    if cursor != end {
                        told = true;
                        self.notify(listener, &(id.0, cursor));
                    }
                }
            }
            told
        };
        if (0..MAX_ROUNDS).all(|_| round()) {
            self.log.error(
                "editor",
                format_args!("listeners were still answering each other's edits after {MAX_ROUNDS} rounds"),
            );
        }
        documents.into_iter().for_each(|id| self.if_open(id, |document| document.changes.trim(document.count())));
        self.transactions.telling.set(false);
    }

    pub(super) fn tell_listeners_of_log(&self) {
        let cursor = self.log_cursor.replace(self.log.end());
        if cursor != self.log_cursor.get() {
            self.call_all(point::LISTENER, &(Value::None, cursor));
        }
    }

    /// Says which gesture the coming edits belong to.
    pub(crate) fn set_gesture(&self, gesture: Option<u64>) {
        self.transactions.gesture.set(gesture);
    }

    pub(crate) fn is_cancelled(&self, gesture: u64) -> bool {
        self.transactions.cancelled.get() == Some(gesture)
    }

    /// Takes back a gesture's edits, and drops any that it still makes.
    pub(crate) fn cancel_gesture(&self, gesture: u64) {
        self.transactions.cancelled.set(Some(gesture));
        if self.open_gesture() == Some(gesture) {
            self.take_back_gesture();
        }
    }
}
