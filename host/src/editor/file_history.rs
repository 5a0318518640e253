//! Changes to files as parts of transactions, and the log that tells plugins of them.

use super::Editor;
use super::log::{INFO, WARNING};
use crate::document::file_ops::FileOp;
use crate::document::steps::{Direction, Steps, tick};
use crate::files::project::{self, Project};
use crate::files::reversible::{self, Changer, Stash};
use crate::files::{self, home::Home};
use mortise_value::records::{FileChange, point, service};
use mortise_value::{Result, bail};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

/// A reader that falls further behind than this is told that anything may have changed.
const MAX_LOGGED: usize = 1 << 16;

pub struct FileHistory {
    /// The project's own steps: those that change files and no scene. Every tab shows them among its own.
    pub(super) steps: RefCell<Steps>,
    /// The inverses of what the open transaction has done to files.
    pending: RefCell<Vec<FileOp>>,
    log: RefCell<VecDeque<FileChange>>,
    /// The cursor of a reader that has seen the whole log. It is never zero, which is where readers begin.
    log_end: Cell<u64>,
    /// When a scene was last saved.
    saved_at: Cell<u64>,
    stash: Stash,
}

impl FileHistory {
    pub(super) fn new(home: &Home) -> Self {
        let (steps, pending, log, saved_at) = Default::default();
        Self { steps, pending, log, log_end: Cell::new(1), saved_at, stash: Stash::new(home.cache.join("history")) }
    }

    /// A point in the open transaction to roll back to.
    pub(super) fn mark(&self) -> usize {
        self.pending.borrow().len()
    }

    /// Takes the inverses of what was done since a mark out of the transaction.
    pub(super) fn take_since(&self, mark: usize) -> Vec<FileOp> {
        let start = mark.min(self.mark());
        self.pending.borrow_mut().split_off(start)
    }

    pub(crate) fn log_end(&self) -> u64 {
        self.log_end.get()
    }

    /// The changes that a reader has not seen.
    pub(super) fn since(&self, cursor: u64) -> Vec<FileChange> {
        let log = self.log.borrow();
        let first = log.len().checked_sub(self.log_end().saturating_sub(cursor) as usize);
        first.map_or_else(|| vec![FileChange::default()], |first| log.range(first..).cloned().collect())
    }

    pub(super) fn announce(&self, change: FileChange) {
        let mut log = self.log.borrow_mut();
        if log.len() == MAX_LOGGED {
            log.pop_front();
        }
        log.push_back(change);
        self.log_end.set(self.log_end() + 1);
    }

