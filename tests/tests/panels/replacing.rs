//! Replacing a panel replaces only the panel: commands, services and other panels keep working.

use crate::{assert_no_problems, selected};
use mortise_tests::{Fixture, Setup, TestEditor};

/// A plugin with a built-in's id, a panel of this title and body, and some more items.
fn replacement(id: &str, title: &str, body: &str, more: &str) -> Fixture {
    Fixture::new(id, &format!("#[panel({title:?})] fn panel(ui: &mut Ui) -> Result<()> {{ {body} Ok(()) }} {more}"))
}

fn plain_panel(id: &str, title: &str) -> Fixture {
    replacement(id, title, r#"ui.label("Mine");"#, "")
}

fn press_all(editor: &TestEditor, keys: &[&str]) {
    keys.iter().for_each(|keys| editor.press(keys));
}

#[test]
fn the_edit_commands_outlive_the_hierarchy() {
    let panel = plain_panel("hierarchy", "List");
    let editor = Setup::default().without(&["viewport"]).plugin(panel.path()).window();
    assert!(editor.sees("Mine") && !editor.sees("Hierarchy tab"));
    press_all(&editor, &["Ctrl+Shift+N", "F2"]);
    editor.type_text("Door");
    editor.press("Enter");
    assert_eq!((editor.outline(), editor.steps().pop().unwrap()), ("Door".into(), "Rename".into()));
    editor.press("Ctrl+G");
    assert_eq!(editor.outline(), "Group(Door)");
    editor.select(&[editor.entity("Door")]);
    press_all(&editor, &["Ctrl+Shift+G", "Ctrl+X"]);
    assert_eq!(editor.outline(), "Group");
    editor.select(&[editor.entity("Group")]);
    editor.run("hierarchy.paste_as_child", ());
    assert_eq!(editor.outline(), "Group(Door)");
    press_all(&editor, &["Ctrl+C", "Delete", "Ctrl+V", "Ctrl+A"]);
    assert_eq!((editor.outline(), selected(&editor)), ("Group Door".into(), "Group Door".into()));
    press_all(&editor, &["Ctrl+D", "Ctrl+A"]);
    assert_eq!(editor.selection().len(), 4);
    editor.run("hierarchy.delete", ());
    assert_eq!(editor.outline(), "");
    assert_no_problems(&editor);
}

#[test]
fn a_replacement_can_bring_its_own_version_of_a_command() {
    let delete = r#"#[command(shortcut = "Delete")]
        fn delete(editor: &mut Editor) -> Result<()> { editor.scene().selected()[0].set_name("Spared") }"#;
    let panel = replacement("hierarchy", "List", r#"ui.label("Mine");"#, delete);
    let editor = Setup::only(&["hierarchy", "editing"]).plugin(panel.path()).window();
    for enable in [false, true] {
        editor.run("plugins.enable", ("editing".to_owned(), enable));
    }
    press_all(&editor, &["Ctrl+Shift+N", "Delete"]);
    assert_eq!(editor.outline(), "Spared");
    editor.run("plugins.enable", ("hierarchy".to_owned(), false));
    editor.press("Delete");
    assert_eq!(editor.outline(), "");
    assert_no_problems(&editor);
}

#[test]
fn fields_are_still_drawn_without_the_inspector() {
    let body = "for entity in ui.scene().selected() {
        let mut pose = entity.get::<Transform>().unwrap();
        if ui.default_fields(&mut pose) { entity.set(&pose)?; }
    }";
    let panel = replacement("inspector", "Pose", body, "");
    let editor = Setup::default().plugin(panel.path()).window();
    editor.press("Ctrl+Shift+N");
    assert!(!editor.sees("Inspector tab"));
    editor.type_into("Position Y", "3");
    assert_eq!(editor.lua("scene.find('Entity'):get('Transform').position.y"), "3.0");
    editor.press("Ctrl+Comma");
    editor.click("Viewport page");
    editor.type_into("Field Of View", "70");
    assert!(editor.sandbox.read("home/settings.ron").contains("field_of_view: 70.0"));
    assert_no_problems(&editor);
}

#[test]
fn tools_and_editing_outlive_the_scene_panel() {
    let tool = r#"#[service("viewport.use_tool/1")]
        fn use_tool(editor: &mut Editor, id: Option<String>) -> Result<()> { editor.set_clipboard(&id.unwrap()) }"#;
    let panel = replacement("viewport", "Scene", r#"ui.button("Mine");"#, tool);
    let editor = Setup::default().without(&["inspector"]).plugin(panel.path()).window();
    editor.run("render.create_cube", ());
    editor.lua("scene.find('Cube'):set('Transform', { position = { 0, 5, 0 } })");
    editor.click("Mine");
    press_all(&editor, &["End", "E"]);
    assert_eq!(editor.lua("scene.find('Cube'):get('Transform').position.y"), "0.5");
    assert_eq!(editor.lua("editor.run('clipboard.get')"), "gizmo.rotate");
    editor.press("Ctrl+D");
    assert_eq!(editor.lua("editor.run('geometry.measure').triangles"), "24");
    assert_no_problems(&editor);
}

#[test]
fn assets_outlive_the_project_panel() {
    let body = r#"for asset in ui.editor().assets().list("material") {
        if ui.button(asset.path.as_str()).clicked() { ui.editor().call::<()>("assets.select/1", (vec![asset.path],))?; }
    }"#;
    let panel = Fixture::new(
        "project",
        &format!(r#"#[panel("Project", dock = Dock::Bottom)] fn panel(ui: &mut Ui) -> Result<()> {{ {body} Ok(()) }}"#),
    );
    let editor = Setup::default().without(&["viewport", "console", "plugins", "paint"]).plugin(panel.path()).headless();
    editor.editor.projects.create(&editor.sandbox.path("p"), false).unwrap();
    editor.editor.projects.open(&editor.sandbox.path("p"), None).unwrap();
    let editor = editor.with_window([1280, 900]);
    editor.sandbox.write("sail.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    editor.run("assets.import", (editor.sandbox.path("sail.obj").to_str().unwrap().to_owned(),));
    assert!(editor.outline().contains("sail") && editor.sandbox.read("p/assets.ron").contains("sail.obj"));

    editor.run("assets.create", ("assets".to_owned(), "gold.material.ron".to_owned()));
    editor.settle();
    editor.click("assets/gold.material.ron");
    assert!(editor.sees("Roughness") && !editor.sees("Search assets"));
    editor.press("F2");
    editor.type_text("brass");
    editor.press("Enter");
    assert!(editor.sandbox.path("p/assets/brass.material.ron").exists());
    assert_eq!(editor.lua("#editor.run('assets.check')"), "0");
    assert_no_problems(&editor);
}

#[test]
fn the_project_panel_opens_where_the_user_left_it() {
    let setup = Setup::only(&["assets", "project"]).watching();
    let editor = setup.headless();
    editor.editor.projects.create(&editor.sandbox.path("p"), false).unwrap();
    editor.editor.projects.open(&editor.sandbox.path("p"), None).unwrap();
    let editor = editor.with_window([900, 600]);
    editor.click("scenes folder");
    for plugin in ["project", "assets"] {
        editor.run("plugins.reload", (plugin.to_owned(),));
        editor.settle();
        assert!(editor.sees("main.scene.ron"), "after a reload of {plugin}");
    }
    assert_no_problems(&editor);
}
