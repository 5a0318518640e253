//! Tells listeners what has changed in scenes, in files and in the log.

use super::Transactions;
use crate::registry::Extension;
use mortise_plugin_api::DocumentId;
use mortise_value::OrNone;
use mortise_value::records::point;
use std::rc::Rc;

/// Listeners that keep answering each other's edits are cut off after this many rounds.
const MAX_ROUNDS: usize = 16;

impl Transactions {
    /// Calls each listener that is behind, until none is. One whose plugin is in the middle of a call has to wait.
    pub(super) fn tell_listeners(&self) {
        if self.is_telling.replace(true) {
            return;
        }
        let (listeners, documents) = (self.registry.usable_at(point::LISTENER), self.scenes.all());
        if (0..MAX_ROUNDS).all(|_| self.tell_of_files() | self.tell_of_scenes(&listeners, &documents)) {
            let text = format_args!("listeners were still answering each other's edits after {MAX_ROUNDS} rounds");
            self.log.error("editor", text);
        }
        documents
            .into_iter()
            .for_each(|id| self.scenes.if_open(id, |document| document.changes.trim(document.count())));
        self.is_telling.set(false);
    }

    /// Returns whether any listener was behind.
    fn tell_of_scenes(&self, listeners: &[Rc<Extension>], documents: &[DocumentId]) -> bool {
        let mut told = false;
        for listener in listeners.iter().filter(|listener| !self.calls.is_running(listener)) {
            listener.keep_cursors_of(documents);
            for &id in documents {
                let Ok(end) = self.scenes.read(id, |document| Ok(document.changes.end())) else { continue };
                let cursor = listener.advance_cursor(id, end);
                if cursor != end {
                    told = true;
                    self.notify(point::LISTENER, listener, &(OrNone(Some(id)), cursor));
                }
            }
        }
        told
    }

    /// Returns whether any `files_changed` hook was behind.
    fn tell_of_files(&self) -> bool {
        let mut told = false;
        for hook in self.registry.usable_at(point::FILES_CHANGED) {
            let (cursor, end) = (hook.files_seen.get(), self.files.changes.end());
            if cursor != end && !self.calls.is_running(&hook) {
                hook.files_seen.set(end);
                self.notify(point::FILES_CHANGED, &hook, &(cursor,));
                told = true;
            }
        }
        told
    }

    pub(crate) fn tell_listeners_of_log(&self) {
        let cursor = self.log_cursor.replace(self.log.end());
        if cursor != self.log_cursor.get() {
            self.notify_all(point::LISTENER, &(OrNone(None), cursor));
        }
    }
}
