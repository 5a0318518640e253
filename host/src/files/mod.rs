//! What Mortise keeps on disk. The file types here stay apart from the runtime's.

mod atomic;
pub mod claim;
mod git;
pub mod home;
mod patching;
mod pipeline;
mod plain_rows;
mod progress;
pub mod project;
pub mod records;
pub mod reversible;
mod scene_blocks;
pub mod scene_reader;
pub mod scene_writer;
pub mod stamp;
mod syntax;
pub mod typed;
pub mod values;

pub use atomic::{remove_leftovers, replace, write};
pub use progress::Progress;

use crate::platform::real_path;
use mortise_value::{Error, Result, failure};
use std::path::{Path, PathBuf};

/// The version of every format that this editor writes, and the newest that it reads.
pub const FORMAT: i128 = 1;

pub fn check_format(format: i128) -> Result<()> {
    match format {
        1..=FORMAT => Ok(()),
        0 => Err(failure!("there is no format 0: the first is 1")),
        _ => Err(failure!("this file has format {format} and this editor reads up to {FORMAT}: update Mortise")),
    }
}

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

/// Reads a file of a fixed type.
pub fn read_ron<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    ron::from_str(&read_text(path)?)
        .map_err(|error| failure!("{}:{}: {}", path.display(), error.span.start, error.code))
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
