//! A project's files: references, reloading, the Project panel, and `mortise check`.

use mortise_tests::*;
use mortise_value::AssetRef;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";

fn png(rgb: [u8; 3]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(4, 4, image::Rgb(rgb)).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A textured square, with its side files in other folders.
fn write_model(sandbox: &Sandbox, folder: &str) {
    sandbox.write(
        &format!("{folder}/models/sign.obj"),
        format!("mtllib sign.mtl\nusemtl paint\nvt 0 0\n{}", SQUARE.replace("f 1 2 3 4", "f 1/1 2/1 3/1 4/1")),
    );
    sandbox.write(&format!("{folder}/models/sign.mtl"), "newmtl paint\nKd 1 1 1\nmap_Kd ../maps/red.png\n");
    sandbox.write(&format!("{folder}/maps/red.png"), png([255, 0, 0]));
}

/// The triangles of a scene in which `mortise check` finds nothing broken.
#[track_caller]
fn whole(sandbox: &Sandbox, scene: &str) -> u64 {
    sandbox.mortise(["check", scene]).ok();
    serde_json::from_str::<serde_json::Value>(&sandbox.mortise(["info", scene, "--json"]).ok()).unwrap()["triangles"]
        .as_u64()
        .unwrap()
}

fn triangles(editor: &TestEditor) -> i128 {
    editor.run("geometry.measure", ()).field("triangles").unwrap().as_int().unwrap()
}

fn project(setup: Setup, fill: impl FnOnce(&Sandbox)) -> TestEditor {
    let editor = setup.headless();
    editor.editor.projects.create(&editor.sandbox.path("p"), false).unwrap();
    fill(&editor.sandbox);
    editor.editor.projects.open(&editor.sandbox.path("p"), None).unwrap();
    let editor = editor.with_window([1280, 900]);
    editor.menu(&["Project tab", "assets folder"]);
    editor
}

#[test]
fn case_26_references_survive_moves_in_the_editor_and_outside_it() {
    let sandbox = Sandbox::default();
    sandbox.mortise(["new", "p"]).ok();
    write_model(&sandbox, "p/assets");
    sandbox.write("p/assets/tri.obj", TRIANGLE);
    sandbox.write("p/assets/paint.material.ron", r#"(format: 1, texture: Asset("", "assets/maps/red.png"))"#);
    let in_project =
        |script: &str| sandbox.lua(&format!("editor.open('p/scenes/main.scene.ron') {script} editor.save()")).ok();
    in_project(
        "editor.import('p/assets/models/sign.obj') scene.spawn('T'):add('MeshRenderer', { mesh = 'assets/tri.obj', materials = { 'assets/paint.material.ron' } })",
    );
    let scene = sandbox.read("p/scenes/main.scene.ron");
    assert_eq!(whole(&sandbox, "p"), 3);

    in_project(
        "editor.run('assets.move', 'assets/tri.obj', 'assets/maps/wedge.obj') editor.run('assets.move', 'assets/maps', 'art')",
    );
    assert_eq!(whole(&sandbox, "p"), 3);
    for (from, to) in [
        ("art/red.png", "crimson.png"),
        ("assets/models/sign.obj", "art/post.obj"),
        ("assets/paint.material.ron", "a.material.ron"),
        ("art", "moved"),
    ] {
        std::fs::rename(sandbox.path("p").join(from), sandbox.path("p").join(to)).unwrap();
        assert_eq!(whole(&sandbox, "p"), 3, "after moving {from}");
    }
    assert_eq!(in_project("print(scene.find('T'):get('MeshRenderer').mesh)"), "moved/wedge.obj\n");
    let moves =
        [("assets/tri.obj", "moved/wedge.obj"), ("assets/models/sign.obj", "moved/post.obj"), ("assets/paint.", "a.")];
    let current = moves.into_iter().fold(scene, |scene, (old, new)| scene.replace(old, new));
    assert_eq!(sandbox.read("p/scenes/main.scene.ron"), current);

    // Another file in the old place is another asset.
    sandbox.write("p/assets/tri.obj", SQUARE);
    assert_eq!(whole(&sandbox, "p"), 3);
}

#[test]
fn a_converted_or_imported_scene_opens_after_its_source_is_gone() {
    let sandbox = Sandbox::default();
    write_model(&sandbox, "download");
    sandbox.mortise(["new", "p"]).ok();
    sandbox.mortise(["convert", "download/models/sign.obj", "out/a.scene.ron"]).ok();
    sandbox.mortise(["convert", "out/a.scene.ron", "again/b.scene.ron"]).ok();
    sandbox.lua("editor.import('download/models/sign.obj') editor.save('by lua/c.scene.ron')").ok();
    sandbox.lua("editor.open('p/scenes/main.scene.ron') editor.import('download/models/sign.obj') editor.save()").ok();
    for gone in ["download", "out"] {
        std::fs::remove_dir_all(sandbox.path(gone)).unwrap();
    }
    for scene in ["again/b.scene.ron", "by lua/c.scene.ron", "p"] {
        assert_eq!(whole(&sandbox, scene), 2);
    }
    assert!(sandbox.path("p/assets/sign/maps/red.png").exists());
}

#[test]
fn two_imports_of_one_name_keep_both_files_and_a_bad_one_changes_nothing() {
    let editor = project(Setup::default().without(&["viewport"]), |_| {});
    let import = |name: &str, text: &str| {
        editor.editor.run::<Value>("assets.import", (editor.sandbox.write(name, text).to_str().unwrap().to_owned(),))
    };
    import("a/rock.obj", TRIANGLE).unwrap();
    import("b/rock.obj", SQUARE).unwrap();
    assert!(import("c/bad.obj", "v 0 0 0\nf 1 2 3\n").unwrap_err().to_string().contains("bad.obj"));
    assert_eq!((triangles(&editor), editor.steps()), (3, vec!["Add rock".to_owned(); 2]));
    assert!(!editor.sandbox.path("p/assets/bad.obj").exists());
}

#[test]
fn a_changed_file_reloads_in_place_and_a_missing_one_warns_once() {
    let editor = project(Setup::default().without(&["viewport"]).watching(), |sandbox| {
        drop(sandbox.write("p/assets/tri.obj", TRIANGLE))
    });
    for name in ["A", "B"] {
        editor.add(editor.spawn(name, None), "MeshRenderer", fields!(mesh: "assets/tri.obj".to_owned()));
    }
    let text = editor.text();
    editor.wait_until(|editor| triangles(editor) == 2);
    editor.sandbox.write("p/assets/tri.obj", SQUARE);
    editor.wait_until(|editor| triangles(editor) == 4);

    std::fs::remove_file(editor.sandbox.path("p/assets/tri.obj")).unwrap();
    editor.wait_until(|editor| triangles(editor) != 4 && !editor.sees("tri.obj"));
    assert_eq!(editor.problems(), ["assets/tri.obj is missing"]);
    editor.sandbox.write("p/assets/tri.obj", TRIANGLE);
    editor.wait_until(|editor| triangles(editor) == 2);
    assert_eq!((editor.text(), editor.steps().len()), (text, 4));
}

#[test]
fn a_changed_texture_shows_in_the_model_that_names_it() {
    let editor = project(Setup::default().watching(), |sandbox| write_model(sandbox, "p/assets"));
    editor.menu(&["models folder"]);
    editor.double_click("sign.obj");
    editor.wait_until(|editor| !editor.outline().is_empty());
    editor.select(&[]);
    editor.run("viewport.look", (vec3(0.5, 0.5, 1.0), vec3(0.5, 0.5, 0.0)));
    let shows = |editor: &TestEditor, channel: usize| {
        let at = editor.rect("Scene view").center() + egui::vec2(30.0, -30.0);
        let pixel = editor.picture().get_pixel(at.x as u32, at.y as u32).0;
        (0..3).all(|other| other == channel || pixel[channel] / 2 > pixel[other])
    };
    editor.wait_until(|editor| shows(editor, 0));
    editor.sandbox.write("p/assets/maps/red.png", png([0, 0, 255]));
    editor.wait_until(|editor| shows(editor, 2));
}

#[test]
fn assets_are_dragged_into_the_viewport_the_hierarchy_and_a_field() {
    let editor = project(Setup::default(), |sandbox| {
        sandbox.write("p/assets/tri.obj", TRIANGLE);
        sandbox.write("p/assets/gold.material.ron", "(format: 1, metallic: 1)");
    });
    editor.menu(&["Create", "Cube"]);
    let (cube, drag) =
        (editor.entity("Cube"), |from, to| editor.drag(editor.rect(from).center(), editor.rect(to).center()));
    editor.set(cube, "Transform", fields!(position: Vec3::ZERO, scale: vec3(4.0, 2.0, 4.0)));
    editor.run("viewport.look", (vec3(0.0, 9.0, 3.0), Vec3::Y));

    drag("tri.obj", "Scene view");
    let landed: Vec3 = editor.field(editor.entity("tri"), "Transform", "position");
    assert!(landed.abs_diff_eq(Vec3::Y, 0.05), "{landed}");
    editor.undo();
    drag("gold.material.ron", "Scene view");
    assert_eq!(editor.field::<Vec<AssetRef>>(cube, "MeshRenderer", "materials")[0].path, "assets/gold.material.ron");

    editor.select(&[cube]);
    drag("gold.material.ron", "Mesh");
    assert_eq!(editor.field::<AssetRef>(cube, "MeshRenderer", "mesh").path, "builtin:cube");
    drag("tri.obj", "Mesh");
    assert_eq!(editor.field::<AssetRef>(cube, "MeshRenderer", "mesh").path, "assets/tri.obj");
    drag("tri.obj", "Cube");
    assert!(editor.outline().starts_with("Cube(tri("), "{}", editor.outline());
}

#[test]
fn the_panel_creates_edits_renames_moves_and_finds_files() {
    let editor = project(Setup::default().without(&["viewport"]), |_| {});
    for (item, name) in [("New Folder", "looks"), ("New Material", "brass")] {
        editor.menu(&["Create asset", item]);
        editor.type_text(name);
        editor.press("Enter");
    }
    editor.type_into("Metallic", "0,75");
    assert!(editor.sandbox.read("p/assets/brass.material.ron").contains("    metallic: 0.75,\n"));
    editor.press("Ctrl+Z");
    assert!(editor.sandbox.read("p/assets/brass.material.ron").contains("    metallic: 0.0,\n"));

    editor
        .lua("scene.spawn('Bell'):add('MeshRenderer', { materials = { 'assets/brass.material.ron' } }) editor.save()");
    editor.drag(editor.rect("brass.material.ron").center(), editor.rect("looks").center());
    editor.type_into("Search assets", "BRA");
    editor.right_click("brass.material.ron");
    editor.click("Copy Reference");
    assert_eq!(editor.run("clipboard.get", ()).as_str(), Some("assets/looks/brass.material.ron"));
    editor.right_click("brass.material.ron");
    editor.click("What Uses This");
    assert!(editor.sees("Bell (in this scene)") && editor.sees("scenes/main.scene.ron"));
    editor.click("Close");

    editor.click("scenes folder");
    editor.click("main.scene.ron");
    editor.press("F2");
    editor.type_text("first");
    editor.press("Enter");
    assert!(editor.sees("first") && editor.sandbox.read("p/project.ron").contains("scenes/first.scene.ron"));
    editor.press("Ctrl+W");
    editor.double_click("first.scene.ron");
    assert_eq!((editor.outline().as_str(), editor.problems()), ("Bell", vec![]));
}

#[test]
fn files_come_in_by_a_drop_or_the_menu_and_go_out_by_the_menu() {
    let editor = project(Setup::default().without(&["viewport"]).watching(), |_| {});
    editor.drop_files(&[editor.sandbox.write("desktop/tri.obj", TRIANGLE)], editor.rect("Hierarchy tab").center());
    editor.wait_until(|editor| triangles(editor) == 1 && editor.sees("tri.obj"));
    editor.menu(&["File", "Import…"]);
    editor.type_into("File name", editor.sandbox.write("desktop/square.obj", SQUARE).to_str().unwrap());
    editor.wait_until(|editor| triangles(editor) == 3);

    editor.menu(&["File", "Export Selection…"]);
    editor.type_into("File name", editor.sandbox.path("one.glb").to_str().unwrap());
    assert_eq!(whole(&editor.sandbox, "one.glb"), 2);
}

#[test]
#[cfg(target_os = "linux")]
fn deleting_goes_to_the_trash_and_no_path_leads_out_of_the_project() {
    let sandbox = Sandbox::default();
    sandbox.mortise(["new", "p"]).ok();
    sandbox.write("p/assets/old.obj", TRIANGLE);
    sandbox.write("outside.txt", "mine");
    let run = |script: &str| {
        sandbox.write("p/script.lua", script);
        Outcome::of(sandbox.command(["run", "p/script.lua"]).env("XDG_DATA_HOME", sandbox.path("data")))
    };
    run("editor.run('assets.trash', 'assets/old.obj')").ok();
    assert_eq!(
        (sandbox.read("data/Trash/files/old.obj").as_str(), sandbox.path("p/assets/old.obj").exists()),
        (TRIANGLE, false)
    );
    assert!(run("editor.run('assets.trash', '../outside.txt')").failure().contains("cannot be a path in the project"));
    assert!(run("editor.run('assets.move', 'script.lua', 'project.ron')").failure().contains("exists already"));
}

#[test]
fn check_lists_what_is_broken() {
    let sandbox = Sandbox::default();
    sandbox.mortise(["new", "p", "--demo"]).ok();
    assert_eq!(sandbox.mortise(["check", "p"]).ok(), "");
    sandbox.write("p/project.ron", "(format: 1, plugins: [\"terrain\"])");
    sandbox.write("p/scripts/bad.lua", "\nif then");
    sandbox.write("p/assets/bad.material.ron", "(format: 1,\n metallic: \"very\")");
    sandbox.write(
        "p/scenes/other.scene.ron",
        r#"(format: 1, entities: [(id: "00000000-0000-4000-8000-000000000001", name: "Door", components: {
            "MeshRenderer": (mesh: "assets/gone.obj", materials: ["assets/bad.material.ron", "builtin:gold"]),
            "lock.Lock": (key: Entity("00000000-0000-4000-8000-000000000002"))})])"#,
    );
    let checked = sandbox.mortise(["check", "p"]);
    for expected in [
        "the plugin \"terrain\" is missing",
        "bad.lua:2:",
        "builtin:gold is missing",
        "other.scene.ron: \"Door\" has a broken reference: assets/gone.obj is missing",
        "bad.material.ron:2:12: metallic needs a finite number",
        "the plugin of the component lock.Lock is missing",
        "lock.Lock of \"Door\" refers to the entity",
    ] {
        assert!(checked.stdout.contains(expected), "{expected}: {}", checked.stdout);
    }
    assert!(checked.failure().contains("there are 7 problems"));
}

