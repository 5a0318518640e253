//! Copies an import's large files into the project on another thread, under hidden names. The import's undo step then
//! only has to rename them.

use crate::library::Library;
use mortise_sdk::prelude::*;
use mortise_sdk::{FileStamp, TEMPORARY_PREFIX};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

const LARGE: u64 = 1 << 20;

/// How many bytes are copied at a time.
const BLOCK: u64 = 1 << 18;

/// Each copy is an open file, and the system limits how many of those there can be.
const MOST_COPIES: usize = 200;

/// By the path of the original.
pub type EarlyCopies = BTreeMap<PathBuf, EarlyCopy>;

pub struct EarlyCopy {
    /// Dropping this removes the copy.
    file: NamedTempFile,
    checksum: u32,
    /// How the original was when it was copied.
    original: Option<FileStamp>,
}

fn copy(original: &Path, folder: &Path) -> std::io::Result<EarlyCopy> {
    let mut file = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, |path| File::create_new(path))?;
    // Not every file system has locks.
    let _ = file.as_file().try_lock();
    let (stamp, mut checksum) = (FileStamp::of(original), crc32fast::Hasher::new());
    let (mut source, mut block) = (File::open(original)?, Vec::new());
    while (&mut source).take(BLOCK).read_to_end(&mut block)? > 0 {
        checksum.update(&block);
        file.write_all(&block)?;
        block.clear();
    }
    file.as_file().sync_all()?;
    Ok(EarlyCopy { file, checksum: checksum.finalize(), original: stamp })
}

impl Library {
    /// Those of an import's files that are worth copying early.
    pub fn large_outside_files(&self, editor: &Editor, files: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
        let is_wanted = self.root.is_project && editor.is_interactive();
        let is_large = |file: &PathBuf| file.metadata().is_ok_and(|it| it.is_file() && it.len() >= LARGE);
        files.filter(|file| is_wanted && !file.starts_with(self.folder()) && is_large(file)).take(MOST_COPIES).collect()
    }

    /// Copies these files, and then calls `finish`. The copies that it does not use are removed.
    pub fn copy_early(
        &self,
        editor: &Editor,
        files: Vec<PathBuf>,
        finish: impl FnOnce(&mut Editor) -> Result<()> + 'static,
    ) -> Task {
        let folder = self.folder().to_owned();
        let work = move |task: &Task| {
            // A file that fails here is copied again by `copy_in`, which reports the error.
            let copied = |file: PathBuf| copy(&file, &folder).ok().map(|copy| (file, copy));
            files.into_iter().take_while(|_| !task.is_cancelled()).filter_map(copied).collect()
        };
        editor.spawn_task(work, |editor, copies: EarlyCopies| {
            Library::of(editor)?.early_copies = copies;
            let outcome = finish(editor);
            editor.state::<Library>()?.early_copies.clear();
            outcome
        })
    }

    /// Copies a file to a path at which there is nothing yet.
    pub fn copy_in(&mut self, editor: &Editor, original: &Path, to: &Path) -> Result<()> {
        match self.early_copies.remove(original).filter(|copy| copy.original == FileStamp::of(original)) {
            Some(copy) => editor.install_file(&copy.file.into_temp_path(), to, copy.checksum),
            None => editor.copy_file(original, to),
        }
    }
}
