//! What a plugin's own editor needs from the UI: clipping, popups inside popups, keys, and fields of any value.

use crate::assert_no_problems;
use mortise_tests::*;

const PANEL: &str = r#"
use mortise_sdk::ui::Flow;

#[derive(Data, Default, Clone, PartialEq)]
enum Metal { #[default] Iron, Gold }

#[derive(Data, Default, Clone)]
struct Blade { metal: Metal, tint: Color }

#[derive(Data, Default)]
struct Hilt { weight: f32, #[field(was = "size")] length: f32 }

#[derive(State, Default, Clone)]
struct Forge { blade: Blade, clicks: u32, keys: String }

#[command]
fn read(forge: &Forge) -> Forge { forge.clone() }

#[panel("Forge", dock = Dock::Center)]
fn forge(ui: &mut Ui, forge: &mut Forge) {
    ui.button("Outer").popup(|ui| ui.button("Inner").popup(|ui| ui.group(Flow::DOWN, 300.0, |ui| ui.default_fields(&mut forge.blade))));
    let room = Rect::new(ui.available().min + 100.0, vec2(120.0, 30.0));
    ui.place(room, Flow::DOWN, |ui| for name in ["Inside", "Edge", "Outside"] { forge.clicks += u32::from(ui.button(name).clicked()) });
    for key in ["Delete", "Ctrl+D", "Z"] {
        if ui.input().panel_focused && ui.take_key(key) { forge.keys += key }
    }
}

#[panel("Old", dock = Dock::Bottom)]
fn old(ui: &mut Ui) {
    ui.fields(&Hilt::ty(), &mut Value::fields([("size", Value::F32(7.5))]));
}
"#;

fn forge(others: &[&str]) -> (TestEditor, Fixture) {
    let fixture = Fixture::new("forge", PANEL);
    (Setup::only(others).plugin(fixture.path()).window(), fixture)
}

fn read(editor: &TestEditor, field: &str) -> String {
    editor.run("forge.read", ()).field(field).unwrap().to_string()
}

#[test]
fn fields_work_inside_nested_popups() {
    let (editor, _fixture) = forge(&["field_editors"]);
    assert!(editor.sees("Weight") && editor.sees("Length"), "a value that lacks fields still has their rows");
    editor.menu(&["Outer", "Inner", "Metal", "Gold", "Tint"]);
    editor.type_into("Hex", "ff0000");
    editor.press("Escape");
    assert_eq!(read(&editor, "blade"), "(metal: Gold, tint: (1.0, 0.0, 0.0, 1.0))");
    assert!(editor.sees("Inner"));
    editor.click("Forge tab");
    assert!(!editor.sees("Inner"), "a click outside closes them all");
    assert_no_problems(&editor);
}

#[test]
fn what_reaches_past_a_place_takes_no_clicks() {
    let (editor, _fixture) = forge(&[]);
    editor.menu(&["Inside", "Outside"]);
    assert_eq!(read(&editor, "clicks"), "1");
}

#[test]
fn the_focused_panel_keeps_the_keys_that_it_asks_for() {
    let (editor, _fixture) = forge(&["editing", "hierarchy"]);
    editor.spawn("Anvil", None);
    editor.spawn("Spare", None);
    editor.menu(&["Anvil", "Inside"]);
    ["Delete", "Ctrl+D", "Ctrl+Z"].into_iter().for_each(|keys| editor.press(keys));
    assert_eq!((editor.outline().as_str(), read(&editor, "keys").as_str()), ("Anvil", r#""DeleteCtrl+D""#));
    editor.click("Anvil");
    editor.press("Delete");
    assert_eq!(editor.outline(), "");
}

#[test]
fn a_field_editor_draws_only_its_own_type() {
    let curve = "#[derive(Data, Default)] struct Curve { bend: f32 }";
    let own = Fixture::new(
        "roads",
        &format!(r#"{curve} #[field_editor] fn edit(ui: &mut Ui, _: &mut Curve) {{ ui.label("Road curve"); }}"#),
    );
    let other = Fixture::new("sound", &format!("{curve} #[derive(Component, Default)] struct Fade {{ curve: Curve }}"));
    let editor = Setup::only(&["inspector"]).plugin(own.path()).plugin(other.path()).window();
    let horn = editor.spawn("Horn", None);
    editor.add(horn, "Fade", fields!());
    editor.select(&[horn]);
    assert!(editor.sees("Curve Bend") && !editor.sees("Road curve"), "{:?}", editor.labels());
}
