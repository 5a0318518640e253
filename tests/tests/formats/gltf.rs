//! glTF's many ways to say one thing, and files that break its rules.

use crate::gltf_building::data_uri;
use crate::reading::*;
use mortise_tests::{Sandbox, Vec3, vec3};
use serde_json::{Value, json};

/// A unit square as a strip of interleaved, quantised positions. Then come two sparse bytes: the
/// index 3, and the position (1, 2, 0).
const BUFFER: [u8; 36] =
    [0, 0, 0, 9, 9, 9, 9, 9, 1, 0, 0, 9, 9, 9, 9, 9, 0, 1, 0, 9, 9, 9, 9, 9, 1, 1, 0, 9, 9, 9, 9, 9, 3, 1, 2, 0];

fn square() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "extensionsRequired": ["KHR_mesh_quantization"],
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "Square", "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5120, "count": 4, "type": "VEC3" },
            { "bufferView": 1, "componentType": 5121, "count": 3, "type": "SCALAR" },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": 32, "byteStride": 8 },
            { "buffer": 0, "byteOffset": 32, "byteLength": 4 },
        ],
        "buffers": [{ "byteLength": 36, "uri": data_uri(&BUFFER) }],
    })
}

/// The square with other values at some JSON pointers.
fn changed(changes: &[(&str, Value)]) -> String {
    let mut gltf = square();
    for (pointer, value) in changes {
        let (owner, key) = pointer.rsplit_once('/').unwrap();
        gltf.pointer_mut(owner).unwrap()[key] = value.clone();
    }
    gltf.to_string()
}

fn sandbox_with(changes: &[(&str, Value)]) -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.write("in.gltf", changed(changes));
    sandbox
}

fn sparse() -> Value {
    let indices = json!({ "bufferView": 1, "componentType": 5121 });
    json!({ "count": 1, "indices": indices, "values": { "bufferView": 1, "byteOffset": 1 } })
}

#[test]
fn strips_fans_and_sparse_accessors_give_their_triangles() {
    let faces = |changes: &[(&str, Value)]| {
        let sandbox = sandbox_with(changes);
        convert(&sandbox, "in.gltf", "out.obj");
        triangles(&sandbox.read("out.obj")).into_iter().map(facing).collect::<Vec<Vec3>>()
    };
    let half = vec3(0.0, 0.0, 0.5);
    assert_eq!(faces(&[]), [half, half]);
    assert_eq!(faces(&[("/meshes/0/primitives/0/mode", json!(6))]), [half, -half]);
    assert_eq!(faces(&[("/accessors/0/sparse", sparse())]), [half, Vec3::Z]);
    let normalised = faces(&[("/accessors/0/normalized", json!(true)), ("/nodes/0/scale", json!([127, 127, 127]))]);
    assert!(normalised[0].abs_diff_eq(half, 1e-4));
}

#[test]
fn the_default_scene_keeps_its_hierarchy_and_poses() {
    let quarter_turn = [0.0, 0.5_f64.sqrt(), 0.0, 0.5_f64.sqrt()];
    let nodes = json!([
        { "mesh": 0 },
        { "name": "Child", "mesh": 0, "matrix": [-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 5, 0, 1] },
        { "name": "Parent", "children": [1], "rotation": quarter_turn, "translation": [10, 0, 0] },
    ]);
    let scenes = json!([{ "nodes": [0] }, { "nodes": [2] }]);
    let sandbox = sandbox_with(&[("/nodes", nodes), ("/scenes", scenes), ("/scene", json!(1))]);
    let (info, _) = info(&sandbox, "in.gltf");
    assert_eq!(info["entities"], 2);
    assert_near(&json!([info["bounds"]["min"], info["bounds"]["max"]]), &[10.0, 5.0, 0.0, 10.0, 6.0, 2.0]);
    let gltf = as_gltf(&sandbox, "in.gltf");
    assert_eq!((&gltf["nodes"][0]["children"], &gltf["nodes"][1]["name"]), (&json!([1]), &json!("Child")));
}

