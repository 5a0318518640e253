//! Changes files in ways that can be taken back. Each change leaves its inverse, which is a [`FileOp`].

use super::{at, entries};
use crate::platform::{self, real_path};
use mortise_document::file_ops::{Bytes, Digest, FileOp, Version};
use mortise_value::{Result, bail, failure};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

/// An old version that is larger than this is kept on disk.
const MAX_IN_MEMORY: u64 = 1 << 20;

/// The digest of a file, or `None` if there is no such file.
pub fn digest(path: &Path) -> Result<Option<Digest>> {
    if !path.is_file() {
        return Ok(None);
    }
    let (mut reader, mut hasher) =
        (BufReader::with_capacity(1 << 16, File::open(path).map_err(at(path))?), crc32fast::Hasher::new());
    let mut length = 0;
    loop {
        let block = reader.fill_buf().map_err(at(path))?;
        if block.is_empty() {
            return Ok(Some(Digest { length, checksum: hasher.finalize() }));
        }
        hasher.update(block);
        let read = block.len();
        length += read as u64;
        reader.consume(read);
    }
}

/// Whether anything has this path, even a link that leads nowhere.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// The folder in which large versions wait. It is made when the first one arrives.
pub struct Stash(pub PathBuf);

impl Stash {
    /// The file's present version, if there is such a file.
    fn keep(&self, path: &Path) -> Result<Option<Version>> {
        let Some(digest) = digest(path)? else { return Ok(None) };
        let bytes = if digest.length <= MAX_IN_MEMORY {
            Bytes::InMemory(fs::read(path).map_err(at(path))?.into())
        } else {
            self.copy(path).map_err(|error| failure!("{} could not be kept for undo: {error}", path.display()))?
        };
        Ok(Some(Version { bytes, digest, mode: platform::mode(&path.metadata().map_err(at(path))?) }))
    }

    pub(crate) fn copy(&self, path: &Path) -> Result<Bytes> {
        fs::create_dir_all(&self.0)?;
        let mut copy = tempfile::NamedTempFile::new_in(&self.0)?;
        std::io::copy(&mut File::open(path)?, copy.as_file_mut())?;
        Ok(Bytes::OnDisk(copy.into_temp_path().into()))
    }
}

/// Makes changes, and collects their inverses in the order of the changes. If one fails, those so far are all there.
pub struct Changer<'a> {
    stash: &'a Stash,
    pub inverses: Vec<FileOp>,
}

impl<'a> Changer<'a> {
    pub fn new(stash: &'a Stash) -> Self {
        Self { stash, inverses: Vec::new() }
    }

