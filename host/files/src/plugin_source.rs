//! Tells what kind of plugin a folder holds.

use crate::disk::{self, Stamp, entries, file_name};
use std::path::{Path, PathBuf};

#[derive(Clone, PartialEq)]
pub enum PluginSource {
    /// A Rust crate that builds a plugin.
    Crate,
    /// A `plugin.c`, and the other C files beside it.
    C,
    /// An entry file such as `plugin.lua`. It needs no build, since another plugin, its *loader*, runs it.
    Script(PathBuf),
}

impl PluginSource {
    /// `None` if the folder holds no plugin. A crate that is only a library holds none.
    pub fn of(folder: &Path) -> Option<Self> {
        if let Ok(manifest) = std::fs::read_to_string(folder.join("Cargo.toml")) {
            let is_plugin = manifest.lines().any(|line| line.split('#').next().is_some_and(|it| it.contains("cdylib")));
            return is_plugin.then_some(Self::Crate);
        }
        if folder.join("plugin.c").is_file() {
            return Some(Self::C);
        }
        let is_entry = |file: &PathBuf| {
            let is_script = |ending: &str| !["ron", "h", "md", "txt", "png"].contains(&ending);
            file_name(file)
                .strip_prefix("plugin.")
                .is_some_and(|it| it.chars().all(char::is_alphanumeric) && is_script(it))
        };
        entries(folder).into_iter().find(is_entry).map(Self::Script)
    }
}

/// The files that a script plugin is made of: those with its entry file's ending, apart from its tests and assets.
pub fn script_files(entry: &Path) -> Vec<PathBuf> {
    let is_code = |file: &PathBuf| {
        let is_in = |folder: &&str| file.starts_with(entry.with_file_name(folder));
        file.extension() == entry.extension() && !["tests", "assets"].iter().any(is_in)
    };
    entry.parent().map(disk::files_below).unwrap_or_default().into_iter().filter(is_code).collect()
}

/// Tells one version of a library, or of a script plugin's folder, from another.
pub fn stamp(path: &Path) -> Option<Stamp> {
    if !path.is_dir() {
        return Stamp::by_time(path);
    }
    let PluginSource::Script(entry) = PluginSource::of(path)? else { return None };
    let (mut length, mut checksum) = (0, crc32fast::Hasher::new());
    for file in script_files(&entry) {
        let modified = file.metadata().and_then(|file| file.modified()).ok();
        let bytes = std::fs::read(&file).unwrap_or_default();
        length += bytes.len() as u64;
        checksum.update(format!("{file:?} {modified:?}").as_bytes());
        checksum.update(&bytes);
    }
    Some(Stamp::Contents { length, checksum: checksum.finalize() })
}
