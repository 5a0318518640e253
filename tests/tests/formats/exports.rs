//! What both exporters make of a scene that was built in the editor.

use crate::reading::*;
use mortise_tests::{Sandbox, Setup, fields, vec3};
use serde_json::{Value, json};

const EXPORT: &str = r#"for _, ending in ipairs { "obj", "gltf", "glb" } do editor.export("out." .. ending) end"#;

fn exported(script: &str) -> (Sandbox, Value) {
    let sandbox = Sandbox::default();
    sandbox.lua(&format!("{script}\n{EXPORT}")).ok();
    let gltf = serde_json::from_str(&sandbox.read("out.gltf")).unwrap();
    (sandbox, gltf)
}

#[test]
fn a_mirrored_child_is_written_where_it_is_and_facing_out() {
    let (sandbox, _) = exported(
        r#"local parent = scene.spawn("Parent")
        parent:set("Transform", { position = { 10, 0, 0 }, scale = { -2, 1, 1 } })
        local child = scene.spawn("Child", parent)
        child:set("Transform", { rotation = { 0, 0, 45 } })
        child:add("MeshRenderer", { mesh = "builtin:cube" })"#,
    );
    let half = 0.5_f64.sqrt();
    for file in ["out.obj", "out.gltf", "out.glb"] {
        assert_near(&info(&sandbox, file).0["bounds"]["max"], &[10.0 + 2.0 * half, half, 0.5]);
    }
    let obj = sandbox.read("out.obj");
    let normals = vectors(&obj, "vn");
    for triangle in triangles(&obj) {
        assert!(facing(triangle).dot(triangle[0] - vec3(10.0, 0.0, 0.0)) > 0.0);
        assert!(normals.iter().any(|normal| normal.abs_diff_eq(facing(triangle).normalize(), 1e-4)));
    }
}

#[test]
fn shared_meshes_stay_shared_and_tints_become_materials() {
    let (sandbox, gltf) = exported(
        r#"for _, color in ipairs { { 1, 1, 1, 1 }, { 1, 1, 1, 1 }, { 1, 0, 0, 0.5 } } do
            scene.spawn("Box"):add("MeshRenderer", { mesh = "builtin:cube", color = color })
        end"#,
    );
    assert_eq!(json!([0, 1, 2].map(|node| &gltf["nodes"][node]["mesh"])), json!([0, 0, 1]));
    let [plain, red] = [0, 1].map(|mesh| &gltf["meshes"][mesh]["primitives"][0]);
    assert_eq!((&plain["attributes"], &plain["indices"]), (&red["attributes"], &red["indices"]));
    assert_near(&gltf["materials"][1]["pbrMetallicRoughness"]["baseColorFactor"], &[1.0, 0.0, 0.0, 0.5]);
    assert_eq!(gltf["materials"][1]["alphaMode"], "BLEND");
    let library = sandbox.read("out.mtl");
    assert!(library.contains("newmtl Default_2\nKd 1.000000 0.000000 0.000000") && library.contains("\nd 0.5\n"));
}

#[test]
fn hidden_and_generated_meshes_are_exported() {
    let editor = Setup::default().headless();
    let [hidden, generated] = ["Hidden", "Generated"].map(|name| editor.spawn(name, None));
    editor.add(hidden, "MeshRenderer", fields!());
    editor.edit(|document| document.set_active(hidden, false));
    let positions = vec![vec3(0.0, 0.0, 0.0), vec3(9.0, 0.0, 0.0), vec3(0.0, 9.0, 0.0)];
    editor.add(generated, "GeneratedMesh", fields!(positions: positions, indices: vec![0_u32, 1, 2]));
    for file in ["out.obj", "out.glb"] {
        editor.lua(&format!("editor.export([[{}]])", editor.sandbox.path(file).display()));
        assert_eq!(info(&editor.sandbox, file).0["triangles"], 13);
    }
}

