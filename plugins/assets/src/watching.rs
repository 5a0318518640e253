//! Notices changes to the project's files while there is a window.

use crate::library::Library;
use mortise_sdk::prelude::*;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// Saving a file is a burst of events; this much quiet means that it is over.
const QUIET: Duration = Duration::from_millis(80);

impl Library {
    pub fn watch(&mut self, editor: &Editor) {
        let ((sender, changes), folder) = (mpsc::channel(), self.folder().to_owned());
        let (root, crates) = (folder.clone(), folder.join(&self.root.plugins));
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let matters = |path: &std::path::PathBuf| {
                let hidden = path
                    .strip_prefix(&root)
                    .is_ok_and(|inside| inside.iter().any(|step| step.as_encoded_bytes().starts_with(b".")));
                !hidden && !path.starts_with(&crates)
            };
            if event.is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(matters)) {
                let _ = sender.send(());
            }
        });
        match watcher.and_then(|mut watcher| watcher.watch(&folder, RecursiveMode::Recursive).map(|()| watcher)) {
            Ok(watcher) => self.wait(editor, watcher, changes),
            Err(error) => log::warn!("changes in {} will go unnoticed: {error}", folder.display()),
        }
    }

    /// Each task ends at a change, and starts the next. Cancelling one drops the watcher.
    fn wait(&mut self, editor: &Editor, watcher: RecommendedWatcher, changes: Receiver<()>) {
        let work = move |task: &Task| {
            while !task.is_cancelled() && changes.recv_timeout(4 * QUIET).is_err() {}
            while changes.recv_timeout(QUIET).is_ok() {}
            (watcher, changes)
        };
        self.watcher = Some(editor.spawn_task(work, |editor, (watcher, changes)| {
            let mut library = editor.state::<Self>()?;
            library.wait(editor, watcher, changes);
            library.refresh(editor)
        }));
    }
}
