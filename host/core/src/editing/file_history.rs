//! Makes changes to files, keeps their inverses, and takes them back.

use super::FileLog;
use crate::log::{INFO, Log};
use crate::project::OpenProject;
use crate::scenes::Scenes;
use mortise_document::file_ops::FileOp;
use mortise_document::steps::{Direction, Steps, tick};
use mortise_files::disk::reversible::{self, Changer, Stash};
use mortise_files::disk::{self, path_text};
use mortise_files::journal::Journal;
use mortise_files::project::{self, Project};
use mortise_value::Result;
use mortise_value::records::FileChange;
use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

/// Says where the file is now that another program has moved away from a path.
pub(super) type FindMoved<'a> = &'a dyn Fn(&Path) -> Option<PathBuf>;

pub struct FileHistory {
    /// The project's own steps, which change files and no scene. Every tab shows them among its own.
    pub(super) steps: RefCell<Steps>,
    /// The inverses of what the open transaction has done to files.
    pending: RefCell<Vec<FileOp>>,
    pub changes: FileLog,
    /// When a scene was last saved.
    saved_at: Cell<u64>,
    stash: Stash,
    scenes: Rc<Scenes>,
    project: Rc<OpenProject>,
    journal: Rc<Journal>,
    log: Arc<Log>,
}

impl FileHistory {
    pub(crate) fn new(scenes: Rc<Scenes>, project: Rc<OpenProject>, journal: Rc<Journal>, log: Arc<Log>) -> Self {
        let ((steps, pending, changes, saved_at), stash) = (Default::default(), journal.stash());
        Self { steps, pending, changes, saved_at, stash, scenes, project, journal, log }
    }

    /// A point in the open transaction to roll back to.
    pub(super) fn mark(&self) -> usize {
        self.pending.borrow().len()
    }

    /// Takes the inverses of what was done since a mark out of the transaction.
    pub(super) fn take_since(&self, mark: usize) -> Vec<FileOp> {
        let start = mark.min(self.mark());
        let taken = self.pending.borrow_mut().split_off(start);
        if !taken.is_empty() {
            self.journal.follow_unfinished(&self.pending.borrow(), start);
        }
        taken
    }

    /// Drops the project's steps, so that undo cannot reach into a project that is no longer shown.
    pub(crate) fn forget_steps(&self) {
        self.steps.take();
    }

    /// Takes over the project's steps from an editor that has crashed.
    pub(crate) fn restore_steps(&self, steps: Steps) {
        self.steps.replace(steps);
        // Any scene may have been saved since any of those steps.
        self.saved_at.set(tick());
    }

    pub(crate) fn note_save(&self, path: &Path) {
        self.saved_at.set(tick());
        let path = path_text(&project::full_path(path));
        self.changes.push(FileChange { before: path.clone(), after: path, ..FileChange::default() });
    }

