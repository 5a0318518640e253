//! Skins, morph targets and clips, on their way into the editor and out again.

use crate::gltf_building::*;
use crate::reading::*;
use mortise_tests::{Sandbox, vec3};
use serde_json::{Value, json};

const CUBIC: [f32; 18] = [0., 0., 0., 1., 1., 1., 0., 0., 0., 0., 0., 0., 2., 2., 2., 0., 0., 0.];

/// A triangle whose last corner follows the bone `Hand`, which is 1 m above where it was bound. Half of a morph target
/// moves its second corner by 1 m. The mesh and the first clip are both called `Walk`.
fn hero() -> Value {
    let mut gltf = json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }] });
    let attributes = json!({
        "POSITION": floats(&mut gltf, 3, &[0., 0., 0., 1., 0., 0., 0., 1., 0.]),
        "JOINTS_0": accessor(&mut gltf, &[0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0], 5121, "VEC4", 3),
        "WEIGHTS_0": floats(&mut gltf, 4, &[1., 0., 0., 0.].repeat(3)),
    });
    let targets = json!([{ "POSITION": floats(&mut gltf, 3, &[0., 0., 0., 2., 0., 0., 0., 0., 0.]) }]);
    let primitives = json!([{ "attributes": attributes, "targets": targets }]);
    gltf["meshes"] =
        json!([{ "name": "Walk", "primitives": primitives, "weights": [0.5], "extras": { "targetNames": ["Wide"] } }]);
    gltf["nodes"] = json!([
        { "name": "Rig", "children": [1, 2] },
        { "name": "Body", "mesh": 0, "skin": 0, "translation": [50, 0, 0] },
        { "name": "Hip", "children": [3] },
        { "name": "Hand", "translation": [0, 2, 0] },
    ]);
    let matrix = |y: f32| [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., y, 0., 1.];
    let matrices = floats(&mut gltf, 16, &[matrix(0.), matrix(-1.)].concat());
    gltf["skins"] = json!([{ "joints": [2, 3], "inverseBindMatrices": matrices }]);
    let times = floats(&mut gltf, 1, &[0., 2.]);
    for (name, node, path, interpolation, width, values) in [
        ("Walk", 3, "translation", "LINEAR", 3, &[0., 2., 0., 0., 3., 0.][..]),
        ("Smile", 1, "weights", "STEP", 1, &[0., 1.]),
        ("Grow", 2, "scale", "CUBICSPLINE", 3, &CUBIC),
    ] {
        let sampler =
            json!({ "input": times, "output": floats(&mut gltf, width, values), "interpolation": interpolation });
        let channel = json!({ "sampler": 0, "target": { "node": node, "path": path } });
        push(&mut gltf, "animations", json!({ "name": name, "samplers": [sampler], "channels": [channel] }));
    }
    gltf
}

fn sandbox_with(gltf: &Value) -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.write("hero.gltf", gltf.to_string());
    sandbox
}

/// Each animation's name, with the nodes that it moves.
fn moved(gltf: &Value) -> Value {
    let nodes = |animation: &Value| -> Value {
        animation["channels"].as_array().unwrap().iter().map(|channel| channel["target"]["node"].clone()).collect()
    };
    gltf["animations"].as_array().unwrap().iter().map(|one| json!([one["name"], nodes(one)])).collect()
}

fn exported(sandbox: &Sandbox, script: &str) -> Value {
    sandbox.lua(&format!("{script}\neditor.export('out.gltf')")).ok();
    serde_json::from_str(&sandbox.read("out.gltf")).unwrap()
}

#[test]
fn an_import_has_a_skin_a_morph_and_an_animator() {
    let script = r#"local root, body = editor.import("hero.gltf"), scene.find("Body")
        print(root:get("Animator").clip:match('#.*'), body:get("Morph").weights[1], body:get("Skin").joints[2].name)
        print(scene.find("Hand"):get("AnimationTarget").name, scene.find("Rig"):has("AnimationTarget"))"#;
    assert_eq!(sandbox_with(&hero()).lua(script).ok(), "#Walk\t0.5\tHand\nHand\tfalse\n");
}

