//! Schema changes. Each is tried live, with history, and on a file saved under the old schema.

use crate::{load, reload};
use mortise_tests::*;

fn component(fields: &str, more: &str) -> String {
    format!("#[derive(Component, Default)] struct C {{ {fields} }} {more}")
}

fn scene(fields: &str) -> String {
    format!(
        "(format: 1, entities: [(id: \"00000000-0000-4000-8000-000000000001\", name: \"A\", components: {{\"f.C\": {fields}}})])"
    )
}

/// The component as its file has it, on one line.
fn saved(editor: &TestEditor) -> String {
    editor.read(|document| {
        let row = document.rows(editor.entity("A")).next().unwrap();
        Value::Struct(row.fields(true)).to_string()
    })
}

struct Trial {
    fixture: Fixture,
    editor: TestEditor,
}

impl Trial {
    fn new(source: &str, value: &str) -> Self {
        let fixture = Fixture::new("f", source);
        let editor = Setup::only(&[]).plugin(fixture.path()).headless();
        editor.editor.tabs.open(&editor.sandbox.write("a.scene.ron", scene(value))).unwrap();
        Self { fixture, editor }
    }

    /// Changes the schema while the value is live, is only in the history, and is only in a file.
    #[track_caller]
    fn becomes(&self, source: &str, expected: &str) -> &Self {
        let Self { fixture, editor } = self;
        let old_file = editor.sandbox.write("old.scene.ron", editor.text());
        let original = editor.entity("A");
        let deleted = editor.edit(|document| document.duplicate(&[original]))[0];
        editor.edit(|document| document.destroy(deleted));
        reload(editor, fixture, source);
        assert_eq!(saved(editor), expected, "live");

        editor.undo();
        let [live, restored] = [original, deleted]
            .map(|entity| editor.read(|document| document.rows(entity).next().unwrap().fields(true)));
        assert_eq!(live, restored, "from the history");
        editor.undo();

        let other = Setup::only(&[]).plugin(fixture.path()).headless();
        other.editor.tabs.open(&old_file).unwrap();
        assert_eq!(other.text(), editor.text(), "from a file");
        other.editor.tabs.open_instead(&editor.sandbox.write("new.scene.ron", editor.text())).unwrap();
        assert_eq!(other.text(), editor.text(), "saved and opened again");
        self
    }
}

