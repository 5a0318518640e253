//! Changes files through the editor, which makes each change safe and undoable, and notices when files change.

use super::Editor;
use crate::framework::extensions::{Callable, host_functions};
use mortise_value::records::{AssetRoot, ComponentRecord, EntityRecord, FileChange, Unclaimed};
use mortise_value::{AssetRef, Data, Packed, Result, Type, Value};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::{Duration, SystemTime};

pub use host_functions::TEMPORARY_PREFIX;

/// A file's modification time and size. Compare two stamps to tell whether the file was saved in between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, mortise_sdk_macros::Data)]
pub struct FileStamp {
    /// Nanoseconds since 1970.
    modified: i64,
    length: u64,
}

fn since_1970(time: SystemTime) -> i64 {
    let nanoseconds = |span: Duration| span.as_nanos() as i64;
    time.duration_since(SystemTime::UNIX_EPOCH).map_or_else(|before| -nanoseconds(before.duration()), nanoseconds)
}

impl FileStamp {
    /// Returns a file's present stamp, or `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok().filter(|file| file.is_file())?;
        Some(Self { modified: since_1970(file.modified().ok()?), length: file.len() })
    }

    /// Returns whether the file was changed very recently. On a file system with a coarse clock, another save could
    /// then leave the same stamp.
    pub fn is_recent(self) -> bool {
        self.modified > since_1970(SystemTime::now() - Duration::from_secs(2))
    }
}

/// Returns a path as text with `/` between its parts on every system, which is how an [`AssetRef`] stores it.
pub fn slashed(path: &Path) -> String {
    text(path).replace(MAIN_SEPARATOR, "/")
}

pub(super) fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// A cursor into the log of what the editor has done to files. Use it to keep a cache of files up to date.
///
/// The log has every plugin's changes, saves, and what undo, redo and rollbacks did. It does not have what other
/// programs do. An [`OnFilesChanged`](crate::declare::OnFilesChanged) hook runs when there is something new to read.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileChanges(Option<u64>);

impl FileChanges {
    pub(in crate::framework) fn from_cursor(cursor: u64) -> Self {
        Self(Some(cursor))
    }

    /// Returns the changes since the last read. The first read returns none.
    pub fn read(&mut self) -> Result<Vec<FileChange>> {
        let (changes, end) = host_functions::FILE_CHANGES.call((self.0,))?;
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
        host_functions::READ_RON.call((text(path), ty.clone()))
    }

    /// Writes a struct as a RON file that [`Editor::read_ron`] can read. If the file exists, it keeps its comments and
    /// any fields that the struct lacks.
    pub fn write_ron(&self, path: &Path, data: &impl Data) -> Result<()> {
        host_functions::WRITE_RON.call((text(path), data.to_value()))
    }

    /// Changes some fields of a RON file, and checks them against the schema `ty`. The file keeps its comments and
    /// unclaimed values. If there is no such file, it is created, with defaults for the other fields.
    pub fn edit_ron(&self, path: &Path, ty: &Type, fields: &Value) -> Result<()> {
        host_functions::EDIT_RON.call((text(path), ty.clone(), fields.clone()))
    }

    /// Returns the values in a RON file that match no field of the schema `ty`.
    pub fn unclaimed_in_ron(&self, path: &Path, ty: &Type) -> Result<Vec<Unclaimed>> {
        host_functions::UNCLAIMED_IN_RON.call((text(path), ty.clone()))
    }

    /// Removes the values from a RON file that match no field of the schema `ty`.
    pub fn discard_unclaimed_in_ron(&self, path: &Path, ty: &Type) -> Result<()> {
        host_functions::DISCARD_UNCLAIMED_IN_RON.call((text(path), ty.clone()))
    }

    /// Creates or replaces a file atomically, so that a failure leaves the old file intact.
    pub fn write_file(&self, path: &Path, bytes: Vec<u8>) -> Result<()> {
        host_functions::WRITE_FILE.call((text(path), Packed(bytes)))
    }

    /// Creates or replaces a file with a copy of another.
    pub fn copy_file(&self, from: &Path, to: &Path) -> Result<()> {
        host_functions::COPY_FILE.call((text(from), text(to)))
    }

    /// Works as [`Editor::copy_file`] does, but only renames `temporary` if it can. So another thread can write a large file
    /// first, and the window does not wait for that. Remove `temporary` afterwards if it is still there.
    ///
    /// Put that file in the project's folder, begin its name with [`TEMPORARY_PREFIX`], and lock it while you write.
    ///
    /// `checksum` is the CRC-32 of the file's contents, as the `crc32fast` crate computes it. Undo uses it to check that the
    /// file has not been changed since.
    pub fn install_file(&self, temporary: &Path, to: &Path, checksum: u32) -> Result<()> {
        host_functions::INSTALL_FILE.call((text(temporary), text(to), checksum))
    }

