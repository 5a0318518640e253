//! Changes files through the editor, which makes each change safe and undoable, and notices when files change.

use crate::records::{AssetRoot, FileChange, Unclaimed};
use crate::{AssetRef, Data, Editor, Entity, Packed, Result, Scene, Type, Value};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::{Duration, SystemTime};

/// A file's modification time and size. Compare two stamps to tell whether the file was saved in between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileStamp {
    modified: SystemTime,
    length: u64,
}

impl FileStamp {
    /// Returns a file's present stamp, or `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok().filter(|file| file.is_file())?;
        Some(Self { modified: file.modified().ok()?, length: file.len() })
    }

    /// Returns whether the file was changed very recently. On a file system with a coarse clock, another save could
    /// then leave the same stamp.
    pub fn is_recent(self) -> bool {
        self.modified.elapsed().unwrap_or_default() < Duration::from_secs(2)
    }
}

/// Returns a path as text with `/` between its parts on every system, which is how an [`AssetRef`] stores it.
pub fn slashed(path: &Path) -> String {
    text(path).replace(MAIN_SEPARATOR, "/")
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// A cursor into the log of what the editor has done to files. Use it to keep a cache of files up to date.
///
/// The log has every plugin's changes, saves, and what undo, redo and rollbacks did. It does not have what other
/// programs do. An [`OnFilesChanged`](crate::declare::OnFilesChanged) hook runs when there is something new to read.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileChanges(Option<u64>);

impl FileChanges {
    pub(crate) fn from_cursor(cursor: u64) -> Self {
        Self(Some(cursor))
    }

    /// Returns the changes since the last read. The first read returns none.
    pub fn read(&mut self) -> Result<Vec<FileChange>> {
        let (changes, end) = Editor::new().run("file.changes", (self.0,))?;
        self.0 = Some(end);
        Ok(changes)
    }
}

/// Each function here that changes a file is an edit, like a change to a scene. It is part of the open undo step, and
/// it is rolled back if your callback fails or panics. Undo leaves a file alone if the file has changed since the step.
impl Editor {
    /// Reads a RON file that holds a struct with a `format` field, and checks it against the schema `ty`.
    ///
    /// Fields that the file leaves out take their defaults, and a file of an earlier schema is migrated. If the file
    /// has a mistake, the error gives its line.
    pub fn read_ron(&self, path: &Path, ty: &Type) -> Result<Value> {
        self.run("file.read_ron", (text(path), ty.clone()))
    }

    /// Writes a struct as a RON file that [`Editor::read_ron`] can read. If the file exists, it keeps its comments and
    /// any fields that the struct lacks.
    pub fn write_ron(&self, path: &Path, data: &impl Data) -> Result<()> {
        self.run("file.write_ron", (text(path), data.to_value()))
    }

    /// Changes some fields of a RON file, and checks them against the schema `ty`. The file keeps its comments and
    /// unclaimed values. If there is no such file, it is created, with defaults for the other fields.
    pub fn edit_ron(&self, path: &Path, ty: &Type, fields: &Value) -> Result<()> {
        self.run("file.edit_ron", (text(path), ty.clone(), fields.clone()))
    }

    /// Returns the values in a RON file that match no field of the schema `ty`.
    pub fn unclaimed_in_ron(&self, path: &Path, ty: &Type) -> Result<Vec<Unclaimed>> {
        self.run("file.unclaimed", (text(path), ty.clone()))
    }

    /// Removes the values from a RON file that match no field of the schema `ty`.
    pub fn discard_unclaimed_in_ron(&self, path: &Path, ty: &Type) -> Result<()> {
        self.run("file.discard_unclaimed", (text(path), ty.clone()))
    }

    /// Creates or replaces a file atomically, so that a failure leaves the old file intact.
    pub fn write_file(&self, path: &Path, bytes: Vec<u8>) -> Result<()> {
        self.run("file.write", (text(path), Packed(bytes)))
    }

    /// Creates or replaces a file with a copy of another.
    pub fn copy_file(&self, from: &Path, to: &Path) -> Result<()> {
        self.run("file.copy", (text(from), text(to)))
    }

    /// Moves or renames a file or folder. Fails if something is already at `to`. An open scene whose file moves gets
    /// the new path.
    pub fn move_file(&self, from: &Path, to: &Path) -> Result<()> {
        self.run("file.move", (text(from), text(to)))
    }

    /// Puts a file or folder in the system's trash.
    pub fn trash_file(&self, path: &Path) -> Result<()> {
        self.run("file.trash", (text(path),))
    }

    /// Creates a folder, and any missing folders above it.
    pub fn create_folder(&self, path: &Path) -> Result<()> {
        self.run("file.create_folder", (text(path),))
    }

    /// Runs `work`, and keeps what it does to files out of the undo history. Use this for files that are generated from
    /// other data, such as exports and caches. If `work` fails, its changes are still rolled back.
    pub fn outside_history<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.transaction("", || self.run("history.leave_out_files", ()).and_then(|()| work()))
    }
}

