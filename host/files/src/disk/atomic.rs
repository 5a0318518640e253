//! Replaces a file or a folder all at once, by way of a temporary one beside it, so that a failure loses nothing.

use super::{at, file_name, resolved};
use crate::platform;
use mortise_value::interface::host::TEMPORARY_PREFIX;
use mortise_value::{Error, Result, bail, failure};
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

/// Replaces a file all at once, so that a failure leaves the old one whole. Its permissions stay, and a link is
/// written through.
pub fn replace(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let replace = || {
        let target = resolved(path);
        let (folder, old) = (target.parent().unwrap_or(&target), target.metadata().ok());
        // Renaming over it would work, and defeat a lock or take the place of a device.
        match &old {
            Some(old) if !platform::may_write(&target, old) => bail!("it is read-only for this user"),
            Some(old) if !old.is_file() => bail!("it is not an ordinary file"),
            _ => fs::create_dir_all(folder)?,
        }
        let write = |file: &mut File| -> Result<()> {
            // The lock tells other editors that this one is alive. Not every file system has locks.
            let _ = file.try_lock();
            old.map_or(Ok(()), |old| platform::copy_access(&target, &old, file))?;
            fill(file)?;
            Ok(file.sync_all()?)
        };
        let mut builder = tempfile::Builder::new();
        builder.prefix(TEMPORARY_PREFIX);
        if let Some(mut file) = platform::unnamed_file(folder) {
            write(&mut file)?;
            let named = builder.make_in(folder, |path| platform::name_file(&file, path))?;
            named.persist(&target).map_err(|failed| failed.error)?;
        } else {
            let mut named = builder.make_in(folder, |path| File::create_new(path))?;
            write(named.as_file_mut())?;
            named.persist(&target).map_err(|failed| failed.error)?;
        }
        // This makes the new name last through a power cut. Where a folder cannot be synced, the file is saved all the same.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    };
    replace().map_err(|error: Error| failure!("{} could not be written: {error}", path.display()))
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace(path, |file| Ok(file.write_all(contents.as_ref())?))
}

/// Has `fill` make a new folder at the path that it is given, and moves that to the name that `fill` returns, inside
/// `parent`. A folder that already has the name is replaced. After a failure it is still there.
pub fn replace_folder(parent: &Path, fill: impl FnOnce(&Path) -> Result<String>) -> Result<String> {
    let staging = fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent)).map_err(at(parent))?;
    let (new, old) = (staging.path().join("new"), staging.path().join("old"));
    let name = fill(&new)?;
    let folder = parent.join(&name);
    if folder.exists() {
        fs::rename(&folder, &old).map_err(at(&folder))?;
    }
    fs::rename(new, &folder).inspect_err(|_| drop(fs::rename(old, &folder))).map_err(at(&folder))?;
    Ok(name)
}

/// Removes the temporary files in a folder whose editors ended while they were writing.
pub fn remove_leftovers(folder: &Path) {
    for path in super::entries(folder).into_iter().filter(|path| file_name(path).starts_with(TEMPORARY_PREFIX)) {
        if File::open(&path).is_ok_and(|file| file.try_lock_shared().is_ok()) {
            // The next editor tries again.
            let _ = fs::remove_file(path);
        }
    }
}