#[test]
fn skins_morphs_and_clips_survive_a_glb() {
    let sandbox = sandbox_with(&hero());
    assert_eq!(convert(&sandbox, "hero.gltf", "between.glb"), "");
    let gltf = as_gltf(&sandbox, "between.glb");
    assert_eq!(moved(&gltf), json!([["Walk", [3]], ["Smile", [1]], ["Grow", [2]]]));
    let samplers = [0, 1, 2].map(|clip| &gltf["animations"][clip]["samplers"][0]);
    assert_eq!(samplers.map(|sampler| &sampler["interpolation"]), ["LINEAR", "STEP", "CUBICSPLINE"]);
    let read = |index| read(&sandbox, &gltf, index);
    assert_near(&json!([read(&samplers[0]["input"]), read(&samplers[1]["output"])]), &[0., 2., 0., 1.]);
    assert_near(&read(&samplers[2]["output"]), &CUBIC.map(f64::from));
    assert_eq!((&gltf["nodes"][1]["weights"], &gltf["skins"][0]["joints"]), (&json!([0.5]), &json!([2, 3])));
    assert_near(&read(&gltf["skins"][0]["inverseBindMatrices"])[29], &[-1.]);
    let mesh = &gltf["meshes"][0];
    assert_eq!(mesh["extras"]["targetNames"], json!(["Wide"]));
    assert_near(&read(&mesh["primitives"][0]["targets"][0]["POSITION"])[3], &[2.]);
    assert_near(&read(&mesh["primitives"][0]["attributes"]["JOINTS_0"])[8], &[1.]);
}

#[test]
fn two_instances_each_keep_their_bones_and_their_clip() {
    let sandbox = sandbox_with(&hero());
    let both =
        r#"editor.import("hero.gltf") local second = editor.import("hero.gltf") scene.find("Hand").name = "Paw""#;
    let gltf = exported(&sandbox, both);
    assert_eq!(moved(&gltf), json!([["Walk", [4, 9]], ["Smile", [2, 7]], ["Grow", [3, 8]]]));
    assert_eq!(json!([gltf["skins"][0]["joints"], gltf["skins"][1]["joints"]]), json!([[3, 4], [8, 9]]));

    let grow = r#"second:set("Animator", { clip = (second:get("Animator").clip:gsub("Walk", "Grow")) })"#;
    assert_eq!(moved(&exported(&sandbox, &format!("{both} {grow}")))[0], json!(["Scene", [4, 8]]));
    convert(&sandbox, "out.gltf", "again.glb");
    // The file has two roots, so it gets a new one for its animator.
    assert_eq!(moved(&as_gltf(&sandbox, "again.glb"))[0], json!(["Scene", [5, 9]]));
}

#[test]
fn nodes_of_one_name_get_targets_that_do_not_depend_on_their_order() {
    for children in [[1, 2], [2, 1]] {
        let mut gltf = hero();
        (gltf["nodes"][0]["children"], gltf["nodes"][1]["name"]) = (json!(children), json!("Hand"));
        let script = r#"editor.import("hero.gltf") print(scene.with("Skin")[1]:get("AnimationTarget").name,
            scene.with("Skin")[1]:get("Skin").joints[2]:get("AnimationTarget").name)"#;
        assert_eq!(sandbox_with(&gltf).lua(script).ok(), "Rig/Hand\tHip/Hand\n");
    }
}

#[test]
fn a_file_of_clips_alone_moves_another_model() {
    let mut clips = hero();
    (clips["meshes"], clips["skins"], clips["nodes"][1]) = (Value::Null, Value::Null, json!({ "name": "Body" }));
    clips["animations"][0]["name"] = json!("Wave");
    let sandbox = sandbox_with(&hero());
    sandbox.write("moves.gltf", clips.to_string());
    let script = r#"local moves = editor.import("moves.gltf")
        editor.import("hero.gltf"):set("Animator", { clip = moves:get("Animator").clip })
        moves:destroy()"#;
    assert_eq!(moved(&exported(&sandbox, script)), json!([["Wave", [4]], ["Smile", [2]], ["Grow", [3]]]));
}