    pub(super) fn note_save(&self, path: &Path) {
        self.saved_at.set(tick());
        let path = text(&project::full_path(path));
        self.announce(FileChange { before: path.clone(), after: path, ..FileChange::default() });
    }
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// The change of which this is the inverse.
fn change_behind(inverse: &FileOp, is_undo: bool) -> FileChange {
    let path_if = |there: bool| if there { text(inverse.path()) } else { String::new() };
    let (before, after) = match inverse {
        FileOp::Replace { expected, version, .. } => (path_if(version.is_some()), path_if(expected.is_some())),
        FileOp::Folder { exists, .. } | FileOp::Link { exists, .. } => (path_if(*exists), path_if(!exists)),
        FileOp::Move { from, to } => (text(to), text(from)),
    };
    FileChange { before, after, is_folder: matches!(inverse, FileOp::Folder { .. }), is_undo }
}

impl Editor {
    /// Changes files as one undo step, or as part of the open one. Paths must be [full](project::full_path).
    pub(super) fn change_files(&self, work: impl FnOnce(&mut Changer<'_>) -> Result<()>) -> Result<()> {
        self.transaction("", || {
            let mut changer = Changer::new(&self.file_history.stash);
            let outcome = work(&mut changer);
            let moves = self.follow_changes(&changer.inverses, false);
            self.file_history.pending.borrow_mut().extend(changer.inverses);
            outcome?;
            match self.project_text_after(&moves)? {
                Some((file, text)) => self.write_file(&file, text.as_bytes()),
                None => Ok(()),
            }
        })
    }

    pub(super) fn write_file(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.change_files(|changer| changer.write(&project::full_path(path), bytes))
    }

    /// Applies operations from the last to the first, and gives their inverses. A file that has changed since is left
    /// as it is, with a warning. If one cannot be written, all stay as they were.
    ///
    /// `time` is when the operations were recorded.
    pub(super) fn replay_files(&self, ops: &[FileOp], direction: Direction, time: u64) -> Result<Vec<FileOp>> {
        // A scene that has been saved since may use a file that now goes, so the user must be able to get that back.
        let to_trash = self.file_history.saved_at.get() > time;
        let (mut inverses, mut moves) = (Vec::new(), Vec::new());
        for op in ops.iter().rev() {
            let (mut changer, path) = (Changer::new(&self.file_history.stash), self.present_path(op));
            let outcome = changer.apply(op, &path, to_trash);
            moves.extend(self.follow_changes(&changer.inverses, direction == Direction::Undo));
            let was_trashed =
                to_trash && !changer.inverses.is_empty() && matches!(op, FileOp::Replace { version: None, .. });
            inverses.extend(changer.inverses);
            let shown = self.shown_path(&path);
            match outcome {
                Ok(true) if was_trashed => self.log.write(
                    INFO,
                    "files",
                    format_args!("{shown} is in the trash, in case a saved scene uses it"),
                ),
                Ok(true) => {}
                Ok(false) => self.log.write(
                    WARNING,
                    "files",
                    format_args!("{shown} has changed since that step, and is left as it is"),
                ),
                Err(error) => {
                    self.report(self.replay_files(&inverses, direction.reversed(), u64::MAX).map(drop));
                    bail!("{error}");
                }
            }
        }
        // The step has changed `project.ron` too, unless that was edited meanwhile.
        let followed = self.project_text_after(&moves);
        self.report(followed.and_then(|new| new.map_or(Ok(()), |(file, text)| files::write(&file, text))));
        self.follow_project_file(!moves.is_empty());
        Ok(inverses)
    }

    /// Takes back changes that will not be a step.
    pub(super) fn roll_back_files(&self, inverses: &[FileOp]) {
        if !inverses.is_empty() {
            self.report(self.replay_files(inverses, Direction::Undo, u64::MAX).map(drop));
        }
    }

    /// Where an operation's file is now. It may have been moved outside the editor, or by a step of another tab.
    fn present_path(&self, op: &FileOp) -> PathBuf {
        let has_left = match op {
            FileOp::Replace { path, expected: Some(_), .. } | FileOp::Move { from: path, .. } => {
                !reversible::is_taken(path)
            }
            _ => false,
        };
        let found =
            has_left.then(|| self.ask::<Option<String>>(service::FIND_MOVED, (text(op.path()),))).flatten().flatten();
        found.map_or_else(|| op.path().into(), PathBuf::from)
    }

    /// Logs the changes behind these inverses, and has open scenes follow their files. Gives the moves among them.
    fn follow_changes(&self, inverses: &[FileOp], is_undo: bool) -> Vec<(PathBuf, PathBuf)> {
        let mut moves = Vec::new();
        for inverse in inverses {
            self.file_history.announce(change_behind(inverse, is_undo));
            if let FileOp::Move { from: new, to: old } = inverse {
                self.move_tabs(old, new);
                moves.push((old.clone(), new.clone()));
            }
        }
        self.follow_project_file(inverses.iter().any(|inverse| inverse.path().ends_with(project::FILE)));
        self.log.repaint();
        moves
    }

    fn move_tabs(&self, old: &Path, new: &Path) {
        for tab in self.tabs() {
            let Some(moved) = self.path(tab).and_then(|path| files::rebased(&project::full_path(&path), old, new))
            else {
                continue;
            };
            if let Ok(open) = self.documents.borrow_mut().get_mut(tab) {
                open.path = Some(moved);
            }
            self.note_file_change(tab);
        }
    }

    /// The project's file and its new text, if it names something that has moved.
    fn project_text_after(&self, moves: &[(PathBuf, PathBuf)]) -> Result<Option<(PathBuf, String)>> {
        let Some(folder) = moves.first().and_then(|(_, new)| Project::around(new)) else { return Ok(None) };
        Ok(Project::open(&folder)?.text_after(moves)?.map(|text| (folder.join(project::FILE), text)))
    }

    fn follow_project_file(&self, may_have_changed: bool) {
        if let Some(project) =
            self.project_folder().filter(|_| may_have_changed).and_then(|folder| Project::open(&folder).ok())
        {
            self.project.replace(Some(project));
        }
    }

    fn shown_path(&self, path: &Path) -> String {
        self.project_folder().and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path).display().to_string()
    }

    /// Whether any of these is about a file that the user sees among the assets. Only those make a step by themselves.
    pub(super) fn touches_assets(&self, inverses: &[FileOp]) -> bool {
        let Ok(root) = self.asset_root(self.path(self.active())) else { return false };
        let is_hidden = |inside: &Path| inside.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
        inverses.iter().any(|inverse| inverse.path().strip_prefix(&root.folder).is_ok_and(|inside| !is_hidden(inside)))
    }

    /// Calls each `files_changed` hook that is behind, unless its plugin is on the stack. Gives whether any was.
    pub(super) fn tell_of_files(&self) -> bool {
        let mut told = false;
        for hook in self.extensions(point::FILES_CHANGED) {
            let (cursor, end) = (hook.files_seen.get(), self.file_history.log_end());
            if cursor != end && !hook.owner().is_some_and(|owner| self.is_on_stack(owner)) {
                hook.files_seen.set(end);
                self.notify(&hook, &(cursor,));
                told = true;
            }
        }
        told
    }
}
