//! The Game panel and the preview of a selected camera.

use crate::bench::{Bench, SPATIAL};
use mortise_tests::{Entity, Setup, fields, vec3};
use mortise_value::Color;

/// A camera that sees only a red sprite, far from anything that the Scene panel shows.
fn camera_on_red(bench: &Bench) -> Entity {
    let wall = bench.empty("Wall", None, fields!(position: vec3(500.0, 0.0, 499.0), scale: vec3(50.0, 50.0, 1.0)));
    bench.add(wall, "SpriteRenderer", fields!(color: Color::rgb(1.0, 0.0, 0.0)));
    let camera = bench.empty("Eye", None, fields!(position: vec3(500.0, 0.0, 500.0)));
    bench.add(camera, "Camera", fields!());
    bench.settle();
    camera
}

#[test]
fn the_game_panel_shows_the_primary_camera_or_says_that_there_is_none() {
    let bench = Bench(Setup::only(&["transform", "render", "game_panel"]).headless().with_window([720, 520]));
    bench.menu(&["Window", "Game"]);
    assert!(bench.sees_part("no primary camera"));
    let camera = camera_on_red(&bench);
    let whole = bench.rect("Game view");
    assert!(whole.aspect_ratio() > 1.3 && bench.count_pixels([255, 0, 0]) as f32 > whole.area() * 0.98);

    bench.set(camera, "Camera", fields!(fixed_aspect: true, aspect: 1.0f32));
    bench.settle();
    let square = bench.rect("Game view");
    assert!((square.aspect_ratio() - 1.0).abs() < 0.02 && square.center().distance(whole.center()) < 2.0);
    assert!((bench.count_pixels([255, 0, 0]) as f32 / square.area() - 1.0).abs() < 0.02);

    bench.set(camera, "Camera", fields!(primary: false));
    bench.settle();
    assert!(bench.sees_part("no primary camera") && bench.count_pixels([255, 0, 0]) == 0);
}

#[test]
fn a_selected_camera_has_a_preview() {
    let bench = Bench::with(Setup::only(SPATIAL));
    let camera = camera_on_red(&bench);
    bench.set(camera, "Camera", fields!(primary: false));
    bench.settle();
    assert!(!bench.sees("Camera preview") && bench.count_pixels([255, 0, 0]) == 0);
    bench.select(&[camera]);
    bench.settle();
    let preview = bench.rect("Camera preview");
    assert!(bench.view().rect.contains_rect(preview) && bench.count_pixels([255, 0, 0]) as f32 > preview.area() * 0.95);
}