#[test]
fn materials_and_their_images_survive_a_glb() {
    let transform = json!({ "KHR_texture_transform": { "offset": [0.5, 0.25], "rotation": 1.0, "scale": [2, 3] } });
    let surface =
        json!({ "baseColorFactor": [0.2, 0.4, 0.6, 0.8], "baseColorTexture": { "index": 0, "extensions": transform } });
    let material = json!({
        "name": "Leaf", "pbrMetallicRoughness": surface, "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
        "normalTexture": { "index": 1, "scale": 0.5, "extensions": transform },
    });
    let sandbox = sandbox_with(&[
        ("/materials", json!([material])),
        ("/meshes/0/primitives/0/material", json!(0)),
        ("/textures", json!([{ "source": 0, "sampler": 0 }, { "source": 1, "sampler": 0 }])),
        ("/samplers", json!([{ "wrapS": 33648, "magFilter": 9728 }])),
        ("/images", json!([{ "uri": data_uri(&png([1, 2, 3])) }, { "uri": "n%C3%B6rmal%20map.png" }])),
    ]);
    sandbox.write("nörmal map.png", png([4, 5, 6]));
    assert_eq!(convert(&sandbox, "in.gltf", "between.glb"), "");
    let gltf = as_gltf(&sandbox, "between.glb");
    let material = &gltf["materials"][0];
    assert_eq!(
        json!([material["name"], material["alphaMode"], material["doubleSided"]]),
        json!(["Leaf", "MASK", true])
    );
    assert_near(&json!([material["alphaCutoff"], material["normalTexture"]["scale"]]), &[0.25, 0.5]);
    assert_near(&material["pbrMetallicRoughness"]["baseColorFactor"], &[0.2, 0.4, 0.6, 0.8]);
    let placed = &material["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]["KHR_texture_transform"];
    assert_near(&json!([placed["offset"], placed["rotation"], placed["scale"]]), &[0.5, 0.25, 1.0, 2.0, 3.0]);
    assert_near(&json!([gltf["samplers"][0]["wrapS"], gltf["samplers"][0]["magFilter"]]), &[33648.0, 9728.0]);
    assert_eq!(color_of(&sandbox, gltf["images"][0]["uri"].as_str().unwrap()), [1, 2, 3]);
    assert!(gltf["images"][1].is_object() && gltf["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"].is_u64());
}

#[test]
fn cameras_and_lights_come_back_as_they_were() {
    let sandbox = Sandbox::default();
    let script = r#"
        scene.spawn("Map"):add("Camera", { projection = "Orthographic", size = 7, primary = false })
        scene.spawn("Eye"):add("Camera", { fov = 35, near = 0.5, far = 50 })
        scene.spawn("Torch"):add("Light", { kind = "Spot", intensity = 500, range = 12, angle = 30 })
        editor.export("out.glb")
        for _, root in ipairs(scene.roots()) do root:destroy() end
        editor.import("out.glb")
        local map, eye, torch = scene.find("Map"):get("Camera"), scene.find("Eye"):get("Camera"), scene.find("Torch"):get("Light")
        print(string.format("%s %.2f %s", map.projection, map.size, map.primary))
        print(string.format("%.2f %.2f %.2f %s", eye.fov, eye.near, eye.far, eye.primary))
        print(string.format("%s %.2f %.2f %.2f", torch.kind, torch.intensity, torch.range, torch.angle))
    "#;
    assert_eq!(sandbox.lua(script).ok(), "Orthographic 7.00 false\n35.00 0.50 50.00 true\nSpot 500.00 12.00 30.00\n");
}

#[test]
fn a_sun_in_physical_units_is_exposed_like_any_other() {
    for lux in [std::f64::consts::PI, 683.0 * std::f64::consts::PI] {
        let sandbox = sandbox_with(&[
            (
                "/extensions",
                json!({ "KHR_lights_punctual": { "lights": [{ "type": "directional", "intensity": lux }] } }),
            ),
            ("/nodes/0/extensions", json!({ "KHR_lights_punctual": { "light": 0 } })),
        ]);
        let script =
            r#"editor.import("in.gltf") print(("%.3f"):format(scene.with("Light")[1]:get("Light").intensity))"#;
        assert_eq!(sandbox.lua(script).ok(), "1.000\n");
    }
}

#[test]
fn what_is_missing_or_left_out_is_said_once_and_the_geometry_loads() {
    let maps = json!({ "emissiveTexture": { "index": 0 }, "normalTexture": { "index": 1 } });
    let sandbox = sandbox_with(&[
        ("/animations", json!([{ "name": "Idle" }])),
        ("/meshes/0/primitives/0/attributes/COLOR_1", json!(0)),
        ("/samplers", json!([{ "wrapS": 33071 }])),
        ("/extensionsUsed", json!(["KHR_materials_sheen"])),
        ("/materials", json!([maps, maps])),
        ("/textures", json!([{ "source": 0, "sampler": 0 }, { "source": 1 }])),
        ("/images", json!([{ "uri": "gone.png" }, { "name": "Torn", "uri": "data:image/png;base64,AAAA" }])),
    ]);
    let (info, warnings) = info(&sandbox, "in.gltf");
    assert_eq!(info["triangles"], 2);
    for cause in ["Idle", "COLOR_1", "different samplers", "KHR_materials_sheen", "gone.png", "Torn"] {
        assert_eq!(warnings.matches(cause).count(), 1, "{cause}: {warnings}");
    }
}

#[test]
fn a_broken_rule_is_an_error_that_names_it() {
    let no_data = json!([{ "componentType": 5126, "count": 30_000_000_u32, "type": "VEC3" }]);
    for (pointer, value, cause) in [
        ("/extensionsRequired", json!(["EXT_mesh_gpu_instancing"]), "EXT_mesh_gpu_instancing"),
        ("/asset/version", json!("1.0"), "glTF 1.0"),
        ("/scene", json!(1), "scene is out of range"),
        ("/nodes/0/mesh", json!(7), "nodes[0].mesh is out of range"),
        ("/nodes/0/mesh", json!(-1), "nodes[0].mesh must be a whole number"),
        ("/nodes/0/scale", json!([1e300, 1, 1]), "nodes[0].scale[0] must be a finite number"),
        ("/nodes", json!([{ "children": [1] }, { "children": [0] }]), "cycle"),
        ("/nodes", json!([{ "children": [1, 1] }, {}]), "nodes[1] is a child twice"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "POSITION is out of range"),
        ("/meshes/0/primitives/0/material", json!(0), "material is out of range"),
        ("/accessors/0/count", json!(5), "accessors[0] is out of range"),
        ("/accessors", no_data, "no data"),
        ("/bufferViews/0/byteOffset", json!(8), "bufferViews[0] is out of range"),
        ("/buffers/0/uri", json!("gone.bin"), "gone.bin is missing"),
        ("/buffers/0/uri", json!("data:;base64,!"), "buffers[0].uri is corrupt"),
    ] {
        refused("bad.gltf", changed(&[(pointer, value)]), cause);
    }
    let three = ("/accessors/0/count", json!(3));
    refused("bad.gltf", changed(&[three.clone(), ("/meshes/0/primitives/0/indices", json!(1))]), "vertex 3 of 3");
    refused("bad.gltf", changed(&[three, ("/accessors/0/sparse", sparse())]), "element 3 of 3");
    refused("bad.gltf", &changed(&[])[..90], "corrupt");
    let chain: Value = (1..=10_001).map(|child| json!({ "children": [child] })).chain([json!({})]).collect();
    refused("bad.gltf", changed(&[("/nodes", chain)]), "bad.gltf: \"Node 10000\" lies more than 10000 deep");
}

#[test]
fn damaged_files_change_nothing_and_leave_the_importer_working() {
    let sandbox = sandbox_with(&[]);
    convert(&sandbox, "in.gltf", "whole.glb");
    let whole = std::fs::read(sandbox.path("whole.glb")).unwrap();
    let cut = (0..whole.len()).step_by(11).map(|length| whole[..length].to_vec());
    let digits = (0..whole.len()).filter(|at| *at < 20 || whole[*at].is_ascii_digit());
    let files: Vec<_> = cut.chain(digits.map(|at| [&whole[..at], b"9", &whole[at + 1..]].concat())).collect();
    files.iter().enumerate().for_each(|(number, file)| _ = sandbox.write(&format!("{}.glb", number + 1), file));
    let outcome = sandbox.lua(&format!(
        r#"for number = 1, {} do
            local ok, root = pcall(editor.import, number .. ".glb")
            if ok then root:destroy() end
            assert(scene.count() == 0)
        end
        editor.import("whole.glb")
        print(#scene.with("MeshRenderer"))"#,
        files.len()
    ));
    assert!(!outcome.stderr.contains("panic"), "{}", outcome.stderr);
    assert_eq!(outcome.ok(), "1\n");
}

#[test]
fn a_later_minor_version_is_read_unless_it_says_that_it_cannot_be() {
    let uri = json!(data_uri(&BUFFER).replace("data:", "DATA:"));
    let sandbox =
        sandbox_with(&[("/asset", json!({ "version": "2.1", "minVersion": "2.0" })), ("/buffers/0/uri", uri)]);
    assert_eq!(info(&sandbox, "in.gltf").0["triangles"], 2);
    refused("in.gltf", changed(&[("/asset/minVersion", json!("2.1"))]), "needs a reader of glTF 2.1");
}

#[test]
fn a_small_file_that_describes_a_vast_model_is_refused() {
    let meshes = vec![serde_json::json!({"primitives": [{"attributes": {"POSITION": 0}}]}); 101];
    let accessors = [serde_json::json!({"count": 1_000_000, "type": "VEC3", "componentType": 5126})];
    let vast = serde_json::json!({"asset": {"version": "2.0"}, "meshes": meshes, "accessors": accessors});
    refused("vast.gltf", vast.to_string(), "it has 101000000 vertices, and a model can have 100000000 at most");
}

#[test]
fn cameras_keep_an_endless_view_and_a_stated_aspect() {
    let cameras = json!([
        { "type": "perspective", "perspective": { "yfov": 0.5, "znear": 1 } },
        { "type": "orthographic", "orthographic": { "xmag": 4, "ymag": 2, "znear": 1, "zfar": 9 } },
    ]);
    let nodes = json!([{ "name": "Eye", "camera": 0, "children": [1] }, { "name": "Map", "camera": 1 }]);
    let sandbox = sandbox_with(&[("/cameras", cameras), ("/nodes", nodes)]);
    let script = r#"editor.import("in.gltf") local map = scene.find("Map"):get("Camera")
        print(scene.find("Eye"):get("Camera").far > 1e11, map.fixed_aspect, map.aspect == 2)"#;
    assert_eq!(sandbox.lua(script).ok(), "true\ttrue\ttrue\n");
    assert_eq!(as_gltf(&sandbox, "in.gltf")["cameras"][0]["perspective"].get("zfar"), None);
}

#[test]
fn a_spot_keeps_its_cones_and_a_light_outside_the_scene_does_not_dim_it() {
    let spot = json!({ "type": "spot", "intensity": 3, "spot": { "innerConeAngle": 0.1, "outerConeAngle": 0.5 } });
    let sandbox = sandbox_with(&[
        ("/extensions", json!({ "KHR_lights_punctual": { "lights": [spot, { "type": "point", "intensity": 400 }] } })),
        ("/nodes/0/extensions", json!({ "KHR_lights_punctual": { "light": 0 } })),
    ]);
    let light = &as_gltf(&sandbox, "in.gltf")["extensions"]["KHR_lights_punctual"]["lights"][0];
    assert_near(
        &json!([light["intensity"], light["spot"]["innerConeAngle"], light["spot"]["outerConeAngle"]]),
        &[3.0, 0.1, 0.5],
    );
}
