//! Picking, box selection, icons and the outline.

use crate::bench::Bench;
use egui::{Modifiers, PointerButton, vec2};
use mortise_tests::{Entity, Vec3, fields, vec3};

/// The dark theme's colour of the outline.
const OUTLINE: [u8; 3] = [0xff, 0xa6, 0x3d];

/// A bench that looks at the XY plane, with no gizmo in the way.
fn flat_bench() -> Bench {
    let bench = Bench::open();
    bench.click("2D");
    bench.press("Q");
    bench
}

fn sorted(mut entities: Vec<Entity>) -> Vec<Entity> {
    entities.sort();
    entities
}

#[test]
fn a_click_picks_the_nearest_mesh_to_the_pixel() {
    let bench = flat_bench();
    let ring = bench.shape("torus", None, fields!(rotation: Vec3::X * 90.0, scale: Vec3::splat(4.0)));
    let wall = bench.shape("quad", None, fields!(position: Vec3::Z * -2.0, scale: Vec3::splat(6.0)));
    let pick = |point| {
        bench.click_at(point);
        bench.selection()
    };
    assert_eq!(pick(bench.at(Vec3::X * 1.5)), [ring]);
    assert_eq!(pick(bench.at(Vec3::ZERO)), [wall]);
    let corner = bench.at(vec3(3.0, 3.0, 0.0)).round();
    assert_eq!(pick(corner + vec2(-0.5, 0.5)), [wall]);
    assert_eq!(pick(corner + vec2(0.5, 0.5)), []);
    assert_eq!(pick(corner + vec2(-0.5, -0.5)), []);
}

#[test]
fn shift_adds_and_ctrl_turns_over() {
    let bench = flat_bench();
    let [a, b] = [-2.0, 2.0].map(|x| bench.cube(Vec3::X * x));
    let click = |x: f32, modifiers| bench.click_with(bench.at(Vec3::X * x), PointerButton::Primary, modifiers);
    click(-2.0, Modifiers::NONE);
    click(2.0, Modifiers::SHIFT);
    click(0.0, Modifiers::SHIFT);
    assert_eq!(bench.selection(), [a, b]);
    click(-2.0, Modifiers::COMMAND);
    assert_eq!(bench.selection(), [b]);
    click(-2.0, Modifiers::COMMAND);
    assert_eq!(bench.selection(), [b, a]);
}

#[test]
fn a_box_selects_meshes_and_icons_and_escape_drops_it() {
    let bench = flat_bench();
    let [a, b, _] = [-2.0, 0.0, 4.0].map(|x| bench.cube(Vec3::X * x));
    let light = bench.empty("Light", None, fields!(position: Vec3::Y * 2.0));
    bench.add(light, "Light", fields!());
    bench.drag_between(vec3(-3.0, 3.0, 0.0), vec3(0.2, -0.2, 0.0));
    assert_eq!(sorted(bench.selection()), sorted(vec![a, b, light]));
    bench.holding(Modifiers::COMMAND, || bench.drag_between(vec3(-3.0, 1.0, 0.0), vec3(1.0, -1.0, 0.0)));
    assert_eq!(bench.selection(), [light]);
    let end = bench.at(vec3(5.0, -1.0, 0.0));
    bench.hold(bench.at(vec3(3.0, 1.0, 0.0)), end, PointerButton::Primary);
    bench.press("Escape");
    bench.release(end, PointerButton::Primary);
    assert_eq!(bench.selection(), [light]);
}

#[test]
fn cameras_and_lights_are_picked_by_their_icons_and_then_show_their_reach() {
    let bench = Bench::open();
    bench.press("Q");
    bench.menu(&["View options", "Grid"]);
    for (command, place) in [("render.create_camera", Vec3::X * 2.0), ("render.create_spot_light", Vec3::Y * 2.0)] {
        let entity: Entity = bench.editor.run(command, ()).unwrap();
        bench.set(entity, "Transform", fields!(position: place));
        bench.select(&[]);
        let before = bench.picture();
        bench.click_at(bench.at(place) + vec2(6.0, 6.0));
        assert_eq!(bench.selection(), [entity]);
        assert!(bench.picture().pixels().zip(before.pixels()).filter(|(now, then)| now != then).count() > 1000);
    }
}

