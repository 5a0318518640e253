//! The Scene panel's camera and its options.

use crate::bench::{Bench, EYE, SPATIAL, assert_near};
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, TouchPhase, vec2};
use mortise_tests::{Setup, Vec3, fields, vec3};

fn sweep(bench: &Bench, button: PointerButton, by: egui::Vec2) {
    let from = bench.view().rect.center();
    bench.hold(from, from + by, button);
    bench.release(from + by, button);
}

#[test]
fn orbiting_circles_the_focus_and_does_not_modify_the_scene() {
    let bench = Bench::open();
    sweep(&bench, PointerButton::Middle, vec2(100.0, 20.0));
    let orbited = bench.view();
    assert!(orbited.eye.distance(EYE) > 3.0 && orbited.eye.y > EYE.y);
    assert_near(orbited.eye + orbited.forward * EYE.length(), Vec3::ZERO, 1e-3);
    bench.holding(Modifiers::ALT, || sweep(&bench, PointerButton::Primary, vec2(-100.0, -20.0)));
    assert_near(bench.view().eye, EYE, 1e-3);
    assert!(!bench.is_modified());
}

#[test]
fn panning_and_zooming_keep_the_scene_under_the_pointer() {
    let bench = Bench::open();
    let pointer = bench.at(Vec3::ZERO) + vec2(80.0, -30.0);
    bench.holding(Modifiers::SHIFT, || sweep(&bench, PointerButton::Middle, vec2(80.0, -30.0)));
    assert!(bench.at(Vec3::ZERO).distance(pointer) < 0.1);
    let distance = bench.view().eye.length();
    let (unit, phase) = (MouseWheelUnit::Point, TouchPhase::Move);
    bench.send([Event::MouseWheel {
        unit,
        delta: vec2(0.0, 150.0),
        modifiers: Modifiers::NONE,
        phase,
        source: egui::MouseWheelSource::Wheel,
    }]);
    assert!(bench.at(Vec3::ZERO).distance(pointer) < 0.1 && bench.view().eye.length() < distance * 0.8);
}

