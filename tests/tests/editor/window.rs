//! The window's own parts: menus, dialogs, tabs, shortcuts, the layout and themes.

use egui::{Event, PointerButton, vec2};
use mortise_tests::*;

fn with_project() -> TestEditor {
    let editor = Setup::only(&["transform", "hierarchy", "editing", "inspector", "console"]).window();
    editor.editor.projects.create(&editor.sandbox.path("p"), false).unwrap();
    editor.editor.projects.open(&editor.sandbox.path("p"), None).unwrap();
    editor
}

#[test]
fn new_save_as_and_open_go_through_the_file_dialog() {
    let editor = with_project();
    editor.menu(&["File", "New Scene"]);
    editor.spawn("A", None);
    assert!(editor.sees("Untitled *"));
    editor.press("Ctrl+S");
    editor.type_into("File name", "level two");
    assert!(editor.sees("level two") && !editor.is_modified());
    assert_eq!(editor.sandbox.read("p/scenes/level two.scene.ron"), editor.text());

    editor.menu(&["File", "Save As…"]);
    editor.type_into("File name", "main");
    assert!(editor.sees("main.scene.ron exists already. Replace it?"));
    editor.click("Cancel");
    assert!(!editor.sandbox.read("p/scenes/main.scene.ron").contains("\"A\""));

    editor.press("Ctrl+W");
    assert_eq!(editor.outline(), "");
    editor.press("Ctrl+O");
    editor.double_click("level two.scene.ron");
    assert_eq!((editor.outline().as_str(), editor.editor.scenes.tabs().len()), ("A", 2));
}

#[test]
fn a_bad_file_gets_a_message_and_the_open_scene_stays() {
    let editor = with_project();
    editor.spawn("Mine", None);
    editor.sandbox.write("p/scenes/bad.scene.ron", "(format: 1,\n entities: [(");
    editor.press("Ctrl+O");
    editor.type_into("File name", "bad");
    assert!(editor.sees_part("bad.scene.ron:2:14: the file ends"));
    editor.click("OK");
    assert_eq!((editor.outline().as_str(), editor.editor.scenes.tabs().len()), ("Mine", 1));
}

#[test]
fn unsaved_work_is_dropped_only_after_a_question() {
    let editor = with_project();
    editor.spawn("A", None);
    editor.press("Ctrl+N");
    editor.spawn("B", None);
    editor.press("Ctrl+W");
    editor.click("Cancel");
    assert_eq!(editor.outline(), "B");

    editor.menu(&["File", "New Project…"]);
    editor.type_into("File name", "second");
    assert!(editor.sees("\"main\" has changes that are not saved."));
    editor.click("Save");
    assert!(editor.sees("\"Untitled\" has changes that are not saved."));
    editor.click("Don't Save");
    assert!(editor.editor.project.folder().unwrap().ends_with("second") && editor.editor.scenes.tabs().len() == 1);
    assert!(editor.sandbox.read("p/scenes/main.scene.ron").contains("name: \"A\""));

    editor.press("Ctrl+O");
    editor.type_into("File name", editor.sandbox.path("p").to_str().unwrap());
    assert_eq!(editor.outline(), "A");
    editor.menu(&["File", "Recent Projects", "second"]);
    assert_eq!(editor.outline(), "");
}

#[test]
fn each_tab_has_its_own_history_and_selection() {
    let editor = with_project();
    let a = editor.spawn("A", None);
    editor.select(&[a]);
    editor.click("New scene tab");
    editor.spawn("B", None);
    editor.press("Ctrl+Z");
    editor.press("Ctrl+Z");
    editor.click("main *");
    assert_eq!((editor.outline().as_str(), editor.selection()), ("A", vec![a]));
    editor.click("Untitled");
    editor.press("Ctrl+Shift+Z");
    assert_eq!(editor.outline(), "B");
}

#[test]
fn shortcuts_can_be_rebound_and_do_not_fire_while_typing() {
    let editor = with_project();
    editor.select(&[editor.spawn("A", None)]);
    editor.run("shortcuts.bind", ("file.new".to_owned(), Some("T".to_owned())));
    editor.click("Position X");
    editor.press("T");
    editor.press("Escape");
    editor.press("Ctrl+N");
    assert_eq!(editor.editor.scenes.tabs().len(), 1);
    editor.press("T");
    assert_eq!(editor.editor.scenes.tabs().len(), 2);
}

#[test]
fn a_plugins_drag_is_one_step_that_escape_takes_back_without_losing_redo() {
    let fixture = Fixture::new(
        "f",
        r#"#[panel("P")] fn panel(ui: &mut Ui) -> Result<()> {
            let mut count = ui.scene().count() as f32;
            if ui.number(Number::new("Count").step(0.2), &mut count).changed() { ui.scene().spawn("Dot")?; }
            Ok(())
        }"#,
    );
    let editor = Setup::only(&[]).plugin(fixture.path()).window();
    let from = editor.rect("Count").center();
    editor.drag(from, from + vec2(90.0, 0.0));
    let dots = editor.outline();
    assert!(dots.len() > "Dot".len() && editor.steps().len() == 1, "{dots}");

    editor.undo();
    editor.hold(from, from + vec2(90.0, 0.0), PointerButton::Primary);
    editor.press("Escape");
    editor.send([Event::PointerMoved(from + vec2(200.0, 0.0))]);
    editor.release(from, PointerButton::Primary);
    assert_eq!(editor.outline(), "");
    editor.redo();
    assert_eq!(editor.outline(), dots);
}

