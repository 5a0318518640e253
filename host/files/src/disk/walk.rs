//! Lists the files below a folder. The editor's build script includes this file too.

use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// The file that marks the folder of a built game.
pub const GAME_FILE: &str = "mortise-game.ron";

/// Whether this is a hidden file or folder, the `target` folder of a Rust crate or a C plugin, or a built game. Walks and
/// watches skip those.
pub fn is_hidden_or_built(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
        || (name == "target" && ["Cargo.toml", "plugin.c"].iter().any(|it| path.with_file_name(it).exists()))
        || path.join(GAME_FILE).exists()
}

/// The files below a folder, sorted. Links to folders are not followed.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| !is_hidden_or_built(entry.path())).flatten();
    entries.filter(|entry| !entry.file_type().is_dir()).map(DirEntry::into_path).collect()
}
