//! Notices what other programs do to the project's files and to loaded files elsewhere, while there is a window.

use crate::files::paths::parent;
use crate::identity::{INDEX_FILE, Stamp};
use crate::library::Library;
use crate::library::scanning::{Links, Listing};
use mortise_sdk::prelude::*;
use mortise_sdk::{Watch, slashed};
use std::path::{Path, PathBuf};

/// A watch on the project's folder. It follows no links by itself, so those are added to it one by one.
pub struct ProjectWatch {
    _watch: Watch,
    links: Links,
}

impl Library {
    /// Starts watching, or starts again if the project has other links than the watch was made for.
    pub fn watch(&mut self, editor: &Editor) -> Result<()> {
        while self.watch.as_ref().is_none_or(|watch| watch.links != self.listing.links) {
            let (watch, links) = (editor.watch(follow_changed)?, self.listing.links.clone());
            for path in links.keys().map(|link| self.folder().join(link)).chain([self.folder().into()]) {
                watch.add(&path).unwrap_or_else(|error| log::warn!("{error}"));
            }
            self.watch = Some(ProjectWatch { _watch: watch, links });
            // Files may have changed between the last scan and the start of the watch.
            self.refresh(editor)?;
        }
        self.save_cache_soon(editor);
        Ok(())
    }

    /// Watches those of these files that are not among the project's own, as when the scene is in no project.
    pub fn watch_unlisted<'a>(&mut self, editor: &Editor, files: impl Iterator<Item = &'a String>) {
        let is_seen = |file: &String| self.is_listed(file) && self.locate(file) == self.folder().join(file);
        let paths = Vec::from_iter(files.filter(|file| !is_seen(file)).map(|file| self.locate(file)));
        if paths.is_empty() || !editor.is_interactive() {
            return;
        }
        let follow = |editor: &mut Editor, _| editor.state::<Self>()?.follow_all_loaded(editor);
        let watched = self.unlisted.take().map_or_else(|| editor.watch(follow), Ok).and_then(|watch| {
            let watch = self.unlisted.insert(watch);
            paths.iter().filter(|path| !path.is_dir()).try_for_each(|path| watch.add(path))
        });
        watched.unwrap_or_else(|error| log::warn!("{error}"));
    }

    fn is_concerned_by(&self, changed: &Path) -> bool {
        let concerns = |path: String| ["", INDEX_FILE].contains(&path.as_str()) || self.is_listed(&path);
        changed.strip_prefix(self.folder()).map(slashed).is_ok_and(concerns)
    }

    /// Whether a path is just as the listing has it. The watch also reports the editor's own changes, which are in the
    /// listing already, and those must not cost a scan of the whole project.
    fn knows_of(&self, changed: &Path) -> bool {
        let path = changed.strip_prefix(self.folder()).map(slashed).unwrap_or_default();
        let Listing { files, folders, links } = &*self.listing;
        match changed.symlink_metadata() {
            _ if path == INDEX_FILE => self.index.is_file_known(),
            _ if links.contains_key(&path) => false,
            Ok(found) => found.is_file() && files.get(&path) == Some(&Stamp::of(&found)),
            // A folder that was left out of the listing may belong in it now, as a built game's does once its mark has gone.
            Err(_) if !parent(&path).is_empty() && !folders.contains(parent(&path)) => false,
            Err(_) => !path.is_empty() && !files.contains_key(&path) && !folders.contains(&path),
        }
    }
}

fn follow_changed(editor: &mut Editor, mut changed: Vec<PathBuf>) -> Result<()> {
    let mut library = editor.state::<Library>()?;
    changed.retain(|path| library.is_concerned_by(path));
    if changed.is_empty() {
        return Ok(());
    }
    let followed = library.catch_up(editor).and_then(|()| {
        if !changed.iter().all(|path| library.knows_of(path)) {
            library.scan(editor);
        }
        library.follow_all_loaded(editor)
    });
    library.watch(editor).and(followed)
}
