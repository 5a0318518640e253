//! The text of Mortise's files: scenes, and RON files of named fields such as settings and materials.

pub(crate) mod comments;
mod parallel;
mod patching;
mod plain_rows;
pub mod records;
mod scene_blocks;
pub mod scene_reader;
pub mod scene_writer;
mod syntax;
pub mod typed;
mod value_file;

pub use value_file::ValueFile;

use crate::disk::read_text;
use mortise_value::{Result, failure};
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

/// Reads a file of a fixed type.
pub fn read_ron<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    ron::from_str(&read_text(path)?)
        .map_err(|error| failure!("{}:{}: {}", path.display(), error.span.start, error.code))
}