    /// Changes files as part of the open transaction. If `project.ron` names a file that has moved, it follows.
    pub(super) fn change(&self, work: impl FnOnce(&mut Changer<'_>) -> Result<()>) -> Result<()> {
        let moves = self.record(work)?;
        let Some((file, text)) = project_text_after(&moves)? else { return Ok(()) };
        self.record(|changer| changer.write(&project::full_path(&file), text.as_bytes())).map(drop)
    }

    /// Returns the moves among the changes.
    fn record(&self, work: impl FnOnce(&mut Changer<'_>) -> Result<()>) -> Result<Vec<(PathBuf, PathBuf)>> {
        let mut changer = Changer::new(&self.stash);
        let outcome = work(&mut changer);
        let moves = self.follow_changes(&changer.inverses, false);
        let earlier = self.mark();
        self.pending.borrow_mut().extend(changer.inverses);
        self.journal.follow_unfinished(&self.pending.borrow(), earlier);
        outcome.map(|()| moves)
    }

    /// Applies operations from the last to the first, and returns their inverses. A file that has changed since is left
    /// as it is, with a warning. If one cannot be written, all stay as they were.
    ///
    /// `time` is when the operations were recorded.
    pub(super) fn replay(
        &self,
        ops: &[FileOp],
        direction: Direction,
        time: u64,
        find_moved: FindMoved<'_>,
    ) -> Result<Vec<FileOp>> {
        // A scene that has been saved since may use a file that now goes, so the user must be able to get that back.
        let to_trash = self.saved_at.get() > time;
        let (mut inverses, mut moves) = (Vec::new(), Vec::new());
        for op in ops.iter().rev() {
            let (mut changer, path) = (Changer::new(&self.stash), present_path(op, find_moved));
            let outcome = changer.apply(op, &path, to_trash);
            moves.extend(self.follow_changes(&changer.inverses, direction == Direction::Undo));
            let was_trashed =
                to_trash && !changer.inverses.is_empty() && matches!(op, FileOp::Replace { version: None, .. });
            inverses.extend(changer.inverses);
            let shown = self.project.shown_path(&path);
            match outcome {
                Ok(true) if was_trashed => {
                    self.log.write(
                        INFO,
                        "files",
                        format_args!("{shown} is in the trash, in case a saved scene uses it"),
                    );
                }
                Ok(true) => {}
                Ok(false) => {
                    self.log.warn("files", format_args!("{shown} has changed since that step, and is left as it is"))
                }
                Err(error) => {
                    self.log.report(self.replay(&inverses, direction.reversed(), u64::MAX, find_moved).map(drop));
                    return Err(error);
                }
            }
        }
        // The step has changed `project.ron` too, unless that was edited meanwhile.
        let followed = project_text_after(&moves);
        self.log.report(followed.and_then(|new| new.map_or(Ok(()), |(file, text)| disk::write(&file, text))));
        if !moves.is_empty() {
            self.project.read_again();
        }
        Ok(inverses)
    }

    /// Logs the changes behind these inverses, and has open scenes follow their files. Returns the moves among them.
    fn follow_changes(&self, inverses: &[FileOp], is_undo: bool) -> Vec<(PathBuf, PathBuf)> {
        let mut moves = Vec::new();
        for inverse in inverses {
            self.changes.push_behind(inverse, is_undo);
            if let FileOp::Move { from: new, to: old } = inverse {
                self.move_tabs(old, new);
                moves.push((old.clone(), new.clone()));
            }
        }
        if inverses.iter().any(|inverse| inverse.path().ends_with(project::FILE)) {
            self.project.read_again();
        }
        self.log.repaint();
        moves
    }

    fn move_tabs(&self, old: &Path, new: &Path) {
        for tab in self.scenes.tabs() {
            if let Some(moved) =
                self.scenes.path(tab).and_then(|path| disk::rebased(&project::full_path(&path), old, new))
            {
                self.log.report(self.scenes.write_opened(tab, |opened| opened.path = Some(moved)));
                self.journal.file_changed(tab);
            }
        }
    }

    /// Makes changes that no scene's step has taken a step of the project, if the user can see any of their files
    /// among the assets.
    pub(super) fn add_step(&self, label: &str, inverses: Vec<FileOp>, gesture: Option<u64>) {
        let Ok(root) = self.project.asset_root(self.scenes.path(self.scenes.active())) else { return };
        let is_hidden = |inside: &Path| inside.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
        let is_asset =
            |inverse: &FileOp| inverse.path().strip_prefix(&root.folder).is_ok_and(|inside| !is_hidden(inside));
        if inverses.iter().any(is_asset) {
            self.steps.borrow_mut().add_files(label, inverses, gesture);
        }
    }
}

/// Where an operation's file is now. It may have been moved outside the editor, or by a step of another tab.
fn present_path(op: &FileOp, find_moved: FindMoved<'_>) -> PathBuf {
    let has_left = match op {
        FileOp::Replace { path, expected: Some(_), .. } | FileOp::Move { from: path, .. } => {
            !reversible::is_taken(path)
        }
        _ => false,
    };
    has_left.then(|| find_moved(op.path())).flatten().unwrap_or_else(|| op.path().into())
}

/// The project's file and its new text, if it names something that has moved.
fn project_text_after(moves: &[(PathBuf, PathBuf)]) -> Result<Option<(PathBuf, String)>> {
    let Some(folder) = moves.first().and_then(|(_, new)| Project::around(new)) else { return Ok(None) };
    Ok(Project::open(&folder)?.text_after(moves)?.map(|text| (folder.join(project::FILE), text)))
}
