//! Gives arbitrary bytes to one of Mortise's readers, and panics if that does anything but read them or refuse them.
//!
//! A reader is `scene`, `journal`, `package`, `value`, or the extension of a file that some plugin imports.

mod checksums;
mod seeds;

use mortise_core::log::Log;
use mortise_core::reloading::Options;
use mortise_core::resources::Resources;
use mortise_core::{Editor, Setup};
use mortise_document::{Document, Types};
use mortise_files::disk::{self, Progress, path_text};
use mortise_files::format::{scene_reader, scene_writer};
use mortise_files::home::Home;
use mortise_files::journal::{history, reader};
use mortise_files::merge::merge;
use mortise_value::{Data, Value, decode, encode};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

/// What follows this in an input to an importer is its side file, which is called `side.mtl` or `side.bin`.
const SIDE_FILE: &str = "\n@side\n";
/// An input to the journal's reader that begins with this is a file of undo steps.
const HISTORY: &[u8] = b"@history";

fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub struct Rig {
    reader: String,
    editor: Rc<Editor>,
    folder: tempfile::TempDir,
}

impl Rig {
    /// `built_ins` is the folder of the built-in plugins, which give the component types. `importer` is one more plugin.
    pub fn new(reader: &str, built_ins: &Path, importer: Option<PathBuf>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let resources =
            Arc::new(Resources::in_checkout(&checkout(), built_ins, &["transform", "render", "lua", "prefab"]));
        let options = Options { libraries: importer.into_iter().collect(), ..Options::default() };
        let (home, log) = (Home::at(&folder.path().join("home")), Log::new(0));
        let editor =
            mortise_core::start(Setup { home, resources, options, log, toolchain: None, screen: None }).unwrap();
        assert!(editor.scenes.types().get("Light").is_some(), "the plugins are not built");
        Self { reader: reader.into(), editor, folder }
    }

    fn file(&self, name: &str, bytes: &[u8]) -> PathBuf {
        let path = self.folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        path
    }

    pub fn read(&self, bytes: &[u8]) {
        match self.reader.as_str() {
            "scene" => self.scene(bytes),
            "journal" => self.journal(bytes),
            "package" => self.package(bytes),
            "value" => value(bytes),
            extension => self.import(extension, bytes),
        }
    }

    /// Whatever opens must save as a file that opens again, and saves the same.
    fn check_round_trip(&self, document: &Document) -> PathBuf {
        let text = scene_writer::saved_text(document);
        let saved = self.file("saved.scene.ron", text.as_bytes());
        let again = scene_reader::open(&saved, document.types(), &Progress::default())
            .unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(scene_writer::saved_text(&again), text);
        saved
    }

    fn scene(&self, bytes: &[u8]) {
        let Ok(text) = std::str::from_utf8(bytes) else { return };
        for types in [Arc::<Types>::default(), self.editor.scenes.types()] {
            let Ok(contents) = scene_reader::read("input", text, &types) else { return };
            let saved = self.check_round_trip(&Document::with_contents(types.clone(), contents));
            let base = self.file("base.scene.ron", seeds::ODD_SCENE.as_bytes());
            merge([&base, &saved, &base].map(PathBuf::as_path), &types).unwrap();
        }
    }

    fn journal(&self, bytes: &[u8]) {
        let types = self.editor.scenes.types();
        if let Some(steps) = bytes.strip_prefix(HISTORY) {
            let stash = disk::reversible::Stash(self.folder.path().join("no/such\0folder"));
            history::read(&checksums::of_history(steps), &types, &stash);
        } else if let Ok(mut document) = reader::replay("input", &checksums::of_journal(bytes), types) {
            document.underive();
            self.check_round_trip(&document);
        }
    }

    fn package(&self, bytes: &[u8]) {
        let (home, package) = (&self.editor.home, self.file("input.mortise-plugin", &checksums::of_archive(bytes)));
        let installed = mortise_tooling::package::install(home, &package, |library| {
            assert!(library.symlink_metadata().unwrap().is_file());
            Ok("seed".into())
        });
        let left = disk::entries(&home.plugins());
        assert_eq!(left, Vec::from_iter(installed.iter().map(|id| home.plugins().join(id))));
        installed.iter().for_each(|id| mortise_tooling::package::remove(home, id).unwrap());
    }

    fn import(&self, extension: &str, bytes: &[u8]) {
        let divide = bytes.windows(SIDE_FILE.len()).position(|window| window == SIDE_FILE.as_bytes());
        let (main, side) = divide.map_or((bytes, &[][..]), |at| (&bytes[..at], &bytes[at + SIDE_FILE.len()..]));
        self.file(if extension == "obj" { "side.mtl" } else { "side.bin" }, side);
        let path = path_text(&self.file(&format!("input.{extension}"), main));
        let takes = |info: &Value| {
            info.field("extensions").and_then(Value::items).unwrap().contains(&extension.to_owned().to_value())
        };
        let importer = self.editor.registry.all_at("importer").into_iter().find(|it| takes(&it.info)).unwrap();
        let _refusal = self.editor.call_encoded("importer", &importer.id, &(Some(path), Vec::<()>::new()).to_bytes());
        assert_eq!(importer.stopped(), None);
    }
}

fn value(bytes: &[u8]) {
    let Ok(value) = decode(bytes) else { return };
    let encoded = encode(&value);
    assert_eq!(encode(&decode(&encoded).unwrap()), encoded);
    // These are the records that the host reads from every plugin.
    let _text = value.to_string();
    let _command = mortise_value::records::CommandInfo::from_value(value.clone());
    if let Ok(info) = mortise_value::records::ComponentInfo::from_value(value) {
        mortise_document::fingerprint(&info.ty);
        info.ty.default_value();
    }
}
