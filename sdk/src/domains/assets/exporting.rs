//! Declares exporters, which are functions that write entities to files.

use super::FormatInfo;
use mortise_sdk::kinds::{Call, Description, Kind, Wrapper};
use mortise_sdk::{Editor, Entity, EntityRef, Result, Scene, extension_points, lends};
use std::path::{Path, PathBuf};

/// One export in progress. It holds the files in memory, and nothing is written until the exporter has succeeded.
pub struct Export {
    path: PathBuf,
    roots: Vec<EntityRef>,
    files: Vec<(PathBuf, Vec<u8>)>,
}

impl Export {
    /// Returns the path of the main file, which the user chose.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the entities to export. Their descendants are to be exported too. No root is a descendant of another.
    pub fn roots(&self) -> &[EntityRef] {
        &self.roots
    }

    /// Sets the contents of the main file.
    pub fn write(&mut self, bytes: Vec<u8>) {
        self.files.push((self.path.clone(), bytes));
    }

    /// Adds a file beside the main file, and returns its name.
    ///
    /// The name is unique, and begins with the main file's name. Before its extension it has only letters, digits, `-`
    /// and `_`, whatever characters `label` has.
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

/// `#[exporter("Title", extensions = &["obj"])]` declares a function that writes entities in a file format.
///
/// The function takes `&mut Export`. It should read assets with [`Assets::get_now`](super::Assets::get_now).
pub struct Exporter(String, FormatInfo);

impl Exporter {
    extension_points! {
        /// The extension point of exporters.
        pub const POINT: fn(path: String, scene: Scene, roots: Vec<Entity>) = "exporter", described by FormatInfo;
    }

    format_options!();
}

impl Kind for Exporter {
    fn describe(&self) -> Result<Description> {
        Ok(Description::new(Self::POINT, &self.0, &self.1))
    }
    fn run(&self, call: &mut Call, function: Wrapper) -> Result<()> {
        let (path, scene, roots) = call.arguments(Self::POINT)?;
        call.lend(Export { path: path.into(), roots: scene.entities(roots), files: Vec::new() });
        function(call)?;
        let mut export = call.take_lent::<Export>()?;
        // The main file goes last, so that it never names a side file that is not there.
        export.files.sort_by_key(|(path, _)| *path == export.path);
        export.files.into_iter().try_for_each(|(path, bytes)| Editor::current().write_file(&path, bytes))
    }
}

lends!(Exporter => &mut Export);
