//! Transactions, which may span several scenes and files, and the gestures that merge them into one undo step.

use super::{FileHistory, JournalFeed};
use crate::calls::Calls;
use crate::log::Log;
use crate::registry::Registry;
use crate::scenes::Scenes;
use mortise_document::Document;
use mortise_document::file_ops::FileOp;
use mortise_document::steps::Direction;
use mortise_files::disk::path_text;
use mortise_files::disk::reversible::Changer;
use mortise_files::project::full_path;
use mortise_plugin_api::DocumentId;
use mortise_value::interface::requests::FIND_MOVED;
use mortise_value::records::point;
use mortise_value::{Entity, Result, bail};
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

/// A transaction that has not ended.
struct Open {
    label: String,
    /// Each document that it has touched, and where its edits there begin.
    marks: SmallVec<[(DocumentId, usize); 2]>,
    /// Where its changes to files begin.
    file_mark: usize,
    /// Once it has succeeded, its changes to files stay out of the history.
    leaves_out_files: bool,
}

pub struct Transactions {
    /// The innermost is last.
    open: RefCell<Vec<Open>>,
    /// How many were open when the running plugin was called. It may not end those.
    floor: Cell<usize>,
    /// The gesture that edits now belong to.
    gesture: Cell<Option<u64>>,
    /// The gesture that Escape ended. Its further edits are dropped.
    cancelled: Cell<Option<u64>>,
    /// Whether listeners are being called.
    pub(super) is_telling: Cell<bool>,
    /// The first log entry that listeners have not been told of.
    pub(super) log_cursor: Cell<u64>,
    pub(super) scenes: Rc<Scenes>,
    pub(super) files: Rc<FileHistory>,
    pub(super) calls: Rc<Calls>,
    pub(super) registry: Rc<Registry>,
    pub(crate) feed: JournalFeed,
    pub(super) log: Arc<Log>,
}

impl Transactions {
    pub(crate) fn new(
        feed: JournalFeed,
        files: Rc<FileHistory>,
        calls: Rc<Calls>,
        registry: Rc<Registry>,
        log: Arc<Log>,
    ) -> Self {
        let (open, floor, gesture, cancelled, is_telling, log_cursor) = Default::default();
        let scenes = feed.scenes.clone();
        Self { open, floor, gesture, cancelled, is_telling, log_cursor, scenes, files, calls, registry, feed, log }
    }

    /// Runs `work` as one undo step, or as part of the open one. If it fails, it is rolled back.
    pub fn run<T>(&self, label: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.begin(label);
        let outcome = work();
        self.end(outcome.is_ok());
        outcome
    }

    /// Changes a document. If `work` fails, nothing has changed.
    pub fn edit<T>(&self, id: DocumentId, work: impl FnOnce(&mut Document) -> Result<T>) -> Result<T> {
        self.begin_edit()?;
        self.run("", || {
            self.scenes.write(id, |document| {
                if let Some(open) = self.open.borrow_mut().last_mut() {
                    open.marks.push((id, document.mark()));
                }
                work(document)
            })?
        })
    }

    /// Like [`Self::edit`], for work that changes the document only once, at its very end. Such work cannot be left half done,
    /// so it joins the open transaction instead of beginning one.
    #[inline]
    pub fn edit_once(&self, id: DocumentId, work: impl FnOnce(&mut Document) -> Result<()>) -> Result<()> {
        if !self.open.borrow().last().is_some_and(|open| open.marks.iter().any(|(marked, _)| *marked == id)) {
            return self.edit(id, work);
        }
        self.begin_edit()?;
        self.scenes.write(id, work)?
    }

    /// Fails if the user has cancelled the running call.
    #[inline]
    fn begin_edit(&self) -> Result<()> {
        let running = &self.feed.journal.running;
        self.fail_if_cancelled(running.is_asked_to_stop()).map(|()| running.beat())
    }

    /// Listeners never fail in this way, because they must follow the rollback.
    pub(super) fn fail_if_cancelled(&self, is_cancelled: bool) -> Result<()> {
        if is_cancelled && !self.is_telling.get() { bail!("you cancelled it") } else { Ok(()) }
    }

    /// Moves an entity. With `keep_pose`, plugins first adjust whatever depends on its parent.
    pub fn place(&self, id: DocumentId, entity: Entity, parent: Entity, before: Entity, keep_pose: bool) -> Result<()> {
        self.run("Reparent", || {
            let old = self.scenes.read(id, |document| {
                document.check_place(entity, parent, before).map(|()| document.node(entity).parent)
            })?;
            if keep_pose && old != parent {
                self.call_all(point::REPARENT, &(id, entity, parent.some()))?;
            }
            self.edit(id, |document| document.place(entity, parent, before))
        })
    }

