//! Tells whether a file is still the one that the editor read or wrote.

use serde::{Deserialize, Serialize};
use std::fs::Metadata;
use std::path::Path;
use std::time::SystemTime;

/// A file up to this size is known by its contents, so one that git has only touched has not changed.
const MAX_COMPARED: u64 = 16 << 20;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Stamp {
    Contents { length: u64, checksum: u32 },
    Time { length: u64, modified: SystemTime },
}

impl Stamp {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok().filter(Metadata::is_file)?;
        let contents = (file.len() <= MAX_COMPARED).then(|| std::fs::read(path).ok()).flatten();
        contents
            .map(|bytes| Self::Contents { length: bytes.len() as u64, checksum: crc32fast::hash(&bytes) })
            .or_else(|| Self::by_time(path))
    }

    /// Without reading the file.
    pub fn by_time(path: &Path) -> Option<Self> {
        Self::of_metadata(&path.metadata().ok()?)
    }

    pub fn of_metadata(file: &Metadata) -> Option<Self> {
        Some(Self::Time { length: file.len(), modified: file.modified().ok()? })
    }
}