#[test]
fn clicks_pass_through_what_is_locked_hidden_or_outside_the_isolation() {
    let bench = flat_bench();
    let group = bench.spawn("Group", None);
    let front = bench.shape("cube", Some(group), fields!(position: Vec3::Z * 2.0));
    let back = bench.cube(Vec3::ZERO);
    let pick = || {
        bench.click_at(bench.at(Vec3::ZERO));
        bench.selection()
    };
    bench.add(group, "Locked", fields!());
    assert_eq!(pick(), [back]);
    bench.undo();
    assert_eq!(pick(), [front]);
    bench.edit(|document| document.set_active(group, false));
    assert_eq!(pick(), [back]);
    bench.undo();
    bench.add(back, "Isolated", fields!());
    assert_eq!(pick(), [back]);
    bench.edit(|document| document.remove(back, "Isolated"));
    assert_eq!(pick(), [front]);
}

#[test]
fn the_selection_and_its_children_are_outlined() {
    let bench = flat_bench();
    let parent = bench.cube(Vec3::X * -2.0);
    let child = bench.shape("cube", Some(parent), fields!(position: Vec3::X * 4.0));
    let outlined = |selection: &[Entity]| {
        bench.select(selection);
        bench.count_pixels(OUTLINE)
    };
    let [one, both, none] = [outlined(&[child]), outlined(&[parent]), outlined(&[])];
    assert!(one > 150 && both > one * 3 / 2 && none == 0, "{one}, {both}, {none}");
}

#[test]
fn the_outline_and_the_grid_are_drawn_on_opengl_too() {
    let sandbox = mortise_tests::Sandbox::default();
    sandbox.mortise(["new", "project"]).ok();
    sandbox.write(
        "pick.lua",
        "editor.run('render.create_cube') editor.run('viewport.select') editor.run('viewport.frame_selection')",
    );
    let [vulkan, gl] = ["vulkan", "gl"].map(|backend| {
        let mut command =
            sandbox.command(["screenshot", "project", "-o", "out.png", "--size", "800x600", "--script", "pick.lua"]);
        mortise_tests::Outcome::of(command.env("WGPU_BACKEND", backend)).ok();
        image::open(sandbox.path("out.png")).unwrap().into_rgb8()
    });
    assert!(gl.pixels().filter(|pixel| pixel.0 == OUTLINE).count() > 200);
    let differing = vulkan.pixels().zip(gl.pixels()).filter(|(a, b)| (0..3).any(|at| a[at].abs_diff(b[at]) > 12));
    assert!(differing.count() < 800 * 600 / 100);
}

#[test]
fn the_outline_follows_a_vast_selection_and_what_is_then_taken_from_it() {
    let bench = flat_bench();
    let group = bench.empty("Group", None, fields!());
    (0..300).for_each(|_| _ = bench.empty("Filler", None, fields!()));
    let (inner, outer) =
        (bench.shape("cube", Some(group), fields!(position: Vec3::X * -2.0)), bench.cube(Vec3::X * 2.0));
    let outlined = |selection: &[Entity]| {
        bench.select(selection);
        bench.settle();
        bench.count_pixels(OUTLINE)
    };
    let (both, one) = (outlined(&[inner, outer]), outlined(&[inner]));
    let all = bench.read(|document| Vec::from_iter(document.descendants(Entity::NONE)));
    let without = |left_out: &[Entity]| Vec::from_iter(all.iter().copied().filter(|entity| !left_out.contains(entity)));
    assert!(one > 0 && both > one);
    assert_eq!(
        [outlined(&all), outlined(&[]), outlined(&all), outlined(&without(&[group, outer]))],
        [both, 0, both, one]
    );
    assert_eq!(outlined(&[group]), one);
    bench.set_parent(inner, None).unwrap();
    assert_eq!(outlined(&[group]), 0);
}