#[test]
fn the_right_button_looks_around_and_flies_without_changing_the_tool() {
    let bench = Bench::open();
    bench.press("Q");
    let (start, from) = (bench.view(), bench.view().rect.center());
    bench.hold(from, from + vec2(60.0, 0.0), PointerButton::Secondary);
    let turned = bench.view();
    assert_near(turned.eye, EYE, 1e-3);
    assert!(turned.forward.dot(start.forward.cross(start.up)) > 0.2);
    let key =
        |pressed| Event::Key { key: Key::W, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
    bench.send([key(true), key(true), key(false)]);
    bench.release(from + vec2(60.0, 0.0), PointerButton::Secondary);
    assert_near((bench.view().eye - EYE).normalize(), turned.forward, 1e-3);
    assert!(!bench.sees("World space"));
}

#[test]
fn f_frames_the_selection() {
    let bench = Bench::open();
    let place = vec3(40.0, 3.0, -20.0);
    bench.select(&[bench.shape("cube", None, fields!(position: place, scale: Vec3::splat(8.0)))]);
    bench.press("F");
    let view = bench.view();
    let reach = [4.0, -4.0].map(|side| view.project(place + vec3(side, side, -side)));
    assert!(view.project(place).distance(view.rect.center()) < 0.1);
    assert!(reach.iter().all(|corner| view.rect.contains(*corner)) && reach[0].distance(reach[1]) > 200.0);
}

#[test]
fn the_axis_widget_and_the_number_keys_look_from_a_side() {
    let bench = Bench::open();
    let looks = |forward: Vec3| assert!(bench.view().orthographic && bench.view().forward.abs_diff_eq(forward, 1e-6));
    bench.click("Look from the top");
    looks(Vec3::NEG_Y);
    bench.click("Look from the top");
    looks(Vec3::Y);
    bench.press_in_view("3");
    looks(Vec3::NEG_X);
    bench.press_in_view("Ctrl+1");
    looks(Vec3::Z);
    sweep(&bench, PointerButton::Middle, vec2(30.0, 30.0));
    assert!(!bench.view().orthographic);
}

#[test]
fn the_2d_mode_only_pans_and_gives_the_old_view_back() {
    let bench = Bench::open();
    bench.click("2D");
    for by in [vec2(50.0, 20.0), vec2(-50.0, -20.0)] {
        let before = bench.at(Vec3::ZERO);
        sweep(&bench, PointerButton::Middle, by);
        assert!(bench.view().orthographic && bench.view().forward == Vec3::NEG_Z);
        assert!(bench.at(Vec3::ZERO).distance(before + by) < 0.1);
    }
    bench.click("2D");
    assert_near(bench.view().eye, EYE, 1e-3);
}

#[test]
fn a_camera_is_aligned_with_the_view_in_one_step() {
    let bench = Bench::open();
    let rig = bench.empty("Rig", None, fields!(position: Vec3::ONE, rotation: vec3(10.0, 70.0, 20.0)));
    let camera = bench.spawn("Camera", Some(rig));
    bench.select(&[camera]);
    bench.press("Ctrl+Shift+F");
    let (pose, view) = (bench.world_matrix(camera), bench.view());
    assert_near(pose.w_axis.truncate(), EYE, 1e-3);
    assert_near(pose.transform_vector3(Vec3::NEG_Z), view.forward, 1e-4);
    assert_near(pose.transform_vector3(Vec3::Y), view.up, 1e-4);
    bench.look(Vec3::X, Vec3::ZERO);
    bench.run("viewport.look_through", ());
    assert_near(bench.view().eye, EYE, 1e-3);
    bench.undo();
    assert_eq!(bench.position(camera), Vec3::ZERO);
}

#[test]
fn the_view_is_drawn_again_only_when_what_it_shows_has_changed() {
    let bench = Bench::open();
    let cubes = [0.0, 2.0, 4.0].map(|x| bench.cube(Vec3::X * x));
    bench.show_statistics();
    assert!(bench.sees("Meshes: 3") && bench.sees("Triangles: 36") && bench.sees("Draw calls: 1"));
    let redraws = || bench.figure("Redraws");
    let before = redraws();
    bench.send([Event::PointerMoved(bench.at(Vec3::ZERO))]);
    bench.edit(|document| document.rename(cubes[0], "Renamed"));
    bench.empty("Empty", None, fields!(position: Vec3::ONE));
    assert_eq!(redraws(), before);
    bench.set(cubes[1], "Transform", fields!(position: Vec3::Y));
    assert_eq!(redraws(), before + 1);
}

#[test]
fn the_grid_can_be_hidden() {
    let bench = Bench::open();
    let on_x_axis = bench.at(Vec3::X * 3.0);
    let is_red = || {
        let picture = bench.picture();
        (0..3)
            .map(|row| *picture.get_pixel(on_x_axis.x as u32, on_x_axis.y as u32 + row - 1))
            .any(|pixel| pixel[0] / 2 > pixel[2] / 3 * 2)
    };
    assert!(is_red());
    bench.menu(&["View options", "Grid"]);
    assert!(!is_red());
}

#[test]
fn each_viewport_has_its_own_camera() {
    let bench = Bench::open();
    let cube = bench.cube(Vec3::ZERO);
    let whole = bench.view().rect;
    bench.menu(&["Window", "Another Scene"]);
    let [left, right] = [0.25, 0.75].map(|part| whole.lerp_inside(vec2(part, 0.8)));
    bench.send([Event::PointerMoved(right)]);
    bench.press("7");
    assert!(bench.view().forward.y < -0.999 && bench.view().rect.contains(right));
    bench.click_at(bench.at(Vec3::ZERO));
    assert_eq!(bench.selection(), [cube]);
    bench.send([Event::PointerMoved(left)]);
    assert_near(bench.view().eye, EYE, 1e-3);
}

#[test]
fn the_camera_and_the_picture_survive_a_reload_of_each_plugin() {
    let bench = Bench::open();
    bench.select(&[bench.cube(Vec3::ZERO)]);
    bench.press("E");
    let before = bench.picture();
    for plugin in ["transform", "render", "viewport", "gizmo"] {
        bench.run("plugins.reload", (plugin.to_owned(),));
        let (view, after) = (bench.view().rect, bench.picture());
        let inside = |x: u32, y: u32| view.contains(egui::pos2(x as f32 + 0.5, y as f32 + 0.5));
        assert!(
            before.enumerate_pixels().all(|(x, y, pixel)| !inside(x, y) || after.get_pixel(x, y) == pixel),
            "{plugin}"
        );
    }
    assert_eq!(bench.problems(), [""; 0]);
}

#[test]
fn the_panel_stays_calm_without_any_one_of_its_partners() {
    for missing in ["transform", "render", "viewport", "gizmo"] {
        let editor = Setup::only(SPATIAL).without(&[missing]).headless();
        editor.open_demo();
        let (editor, middle) = (editor.with_window([480, 360]), egui::pos2(240.0, 200.0));
        let (problems, text) = (editor.problems(), editor.text());
        editor.select(&[editor.entity("Sun")]);
        for key in ["F", "Q", "E", "W"] {
            editor.press(key);
        }
        editor.drag(middle - vec2(200.0, 100.0), middle);
        assert_eq!(editor.sees_part("No plugin draws"), missing == "render");
        assert_eq!((editor.problems(), editor.text()), (problems, text), "without {missing}");
    }
}