impl Editor {
    /// Returns a path in the form that a [`FileChange`] uses. The result is absolute. Symbolic links are resolved only
    /// as far as the folder of the project that holds the file.
    pub fn full_path(&self, path: &Path) -> Result<PathBuf> {
        self.run::<String>("file.full_path", (text(path),)).map(PathBuf::from)
    }

    /// Tells every plugin that another program may have changed any file.
    pub fn look_at_files_again(&self) -> Result<()> {
        self.run("file.look_again", ())
    }

    /// Lists every asset that a scene or prefab file refers to, each once. The file is not opened in a tab.
    pub fn assets_of_file(&self, path: &Path) -> Result<Vec<AssetRef>> {
        self.run("file.assets", (text(path),))
    }

    /// Opens a scene in a tab, as the File menu would.
    pub fn open_scene(&self, path: &Path) -> Result<()> {
        self.run("window.open", (text(path),))
    }

    /// Shows the file dialog, and runs `command` with the path that the user chooses. If the name of a new file has
    /// none of the `extensions`, the first one is added to it.
    pub fn choose_file(&self, title: &str, extensions: Vec<String>, saving: bool, command: &str) -> Result<()> {
        self.run("window.choose_file", (title.to_owned(), extensions, saving, command.to_owned()))
    }

    /// Returns whether a user is working in the window. If so, do long work in the background.
    pub fn is_interactive(&self) -> bool {
        self.run("editor.is_interactive", ()).unwrap_or(false)
    }

    /// Returns whether the editor is closing. An unload hook can use this to tell closing from a reload.
    pub fn is_ending(&self) -> bool {
        self.run("editor.is_ending", ()).unwrap_or(false)
    }

    /// Returns where the assets of the scene at this path are. With `None`, it answers for the scene that is being
    /// edited.
    pub fn asset_root(&self, scene: Option<&Path>) -> Result<AssetRoot> {
        self.run("document.asset_root", (scene.map(text),))
    }
}

impl Scene {
    /// Returns the scene's file, or `None` if the scene has never been saved.
    pub fn path(self) -> Option<PathBuf> {
        Editor::new().run::<Option<String>>("document.path", (self,)).ok().flatten().map(Into::into)
    }

    /// Lists every asset that the scene refers to, each once. References in unclaimed data count too.
    pub fn assets(self) -> Result<Vec<AssetRef>> {
        Editor::new().run("document.distinct_assets", (self,))
    }

    /// Lists every asset reference that has an effect. Each comes with the entity that holds it, and the kind of asset
    /// that its field accepts. The kind is empty if the field accepts any.
    pub fn asset_uses(self) -> Result<Vec<(Entity, AssetRef, String)>> {
        Editor::new().run("document.asset_uses", (self,))
    }

    /// Lists every asset reference in the scene, each with the entity that holds it. References in unclaimed data count
    /// too.
    pub fn asset_references(self) -> Result<Vec<(Entity, AssetRef)>> {
        Editor::new().run("document.assets", (self,))
    }
}
