//! The log of what the editor has done to files. Plugins patch their caches from it.

use mortise_document::file_ops::FileOp;
use mortise_files::disk::path_text;
use mortise_value::records::FileChange;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

/// A reader that falls further behind than this is told that anything may have changed.
const MAX_LOGGED: usize = 1 << 16;

#[derive(Default)]
pub struct FileLog {
    latest: RefCell<VecDeque<FileChange>>,
    total: Cell<u64>,
}

impl FileLog {
    /// The cursor of a reader that has seen the whole log. It is never zero, which is where readers begin.
    pub fn end(&self) -> u64 {
        self.total.get() + 1
    }

    /// The changes that a reader has not seen.
    pub(crate) fn since(&self, cursor: u64) -> Vec<FileChange> {
        let latest = self.latest.borrow();
        let first = latest.len().checked_sub(self.end().saturating_sub(cursor) as usize);
        first.map_or_else(|| vec![FileChange::default()], |first| latest.range(first..).cloned().collect())
    }

    pub(crate) fn push(&self, change: FileChange) {
        let mut latest = self.latest.borrow_mut();
        if latest.len() == MAX_LOGGED {
            latest.pop_front();
        }
        latest.push_back(change);
        self.total.set(self.total.get() + 1);
    }

    /// Logs the change of which this operation is the inverse.
    pub(super) fn push_behind(&self, inverse: &FileOp, is_undo: bool) {
        let path_if = |is_there: bool| if is_there { path_text(inverse.path()) } else { String::new() };
        let (before, after) = match inverse {
            FileOp::Replace { expected, version, .. } => (path_if(version.is_some()), path_if(expected.is_some())),
            FileOp::Folder { exists, .. } | FileOp::Link { exists, .. } => (path_if(*exists), path_if(!exists)),
            FileOp::Move { from, to } => (path_text(to), path_text(from)),
        };
        self.push(FileChange { before, after, is_folder: matches!(inverse, FileOp::Folder { .. }), is_undo });
    }
}
