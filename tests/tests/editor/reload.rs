//! Replacing a plugin's code while the editor runs.

use crate::{load, reload};
use mortise_tests::*;

fn version(number: u32) -> String {
    format!("#[command(\"f.version\")] fn version() -> u32 {{ {number} }}")
}

#[test]
fn case_01_a_plugin_with_thread_locals_and_a_thread_reloads() {
    let source = |number: u32| {
        format!(
            r#"thread_local!(static NAME: String = "v{number}".to_owned());
            #[on_load] fn start() {{ std::thread::spawn(|| loop {{ NAME.with(String::len); std::thread::park(); }}); }}
            #[command("f.name")] fn name() -> String {{ NAME.with(Clone::clone) }}"#
        )
    };
    let fixture = Fixture::new("f", &source(1));
    let editor = Setup::only(&[]).plugin(fixture.path()).headless();
    assert_eq!(editor.run("f.name", ()).as_str(), Some("v1"));
    reload(&editor, &fixture, &source(2));
    assert_eq!(editor.run("f.name", ()).as_str(), Some("v2"));
}

#[test]
fn case_02_the_library_can_be_overwritten_or_deleted_while_loaded() {
    let fixture = Fixture::new("f", &version(1));
    let editor = Setup::only(&[]).plugin(fixture.path()).headless();
    std::fs::write(fixture.path(), vec![0xcc; 4096]).unwrap();
    assert_eq!(editor.run("f.version", ()), Value::Int(1));
    std::fs::remove_file(fixture.path()).unwrap();
    assert_eq!(editor.run("f.version", ()), Value::Int(1));
}

#[test]
fn case_03_bad_libraries_are_refused_by_name_and_the_old_version_runs_on() {
    let fixture = Fixture::new("f", &version(1));
    let editor = Setup::only(&[]).plugin(fixture.path()).headless();
    let whole = std::fs::read(fixture.path()).unwrap();
    let no_plugin = std::fs::read(Fixture::compile("plain", "pub fn nothing() {}").unwrap()).unwrap();
    let mut zeroed_tail = whole.clone();
    zeroed_tail[whole.len() / 2..].fill(0);
    let cuts = [100, 5000, whole.len() / 2, whole.len() - 1].map(|length| (&whole[..length], "cut short"));
    let others = [
        (&zeroed_tail[..], "cut short"),
        (b"hello\n", "not a library"),
        (b"", "not a library"),
        (&no_plugin, "not a Mortise plugin"),
    ];
    for (bytes, cause) in cuts.into_iter().chain(others) {
        std::fs::write(fixture.path(), bytes).unwrap();
        let error = editor.editor.plugins.load(&fixture.path()).unwrap_err().to_string();
        assert!(error.contains(fixture.path().to_str().unwrap()) && error.contains(cause), "{error}");
        assert_eq!(editor.run("f.version", ()), Value::Int(1));
    }
}

#[test]
fn case_04_nothing_of_the_old_version_is_called_again() {
    let fixture = Fixture::new(
        "f",
        r#"#[listener] fn listen(event: &Event) { if matches!(event, Event::EntityCreated(_)) { log::info!("old listener") } }
        #[command("f.old", menu = "Old Menu", shortcut = "F7")] fn old() { log::info!("old command") }
        #[status] fn status(ui: &mut Ui) { ui.label("old status"); }
        #[on_load] fn start(editor: &mut Editor) {
            let work = |task: &Task| { while !task.is_cancelled() { std::thread::sleep(std::time::Duration::from_millis(1)) } log::info!("cancelled") };
            editor.spawn_task(work, |_, ()| Ok(log::info!("old task")));
        }"#,
    );
    let editor = Setup::only(&[]).plugin(fixture.path()).window();
    let said = |editor: &TestEditor| {
        Vec::from_iter(editor.log().into_iter().map(|entry| entry.text).filter(|text| text.starts_with("old")))
    };
    let provoke = || {
        editor.spawn("A", None);
        editor.press("F7");
    };
    provoke();
    assert!(editor.sees("Old Menu") && editor.sees("old status"));
    assert_eq!(said(&editor), ["old listener", "old command"]);

    reload(&editor, &fixture, &version(2));
    editor.wait_until(|editor| editor.log().iter().any(|entry| entry.text == "cancelled"));
    provoke();
    assert!(!editor.sees("Old Menu") && !editor.sees("old status") && editor.editor.run::<()>("f.old", ()).is_err());
    assert_eq!(said(&editor), ["old listener", "old command"]);
}

#[test]
fn case_05_a_panel_stays_once_where_the_user_docked_it() {
    let fixture = Fixture::new(
        "f",
        r#"#[derive(State, Default)] struct Notes { text: String }
        #[panel("Notes")] fn notes(ui: &mut Ui, notes: &mut Notes) { ui.text_edit("Note", &mut notes.text); ui.label(format!("[{}]", notes.text)); }"#,
    );
    let editor = Setup::only(&["hierarchy", "editing", "inspector", "console"]).plugin(fixture.path()).window();
    let (first, target) = (editor.rect("Notes tab"), editor.rect("Hierarchy tab"));
    editor.drag(first.center(), target.right_center() + egui::vec2(20.0, 0.0));
    editor.click("Notes tab");
    editor.type_into("Note", "keep me");
    let docked = editor.rect("Notes tab");
    assert!(docked.left() < first.left() - 100.0, "the tab moved from {first:?} to {docked:?}");

    for _ in 0..10 {
        load(&editor, &fixture);
        editor.settle();
    }
    assert_eq!(editor.labels().iter().filter(|label| *label == "Notes tab").count(), 1);
    assert_eq!(editor.rect("Notes tab"), docked);
    assert!(editor.sees("[keep me]"));
}

