//! A seeded mutation fuzzer for the scene reader, the merge, the journal reader and the importers.
//!
//! `cargo test --workspace --test formats fuzz -- --ignored` runs it. `FUZZ_SECONDS` and `FUZZ_SEED` vary the
//! run, and `FUZZ_SAMPLES` names a folder of more files. Each input is written to the disk first, so after a
//! crash it is still there.

use crate::reading::{TRIANGLE, picture};
use image::ImageFormat;
use mortise_tests::*;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const MAX_SAMPLE: u64 = 40_000;
const TOO_SLOW: Duration = Duration::from_secs(5);
const NUMBERS: [&str; 12] =
    ["0", "1", "-1", "2", "3", "255", "65536", "4294967295", "18446744073709551615", "1e38", "1e999", "nan"];
const TOKENS: [&str; 16] =
    ["(", ")", "[", "]", "{", "}", "\"", "\\", "é", "\n", "r#", "/*", "null", "None", "&a *a", "../"];

/// What the demo does not have.
const ODD_SCENE: &str = r##"(format: 1, schemas: {"Light": "older"}, entities: [
    (id: "00000000-0000-4000-8000-000000000001", name: "A\n\u{e9}", active: false, disabled: ["x.Y"], components: {
        "Light": (intensity: "high", kind: Spot, r#color+1: Displaced(3, (1, 1, 1, 1)), r#a.0.b: 0x10),
        "x.Y": (a: Some([1, -2.5e3]), b: {"k": Odd(c: 'c')}, d: r#"raw"#, e: Asset("", "a.png")),
    }),
    /* A comment */ (parent: "00000000-0000-4000-8000-000000000001", id: "00000000-0000-4000-8000-000000000002",
        inside: "00000000-0000-4000-8000-000000000004", components: {"Transform": (scale: (1, 2, 3))}),
    (id: "00000000-0000-4000-8000-000000000003", parent: "00000000-0000-4000-8000-000000000002", components: {
        "x.Z": (target: Entity("00000000-0000-4000-8000-000000000001")),
    }),
])"##;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

fn mutate(random: &mut fastrand::Rng, bytes: &mut Vec<u8>) {
    let (at, from) = (random.usize(..=bytes.len()), random.usize(..=bytes.len()));
    let span = |start: usize, inside: &dyn Fn(u8) -> bool| {
        let start = (start..bytes.len()).find(|at| inside(bytes[*at])).unwrap_or(start);
        start..(start..bytes.len()).find(|at| !inside(bytes[*at])).unwrap_or(bytes.len())
    };
    let whole =
        |start: usize, ends: &[u8]| span(span(start, &|byte| ends.contains(&byte)).end, &|byte| !ends.contains(&byte));
    let few = |start: usize, count: usize| start..bytes.len().min(start + count);
    let (range, new): (_, Vec<u8>) = match random.u8(..12) {
        0 => (few(at, 1), vec![random.u8(..)]),
        1 => (few(at, 4), vec![[0, 0x7f, 0xff][random.usize(..3)]; 4]),
        2 => (few(at, random.usize(..40)), Vec::new()),
        3 => (at..at, TOKENS[random.usize(..TOKENS.len())].repeat([1, 1, 5000][random.usize(..3)]).into()),
        4 => (whole(at, b"\n"), Vec::new()),
        5 => (whole(at, b"\n"), bytes[whole(from, b"\n")].into()),
        6 | 7 => (whole(at, b"\""), bytes[whole(from, b"\"")].into()),
        _ => (span(at, &|byte| byte.is_ascii_digit() || byte == b'.'), NUMBERS[random.usize(..NUMBERS.len())].into()),
    };
    bytes.splice(range, new);
}

