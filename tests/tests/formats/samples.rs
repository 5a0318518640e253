//! Public files give their expected figures. `MORTISE_SAMPLES` names the folder that has them.

use crate::reading::{convert, facing, info, numbers, triangles};
use mortise_tests::Sandbox;
use std::io::Write;
use std::path::PathBuf;

/// The cells of each row of a table, with the first made a whole path.
fn rows(table: &str) -> Vec<Vec<String>> {
    let Some(folder) = std::env::var_os("MORTISE_SAMPLES").map(PathBuf::from) else {
        // The test harness hides what `eprintln!` writes.
        _ = writeln!(std::io::stderr(), "skipped the samples of {table}: MORTISE_SAMPLES is not set");
        return Vec::new();
    };
    let text = std::fs::read_to_string(folder.join(table)).unwrap();
    let mut rows: Vec<Vec<String>> =
        text.lines().skip(1).map(|row| row.split('\t').map(String::from).collect()).collect();
    assert!(!rows.is_empty());
    rows.iter_mut().for_each(|row| row[0] = folder.join(&row[0]).to_string_lossy().into());
    rows
}

fn check_models(endings: &[&str]) {
    for row in rows("expected.tsv").iter().filter(|row| endings.iter().any(|ending| row[0].ends_with(ending))) {
        let sandbox = Sandbox::default();
        let wanted: Vec<f64> = row[2..8].iter().map(|cell| cell.parse().unwrap()).collect();
        let tolerance = wanted.iter().fold(0.0, |most: f64, side| most.max(side.abs())) * 2e-4;
        for file in [&row[0], "out.obj", "out.gltf", "out.glb", "out.scene.ron"] {
            if file != row[0] {
                convert(&sandbox, &row[0], file);
            }
            let (info, _) = info(&sandbox, file);
            assert_eq!(info["triangles"].to_string(), row[1], "{} as {file}", row[0]);
            let bounds = [numbers(&info["bounds"]["min"]), numbers(&info["bounds"]["max"])].concat();
            let near = (0..6).all(|side| (bounds[side] - wanted[side]).abs() <= tolerance);
            assert!(near, "{} as {file}: {bounds:?} is not {wanted:?}", row[0]);
        }
        if let Some((_, note)) = row[8].split_once("surface area is ") {
            let wanted: f32 = note.split(' ').next().unwrap().parse().unwrap();
            let area: f32 = triangles(&sandbox.read("out.obj")).into_iter().map(|one| facing(one).length()).sum();
            assert!((area / wanted - 1.0).abs() < 1e-3, "{}: {area} is not {wanted}", row[0]);
        }
    }
}

#[test]
fn obj_samples_keep_their_figures_through_every_format() {
    check_models(&[".obj"]);
}

#[test]
fn gltf_samples_keep_their_figures_through_every_format() {
    check_models(&[".gltf", ".glb"]);
}

#[test]
fn hazel_samples_keep_their_entities_and_components() {
    for row in rows("hazel/expected.tsv") {
        let sandbox = Sandbox::default();
        convert(&sandbox, &row[0], "out.scene.ron");
        for file in [&row[0], "out.scene.ron"] {
            let (info, _) = info(&sandbox, file);
            assert_eq!(info["entities"].to_string(), row[1], "{} as {file}", row[0]);
            for component in row[2].split(',') {
                let kept = match component.strip_suffix("Component").unwrap() {
                    "Tag" | "Base" | "Family" => continue,
                    ours @ ("Transform" | "Camera" | "SpriteRenderer" | "CircleRenderer") => {
                        info["components"][ours].is_u64()
                    }
                    _ => sandbox.read("out.scene.ron").contains(&format!("hazel.{component}")),
                };
                assert!(kept, "{} as {file} lacks {component}", row[0]);
            }
        }
    }
}
