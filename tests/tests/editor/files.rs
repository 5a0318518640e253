//! Scene files: written the same every time, read as people write them, and refused with a place.

use crate::document::editor;
use mortise_tests::*;

const A: &str = "00000000-0000-4000-8000-00000000000a";
const B: &str = "00000000-0000-4000-8000-00000000000b";

/// A scene that has every type of field.
fn everything() -> (TestEditor, String) {
    let editor = editor();
    let typed = format!(
        r##"(format: 1, entities: [
            (id: "{A}", name: "Say \"hi\"\n\\ Дверь 门", active: false, disabled: ["f.All"], components: {{"f.All": (
                flag: true, small: -128, big: 18446744073709551615, single: 1e-7, double: 0.30000000000000004, text: r#"a"b"#,
                two: (1, 2), three: (0.1, -0.0, 3e20), tint: (1, 0.5, 0), shape: Slab(size: (2, 3)), maybe: Some(7),
                list: [(depth: 1, target: Some(Entity("{B}")))], map: {{"k": 1.5}}, target: Entity("{B}"),
                asset: Asset("", "a b/c.png"), anything: Odd(x: [r#None, None, {{1: 'c'}}], y: (1,)), scratch: 9)}}),
            (id: "{B}", name: "Child", parent: "{A}", components: {{"Transform": (position: (1, 2, 3)), "f.All": ()}}),
        ])"##
    );
    editor.editor.tabs.open(&editor.sandbox.write("typed.scene.ron", typed)).unwrap();
    let text = editor.text();
    (editor, text)
}

#[test]
fn case_25_a_written_file_opens_and_saves_to_the_same_bytes_with_or_without_its_plugins() {
    let (editor, text) = everything();
    assert!(ron::from_str::<Box<ron::value::RawValue>>(&text).is_ok(), "it is RON");
    assert!(
        text.contains("big: 18446744073709551615,")
            && text.contains("three: (0.1, -0.0, 3e20),")
            && !text.contains("scratch"),
        "{text}"
    );
    let path = editor.sandbox.write("another name.scene.ron", &text);
    for editor in [&editor, &Setup::only(&["transform"]).headless(), &Setup::only(&[]).headless()] {
        editor.editor.tabs.open_instead(&path).unwrap();
        editor.editor.saver.save(editor.editor.scenes.active(), None).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn one_edit_is_one_line_of_diff() {
    let (editor, before) = everything();
    editor.set(B.parse().unwrap(), "Transform", fields!(rotation: vec3(0.0, 7000.0, 0.0)));
    let after = editor.text();
    assert_eq!(
        (before.lines().count(), before.lines().zip(after.lines()).filter(|(a, b)| a != b).count()),
        (after.lines().count(), 1)
    );
}

#[test]
fn case_07_a_missing_plugins_data_survives_editing_duplicating_and_pasting() {
    let (owner, text) = everything();
    let path = owner.sandbox.write("shared.scene.ron", &text);
    let stranger = Setup::only(&["transform", "hierarchy", "editing"]).window();
    stranger.editor.tabs.open(&path).unwrap();
    stranger.edit(|document| document.rename(A.parse()?, "Top"));
    stranger.select(&[A.parse().unwrap()]);
    stranger.menu(&["Edit", "Copy"]);
    stranger.menu(&["Edit", "Duplicate"]);
    stranger.select(&[]);
    stranger.menu(&["Edit", "Paste"]);
    stranger.press("Ctrl+S");

    owner.editor.tabs.open_instead(&path).unwrap();
    let tops = owner.read(|document| Vec::from_iter(document.children(Entity::NONE)));
    assert_eq!(tops.len(), 3);
    for top in tops {
        let child = owner.read(|document| document.children(top).next().unwrap());
        assert_eq!((owner.field(top, "All", "target"), owner.field(top, "All", "big")), (child, u64::MAX));
    }
}

#[test]
fn a_file_as_people_write_it_reads_like_a_clean_one() {
    let (editor, clean) = everything();
    let (head, body) = clean.split_once("    entities:").unwrap();
    let variants = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace("    ", "\t").replace(",\n", " , // note\n"),
        format!("/* a /* nested */ comment */\nScene{clean}\n\n"),
        clean.replace("(1.0, 2.0, 3.0)", "(1, 2., +3e0,)"),
        clean.replace("(1.0, 2.0, 3.0)", "Vec3(0x1u8, 2f32, 0_3.0f64)").replace("-128", "-0b1000_0000i8"),
        clean.replace("Some(7)", "b'\\x07'").replace("flag:", "r#flag\u{200e}:"),
        format!("#![enable(implicit_some)]\n# ! [type = \"a]b\"]\n{}", clean.replace("Some(7)", "7")),
        format!("(entities:{} {})", body.trim_end().trim_end_matches(')'), head.trim_start_matches('(')),
    ];
    for variant in variants {
        editor.editor.tabs.open_instead(&editor.sandbox.write("variant.scene.ron", &variant)).unwrap();
        let saved = editor.text().replace(" // note", "").replace("/* a /* nested */ comment */\n", "");
        let lines = saved.lines().filter(|line| !line.trim().is_empty());
        assert_eq!(String::from_iter(lines.flat_map(|line| [line, "\n"])), clean, "{variant}");
    }
    let child_first =
        format!(r#"(format: 1, entities: [(parent: "{A}", name: "Child", id: "{B}"), (id: "{A}", name: "Top")])"#);
    editor.editor.tabs.open_instead(&editor.sandbox.write("order.scene.ron", child_first)).unwrap();
    assert_eq!(editor.outline(), "Top(Child)");
}

#[test]
fn a_bad_file_is_refused_with_its_place_and_changes_nothing() {
    let (editor, clean) = everything();
    editor.spawn("Unsaved", None);
    let before = (editor.text(), editor.steps());
    let entities = |list: &str| format!("(format: 1, entities: [\n{list}\n])");
    let door = |rest: &str| entities(&format!("(id: \"{A}\", name: \"Door\",\n{rest})"));
    for (text, expected) in [
        (
            door("components: {\"Transform\": (position: (1, 2))}"),
            "3:38: Transform.position of \"Door\" needs 3 numbers, but has 2",
        ),
        (door("components: {\"x.Y\": (a: NaN)}"), "3:25: numbers must be finite"),
        (door("components: {\"x.Y\": (a: 1, a: 2)}"), "3:28: the field a is given twice"),
        (door("components: {\"x.Y\": (), \"x.Y\": ()}"), "3:25: the component x.Y is given twice"),
        (door("components: {\"x.Y\": (a: Entity(\"7\"))}"), "3:25: \"7\" is not a UUID"),
        (door(&format!("components: {{\"x.Y\": (a: {}", "[".repeat(100_000))), "values are nested more than 100 deep"),
        (door("nmae: 1"), "3:1: an entity has no field nmae"),
        (door("active: 1"), "3:9: active needs true or false, but has 1"),
        (door(&format!("parent: \"{B}\"")), "2:1: the parent of \"Door\""),
        (door(&format!("parent: \"{A}\"")), "2:1: the parents of \"Door\" form a cycle"),
        (door(&format!("), (id: \"{A}\", name: \"Twin\"")), "3:4: \"Twin\" has the same id as \"Door\""),
        (entities("(name: \"Door\")"), "2:1: the entity \"Door\" needs an id"),
        (entities("<<<<<<< HEAD"), "2:1: this is a merge conflict marker"),
        ("(format: 7)".into(), "1:2: this file has format 7 and this editor reads up to 1"),
        (String::new(), "1:1: the file ends where '(' should be"),
    ] {
        let error =
            editor.editor.tabs.open_instead(&editor.sandbox.write("bad.scene.ron", &text)).unwrap_err().to_string();
        assert!(error.contains("bad.scene.ron:") && error.contains(expected), "{error}");
        assert_eq!(editor.sandbox.read("bad.scene.ron"), text);
    }
    for length in (0..clean.trim_end().len()).step_by(3) {
        let error = editor
            .editor
            .tabs
            .open_instead(&editor.sandbox.write("cut.scene.ron", &clean.as_bytes()[..length]))
            .unwrap_err();
        assert!(error.to_string().contains("cut.scene.ron:"), "{error}");
    }
    assert!(
        editor
            .editor
            .tabs
            .open_instead(&editor.sandbox.path("gone.scene.ron"))
            .unwrap_err()
            .to_string()
            .contains("gone.scene.ron: No such file")
    );
    assert_eq!((editor.text(), editor.steps()), before);
}

#[test]
fn displaced_values_never_share_a_key_with_a_field_or_with_each_other() {
    let editor = Setup::only(&["transform", "render"]).headless();
    for fields in [r#"r#intensity+1: Displaced("x")"#, r#"r#intensity+1: "y", r#intensity+2: Displaced("x", 1.0)"#] {
        let text = format!(r#"(format: 1, entities: [(id: "{A}", components: {{"Light": ({fields})}})])"#);
        editor.editor.tabs.open_instead(&editor.sandbox.write("a.scene.ron", text)).unwrap();
        let saved = editor.text();
        editor.editor.tabs.open_instead(&editor.sandbox.write("b.scene.ron", &saved)).unwrap();
        assert!(editor.text() == saved && saved.contains("\"x\""), "{saved}");
    }
}

#[test]
fn a_failed_save_leaves_the_scene_modified() {
    let editor = Setup::only(&[]).headless();
    editor.spawn("A", None);
    let blocked = editor.sandbox.write("file", "").join("a.scene.ron");
    assert!(
        editor
            .editor
            .saver
            .save(editor.editor.scenes.active(), Some(&blocked))
            .unwrap_err()
            .to_string()
            .contains("could not be written")
    );
    assert!(editor.is_modified() && editor.editor.scenes.path(editor.editor.scenes.active()).is_none());
}

#[test]
fn a_hand_written_entity_gets_its_essential_components_and_a_misspelt_field_is_named() {
    let editor = editor();
    let text = format!(
        r#"(format: 1, entities: [(id: "{A}", name: "Bare"), (id: "{B}", name: "Door", components: {{"Transform": (positon: (1, 2, 3))}})])"#
    );
    editor.editor.tabs.open(&editor.sandbox.write("a.scene.ron", text)).unwrap();
    assert_eq!(editor.field::<Vec3>(A.parse().unwrap(), "Transform", "scale"), Vec3::ONE);
    assert!(
        editor.problems()[0].contains("no loaded plugin claims Transform.positon of \"Door\""),
        "{:?}",
        editor.problems()
    );
}