/// Gives `read` mutations of these files, each beside its original, until the time is up.
fn fuzz(samples: &[PathBuf], mut read: impl FnMut(&Path, &Path)) {
    let (mut random, started, mut runs) = (fastrand::Rng::with_seed(setting("FUZZ_SEED", 1)), Instant::now(), 0);
    while started.elapsed().as_secs() < setting("FUZZ_SECONDS", 30) {
        let sample = random.choice(samples).unwrap();
        let (mut bytes, began) = (std::fs::read(sample).unwrap(), Instant::now());
        (0..random.u8(1..4)).for_each(|_| mutate(&mut random, &mut bytes));
        let input = sample.with_file_name(format!("fuzzed-{}", sample.file_name().unwrap().display()));
        std::fs::write(&input, bytes).unwrap();
        read(sample, &input);
        assert!(began.elapsed() < TOO_SLOW, "{} is slow to read", input.display());
        std::fs::remove_file(input).unwrap();
        runs += 1;
    }
    println!("{runs} inputs from {} samples", samples.len());
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.sort();
    entries.into_iter().flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// An editor on the demo, whose folder outlasts a failure.
fn editor() -> std::mem::ManuallyDrop<TestEditor> {
    let editor = Setup::default().headless();
    editor.open_demo();
    println!("inputs are in {}", editor.sandbox.path("").display());
    std::mem::ManuallyDrop::new(editor)
}

#[test]
#[ignore = "a fuzzer"]
fn fuzz_scenes() {
    let editor = editor();
    let types = editor.read(|document| document.types().clone());
    let samples = [("demo/a.scene.ron", editor.text()), ("demo/b.scene.ron", ODD_SCENE.into())];
    fuzz(&samples.map(|(name, text)| editor.sandbox.write(name, text)), |sample, input| {
        if editor.editor.tabs.open_instead(input).is_ok() {
            let text = editor.text();
            editor.editor.tabs.open_instead(&editor.sandbox.write("demo/again.scene.ron", &text)).unwrap();
            assert_eq!(editor.text(), text);
            let merged = mortise_files::merge::merge([sample, sample, input], &types).unwrap();
            assert!(merged.conflicts.is_empty());
            mortise_files::merge::merge([&editor.sandbox.write("empty", ""), sample, input], &types).unwrap();
        }
    });
    drop(std::mem::ManuallyDrop::into_inner(editor));
}

#[test]
#[ignore = "a fuzzer"]
fn fuzz_journals() {
    let editor = Setup::only(&["transform", "lua"]).headless();
    editor.lua("a = scene.spawn('A') b = scene.spawn('B', a) c = scene.spawn('C') d = scene.spawn('D', b)");
    editor.lua("b:set_parent(c) a:destroy() scene.spawn('E', c):set('Transform', { scale = { 1, 2, 3 } })");
    let with = |extension: &str| {
        files(&editor.sandbox.path("home/recovery"))
            .into_iter()
            .find(|file| file.extension().is_some_and(|own| own == extension))
    };
    editor.wait_until(|_| with("journal").is_some_and(|file| std::fs::read_to_string(file).unwrap().contains("\"E\"")));
    let sample = editor.sandbox.write("a.journal", std::fs::read(with("journal").unwrap()).unwrap());
    fuzz(&[sample], |_, input| {
        // With its checksums put right, a mutation gets past the test for torn records.
        let mut bytes = std::fs::read(input).unwrap();
        for record in bytes.split_mut(|byte| *byte == 0).skip(1).filter(|record| record.len() > 9) {
            let sum = format!("{:08x}\n", crc32fast::hash(&record[9..]));
            record[..9].copy_from_slice(sum.as_bytes());
        }
        if let Ok(document) = mortise_files::journal::reader::replay("journal", &bytes) {
            assert_eq!(document.descendants(Entity::NONE).count(), document.count());
        }
    });
}

#[test]
#[ignore = "a fuzzer"]
fn fuzz_importers() {
    let (editor, text) = (editor(), |path: &Path| path.to_string_lossy().into_owned());
    let folder = editor.sandbox.path("samples");
    editor
        .sandbox
        .write("samples/small.obj", format!("{TRIANGLE}vt 0 1\nvn 0 0 1\nv 1 1 0\no A\nf 1/1/1 2/1/1 -1/1/1 3/1/1\n"));
    for name in ["demo.gltf", "demo.glb"] {
        editor.run("assets.export", (text(&folder.join(name)),));
    }
    for format in
        [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::Bmp, ImageFormat::Tga, ImageFormat::WebP]
    {
        editor.sandbox.write(&format!("samples/a.{}", format.extensions_str()[0]), picture([9; 3], format));
    }
    if let Some(more) = std::env::var_os("FUZZ_SAMPLES").map(PathBuf::from) {
        for file in files(&more) {
            editor.sandbox.write(&text(&folder.join(file.strip_prefix(&more).unwrap())), std::fs::read(&file).unwrap());
        }
    }
    // Each import has a name of its own, so that none is answered from the asset store.
    let mut count = 0;
    let mut import = |file: &Path| {
        count += 1;
        let fresh = file.with_file_name(format!("{count}-{}", file.file_name().unwrap().display()));
        std::fs::copy(file, &fresh).unwrap();
        let old = editor.editor.scenes.active();
        editor.editor.tabs.new_scene();
        editor.editor.tabs.close(old);
        let outcome = editor.editor.run::<()>("assets.open", (text(&fresh),));
        let outcome = outcome.and_then(|()| editor.editor.run::<Value>("geometry.measure", ()));
        let stopped = editor.editor.plugins.list().into_iter().find(|plugin| plugin.state != "running");
        let panicked = outcome.as_ref().is_err_and(|error| error.to_string().contains("panic"));
        assert!(stopped.is_none() && !panicked, "{}: {outcome:?}", fresh.display());
        std::fs::remove_file(fresh).unwrap();
        outcome.is_ok()
    };
    let mut samples = files(&folder);
    samples.retain(|file| file.metadata().unwrap().len() < MAX_SAMPLE && import(file));
    fuzz(&samples, |_, input| _ = import(input));
    drop(std::mem::ManuallyDrop::into_inner(editor));
}
