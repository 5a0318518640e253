//! The editor's one file watcher. It serves plugin builds, open scenes and plugins, on one thread.
//!
//! Each user of it holds a [`Watch`], and adds paths to that. The system reports changes in folders. A single file is
//! looked at five times a second instead, which also works on network drives, through links, and while git replaces
//! the file's folder.

mod subscription;
mod system;

use super::Stamp;
use crate::platform::real_path;
use mortise_value::{Result, failure};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::{Duration, Instant};
use subscription::{Folder, Subscription};
use system::SystemWatches;

/// How often single files are looked at, and folders that have gone are looked for.
const LOOK_EVERY: Duration = Duration::from_millis(200);

/// What the thread waits for: an event from the system, or `None` when it should plan its next look anew.
type Message = Option<notify::Event>;

struct State {
    system: SystemWatches,
    subscriptions: BTreeMap<u64, Subscription>,
    last_id: u64,
    to_thread: Sender<Message>,
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().expect("nothing panics under this lock")
}

impl State {
    /// Has the system watch exactly the folders that some subscription needs.
    fn update_system(&mut self) {
        self.system.cover(self.subscriptions.values().flat_map(Subscription::folders));
    }
}

pub struct Watcher(Arc<Mutex<State>>);

impl Watcher {
    /// `wake` is called on the watcher's thread whenever a watch has changes to take.
    pub fn start(wake: impl Fn() + Send + 'static) -> Self {
        let (to_thread, messages) = mpsc::channel();
        let system = SystemWatches::new(to_thread.clone());
        let state = Arc::new(Mutex::new(State { system, subscriptions: BTreeMap::new(), last_id: 0, to_thread }));
        let shared = Arc::downgrade(&state);
        std::thread::spawn(move || run(&shared, &messages, wake));
        Self(state)
    }

    /// A watch with no paths yet. Saving a file is a burst of events, so changes in its folders are held back until
    /// there has been none for the time `quiet`.
    pub fn watch(&self, quiet: Duration) -> Watch {
        let mut state = lock(&self.0);
        state.last_id += 1;
        let id = state.last_id;
        state.subscriptions.insert(id, Subscription::new(quiet));
        Watch { state: self.0.clone(), id }
    }
}

/// Some watched paths. Dropping it stops watching them.
pub struct Watch {
    state: Arc<Mutex<State>>,
    id: u64,
}

impl Watch {
    fn with<T>(&self, work: impl FnOnce(&mut Subscription) -> T) -> T {
        work(lock(&self.state).subscriptions.get_mut(&self.id).expect("it is there until the watch is dropped"))
    }

    /// Watches one file, which need not exist yet. Returns false if it was being watched already.
    pub fn add_file(&self, file: &Path) -> bool {
        let is_new = self.with(|own| !own.has_file(file));
        if is_new {
            let stamp = Stamp::by_time(file);
            self.with(|own| own.add_file(file, stamp));
            let _ = lock(&self.state).to_thread.send(None);
        }
        is_new
    }

    /// Stops watching the single files that are not `wanted`.
    pub fn retain_files(&self, wanted: impl Fn(&Path) -> bool) {
        self.with(|own| own.retain_files(wanted));
    }

    /// Watches the entries of a folder, but not what its subfolders hold.
    pub fn add_folder(&self, folder: &Path) -> Result<()> {
        self.add(folder, false)
    }

    /// Watches everything below a folder, apart from hidden entries, build output and linked folders.
    pub fn add_tree(&self, folder: &Path) -> Result<()> {
        self.add(folder, true)
    }

    fn add(&self, folder: &Path, is_deep: bool) -> Result<()> {
        let unnoticed = |error: String| failure!("changes in {} will go unnoticed: {error}", folder.display());
        let real = real_path(folder).map_err(|error| unnoticed(error.to_string()))?;
        if !self.with(|own| own.add_folder(Folder { given: folder.into(), real: real.clone(), is_deep })) {
            return Ok(());
        }
        let mut state = lock(&self.state);
        state.update_system();
        state.system.refusal(&real).map_or(Ok(()), |error| Err(unnoticed(error)))
    }

    /// The paths that have changed since the last call, spelled as they were added. A folder among them means that
    /// anything in it may have changed.
    pub fn take_changed(&self) -> BTreeSet<PathBuf> {
        self.with(Subscription::take_ready)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let mut state = lock(&self.state);
        state.subscriptions.remove(&self.id);
        state.update_system();
    }
}

/// The watcher's thread. It ends once the watcher and all of its watches have been dropped.
fn run(state: &Weak<Mutex<State>>, messages: &Receiver<Message>, wake: impl Fn()) {
    let (mut patience, mut last_look) = (Duration::MAX, Instant::now());
    while let message @ (Ok(_) | Err(RecvTimeoutError::Timeout)) = messages.recv_timeout(patience) {
        let Some(state) = state.upgrade() else { return };
        let mut changed = message.ok().flatten().map(|event| lock(&state).system.take_in(event)).unwrap_or_default();
        let mut has_news = false;
        if last_look.elapsed() >= LOOK_EVERY {
            has_news = look_at_files(&state);
            changed.extend(lock(&state).system.find_lost());
            last_look = Instant::now();
        }
        let mut state = lock(&state);
        for subscription in state.subscriptions.values_mut() {
            changed.iter().for_each(|path| subscription.note(path));
            has_news |= subscription.release_burst();
        }
        let must_look = state.system.has_lost() || state.subscriptions.values().any(Subscription::has_files);
        let ends = state.subscriptions.values().filter_map(Subscription::end_of_burst);
        let next = ends.chain(must_look.then_some(last_look + LOOK_EVERY)).min();
        patience = next.map_or(Duration::MAX, |next| next.saturating_duration_since(Instant::now()));
        drop(state);
        if has_news {
            wake();
        }
    }
}

/// Returns whether any single file has changed and come to rest. The lock is not held while the disk is asked, since
/// a network drive may be slow.
fn look_at_files(state: &Mutex<State>) -> bool {
    let files: Vec<(u64, Vec<PathBuf>)> =
        lock(state).subscriptions.iter().map(|(id, one)| (*id, one.files())).collect();
    let mut has_news = false;
    for (id, files) in files {
        let stamps: Vec<Option<Stamp>> = files.iter().map(|file| Stamp::by_time(file)).collect();
        if let Some(subscription) = lock(state).subscriptions.get_mut(&id) {
            files.iter().zip(stamps).for_each(|(file, stamp)| has_news |= subscription.note_stamp(file, stamp));
        }
    }
    has_news
}

#[cfg(test)]
mod tests;
