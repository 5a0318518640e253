//! Declares exporters, which are functions from entities to files.

use super::FormatInfo;
use crate::declare::lend;
use crate::declare::parameters::{Call, Function, Kind};
use crate::{Editor, Entity, EntityRef, Result, Scene};
use std::path::{Path, PathBuf};

/// One export. Nothing is written until the exporter has succeeded.
pub struct Export {
    path: PathBuf,
    roots: Vec<EntityRef>,
    files: Vec<(PathBuf, Vec<u8>)>,
}

impl Export {
    /// The file that the user named.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The entities to export, with their descendants. None is below another.
    pub fn roots(&self) -> &[EntityRef] {
        &self.roots
    }

    /// Sets the contents of the file that the user named.
    pub fn write(&mut self, bytes: Vec<u8>) {
        self.files.push((self.path.clone(), bytes));
    }

    /// Adds a file beside that one, and gives its name. The name begins as the main file's does,
    /// is unique, and has only letters, digits, `-` and `_` before its extension, whatever `label` has.
    pub fn side_file(&mut self, label: &str, extension: &str, bytes: Vec<u8>) -> String {
        let plain = |text: &str| -> String {
            // File systems limit a name by its bytes.
            text.char_indices()
                .take_while(|(byte, _)| *byte < 96)
                .map(|(_, letter)| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' })
                .collect()
        };
        let given = self.path.file_stem().unwrap_or_default().to_string_lossy();
        // Exports to `a b` and to `a.b` must not share their side files.
        let checksum = given.bytes().fold(0u32, |sum, byte| sum.wrapping_mul(257).wrapping_add(byte.into()));
        let main = if plain(&given) == given { plain(&given) } else { format!("{}-{checksum:x}", plain(&given)) };
        let stem = if label.is_empty() { main } else { format!("{main}_{}", plain(label)) };
        let numbered = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
        // Some file systems do not tell letter case apart.
        let taken = |name: &str| {
            let mut paths = self.files.iter().map(|(path, _)| path).chain([&self.path]);
            paths.any(|path| {
                path.file_name().is_some_and(|other| other.to_string_lossy().to_lowercase() == name.to_lowercase())
            })
        };
        let name =
            numbered.map(|stem| format!("{stem}.{}", plain(extension))).find(|name| !taken(name)).unwrap_or_default();
        self.files.push((self.path.with_file_name(&name), bytes));
        name
    }
}

/// `#[exporter("Title", extensions = &["obj"])]`: writes entities as a kind of file.
///
/// It takes `&mut Export`. It reads assets with [`Assets::get_now`](super::Assets::get_now).
pub struct Exporter(String, FormatInfo);

impl Exporter {
    /// The extension point of exporters. One is called with a path, a scene and the roots' ids.
    pub const POINT: &str = "exporter";

    format_options!();
}

impl Kind for Exporter {
    crate::declare::described!();
    fn run(&self, call: &mut Call, function: Function) -> Result<()> {
        let (path, scene, roots): (String, Scene, Vec<Entity>) = (call.take(0)?, call.take(1)?, call.take(2)?);
        call.lent = Some(Box::new(Export { path: path.into(), roots: scene.entities(roots), files: Vec::new() }));
        function(call)?;
        let mut export = call.take_lent::<Export>()?;
        // The main file goes last, so that it never names a side file that is not there.
        export.files.sort_by_key(|(path, _)| *path == export.path);
        export.files.into_iter().try_for_each(|(path, bytes)| Editor::new().write_file(&path, bytes))
    }
}

lend!(Export, Exporter);
