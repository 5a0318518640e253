//! The inputs from which the fuzzer starts.

use crate::{HISTORY, Rig, SIDE_FILE, checkout};
use mortise_document::Document;
use mortise_files::disk::{self, files_below};
use mortise_files::format::scene_reader;
use mortise_files::journal::{About, Journal};
use mortise_value::{Data, Entity, encode};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_SEED_BYTES: u64 = 16_000;

/// What the demo does not have.
pub const ODD_SCENE: &str = r##"#![enable(implicit_some)] (format: 1, schemas: {"Light": "older"}, entities: [
    (id: "00000000-0000-4000-8000-000000000001", name: "A\n\u{e9}", active: false, disabled: ["x.Y"], components: {
        "Light": (intensity: "high", kind: Spot, r#color+1: Displaced(3, (1, 1, 1, 1)), r#a.0.b: 0x10u8),
        "x.Y": (a: Some([1, -2.5e3f32]), b: {"k": Odd(c: 'c')}, d: r#"raw"#, e: Asset("", "a.png"), f: b"\x01", g: b'a'),
    }),
    /* A comment */ (parent: "00000000-0000-4000-8000-000000000001", id: "00000000-0000-4000-8000-000000000002",
        inside: "00000000-0000-4000-8000-000000000004", components: {"Transform": (scale: Vec3(1, 2, 3))}),
    (id: "00000000-0000-4000-8000-000000000003", parent: "00000000-0000-4000-8000-000000000002", components: {
        "x.Z": (target: Entity("00000000-0000-4000-8000-000000000001")),
    }),
])"##;

const OBJ: &str = "mtllib side.mtl\no A\ng B\nv 0 0 0 1 0 0\nv 1 0 0\nv 1 1 0\nv 0.5 0.2 0\nv 0 1 \\\n0\nvt 0 1\nvn 0 0 1\n\
    usemtl M\ns 1\nf 1/1/1 2/1/1 3//1 -2 5\ns off\nf 1 2 3\nl 1 2\n";
const MTL: &str =
    "newmtl M\nKd 1 0.5 0\nKe 0 0 1\nNs 10\nd 0.5\nPr 0.1\nmap_Kd -s 2 2 1 -clamp on a.png\nbump -bm 2 b.png\n";

/// The small files with this ending in the checkout and among the public samples.
fn samples(ending: &str) -> Vec<Vec<u8>> {
    let folders = ["assets/demo", "tests/frozen"].map(|folder| checkout().join(folder));
    let folders = folders.into_iter().chain(std::env::var_os("MORTISE_SAMPLES").map(PathBuf::from));
    let is_wanted =
        |file: &PathBuf| disk::file_name(file).ends_with(ending) && file.metadata().unwrap().len() < MAX_SEED_BYTES;
    folders.flat_map(|folder| files_below(&folder)).filter(is_wanted).map(|file| std::fs::read(file).unwrap()).collect()
}

impl Rig {
    pub fn seeds(&self) -> Vec<Vec<u8>> {
        match self.reader.as_str() {
            "scene" => [samples(".scene.ron"), samples(".prefab.ron"), vec![ODD_SCENE.into()]].concat(),
            "journal" => [samples(".journal"), self.journal_seeds()].concat(),
            "package" => {
                let library = self.file(&format!("libseed{}", std::env::consts::DLL_SUFFIX), b"code");
                disk::write(&self.folder.path().join("assets/icons/a.txt"), "text").unwrap();
                vec![
                    std::fs::read(
                        mortise_tooling::package::create(self.folder.path(), &library, "seed", "1.0.0").unwrap(),
                    )
                    .unwrap(),
                ]
            }
            "value" => {
                let extensions =
                    ["component", "command"].into_iter().flat_map(|point| self.editor.registry.all_at(point));
                extensions
                    .map(|extension| encode(&extension.info))
                    .chain([(Entity::NONE, 0.5, vec![1u8]).to_bytes()])
                    .collect()
            }
            "obj" => [samples(".obj"), vec![[OBJ, SIDE_FILE, MTL].concat().into()]].concat(),
            extension => samples(&format!(".{extension}")),
        }
    }

    pub fn write_seeds(&self, corpus: &Path) {
        self.seeds()
            .into_iter()
            .enumerate()
            .for_each(|(number, seed)| disk::write(&corpus.join(format!("seed-{number}")), seed).unwrap());
    }

    /// A journal with some edits, and its undo steps.
    fn journal_seeds(&self) -> Vec<Vec<u8>> {
        let (parent, types) = (self.folder.path().join("journals"), self.editor.scenes.types());
        let journal = Journal::start(&parent, true, Arc::new(|_, _| ())).unwrap();
        let mut document = Document::with_contents(types.clone(), scene_reader::read("", ODD_SCENE, &types).unwrap());
        let [first, second, third] =
            [1, 2, 3].map(|number| format!("00000000-0000-4000-8000-00000000000{number}").parse().unwrap());
        let about = || About { format: 1, scene: None, stamp: None, project: None, script: None };
        document.rename(first, "B").unwrap();
        document.commit("", Vec::new(), None);
        journal.follow(self.editor.scenes.active(), &document, about);
        document.place(third, Entity::NONE, first).and_then(|()| document.destroy(second)).unwrap();
        document.set(first, "Light", mortise_value::Value::fields([("range", 2.0.to_value())])).unwrap();
        document.commit("", Vec::new(), None);
        journal.follow(self.editor.scenes.active(), &document, about);
        journal.leave();
        let read = |ending| {
            std::fs::read(
                files_below(&parent).into_iter().find(|file| disk::file_name(file).ends_with(ending)).unwrap(),
            )
            .unwrap()
        };
        vec![read(".journal"), [HISTORY, &read(".history")[12..]].concat()]
    }
}
