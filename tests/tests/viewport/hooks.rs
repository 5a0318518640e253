//! What a stranger's plugin can do in a viewport, and what its mistakes cannot.

use crate::bench::{Bench, SPATIAL, assert_near};
use crate::geometry::measure;
use mortise_tests::{Fixture, Setup, Vec3, checkout, fields, vec3};

const MAGENTA: [u8; 3] = [255, 0, 255];

fn with_plugin(items: &str) -> (Bench, Fixture) {
    let fixture = Fixture::new("probe", items);
    (Bench::with(Setup::only(SPATIAL).plugin(fixture.path())), fixture)
}

#[test]
fn the_manuals_tool_works() {
    let manual = std::fs::read_to_string(checkout().join("docs/plugins/viewport.md")).unwrap();
    let (bench, _fixture) = with_plugin(manual.split("```rust").nth(1).unwrap().split("```").next().unwrap());
    let cube = bench.cube(Vec3::ZERO);
    bench.select(&[cube]);
    bench.click("Slide");
    bench.drag_between(Vec3::ZERO, vec3(2.0, 0.0, 1.0));
    assert_near(bench.position(cube), vec3(2.0, 0.0, 1.0), 1e-3);
}

#[test]
fn a_tool_can_claim_every_click_and_add_to_the_toolbar() {
    let (bench, _fixture) = with_plugin(
        r#"#[tool("Plant")]
        fn plant(ui: &mut Ui, viewport: &mut Viewport) -> Result<()> {
            if viewport.toolbar(ui, |ui| ui.button("Done").clicked()) {
                ui.editor().use_tool(None)?;
            }
            match (viewport.grab((), true), viewport.surface(&[])?) {
                (Grab::Pressed, Some(hit)) => viewport.scene.spawn("Tree")?.set_world_position(hit.point),
                _ => Ok(()),
            }
        }"#,
    );
    let floor = bench.shape("plane", None, fields!(scale: Vec3::splat(9.0)));
    let spot = vec3(1.0, 0.0, 2.0);
    bench.click("Plant");
    bench.click_at(bench.at(spot));
    assert_near(bench.position(bench.entity("Tree")), spot, 1e-3);
    assert_eq!(bench.selection(), []);
    bench.click("Done");
    bench.click_at(bench.at(spot));
    assert_eq!((bench.outline().as_str(), bench.selection()), ("plane Tree", vec![floor]));
}

#[test]
fn a_plugin_gives_a_child_a_whole_pose_in_the_world() {
    let (bench, _fixture) = with_plugin(
        r#"#[command]
        fn copy_pose(editor: &mut Editor) -> Result<()> {
            let find = |name| editor.scene().find(name).unwrap();
            find("Child").set_world_matrix(find("Model").world_matrix())
        }"#,
    );
    let model =
        bench.empty("Model", None, fields!(position: Vec3::X, rotation: Vec3::Y * 30.0, scale: Vec3::splat(3.0)));
    let parent = bench.empty("Parent", None, fields!(position: Vec3::Z, rotation: Vec3::X * 50.0));
    let child = bench.empty("Child", Some(parent), fields!());
    bench.run("probe.copy_pose", ());
    assert!(bench.world_matrix(child).abs_diff_eq(bench.world_matrix(model), 1e-4));
}

#[test]
fn debug_lines_show_until_their_time_is_up() {
    let (bench, _fixture) = with_plugin(
        r#"#[command]
        fn mark(editor: &mut Editor) {
            editor.debug_circle(Vec3::ZERO, Vec3::Y, 2.0, Color::rgb(1.0, 0.0, 1.0), 4.0);
            editor.debug_line(&[Vec3::ZERO, vec3(60.0, 40.0, 90.0)], Color::rgb(1.0, 0.0, 1.0), 4.0);
        }"#,
    );
    bench.run("probe.mark", ());
    assert!(bench.count_pixels(MAGENTA) > 100);
    for _ in 0..5 {
        bench.window().let_time_pass().unwrap();
        bench.settle();
    }
    assert_eq!(bench.count_pixels(MAGENTA), 0);
}

#[test]
fn a_failing_overlay_is_reported_once_and_the_gizmo_goes_on() {
    for (body, report) in [(r#"bail!("no luck")"#, "no luck"), (r#"panic!("broken")"#, "broken")] {
        let (bench, _fixture) = with_plugin(&format!("#[overlay] fn draw() -> Result<()> {{ {body} }}"));
        let cube = bench.cube(Vec3::ZERO);
        bench.select(&[cube]);
        bench.pull(Vec3::ZERO, Vec3::X, 1.0);
        assert_near(bench.position(cube), Vec3::X, 1e-3);
        let problems = bench.problems();
        assert!(problems.len() == 1 && problems[0].contains(report), "{problems:?}");
    }
}

#[test]
fn a_stored_mesh_is_followed_and_a_broken_one_is_refused_once() {
    let (bench, _fixture) = with_plugin(
        r#"#[command]
        fn store(editor: &mut Editor, last: u32) -> Result<()> {
            let mut mesh = Mesh::default();
            mesh.positions.0 = vec![Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Y * 3.0];
            mesh.triangle([0, 1, last]);
            editor.assets().put(&AssetRef::new("builtin:sail"), &mesh)
        }"#,
    );
    let sail = bench.shape("sail", None, fields!());
    assert_eq!(measure(&bench), (0, None));
    for (last, height) in [(2u32, 1.0), (3, 3.0)] {
        bench.run("probe.store", (last,));
        assert_eq!(measure(&bench), (1, Some([Vec3::ZERO, vec3(1.0, height, 0.0)])));
    }
    bench.click_at(bench.at(vec3(0.2, 1.5, 0.0)));
    assert_eq!(bench.selection(), [sail]);
    bench.run("probe.store", (9u32,));
    bench.settle();
    assert_eq!((measure(&bench), bench.problems().len()), ((0, None), 1));
}

#[test]
fn a_plugin_runs_its_own_shader_and_hears_of_its_own_mistakes() {
    let (bench, _fixture) = with_plugin(
        r#"use mortise_sdk::gpu::*;
        #[command]
        fn shade(color: String) -> Result<Vec<u8>> {
            let shader = &format!(
                "@vertex fn v(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {{
                    return vec4f(f32(i & 1u) * 4.0 - 1.0, f32(i >> 1u) * 4.0 - 1.0, 0.0, 1.0);
                }}
                @fragment fn f() -> @location(0) vec4f {{ return {color}; }}");
            let spec = PipelineSpec { shader, vertex: "v", fragment: "f", color: Format::RGBA8, ..Default::default() };
            let (pipeline, target) = (Pipeline::new(spec)?, Texture::target([2, 2], Format::RGBA8, 1)?);
            let draw = Draw { pipeline: pipeline.handle(), count: 3, instances: 1, ..Default::default() };
            run(Pass { color: target.handle(), clear: true, ..Default::default() }, &[draw])?;
            target.read([1, 1, 1, 1])
        }"#,
    );
    let shade = |color: &str| bench.editor.run::<Vec<u8>>("probe.shade", (color.to_owned(),));
    assert!(shade("purple").is_err());
    assert_eq!(shade("vec4f(1.0, 0.0, 1.0, 1.0)").unwrap(), [255, 0, 255, 255]);
}
