//! Who gets the keyboard and the pointer, and in what order, at any frame rate.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use mortise_tests::{Setup, TestEditor, write_kit};

fn project() -> TestEditor {
    let editor = Setup::default().headless();
    editor.editor.projects.create(&editor.sandbox.path("p"), false).unwrap();
    write_kit(&editor.sandbox, "p/assets");
    editor.editor.projects.open(&editor.sandbox.path("p"), None).unwrap();
    editor.with_window([1100, 700])
}

fn tap(key: Key) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: Modifiers::NONE,
    })
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

fn is_in_use(editor: &TestEditor, tool: &str) -> bool {
    editor.window().harness().unwrap().get_by_label(tool).accesskit_node().toggled()
        == Some(egui::accesskit::Toggled::True)
}

/// Delivers all the events at once, as the system does after a slow frame.
fn in_one_frame(editor: &TestEditor, events: impl IntoIterator<Item = Event>) {
    editor.window().harness().unwrap().input_mut().events.extend(events);
    editor.settle();
}

#[test]
fn a_game_with_the_keyboard_gets_the_editors_shortcuts_except_those_of_play() {
    let editor = project();
    editor.lua("editor.select(scene.spawn('Eye'):add('Camera'))");
    let view = editor.run("viewport.view", ());
    editor.press("F5");
    in_one_frame(&editor, tap(Key::E));
    assert_eq!(editor.lua("editor.step(0.1) return input.pressed('E')"), "true");
    editor.lua("scene.find('Eye').name = 'Playing'");
    ["F", "Delete", "Ctrl+D", "Tab", "Space"].into_iter().for_each(|keys| editor.press(keys));
    assert_eq!(editor.outline(), "Playing");
    editor.press("F8");
    editor.click("Scene tab");
    assert_eq!((editor.outline().as_str(), editor.run("viewport.view", ())), ("Eye", view));
    assert!(is_in_use(&editor, "Move (W)"));
}

#[test]
fn the_scene_panel_has_the_keyboard_after_a_drop() {
    let editor = project();
    editor.click("Search assets");
    editor.type_text("wall");
    editor.drag(editor.rect("wall.obj").center(), editor.rect("Scene view").center());
    let [down, up] = tap(Key::E);
    editor.send([down, Event::Text("e".into()), up]);
    assert!(editor.sees("wall.obj"), "{:?}", editor.labels());
    assert!(is_in_use(&editor, "Rotate (E)"));
    editor.press("Delete");
    assert!(editor.outline().is_empty() && editor.sees("wall.obj"));
}

#[test]
fn typing_in_a_colour_picker_does_not_scroll_the_inspector() {
    let editor = project();
    editor.lua("editor.select(scene.spawn('Lamp'):add('Light'):add('Camera'):add('MeshRenderer'):add('Text'))");
    editor.settle();
    let before = editor.rect("Intensity");
    let colours = editor
        .window()
        .harness()
        .map(|harness| Vec::from_iter(harness.query_all_by_label("Color").map(|node| node.rect().center())));
    let lowest = colours
        .unwrap()
        .into_iter()
        .filter(|at| at.y < editor.rect("Console tab").min.y - 20.0)
        .max_by_key(|at| (at.y as i32, at.x as i32))
        .unwrap();
    editor.click_with(lowest, PointerButton::Primary, Modifiers::NONE);
    editor.click("Hex");
    editor.press("Ctrl+A");
    editor.type_text("f");
    assert_eq!(editor.rect("Intensity"), before);
}

#[test]
fn input_keeps_its_order_and_its_places_in_one_slow_frame() {
    let editor = project();
    editor.lua("box = scene.spawn('Box'):add('MeshRenderer') editor.select(box)");
    let field = editor.rect("Position X").center();
    let typed = |text: &str, key| [Event::Text(text.into())].into_iter().chain(tap(key));
    let click = [Event::PointerMoved(field), button(field, true), button(field, false)];
    in_one_frame(&editor, click.into_iter().chain(typed("12", Key::Tab)).chain(typed("3", Key::Enter)));
    assert_eq!(editor.lua("box.position"), "vec3(12, 3, 0)");

    editor.lua("box.position = vec3(0, 0, 0) editor.select({})");
    let middle = editor.rect("Scene view").center();
    let [from, to] = [-80.0, 80.0].map(|offset| middle + vec2(offset, offset));
    in_one_frame(&editor, [Event::PointerMoved(from), button(from, true), Event::PointerMoved(to), button(to, false)]);
    assert_eq!(editor.selection().len(), 1, "the box began where the button went down");
}

#[test]
fn a_problem_leaves_the_status_bar_once_it_may_be_fixed() {
    let editor = project();
    let folder =
        editor.sandbox.write("greeter/plugin.lua", "plugin.panel('Hi', function() end)").parent().unwrap().to_owned();
    editor.editor.plugins.load(&folder).unwrap();
    let fixes: [&dyn Fn(); 2] =
        [&|| _ = editor.editor.plugins.load(&folder).unwrap(), &|| _ = editor.spawn("Fix", None)];
    for fix in fixes {
        editor.editor.log.error("greeter", "it did not build");
        (0..3).for_each(|_| editor.settle());
        assert!(editor.sees("Show the latest problem"));
        fix();
        editor.settle();
        assert!(!editor.sees("Show the latest problem"));
    }
}

#[test]
fn a_script_gives_a_panel_its_own_window_and_brings_it_back() {
    let editor = project();
    editor.lua("scene.spawn('Door') editor.run('window.detach', 'Hierarchy')");
    editor.editor.plugins.reload("hierarchy").unwrap();
    editor.click("Door");
    assert!(!editor.sees("Hierarchy tab") && editor.selection().len() == 1);
    editor.lua("editor.run('window.attach')");
    editor.settle();
    assert!(editor.sees("Hierarchy tab"));
    assert!(editor.lua("select(2, pcall(editor.run, 'window.detach', 'Sceen'))").contains("no panel is called"));
}
