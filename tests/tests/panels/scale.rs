//! Panels over large scenes and long work, and the Profiler.

use crate::{assert_no_problems, selected};
use egui::{Event, Modifiers, PointerButton, pos2, vec2};
use egui_kittest::kittest::Queryable;
use mortise_tests::{Entity, Setup, TestEditor, Vec3, fields};

/// Roots named `N0`, `N1` and so on.
fn crowd(plugins: &[&str], count: usize) -> (TestEditor, Vec<Entity>) {
    let editor = Setup::only(plugins).window();
    let all = editor.edit(|document| (0..count).map(|at| document.spawn(&format!("N{at}"), Entity::NONE)).collect());
    (editor, all)
}

fn rows(editor: &TestEditor) -> Vec<String> {
    editor.labels().iter().filter_map(|label| label.strip_prefix("Hide ")).map(String::from).collect()
}

#[test]
fn rows_stay_in_order_as_subtrees_of_any_size_move_among_thousands() {
    let ((editor, all), mut random) =
        (crowd(&["transform", "hierarchy", "editing"], 4000), fastrand::Rng::with_seed(3));
    for (parent, children) in [(0, 10..1500), (1, 1500..1600), (20, 2000..2700)] {
        all[children].iter().for_each(|child| editor.set_parent(*child, Some(all[parent])).unwrap());
    }
    for _ in 0..30 {
        editor.settle();
        let [moved, parent] =
            [(); 2].map(|()| all[[0, 1, 20, random.usize(..4000), random.usize(..4000)][random.usize(..5)]]);
        _ = editor.set_parent(moved, Some(parent).filter(|_| random.u8(..4) > 0));
        (0..3).for_each(|_| _ = editor.spawn(&format!("New{}", random.u32(..)), Some(parent)));
        editor.select(&[if random.bool() { moved } else { all[random.usize(..4000)] }]);
        let names = editor.read(|document| {
            Vec::from_iter(document.descendants(Entity::NONE).map(|entity| document.node(entity).name.to_string()))
        });
        let shown = rows(&editor);
        assert!(shown.contains(&selected(&editor)) && names.windows(shown.len()).any(|run| run == shown), "{shown:?}");
    }
    assert_no_problems(&editor);
}

#[test]
fn a_very_long_list_reveals_scrolls_and_takes_drops_exactly() {
    let (editor, all) = crowd(&["transform", "hierarchy", "editing"], 40_000);
    editor.select(&[all[30_000]]);
    let before = editor.rect("N29990");
    assert_eq!(editor.rect("N30000").top() - before.top(), 220.0);
    let (unit, phase, source) = (egui::MouseWheelUnit::Point, egui::TouchPhase::Move, egui::MouseWheelSource::Wheel);
    let wheel = Event::MouseWheel { unit, delta: vec2(0.0, -3.0), modifiers: Modifiers::NONE, phase, source };
    editor.send([Event::PointerMoved(before.center()), wheel]);
    assert_eq!(editor.rect("N29990").top(), before.top() - 3.0);

    editor.drag(editor.rect("N29990").center(), editor.rect("N29995").center());
    assert_eq!(editor.read(|document| document.node(all[29_990]).parent), all[29_995]);
    editor.click("N29991");
    editor.press("End");
    let last = editor.rect("N39999");
    editor.send([Event::PointerMoved(last.right_center() - vec2(2.0, 0.0))]);
    editor.hold(last.right_center() - vec2(2.0, 0.0), pos2(last.right() - 2.0, 0.0), PointerButton::Primary);
    assert!(editor.sees("N0"), "the bar spans the whole list: {:?}", rows(&editor));
}

#[test]
fn the_inspector_finds_one_odd_value_among_thousands_from_a_few_samples() {
    let (editor, all) = crowd(&["transform", "inspector"], 5000);
    editor.set(all[10], "Transform", fields!(position: Vec3::new(-0.0, 0.0, 0.0)));
    editor.set(all[1234], "Transform", fields!(position: Vec3::X * 2.0));
    editor.set(all[4321], "Transform", fields!(scale: Vec3::new(1.0, -1.0, 1.0)));
    editor.select(&all);
    let samples: mortise_value::Packed<Entity> =
        editor.editor.run("selection.samples", (editor.editor.scenes.active().0,)).unwrap();
    assert!(samples.0.len() < 6 && samples.0.ends_with(&[all[1234], all[4321], all[4999]]));
    editor.type_into("Position Y", "3");
    assert_eq!(editor.field::<Vec3>(all[1234], "Transform", "position"), Vec3::new(2.0, 3.0, 0.0));
    assert_eq!(editor.field::<Vec3>(all[77], "Transform", "position"), Vec3::Y * 3.0);
}