#[test]
fn the_layout_persists_resets_and_reopens_panels() {
    let sandbox = std::rc::Rc::new(Sandbox::default());
    let start = || {
        Setup::only(&["hierarchy", "editing", "inspector", "console"])
            .watching()
            .headless_in(sandbox.clone())
            .with_window([1280, 720])
    };
    let editor = start();
    let (first, console) = (editor.rect("Inspector tab"), editor.rect("Console tab"));
    assert!(editor.rect("Hierarchy tab").right() < first.left() && console.top() > first.bottom());
    editor.drag(first.center(), console.right_center() + vec2(30.0, 0.0));
    editor.click_with(editor.rect("Hierarchy tab").center(), PointerButton::Middle, Default::default());
    let moved = editor.rect("Inspector tab");
    assert!(moved != first && !editor.sees("Hierarchy tab"));
    editor.window().harness().unwrap().state().shut_down();

    let editor = start();
    assert!(editor.rect("Inspector tab") == moved && !editor.sees("Hierarchy tab"));
    editor.menu(&["Window", "Hierarchy"]);
    assert!(editor.sees("Hierarchy tab"));
    editor.menu(&["Window", "Reset Layout"]);
    assert_eq!(editor.rect("Inspector tab"), first);
}

#[test]
fn themes_are_data_and_the_ui_scales() {
    let sandbox = std::rc::Rc::new(Sandbox::default());
    sandbox.write("home/themes/Plum.ron", "\u{feff}(format: 1, dark: true, colors: {\"window\": \"#402040\"})");
    let editor = Setup::only(&[]).headless_in(sandbox).with_window([400, 300]);
    let prefer = |fields| editor.run("settings.set", ("editor.Preferences".to_owned(), fields));
    for (theme, color) in [("Light", [0xd5, 0xd9, 0xe0]), ("Plum", [0x40, 0x20, 0x40]), ("Dark", [0x15, 0x17, 0x1c])] {
        prefer(fields!(theme: theme.to_owned()));
        assert_eq!(editor.picture().get_pixel(3, 200).0[..3], color, "{theme}");
    }
    prefer(fields!(ui_scale: 1.5));
    editor.settle();
    assert_eq!(editor.window().harness().unwrap().ctx.pixels_per_point(), 1.5);
    editor.click("File");
    assert!(editor.sees("Save"));
}

#[test]
fn an_idle_editor_asks_for_no_frames() {
    let editor = Setup::default().window();
    editor.open_demo();
    editor.menu(&["Create", "Cube"]);
    editor.settle();
    let mut harness = editor.window().harness().unwrap();
    harness.run_steps(40);
    assert!(!harness.ctx.has_requested_repaint(), "{:?}", harness.ctx.repaint_causes());
}

#[test]
fn without_any_one_plugin_or_all_the_editor_runs_and_saves_the_same_bytes() {
    let demo = std::fs::read_to_string(checkout().join("assets/demo/scenes/main.scene.ron")).unwrap();
    let each = Setup::built_ins().into_iter().map(|id| Setup::default().without(&[&id]));
    for setup in each.chain([Setup::only(&[]), Setup::default()]) {
        let editor = setup.headless();
        editor.open_demo();
        let editor = editor.with_window([900, 600]);
        editor.select(&editor.read(|document| Vec::from_iter(document.descendants(Entity::NONE).take(3))));
        std::fs::remove_file(editor.sandbox.path("demo/scenes/main.scene.ron")).unwrap();
        editor.press("Ctrl+S");
        assert_eq!(editor.sandbox.read("demo/scenes/main.scene.ron"), demo);
        // One of the demo's plugins is in Lua.
        let needs_lua = r#"plugin "pickups" cannot be loaded: no running plugin can run its plugin.lua"#;
        let errors = editor.log().into_iter().filter(|entry| entry.level == 1).map(|entry| entry.text);
        assert_eq!(
            Vec::from_iter(errors),
            Vec::from_iter((!editor.editor.plugins.is_loaded("lua")).then_some(needs_lua))
        );
    }
}

#[test]
fn persistent_state_is_kept_for_each_project_across_restarts() {
    let fixture = Fixture::new(
        "f",
        r#"#[derive(State, Default)] #[state(persistent)] struct Visits { count: u8 }
        #[command("f.visit")] fn visit(visits: &mut Visits) -> u8 { visits.count += 1; visits.count }"#,
    );
    let sandbox = std::rc::Rc::new(Sandbox::default());
    for (projects, counts) in [(["a", "a", "b"], [1, 2, 1]), (["a", "b", "a"], [3, 2, 4])] {
        let editor = Setup::only(&[]).plugin(fixture.path()).watching().headless_in(sandbox.clone());
        let visit = |project: &str| {
            sandbox.write(&format!("{project}/project.ron"), "(format: 1)");
            editor.editor.projects.enter(&sandbox.path(project)).unwrap();
            editor.run("f.visit", ())
        };
        assert_eq!(projects.map(visit), counts.map(Value::Int));
        editor.editor.shut_down();
    }
}

#[test]
fn buffers_and_textures_may_be_as_large_as_the_adapter_allows() {
    let editor = Setup::only(&[]).headless();
    let state = &mortise_window::gpu::device(&editor.editor).unwrap().state;
    let [asked, most] =
        [state.device.limits(), state.adapter.limits()].map(|it| (it.max_buffer_size, it.max_texture_dimension_2d));
    assert_eq!(asked, most);
}
