//! Notices when the open scenes' files change, and reloads them or asks.
//!
//! It looks at them in turn, which also works on network drives and when git replaces a whole folder.

use super::Window;
use super::dialogs::Dialog;
use crate::editor::log::Log;
use crate::files::stamp::Stamp;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

const INTERVAL: Duration = Duration::from_millis(200);

#[derive(Default)]
struct Seen {
    stamp: Option<Stamp>,
    /// It changed before the last look, and may still be being written.
    settling: bool,
    due: bool,
}

#[derive(Default)]
pub struct DiskWatch(Mutex<BTreeMap<PathBuf, Seen>>);

impl DiskWatch {
    pub fn start(log: Arc<Log>) -> Arc<Self> {
        let watch = Arc::<Self>::default();
        let own = Arc::downgrade(&watch);
        std::thread::spawn(move || {
            while own.upgrade().inspect(|watch| watch.look(&log)).is_some() {
                std::thread::sleep(INTERVAL);
            }
        });
        watch
    }

    fn files(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Seen>> {
        self.0.lock().expect("nothing panics under this lock")
    }

    fn look(&self, log: &Log) {
        let paths: Vec<PathBuf> = self.files().keys().cloned().collect();
        for path in paths {
            let now = Stamp::by_time(&path);
            let mut files = self.files();
            let Some(seen) = files.get_mut(&path) else { continue };
            let changed = std::mem::replace(&mut seen.stamp, now) != now;
            if std::mem::replace(&mut seen.settling, changed) && !changed {
                seen.due = true;
                drop(files);
                log.repaint();
            }
        }
    }
}

impl Window {
    /// Call it only while the user is in the middle of nothing.
    pub(super) fn follow_disk(&mut self) {
        let (Some(watch), editor) = (self.disk_watch.clone(), self.stage.editor.clone()) else { return };
        let open: Vec<_> = editor.tabs().into_iter().filter_map(|tab| Some((tab, editor.path(tab)?))).collect();
        watch.files().retain(|path, _| open.iter().any(|(_, open)| open == path));
        for (tab, path) in open.into_iter().filter(|(tab, _)| !editor.is_playing(*tab)) {
            let due = std::mem::take(&mut watch.files().entry(path).or_default().due);
            if due && editor.has_changed_on_disk(tab) {
                return if editor.is_modified(tab) {
                    self.dialog = Some(Dialog::Changed(tab))
                } else {
                    self.reload(tab)
                };
            }
        }
    }
}
