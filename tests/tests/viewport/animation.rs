//! Clips that move nodes, bones and morphs: in Play, in the preview, and in pictures.

use crate::bench::Bench;
use crate::studio::{Studio, brightness, hues};
use mortise_tests::{Outcome, Sandbox, Setup, TestEditor};
use serde_json::json;
use std::path::PathBuf;

/// Writes `assets/arm.gltf`: a one-metre square that faces +Z, bound to the node `Bone`, with a morph target that doubles
/// its width. Each clip lasts one second.
fn write_arm(sandbox: &Sandbox) {
    let (mut bytes, mut views, mut accessors) = (Vec::<u8>::new(), Vec::new(), Vec::new());
    let mut add = |kind: &str, width: usize, numbers: &[f32]| {
        views.push(json!({ "buffer": 0, "byteOffset": bytes.len(), "byteLength": numbers.len() * 4 }));
        bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        accessors.push(json!({ "bufferView": views.len() - 1, "componentType": 5126, "type": kind, "count": numbers.len() / width }));
        accessors.len() - 1
    };
    let corners = [-0.5, -0.5, 0.0, 0.5, -0.5, 0.0, -0.5, 0.5, 0.0, 0.5, 0.5, 0.0];
    let widened =
        Vec::from_iter(corners.iter().enumerate().map(|(at, number)| if at % 3 == 0 { *number } else { 0.0 }));
    let (positions, target) = (add("VEC3", 3, &corners), add("VEC3", 3, &widened));
    let (weights, times) = (add("VEC4", 4, &[1.0, 0.0, 0.0, 0.0].repeat(4)), add("SCALAR", 1, &[0.0, 1.0]));
    let right = add("VEC3", 3, &[0.0, 0.0, 0.0, 2.0, 0.0, 0.0]);
    let clips = [
        ("Slide", 1, "translation", "LINEAR", right),
        ("Jump", 1, "translation", "STEP", add("VEC3", 3, &[0.0, 4.0, 0.0, 0.0, 9.0, 0.0])),
        (
            "Ease",
            1,
            "translation",
            "CUBICSPLINE",
            add("VEC3", 3, &[[0.0; 3], [0.0; 3], [8.0, 0.0, 0.0], [0.0; 3], [2.0, 0.0, 0.0], [0.0; 3]].concat()),
        ),
        ("Turn", 1, "rotation", "LINEAR", add("VEC4", 4, &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -0.8660254, -0.5])),
        ("Widen", 0, "weights", "LINEAR", times),
    ];
    let clips = clips.map(|(name, node, path, interpolation, output)| {
        json!({ "name": name, "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }],
                "samplers": [{ "input": times, "output": output, "interpolation": interpolation }] })
    });
    // Every vertex has joint 0.
    accessors.push(json!({ "bufferView": views.len(), "componentType": 5121, "type": "VEC4", "count": 4 }));
    views.push(json!({ "buffer": 0, "byteOffset": bytes.len(), "byteLength": 16 }));
    bytes.extend([0; 16]);
    let attributes = json!({ "POSITION": positions, "WEIGHTS_0": weights, "JOINTS_0": accessors.len() - 1 });
    let model = json!({
        "asset": { "version": "2.0" }, "buffers": [{ "uri": "arm.bin", "byteLength": bytes.len() }],
        "bufferViews": views, "accessors": accessors, "animations": clips, "skins": [{ "joints": [1] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0 } }],
        "meshes": [{ "primitives": [{ "mode": 5, "material": 0, "attributes": attributes, "targets": [{ "POSITION": target }] }] }],
        "nodes": [{ "name": "Body", "mesh": 0, "skin": 0, "translation": [7, 7, 7] }, { "name": "Bone" }],
    });
    sandbox.write("assets/arm.bin", bytes);
    sandbox.write("assets/arm.gltf", model.to_string());
}

