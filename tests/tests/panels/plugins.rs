//! The Plugins panel.

use crate::assert_no_problems;
use mortise_tests::{Fixture, Setup};

#[test]
fn plugins_are_listed_switched_and_reloaded() {
    let fixture = Fixture::new("dice", "#[command] fn roll() -> u8 { 1 }");
    let editor = Setup::only(&["plugins"]).plugin(fixture.path()).window();
    editor.click("Plugin dice");
    assert!(editor.sees("dice.roll") && editor.sees_part("libdice"));
    editor.click("Enable dice");
    assert_eq!(editor.plugin("dice").state, "disabled");
    editor.click("Enable dice");
    fixture.rebuild("#[command] fn roll() -> u8 { 6 }");
    editor.menu(&["Reload dice", "Reload plugins"]);
    assert_eq!(editor.run("dice.roll", ()).as_int(), Some(6));
    assert!(editor.sees("dice.roll"), "the details are still open");
    assert_no_problems(&editor);
}

#[test]
fn a_stopped_plugin_shows_why_and_comes_back() {
    let fixture = Fixture::new("dice", r#"#[command] fn roll() { panic!("off the table") }"#);
    let editor = Setup::only(&["plugins"]).plugin(fixture.path()).window();
    assert!(editor.editor.run::<()>("dice.roll", ()).is_err());
    editor.click("Plugin dice");
    assert!(editor.sees_part("off the table"));
    editor.click("Reload dice");
    assert_eq!(editor.plugin("dice").state, "running");
}

#[test]
fn new_plugin_needs_a_project_and_a_valid_name() {
    let editor = Setup::only(&["plugins"]).window();
    editor.click("New Plugin…");
    assert!(editor.sees_part("Open a project first"));
    editor.press("Escape");
    editor.sandbox.mortise(["new", "project"]).ok();
    editor.editor.projects.open(&editor.sandbox.path("project"), None).unwrap();
    editor.click("New Plugin…");
    editor.type_text("not a name");
    editor.click("Create Plugin");
    assert!(editor.problems().last().is_some_and(|problem| problem.contains("not a name")), "{:?}", editor.problems());
    assert!(!editor.sandbox.path("project/plugins/not a name").exists());
}