    /// Moves or renames a file or folder. Fails if something is already at `to`. An open scene whose file moves gets
    /// the new path.
    pub fn move_file(&self, from: &Path, to: &Path) -> Result<()> {
        host_functions::MOVE_FILE.call((text(from), text(to)))
    }

    /// Puts a file or folder in the system's trash.
    pub fn trash_file(&self, path: &Path) -> Result<()> {
        host_functions::TRASH_FILE.call((text(path),))
    }

    /// Creates a folder, and any missing folders above it.
    pub fn create_folder(&self, path: &Path) -> Result<()> {
        host_functions::CREATE_FOLDER.call((text(path),))
    }

    /// Runs `work`, and keeps what it does to files out of the undo history. Use this for files that are generated from
    /// other data, such as exports and caches. If `work` fails, its changes are still rolled back.
    pub fn outside_history<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.transaction("", || host_functions::LEAVE_OUT_FILES.call(()).and_then(|()| work()))
    }
}

impl Editor {
    /// Returns a path in the form that a [`FileChange`] uses. The result is absolute. Symbolic links are resolved only
    /// as far as the folder of the project that holds the file.
    pub fn full_path(&self, path: &Path) -> Result<PathBuf> {
        host_functions::FULL_PATH.call((text(path),)).map(PathBuf::from)
    }

    /// Tells every plugin that another program may have changed any file.
    pub fn look_at_files_again(&self) -> Result<()> {
        host_functions::LOOK_AT_FILES_AGAIN.call(())
    }

    /// Lists every asset that a scene or prefab file refers to, each once. The file is not opened in a tab.
    pub fn assets_of_file(&self, path: &Path) -> Result<Vec<AssetRef>> {
        host_functions::FILE_ASSETS.call((text(path),))
    }

    /// Opens a scene in a tab, as the File menu would.
    pub fn open_scene(&self, path: &Path) -> Result<()> {
        host_functions::OPEN_SCENE.call((text(path),))
    }

    /// Shows the file dialog, and runs `command` with the path that the user chooses. If the name of a new file has
    /// none of the `extensions`, the first one is added to it.
    pub fn choose_file(&self, title: &str, extensions: Vec<String>, saving: bool, command: &str) -> Result<()> {
        host_functions::CHOOSE_FILE.call((title.to_owned(), extensions, saving, command.to_owned()))
    }

    /// Shows the file dialog, and runs `command` with the list of the files and folders that the user chooses.
    pub fn choose_files(&self, title: &str, extensions: Vec<String>, command: &str) -> Result<()> {
        host_functions::CHOOSE_FILES.call((title.to_owned(), extensions, command.to_owned()))
    }

    /// In an [`OnFileDrop`](crate::declare::OnFileDrop) hook, returns the title of the panel that the file was dropped on.
    /// It is empty if there is none.
    pub fn drop_panel(&self) -> String {
        host_functions::DROP_PANEL.call_or_log(()).unwrap_or_default()
    }

    /// Returns the text of a scene file that has what File > New Scene begins with.
    pub fn starter_scene(&self) -> Result<String> {
        host_functions::STARTER_SCENE.call(())
    }

    /// Returns a folder of this user's for the open project, outside the project. It may not exist yet. A built game has
    /// the same one wherever it is unpacked.
    pub fn user_folder(&self) -> Result<PathBuf> {
        host_functions::USER_FOLDER.call(()).map(PathBuf::from)
    }

    /// Returns whether a user is working in the window. If so, do long work in the background.
    pub fn is_interactive(&self) -> bool {
        host_functions::IS_INTERACTIVE.call_or_log(()).unwrap_or(false)
    }

    /// Returns whether the editor is closing. An unload hook can use this to tell closing from a reload.
    pub fn is_ending(&self) -> bool {
        host_functions::IS_ENDING.call_or_log(()).unwrap_or(false)
    }

    /// Returns where the assets of the scene at this path are. With `None`, it answers for the scene that is being
    /// edited.
    pub fn asset_root(&self, scene: Option<&Path>) -> Result<AssetRoot> {
        host_functions::ASSET_ROOT.call((scene.map(text),))
    }
}

/// Scene files as plain records.
impl Editor {
    /// Returns the fields that a derived component would have once it is in a scene. Values that do not fit its schema
    /// become unclaimed.
    pub fn fitted_fields(&self, component: &ComponentRecord) -> Result<Value> {
        host_functions::FITTED_FIELDS.call((component.clone(),))
    }

    /// Reads the entities of a scene file, in hierarchy order, and migrates them to the present schemas.
    pub fn read_entities(&self, path: &Path) -> Result<Vec<EntityRecord>> {
        host_functions::READ_ENTITIES.call((text(path),))
    }

    /// Writes entities as a scene file. Each entity must come after its parent. The write is part of the open undo
    /// step.
    pub fn write_entities(&self, path: &Path, entities: Vec<EntityRecord>) -> Result<()> {
        host_functions::WRITE_ENTITIES.call((text(path), entities))
    }
}
