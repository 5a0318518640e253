//! The editor with the `road` example, and with `nudge` in the gizmo's place.

use crate::bench::{Bench, SPATIAL, assert_near};
use crate::geometry::measure;
use egui::{Modifiers, PointerButton};
use mortise_tests::{Entity, Setup, Vec3, example, fields, vec3};

fn with_road() -> (Bench, Entity) {
    let bench = Bench::with(Setup::only(SPATIAL).plugin(example("road")));
    bench.menu(&["Create", "Road"]);
    let road = bench.entity("Road");
    (bench, road)
}

#[test]
fn a_road_follows_its_waypoints_through_a_drag_and_undo() {
    let (bench, road) = with_road();
    bench.set(road, "Transform", fields!(position: Vec3::NEG_Z));
    let (before, steps) = (measure(&bench), bench.steps().len());
    bench.drag_between(vec3(0.0, 0.0, 1.0), vec3(1.0, 0.0, 3.0));
    assert_near(bench.field::<Vec<Vec3>>(road, "Road", "waypoints")[1], vec3(1.0, 0.0, 4.0), 1e-3);
    assert!(measure(&bench).1.unwrap()[1].z > 3.7);
    assert_eq!(bench.steps()[steps..], ["Edit Road"]);
    bench.undo();
    assert_eq!(measure(&bench), before);
    assert!(!bench.text().contains("GeneratedMesh") && bench.problems().is_empty());
}

#[test]
fn a_roads_waypoints_are_added_and_removed_by_clicks() {
    let (bench, road) = with_road();
    let count = || bench.field::<Vec<Vec3>>(road, "Road", "waypoints").len();
    let middle = bench.at(vec3(0.0, 0.0, 2.0));
    bench.click_with(middle, PointerButton::Primary, Modifiers::SHIFT);
    assert_eq!((count(), measure(&bench).0), (4, 96));
    bench.click_with(middle, PointerButton::Primary, Modifiers::COMMAND);
    assert_eq!((count(), measure(&bench).0), (3, 64));
    for few in [vec![], vec![Vec3::ONE]] {
        bench.set(road, "Road", fields!(waypoints: few));
        assert_eq!(measure(&bench), (0, None));
    }
}

#[test]
fn a_road_is_textured_and_can_be_picked() {
    let (bench, road) = with_road();
    bench.set(road, "Road", fields!(waypoints: vec![Vec3::X * -4.0, Vec3::X * 4.0], width: 4.0f32));
    bench.look(vec3(0.0, 8.0, 0.0), Vec3::ZERO);
    bench.select(&[]);
    let picture = bench.picture();
    let [asphalt, line] =
        [1.0, 1.75].map(|z| bench.at(vec3(1.0, 0.0, z))).map(|at| picture.get_pixel(at.x as u32, at.y as u32)[0]);
    assert!(asphalt < 90 && line > 180, "{asphalt}, {line}");
    bench.click_at(bench.at(vec3(1.0, 0.0, 1.0)));
    assert_eq!(bench.selection(), [road]);
}

#[test]
fn nudge_takes_the_place_of_the_gizmo() {
    let bench = Bench::with(Setup::only(SPATIAL).plugin(example("nudge")));
    let cube = bench.cube(Vec3::ZERO);
    bench.select(&[cube]);
    assert!(bench.sees("Nudge (W)") && !bench.sees("Move (W)"));
    for key in ["ArrowRight", "ArrowUp", "PageUp"] {
        bench.press_in_view(key);
    }
    assert_eq!(bench.position(cube), vec3(1.0, 1.0, -1.0));
    bench.type_into("Nudge step", "0.5");
    let steps = bench.steps().len();
    bench.drag_between(vec3(1.0, 1.0, -1.0), vec3(-0.6, 1.0, 1.1));
    assert_eq!(bench.position(cube), vec3(-0.5, 1.0, 1.0));
    assert_eq!(bench.steps()[steps..], ["Nudge"]);
    assert_eq!(bench.problems(), [""; 0]);
}
