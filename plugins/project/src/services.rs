//! The services of the `assets` plugin that this panel calls, and the records that they exchange.

use mortise_sdk::prelude::*;
use std::collections::BTreeSet;

/// `(known_version: u64) -> Option<FileList>`: the project's files, unless the caller has the latest list.
pub const FILE_LIST: &str = "assets.file_list/1";
/// `() -> Location`: where the user is among the files.
pub const BROWSER: &str = "assets.browser/1";
/// `(Location)`: changes that.
pub const SET_BROWSER: &str = "assets.set_browser/1";
/// `() -> Option<String>`: the path of the selected file or folder.
pub const SELECTED: &str = "assets.selected/1";
/// `(path: Option<String>)`: selects a file or folder, or none.
pub const SELECT: &str = "assets.select/1";
/// `(path: String) -> AssetRef`: the reference to a file or folder.
pub const REFERENCE: &str = "assets.reference/1";
/// `(path: String, Rect)`: paints a file's thumbnail or icon.
pub const PAINT_FILE: &str = "assets.paint_file/1";
/// `(path: String)`: opens a file in the way that suits its kind.
pub const OPEN_FILE: &str = "assets.open_file/1";
/// `(path: String)`: opens the dialog that renames a file or folder.
pub const ASK_FOR_NAME: &str = "assets.ask_for_name/1";

#[derive(Data, Default)]
pub struct FileList {
    pub version: u64,
    /// The name of the project's folder, or `None` if the scene is in no project.
    pub project: Option<String>,
    /// Both lists are sorted.
    pub folders: Vec<String>,
    pub files: Vec<String>,
}

impl FileList {
    pub fn is_folder(&self, path: &str) -> bool {
        self.folders.binary_search_by(|folder| folder.as_str().cmp(path)).is_ok()
    }

    pub fn contains(&self, path: &str) -> bool {
        self.is_folder(path) || self.files.binary_search_by(|file| file.as_str().cmp(path)).is_ok()
    }

    pub fn has_subfolders(&self, folder: &str) -> bool {
        let inside = format!("{folder}/");
        let next = self.folders.get(self.folders.partition_point(|other| *other < inside));
        next.is_some_and(|next| next.starts_with(&inside))
    }
}

/// Where the user is among the project's files.
#[derive(Data, Default, Clone, PartialEq)]
pub struct Location {
    pub folder: String,
    pub folded: BTreeSet<String>,
    pub search: String,
}

impl Location {
    pub fn enter(&mut self, folder: &str) {
        (self.folder, self.search) = (folder.into(), String::new());
    }
}
