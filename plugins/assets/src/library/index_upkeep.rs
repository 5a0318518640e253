//! Decides when the index and its cache are written. Only work on the project writes the index, so that looking at a
//! project leaves it as it was.

use crate::identity::{INDEX_FILE, IndexText};
use crate::library::Library;
use mortise_sdk::prelude::*;
use std::path::PathBuf;

fn report(outcome: Result<()>) {
    outcome.unwrap_or_else(|error| log::error!("{error}"));
}

impl Library {
    fn follow_index_file(&mut self, editor: &Editor) -> Result<()> {
        if self.index.follow_disk(editor) { self.refresh(editor) } else { Ok(()) }
    }

    pub fn save_index(&mut self, editor: &Editor) -> Result<()> {
        self.follow_index_file(editor)?;
        self.is_index_due = false;
        self.index.save(editor)
    }

    /// Writes the index if the editor's own work has made that due.
    pub fn save_index_if_due(&mut self, editor: &Editor) {
        if self.is_index_due {
            report(self.save_index(editor));
        }
    }

    /// Like [`Self::save_index`], but a large index does not hold up the window. It stays due until it has been written.
    fn save_index_soon(&mut self, editor: &Editor) -> Result<()> {
        if !self.index.is_large() {
            return self.save_index(editor);
        }
        if self.index.is_preparing() {
            return Ok(());
        }
        // The frame in which the files changed is often a long one already, so saving starts in the next.
        if !std::mem::take(&mut self.has_waited_a_frame) {
            self.has_waited_a_frame = true;
            editor.request_frame();
            return Ok(());
        }
        self.follow_index_file(editor)?;
        self.is_index_due = self.index.start_saving(editor, true, finish_saving);
        Ok(())
    }

    /// Writes the cache. A large one does not hold up the window.
    pub fn save_cache_soon(&mut self, editor: &Editor) {
        if !self.index.is_large() {
            self.index.save_cache();
        } else if !self.index.is_preparing() {
            self.index.start_saving(editor, false, finish_saving);
        }
    }
}

/// If the index has changed meanwhile, it is still due, and saving starts again.
fn finish_saving(editor: &mut Editor, prepared: Option<Result<IndexText>>) -> Result<()> {
    let mut library = editor.state::<Library>()?;
    let outcome = library.index.finish_saving(editor, prepared);
    // A file that cannot be written must not be tried again in every frame.
    library.is_index_due &= outcome.is_ok();
    report(outcome);
    if !library.is_index_due {
        library.save_cache_soon(editor);
    }
    Ok(())
}

#[status]
fn write_index_at_rest(editor: &mut Editor, library: &mut Library) {
    if library.is_index_due {
        report(library.save_index_soon(editor));
    }
}

#[on_unload]
fn write_index_at_end(editor: &mut Editor, library: &mut Library) {
    // Until the end, undo can still take those prefabs back, and the index would then differ from what it was.
    if editor.is_ending() {
        library.record_written_prefabs(editor);
    }
    library.save_index_if_due(editor);
    library.index.save_cache();
}

/// An index that both branches of a merge have in common is one that git can merge.
#[on_new_project]
fn write_first_index(editor: &mut Editor, folder: PathBuf) -> Result<()> {
    Library::at(editor, editor.asset_root(Some(&folder.join(INDEX_FILE)))?).index.write(editor)
}
