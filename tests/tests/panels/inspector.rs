//! The Inspector's sections, gestures and multi-selection.

use crate::assert_no_problems;
use egui::{PointerButton, vec2};
use mortise_tests::{Fixture, Setup, TestEditor};

fn setup() -> Setup {
    Setup::only(&["transform", "render", "inspector", "lua"])
}

/// The entities `a`, which is selected, and `b`.
fn sample() -> TestEditor {
    let editor = setup().window();
    editor.lua("a = scene.spawn('A'); b = scene.spawn('B'); editor.select(a)");
    editor
}

#[test]
fn numbers_take_arithmetic_and_a_comma_and_refuse_nan() {
    let editor = sample();
    for (field, typed) in [("Position X", "2*1.5"), ("Position Y", "0,25"), ("Position Z", "0/0"), ("Scale Y", "4")] {
        editor.type_into(field, typed);
    }
    assert_eq!(editor.lua("a:get('Transform').position"), "vec3(3, 0.25, 0)");
    editor.menu(&["Reset Position X", "Reset Scale Y"]);
    assert_eq!(editor.lua("a:get('Transform').position, a:get('Transform').scale"), "vec3(0, 0.25, 0)\tvec3(1, 1, 1)");
    assert_no_problems(&editor);
}

#[test]
fn case_20_a_drag_is_one_step_and_escape_cancels_it() {
    let editor = sample();
    let (before, steps) = (editor.text(), editor.steps().len());
    let from = editor.rect("Position X").center();
    editor.hold(from, from + vec2(60.0, 0.0), PointerButton::Primary);
    assert_ne!(editor.text(), before);
    editor.press("Escape");
    editor.release(from + vec2(60.0, 0.0), PointerButton::Primary);
    assert_eq!((editor.text(), editor.steps().len()), (before.clone(), steps));

    editor.drag(from, from + vec2(60.0, 0.0));
    assert_eq!(editor.steps()[steps..], ["Set Position"]);
    editor.press("Ctrl+Z");
    assert_eq!(editor.text(), before);
}

#[test]
fn case_20_a_typed_value_is_one_step_and_escape_cancels_it() {
    for field in ["Name", "Rotation Y"] {
        let editor = sample();
        let (before, steps) = (editor.text(), editor.steps().len());
        for (key, added) in [("Escape", 0), ("Enter", 1)] {
            editor.click(field);
            editor.type_text("125");
            editor.press(key);
            assert_eq!((editor.steps().len() - steps, editor.text() != before), (added, added == 1), "{field} {key}");
        }
        assert!(editor.text().contains("125"));
        editor.undo();
        assert_eq!(editor.text(), before);
    }
}

#[test]
fn case_20_a_colour_pick_is_one_step_and_escape_cancels_it() {
    let editor = sample();
    editor.lua("a:add('Light')");
    let (before, steps) = (editor.text(), editor.steps().len());
    let pick = || {
        editor.click("Color");
        let inside = editor.rect("Color").left_bottom() + vec2(60.0, 140.0);
        editor.drag(inside, inside + vec2(30.0, 10.0));
        editor.drag(inside, inside + vec2(10.0, 40.0));
        assert_ne!(editor.text(), before);
    };
    pick();
    editor.press("Escape");
    assert_eq!((editor.text(), editor.steps().len()), (before.clone(), steps));
    pick();
    editor.click("Inspector tab");
    assert_eq!(editor.steps()[steps..], ["Set Color"]);
}

#[test]
fn a_colour_is_typed_in_hex() {
    let editor = sample();
    editor.lua("a:add('Light', { color = { 1, 1, 1, 0.5 } })");
    editor.click("Color");
    editor.type_into("Hex", "ff3300");
    assert_eq!(editor.lua("a:get('Light').color"), "color(1, 0.2, 0, 0.5)");
}

#[test]
fn editing_one_axis_of_many_leaves_the_others() {
    let editor = sample();
    editor.lua(
        "a:set('Transform', { position = { 1, 2, 3 } }); b:set('Transform', { position = { 4, 5, 3 } })
         a:add('Light'); editor.select({ a, b })",
    );
    let shown = |label: &str| {
        use egui_kittest::kittest::Queryable;
        editor.settle();
        editor.window().harness().unwrap().get_by_label(label).value().unwrap()
    };
    assert_eq!([shown("Position X"), shown("Position Z")], ["—", "3"]);
    assert!(!editor.sees("Light section") && editor.sees_part("only some of the selection"));
    // The typed value is the one that the last selected entity already has.
    editor.type_into("Position X", "4");
    assert_eq!(editor.lua("a:world_position(), b:world_position()"), "vec3(4, 2, 3)\tvec3(4, 5, 3)");
    editor.click("Name");
    editor.type_text("Twin");
    editor.press("Enter");
    assert_eq!(editor.outline(), "Twin Twin");
}

#[test]
fn components_are_added_switched_copied_reset_and_removed() {
    let editor = sample();
    editor.click("Add Component");
    editor.type_text("lig");
    editor.press("Enter");
    editor.type_into("Intensity", "7");
    editor.menu(&["Light enabled", "Light menu", "Copy Values", "Light menu", "Reset"]);
    assert_eq!(editor.lua("a:is_enabled('Light'), a:get('Light').intensity == 7"), "false\tfalse");
    editor.lua("editor.select({ a, b })");
    editor.menu(&["Add Component", "Light", "Light menu", "Paste Values"]);
    assert_eq!(editor.lua("a:get('Light').intensity, b:get('Light').intensity"), "7.0\t7.0");
    editor.click("Light section");
    assert!(!editor.sees("Intensity"));
    editor.menu(&["Light menu", "Remove", "Transform menu", "Remove"]);
    assert_eq!(editor.lua("b:components()"), r#"{ "Transform" }"#);
    assert_no_problems(&editor);
}

#[test]
fn a_camera_shows_only_the_fields_of_its_kind() {
    let editor = sample();
    editor.lua("a:add('Camera')");
    assert!(editor.sees("FOV") && !editor.sees("Size"));
    editor.menu(&["Projection", "Orthographic"]);
    assert!(!editor.sees("FOV") && editor.sees("Size"));
}

#[test]
fn an_asset_is_picked_from_the_store() {
    let editor = sample();
    editor.lua("a:add('MeshRenderer')");
    editor.menu(&["Mesh", "builtin:sphere"]);
    assert_eq!(editor.lua("a:get('MeshRenderer').mesh"), "builtin:sphere");
}

#[test]
fn unclaimed_data_is_shown_and_discarded() {
    let fixture = Fixture::new("door", "#[derive(Component, Default)] struct Door { width: f32, creak: String }");
    let editor = setup().plugin(fixture.path()).window();
    editor.lua("editor.select(scene.spawn('A'):add('Door', { creak = 'loud', width = 2.5 }))");
    fixture.rebuild("#[derive(Component, Default)] struct Door { width: f32 }");
    editor.run("plugins.reload", ("door".to_owned(),));
    assert!(editor.sees("\"loud\""));
    editor.click("Discard creak");
    assert!(!editor.text().contains("loud") && !editor.sees("Discard"));

    editor.run("plugins.enable", ("door".to_owned(), false));
    assert!(editor.sees("door.Door section") && editor.sees("2.5"));
    editor.click("Discard");
    assert!(!editor.text().contains("Door"));
    editor.undo();
    editor.menu(&["Discard in Project…", "Discard Everywhere"]);
    assert!(!editor.text().contains("Door"), "{:?}", editor.problems());
}