    /// Changes files as one undo step, or as part of the open one. Paths must come from [`full_path`].
    pub(crate) fn change_files(&self, work: impl FnOnce(&mut Changer<'_>) -> Result<()>) -> Result<()> {
        self.begin_edit()?;
        self.run("", || self.files.change(work))
    }

    pub(crate) fn write_file(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.change_files(|changer| changer.write(&full_path(path), bytes))
    }

    /// Lets listeners and the journal catch up after a change that was not a transaction.
    pub(crate) fn settle(&self) {
        self.begin("");
        // The end of the outermost transaction tells them anyway.
        if self.depth() > 1 {
            self.tell_listeners();
        }
        self.end(true);
    }

    /// Tells the journal that a document's file has been written.
    pub(crate) fn note_saved(&self, id: DocumentId) {
        self.feed.journal.file_changed(id);
        if self.depth() == 0 {
            self.feed.write(&self.files);
        }
    }

    /// Says which gesture the coming edits belong to.
    pub fn set_gesture(&self, gesture: Option<u64>) {
        self.gesture.set(gesture);
    }

    /// Drops any edits that a gesture still makes.
    pub(super) fn cancel(&self, gesture: u64) {
        self.cancelled.set(Some(gesture));
    }

    pub fn is_cancelled(&self, gesture: u64) -> bool {
        self.cancelled.get() == Some(gesture)
    }
}

/// Beginning and ending.
impl Transactions {
    /// How many are open.
    pub(crate) fn depth(&self) -> usize {
        self.open.borrow().len()
    }

    pub(crate) fn begin(&self, label: &str) {
        let (marks, file_mark) = (SmallVec::new(), self.files.mark());
        self.open.borrow_mut().push(Open { label: label.into(), marks, file_mark, leaves_out_files: false });
    }

    /// Keeps what the innermost transaction does to files out of the history. A failure still takes it back.
    pub(crate) fn leave_out_files(&self) {
        if let Some(open) = self.open.borrow_mut().last_mut() {
            open.leaves_out_files = true;
        }
    }

    /// Runs a call into a plugin. The plugin can end only the transactions that it begins, and any that it leaves open
    /// are rolled back.
    pub(crate) fn guard<T>(&self, call: impl FnOnce() -> T) -> T {
        let outer = self.floor.replace(self.depth());
        let outcome = call();
        while self.depth() > self.floor.get() {
            self.end(false);
        }
        self.floor.set(outer);
        outcome
    }

    /// Ends a transaction that the running plugin began.
    pub(crate) fn end_for_plugin(&self, keep: bool) -> Result<()> {
        if self.depth() <= self.floor.get() {
            bail!("there is no open transaction to end");
        }
        self.end(keep);
        Ok(())
    }

    fn end(&self, keep: bool) {
        let (gesture, is_outermost) = (self.gesture.get(), self.depth() == 1);
        let keep = keep && !(is_outermost && gesture.is_some_and(|gesture| self.is_cancelled(gesture)));
        let innermost = self.open.borrow().last().map(|open| (open.file_mark, open.leaves_out_files));
        let Some((file_mark, leaves_out_files)) = innermost else { return };
        if !keep {
            let marks = self.open.borrow_mut().last_mut().map(|open| std::mem::take(&mut open.marks));
            for (document, mark) in marks.into_iter().flatten() {
                self.scenes.if_open(document, |document| document.roll_back(mark));
            }
            self.roll_back_files(&self.files.take_since(file_mark));
        } else if leaves_out_files {
            self.files.take_since(file_mark);
        }
        let changed_files = self.files.mark() > file_mark;
        if is_outermost {
            self.tell_listeners();
        }
        let Some(ended) = self.open.borrow_mut().pop() else { return };
        if is_outermost { self.commit(ended, changed_files, gesture) } else { self.join_outer(ended, changed_files) }
    }

    fn join_outer(&self, Open { label, marks, .. }: Open, changed_files: bool) {
        let mut open = self.open.borrow_mut();
        let (Some(outer), mut edited) = (open.last_mut(), changed_files) else { return };
        for (document, mark) in marks {
            if !outer.marks.iter().any(|(marked, _)| *marked == document) {
                outer.marks.push((document, mark));
            }
            edited |= self.scenes.read(document, |document| Ok(document.mark() > mark)).unwrap_or(false);
        }
        // A step is named by its outermost label, but never by a listener's.
        if edited && outer.label.is_empty() && !self.is_telling.get() {
            outer.label = label;
        }
    }

    /// Makes a step in each scene that was edited. Changes to files join the active scene's step, or else another's.
    /// With no such step they are one of the project's, unless only listeners made them.
    fn commit(&self, Open { label, mut marks, .. }: Open, changed_files: bool, gesture: Option<u64>) {
        let mut files: Vec<FileOp> = self.files.take_since(0);
        if !files.is_empty() {
            marks.sort_by_key(|(document, _)| *document != self.scenes.active());
        }
        for (document, _) in marks {
            self.scenes.if_open(document, |document| {
                let own = if document.has_edits_to_commit() { std::mem::take(&mut files) } else { Vec::new() };
                document.commit(&label, own, gesture);
            });
        }
        if changed_files && !files.is_empty() {
            self.files.add_step(&label, files, gesture);
        }
        self.feed.write(&self.files);
    }

    /// Applies operations on files from the last to the first, and returns their inverses.
    pub(super) fn replay_files(&self, ops: &[FileOp], direction: Direction, time: u64) -> Result<Vec<FileOp>> {
        let find_moved = |path: &Path| self.ask(FIND_MOVED, (path_text(path),)).flatten().map(PathBuf::from);
        self.files.replay(ops, direction, time, &find_moved)
    }

    /// Takes back changes to files that will not be a step.
    pub(crate) fn roll_back_files(&self, inverses: &[FileOp]) {
        if !inverses.is_empty() {
            self.log.report(self.replay_files(inverses, Direction::Undo, u64::MAX).map(drop));
        }
    }
}
