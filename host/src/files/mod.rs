//! What Mortise keeps on disk. The file types here stay apart from the runtime's.

pub mod claim;
mod git;
pub mod home;
mod pipeline;
mod plain_rows;
mod progress;
pub mod project;
pub mod records;
mod scene_blocks;
pub mod scene_reader;
pub mod scene_writer;
mod syntax;
pub mod values;

pub use progress::Progress;

use mortise_value::{Error, Result, failure};
use std::io::Write;
use std::path::Path;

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

/// Replaces a file all at once, so that a failure leaves the old one whole. A link is written through.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let replace = || {
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        target.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        let mut file = atomic_write_file::AtomicWriteFile::open(target)?;
        file.write_all(contents.as_ref())?;
        file.commit()
    };
    replace().map_err(|error| failure!("{} could not be written: {error}", path.display()))
}

/// Reads a file of a fixed type.
pub fn read_ron<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    ron::from_str(&read_text(path)?)
        .map_err(|error| failure!("{}:{}: {}", path.display(), error.span.start, error.code))
}

/// A folder's entries, sorted; none if it cannot be read.
pub fn entries(folder: &Path) -> Vec<std::path::PathBuf> {
    let mut entries: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.sort();
    entries
}

/// The last part of a path.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
