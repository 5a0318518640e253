//! Public files give their expected figures. `MORTISE_SAMPLES` names the folder that has them.

use crate::reading::{convert, facing, info, numbers, triangles};
use mortise_tests::Sandbox;
use serde_json::json;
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

/// Exports each model that it is given, and prints the figures of each export and of the model's scene.
/// One run serves all the models, since starting the editor takes longer than most imports.
const ROUND_TRIPS: &str = r#"
    local function load(file)
        for _, root in ipairs(scene.roots()) do root:destroy() end
        editor.import(file)
    end
    local function measure(file)
        local found = editor.run("geometry.measure")
        local min, max = found.bounds.min, found.bounds.max
        print(file, found.triangles, min.x, min.y, min.z, max.x, max.y, max.z)
    end
    for number, model in ipairs(arg) do
        local exports = { number .. ".obj", number .. ".gltf", number .. ".glb" }
        load(model)
        for _, file in ipairs(exports) do editor.export(file) end
        for _, file in ipairs(exports) do load(file) measure(file) end
        editor.open(number .. ".scene.ron")
        measure(number .. ".scene.ron")
    end
"#;

/// Compares a count of triangles and the six sides of their bounds with a row's.
#[track_caller]
fn check_figures(row: &[String], file: &str, found: &[f64]) {
    let wanted: Vec<f64> = row[1..8].iter().map(|cell| cell.parse().unwrap()).collect();
    let tolerance = wanted[1..].iter().fold(0.0, |most: f64, side| most.max(side.abs())) * 2e-4;
    let near = (1..7).all(|side| (found[side] - wanted[side]).abs() <= tolerance);
    assert!(near && found[0] == wanted[0], "{} as {file}: {found:?} is not {wanted:?}", row[0]);
}

fn check_models(endings: &[&str]) {
    let sandbox = Sandbox::default();
    let mut rows = rows("expected.tsv");
    rows.retain(|row| endings.iter().any(|ending| row[0].ends_with(ending)));
    for (row, number) in rows.iter().zip(1..) {
        let (info, _) = info(&sandbox, &row[0]);
        check_figures(
            row,
            "it is",
            &numbers(&json!([info["triangles"], info["bounds"]["min"], info["bounds"]["max"]])),
        );
        convert(&sandbox, &row[0], &format!("{number}.scene.ron"));
    }
    sandbox.write("trips.lua", ROUND_TRIPS);
    let printed = sandbox.mortise(["run", "trips.lua"].into_iter().chain(rows.iter().map(|row| row[0].as_str()))).ok();
    assert_eq!(printed.lines().count(), rows.len() * 4);
    for (place, (file, figures)) in printed.lines().map(|line| line.split_once('\t').unwrap()).enumerate() {
        let row = &rows[place / 4];
        check_figures(row, file, &figures.split('\t').map(|cell| cell.parse().unwrap()).collect::<Vec<_>>());
        if let Some((_, note)) = row[8].split_once("surface area is ").filter(|_| file.ends_with(".obj")) {
            let wanted: f32 = note.split(' ').next().unwrap().parse().unwrap();
            let area: f32 = triangles(&sandbox.read(file)).into_iter().map(|one| facing(one).length()).sum();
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

#[test]
fn the_draco_sample_is_the_box_that_it_was_made_from() {
    for row in rows("expected.tsv").iter().filter(|row| row[0].ends_with("Box/Box.glb")) {
        let (info, warnings) = info(&Sandbox::default(), &row[0].replace("Box/Box.glb", "Draco/Box_Draco.glb"));
        assert_eq!(warnings, "");
        check_figures(
            row,
            "Draco",
            &numbers(&json!([info["triangles"], info["bounds"]["min"], info["bounds"]["max"]])),
        );
    }
}
