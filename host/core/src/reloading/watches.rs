//! The file watches that plugins have started. Each ends with the version of the plugin that started it.

use mortise_files::disk::{Watch, Watcher, path_text};
use mortise_value::Result;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

/// Another program has finished saving once there has been no event for this long.
const QUIET: Duration = Duration::from_millis(80);

pub(crate) struct PluginWatches {
    /// With no window there is none, and watches report nothing.
    watcher: Option<Rc<Watcher>>,
    /// Each watch by its number, with the serial of its plugin's version.
    running: RefCell<BTreeMap<u64, (u64, Watch)>>,
    last_number: Cell<u64>,
}

impl PluginWatches {
    pub(crate) fn new(watcher: Option<Rc<Watcher>>) -> Self {
        Self { watcher, running: RefCell::default(), last_number: Cell::default() }
    }

    pub(crate) fn start(&self, serial: u64) -> u64 {
        let number = self.last_number.get() + 1;
        self.last_number.set(number);
        self.running.borrow_mut().extend(self.watcher.iter().map(|watcher| (number, (serial, watcher.watch(QUIET)))));
        number
    }

    pub(crate) fn add(&self, number: u64, path: &Path) -> Result<()> {
        match self.running.borrow().get(&number) {
            Some((_, watch)) if path.is_dir() => watch.add_tree(path)?,
            Some((_, watch)) => drop(watch.add_file(path)),
            None => {}
        }
        Ok(())
    }

    pub(crate) fn take_changed(&self, number: u64) -> Vec<String> {
        let changed = self.running.borrow().get(&number).map(|(_, watch)| watch.take_changed());
        changed.iter().flatten().map(|path| path_text(path)).collect()
    }

    pub(crate) fn stop(&self, number: u64) {
        self.running.borrow_mut().remove(&number);
    }

    pub(super) fn stop_all_of(&self, serial: u64) {
        self.running.borrow_mut().retain(|_, (owner, _)| *owner != serial);
    }
}
