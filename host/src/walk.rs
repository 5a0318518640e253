//! Lists the files below a folder. The build script uses this too.

use std::path::{Path, PathBuf};

/// Sorted, and without hidden entries, build output or linked folders.
pub fn files(folder: &Path) -> Vec<PathBuf> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name();
            if name.as_encoded_bytes().starts_with(b".") || (name == "target" && folder.join("Cargo.toml").exists()) {
                continue;
            }
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) { &mut folders } else { &mut files }
                .push(entry.path());
        }
    }
    files.sort();
    files
}
