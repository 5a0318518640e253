//! The projects that the user has opened lately, and those that the user trusts.

use super::Settings;
use mortise_files::disk::{at, path_text};
use mortise_files::platform::real_path;
use mortise_files::project;
use mortise_value::Result;
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

const RECENT: &str = "editor.recent_projects";
const TRUSTED: &str = "editor.trusted_projects";
const MAX_RECENT: usize = 10;

pub struct KnownProjects {
    settings: Rc<Settings>,
    /// Whether `--trust` was given, which is about the first project that the editor enters and no other.
    trusts_first: bool,
    first: OnceCell<PathBuf>,
}

impl KnownProjects {
    pub(crate) fn new(settings: Rc<Settings>, trusts_first: bool) -> Self {
        Self { settings, trusts_first, first: OnceCell::new() }
    }

    fn folders(&self, list: &str) -> Vec<String> {
        self.settings.get_for_user(list)
    }

    /// The latest comes first.
    pub fn recent(&self) -> Vec<PathBuf> {
        self.folders(RECENT)
            .into_iter()
            .map(PathBuf::from)
            .filter(|folder| folder.join(project::FILE).exists())
            .collect()
    }

    pub(crate) fn note_recent(&self, folder: &Path) -> Result<()> {
        let folder = path_text(folder);
        let others = self.folders(RECENT).into_iter().filter(|other| *other != folder);
        let recent: Vec<String> = std::iter::once(folder.clone()).chain(others).take(MAX_RECENT).collect();
        self.settings.set_for_user(RECENT, &recent)
    }

    pub(crate) fn note_entered(&self, folder: &Path) {
        self.first.get_or_init(|| folder.into());
    }

    /// Whether the project's own plugins may be built and loaded.
    pub fn is_trusted(&self, folder: &Path) -> bool {
        let for_this_run = self.trusts_first && self.first.get().is_some_and(|first| first == folder);
        for_this_run || self.folders(TRUSTED).iter().any(|trusted| Path::new(trusted) == folder)
    }

    pub fn trust(&self, folder: &Path) -> Result<()> {
        let mut trusted = BTreeSet::from_iter(self.folders(TRUSTED));
        trusted.insert(path_text(&real_path(folder).map_err(at(folder))?));
        self.settings.set_for_user(TRUSTED, &trusted)
    }
}
