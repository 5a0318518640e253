//! Files: noticing that they change, and using them by way of the host, which writes them safely.

use crate::records::AssetRoot;
use crate::{AssetRef, Data, Editor, Entity, Packed, Result, Scene, Type, Value};
use std::path::{MAIN_SEPARATOR, Path};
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

impl Editor {
    /// Reads a RON file of named fields with a `format`, by a schema. A mistake is reported with its
    /// line. Fields that are left out take their defaults.
    pub fn read_ron(&self, path: &Path, ty: &Type) -> Result<Value> {
        self.run("file.read_ron", (text(path), ty.clone()))
    }

    /// Writes a struct as such a file. Fields that the old file has and the struct lacks stay.
    pub fn write_ron(&self, path: &Path, data: &impl Data) -> Result<()> {
        self.run("file.write_ron", (text(path), data.to_value()))
    }

    /// Replaces a file all at once, so that a failure leaves the old one whole.
    pub fn write_file(&self, path: &Path, bytes: Vec<u8>) -> Result<()> {
        self.run("file.write", (text(path), Packed(bytes)))
    }

    /// Moves or renames a file or folder, and never replaces one. Open scenes follow.
    pub fn move_file(&self, from: &Path, to: &Path) -> Result<()> {
        self.run("file.move", (text(from), text(to)))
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

    /// Where the assets of the scene at this path are; with none, those of the scene being edited.
    pub fn asset_root(&self, scene: Option<&Path>) -> Result<AssetRoot> {
        self.run("document.asset_root", (scene.map(text),))
    }
}

impl Scene {
    /// Its file, unless it has never been saved.
    pub fn path(self) -> Option<std::path::PathBuf> {
        Editor::new().run::<Option<String>>("document.path", (self,)).ok().flatten().map(Into::into)
    }

    /// Every asset that it refers to, once, unclaimed data included.
    pub fn assets(self) -> Result<Vec<AssetRef>> {
        Editor::new().run("document.distinct_assets", (self,))
    }

    /// Every asset reference in it, unclaimed data included, with the entity that holds it.
    pub fn asset_references(self) -> Result<Vec<(Entity, AssetRef)>> {
        Editor::new().run("document.assets", (self,))
    }
}
