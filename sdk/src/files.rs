//! Files, by way of the host, which writes them safely and knows which are open.

use crate::records::AssetRoot;
use crate::{AssetRef, Data, Editor, Entity, Result, Scene, Type, Value};
use std::path::Path;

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