    /// Makes a folder, and those above it.
    pub fn create_folder(&mut self, path: &Path) -> Result<()> {
        let missing: Vec<&Path> = path.ancestors().take_while(|folder| !folder.is_dir()).collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir(folder).map_err(|error| failure!("{} could not be made: {error}", folder.display()))?;
            self.inverses.push(FileOp::Folder { path: folder.into(), exists: false });
        }
        Ok(())
    }

    fn create_parent(&mut self, path: &Path) -> Result<()> {
        path.parent().map_or(Ok(()), |folder| self.create_folder(folder))
    }

    fn replace(&mut self, path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
        let version = self.stash.keep(path)?;
        self.create_parent(path)?;
        super::replace(path, fill)?;
        let expected = digest(path)?;
        if expected != version.as_ref().map(|old| old.digest) {
            self.inverses.push(FileOp::Replace { path: path.into(), expected, version });
        }
        Ok(())
    }

    pub fn write(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.replace(path, |file| Ok(file.write_all(bytes)?))
    }

    pub fn copy(&mut self, from: &Path, to: &Path) -> Result<()> {
        let mut source = File::open(from).map_err(at(from))?;
        self.replace(to, |file| Ok(std::io::copy(&mut source, file).map(drop)?))
    }

    /// Does what [`Self::copy`] does, but only renames the temporary file if it can. The caller gives that file's CRC-32,
    /// so that the file need not be read.
    pub fn install(&mut self, temporary: &Path, to: &Path, checksum: u32) -> Result<()> {
        let file = temporary.metadata().ok().filter(fs::Metadata::is_file);
        let expected = file.map(|file| Digest { length: file.len(), checksum });
        self.create_parent(to)?;
        // Renaming fails if the two are on different disks.
        if expected.is_none() || is_taken(to) || fs::rename(temporary, to).is_err() {
            return self.copy(temporary, to);
        }
        self.inverses.push(FileOp::Replace { path: to.into(), expected, version: None });
        Ok(())
    }

    /// Moves a file or folder, and never replaces one.
    pub fn rename(&mut self, from: &Path, to: &Path) -> Result<()> {
        from.symlink_metadata().map_err(at(from))?;
        if is_in_the_way(from, to) {
            bail!("{} exists already", to.display());
        }
        if from != to {
            self.create_parent(to)?;
            fs::rename(from, to).map_err(at(from))?;
            self.inverses.push(FileOp::Move { from: to.into(), to: from.into() });
        }
        Ok(())
    }

    /// Puts a file or folder in the system's trash. Undo restores it from a copy, since not every system gives it back.
    pub fn trash(&mut self, path: &Path) -> Result<()> {
        let (mut inverses, mut waiting) = (Vec::new(), vec![path.to_owned()]);
        while let Some(path) = waiting.pop() {
            let kind = path.symlink_metadata().map_err(at(&path))?;
            inverses.push(if kind.is_symlink() {
                FileOp::Link { target: path.read_link().map_err(at(&path))?, path, exists: true }
            } else if kind.is_dir() {
                waiting.extend(entries(&path));
                FileOp::Folder { path, exists: true }
            } else {
                FileOp::Replace { version: self.stash.keep(&path)?, path, expected: None }
            });
        }
        trash::delete(path).map_err(|error| failure!("{} could not be put in the trash: {error}", path.display()))?;
        self.inverses.extend(inverses.into_iter().rev());
        Ok(())
    }

    /// Applies an operation from the history to the file that is now at `path`. Gives false, and changes nothing, if
    /// that file has changed since. With `to_trash`, a file that is to go is put in the system's trash.
    pub fn apply(&mut self, op: &FileOp, path: &Path, to_trash: bool) -> Result<bool> {
        match op {
            FileOp::Replace { expected, version, .. } => {
                let now = digest(path)?;
                if now != *expected || (now.is_none() && is_taken(path)) {
                    return Ok(now == version.as_ref().map(|version| version.digest));
                }
                match version {
                    Some(version) => self.restore(path, version, now.is_none())?,
                    None if to_trash => self.trash(path)?,
                    None => {
                        let version = self.stash.keep(path)?;
                        fs::remove_file(path).map_err(at(path))?;
                        self.inverses.push(FileOp::Replace { path: path.into(), expected: None, version });
                    }
                }
            }
            FileOp::Folder { exists: true, .. } => self.create_folder(path)?,
            // A folder that has been filled since is simply still needed.
            FileOp::Folder { exists: false, .. } => {
                let removed = fs::remove_dir(path).is_ok();
                self.inverses.extend(removed.then(|| FileOp::Folder { path: path.into(), exists: true }));
            }
            FileOp::Link { target, exists, .. } => {
                match exists {
                    true if !is_taken(path) => platform::create_link(path, target),
                    false if path.read_link().is_ok_and(|now| now == *target) => platform::remove_link(path),
                    _ => return Ok(false),
                }
                .map_err(at(path))?;
                self.inverses.push(FileOp::Link { path: path.into(), target: target.clone(), exists: !exists });
            }
            FileOp::Move { to, .. } if !is_taken(path) || is_in_the_way(path, to) => return Ok(false),
            FileOp::Move { to, .. } => self.rename(path, to)?,
        }
        Ok(true)
    }

    fn restore(&mut self, path: &Path, version: &Version, is_new: bool) -> Result<()> {
        match &version.bytes {
            Bytes::InMemory(bytes) => self.write(path, bytes)?,
            Bytes::OnDisk(copy) => self.copy(copy, path)?,
        }
        if is_new {
            // Some file systems have no permissions, and the contents are what matters.
            let _ = platform::set_mode(path, version.mode);
        }
        Ok(())
    }
}

/// Where letter case does not count, a file may be renamed to itself.
fn is_in_the_way(from: &Path, to: &Path) -> bool {
    let lower = |path: &Path| path.to_string_lossy().to_lowercase();
    is_taken(to) && !(lower(from) == lower(to) && real_path(from).ok() == real_path(to).ok())
}
