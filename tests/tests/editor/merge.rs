//! `mortise merge`: independent edits both apply, and a conflict loses neither side.

use mortise_tests::*;
use std::process::Command;

const BASE: &str = r#"
    local a, b, c = scene.spawn("A"), scene.spawn("B"), scene.spawn("C")
    scene.spawn("A1", a) scene.spawn("A2", a) a:add("Light", { intensity = 1 })
    editor.save("base")"#;

/// Merges two scripts' edits to the base, and opens the result.
fn merged(ours: &str, theirs: &str) -> (TestEditor, Outcome) {
    let editor = Setup::only(&["transform", "render", "lua"]).headless();
    let at = |name: &str| mortise_value::Quoted(editor.sandbox.path(name).to_str().unwrap()).to_string();
    editor.lua(&BASE.replace("\"base\"", &at("base")));
    for (name, script) in [("ours", ours), ("theirs", theirs)] {
        editor.lua(&format!("editor.open({}) local f = scene.find {script} editor.save({})", at("base"), at(name)));
    }
    let outcome = editor.sandbox.mortise(["merge", "base", "ours", "theirs", "-o", "out.scene.ron"]);
    editor.editor.tabs.open_instead(&editor.sandbox.path("out.scene.ron")).unwrap();
    (editor, outcome)
}

