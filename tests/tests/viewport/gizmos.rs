//! Each handle and option of the move, rotate and scale tools.

use crate::bench::{Bench, GIZMO, SPATIAL, assert_near};
use egui::{Modifiers, PointerButton, vec2};
use mortise_tests::{Entity, Setup, Vec3, fields, vec3};

/// A bench with one selected cube at the origin, and the tool of this key.
pub fn with_cube(key: &str) -> (Bench, Entity) {
    let bench = Bench::open();
    let cube = bench.cube(Vec3::ZERO);
    bench.select(&[cube]);
    bench.press(key);
    (bench, cube)
}

#[test]
fn each_arrow_moves_along_its_own_axis_only() {
    let (bench, cube) = with_cube("W");
    for axis in Vec3::AXES {
        bench.pull(Vec3::ZERO, axis, 1.5);
        assert_near(bench.position(cube), axis * 1.5, 1e-3);
        assert_eq!(bench.position(cube) * (Vec3::ONE - axis), Vec3::ZERO);
        bench.undo();
    }
}

#[test]
fn the_plane_and_middle_handles_follow_the_pointer() {
    let (bench, cube) = with_cube("W");
    let grip = bench.handle(Vec3::ZERO, vec3(0.4, 0.0, 0.4));
    bench.drag_between(grip, grip + vec3(2.0, 0.0, -1.0));
    assert_near(bench.position(cube), vec3(2.0, 0.0, -1.0), 1e-3);
    let (from, depth) = (bench.at(bench.position(cube)), bench.position(cube).dot(bench.view().forward));
    bench.drag(from, from + vec2(-70.0, 40.0));
    assert!(bench.at(bench.position(cube)).distance(from + vec2(-70.0, 40.0)) < 0.1);
    assert!((bench.position(cube).dot(bench.view().forward) - depth).abs() < 1e-3);
}

#[test]
fn local_space_follows_the_entitys_axes() {
    let (bench, cube) = with_cube("W");
    bench.set(cube, "Transform", fields!(rotation: Vec3::Z * 45.0));
    bench.click("World space");
    let axis = vec3(1.0, 1.0, 0.0).normalize();
    bench.pull(Vec3::ZERO, axis, 2.0);
    assert_near(bench.position(cube), axis * 2.0, 1e-3);
}

#[test]
fn each_ring_turns_around_its_own_axis() {
    let (bench, cube) = with_cube("E");
    for axis in Vec3::AXES {
        bench.turn(Vec3::ZERO, axis, Vec3::ONE - axis, -40.0);
        assert_near(bench.rotation(cube), axis * -40.0, 0.02);
        assert_eq!((bench.position(cube), bench.scale(cube)), (Vec3::ZERO, Vec3::ONE));
        bench.undo();
    }
    let (view, middle) = (bench.view(), bench.at(Vec3::ZERO));
    bench.drag(middle + vec2(GIZMO * 1.2, 0.0), middle - vec2(0.0, GIZMO * 1.2));
    assert_near(bench.world_matrix(cube).transform_vector3(view.forward.cross(view.up)), view.up, 1e-3);
}

#[test]
fn scaling_takes_one_two_or_all_axes() {
    let (bench, cube) = with_cube("R");
    let length = bench.handle(Vec3::ZERO, Vec3::X).x;
    bench.pull(Vec3::ZERO, Vec3::Y, length);
    assert_near(bench.scale(cube), vec3(1.0, 2.0, 1.0), 1e-3);
    let (grip, diagonal) = (bench.handle(Vec3::ZERO, vec3(0.4, 0.0, 0.4)), vec3(1.0, 0.0, 1.0).normalize());
    bench.drag_between(grip, grip + diagonal * length * 0.5);
    assert_near(bench.scale(cube), vec3(1.5, 2.0, 1.5), 1e-3);
    bench.drag(bench.at(Vec3::ZERO), bench.at(Vec3::ZERO) + vec2(GIZMO, 0.0));
    assert_near(bench.scale(cube), vec3(3.0, 4.0, 3.0), 1e-3);
}

#[test]
fn a_group_turns_on_its_pivots_or_around_its_centre() {
    let bench = Bench::open();
    let [a, b] = [-1.0, 1.0].map(|x| bench.cube(Vec3::X * x));
    bench.select(&[a, b]);
    bench.press("E");
    bench.turn(Vec3::X, Vec3::Y, vec3(1.0, 0.0, 1.0), 90.0);
    assert_eq!([a, b].map(|cube| bench.position(cube)), [Vec3::NEG_X, Vec3::X]);
    assert_near(bench.rotation(a), Vec3::Y * 90.0, 0.02);
    bench.undo();
    bench.click("Pivot");
    bench.turn(Vec3::ZERO, Vec3::Y, vec3(1.0, 0.0, 1.0), 90.0);
    assert_near(bench.position(a), Vec3::Z, 1e-3);
    assert_near(bench.position(b), Vec3::NEG_Z, 1e-3);
    bench.undo();
    bench.press("R");
    bench.pull(Vec3::ZERO, Vec3::X, bench.handle(Vec3::ZERO, Vec3::X).x);
    assert_near(bench.position(a), Vec3::X * -2.0, 1e-3);
    assert_near(bench.scale(a), vec3(2.0, 1.0, 1.0), 1e-3);
}