const HELPERS: &str = "
    function update(count) for _ = 1, count do editor.step() end end
    function middle(entity) local box = entity:bounds() return (box.min + box.max) / 2 end
    function near(a, b) assert((a - b):length() < 1e-3, tostring(a) .. ' is not ' .. tostring(b)) end";

fn with_arm(editor: &TestEditor) {
    write_arm(&editor.sandbox);
    editor.sandbox.write("project.ron", r#"(format: 1, name: "Arm", start_scene: "a.scene.ron")"#);
    editor.sandbox.write("a.scene.ron", "(format: 1, entities: [])");
    editor.editor.projects.open(&editor.sandbox.path(""), None).unwrap();
    editor.lua(&format!("{HELPERS} arm = editor.import({:?})", editor.sandbox.path("assets/arm.gltf")));
    editor.lua("arm, body, bone = scene.find('arm'), scene.find('Body'), scene.find('Bone')");
}

#[test]
fn each_interpolation_moves_the_mesh_and_what_is_attached_to_its_bone() {
    let editor = Setup::default().headless();
    with_arm(&editor);
    editor.lua(
        "assert(arm:get('Animator').clip == 'assets/arm.gltf#Slide' and animation.clips(arm).Turn == 1)
        sword = scene.spawn('Sword', bone) sword.position = vec3(1, 0, 0) bone.name = 'Renamed'
        function at(clip, steps) editor.stop() arm:set('Animator', { clip = 'assets/arm.gltf#' .. clip }) editor.play() update(steps) end
        at('Slide', 15) near(middle(body), vec3(0.5, 0, 0))
        assert(scene.raycast(vec3(0.9, 0, 5), vec3(0, 0, -1)).entity == body and not scene.raycast(vec3(-0.4, 0, 5), vec3(0, 0, -1)))
        update(60) near(middle(body), vec3(0.5, 0, 0))
        at('Jump', 59) near(middle(body), vec3(0, 4, 0))
        at('Ease', 30) near(middle(body), vec3(2, 0, 0))
        at('Turn', 15) near(sword:world_position(), vec3(math.sqrt(0.75), 0.5, 0))
        at('Widen', 30) near(body:bounds().max, vec3(0.75, 0.5, 0))
        editor.stop() near(body:bounds().max, vec3(0.5, 0.5, 0))",
    );
    assert_eq!(editor.problems(), [""; 0]);
}

#[test]
fn a_new_clip_fades_in_through_a_reload_and_one_that_is_not_looped_ends() {
    let editor = Setup::default().headless();
    with_arm(&editor);
    editor.lua(
        "editor.play() update(15) animation.play(arm, 'Jump', 0.5) update(15) near(middle(body), vec3(0.5, 2, 0))",
    );
    editor.editor.plugins.reload("animation").unwrap();
    editor.lua(
        "update(16) near(middle(body), vec3(0, 4, 0))
        -- What the new clip leaves alone goes back to rest.
        animation.play(arm, 'Widen', 0.1) arm:set('Animator', { looped = false }) update(70)
        near(body:bounds().max, vec3(1, 0.5, 0)) assert(not arm:get('Animator').playing)
        arm:set('Animator', { clip = 'assets/arm.gltf#Slide', speed = -1, fade = 0 }) update(15)
        near(middle(body), vec3(1.5, 0, 0))
        local ran, message = pcall(animation.play, arm, 'Slied') assert(not ran and message:find('it has Slide, Jump'), message)",
    );
    assert_eq!(editor.problems(), [""; 0]);
}

#[test]
fn copies_and_prefab_instances_each_follow_their_own_bones() {
    let editor = Setup::default().headless();
    with_arm(&editor);
    editor.lua(
        "local copy = arm:duplicate() copy.position = vec3(0, 10, 0) copy:set('Animator', { speed = 2 })
        editor.run('prefab.create', arm, 'assets/arm.prefab.ron')
        local instance = scene.instantiate('assets/arm.prefab.ron') instance.position = vec3(0, 20, 0)
        instance:set('Animator', { clip = 'assets/arm.gltf#Jump' })
        editor.play() update(15)
        near(middle(scene.roots()[1]), vec3(0.5, 0, 0)) near(middle(copy), vec3(1, 10, 0)) near(middle(instance), vec3(0, 24, 0))
        editor.stop()",
    );
    let (text, steps) = (editor.text(), editor.steps());
    editor.lua("local last = scene.roots()[3] animation.preview(last, 0.5) near(middle(last), vec3(0, 24, 0))");
    assert_eq!((editor.text(), editor.steps(), editor.problems()), (text, steps, Vec::new()));
}

#[test]
fn the_scrubber_poses_the_scene_without_changing_it() {
    let bench = Bench(Setup::default().window());
    with_arm(&bench);
    bench.lua("editor.save() editor.select(arm)");
    let (text, steps) = (bench.text(), bench.steps());
    bench.lua("editor.type('Preview Time', '0.75') near(middle(body), vec3(1.5, 0, 0))");
    assert_eq!((bench.text(), bench.steps(), bench.is_modified()), (text.clone(), steps, false));
    bench.editor.plugins.reload("animation").unwrap();
    bench.lua(
        "near(middle(body), vec3(1.5, 0, 0))
        editor.play() near(middle(body), vec3()) editor.stop() editor.select() editor.click('Scene tab')",
    );
    bench.lua("editor.click(editor.on_screen(vec3(1.5, 0, 0))) assert(editor.selection()[1] == arm)");
    bench.lua("editor.select(arm) editor.click('End Preview') near(middle(body), vec3())");
    bench.lua("editor.type('Preview Time', '0.5') editor.select(bone)");
    bench.lua("editor.hover('Scene view') near(middle(body), vec3())");
    assert_eq!((bench.text(), bench.problems()), (text, Vec::new()));
}

#[test]
fn the_picture_and_the_shadows_follow_the_bones_and_morphs() {
    let studio = Studio::new();
    write_arm(&studio.sandbox);
    let script = r#"flat_camera() editor.import("assets/arm.gltf") put("Environment", { ambient = 0 })
        put("Light", { kind = "Point", intensity = 200, range = 50 }, { position = {0, 10, 10} }) shape("quad", WHITE, { scale = {9, 9, 1} })
        scene.find("Bone"):set("Transform", { position = {1, 1.5, 0.5}, scale = {-1, 1, 1} }) scene.find("Body"):set("Morph", { weights = { 1 } })"#;
    studio.check("128x128", script, |picture| {
        assert_eq!(hues(picture), "..rr .... .... ....");
        assert!(brightness(picture, 100, 38) < 5 && brightness(picture, 30, 38) > 100);
    });
}

#[test]
fn public_models_have_the_bounds_that_blender_gives_also_after_an_export() {
    let Some(folder) = std::env::var_os("MORTISE_SAMPLES").map(|folder| PathBuf::from(folder).join("animated")) else {
        return;
    };
    let sandbox = Sandbox::default();
    let script = "for _, file in ipairs{ arg[1], 'out.glb' } do
            editor.import(file) editor.export('out.glb') editor.play() editor.step(tonumber(arg[2]))
            local box = editor.run('geometry.measure').bounds
            print(box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z)
            editor.stop() scene.roots()[1]:destroy()
        end";
    sandbox.write("poses.lua", script);
    for row in std::fs::read_to_string(folder.join("poses.tsv")).unwrap().lines().skip(1) {
        let cells = Vec::from_iter(row.split('\t'));
        let printed = Outcome::of(&mut sandbox.command([
            "run",
            "poses.lua",
            "--",
            folder.join(cells[0]).to_str().unwrap(),
            cells[1],
        ]))
        .ok();
        let found = Vec::from_iter(printed.split_whitespace().map(|number| number.parse::<f32>().unwrap()));
        let expected = cells[2..].iter().map(|number| number.parse::<f32>().unwrap()).cycle();
        assert!(found.len() == 12 && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.01), "{row}: {printed}");
    }
}
