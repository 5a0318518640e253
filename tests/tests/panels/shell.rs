//! The command palette, the History panel and Preferences.

use crate::assert_no_problems;
use mortise_tests::{Fixture, Setup, TestEditor};

fn setup() -> Setup {
    Setup::only(&["transform", "render", "hierarchy", "editing", "inspector", "shell", "history_panel"])
}

fn run_from_palette(editor: &TestEditor, query: &str) {
    editor.press("Ctrl+Shift+P");
    editor.type_text(query);
    editor.press("Enter");
}

#[test]
fn the_palette_finds_commands_by_a_few_letters() {
    let editor = setup().window();
    run_from_palette(&editor, "cr sphr");
    assert_eq!(editor.outline(), "Sphere");
    run_from_palette(&editor, "");
    assert_eq!(editor.outline(), "Sphere Sphere", "the latest command comes first");
    editor.press("Ctrl+Shift+P");
    editor.type_text("zzzz");
    editor.press("Enter");
    assert!(editor.sees("Nothing matches"));
    editor.press("Escape");
    assert!(!editor.sees("Search commands"));
    editor.press("Ctrl+Shift+P");
    editor.type_text("create light");
    editor.click("Create: Light: Spot Light");
    assert_eq!(editor.outline(), "Sphere Sphere Spot Light");
}

#[test]
fn history_jumps_to_any_step() {
    let editor = setup().window();
    ["cube", "cone", "torus"].into_iter().for_each(|shape| run_from_palette(&editor, shape));
    run_from_palette(&editor, "window history");
    for (step, outline) in [("Step 1: Cube", "Cube"), ("Step 3: Torus", "Cube Cone Torus"), ("Step 0: Start", "")] {
        editor.click(step);
        assert_eq!(editor.outline(), outline);
    }
    assert_no_problems(&editor);
}

#[test]
fn preferences_draws_every_plugins_settings() {
    let source = r#"
        #[derive(Settings, Default)] #[settings(title = "Paving")] struct Paving { lanes: u8 }
        #[command] fn lanes(paving: &Paving) -> u8 { paving.lanes }"#;
    let fixture = Fixture::new("paving", source);
    let editor = setup().plugin(fixture.path()).window();
    editor.menu(&["Edit", "Preferences…", "Theme", "Light", "Paving page"]);
    assert_eq!(editor.editor.settings.preferences().theme.to_string(), "Light");
    editor.type_into("Lanes", "3");
    assert_eq!(editor.run("paving.lanes", ()).as_int(), Some(3));
    editor.click("Restore Defaults");
    assert_eq!(editor.run("paving.lanes", ()).as_int(), Some(0));
}

#[test]
fn shortcuts_are_rebound_and_reset() {
    let editor = setup().window();
    editor.press("Ctrl+Comma");
    editor.click("Shortcuts page");
    editor.type_into("Search shortcuts", "cube");
    editor.click("Rebind Create: Cube");
    editor.press("Ctrl+Shift+N");
    assert_eq!(editor.outline(), "", "the keys that are being bound run nothing");
    assert!(editor.problems()[0].contains("no longer runs Create: Empty Entity"));
    editor.press("Ctrl+Shift+N");
    assert_eq!(editor.outline(), "Cube");
    editor.click("Reset Create: Cube");
    editor.press("Ctrl+Shift+N");
    assert_eq!(editor.outline().matches("Cube").count(), 1);
}
