//! A panic anywhere in a plugin rolls back that edit and sets only that plugin aside.

use crate::reload;
use mortise_tests::*;

const SOURCE: &str = r#"
#[derive(Component, Default)] struct Bomb { armed: String }
fn boom(editor: &Editor, place: &str) {
    if editor.scene().find(place).is_some() {
        let _ = editor.scene().spawn("Half done");
        panic!("boom in {place}");
    }
}
#[command("f.go")] fn go(editor: &mut Editor) { boom(editor, "command") }
#[panel("P")] fn panel(ui: &mut Ui) { ui.horizontal(|ui| ui.vertical(|ui| boom(&ui.editor(), "panel"))) }
#[inspector] fn inspect(ui: &mut Ui, bomb: &mut Bomb) { bomb.armed.truncate(9); boom(&ui.editor(), "inspector") }
#[listener] fn listen(editor: &mut Editor, _: &Event) { boom(editor, "listener") }
#[system(editing)] fn derive(editor: &mut Editor, _: &Bomb) { boom(editor, "system") }
#[on_load] fn start(editor: &mut Editor) { boom(editor, "load") }
#[command("f.task")] fn task(editor: &mut Editor) { editor.spawn_task(|_| (), |editor, ()| Ok(boom(editor, "task"))); }
#[command("f.thread")] fn thread(editor: &mut Editor) {
    let armed = editor.scene().find("thread").is_some();
    editor.spawn_task(move |_| assert!(!armed, "boom in thread"), |_, ()| Ok(()));
}"#;

#[test]
fn a_panic_in_each_kind_of_callback_is_contained() {
    for place in ["command", "panel", "inspector", "listener", "system", "load", "task", "thread"] {
        let fixture = Fixture::new("f", SOURCE);
        let editor = Setup::only(&["transform", "inspector"]).plugin(fixture.path()).window();
        let entity = editor.spawn(place, None);
        editor.add(entity, "Bomb", fields!(armed: "kept".to_owned()));
        editor.select(&[entity]);
        if place == "panel" {
            editor.click("P tab");
        }
        if place == "load" {
            crate::load(&editor, &fixture);
        }
        for command in ["f.go", "f.task", "f.thread"] {
            let _ = editor.editor.run::<()>(command, ());
        }
        editor.wait_until(|editor| editor.plugin("f").state == "stopped");

        assert!(
            editor.plugin("f").problem.contains(&format!("boom in {place}")),
            "{place}: {}",
            editor.plugin("f").problem
        );
        assert_eq!((editor.outline().as_str(), editor.steps().len()), (place, 2));
        assert_eq!(editor.field::<String>(entity, "Bomb", "armed"), "kept");
        assert_eq!(editor.plugin("inspector").state, "running");
    }
}

#[test]
fn a_panic_shows_its_place_and_backtrace_and_a_fixed_build_comes_back() {
    let fixture =
        Fixture::new("f", "\nfn inner() { panic!(\"oh no\") }\n#[panel(\"P\")] fn panel(_: &mut Ui) { inner() }");
    let editor = Setup::only(&[]).plugin(fixture.path()).window();
    let entry = editor.log().into_iter().find(|entry| entry.text.contains("oh no")).unwrap();
    assert_eq!((entry.file.as_str(), entry.line), ("lib.rs", 2));
    assert!(!entry.text.contains("mortise_core"), "the backtrace ends where the editor called the plugin");
    assert!(
        entry.text.contains("f::inner") && entry.text.contains("f::panel") && entry.text.contains("lib.rs:3"),
        "{}",
        entry.text
    );
    assert!(editor.sees_part("panicked at lib.rs:2: oh no"));

    fixture.rebuild("#[panel(\"P\")] fn panel(ui: &mut Ui) { ui.label(\"fixed\"); }");
    editor.click("Reload");
    assert!(editor.sees("fixed") && editor.plugin("f").state == "running");
}

#[test]
fn a_panic_or_bad_schema_in_registration_leaves_the_old_version_running() {
    let good = "#[derive(Component, Default)] struct C { x: f32 }";
    let fixture = Fixture::new("f", good);
    let editor = Setup::only(&[]).plugin(fixture.path()).headless();
    let entity = editor.spawn("A", None);
    editor.add(entity, "C", fields!(x: 2.5f32));
    let default = |body: &str| {
        format!("#[derive(Component)] struct C {{ x: f32 }} impl Default for C {{ fn default() -> Self {{ {body} }} }}")
    };
    for (source, cause) in [
        (default("panic!(\"no default\")"), "no default"),
        (default("C { x: f32::NAN }"), "the default of x needs a finite number"),
        ("#[derive(Component, Default)] #[component(multiple, essential)] struct C {}".into(), "only once"),
    ] {
        fixture.rebuild(&source);
        let error = editor.editor.plugins.load(&fixture.path()).unwrap_err().to_string();
        assert!(error.contains("plugin \"f\"") && error.contains(cause), "{error}");
        assert_eq!((editor.plugin("f").state.as_str(), editor.field::<f32>(entity, "C", "x")), ("running", 2.5));
    }
    reload(&editor, &fixture, good);
    assert_eq!(editor.plugin("f").problem, "");
}

#[test]
fn endless_calls_and_calls_from_other_threads_are_errors() {
    let fixture = Fixture::new(
        "f",
        r#"#[command("f.again")] fn again(editor: &mut Editor) -> Result<()> { editor.run("f.again", ()) }
        #[command("f.thread")] fn thread(editor: &mut Editor) -> Result<()> {
            let scene = editor.scene();
            std::thread::spawn(move || scene.spawn("X").map(drop)).join().unwrap()
        }"#,
    );
    let editor = Setup::only(&[]).plugin(fixture.path()).headless();
    let error = |command| editor.editor.run::<()>(command, ()).unwrap_err().to_string();
    assert!(error("f.again").contains("calls itself without end"));
    assert!(error("f.thread").contains("only on its own thread"));
    assert_eq!((editor.outline().as_str(), editor.plugin("f").state.as_str()), ("", "running"));
}
