//! Every plugin's components, out to glTF and back in.

use crate::studio::*;
use mortise_tests::*;
use serde_json::{Value, json};

const PATROL: &str = "plugin.component('Patrol', {
  speed = 1.5, laps = property.integer(0), pace = property.choice({ 'Walk', 'Run' }, 'Walk'), tint = color(1, 1, 1),
  leader = property.entity(), stops = property.list(property.entity()), waits = property.list(0.0),
  notes = property.map(''), limit = property.optional(0.0), badge = property.asset('image', '') }, { multiple = true })";

const GUARDS: &str = "local post = scene.spawn('Post') local guard = scene.spawn('Guard', post)
    guard:add('Patrol', { speed = 0.1, laps = 3, pace = 'Run', tint = { 1, 0.5, 0 }, leader = post, stops = { guard, post },
      waits = { 0.5, 2 }, notes = { ['$node'] = 'a \"b\"' }, limit = 4, badge = 'assets/badge.png' })
    guard:add('Patrol', { laps = 7 }) guard:set_enabled('Patrol', false) post.active = false";

const CHECK: &str = "local guard = f 'Guard' local own = guard:get('Patrol')
    return own.speed, own.laps, own.pace, own.tint.g, own.leader == f 'Post', own.stops[1] == guard, own.waits[2],
      own.notes['$node'], own.limit, own.badge, guard:get('Patrol', 2).laps, guard:is_enabled('Patrol'), f('Post').active";
const EXPECTED: &str = "0.1\t3\tRun\t0.5\ttrue\ttrue\t2.0\ta \"b\"\t4.0\tassets/badge.png\t7\tfalse\tfalse";

/// The guards are in `assets/level.gltf`, and the scene is empty.
fn exported() -> Studio {
    let studio = Studio::new();
    studio.lua_plugin("patrol", PATROL).unwrap();
    studio.write("assets/badge.png", png([9, 9, 9]));
    studio.refresh();
    studio.lua(GUARDS);
    studio.lua("editor.export(editor.project() .. '/assets/level.gltf') f('Post'):destroy()");
    studio.refresh();
    studio
}

#[test]
fn a_node_carries_its_components_as_plain_json() {
    let studio = exported();
    let file: Value = serde_json::from_str(&studio.file("assets/level.gltf")).unwrap();
    let expected = json!({
        "speed": 0.1, "laps": 3, "pace": "Run", "tint": [1.0, 0.5, 0.0, 1.0], "leader": { "$node": 0 },
        "stops": [{ "$node": 1 }, { "$node": 0 }], "waits": [0.5, 2.0], "notes": { "$node": "a \"b\"" }, "limit": 4.0,
        "badge": { "$asset": "assets/badge.png", "$uri": "badge.png" },
    });
    let components = &file["nodes"][1]["extras"]["mortise"];
    assert_eq!(components["patrol.Patrol"], expected);
    assert_eq!(Vec::from_iter(components.as_object().unwrap().keys()), ["patrol.Patrol", "patrol.Patrol#2"]);
}

#[test]
fn an_import_has_them_again_and_each_placed_model_refers_to_its_own_parts() {
    let studio = exported();
    studio.lua("editor.import(editor.project() .. '/assets/level.gltf')");
    assert_eq!(studio.lua(CHECK), EXPECTED);
    studio.lua("second = scene.instantiate('assets/level.gltf') editor.save()");
    studio.reopen(SCENE);
    assert_eq!(studio.lua(CHECK), EXPECTED);
    let own = "local guards = scene.with('Patrol') return #guards, guards[2]:get('Patrol').leader == guards[2].parent";
    assert_eq!(studio.lua(own), "2\ttrue");
    assert_eq!(studio.problems(), [""; 0]);
}

#[test]
fn they_pass_through_an_editor_that_lacks_their_plugin() {
    let studio = exported();
    studio.sandbox.mortise(["convert", "p/assets/level.gltf", "p/scenes/between.scene.ron"]).ok();
    studio.sandbox.mortise(["convert", "p/scenes/between.scene.ron", "p/assets/again.glb"]).ok();
    studio.refresh();
    studio.reopen("scenes/between.scene.ron");
    assert_eq!(studio.lua(CHECK), EXPECTED);
    studio.reopen(SCENE);
    studio.lua("scene.instantiate('assets/again.glb')");
    assert_eq!(studio.lua(CHECK), EXPECTED);
}

#[test]
fn a_model_that_was_placed_before_its_plugin_came_gets_its_components() {
    let studio = exported().restart(|_| {});
    studio.lua("scene.instantiate('assets/level.gltf')");
    studio.lua_plugin("patrol", PATROL).unwrap();
    assert_eq!(studio.lua(CHECK), EXPECTED);
}

#[test]
fn a_file_from_outside_the_project_brings_the_assets_that_its_components_use() {
    let studio = exported();
    studio.sandbox.mortise(["new", "other"]).ok();
    let script = "editor.load_plugin('patrol') editor.import('p/assets/level.gltf')
        print(editor.asset_file(scene.find('Guard'):get('Patrol').badge))";
    studio.sandbox.write("import.lua", script);
    let badge = studio.sandbox.mortise(["run", "import.lua", "--project", "other"]).ok();
    assert!(badge.contains("/other/") && std::fs::read(badge.trim()).unwrap() == png([9, 9, 9]), "{badge}");
}

#[test]
fn data_that_is_no_component_is_named_and_the_model_loads() {
    let sandbox = Sandbox::default();
    let node =
        json!({ "name": "Odd", "extras": { "mortise": { "a.B": 3, "a.C": { "to": { "$node": 99 } } }, "other": [1] } });
    sandbox.write(
        "odd.gltf",
        json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [node] }).to_string(),
    );
    let outcome = sandbox.mortise(["convert", "odd.gltf", "odd.scene.ron"]);
    assert!(outcome.stderr.contains(r#""Odd": the component "a.B" is left out"#), "{outcome:?}");
    assert!(sandbox.read("odd.scene.ron").contains("\"a.C\""));
}

#[test]
fn an_entity_that_is_switched_off_is_invisible_to_other_programs_too() {
    let studio = exported();
    let mut file: Value = serde_json::from_str(&studio.file("assets/level.gltf")).unwrap();
    assert_eq!(file["nodes"][0]["extensions"], json!({ "KHR_node_visibility": { "visible": false } }));
    file["nodes"][0]["extras"].take();
    studio.write("assets/other.gltf", file.to_string());
    studio.lua("editor.import(editor.project() .. '/assets/other.gltf')");
    assert_eq!(studio.lua("f('Post').active, f('Guard').active"), "false\ttrue");
}
