//! Faults that gizmos are known for in other editors.

use crate::bench::{Bench, assert_near};
use crate::gizmos::with_cube;
use egui::{Event, Modifiers, PointerButton, vec2};
use mortise_tests::{Vec3, fields, vec3};

const BETWEEN_X_AND_Z: Vec3 = vec3(1.0, 0.0, 1.0);

#[test]
fn case_11_a_mirrored_scale_keeps_its_signs_through_every_gizmo() {
    let (bench, cube) = with_cube("E");
    bench.set(cube, "Transform", fields!(scale: vec3(1.0, -1.0, 1.0)));
    bench.turn(Vec3::ZERO, Vec3::Y, BETWEEN_X_AND_Z, 30.0);
    bench.press("W");
    bench.pull(Vec3::ZERO, Vec3::Y, 1.0);
    assert_eq!(bench.scale(cube), vec3(1.0, -1.0, 1.0));
    assert_near(bench.rotation(cube), Vec3::Y * 30.0, 0.02);
    bench.press("R");
    bench.pull(Vec3::Y, Vec3::Y, bench.handle(Vec3::Y, Vec3::X).x);
    assert_near(bench.scale(cube), vec3(1.0, -2.0, 1.0), 1e-3);
    bench.pull(Vec3::Y, Vec3::Y, -4.0);
    assert!((-0.1..0.0).contains(&bench.scale(cube).y));
}

#[test]
fn case_12_gizmos_put_no_nan_in_an_entity_of_zero_scale_or_under_one() {
    let bench = Bench::open();
    let parent = bench.empty("Parent", None, fields!(scale: Vec3::ZERO));
    let child = bench.shape("cube", Some(parent), fields!(scale: vec3(0.0, 1.0, 1.0)));
    bench.select(&[child]);
    let steps = bench.steps().len();
    bench.press("R");
    bench.pull(Vec3::ZERO, Vec3::X, 1.0);
    bench.press("E");
    bench.turn(Vec3::ZERO, Vec3::Y, BETWEEN_X_AND_Z, 30.0);
    bench.press("W");
    bench.pull(Vec3::ZERO, Vec3::X, 1.0);
    assert!(bench.world_matrix(child).is_finite() && bench.scale(child).x > 0.0);
    assert_eq!(bench.steps()[steps..], ["Scale", "Rotate", "Move"]);
    assert_eq!(bench.problems(), [""; 0]);
}

#[test]
fn case_13_typed_angles_survive_a_move_a_save_and_a_reopen() {
    let bench = Bench::open();
    let typed = [vec3(0.0, 7000.0, 0.0), vec3(100.0, 200.0, 300.0)];
    let cubes = typed.map(|rotation| bench.shape("cube", None, fields!(rotation: rotation)));
    bench.select(&cubes);
    bench.pull(Vec3::ZERO, Vec3::X, 1.0);
    let path = bench.sandbox.path("angles.scene.ron").to_str().unwrap().to_owned();
    bench.run("document.save", (path.clone(),));
    bench.run("document.open", (path,));
    assert_near(bench.position(cubes[1]), Vec3::X, 1e-3);
    assert_eq!(cubes.map(|cube| bench.rotation(cube)), typed);
}

#[test]
fn case_13_a_ring_goes_on_counting_past_180_degrees() {
    let (bench, cube) = with_cube("E");
    for (start, axis, degrees) in
        [(Vec3::ZERO, Vec3::Y, 400.0), (Vec3::ZERO, Vec3::X, -200.0), (Vec3::Y * 7000.0, Vec3::Y, 30.0)]
    {
        bench.set(cube, "Transform", fields!(rotation: start));
        bench.turn(Vec3::ZERO, axis, Vec3::ONE - axis, degrees);
        assert_near(bench.rotation(cube), start + axis * degrees, 0.02);
    }
}

#[test]
fn case_14_the_gizmo_sits_on_a_child_of_a_scaled_turned_parent_and_follows_one_to_one() {
    let bench = Bench::open();
    let parent = fields!(position: vec3(-1.0, 0.5, 0.0), rotation: vec3(20.0, 50.0, 10.0), scale: vec3(3.0, 0.5, 2.0));
    let parent = bench.empty("Parent", None, parent);
    let child = bench.shape("cube", Some(parent), fields!(position: vec3(0.3, 1.0, -0.2)));
    bench.select(&[child]);
    for axis in Vec3::AXES {
        let origin = bench.world_position(child);
        bench.pull(origin, axis, 0.8);
        assert_near(bench.world_position(child), origin + axis * 0.8, 1e-3);
    }
    let origin = bench.world_position(child);
    bench.press("E");
    bench.turn(origin, Vec3::Y, BETWEEN_X_AND_Z, 30.0);
    assert_eq!((bench.world_position(child), bench.scale(child)), (origin, Vec3::ONE));
    assert_ne!(bench.rotation(child), Vec3::ZERO);
}

#[test]
fn case_15_a_child_that_is_selected_with_its_parent_moves_once() {
    let (bench, parent) = with_cube("W");
    let child = bench.shape("cube", Some(parent), fields!(position: Vec3::Y * 2.0));
    bench.select(&[parent, child]);
    bench.pull(Vec3::ZERO, Vec3::X, 1.0);
    assert_near(bench.world_position(child), vec3(1.0, 2.0, 0.0), 1e-3);
    assert_eq!(bench.position(child), Vec3::Y * 2.0);
}

