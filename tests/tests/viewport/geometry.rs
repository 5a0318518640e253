//! Counts, bounds and raycasts, and the Create menu's commands. None needs a graphics adapter.

use crate::bench::{Bench, assert_near, part};
use mortise_tests::{Entity, Setup, Value, Vec3, fields, vec3};

/// The scene's triangles, and the corners of the box around them.
pub fn measure(bench: &Bench) -> (u64, Option<[Vec3; 2]>) {
    let measures = bench.run("geometry.measure", ());
    let bounds = part::<Option<Value>>(&measures, "bounds");
    (part(&measures, "triangles"), bounds.map(|bounds| ["min", "max"].map(|corner| part(&bounds, corner))))
}

#[test]
fn every_created_shape_is_a_metre_wide_centred_and_selected() {
    let bench = Bench::headless();
    for shape in ["cube", "sphere", "cylinder", "cone", "capsule", "torus", "plane", "quad"] {
        let created: Entity = bench.editor.run(&format!("render.create_{shape}"), ()).unwrap();
        assert_eq!((bench.selection(), bench.steps().len()), (vec![created], 1));
        let [min, max] = measure(&bench).1.unwrap();
        assert_near(min, -max, 1e-5);
        assert!((max.x - 0.5).abs() < 1e-5, "{shape} reaches {max}");
        bench.undo();
        assert_eq!(measure(&bench), (0, None));
    }
}

#[test]
fn only_the_first_created_camera_is_primary() {
    let bench = Bench::headless();
    let cameras = [(); 2].map(|()| bench.editor.run::<Entity>("render.create_camera", ()).unwrap());
    assert_eq!(cameras.map(|camera| bench.field::<bool>(camera, "Camera", "primary")), [true, false]);
}

#[test]
fn bounds_are_those_of_the_triangles_and_follow_every_edit() {
    let bench = Bench::headless();
    let parent = bench.empty("Parent", None, fields!(position: Vec3::X * 10.0));
    let ball = bench.shape("sphere", Some(parent), fields!(rotation: Vec3::Y * 45.0));
    let reach = || measure(&bench).1.unwrap()[1];
    assert_near(reach(), vec3(10.5, 0.5, 0.5), 1e-3);
    bench.set(parent, "Transform", fields!(scale: Vec3::splat(4.0)));
    assert_near(reach(), vec3(12.0, 2.0, 2.0), 1e-3);
    bench.set(ball, "MeshRenderer", fields!(mesh: mortise_value::AssetRef::new("builtin:cube")));
    bench.cube(Vec3::ZERO);
    assert_eq!(measure(&bench).0, 24);
    bench.edit(|document| document.destroy(parent));
    assert_eq!(measure(&bench), (12, Some([Vec3::splat(-0.5), Vec3::splat(0.5)])));
    bench.undo();
    assert_near(reach(), vec3(10.0 + 8f32.sqrt(), 2.0, 8f32.sqrt()), 1e-3);
}

#[test]
fn a_ray_meets_the_nearest_triangle_that_is_switched_on() {
    Bench::headless().lua(
        r#"
        local function shape(name, mesh, transform, parent)
            local entity = scene.spawn(name, parent)
            entity:set("Transform", transform)
            entity:add("MeshRenderer", { mesh = "builtin:" .. mesh })
            return entity
        end
        local function below(x) return scene.raycast({x, 10, 0}, {0, -3, 0}) end
        local group = scene.spawn("Group")
        local floor = shape("Floor", "plane", { scale = {20, 0, 20} })
        local box = shape("Box", "cube", { position = {0, 1, 0}, scale = {1, -2, 1} }, group)
        local ring = shape("Ring", "torus", { position = {0, 5, 0} })
        local hit = below(0)
        assert(hit.entity == box and hit.distance == 8 and hit.point.y == 2 and hit.normal.y == 1)
        assert(below(0.4).entity == ring and below(3).entity == floor and below(11) == nil)
        group.active = false
        assert(below(0).entity == floor)
        floor:set_enabled("MeshRenderer", false)
        assert(below(0) == nil)
        assert(not pcall(scene.raycast, {0, 0, 0}, {0, 0, 0}))
        "#,
    );
}

#[test]
fn queries_find_nothing_when_no_plugin_answers_them() {
    let editor = Setup::only(&["lua"]).headless();
    editor.lua("assert(scene.raycast({0, 1, 0}, {0, -1, 0}) == nil and scene.spawn('A'):world_position().x == 0)");
    assert_eq!(editor.problems(), [""; 0]);
}

#[test]
fn the_demo_is_as_the_editor_saves_it() {
    let bench = Bench(mortise_tests::Setup::default().headless());
    bench.open_demo();
    assert_eq!(bench.text(), bench.sandbox.read("demo/scenes/main.scene.ron"));
    assert!(measure(&bench).0 > 1000 && bench.problems().is_empty());
}

#[test]
fn a_ray_finds_the_nearest_of_a_large_meshs_triangles_in_any_pose() {
    let script = "local ball = scene.spawn('Ball'):add('MeshRenderer', { mesh = 'builtin:sphere' }) math.randomseed(2)
        ball:set('Transform', { position = { 900, 0, 0 }, rotation = { 10, 20, 30 }, scale = { 4, -4, 4 } })
        for _ = 1, 300 do
          local way = vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5):normalized()
          assert(math.abs(scene.raycast(ball.position + way * 5, -way).distance - 3) < 0.02)
        end
        ball:set('Transform', { rotation = { 0, 0, 0 }, scale = { 4, 0, 4 } })
        print(('%.3f'):format(scene.raycast({ 901, 3, 0 }, { 0, -1, 0 }).distance), scene.raycast({ 901.9, 3, 1.9 }, { 0, -1, 0 }))";
    assert_eq!(mortise_tests::Sandbox::default().lua(script).ok(), "3.000\tnil\n");
}