#[test]
fn a_panel_that_is_shown_takes_the_keys() {
    let (editor, _) = crowd(&["transform", "hierarchy", "editing", "inspector"], 3);
    editor.click("N0");
    for (panel, then) in [("inspector.panel", "N0"), ("hierarchy.panel", "N1")] {
        editor.run("window.show_panel", (panel.to_owned(),));
        editor.settle();
        editor.press("ArrowDown");
        assert_eq!(selected(&editor), then);
    }
}

#[test]
fn the_profiler_lists_plugins_and_their_callbacks_and_lets_the_window_rest() {
    let (editor, _) = crowd(&["transform", "hierarchy", "editing", "profiler"], 3);
    editor.run("window.show_panel", ("profiler.panel".to_owned(),));
    assert!(editor.sees("Time of (editor)") && !editor.sees("Time of hierarchy.panel (panel)"));
    editor.click("Pause profiling");
    editor.click("Time of hierarchy");
    assert!(editor.sees("Time of hierarchy.panel (panel)"));
    editor.click("Resume profiling");
    editor.send([Event::PointerGone]);
    let mut harness = editor.window().harness().unwrap();
    harness.run_steps(30);
    assert!(!harness.ctx.has_requested_repaint(), "{:?}", harness.ctx.repaint_causes());

    let profile = editor.editor.calls.profile.summary();
    let own = profile.callbacks.iter().find(|callback| callback.id == "hierarchy.panel").unwrap();
    assert!(own.plugin == "hierarchy" && own.calls >= 30 && own.times.0.len() == profile.frames.0.len());
}

#[test]
fn an_import_is_cancelled_from_the_status_bar() {
    let editor = Setup::only(&["transform", "render", "assets", "project", "obj"]).watching().window();
    let triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    editor.sandbox.write("vast.obj", triangle.repeat(1_000_000));
    editor.sandbox.write("small.obj", triangle);
    let import = |file| editor.run("assets.import_later", (editor.sandbox.path(file).to_string_lossy().into_owned(),));
    import("vast.obj");
    assert!(editor.sees_part("Importing vast.obj"));
    editor.click("Cancel import");
    assert!(!editor.sees_part("Importing"));
    import("small.obj");
    editor.wait_until(|editor| editor.outline().contains("small"));
    assert!(!editor.outline().contains("vast"));
    assert_no_problems(&editor);
}

#[test]
fn a_vast_selection_is_whole_at_once_and_the_inspector_compares_it_over_several_frames() {
    let editor = Setup::only(&["transform", "inspector", "editing"]).watching().window();
    let all: Vec<_> =
        editor.edit(|document| (0..140_000).map(|at| document.spawn(&format!("N{at}"), Entity::NONE)).collect());
    editor.set(all[5], "Transform", fields!(position: Vec3::X));
    editor.set(all[135_000], "Transform", fields!(position: Vec3::Y));
    editor.set_parent(all[0], Some(all[139_999])).unwrap();
    editor.select(&[all[7], all[3]]);
    editor.settle();
    editor.run("hierarchy.select_all", ());
    assert!(editor.read(|document| document.selection() == [&all[1..], &all[..1]].concat()));
    assert!(editor.read(|document| document.selected_roots() == all[1..]));
    let is_comparing = || {
        let mut harness = editor.window().harness().unwrap();
        harness.step();
        harness.query_by_label_contains("Comparing 140000").is_some()
    };
    assert!(is_comparing() && !is_comparing() && editor.sees("140000 entities"));
    let samples = || editor.read(|document| document.selection_samples());
    assert_eq!(samples(), [all[1], all[5], all[135_000], all[0]]);

    // An edit in the meantime is seen, though that part has been compared already.
    editor.select(&all[1..]);
    editor.settle();
    editor.select(&all);
    assert!(is_comparing());
    editor.set(all[9], "Transform", fields!(position: Vec3::Z));
    assert!(!is_comparing() && samples().contains(&all[9]));
    assert_no_problems(&editor);
}