#[test]
fn case_16_snapping_a_group_moves_it_by_one_shared_step() {
    let bench = Bench::open();
    let starts = [vec3(-2.375, 0.0, 0.125), vec3(0.125, 0.0, 0.0)];
    let cubes = starts.map(|position| bench.cube(position));
    bench.select(&cubes);
    bench.holding(Modifiers::COMMAND, || bench.pull(starts[1], Vec3::X, 1.15));
    assert_eq!(cubes.map(|cube| bench.position(cube)), starts.map(|start| start + Vec3::X * 1.375));

    bench.undo();
    bench.menu(&["Snap steps", "Move by steps, not onto the grid"]);
    bench.press("Escape");
    bench.holding(Modifiers::COMMAND, || bench.pull(starts[1], Vec3::X, 1.15));
    assert_eq!(cubes.map(|cube| bench.position(cube)), starts.map(|start| start + Vec3::X));
}

#[test]
fn case_17_no_handle_throws_the_object_to_infinity() {
    let (bench, cube) = with_cube("W");
    // The pointer climbs over the horizon from a floor handle, and past an arrow's vanishing point.
    for (eye, reach) in [(vec3(0.0, 2.2, 10.0), vec3(0.4, 0.0, 0.4)), (vec3(0.0, 2.5, 10.0), Vec3::Z * 0.9)] {
        bench.look(eye, Vec3::ZERO);
        let mut pointer = bench.at(bench.handle(Vec3::ZERO, reach));
        bench.hold(pointer, pointer, PointerButton::Primary);
        for _ in 0..24 {
            pointer.y -= 7.0;
            bench.send([Event::PointerMoved(pointer)]);
            assert!(bench.position(cube).length() < 150.0, "{}", bench.position(cube));
        }
        bench.release(pointer, PointerButton::Primary);
        assert!(bench.position(cube).z < -5.0 && bench.position(cube).y == 0.0, "{}", bench.position(cube));
        bench.undo();
    }
    // Seen squarely, the arrow and the planes that are edge-on are not there to be dragged.
    bench.look(Vec3::Z * 10.0, Vec3::ZERO);
    let middle = bench.at(Vec3::ZERO);
    bench.drag(middle, middle + vec2(30.0, 30.0));
    assert!(bench.position(cube).z == 0.0 && bench.position(cube).length() < 1.0);
    bench.undo();
    bench.press("E");
    bench.drag(middle + vec2(30.0, 0.0), middle + vec2(75.0, -40.0));
    assert_near(bench.rotation(cube), Vec3::Y * 0.5f32.to_degrees(), 0.02);
}

#[test]
fn case_18_picking_and_handles_work_in_orthographic_views_and_at_any_display_scale() {
    for (scale, orthographic) in [(1.0, true), (1.5, true), (2.0, false)] {
        let bench = Bench::open();
        bench.window().harness().unwrap().set_pixels_per_point(scale);
        if orthographic {
            bench.press_in_view("5");
        }
        let place = vec3(-2.0, 1.0, 1.0);
        let small = bench.shape("cube", None, fields!(position: place, scale: Vec3::splat(0.15)));
        bench.click_at(bench.at(place) + vec2(12.0, 0.0));
        assert_eq!(bench.selection(), []);
        bench.click_at(bench.at(place));
        assert_eq!((bench.selection(), bench.view().orthographic), (vec![small], orthographic));
        bench.pull(place, Vec3::X, 2.0);
        assert_near(bench.position(small), place + Vec3::X * 2.0, 2e-3);
        bench.press("E");
        bench.turn(bench.position(small), Vec3::Y, BETWEEN_X_AND_Z, 60.0);
        assert_near(bench.rotation(small), Vec3::Y * 60.0, 0.05);
        assert_eq!(bench.window().harness().unwrap().ctx.pixels_per_point(), scale);
    }
}

#[test]
fn case_20_one_drag_is_one_undo_step_and_escape_cancels_it() {
    let (bench, _) = with_cube("W");
    for (key, label, reach) in
        [("W", "Move", Vec3::X * 0.7), ("E", "Rotate", BETWEEN_X_AND_Z.normalize()), ("R", "Scale", Vec3::X * 0.7)]
    {
        bench.press(key);
        let (text, mut steps, grip) = (bench.text(), bench.steps(), bench.at(bench.handle(Vec3::ZERO, reach)));
        bench.hold(grip, grip + vec2(50.0, 0.0), PointerButton::Primary);
        assert_ne!(bench.text(), text);
        bench.press("Escape");
        bench.send([Event::PointerMoved(grip + vec2(80.0, 0.0))]);
        bench.release(grip + vec2(80.0, 0.0), PointerButton::Primary);
        assert_eq!((bench.text(), bench.steps()), (text.clone(), steps.clone()));

        bench.drag(grip, grip + vec2(50.0, 0.0));
        steps.push(label.into());
        assert_eq!(bench.steps(), steps);
        bench.press("Ctrl+Z");
        assert_eq!(bench.text(), text);
    }
}