#[test]
fn a_missing_mesh_is_skipped_and_an_empty_export_opens() {
    let sandbox = Sandbox::default();
    let outcome =
        sandbox.lua(&format!(r#"scene.spawn("Lost"):add("MeshRenderer", {{ mesh = "gone.obj#Mesh" }}) {EXPORT}"#));
    assert!(outcome.stderr.contains("gone.obj#Mesh is missing"), "{}", outcome.stderr);
    outcome.ok();
    assert!(!sandbox.read("out.gltf").contains("[]"));
    for file in ["out.obj", "out.gltf", "out.glb"] {
        assert_eq!(info(&sandbox, file).0["triangles"], 0);
    }
}

#[test]
fn no_name_breaks_a_file_or_places_one_elsewhere() {
    let name = "../../up\nv 99 99 99\r\nf 1 2 -1\nmtllib /x \"#\u{2028}\\";
    let sandbox = Sandbox::default();
    sandbox.write("t.png", png([9, 9, 9]));
    sandbox.write("m.mtl", "newmtl a\nmap_Kd t.png\n");
    sandbox.write("in.obj", format!("mtllib m.mtl\n{TRIANGLE}usemtl a\nf 1 2 3\n"));
    let mut gltf = as_gltf(&sandbox, "in.obj");
    let image = std::fs::read(sandbox.path("t.png")).unwrap();
    gltf["images"][0]["uri"] =
        format!("data:,{}", image.iter().map(|byte| format!("%{byte:02x}")).collect::<String>()).into();
    ["nodes", "meshes", "materials", "images"].iter().for_each(|list| gltf[list][0]["name"] = name.into());
    sandbox.write("named.gltf", gltf.to_string());

    let files = |folder: &str| sandbox.path(folder).read_dir().unwrap().count();
    std::fs::create_dir_all(sandbox.path("a/b/c")).unwrap();
    for file in ["a/b/c/é #1.obj", "a/b/c/é #1.gltf", "a/b/c/é #1.glb"] {
        convert(&sandbox, "named.gltf", file);
        let (info, warnings) = info(&sandbox, file);
        assert_eq!((&info["entities"], &info["triangles"], warnings.as_str()), (&json!(1), &json!(1), ""));
        assert_near(&info["bounds"]["max"], &[1.0, 1.0, 0.0]);
    }
    assert_eq!([files("a"), files("a/b"), files("a/b/c")], [1, 1, 6]);
    assert_eq!(as_gltf(&sandbox, "a/b/c/é #1.glb")["nodes"][0]["name"], name);
}

#[test]
fn a_selection_stays_where_it_is_without_its_ancestors() {
    let half = 0.5_f64.sqrt();
    // The second turn, under an uneven scale, is a shear.
    for (turn, reach) in [(90, [11.0, 0.5, 0.5]), (45, [10.0 + 2.0 * half, half, 0.5])] {
        let sandbox = Sandbox::default();
        let script = format!(
            r#"local parent = scene.spawn("Parent")
            parent:set("Transform", {{ position = {{ 10, 0, 0 }}, scale = {{ 2, 1, 1 }} }})
            parent:add("MeshRenderer", {{}})
            local child = scene.spawn("Child", parent)
            child:set("Transform", {{ rotation = {{ 0, 0, {turn} }} }})
            child:add("MeshRenderer", {{}})
            editor.select({{ child }})
            editor.run("assets.export_selection", "out.obj")
            editor.run("assets.export_selection", "out.glb")"#
        );
        sandbox.lua(&script).ok();
        for file in ["out.obj", "out.glb"] {
            let (info, _) = info(&sandbox, file);
            assert_eq!(info["triangles"], 12);
            assert_near(&info["bounds"]["max"], &reach);
        }
    }
}

#[test]
fn a_mesh_without_a_material_keeps_its_back() {
    let (_, gltf) = exported(r#"scene.spawn("Wall"):add("MeshRenderer", { mesh = "builtin:quad" })"#);
    assert_eq!(gltf["materials"][0]["doubleSided"], true);
}

#[test]
fn an_export_names_what_it_leaves_out() {
    let sandbox = Sandbox::default();
    sandbox.write("screen.target.ron", "()");
    sandbox.write("glow.wgsl", "");
    sandbox.write("tv.material.ron", r#"(texture: "screen.target.ron", shader: "glow.wgsl")"#);
    for (file, own) in [("out.glb", "switched off"), ("out.obj", "Environment")] {
        let outcome = sandbox.lua(&format!(
            r#"scene.spawn("TV"):add("MeshRenderer", {{ materials = {{ "tv.material.ron" }} }})
            scene.spawn("World"):add("Environment")
            scene.spawn("Lamp"):add("Light").active = false
            editor.export("{file}")"#
        ));
        for cause in ["the shader glow.wgsl", "screen.target.ron is left out of the export, since a camera", own] {
            assert!(outcome.stderr.contains(cause), "{cause}: {}", outcome.stderr);
        }
    }
}
