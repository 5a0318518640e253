//! A first visit to the whole editor, by mouse and keyboard alone.

use crate::bench::{Bench, assert_near};
use egui::{Event, PointerButton, vec2};
use mortise_tests::{Sandbox, Setup, Vec3, example, vec3};
use std::rc::Rc;

fn start(sandbox: &Rc<Sandbox>) -> Bench {
    let editor = Setup::default().headless_in(sandbox.clone());
    if sandbox.path("demo").exists() {
        editor.editor.projects.open(&sandbox.path("demo"), None).unwrap();
    } else {
        editor.open_demo();
    }
    Bench(editor.with_window([1100, 720]))
}

#[test]
fn a_cube_is_made_parented_picked_dragged_edited_undone_redone_saved_and_found_again() {
    let sandbox = Rc::default();
    let bench = start(&sandbox);
    let demo = bench.text();
    bench.menu(&["Create", "Cube"]);
    let cube = bench.selection()[0];
    bench.type_into("Name", "Mine");
    for (field, typed) in [("Position X", "0"), ("Position Y", "2*10"), ("Position Z", "0")] {
        bench.type_into(field, typed);
    }
    bench.menu(&["Create", "Empty Entity"]);
    bench.type_into("Name", "Holder");
    bench.type_into("Position X", "3");
    // Near its edge the list scrolls under the drag, so the drop is aimed again.
    bench.hold(bench.rect("Mine").center(), bench.rect("Holder").center(), PointerButton::Primary);
    bench.send([Event::PointerMoved(bench.rect("Holder").center())]);
    bench.release(bench.rect("Holder").center(), PointerButton::Primary);
    assert!(bench.outline().ends_with("Holder(Mine)"), "{}", bench.outline());
    let mut place = Vec3::Y * 20.0;
    assert_near(bench.world_position(cube), place, 1e-4);

    bench.look(place + crate::bench::EYE, place);
    bench.click_at(bench.view().rect.left_bottom() + vec2(30.0, -120.0));
    assert!(!bench.selection().contains(&cube));
    bench.click_at(bench.at(place));
    assert_eq!(bench.selection(), [cube]);
    bench.press("W");
    bench.pull(place, Vec3::X, 1.0);
    place.x += 1.0;
    bench.press("R");
    bench.pull(place, Vec3::Y, 0.5);
    bench.press("E");
    bench.turn(place, Vec3::Y, vec3(1.0, 0.0, 1.0), 30.0);
    bench.type_into("Scale Z", "2,5");
    assert_near(bench.world_position(cube), place, 1e-2);
    assert_near(bench.rotation(cube), Vec3::Y * 30.0, 0.1);
    assert!(bench.scale(cube).y > 1.1 && bench.scale(cube).z == 2.5);

    let (edited, steps) = (bench.text(), bench.steps().len());
    (0..steps).for_each(|_| bench.press("Ctrl+Z"));
    assert!(bench.text() == demo && !bench.is_modified());
    (0..steps).for_each(|_| bench.press("Ctrl+Shift+Z"));
    bench.press("Ctrl+S");
    assert_eq!((bench.text(), bench.is_modified(), bench.problems()), (edited.clone(), false, vec![]));
    drop(bench);
    assert_eq!(start(&sandbox).text(), edited);
}

#[test]
fn case_19_gizmo_inspector_script_and_plugin_edits_reach_the_file_and_the_history() {
    let bench = Bench(Setup::default().plugin(example("road")).window());
    bench.look(crate::bench::EYE, Vec3::ZERO);
    bench.select(&[bench.cube(Vec3::ZERO)]);
    let mut texts = vec![bench.text()];
    let edits: [&dyn Fn(); 4] = [
        &|| bench.pull(Vec3::ZERO, Vec3::X, 1.0),
        &|| bench.type_into("Scale Y", "3"),
        &|| drop(bench.lua("scene.find('cube').name = 'Scripted'")),
        &|| bench.menu(&["Create", "Road"]),
    ];
    for edit in edits {
        edit();
        bench.run("document.save", (Some(bench.sandbox.path("a.scene.ron").to_str().unwrap().to_owned()),));
        assert!(!texts.contains(&bench.sandbox.read("a.scene.ron")));
        texts.push(bench.sandbox.read("a.scene.ron"));
    }
    for text in texts.into_iter().rev() {
        assert_eq!(bench.text(), text);
        bench.undo();
    }
}

#[test]
fn case_25_selecting_folding_and_moving_the_camera_do_not_modify_the_scene() {
    let bench = start(&Rc::default());
    let (text, middle) = (bench.text(), bench.view().rect.center());
    let parent =
        bench.read(|document| document.children(Default::default()).find(|root| document.node(*root).children > 0));
    bench.click(&bench.name(parent.unwrap()));
    bench.press("ArrowLeft");
    bench.click_at(middle);
    bench.hold(middle, middle + vec2(60.0, 20.0), PointerButton::Middle);
    bench.release(middle + vec2(60.0, 20.0), PointerButton::Middle);
    bench.press_in_view("F");
    assert!(bench.selection().len() == 1 && bench.text() == text && !bench.is_modified());
}