#[test]
fn a_project_knows_a_clip_again_after_it_is_renamed() {
    let (sandbox, mut gltf) = (Sandbox::default(), hero());
    gltf["meshes"][0]["name"] = json!("Body");
    sandbox.mortise(["new", "game"]).ok();
    let run = |gltf: &Value, script: &str| {
        sandbox.write("game/assets/hero.gltf", gltf.to_string());
        sandbox.write("steps.lua", script);
        sandbox.mortise(["run", "steps.lua", "--project", "game"]).ok();
    };
    run(&gltf, r#"editor.import("game/assets/hero.gltf") editor.save("game/scenes/hero.scene.ron")"#);
    gltf["animations"][0]["name"] = json!("Stroll");
    gltf["animations"].as_array_mut().unwrap().reverse();
    run(&gltf, r#"editor.open("game/scenes/hero.scene.ron") editor.export("out.gltf")"#);
    let names = moved(&serde_json::from_str(&sandbox.read("out.gltf")).unwrap());
    assert_eq!([0, 1, 2].map(|clip| &names[clip][0]), ["Stroll", "Grow", "Smile"]);
}

#[test]
fn the_four_strongest_joints_are_kept() {
    let mut gltf = hero();
    let joints = accessor(&mut gltf, &[1, 0, 0, 0].repeat(3), 5121, "VEC4", 3);
    let [first, second] = [[0.1, 0.2, 0.1, 0.05], [0.4, 0., 0., 0.]].map(|set| floats(&mut gltf, 4, &set.repeat(3)));
    for (name, index) in [("WEIGHTS_0", first), ("JOINTS_1", joints), ("WEIGHTS_1", second)] {
        gltf["meshes"][0]["primitives"][0]["attributes"][name] = json!(index);
    }
    let sandbox = sandbox_with(&gltf);
    assert!(info(&sandbox, "hero.gltf").1.contains("all but the four strongest are left out"));
    let gltf = as_gltf(&sandbox, "hero.gltf");
    let attributes = &gltf["meshes"][0]["primitives"][0]["attributes"];
    assert_near(&read(&sandbox, &gltf, &attributes["WEIGHTS_0"]), &[0.5, 0.25, 0.125, 0.125].repeat(3));
    assert_eq!(read(&sandbox, &gltf, &attributes["JOINTS_0"])[0], 1);
}

#[test]
fn an_obj_has_the_present_shape_and_names_what_it_lacks() {
    let sandbox = sandbox_with(&hero());
    let warnings = convert(&sandbox, "hero.gltf", "out.obj");
    assert!(["skins", "clips", "Animator"].iter().all(|name| warnings.contains(name)), "{warnings}");
    assert_eq!(triangles(&sandbox.read("out.obj")), [[vec3(0., 0., 0.), vec3(2., 0., 0.), vec3(0., 2., 0.)]]);
}

#[test]
fn a_skinned_selection_keeps_its_shape_without_its_bones() {
    let sandbox = sandbox_with(&hero());
    let script = r#"editor.import("hero.gltf") editor.select({ scene.find("Body") })
        editor.run("assets.export_selection", "body.glb")"#;
    assert!(sandbox.lua(script).stderr.contains("some bones are left out"));
    convert(&sandbox, "body.glb", "out.obj");
    assert_eq!(triangles(&sandbox.read("out.obj"))[0][2], vec3(0., 2., 0.));
}

#[test]
fn a_broken_skin_or_clip_is_named() {
    let changed = |pointer: &str, value: Value| {
        let mut gltf = hero();
        *gltf.pointer_mut(pointer).unwrap() = value;
        gltf
    };
    for (pointer, value, cause) in [
        ("/skins/0/joints", json!([2]), "meshes[0] has a joint out of range: it names joint 1 of 1"),
        ("/skins/0/joints", json!([2, 3, 0]), "inverseBindMatrices needs a finite matrix for each of the 3 joints"),
        ("/animations/0/channels/0/target/node", json!(9), "animations[0].channels[0].target.node is out of range"),
        ("/animations/0/samplers/0/interpolation", json!("BOUNCY"), "must be STEP, LINEAR or CUBICSPLINE"),
        ("/accessors/5/count", json!(200_000_000), "keys in its clips"),
    ] {
        refused("bad.gltf", changed(pointer, value).to_string(), cause);
    }
    let sandbox = sandbox_with(&changed("/animations/2/samplers/0/interpolation", json!("STEP")));
    assert!(info(&sandbox, "hero.gltf").1.contains("animations[2].channels[0] is left out of the clip \"Grow\""));
}