#[test]
fn a_changed_library_is_reloaded_in_the_running_window_and_nothing_is_lost() {
    let panel = |text: &str| format!("#[panel(\"P\")] fn p(ui: &mut Ui) {{ ui.label({text:?}); }}");
    let fixture = Fixture::new("f", &panel("before"));
    let editor = Setup::only(&["transform"]).plugin(fixture.path()).watching().window();
    let [a, _] = ["A", "B"].map(|name| editor.spawn(name, None));
    editor.undo();
    editor.select(&[a]);
    let text = editor.text();

    fixture.rebuild(&panel("after"));
    editor.wait_until(|editor| editor.sees("after"));
    assert_eq!((editor.text(), editor.selection(), editor.problems()), (text, vec![a], vec![]));
    assert!(editor.redo());
    assert_eq!(editor.outline(), "A B");
}

#[test]
fn every_built_in_reloads_under_a_scene_that_is_being_edited() {
    let editor = Setup::default().window();
    editor.open_demo();
    editor.menu(&["Create", "Cube"]);
    let before = (editor.text(), editor.selection(), editor.steps(), editor.labels());
    for id in Setup::built_ins() {
        editor.run("plugins.reload", (id,));
        editor.settle();
    }
    assert_eq!((editor.text(), editor.selection(), editor.steps()), (before.0, before.1, before.2));
    assert!(editor.sees("Position X") && before.3.contains(&"Position X".to_owned()));
    assert_eq!(editor.problems(), [""; 0]);
}

#[test]
fn two_hundred_reloads_leave_one_of_everything() {
    let library = Fixture::compile("spinner", crate::SPINNER).unwrap();
    let editor = Setup::only(&["transform"]).plugin(library.clone()).headless();
    editor.run("spinner.add", ());
    let census = || {
        ["component", "command", "poll", "unload", "inspector", "system"]
            .map(|point| editor.editor.shortcuts.listing(point))
    };
    let before = (census(), editor.plugin("spinner").registered, editor.text());
    for _ in 0..200 {
        editor.editor.plugins.load(&library).unwrap();
    }
    assert_eq!((census(), editor.plugin("spinner").registered, editor.text()), before);
    assert_eq!(editor.steps().len(), 1);
}

#[test]
fn a_missing_or_too_old_requirement_is_named() {
    let needy = Fixture::new("needy", r#"export_plugin!(requires = ["f" = "1.1"]);"#);
    let base = Fixture::new("f", &version(1));
    let editor = Setup::only(&[]).plugin(needy.path()).headless();
    assert_eq!(editor.problems(), [r#"plugin "needy" needs the plugin "f", which is not loaded"#]);
    load(&editor, &base);
    assert_eq!(editor.plugin("needy").state, "running");
    assert!(
        editor
            .editor
            .run::<()>("plugins.enable", ("f".to_owned(), false))
            .unwrap_err()
            .to_string()
            .contains("\"needy\" needs it")
    );

    needy.rebuild(r#"export_plugin!(requires = ["f" = "2"]);"#);
    let error = editor.editor.plugins.load(&needy.path()).unwrap_err().to_string();
    assert_eq!(error, r#"plugin "needy" needs version 2 of the plugin "f", and this editor has 1.2.3"#);
    assert_eq!(editor.plugin("needy").state, "running");
}

#[test]
fn a_name_that_another_plugin_has_is_refused() {
    let thief = Fixture::new("thief", r#"#[command("edit.undo")] fn undo() {}"#);
    let error = Setup::only(&[]).headless().editor.plugins.load(&thief.path()).unwrap_err().to_string();
    assert_eq!(error, r#"plugin "thief" cannot have the command "edit.undo": the editor has it"#);
}

#[cfg(target_os = "linux")]
#[test]
fn a_library_finds_another_by_its_own_folder() {
    let editor = Setup::only(&[]).headless();
    let cc = |source: &str, options: &[&str]| {
        editor.sandbox.write("source.c", source);
        let mut cc = std::process::Command::new("cc");
        Outcome::of(cc.args(["-shared", "-fPIC", "source.c"]).args(options).current_dir(editor.sandbox.path(""))).ok();
    };
    let plugin = Fixture::new("f", "#[command] fn ping() -> Result<u32> { Ok(7) }");
    editor.sandbox.write("kit/lib/libinner.so", std::fs::read(plugin.path()).unwrap());
    editor.sandbox.write("kit/bin/libouter.so", "");
    // The outer library has no code of its own, so the entry point is found only if the inner one is.
    let link = ["-o", "kit/bin/libouter.so", "-Lkit/lib", "-Wl,--no-as-needed,-rpath,$ORIGIN/../lib", "-linner"];
    cc("int outer;", &link);
    editor.editor.plugins.load(&editor.sandbox.path("kit/bin/libouter.so")).unwrap();
    assert_eq!(editor.run("f.ping", ()), 7u32.to_value());
    assert_eq!(editor.sandbox.path("kit/bin").read_dir().unwrap().count(), 1);
}
