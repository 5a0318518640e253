//! Notices when the open scenes' files change, and reloads them or asks.

use super::Window;
use super::dialogs::Dialog;
use mortise_files::disk::{Watch, Watcher};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

pub struct ChangedScenes {
    watch: Watch,
    /// The files that may have changed. A scene that is playing stays here until it stops.
    due: BTreeSet<PathBuf>,
}

impl ChangedScenes {
    pub fn new(watcher: &Watcher) -> Self {
        Self { watch: watcher.watch(Duration::ZERO), due: BTreeSet::new() }
    }

    fn follow(&mut self, files: &[PathBuf]) {
        self.watch.retain_files(|watched| files.iter().any(|file| file == watched));
        // A file may have changed between being read and being watched.
        self.due.extend(files.iter().filter(|file| self.watch.add_file(file)).cloned());
        self.due.extend(self.watch.take_changed());
    }
}

impl Window {
    /// Call it only while the user is in the middle of nothing.
    pub(super) fn follow_disk(&mut self) {
        let (Some(changed), editor) = (&mut self.changed_scenes, &self.drawing.editor) else { return };
        let scenes = &editor.scenes;
        let (tabs, files): (Vec<_>, Vec<_>) =
            scenes.tabs().into_iter().filter_map(|tab| Some((tab, scenes.path(tab)?))).unzip();
        changed.follow(&files);
        let mut due =
            tabs.into_iter().zip(files).filter(|(tab, file)| !scenes.is_playing(*tab) && changed.due.remove(file));
        match due.find(|(tab, _)| editor.saver.has_changed_on_disk(*tab)) {
            Some((tab, _)) if scenes.is_modified(tab) => self.dialog = Some(Dialog::Changed(tab)),
            Some((tab, _)) => self.reload(tab),
            None => {}
        }
    }
}
