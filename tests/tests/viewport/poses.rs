//! World poses, and what a new parent does to a `Transform`.

use crate::bench::{Bench, assert_near};
use mortise_tests::{Vec3, fields, vec3};

#[test]
fn case_09_a_child_keeps_its_place_under_a_new_parent() {
    let bench = Bench::headless();
    let parent = bench.empty("Parent", None, fields!(position: vec3(100.0, 200.0, 0.0)));
    let child = bench.empty("Child", None, fields!(position: vec3(130.0, 200.0, 0.0)));
    bench.set_parent(child, Some(parent)).unwrap();
    assert_eq!(bench.position(child), vec3(30.0, 0.0, 0.0));
    bench.undo();
    assert_eq!((bench.outline().as_str(), bench.position(child)), ("Parent Child", vec3(130.0, 200.0, 0.0)));
}

#[test]
fn a_whole_pose_is_kept_under_a_turned_and_scaled_parent() {
    let bench = Bench::headless();
    let parent = fields!(position: vec3(1.0, 2.0, 3.0), rotation: vec3(20.0, 130.0, -40.0), scale: Vec3::splat(2.0));
    let parent = bench.empty("Parent", None, parent);
    let child = bench.empty("Child", None, fields!(rotation: vec3(10.0, 20.0, 30.0), scale: vec3(1.0, 2.0, 3.0)));
    let before = bench.world_matrix(child);
    bench.set_parent(child, Some(parent)).unwrap();
    assert!(bench.world_matrix(child).abs_diff_eq(before, 1e-4));
    bench.set_parent(child, None).unwrap();
    assert_eq!((bench.rotation(child), bench.scale(child)), (vec3(10.0, 20.0, 30.0), vec3(1.0, 2.0, 3.0)));
    assert_eq!(bench.problems(), [""; 0]);
}

#[test]
fn case_10_a_pose_that_needs_shear_keeps_its_position_and_warns_once() {
    let bench = Bench::headless();
    let parent = bench.empty("Parent", None, fields!(rotation: vec3(0.0, 0.0, 30.0), scale: vec3(1.5, 1.0, 1.0)));
    for position in [vec3(4.0, 5.0, 6.0), vec3(-1.0, 0.5, 2.0)] {
        let child = bench.empty("Child", None, fields!(position: position));
        bench.set_parent(child, Some(parent)).unwrap();
        assert_near(bench.world_position(child), position, 1e-5);
        assert_near(bench.rotation(child), vec3(0.0, 0.0, -30.0), 1.0);
        assert_near(bench.scale(child), vec3(0.75, 0.92, 1.0), 0.02);
    }
    let problems = bench.problems();
    assert!(problems.len() == 1 && problems[0].contains("shear"), "{problems:?}");
}

#[test]
fn case_11_a_mirrored_scale_keeps_its_signs_under_a_new_parent() {
    let bench = Bench::headless();
    let parent = bench.empty("Parent", None, fields!(rotation: vec3(170.0, 60.0, 10.0), scale: Vec3::splat(2.0)));
    let child = bench.empty("Child", None, fields!(scale: vec3(1.0, -1.0, 1.0)));
    let before = bench.world_matrix(child);
    bench.set_parent(child, Some(parent)).unwrap();
    assert_eq!(bench.scale(child), vec3(0.5, -0.5, 0.5));
    assert!(bench.world_matrix(child).abs_diff_eq(before, 1e-4));
}

#[test]
fn a_mirrored_parent_changes_one_sign_and_no_angle() {
    let bench = Bench::headless();
    let parent = bench.empty("Parent", None, fields!(scale: vec3(-1.0, 1.0, 1.0)));
    let child = bench.spawn("Child", None);
    bench.set_parent(child, Some(parent)).unwrap();
    assert_eq!((bench.rotation(child), bench.scale(child)), (Vec3::ZERO, vec3(-1.0, 1.0, 1.0)));
}

#[test]
fn case_12_a_zero_scale_puts_no_nan_in_a_reparented_entity() {
    let bench = Bench::headless();
    let scales = [Vec3::ZERO, vec3(1.0, 0.0, 1.0), vec3(0.0, 2.0, 0.0), Vec3::ONE];
    for (outer, inner) in scales.into_iter().flat_map(|outer| scales.map(|inner| (outer, inner))) {
        let parent = bench.empty("Parent", None, fields!(rotation: vec3(10.0, 20.0, 30.0), scale: outer));
        let child = bench.empty("Child", None, fields!(position: Vec3::ONE, rotation: Vec3::X * 45.0, scale: inner));
        for parent in [Some(parent), None] {
            bench.set_parent(child, parent).unwrap();
            assert!(bench.world_matrix(child).is_finite(), "{inner} under {outer}");
        }
    }
}

#[test]
fn case_13_typed_angles_stay_as_typed_under_a_parent_that_only_moves_them() {
    let bench = Bench::headless();
    let parent = bench.empty("Parent", None, fields!(position: vec3(1.0, 2.0, 3.0)));
    for typed in [vec3(0.0, 7000.0, 0.0), vec3(100.0, 200.0, 300.0), vec3(12.345, -678.9, 90.0)] {
        let child = bench.empty("Child", None, fields!(rotation: typed));
        bench.set_parent(child, Some(parent)).unwrap();
        assert_eq!(bench.rotation(child), typed);
    }
}

#[test]
fn an_entity_looks_at_any_point_from_under_any_parent() {
    Bench::headless().lua(
        r#"
        local parent = scene.spawn("Parent")
        parent:set("Transform", { position = {1, 2, 3}, rotation = {30, 40, 50}, scale = {2, -1, 3} })
        for _, eye in ipairs({ scene.spawn("Root"), scene.spawn("Child", parent) }) do
            for _, way in ipairs({ vec3(0.6, 0, 0.8), vec3(0, 1, 0), vec3(0, -1, 0), vec3(0, 0, 1) }) do
                eye:look_at(eye:world_position() + way * 5)
                local off = eye:forward() - way
                assert(math.abs(off.x) + math.abs(off.y) + math.abs(off.z) < 1e-3, eye.name .. tostring(off))
            end
            eye:look_at(eye:world_position())
            assert(eye:forward().z > 0.999)
        end
        "#,
    );
}