#[test]
fn case_06_fields_are_added_removed_reordered_and_retyped() {
    let first = component("a: f32, b: String, c: u8", "");
    let trial = Trial::new(&first, r#"(a: 0.1, b: "hi", c: 200)"#);
    trial.becomes(&component("c: u8, new: bool, a: f32, b: String", ""), r#"(c: 200, new: false, a: 0.1, b: "hi")"#);
    trial.becomes(&component("a: f64, c: f32", ""), r#"(a: 0.1, c: 200.0, b: "hi", new: false)"#);
    let displaced = r#"(a: 0, b: false, c: 0, r#a+1: Displaced(0.1, 0), r#b+1: Displaced("hi", false), r#c+1: Displaced(200.0, 0), new: false)"#;
    trial.becomes(&component("a: i32, b: bool, c: i8", ""), displaced);
    trial.becomes(&first, r#"(a: 0.1, b: "hi", c: 200, new: false)"#);
}

#[test]
fn case_08_a_renamed_field_keeps_its_value_through_was_and_is_unclaimed_without() {
    let (first, with_was) = (component("rate: f32", ""), component("#[field(was = \"rate\")] speed: f32", ""));
    Trial::new(&first, "(rate: 2.5)").becomes(&with_was, "(speed: 2.5)");
    Trial::new(&first, "(rate: 2.5)")
        .becomes(&component("speed: f32", ""), "(speed: 0.0, rate: 2.5)")
        .becomes(&with_was, "(speed: 2.5)");
}

#[test]
fn numbers_convert_only_where_no_value_is_lost() {
    let trial = Trial::new(
        &component("a: f64, b: u64, c: f32, d: i64", ""),
        "(a: 0.1234567890123, b: 16777217, c: 3.0, d: -1)",
    );
    let expected = "(a: 0.0, b: 0.0, c: Some(3), d: 0, r#a+1: Displaced(0.1234567890123, 0.0), r#b+1: Displaced(16777217, 0.0), r#d+1: Displaced(-1, 0))";
    trial.becomes(&component("a: f32, b: f32, c: Option<u8>, d: u64", ""), expected);
}

#[test]
fn a_value_that_the_user_set_meanwhile_wins_and_the_old_one_stays_in_view() {
    let (number, text) = (component("a: f32", ""), component("a: i32", ""));
    let trial = Trial::new(&number, "(a: 2.5)");
    trial.becomes(&text, "(a: 0, r#a+1: Displaced(2.5, 0))");
    trial.editor.set(trial.editor.entity("A"), "C", fields!(a: 7));
    trial.becomes(&number, "(a: 7.0, r#a+1: Displaced(2.5, 0))");
}

#[test]
fn enum_variants_come_and_go() {
    let with = |variants: &str| {
        component("modes: Vec<Mode>", &format!("#[derive(Data, Default)] enum Mode {{ #[default] Off, {variants} }}"))
    };
    let first = with("Slow, Fast { boost: f32 }, Pair(u8, bool)");
    let trial = Trial::new(&first, "(modes: [Slow, Fast(boost: 2.0), Pair(1, true)])");
    let gone = "(modes: [Gentle, Off, Pair(1, true)], r#modes.1+1: Displaced(Fast(boost: 2.0), Off))";
    trial.becomes(&with("New, Pair(u8, bool), #[field(was = \"Slow\")] Gentle"), gone);
    trial.becomes(
        &with("Gentle, Fast { boost: f64, loud: bool }, Pair(u8, bool)"),
        "(modes: [Gentle, Fast(boost: 2.0, loud: false), Pair(1, true)])",
    );
}

#[test]
fn nested_structs_and_lists_change() {
    let with = |outer: &str, inner: &str| component(outer, &format!("#[derive(Data, Default)] struct P {{ {inner} }}"));
    let first = with("points: Vec<P>, one: P", "at: Vec2, width: f32");
    let trial = Trial::new(&first, "(points: [(at: (1, 2), width: 3), (at: (4, 5), width: 6)], one: (width: 7))");
    trial.becomes(
        &with("#[field(was = \"points\")] path: Vec<P>, one: Option<P>", "#[field(was = \"at\")] to: Vec2"),
        "(path: [(to: (1.0, 2.0)), (to: (4.0, 5.0))], one: Some((to: (0.0, 0.0))), r#one.width: 7.0, r#path.0.width: 3.0, r#path.1.width: 6.0)",
    );
    trial.becomes(
        &with("path: Vec<P>, one: P", "to: Vec2, width: f32"),
        "(path: [(to: (1.0, 2.0), width: 3.0), (to: (4.0, 5.0), width: 6.0)], one: (to: (0.0, 0.0), width: 7.0))",
    );
}

#[test]
fn a_component_type_is_renamed() {
    let trial = Trial::new(&component("a: u8", ""), "(a: 5)");
    let entity = trial.editor.entity("A");
    trial.editor.set(entity, "C", fields!(a: 6));
    trial.becomes("#[derive(Component, Default)] #[component(was = \"C\")] struct D { a: u8 }", "(a: 6)");
    assert!(trial.editor.text().contains("\"f.D\": (a: 6)") && !trial.editor.text().contains("f.C"));
    trial.editor.undo();
    assert_eq!(trial.editor.field::<u8>(entity, "f.D", "a"), 5);
}

#[test]
fn each_reload_says_in_one_line_what_migrated() {
    let Trial { fixture, editor } = Trial::new(&component("rate: f32, old: u8, kind: u8", ""), "()");
    reload(&editor, &fixture, &component("#[field(was = \"rate\")] speed: f32, kind: f32, label: String", ""));
    let line = "reloaded f 1.2.3: migrated 1 x f.C (rate renamed to speed, kind retyped, label added, old removed, 1 with unclaimed data)";
    assert_eq!(editor.log().last().unwrap().text, line);
    load(&editor, &fixture);
    assert_eq!(editor.log().last().unwrap().text, "reloaded f 1.2.3: nothing to migrate");
    reload(&editor, &fixture, &component("speed: f32, kind: f32, label: String, old: u8", ""));
    assert!(editor.log().last().unwrap().text.ends_with("(old added, 1 with data claimed again)"));
}

#[test]
fn state_and_settings_migrate_too() {
    let source = |fields: &str, body: &str| {
        format!(
            "#[derive(State, Default)] struct S {{ {fields} }} #[derive(Settings, Default)] struct P {{ {fields} }}
            #[command(\"f.go\")] fn go(s: &mut S, p: &mut P) -> f64 {{ {body} }}"
        )
    };
    let fixture = Fixture::new("f", &source("n: u8", "s.n = 4; p.n = 30; 0.0"));
    let editor = Setup::only(&[]).plugin(fixture.path()).headless();
    editor.run("f.go", ());
    reload(&editor, &fixture, &source("extra: bool, #[field(was = \"n\")] m: f64", "s.m + p.m"));
    assert_eq!(editor.run("f.go", ()), Value::F64(34.0));
    let restarted = Setup::only(&[]).plugin(fixture.path()).headless_in(editor.sandbox.clone());
    assert_eq!(restarted.run("f.go", ()), Value::F64(30.0));
}

#[test]
fn unclaimed_data_is_discarded_for_a_whole_project() {
    let editor = Setup::only(&[]).headless();
    editor.editor.projects.create(&editor.sandbox.path("p"), false).unwrap();
    for name in ["main", "other"] {
        editor.sandbox.write(&format!("p/scenes/{name}.scene.ron"), scene("(a: 1), \"g.Kept\": (b: 2)"));
    }
    editor.editor.projects.open(&editor.sandbox.path("p"), None).unwrap();
    assert_eq!(editor.run("unclaimed.discard_in_project", ("f.C".to_owned(),)), Value::Int(2));
    for text in [editor.text(), editor.sandbox.read("p/scenes/other.scene.ron")] {
        assert!(!text.contains("f.C") && text.contains("\"g.Kept\": (b: 2)"), "{text}");
    }
    editor.undo();
    assert!(editor.text().contains("\"f.C\": (a: 1)"));
}