#[test]
fn snapping_takes_the_steps_that_are_set() {
    let (bench, cube) = with_cube("W");
    bench.click("Snap steps");
    bench.type_into("Move step", "0.75");
    bench.click("Snap (Ctrl)");
    bench.pull(Vec3::ZERO, Vec3::X, 1.3);
    assert_eq!(bench.position(cube), Vec3::X * 1.5);
    bench.undo();
    bench.holding(Modifiers::COMMAND, || bench.pull(Vec3::ZERO, Vec3::X, 1.3));
    assert_near(bench.position(cube), Vec3::X * 1.3, 1e-3);
    bench.undo();
    bench.click("Scale (R)");
    bench.pull(Vec3::ZERO, Vec3::X, bench.handle(Vec3::ZERO, Vec3::X).x * 0.53);
    bench.click("Rotate (E)");
    bench.turn(Vec3::ZERO, Vec3::Y, vec3(1.0, 0.0, 1.0), 41.0);
    assert_eq!((bench.rotation(cube), bench.scale(cube)), (Vec3::Y * 45.0, vec3(1.5, 1.0, 1.0)));
}

#[test]
fn a_drag_shows_its_value() {
    let (bench, _) = with_cube("W");
    let grip = bench.handle(Vec3::ZERO, Vec3::X * 0.7);
    let end = bench.at(grip + Vec3::X * 1.25);
    bench.hold(bench.at(grip), end, PointerButton::Primary);
    assert!(bench.sees("X +1.25 m"));
    bench.release(end, PointerButton::Primary);
    assert!(!bench.sees("X +1.25 m"));
}

#[test]
fn alt_drags_a_copy_and_escape_takes_it_back() {
    let (bench, cube) = with_cube("W");
    let (grip, steps) = (bench.at(bench.handle(Vec3::ZERO, Vec3::X * 0.7)), bench.steps().len());
    bench.holding(Modifiers::ALT, || {
        bench.hold(grip, grip + vec2(60.0, 0.0), PointerButton::Primary);
        bench.press("Escape");
        bench.release(grip + vec2(60.0, 0.0), PointerButton::Primary);
    });
    assert_eq!((bench.outline().as_str(), bench.selection()), ("cube", vec![cube]));
    bench.holding(Modifiers::ALT, || bench.pull(Vec3::ZERO, Vec3::X, 2.0));
    let copy = bench.selection()[0];
    assert_near(bench.position(copy), Vec3::X * 2.0, 1e-3);
    assert_eq!((bench.position(cube), &bench.steps()[steps..]), (Vec3::ZERO, &["Duplicate".to_owned()][..]));
}

#[test]
fn shift_sets_the_selection_on_the_surface_under_the_pointer() {
    let (bench, cube) = with_cube("W");
    bench.shape("cube", None, fields!(position: vec3(-3.0, 0.0, 0.0), scale: Vec3::splat(2.0)));
    bench.holding(Modifiers::SHIFT, || bench.drag_between(Vec3::ZERO, vec3(-3.0, 1.0, 0.2)));
    assert_near(bench.position(cube), vec3(-3.0, 1.5, 0.2), 1e-3);
    bench.click("Snap to surface (Shift)");
    bench.drag_between(bench.position(cube), vec3(-2.0, 0.3, 0.0));
    assert_near(bench.position(cube), vec3(-1.5, 0.3, 0.0), 1e-3);
}

#[test]
fn end_drops_a_pile_onto_what_is_below_it() {
    let bench = Bench::open();
    bench.shape("cube", None, fields!(scale: Vec3::splat(2.0)));
    let cubes = [vec3(1.2, 7.0, 0.0), vec3(1.2, 4.0, 0.0), vec3(5.0, 3.0, 0.0)].map(|position| bench.cube(position));
    bench.select(&cubes);
    bench.press_in_view("End");
    assert_near(Vec3::from_array(cubes.map(|cube| bench.position(cube).y)), vec3(2.5, 1.5, 0.5), 1e-4);
    assert_eq!(bench.steps().last().unwrap(), "Drop to Floor");
}

#[test]
fn q_puts_the_gizmo_away_and_a_click_on_a_handle_edits_nothing() {
    let (bench, cube) = with_cube("W");
    let before = (bench.steps(), vec![cube]);
    bench.click_at(bench.at(bench.handle(Vec3::ZERO, Vec3::X * 0.9)));
    assert_eq!((bench.steps(), bench.selection()), before);
    bench.press("Q");
    bench.pull(Vec3::ZERO, Vec3::X, 2.0);
    assert_eq!((bench.position(cube), bench.selection()), (Vec3::ZERO, vec![]));
}

#[test]
fn shortcuts_do_not_fire_while_a_number_is_typed() {
    let bench = Bench::with(Setup::only(SPATIAL));
    bench.menu(&["Snap steps", "Move step"]);
    bench.press("Q");
    bench.press("2");
    assert!(bench.sees("World space") && !bench.view().orthographic);
}
