//! Changes to files, as the history holds them. This is only their data: `files::reversible` applies them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempPath;

/// Tells one version of a file from another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Digest {
    pub length: u64,
    pub checksum: u32,
}

/// A file's bytes. Large ones wait in a temporary file, which is removed when its step is dropped.
#[derive(Clone)]
pub enum Bytes {
    InMemory(Arc<[u8]>),
    OnDisk(Arc<TempPath>),
}

/// A version of a file that undo or redo can bring back.
#[derive(Clone)]
pub struct Version {
    pub bytes: Bytes,
    pub digest: Digest,
    /// Its permission bits, as Unix spells them.
    pub mode: u32,
}

#[derive(Clone)]
pub enum FileOp {
    /// Writes this version, or removes the file if there is none. It applies only while the file is as `expected`.
    Replace {
        path: PathBuf,
        expected: Option<Digest>,
        version: Option<Version>,
    },
    /// Makes a folder, or removes an empty one.
    Folder {
        path: PathBuf,
        exists: bool,
    },
    /// Makes a symbolic link, or removes it.
    Link {
        path: PathBuf,
        target: PathBuf,
        exists: bool,
    },
    Move {
        from: PathBuf,
        to: PathBuf,
    },
}

impl FileOp {
    /// The file or folder that it acts on.
    pub fn path(&self) -> &Path {
        let (Self::Replace { path, .. }
        | Self::Folder { path, .. }
        | Self::Link { path, .. }
        | Self::Move { from: path, .. }) = self;
        path
    }

    /// About how many bytes it keeps, in memory or on disk.
    pub(super) fn weight(&self) -> usize {
        let held = if let Self::Replace { version: Some(version), .. } = self { version.digest.length } else { 0 };
        size_of::<Self>() + self.path().as_os_str().len() + held as usize
    }

    /// Names a step after the inverse of one of its changes.
    pub(super) fn describe_inverse(&self) -> String {
        let verb = match self {
            Self::Replace { version: None, .. }
            | Self::Folder { exists: false, .. }
            | Self::Link { exists: false, .. } => "Create",
            Self::Replace { expected: Some(_), .. } => "Edit",
            Self::Replace { .. } | Self::Folder { .. } | Self::Link { .. } => "Trash",
            Self::Move { from, to } if from.parent() == to.parent() => "Rename to",
            Self::Move { .. } => "Move",
        };
        format!("{verb} {}", self.path().file_name().unwrap_or_default().display())
    }
}

/// Appends an inverse. Of several writes to one file in a row, only the oldest version is kept.
pub(super) fn append(inverses: &mut Vec<FileOp>, inverse: FileOp) {
    match (inverses.last_mut(), inverse) {
        (
            Some(FileOp::Replace { path, expected: expected @ Some(_), .. }),
            FileOp::Replace { path: same, expected: newest @ Some(_), version: Some(between) },
        ) if *path == same && *expected == Some(between.digest) => *expected = newest,
        (_, inverse) => inverses.push(inverse),
    }
}
