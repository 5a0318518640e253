//! Files: noticing that they change, and changing them through the editor, which makes that safe and undoable.

use crate::records::{AssetRoot, FileChange, Unclaimed};
use crate::{AssetRef, Data, Editor, Entity, Packed, Result, Scene, Type, Value};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::{Duration, SystemTime};

/// What a file was like when it was looked at, to tell later whether it has been saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileStamp {
    modified: SystemTime,
    length: u64,
}

impl FileStamp {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok().filter(|file| file.is_file())?;
        Some(Self { modified: file.modified().ok()?, length: file.len() })
    }

    /// Whether it is so new that, on a file system with a coarse clock, another save could leave the same stamp.
    pub fn is_recent(self) -> bool {
        self.modified.elapsed().unwrap_or_default() < Duration::from_secs(2)
    }
}

/// A path with `/` between its parts on every system, as an [`AssetRef`] has it.
pub fn slashed(path: &Path) -> String {
    text(path).replace(MAIN_SEPARATOR, "/")
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// A cursor into the log of what the editor has done to files, for a cache that follows them.
///
/// The log has every plugin's changes, saves, and what undo, redo and rollbacks did. It does not have what other
/// programs do. [`OnFilesChanged`](crate::declare::OnFilesChanged) says when there is something to read.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileChanges(Option<u64>);

impl FileChanges {
    pub(crate) fn from_cursor(cursor: u64) -> Self {
        Self(Some(cursor))
    }

    /// The changes since the last read. The first read gives none.
    pub fn read(&mut self) -> Result<Vec<FileChange>> {
        let (changes, end) = Editor::new().run("file.changes", (self.0,))?;
        self.0 = Some(end);
        Ok(changes)
    }
}

/// Each function here that changes a file is an edit, like a change to a scene. It is part of the open undo step, and
/// an error or a panic in your callback takes it back. Undo leaves a file alone if that has changed since.
impl Editor {
    /// Reads a RON file of named fields with a `format`, by a schema. A mistake is reported with its
    /// line. Fields that are left out take their defaults. A file of an earlier schema is migrated.
    pub fn read_ron(&self, path: &Path, ty: &Type) -> Result<Value> {
        self.run("file.read_ron", (text(path), ty.clone()))
    }

    /// Writes a struct as such a file. The old file's comments stay, and so do its fields that the struct lacks.
    pub fn write_ron(&self, path: &Path, data: &impl Data) -> Result<()> {
        self.run("file.write_ron", (text(path), data.to_value()))
    }

    /// Changes some fields of such a file, and checks them against its schema. Comments and unclaimed values stay. If
    /// there is no such file, it is made, with defaults for the other fields.
    pub fn edit_ron(&self, path: &Path, ty: &Type, fields: &Value) -> Result<()> {
        self.run("file.edit_ron", (text(path), ty.clone(), fields.clone()))
    }

    /// The values in such a file that no field of the schema claims.
    pub fn unclaimed_in_ron(&self, path: &Path, ty: &Type) -> Result<Vec<Unclaimed>> {
        self.run("file.unclaimed", (text(path), ty.clone()))
    }

    /// Removes those values from the file.
    pub fn discard_unclaimed_in_ron(&self, path: &Path, ty: &Type) -> Result<()> {
        self.run("file.discard_unclaimed", (text(path), ty.clone()))
    }

    /// Makes or replaces a file all at once, so that a failure leaves the old one whole.
    pub fn write_file(&self, path: &Path, bytes: Vec<u8>) -> Result<()> {
        self.run("file.write", (text(path), Packed(bytes)))
    }

    /// Makes or replaces a file with a copy of another.
    pub fn copy_file(&self, from: &Path, to: &Path) -> Result<()> {
        self.run("file.copy", (text(from), text(to)))
    }

    /// Moves or renames a file or folder, and never replaces one. Open scenes follow.
    pub fn move_file(&self, from: &Path, to: &Path) -> Result<()> {
        self.run("file.move", (text(from), text(to)))
    }

    /// Puts a file or folder in the system's trash.
    pub fn trash_file(&self, path: &Path) -> Result<()> {
        self.run("file.trash", (text(path),))
    }

    /// Makes a folder, and any missing ones above it.
    pub fn create_folder(&self, path: &Path) -> Result<()> {
        self.run("file.create_folder", (text(path),))
    }

    /// Runs `work`, and keeps what it does to files out of the undo history. Use it for files that follow from other
    /// data, such as exports and caches. If `work` fails, its changes are still taken back.
    pub fn outside_history<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.transaction("", || self.run("history.leave_out_files", ()).and_then(|()| work()))
    }
}

impl Editor {
    /// A path as a [`FileChange`] spells it. It is absolute, and links are resolved up to the folder of the project
    /// that holds it.
    pub fn full_path(&self, path: &Path) -> Result<PathBuf> {
        self.run::<String>("file.full_path", (text(path),)).map(PathBuf::from)
    }

    /// Tells every plugin that any file may have been changed by another program.
    pub fn look_at_files_again(&self) -> Result<()> {
        self.run("file.look_again", ())
    }

    /// Every asset that a scene or prefab file refers to, once. The file is not opened in a tab.
    pub fn assets_of_file(&self, path: &Path) -> Result<Vec<AssetRef>> {
        self.run("file.assets", (text(path),))
    }

    /// Opens a scene in a tab, as the File menu would.
    pub fn open_scene(&self, path: &Path) -> Result<()> {
        self.run("window.open", (text(path),))
    }

    /// Shows the file dialog, and runs `command` with the path that the user chooses. A new file's
    /// name gets the first of the extensions unless it has one of them.
    pub fn choose_file(&self, title: &str, extensions: Vec<String>, saving: bool, command: &str) -> Result<()> {
        self.run("window.choose_file", (title.to_owned(), extensions, saving, command.to_owned()))
    }

    /// Whether a user is at the window, so that long work belongs in the background.
    pub fn is_interactive(&self) -> bool {
        self.run("editor.is_interactive", ()).unwrap_or(false)
    }

    /// Whether the editor is closing. An unload hook can tell by this that it is not just a reload.
    pub fn is_ending(&self) -> bool {
        self.run("editor.is_ending", ()).unwrap_or(false)
    }

    /// Where the assets of the scene at this path are; with none, those of the scene being edited.
    pub fn asset_root(&self, scene: Option<&Path>) -> Result<AssetRoot> {
        self.run("document.asset_root", (scene.map(text),))
    }
}

impl Scene {
    /// Its file, unless it has never been saved.
    pub fn path(self) -> Option<PathBuf> {
        Editor::new().run::<Option<String>>("document.path", (self,)).ok().flatten().map(Into::into)
    }

    /// Every asset that it refers to, once, unclaimed data included.
    pub fn assets(self) -> Result<Vec<AssetRef>> {
        Editor::new().run("document.distinct_assets", (self,))
    }

    /// Every asset reference that has an effect, with the entity that holds it and the kind of asset that its field
    /// accepts. The kind is empty if any will do.
    pub fn asset_uses(self) -> Result<Vec<(Entity, AssetRef, String)>> {
        Editor::new().run("document.asset_uses", (self,))
    }

    /// Every asset reference in it, unclaimed data included, with the entity that holds it.
    pub fn asset_references(self) -> Result<Vec<(Entity, AssetRef)>> {
        Editor::new().run("document.assets", (self,))
    }
}
