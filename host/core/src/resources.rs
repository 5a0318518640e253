//! What ships with the editor: the built-in plugins, their source and the SDK's, the templates and the demo.

use mortise_files::disk::{self, at, entries};
use mortise_value::Result;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

pub struct Resources {
    /// Laid out like the checkout.
    root: PathBuf,
    libraries: PathBuf,
    /// The id and library of each built-in plugin.
    built_ins: Vec<(String, PathBuf)>,
    _in_use: Option<File>,
}

impl Resources {
    /// Uses them where they lie. `libraries` is the folder that holds the built-in plugins with these ids.
    pub fn in_checkout(root: &Path, libraries: &Path, built_ins: &'static [&'static str]) -> Self {
        let library = |id: &&str| (id.to_string(), libraries.join(format!("{DLL_PREFIX}mortise_{id}{DLL_SUFFIX}")));
        Self {
            root: root.into(),
            libraries: libraries.into(),
            built_ins: built_ins.iter().map(library).collect(),
            _in_use: None,
        }
    }

    /// A built game has nothing but its plugins, which all count as built in.
    pub fn of_game(folder: &Path, built_ins: Vec<(String, PathBuf)>) -> Self {
        Self { root: folder.into(), libraries: folder.into(), built_ins, _in_use: None }
    }

    /// Writes embedded files into a folder named `hash` inside `all`, unless they are there already.
    ///
    /// Every running editor shares one lock. One that finds itself alone removes what other versions have unpacked.
    pub fn unpack(all: &Path, hash: &str, files: &[(&str, &[u8])], built_ins: &'static [&'static str]) -> Result<Self> {
        let root = all.join(hash);
        let share = || {
            fs::create_dir_all(all)?;
            let open = || File::options().read(true).append(true).create(true).open(all.join("lock"));
            if let Some(_alone) = Some(open()?).filter(|lock| lock.try_lock().is_ok()) {
                for other in entries(all).iter().filter(|other| other.is_dir() && **other != root) {
                    // The next start tries again.
                    let _ = fs::remove_dir_all(other);
                }
            }
            let lock = open()?;
            lock.lock_shared().map(|()| lock)
        };
        let lock = share().map_err(at(all))?;
        for (name, bytes) in files.iter().filter(|(name, _)| !root.join(name).exists()) {
            disk::write(&root.join(name), bytes)?;
        }
        Ok(Self { _in_use: Some(lock), ..Self::in_checkout(&root, &root.join("lib"), built_ins) })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The id and library of each built-in plugin.
    pub fn built_ins(&self) -> impl Iterator<Item = (&str, PathBuf)> {
        self.built_ins.iter().map(|(id, library)| (id.as_str(), library.clone()))
    }

    /// The library of the built-in plugin with this id, if there is one.
    pub fn built_in(&self, id: &str) -> Option<PathBuf> {
        self.built_ins().find(|(own, _)| *own == id).map(|(_, library)| library)
    }

    /// Where the library of an example is, if it is shipped.
    pub fn example_library(&self, name: &str) -> PathBuf {
        self.libraries.join(format!("{DLL_PREFIX}example_{name}{DLL_SUFFIX}"))
    }

    /// The files of a shipped folder, each with its path inside that.
    pub fn read(&self, folder: &str) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let folder = self.root.join(folder);
        let read = |file: PathBuf| Ok((file.strip_prefix(&folder)?.to_owned(), fs::read(&file).map_err(at(&file))?));
        disk::files_below(&folder).into_iter().map(read).collect()
    }

    pub fn copy(&self, folder: &str, to: &Path) -> Result<()> {
        self.read(folder)?.into_iter().try_for_each(|(name, bytes)| disk::write(&to.join(name), bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_older_versions_files_go_once_no_editor_uses_them() {
        let cache = tempfile::tempdir().unwrap();
        let start = |version| Resources::unpack(cache.path(), version, &[("sdk/a.rs", b"text")], &[]).unwrap();
        let has = |version| cache.path().join(version).join("sdk/a.rs").exists();
        let running = (start("old"), start("new"));
        assert!(has("old") && has("new"));
        drop(running);
        start("new");
        assert!(!has("old") && has("new"));
    }
}