#[test]
fn a_plugins_project_settings_are_in_the_project_file() {
    let fixture = Fixture::new(
        "f",
        r#"#[derive(Settings, Default)] #[settings(project)] struct Tiles { size: f32 }
        #[command("f.grow")] fn grow(tiles: &mut Tiles) { tiles.size *= 2.0 }"#,
    );
    let editor = Setup::only(&[]).plugin(fixture.path()).headless();
    editor
        .sandbox
        .write("p/project.ron", r#"(name: "Mine", later: 1, settings: {"f.Tiles": (size: 4), "g.Other": (a: 1)})"#);
    editor.editor.projects.enter(&editor.sandbox.path("p")).unwrap();
    editor.run("f.grow", ());
    let expected = "(\n    format: 1,\n    name: \"Mine\",\n    later: 1,\n    settings: {\"f.Tiles\": (size: 8.0), \"g.Other\": (a: 1)},\n)\n";
    assert_eq!(editor.sandbox.read("p/project.ron"), expected);
}

#[test]
fn large_models_that_differ_only_in_the_middle_stay_apart_and_a_backslash_is_a_letter() {
    let (sandbox, padding) = (Sandbox::default(), "# padding\n".repeat(9000));
    for (name, face) in [("a/big.obj", "f 1 2 3  "), ("b/big.obj", "f 1 2 3 4")] {
        sandbox.write(name, format!("{padding}{}{padding}", SQUARE.replace("f 1 2 3 4", face)));
    }
    sandbox.write("c\\d.obj", TRIANGLE);
    sandbox.lua(r"for _, file in ipairs { 'a/big.obj', 'b/big.obj', [[c\d.obj]] } do editor.import(file) end editor.save('o/a.scene.ron')").ok();
    assert_eq!(whole(&sandbox, "o/a.scene.ron"), 4);
}

#[test]
fn a_scene_taken_elsewhere_keeps_its_own_assets_or_is_refused() {
    let sandbox = Sandbox::default();
    for (project, model) in [("p", TRIANGLE), ("q", SQUARE)] {
        sandbox.mortise(["new", project]).ok();
        sandbox.write(&format!("{project}/assets/m.obj"), model);
        sandbox.write(
            &format!("{project}/make.lua"),
            format!(
                "scene.spawn('M'):add('MeshRenderer', {{ mesh = 'assets/m.obj' }}) editor.save('{project}/s.scene.ron')"
            ),
        );
        sandbox.mortise(["run", &format!("{project}/make.lua")]).ok();
        assert!(!sandbox.read(&format!("{project}/s.scene.ron")).contains("Asset(\"\""));
    }
    let convert = || sandbox.mortise(["convert", "p/s.scene.ron", "q/from p.scene.ron"]);
    assert!(convert().failure().contains("m.obj, which differs") && !sandbox.path("q/from p.scene.ron").exists());
    sandbox.lua("editor.open('q/s.scene.ron') editor.run('assets.move', 'assets/m.obj', 'assets/rock.obj')").ok();
    convert().ok();
    assert_eq!([whole(&sandbox, "q/from p.scene.ron"), whole(&sandbox, "q/s.scene.ron")], [1, 2]);

    write_model(&sandbox, "p/assets");
    sandbox.lua("editor.open('p/s.scene.ron') editor.import('p/assets/models/sign.obj') editor.save() editor.run('assets.move', 'assets/maps/red.png', 'tex.png')").ok();
    sandbox.mortise(["convert", "p/s.scene.ron", "o/s.scene.ron"]).ok();
    assert_eq!(whole(&sandbox, "o/s.scene.ron"), 3);
}

#[test]
fn no_save_or_export_replaces_a_file_of_another_kind_or_export() {
    let sandbox = Sandbox::default();
    sandbox.mortise(["new", "p"]).ok();
    let files = [
        ("a.obj", TRIANGLE),
        ("b.obj", SQUARE),
        ("p/assets/a.material.ron", "(format: 1)"),
        ("p/project.ron", "(name: \"P\")"),
    ];
    for (name, text) in files {
        sandbox.write(name, text);
        assert!(sandbox.lua(&format!("editor.save('{name}')")).failure().contains("is not a scene"));
        assert_eq!(sandbox.read(name), text);
    }
    let exports = [("a.obj", "tree.v1.gltf", 1), ("b.obj", "tree v1.gltf", 2), ("b.obj", "tree_v1.gltf", 2)];
    exports.iter().for_each(|(model, name, _)| drop(sandbox.mortise(["convert", model, name]).ok()));
    assert_eq!(exports.map(|(_, name, _)| whole(&sandbox, name)), exports.map(|(.., triangles)| triangles));
}
