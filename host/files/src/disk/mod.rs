//! Files and folders as bytes and paths, whatever they hold.

mod atomic;
pub mod locked_folder;
mod progress;
pub mod reversible;
mod stamp;
mod walk;
mod watcher;

pub use atomic::{remove_leftovers, replace, replace_folder, write};
pub use progress::Progress;
pub use stamp::Stamp;
pub use walk::{GAME_FILE, files_below, is_hidden_or_built};
pub use watcher::{Watch, Watcher};

use crate::platform::real_path;
use mortise_value::{Error, Result};
use std::path::{Path, PathBuf};

/// Puts a path in front of an error.
pub fn at<E: Into<Error>>(path: &Path) -> impl FnOnce(E) -> Error {
    move |error| error.into().within(path.display())
}

/// A UTF-8 file, without the byte-order mark that Windows editors write.
pub fn read_text(path: &Path) -> Result<String> {
    let mut text = std::fs::read_to_string(path).map_err(at(path))?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

/// Where a path leads, whether or not a file is there.
pub fn resolved(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let start = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let end = std::iter::successors(Some(start), follow).take(MAX_LINKS).last().unwrap_or_default();
    let in_folder = || Some(real_path(end.parent()?).ok()?.join(end.file_name()?));
    real_path(&end).ok().or_else(in_folder).unwrap_or(end)
}

/// Where a path leads once `old` has been moved to `new`, if it is `old` or lies inside it.
pub fn rebased(path: &Path, old: &Path, new: &Path) -> Option<PathBuf> {
    path.strip_prefix(old).ok().map(|rest| new.iter().chain(rest).collect())
}

/// A folder's entries, sorted; none if it cannot be read.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.sort();
    entries
}

/// The last part of a path.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A path as text, which is how plugins and journals spell it.
pub fn path_text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
