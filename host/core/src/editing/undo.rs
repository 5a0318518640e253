//! Undo and redo over one history: the active scene's steps and the project's, in the order in which they were made.

use super::{FileHistory, Transactions};
use crate::scenes::Scenes;
use mortise_document::Document;
use mortise_document::steps::{Direction, Step, Steps};
use mortise_plugin_api::DocumentId;
use mortise_value::{Entity, Result, bail, records};
use std::ops::Range;
use std::rc::Rc;

/// Which list a step is in.
#[derive(Clone, Copy, PartialEq)]
enum List {
    Scene,
    Project,
}

/// Two lists of steps as one. `first` says whether a step of the first list comes before one of the second.
fn interleaved<'a>(
    a: impl Iterator<Item = &'a Step>,
    b: impl Iterator<Item = &'a Step>,
    first: fn(&Step, &Step) -> bool,
) -> impl Iterator<Item = &'a Step> {
    let (mut a, mut b) = (a.peekable(), b.peekable());
    std::iter::from_fn(move || a.next_if(|a| b.peek().is_none_or(|b| first(a, b))).or_else(|| b.next()))
}

pub struct History {
    scenes: Rc<Scenes>,
    files: Rc<FileHistory>,
    transactions: Rc<Transactions>,
}

impl History {
    pub(crate) fn new(transactions: Rc<Transactions>) -> Self {
        Self { scenes: transactions.scenes.clone(), files: transactions.files.clone(), transactions }
    }

    fn with_steps<T>(&self, id: DocumentId, list: List, work: impl FnOnce(&mut Steps) -> T) -> Result<T> {
        match list {
            List::Scene => self.scenes.write(id, |document| work(document.steps_mut())),
            List::Project => Ok(work(&mut self.files.steps.borrow_mut())),
        }
    }

    /// A new step in either list ends the chance to redo in both.
    fn drop_stale_redo(&self) {
        self.scenes.if_open(self.scenes.active(), |document| {
            let mut project = self.files.steps.borrow_mut();
            project.drop_undone_before(document.steps());
            document.steps_mut().drop_undone_before(&project);
        });
    }

    pub fn list(&self) -> Result<records::History> {
        self.page(0..usize::MAX).map(|(history, _)| history)
    }

    /// The history with the labels of only these steps, and how many steps there are.
    pub fn page(&self, wanted: Range<usize>) -> Result<(records::History, usize)> {
        self.drop_stale_redo();
        self.scenes.read(self.scenes.active(), |document| {
            let (scene, project) = (document.steps(), self.files.steps.borrow());
            let (hidden, shown_undone) = project.counts_from(document.history_start());
            let done = interleaved(scene.done(), project.done().skip(hidden), |a, b| a.time < b.time);
            let undone = interleaved(scene.undone(), project.undone().take(shown_undone), |a, b| a.time > b.time);
            let steps = done.chain(undone).skip(wanted.start).take(wanted.len()).map(|step| step.label.clone());
            let applied = scene.done_count() + project.done_count() - hidden;
            Ok((records::History { steps: steps.collect(), applied }, applied + scene.undone().len() + shown_undone))
        })
    }

    /// Undoes or redoes steps. `choose` takes the number of steps that are applied, and returns how many should be.
    /// The result is whether anything moved.
    pub fn jump(&self, choose: impl FnOnce(usize) -> usize) -> Result<bool> {
        let id = self.scenes.active();
        if self.scenes.write(id, |document| document.mark())? > 0 || self.files.mark() > 0 {
            bail!("undo and redo cannot run inside a transaction that has made edits");
        }
        self.finish_gesture();
        let (history, count) = self.page(0..0)?;
        let target = choose(history.applied).min(count);
        let direction = if target < history.applied { Direction::Undo } else { Direction::Redo };
        self.replay(id, || {
            let mut restored = Vec::new();
            let outcome = (0..target.abs_diff(history.applied)).try_for_each(|count| {
                // A step may be about entities that a plugin derives in answer to the one before.
                if count > 0 && self.scenes.read(id, |document| Ok(document.is_followed()))? {
                    self.replay(id, || ());
                }
                self.replay_step(id, direction).map(|entities| restored = entities)
            });
            self.files.steps.borrow_mut().trim();
            self.scenes.if_open(id, |document| {
                document.steps_mut().trim();
                document.select_restored(restored);
            });
            outcome.map(|()| target != history.applied)
        })
    }

    /// Undoes or redoes whichever list's next step moved last, and returns the entities that came back.
    fn replay_step(&self, id: DocumentId, direction: Direction) -> Result<Vec<Entity>> {
        let time = |list| self.with_steps(id, list, |steps| steps.next(direction).map_or(0, |step| step.time));
        let (scene, project) = (time(List::Scene)?, time(List::Project)?);
        let list = if scene > project { List::Scene } else { List::Project };
        let swap_files = |files| {
            self.with_steps(id, list, |steps| {
                steps.next(direction).map(|step| std::mem::replace(&mut step.files, files))
            })
        };
        // Files go first, since only they can fail.
        if let Some(files) = swap_files(Vec::new())?.filter(|files| !files.is_empty()) {
            match self.transactions.replay_files(&files, direction, scene.max(project)) {
                Ok(inverses) => swap_files(inverses)?,
                Err(error) => return swap_files(files).and(Err(error)),
            };
        }
        match list {
            List::Scene => self.scenes.write(id, |document| document.replay_step(direction)),
            List::Project => self.with_steps(id, list, |steps| steps.pass(direction)).map(|()| Vec::new()),
        }
    }

    /// Moves through the history outside any transaction. Listeners may then write only derived data.
    fn replay<T>(&self, id: DocumentId, work: impl FnOnce() -> T) -> T {
        let outcome = work();
        self.scenes.if_open(id, |document| document.set_replaying(true));
        self.transactions.settle();
        self.scenes.if_open(id, |document| document.set_replaying(false));
        outcome
    }

    /// Takes back a gesture's edits, and drops any that it still makes.
    pub fn cancel_gesture(&self, gesture: u64) {
        self.transactions.cancel(gesture);
        if self.open_gesture() != Some(gesture) {
            return;
        }
        let id = self.scenes.active();
        self.replay(id, || {
            let project = self.files.steps.borrow_mut().take_gesture();
            self.transactions.roll_back_files(&self.scenes.write(id, Document::cancel_gesture).unwrap_or_default());
            self.transactions.roll_back_files(&project.map(|step| step.files).unwrap_or_default());
        });
    }

    /// The gesture whose step is still open.
    pub fn open_gesture(&self) -> Option<u64> {
        let scene = self.scenes.read(self.scenes.active(), |document| Ok(document.steps().gesture())).ok().flatten();
        scene.max(self.files.steps.borrow().gesture())
    }

    pub fn finish_gesture(&self) {
        self.scenes.if_open(self.scenes.active(), |document| document.steps_mut().finish_gesture());
        self.files.steps.borrow_mut().finish_gesture();
    }
}