#[test]
fn fields_additions_and_moves_merge_cleanly_with_or_without_plugins() {
    let (editor, outcome) = merged(
        r#"f("A"):set("Light", { intensity = 5 }) scene.spawn("Ours", f("A")) f("A1"):set_parent(f("B")) f("C"):destroy()"#,
        r#"f("A"):set("Light", { kind = "Spot" }) scene.spawn("Theirs", f("A")) f("A1").name = "Moved""#,
    );
    assert_eq!((outcome.ok().as_str(), editor.outline().as_str()), ("", "A(A2 Ours Theirs) B(Moved)"));
    assert_eq!(editor.lua(r#"local l = scene.find("A"):get("Light") return l.kind .. l.intensity"#), "Spot5.0");

    let without = Setup::built_ins().into_iter().flat_map(|id| ["--without".into(), id]);
    Outcome::of(editor.sandbox.command(["merge", "base", "ours", "theirs"]).args(without)).ok();
    assert_eq!([editor.sandbox.read("ours"), editor.sandbox.read("out.scene.ron")], [editor.text(), editor.text()]);
}

#[test]
fn the_same_field_keeps_both_values_until_the_user_settles_it() {
    let set = |number| format!(r#"f("A"):set("Light", {{ intensity = {number} }})"#);
    let (editor, outcome) = merged(&set(5), &set(7));
    let a = editor.entity("A");
    assert_eq!(outcome.stdout, format!("conflict: Light.intensity of \"A\" ({a}): ours is 5.0, theirs is 7.0\n"));
    assert!(outcome.failure().contains("there is 1 conflict"));
    assert_eq!(editor.field::<f32>(a, "Light", "intensity"), 5.0);
    let checked = editor.sandbox.mortise(["check", "out.scene.ron"]);
    assert_eq!(checked.stdout, "out.scene.ron: Light.intensity of \"A\" has a merge conflict: Theirs(7.0)\n");

    let window = Setup::only(&["transform", "inspector"]).headless_in(editor.sandbox.clone()).with_window([1280, 1200]);
    window.editor.tabs.open(&editor.sandbox.path("out.scene.ron")).unwrap();
    window.select(&[a]);
    window.settle();
    assert!(window.sees("Theirs(7.0)"), "{:?}", window.labels());
    window.click("Mark as Settled");
    window.press("Ctrl+S");
    editor.sandbox.mortise(["check", "out.scene.ron"]).ok();
}

/// After a criss-cross, git's base is itself a merge, here one with a conflict.
#[test]
fn a_conflict_that_the_sides_settled_differently_is_a_conflict_again() {
    let set = |number| format!(r#"f("A"):set("Light", {{ intensity = {number} }})"#);
    let (editor, _) = merged(&set(5), &set(7));
    let again = editor.sandbox.mortise(["merge", "out.scene.ron", "ours", "theirs"]);
    assert!(again.status == Some(1) && again.stdout.contains("ours is 5.0, theirs is 7.0"), "{again:?}");
}

#[test]
fn a_delete_against_an_edit_and_a_cycle_are_conflicts_that_drop_nothing() {
    let delete = r#"f("A"):destroy()"#;
    for (ours, theirs, conflict, outline) in [
        (delete, r#"f("A1"):set("Transform", { scale = { 2, 2, 2 } })"#, "Transform.scale of \"A1\"", "A(A1 A2) B C"),
        (r#"scene.spawn("New", f("A2"))"#, delete, "children of \"A2\"", "A(A1 A2(New)) B C"),
        (
            r#"f("A"):remove("Light")"#,
            r#"f("A"):set("Light", { intensity = 2 })"#,
            "Light.intensity of \"A\"",
            "A(A1 A2) B C",
        ),
        (r#"f("B"):set_parent(f("C"))"#, r#"f("C"):set_parent(f("B"))"#, "parent of \"C\"", "A(A1 A2) C(B)"),
        (r#"f("B"):set_parent(f("C"))"#, r#"f("B"):set_parent(f("A"))"#, "parent of \"B\"", "A(A1 A2) C(B)"),
    ] {
        let (editor, outcome) = merged(ours, theirs);
        assert!(outcome.stdout.starts_with(&format!("conflict: {conflict}")), "{outcome:?}");
        assert_eq!((outcome.status, outcome.stdout.lines().count(), editor.outline().as_str()), (Some(1), 1, outline));
        assert!(editor.get(editor.entity("A"), "Light").is_some());
    }
}

/// Merges three spellings of one entity's components, and gives the merged file.
fn merged_text(sides: [(&str, &str); 3]) -> (String, Outcome) {
    let sandbox = Sandbox::default();
    for (name, (schemas, components)) in ["base", "ours", "theirs"].into_iter().zip(sides) {
        let entity =
            format!(r#"(id: "00000000-0000-4000-8000-00000000000a", name: "A", components: {{{components}}})"#);
        let text = format!("\u{feff}(format: 1,\r\nschemas: {{{schemas}}}, entities: [{entity}])");
        sandbox.write(name, if components.is_empty() { "" } else { &text });
    }
    let outcome = sandbox.mortise(["merge", "base", "ours", "theirs"]);
    (sandbox.read("ours"), outcome)
}

#[test]
fn maps_spellings_schemas_and_an_empty_base_merge() {
    for (sides, expected) in [
        (
            [
                r#""x.P": (o: {"e": {"T": {"a": 1}}})"#,
                r#""x.P": (o: {})"#,
                r#""x.P": (o: {"e": {"T": {"a": 1.0, "b": 2}}})"#,
            ],
            r#"(o: {"e": {"T": {"b": 2}}})"#,
        ),
        (
            [
                r#""Transform": ()"#,
                r#""Transform": (scale: (1, 1, 1), position: (1, 0, 0))"#,
                r#""Transform": (position: (0, 0, 0), scale: (2, 2, 2))"#,
            ],
            "(position: (1.0, 0.0, 0.0), rotation: (0.0, 0.0, 0.0), scale: (2.0, 2.0, 2.0))",
        ),
        (["", r#""x.P": (a: 1)"#, r#""x.P": (a: 1, b: 2)"#], "(a: 1, b: 2)"),
    ] {
        let (text, outcome) = merged_text(sides.map(|components| ("", components)));
        assert!(outcome.status == Some(0) && text.contains(expected), "{text}{outcome:?}");
    }
    let (old, new) = (r#""x.P": "1""#, r#""x.P": "2""#);
    let (text, outcome) =
        merged_text([(old, r#""x.P": (a: 1)"#), (old, r#""x.P": (a: 2)"#), (new, r#""x.P": (a: 1, b: "new")"#)]);
    assert!(outcome.status == Some(0) && text.contains(r#"(a: 2, b: "new")"#) && text.contains("\"mixed\""), "{text}");

    let (text, outcome) = merged_text([("", "\"x.P\": ()"), ("", "\"x.P\": (a: 1)"), ("", "\n<<<<<<< HEAD\n")]);
    assert!(outcome.stderr.contains("that is their version, so nothing was merged"));
    assert!(outcome.failure().contains("theirs:3:1: this is a merge conflict marker") && text.starts_with('\u{feff}'));
}

#[test]
fn git_merges_a_new_project_with_the_documented_command() {
    let sandbox = Sandbox::default();
    sandbox.mortise(["new", "game"]).ok();
    let path = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>();
    let path = std::env::join_paths([target()].into_iter().chain(path)).unwrap();
    let git = |line: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=A", "-c", "user.email=a@example.com"]).args(shlex::split(line).unwrap());
        git.env("PATH", &path).env("MORTISE_HOME", sandbox.path("home")).env("GIT_CONFIG_GLOBAL", sandbox.path("none"));
        Outcome::of(git.current_dir(sandbox.path("game")))
    };
    let commit = |edit: &str| {
        sandbox.lua(&format!("editor.open('game/scenes/main.scene.ron') {edit} editor.save()")).ok();
        git("add .").ok();
        git("commit -m edit").ok();
    };
    git("init -b main").ok();
    let manual = std::fs::read_to_string(checkout().join("docs/guide/teams.md")).unwrap();
    git(manual.lines().find_map(|line| line.strip_prefix("git ")).unwrap()).ok();
    sandbox.write("game/plugins/a/target/debug/built", "");
    commit("scene.spawn('A')");
    assert!(!git("ls-files").ok().contains("target"));

    let both = |branch: &str, ours: &str, theirs: &str| {
        git(&format!("checkout -b {branch}")).ok();
        commit(&format!("scene.find('A'):set('Transform', {{ {theirs} }})"));
        git("checkout main").ok();
        commit(&format!("scene.find('A'):set('Transform', {{ {ours} }})"));
        (git(&format!("merge --no-edit {branch}")), sandbox.read("game/scenes/main.scene.ron"))
    };
    let (outcome, text) = both("clean", "position = { 1, 2, 3 }", "scale = { 4, 5, 6 }");
    outcome.ok();
    assert!(text.contains("(position: (1.0, 2.0, 3.0), rotation: (0.0, 0.0, 0.0), scale: (4.0, 5.0, 6.0))"), "{text}");
    let (outcome, text) = both("clash", "scale = { 7, 7, 7 }", "scale = { 8, 8, 8 }");
    assert!(outcome.status == Some(1) && outcome.stdout.contains("Transform.scale of \"A\""), "{outcome:?}");
    assert!(text.contains("scale: (7.0, 7.0, 7.0)") && text.contains("Theirs((8.0, 8.0, 8.0))"), "{text}");
    assert_eq!(git("status --short").ok(), "UU scenes/main.scene.ron\n");
}

/// An edit to the entities of these indices in the base.
#[derive(Clone, Debug)]
enum Edit {
    Set(usize, &'static str, f32),
    Rename(usize),
    Add(usize, Entity),
    Move(usize, usize, bool),
    Delete(usize),
}

#[test]
fn merging_independent_edits_equals_applying_both() {
    const COUNT: usize = 18;
    let editor = Setup::only(&["transform"]).headless();
    let types = editor.read(|document| document.types().clone());
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let [base, ours, theirs] =
            ["base", "ours", "theirs"].map(|name| editor.sandbox.path(format!("{name}.scene.ron")));
        let blank = editor.editor.scenes.active();
        editor.editor.tabs.new_scene();
        editor.editor.tabs.close(blank);
        // The first third may be parents, always of later ones; the last third are leaves that one side may delete.
        let mut ids = vec![Entity::NONE];
        (1..COUNT).for_each(|index| ids.push(editor.spawn("E", ids[random.usize(..index.min(6))].some())));
        std::fs::write(&base, editor.text()).unwrap();

        let mut edits = [Vec::new(), Vec::new()];
        for index in 1..COUNT {
            let mut sometimes = |random: &mut fastrand::Rng, edit: Edit| {
                edits.get_mut(random.usize(..5)).into_iter().for_each(|side| side.push(edit.clone()))
            };
            if index >= 12 {
                sometimes(&mut random, Edit::Delete(index));
                continue;
            }
            let (parent, id) = (random.usize(..index.min(6)), Entity(random.u128(1..).to_le_bytes()));
            let sets = ["position", "scale"].map(|field| Edit::Set(index, field, random.f32() + 1.0));
            let others = [Edit::Rename(index), Edit::Add(parent, id), Edit::Move(index, parent, random.bool())];
            sets.into_iter().chain(others).for_each(|edit| sometimes(&mut random, edit));
        }
        let apply = |side: usize| {
            for edit in &edits[side] {
                editor.edit(|document| match *edit {
                    Edit::Set(index, field, number) => {
                        document.set(ids[index], "Transform", Value::fields([(field, Vec3::splat(number).to_value())]))
                    }
                    Edit::Rename(index) => document.rename(ids[index], &format!("Renamed {index}")),
                    Edit::Add(parent, id) => document.spawn(&format!("New {id}"), ids[parent]).map(drop),
                    // Only one side reorders siblings: two orders of one list are not independent.
                    Edit::Move(index, parent, _)
                        if side == 1 && document.snapshot(ids[index]).parent == ids[parent] =>
                    {
                        Ok(())
                    }
                    Edit::Move(index, parent, to_front) => {
                        let front =
                            document.children(ids[parent]).find(|child| to_front && side == 0 && *child != ids[index]);
                        document.place(ids[index], ids[parent], front.unwrap_or_default())
                    }
                    Edit::Delete(index) => document.destroy(ids[index]),
                });
            }
        };
        for (side, path) in [(1, &theirs), (0, &ours)] {
            editor.editor.tabs.open_instead(&base).unwrap();
            apply(side);
            std::fs::write(path, editor.text()).unwrap();
        }
        apply(1);

        let merged = mortise_files::merge::merge([&base, &ours, &theirs].map(|path| path.as_path()), &types).unwrap();
        let listing = |document: &mortise_document::Document| {
            let line = |id: Entity| {
                let entity = document.snapshot(id);
                let fields = Value::Struct(entity.rows[0].fields(true));
                format!("{:?} {} in {}: {fields}", ids.iter().position(|old| *old == id), entity.name, entity.parent)
            };
            document.descendants(Entity::NONE).map(line).collect::<Vec<_>>()
        };
        assert_eq!(merged.conflicts, Vec::<String>::new(), "seed {seed}");
        assert_eq!(listing(&merged.document), editor.read(listing), "seed {seed}: {edits:?}");
    }
}
