//! What a panel needs in order to show the project's files. The built-in Project panel uses only this.
//!
//! The plugin that loads assets keeps the list of files, the user's place in it and the selected files. So the Inspector
//! and the commands work with any such panel. Paths start at the project's folder, and use `/`.

use mortise_sdk::ui::Rect;
use mortise_sdk::{AssetRef, commands, record, services};
use std::collections::BTreeSet;

services! {
    /// Returns the project's files, or `None` if the caller already has the latest version of the list. Pass 0 at first.
    pub const FILE_LIST: fn(known_version: u64) -> Option<FileList> = "assets.file_list/1";
    /// Returns where the user is among the files. This survives a restart.
    pub const LOCATION: fn() -> Location = "assets.location/1";
    /// Changes where the user is among the files.
    pub const SET_LOCATION: fn(location: Location) = "assets.set_location/1";
    /// Returns the paths of the selected files and folders. The one that was selected last comes last.
    pub const SELECTED: fn() -> Vec<String> = "assets.selected/1";
    /// Selects files and folders. Selecting any deselects the entities.
    pub const SELECT: fn(paths: Vec<String>) = "assets.select/1";
    /// Returns the paths that belong at the user's [`Location`]: a folder's folders and files, or every file that the
    /// search and the filter find.
    pub const SHOWN: fn() -> Vec<String> = "assets.shown/1";
    /// Returns what the project's files can be filtered by, such as `Model` and `Material`.
    pub const FILE_TYPES: fn() -> Vec<String> = "assets.file_types/1";
    /// Returns the files of these types, in any folder.
    pub const FILES_OF_TYPES: fn(types: Vec<String>) -> Vec<String> = "assets.files_of_types/1";
    /// Returns the reference to a file or folder, which is what a drag of it carries.
    pub const REFERENCE: fn(path: String) -> AssetRef = "assets.reference/1";
    /// Paints a file's thumbnail, or an icon for its kind if it has none.
    pub const PAINT_FILE: fn(path: String, room: Rect) = "assets.paint_file/1";
    /// Does what a double click on a file does. It opens a scene, places a model, selects a material, or opens the file
    /// in the code editor.
    pub const OPEN_FILE: fn(path: String) = "assets.open_file/1";
    /// Opens the dialog that renames a file or folder.
    pub const ASK_FOR_NAME: fn(path: String) = "assets.ask_for_name/1";
}

commands! {
    /// Makes a file or folder, and returns its path. The name's ending says what to make.
    pub const CREATE: fn(folder: String, name: String) -> String = "assets.create";
    /// Moves or renames a file or folder. References to it keep working.
    pub const MOVE: fn(from: String, to: String) = "assets.move";
    /// Puts a file or folder in the trash.
    pub const TRASH: fn(path: String) = "assets.trash";
    /// Lists what uses a file.
    pub const USERS: fn(path: String) -> Vec<String> = "assets.users";
}

record! {
    /// The project's files and folders.
    pub struct FileList {
        /// A number that changes whenever any other field does.
        version: u64,
        /// The name of the project's folder, or `None` if the scene is in no project.
        project: Option<String>,
        /// The folders' paths, sorted.
        folders: Vec<String>,
        /// The files' paths, sorted.
        files: Vec<String>,
    }

    /// Where the user is among the project's files.
    pub struct Location {
        /// The folder whose files are shown.
        folder: String,
        /// The folders that are folded in the tree.
        folded: BTreeSet<String>,
        /// The text in the search field.
        search: String,
        /// One of the [`FILE_TYPES`], to show only those files. It is empty to show all.
        file_type: String,
    }
}

impl FileList {
    /// Returns whether a path is that of a listed folder.
    pub fn is_folder(&self, path: &str) -> bool {
        self.folders.binary_search_by(|folder| folder.as_str().cmp(path)).is_ok()
    }

    /// Returns whether a path is that of a listed file or folder.
    pub fn contains(&self, path: &str) -> bool {
        self.is_folder(path) || self.files.binary_search_by(|file| file.as_str().cmp(path)).is_ok()
    }

    /// Returns whether a folder holds other folders.
    pub fn has_subfolders(&self, folder: &str) -> bool {
        let inside = format!("{folder}/");
        let next = self.folders.get(self.folders.partition_point(|other| *other < inside));
        next.is_some_and(|next| next.starts_with(&inside))
    }
}

impl Location {
    /// Goes to a folder, and ends any search and filter.
    pub fn enter(&mut self, folder: &str) {
        (self.folder, self.search, self.file_type) = (folder.into(), String::new(), String::new());
    }
}
