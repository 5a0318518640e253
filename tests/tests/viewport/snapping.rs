//! Making pieces meet: the world's grid, neighbours, vertices, quarter turns, and lining up.

use crate::bench::{Bench, assert_near};
use egui::{Event, Key, Modifiers};
use mortise_tests::{Vec3, fields, vec3};

#[test]
fn a_snapped_drag_ends_on_the_worlds_grid_and_a_command_rounds_world_positions() {
    let bench = Bench::with_kit(&[]);
    let start = vec3(0.13, 0.0, 0.21);
    let wall = bench.put("wall", start);
    bench.select(&[wall]);
    bench.holding(Modifiers::COMMAND, || bench.pull(start, Vec3::X, 1.9));
    assert_eq!(bench.position(wall), vec3(2.0, 0.0, 0.21));
    bench.press("Shift+Y");
    assert_eq!(bench.position(wall), vec3(2.0, 0.0, 0.0));

    let group = bench.empty("Group", None, fields!(position: vec3(0.3, 0.0, 0.0), rotation: Vec3::Y * 90.0));
    let child = bench.empty("Child", Some(group), fields!(position: vec3(0.0, 1.1, 3.1)));
    bench.select(&[child]);
    bench.lua("editor.run('selection.snap_to_grid', 2)");
    assert_near(bench.world_position(child), vec3(4.0, 2.0, 0.0), 1e-5);
    assert!(bench.lua("select(2, pcall(editor.run, 'selection.snap_to_grid', 0))").contains("above zero"));
}

#[test]
fn a_drop_lands_on_the_grid_turned_and_a_floor_higher() {
    let bench = Bench::with_kit(&["project"]);
    bench.click("assets folder");
    bench.click("Snap (Ctrl)");
    bench.drag_and_press(bench.rect("wall.obj").center(), vec3(2.1, 0.0, 1.4), "T");
    bench.press("PageUp");
    bench.drag(bench.rect("wall.obj").center(), bench.at(vec3(4.9, 4.0, 2.1)));
    assert_eq!((bench.poses("wall").as_str(), bench.steps().len()), ("2,0,1.5@270 5,4,2", 2));
    bench.click("Reset the grid's height");
    assert!(!bench.sees("Reset the grid's height"));
}

#[test]
fn a_piece_snaps_to_its_neighbours_side_off_the_grid() {
    let bench = Bench::with_kit(&[]);
    bench.put("wall", vec3(0.13, 0.0, 2.0));
    let second = bench.put("wall", vec3(5.0, 0.0, 2.0));
    bench.select(&[second]);
    bench.press_in_view("N");
    bench.pull(vec3(5.0, 0.0, 2.0), Vec3::X, -2.7);
    assert_near(bench.position(second), vec3(2.13, 0.0, 2.0), 1e-5);
}

#[test]
fn holding_v_brings_one_vertex_to_another() {
    let bench = Bench::with_kit(&[]);
    bench.put("crate", vec3(1.07, 0.0, 1.0));
    let moved = bench.put("crate", vec3(4.0, 0.0, 2.5));
    bench.look(vec3(2.5, 4.0, 6.0), vec3(2.5, 0.0, 1.5));
    bench.select(&[moved]);
    let key =
        |pressed| Event::Key { key: Key::V, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
    bench.send([key(true)]);
    bench.drag_between(vec3(3.72, 0.6, 2.22), vec3(1.35, 0.6, 0.72));
    bench.send([key(false)]);
    assert_near(bench.position(moved), vec3(1.67, 0.0, 1.0), 1e-5);
}

#[test]
fn quarter_turns_are_exact_for_a_selection_and_during_a_drag() {
    let bench = Bench::with_kit(&[]);
    let walls = [0.0, 2.0].map(|x| bench.put("wall", Vec3::X * x));
    bench.select(&walls);
    bench.press("T");
    assert_eq!(bench.poses("wall"), "1,0,-1@270 1,0,1@270");
    bench.press("Shift+T");
    assert_eq!(bench.poses("wall"), "0,0,0 2,0,0");

    bench.select(&walls[1..]);
    bench.click("Snap (Ctrl)");
    let (grip, steps) = (bench.handle(Vec3::X * 2.0, Vec3::X * 0.7), bench.steps().len());
    bench.drag_and_press(bench.at(grip), grip + Vec3::X * 2.0, "T");
    assert_eq!((bench.poses("wall").as_str(), bench.steps().len()), ("0,0,0 4,0,0@270", steps + 1));
}

#[test]
fn align_lines_up_sides_and_distribute_makes_equal_gaps() {
    let bench = Bench::with_kit(&[]);
    let pieces = [("floor", 0.0, 3.0), ("crate", 2.0, 5.0), ("wall", 9.0, 1.0)]
        .map(|(name, x, z)| bench.put(name, vec3(x, 0.0, z)));
    bench.select(&pieces);
    bench.menu(&["Edit", "Arrange", "Align", "Align Backs (Z)"]);
    bench.lua("editor.run('selection.distribute', 'X')");
    for (piece, expected) in pieces.into_iter().zip([vec3(0.0, 0.0, 1.9), vec3(4.5, 0.0, 1.2), vec3(9.0, 0.0, 1.0)]) {
        assert_near(bench.position(piece), expected, 1e-5);
    }
}
