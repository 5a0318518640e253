//! The Inspector's editor for each kind of field, and plugins' own editors.

use crate::assert_no_problems;
use mortise_tests::{Fixture, Setup, TestEditor};

const KINDS: &str = r#"
#[derive(Component, Default)]
struct Kinds {
    flag: bool,
    small: u8,
    #[field(range = 0.0..=1.0)] share: f64,
    #[field(multiline)] notes: String,
    #[field(hidden)] secret: f32,
    #[field(read_only)] fixed: bool,
    #[field(show_if(flag))] extra: f32,
    limit: Option<i32>,
    target: Option<Entity>,
    shape: Shape,
    inner: Inner,
    stops: Vec<f32>,
    table: std::collections::BTreeMap<String, i32>,
    anything: Value,
    dial: Dial,
}
#[derive(Data, Default)] struct Inner { size: Vec2, pair: (bool, String) }
#[derive(Data, Default)] enum Shape { #[default] Dot, Ball(f32), Slab { depth: f32 } }
#[derive(Data, Default)] struct Dial { turns: i32, name: String }

#[field_editor] fn early(ui: &mut Ui, _dial: &mut Dial) { ui.label("Overridden"); }
#[field_editor] fn dial(ui: &mut Ui, dial: &mut Dial) { dial.turns += i32::from(ui.button("Turn").clicked()); }

#[derive(Component, Default)]
#[component(view = "Transform")]
struct Lift { position: Vec3 }
#[inspector] fn lift(ui: &mut Ui, lift: &mut Lift) {
    ui.default_fields(lift);
    if ui.button("Lift").clicked() { lift.position.y = 9.0; }
}
"#;

/// The entities `a`, which is selected, and `b`, in a window tall enough for every field.
fn sample() -> (TestEditor, Fixture) {
    let fixture = Fixture::new("kinds", KINDS);
    let setup = Setup::only(&["transform", "hierarchy", "editing", "inspector", "lua"]).plugin(fixture.path());
    let editor = setup.headless().with_window([1280, 1100]);
    editor.lua("a = scene.spawn('A'):add('Kinds'); b = scene.spawn('B'):add('Kinds'); editor.select(a)");
    (editor, fixture)
}

fn field(editor: &TestEditor, name: &str) -> String {
    editor.lua(&format!("a:get('Kinds').{name}"))
}

#[test]
fn plain_fields_follow_their_hints() {
    let (editor, _fixture) = sample();
    assert!(!editor.sees("Secret") && !editor.sees("Extra"));
    editor.menu(&["Flag", "Fixed"]);
    assert!(editor.sees("Extra"));
    editor.type_into("Small", "300");
    editor.type_into("Share", "7");
    editor.type_into("Notes", "one");
    editor.type_text("two");
    editor.type_into("Inner Size Y", "2");
    editor.type_into("Inner Pair 2", "text");
    for (name, value) in [
        ("fixed", "false"),
        ("small", "255"),
        ("share", "1.0"),
        ("notes", "one\ntwo"),
        ("inner", r#"{ pair = { false, "text" }, size = vec2(0, 2) }"#),
    ] {
        assert_eq!(field(&editor, name), value);
    }
    editor.click("Inner fold");
    assert!(!editor.sees("Inner Size Y"));
    assert_no_problems(&editor);
}

#[test]
fn options_enums_and_untyped_values() {
    let (editor, _fixture) = sample();
    editor.click("Limit is set");
    editor.type_into("Limit", "-3");
    editor.menu(&["Shape", "Ball"]);
    editor.type_into("Shape Value", "2");
    editor.menu(&["Kind of Anything", "Vector"]);
    editor.type_into("Anything Z", "5");
    assert_eq!(
        ["limit", "shape", "anything"].map(|name| field(&editor, name)),
        ["-3", "{ Ball = 2.0 }", "vec3(0, 0, 5)"]
    );
    editor.menu(&["Limit is set", "Shape", "Slab"]);
    assert_eq!(["limit", "shape"].map(|name| field(&editor, name)), ["nil", "{ Slab = { depth = 0.0 } }"]);
}

#[test]
fn lists_grow_shrink_reorder_and_page() {
    let (editor, _fixture) = sample();
    editor.lua("a:set('Kinds', { stops = { 1, 2 } }); b:set('Kinds', { stops = { 7, 8 } }); editor.select({ b, a })");
    editor.click("Add to Stops");
    editor.type_into("Stops 3", "3");
    editor.drag(editor.rect("Move Stops 3").center(), editor.rect("Move Stops 1").center());
    editor.click("Remove Stops 2");
    assert_eq!(editor.lua("a:get('Kinds').stops, b:get('Kinds').stops"), "{ 3.0, 2.0 }\t{ 3.0, 8.0 }");

    editor.lua("local many = {}; for i = 1, 5000 do many[i] = i end; a:set('Kinds', { stops = many })");
    assert!(editor.sees("Different items"));
    editor.lua("editor.select(a)");
    editor.click("Later Stops");
    assert!(editor.sees("Stops 51") && !editor.sees("Stops 50") && !editor.sees("Stops 101"));
}

#[test]
fn maps_keep_their_keys_distinct() {
    let (editor, _fixture) = sample();
    editor.menu(&["Add to Table", "Add to Table"]);
    editor.type_into("Table 1 key", "fire");
    editor.type_into("Table 1", "4");
    editor.type_into("Table 2 key", "fire");
    assert_eq!(field(&editor, "table"), "{ fire = 4, key2 = 0 }");
    editor.click("Remove Table 2");
    assert_eq!(field(&editor, "table"), "{ fire = 4 }");
}

#[test]
fn entity_references_are_dropped_picked_and_followed() {
    let (editor, _fixture) = sample();
    editor.drag(editor.rect("B").center(), editor.rect("Target").center());
    assert_eq!(field(&editor, "target"), r#"Entity("B")"#);
    editor.click("Target");
    editor.press("Enter");
    assert_eq!(field(&editor, "target"), "nil");
    editor.click("Target");
    editor.type_text("b");
    editor.press("Enter");
    editor.click("Select Target");
    assert_eq!(crate::selected(&editor), "B");
}

#[test]
fn plugins_editors_change_only_what_they_touch() {
    let (editor, _fixture) = sample();
    editor.lua(
        "a:set('Transform', { position = { 1, 0, 0 } }); b:set('Transform', { position = { 2, 0, 5 }, scale = { 3, 3, 3 } })
         b:set('Kinds', { dial = { name = 'kept' } }); editor.select({ b, a })",
    );
    assert!(!editor.sees("Overridden") && !editor.sees("Scale X"));
    editor.menu(&["Turn", "Lift"]);
    editor.type_into("Position X", "1");
    assert_eq!(editor.lua("b:get('Kinds').dial"), r#"{ name = "kept", turns = 1 }"#);
    assert_eq!(editor.lua("b:world_position(), b:get('Transform').scale"), "vec3(1, 9, 5)\tvec3(3, 3, 3)");
    assert_no_problems(&editor);
}
