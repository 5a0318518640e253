//! The comments that users type into scenes and prefabs stay through whatever writes those files.

use crate::studio::*;

const COMMENTED: &str = r#"// The first level.
/* Ask before
   changing it. */
(
    format: 1, // Not 2.
    schemas: {
        "Transform": "9d5c9061",
    },
    entities: [
        // The way in.
        (
            id: "00000000-0000-4000-8000-000000000001",
            name: "Door // not a comment", // Scripts find it by name.
            components: {
                "Transform": (position: (0.0, 0.0, 0.0), rotation: (0.0, 0.0, 0.0), scale: (1.0, 1.0, 1.0)),
                // Tuned by ear.
                "gone.Hinge": (name: "squeak"), /* loud */
            },
        ),
        (
            id: "00000000-0000-4000-8000-000000000002",
            name: "Key",
            components: {
                "Transform": (position: (0.0, 0.0, 0.0), rotation: (0.0, 0.0, 0.0), scale: (1.0, 1.0, 1.0)),
            },
        ),
    // (id: "old", name: "Trap"),
    ],
)
"#;

fn commented(text: &str) -> Studio {
    let studio = Studio::new();
    studio.write(SCENE, text);
    studio.reopen(SCENE);
    studio
}

fn comments(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| Some(&line[line.rfind("// ").or(line.find("/*"))?..])).collect()
}

#[test]
fn a_save_leaves_each_comment_where_it_was() {
    for text in
        [COMMENTED.to_owned(), format!("\u{feff}{}", COMMENTED.replace('\n', "\r\n")), COMMENTED.replace('\n', "\r")]
    {
        let studio = commented(&text);
        studio.lua("f('Key'):destroy() editor.save() editor.undo() editor.save()");
        assert_eq!(studio.file(SCENE), COMMENTED);
    }
}

#[test]
fn comments_in_any_layout_stay_with_their_entity() {
    let studio = commented(
        r#"/* a */ /* b */ (entities: [(components: {"Light": (/* c */ range: 3, // d
        // e
        intensity: 2)}, name: "Lamp", id: Entity("00000000-0000-4000-8000-000000000001") // f
        // g
        ), (id: "00000000-0000-4000-8000-000000000002", name: "Other")], format: 1) // h
        // i"#,
    );
    studio.lua("f('Lamp'):set_parent(f('Other')) editor.save()");
    let saved = studio.file(SCENE);
    let (before, after) = saved.split_at(saved.find("\"Other\"").unwrap());
    assert_eq!(comments(before), ["/* a */", "/* b */", "// h"], "{saved}");
    assert_eq!(comments(after), ["// g", "// f", "/* c */", "// e", "// d", "// i"], "{saved}");
    studio.reopen(SCENE);
    assert_eq!((studio.text(), studio.lua("glow('Lamp')")), (saved, "2.0".into()));
}

#[test]
fn comments_outlive_prefab_commands_and_a_crash() {
    let studio = Studio::with(headless().watching());
    studio.write(SCENE, COMMENTED.replace("Ask", "\0"));
    studio.reopen(SCENE);
    studio
        .lua("f('Door // not a comment'):set_parent(f('Key')) editor.create_prefab(f('Key'), 'assets/key.prefab.ron')");
    let prefab = studio.file("assets/key.prefab.ron").replace("    entities: [", "    // Mine.\n    entities: [");
    studio.write("assets/key.prefab.ron", prefab);
    studio.refresh();
    studio.lua("f('Door // not a comment'):add('Light') editor.run('prefab.apply', f('Key'))");
    assert!(["// Mine.", "Light"].iter().all(|it| studio.file("assets/key.prefab.ron").contains(it)));
    assert_eq!(comments(&studio.come_back().text().replace('\u{fffd}', "Ask")), comments(COMMENTED));
}

#[test]
fn a_merge_has_the_comments_of_both_sides() {
    let studio = commented(COMMENTED);
    studio.write("ours.ron", COMMENTED.replace("\"Key\",", "\"Key\", // Ours."));
    studio.write("theirs.ron", COMMENTED.replace("Tuned by ear", "Theirs"));
    studio.sandbox.mortise(["merge", &format!("p/{SCENE}"), "p/ours.ron", "p/theirs.ron"]).ok();
    assert_eq!(
        studio.file("ours.ron"),
        COMMENTED.replace("\"Key\",", "\"Key\", // Ours.").replace("Tuned by ear", "Theirs")
    );
}

#[test]
fn a_block_that_one_side_has_changed_is_merged_as_it_is() {
    let block = |lines: &str| COMMENTED.replace("// The way in.", &lines.replace(", ", "\n        "));
    let (studio, theirs) =
        (commented(&block("// one, //, // three")), block("// zero, // one, //, // two, // three, //"));
    studio.write("ours.ron", studio.file(SCENE));
    studio.write("theirs.ron", &theirs);
    studio.sandbox.mortise(["merge", &format!("p/{SCENE}"), "p/ours.ron", "p/theirs.ron"]).ok();
    assert_eq!(studio.file("ours.ron"), theirs);
}

#[test]
fn undoing_a_reload_brings_back_the_comments_and_the_schemas() {
    let stamped = |text: &str, schema: &str| {
        text.replace("9061\",\n", &format!("9061\",\n        \"gone.Hinge\": \"{schema}\",\n"))
    };
    let (old, new) = (
        stamped(COMMENTED, "11111111"),
        stamped(&COMMENTED.replace("squeak", "creak").replace("by ear", "anew"), "22222222"),
    );
    let studio = commented(&old);
    let editor = &studio.editor.editor;
    studio.write(SCENE, &new);
    editor.tabs.reload(editor.scenes.active(), editor.tabs.read(&studio.path(SCENE)).unwrap()).unwrap();
    let texts = ["edit.undo", "edit.redo"].map(|command| (studio.text(), studio.run(command, ())).0);
    assert_eq!((texts, studio.text()), ([new.clone(), old], new));
}
