//! Folders that belong to one running editor, and that others can tell apart from those a crash left.

use super::{at, entries};
use mortise_value::Result;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

const LOCK: &str = "lock";

/// The system releases its lock however the process ends.
pub struct LockedFolder {
    _lock: File,
    pub folder: PathBuf,
}

impl LockedFolder {
    /// Makes a new folder in `parent`.
    pub fn new(parent: &Path) -> Result<Self> {
        let folder = parent.join(uuid::Uuid::new_v4().simple().to_string());
        let locked = || {
            fs::create_dir_all(&folder)?;
            // Locked before it has the name that others look for.
            let lock = File::create(folder.join("unlocked"))?;
            lock.lock()?;
            fs::rename(folder.join("unlocked"), folder.join(LOCK)).map(|()| lock)
        };
        Ok(Self { _lock: locked().map_err(at(parent))?, folder })
    }

    /// Takes over the folder of an editor that has just ended. It waits until that editor has let go of it.
    pub fn take_over(folder: PathBuf) -> Option<Self> {
        let lock = File::open(folder.join(LOCK)).ok()?;
        lock.lock().ok().map(|()| Self { _lock: lock, folder })
    }
}

/// The folders in `parent` whose editors have ended without removing them.
pub fn abandoned(parent: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_free = |folder: &PathBuf| File::open(folder.join(LOCK)).is_ok_and(|lock| lock.try_lock_shared().is_ok());
    entries(parent).into_iter().filter(is_free)
}

/// Another editor may be removing it too, so a failure is no news. Windows keeps files that are mapped or loaded;
/// the lock then stays with them, so that the next editor finds the folder abandoned.
pub fn remove(folder: &Path) {
    let contents = || entries(folder).into_iter().filter(|entry| !entry.ends_with(LOCK));
    for entry in contents() {
        let _ = fs::remove_file(&entry).or_else(|_| fs::remove_dir_all(&entry));
    }
    if contents().next().is_none() {
        let _ = fs::remove_dir_all(folder);
    }
}
