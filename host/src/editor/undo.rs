//! Undo and redo over one history: the active scene's steps and the project's, in the order in which they were made.

use super::Editor;
use crate::document::Document;
use crate::document::steps::{Direction, Step, Steps};
use mortise_plugin_api::DocumentId;
use mortise_value::{Entity, Result, bail, records};
use std::ops::Range;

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

impl Editor {
    fn with_steps<T>(&self, id: DocumentId, list: List, work: impl FnOnce(&mut Steps) -> T) -> Result<T> {
        match list {
            List::Scene => self.write(id, |document| work(document.steps_mut())),
            List::Project => Ok(work(&mut self.file_history.steps.borrow_mut())),
        }
    }

    /// A new step in either list ends the chance to redo in both.
    fn drop_stale_redo(&self) {
        self.if_open(self.active(), |document| {
            let mut project = self.file_history.steps.borrow_mut();
            project.drop_undone_before(document.steps());
            document.steps_mut().drop_undone_before(&project);
        });
    }

    pub fn history(&self) -> Result<records::History> {
        self.history_page(0..usize::MAX).map(|(history, _)| history)
    }

    /// The history with the labels of only these steps, and how many steps there are.
    pub fn history_page(&self, wanted: Range<usize>) -> Result<(records::History, usize)> {
        self.drop_stale_redo();
        self.read(self.active(), |document| {
            let (scene, project) = (document.steps(), self.file_history.steps.borrow());
            let (hidden, shown_undone) = project.counts_from(document.history_start());
            let done = interleaved(scene.done(), project.done().skip(hidden), |a, b| a.time < b.time);
            let undone = interleaved(scene.undone(), project.undone().take(shown_undone), |a, b| a.time > b.time);
            let steps = done.chain(undone).skip(wanted.start).take(wanted.len()).map(|step| step.label.clone());
            let applied = scene.done_count() + project.done_count() - hidden;
            Ok((records::History { steps: steps.collect(), applied }, applied + scene.undone().len() + shown_undone))
        })
    }

    /// Undoes or redoes until `choose` of the steps now applied are, and gives whether any moved.
    pub fn jump(&self, choose: impl FnOnce(usize) -> usize) -> Result<bool> {
        let id = self.active();
        if self.write(id, |document| document.mark())? > 0 || self.file_history.mark() > 0 {
            bail!("undo and redo cannot run inside a transaction that has made edits");
        }
        self.finish_gesture();
        let (history, count) = self.history_page(0..0)?;
        let target = choose(history.applied).min(count);
        let direction = if target < history.applied { Direction::Undo } else { Direction::Redo };
        self.replay(id, || {
            let mut restored = Vec::new();
            let outcome = (0..target.abs_diff(history.applied)).try_for_each(|count| {
                // A step may be about entities that a plugin derives in answer to the one before.
                if count > 0 && self.read(id, |document| Ok(document.is_followed()))? {
                    self.replay(id, || ());
                }
                self.replay_step(id, direction).map(|entities| restored = entities)
            });
            self.file_history.steps.borrow_mut().trim();
            self.if_open(id, |document| {
                document.steps_mut().trim();
                document.select_restored(restored);
            });
            outcome.map(|()| target != history.applied)
        })
    }

    /// Undoes or redoes whichever list's next step moved last, and gives the entities that came back.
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
            match self.replay_files(&files, direction, scene.max(project)) {
                Ok(inverses) => swap_files(inverses)?,
                Err(error) => return swap_files(files).and(Err(error)),
            };
        }
        match list {
            List::Scene => self.write(id, |document| document.replay_step(direction)),
            List::Project => self.with_steps(id, list, |steps| steps.pass(direction)).map(|()| Vec::new()),
        }
    }

    /// Moves through the history outside any transaction. Listeners may then write only derived data.
    fn replay<T>(&self, id: DocumentId, work: impl FnOnce() -> T) -> T {
        let outcome = work();
        self.if_open(id, |document| document.set_replaying(true));
        self.settle();
        self.if_open(id, |document| document.set_replaying(false));
        outcome
    }

    /// Takes back the open gesture's step.
    pub(super) fn take_back_gesture(&self) {
        let id = self.active();
        self.replay(id, || {
            let project = self.file_history.steps.borrow_mut().take_gesture();
            self.roll_back_files(&self.write(id, Document::cancel_gesture).unwrap_or_default());
            self.roll_back_files(&project.unwrap_or_default().files);
        });
    }

    /// The gesture whose step is still open.
    pub(crate) fn open_gesture(&self) -> Option<u64> {
        let scene = self.read(self.active(), |document| Ok(document.steps().gesture())).ok().flatten();
        scene.max(self.file_history.steps.borrow().gesture())
    }

    pub(crate) fn finish_gesture(&self) {
        self.if_open(self.active(), |document| document.steps_mut().finish_gesture());
        self.file_history.steps.borrow_mut().finish_gesture();
    }
}
