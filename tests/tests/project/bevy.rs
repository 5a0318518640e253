//! The editor's side of a Bevy game. The tests in `sdk/bevy` have the game's side, with real Bevy.

use crate::studio::*;
use mortise_tests::*;
use serde_json::{Value, json};

const TYPES: &str = "bevy-types.json";

/// A struct as Bevy's own dump has it.
fn component(fields: &[(&str, &str)]) -> Value {
    let reference =
        |(name, ty): &(&str, &str)| (name.to_string(), json!({ "type": { "$ref": format!("#/$defs/{ty}") } }));
    let (properties, required) =
        (Value::from_iter(fields.iter().map(reference)), Value::from_iter(fields.iter().map(|it| it.0)));
    json!({ "kind": "Struct", "reflectTypes": ["Component"], "properties": properties, "required": required })
}

fn types() -> Value {
    json!({
        "game::Health": component(&[("points", "f32"), ("armour", "u8")]),
        "game::Guard": component(&[("post", "bevy_ecs::entity::Entity"), ("tint", "bevy_color::color::Color")]),
        "game::Brain": component(&[("model", "game::Network")]),
    })
}

fn game_with(setup: Setup) -> Studio {
    Studio::with(setup).restart(|sandbox| _ = sandbox.write(&format!("p/{TYPES}"), types().to_string()))
}

fn game() -> Studio {
    game_with(Setup::only(&["transform", "render", "assets", "prefab", "lua", "play", "gltf", "bevy"]))
}

fn run_game_with(studio: &Studio, types: &Value) {
    studio.write(TYPES, types.to_string());
    studio.editor.editor.plugins.load(&studio.path(TYPES)).unwrap();
}

#[test]
fn a_changed_struct_migrates_the_scene_and_its_history_and_a_type_that_goes_keeps_its_data() {
    let studio = game();
    studio.lua("scene.spawn('Orc'):add('Health', { points = 5, armour = 2 })");
    studio.lua("f('Orc'):set('Health', { points = 8 })");
    let mut changed = types();
    changed["game::Health"] = component(&[("life", "i32"), ("armour", "u8"), ("shield", "f32")]);
    changed["game::Health"]["properties"]["life"]["was"] = json!(["points"]);
    changed["game::Health"]["default"] = json!({ "shield": 0.5 });
    run_game_with(&studio, &changed);
    let health = "local own = f('Orc'):get('Health') return own.life, own.armour, own.shield";
    assert_eq!(studio.lua(health), "8\t2\t0.5");
    studio.undo();
    assert_eq!(studio.lua(health), "5\t2\t0.5");

    run_game_with(&studio, &json!({}));
    assert_eq!(studio.lua("editor.save() return f('Orc'):get('Health')"), "nil");
    studio.reopen(SCENE);
    run_game_with(&studio, &changed);
    assert_eq!(studio.lua(health), "5\t2\t0.5");
}

#[test]
fn a_default_in_another_form_than_its_field_is_fitted() {
    let studio = game();
    let mut types = json!({ "game::Door": component(&[("angle", "f32"), ("hinge", "glam::Quat"), ("weight", "f64")]) });
    types["game::Door"]["default"] = json!({ "weight": 3 });
    run_game_with(&studio, &types);
    assert_eq!(
        studio.lua("local door = scene.spawn('Door'):add('Door'):get('Door') return door.hinge.w, door.weight"),
        "1.0\t3.0"
    );
}

#[test]
fn a_broken_types_file_is_named_and_the_last_good_types_stay() {
    let studio = game();
    studio.write(TYPES, "{\n  \"game::Health\": <<<<<<<");
    let error = studio.editor.editor.plugins.load(&studio.path(TYPES)).unwrap_err().to_string();
    assert!(error.contains(TYPES) && error.contains("line 2"), "{error}");
    assert_eq!(studio.lua("scene.spawn('Orc'):add('Health', { armour = 2 }):get('Health').armour"), "2");
    assert_eq!(studio.lua("editor.run('bevy.left_out')['game::Brain']"), "model: game::Network is not in the file");
}

#[test]
fn the_inspector_edits_them_and_the_window_follows_the_types_file_from_when_it_appears() {
    let studio = Studio::with(Setup::default().watching()).windowed();
    studio.write(TYPES, types().to_string());
    studio.wait_until(|editor| {
        editor.lua("(pcall(function() editor.select(scene.spawn('Orc'):add('Health')) end))") == "true"
    });
    studio.settle();
    studio.type_into("Armour", "7");
    assert_eq!(studio.lua("editor.selection()[1]:get('Health').armour"), "7");
    studio.write(TYPES, types().to_string().replace("points", "vigour"));
    studio.wait_until(|editor| editor.sees("Vigour"));
    studio.lua("editor.show_panel('bevy.types')");
    studio.settle();
    assert!(studio.sees("model: game::Network is not in the file"));
}

#[test]
fn git_merges_their_fields_and_their_overrides() {
    let studio = game();
    studio.lua("editor.create_prefab(scene.spawn('Orc'):add('Health'), 'assets/orc.prefab.ron') scene.spawn('Elf'):add('Health')");
    studio.commit();
    for (branch, edit) in [("-b one", "points = 3"), ("-b other main", "armour = 4")] {
        studio.checkout(branch);
        studio.lua(&format!("for _, own in ipairs(scene.with('Health')) do own:set('Health', {{ {edit} }}) end"));
        studio.commit();
    }
    studio.git("merge one").ok();
    studio.reopen(SCENE);
    for name in ["Orc", "Elf"] {
        assert_eq!(
            studio.lua(&format!("f('{name}'):get('Health').points, f('{name}'):get('Health').armour")),
            "3.0\t4"
        );
    }
}

#[test]
fn a_save_exports_the_level_in_skeins_form_but_never_over_another_programs_file() {
    let studio = game();
    studio.lua("scene.spawn('Orc'):add('Health', { points = 3 }) editor.export(editor.project() .. '/plain.gltf') editor.save()");
    let file: Value = serde_json::from_str(&studio.file("plain.gltf")).unwrap();
    assert_eq!(file["nodes"][0]["extras"], json!({ "skein": [{ "game::Health": { "points": 3.0, "armour": 0 } }] }));
    assert!(
        String::from_utf8_lossy(&std::fs::read(studio.path("assets/levels/main.glb")).unwrap())
            .contains("game::Health")
    );

    assert_eq!(studio.steps(), ["Create Orc", "Add Health"]);

    studio.lua("editor.save(editor.project() .. '/scenes/old.scene.ron')");
    assert!(studio.path("assets/levels/old.glb").exists());
    studio.reopen(SCENE);
    studio.rename("scenes/old.scene.ron", "main.scene.ron");
    assert!(
        studio.sandbox.mortise(["bevy", "export", "p"]).failure().contains("would both be the level levels/main.glb")
    );
    studio.rename("main.scene.ron", "new.scene.ron");
    studio.sandbox.mortise(["bevy", "export", "p"]).ok();
    assert!(studio.path("assets/levels/new.glb").exists() && !studio.path("assets/levels/old.glb").exists());

    let foreign = format!("{:20}{}", "glTF", json!({ "asset": { "generator": "Blender" } }));
    studio.write("assets/levels/main.glb", &foreign);
    assert!(studio.sandbox.mortise(["bevy", "export", "p"]).failure().contains("main.glb is in the way"));
    studio.lua("f('Orc').name = 'Troll' editor.save()");
    assert!(studio.file(SCENE).contains("Troll") && studio.file("assets/levels/main.glb") == foreign);
}

#[test]
fn files_made_with_skein_import_from_extras_and_from_its_extension() {
    let studio = game();
    let red = json!({ "Hsla": { "hue": 0.0, "saturation": 1.0, "lightness": 0.5, "alpha": 1.0 } });
    let nodes = json!([
        { "name": "Orc", "extras": { "skein": [{ "game::Health": { "points": 0.10000000149011612, "armour": 1 } }, { "game::Unknown": {} }] } },
        { "name": "Elf", "extensions": { "BEVY_skein": { "components": [{ "game::Guard": { "tint": red } }] } } },
    ]);
    let file = json!({ "asset": { "version": "2.0" }, "extensionsUsed": ["BEVY_skein"], "scenes": [{ "nodes": [0, 1] }], "nodes": nodes });
    studio.write("assets/made.gltf", file.to_string());
    studio.refresh();
    studio.lua("scene.instantiate('assets/made.gltf')");
    assert_eq!(studio.lua("f('Orc'):get('Health').points, f('Elf'):get('Guard').tint == color(1, 0, 0)"), "0.1\ttrue");
    assert!(
        studio.problems().iter().any(|it| it.contains(r#""Orc": the component game::Unknown is left out"#)),
        "{:?}",
        studio.problems()
    );

    let mut more = types();
    more["game::Unknown"] = component(&[]);
    run_game_with(&studio, &more);
    assert_eq!(studio.lua("f('Orc'):has('Unknown')"), "true");
}

#[cfg(unix)]
#[test]
fn play_runs_the_game_of_a_trusted_project_on_the_open_scene_and_shows_its_output() {
    let with_command = |sandbox: &std::rc::Rc<Sandbox>| {
        let settings = r#"settings: {"bevy.Game": (command: ["sh", "game.sh"])}"#;
        sandbox.write("p/project.ron", sandbox.read("p/project.ron").replace("settings: {}", settings));
        sandbox.write(
            "p/game.sh",
            "echo $$ > pid; grep -c Unsaved assets/$MORTISE_LEVEL; echo '2026-01-01T12:00:00Z ERROR game: ouch' >&2; exec sleep 600",
        );
    };
    let studio = game().restart(with_command);
    studio.lua("scene.spawn('Unsaved') editor.run('play.toggle')");
    let said = |editor: &TestEditor| Vec::from_iter(editor.log().into_iter().map(|entry| entry.text));
    studio.wait_until(|editor| {
        said(editor).contains(&"1".into()) && editor.problems().iter().any(|it| it.contains("ouch"))
    });
    let is_running = || {
        Outcome::of(std::process::Command::new("sh").arg("-c").arg(format!("kill -0 {}", studio.file("pid")))).status
            == Some(0)
    };
    assert!(is_running());
    studio.lua("scene.spawn('Kept') editor.run('play.toggle')");
    assert!(!is_running() && studio.outline().contains("Kept"));

    let studio = studio.restart(|sandbox| std::fs::remove_file(sandbox.path("home/settings.ron")).unwrap());
    assert!(studio.lua("failure(editor.run, 'play.start')").contains("Trust Project"));
}

#[test]
fn a_game_that_exists_becomes_a_project_and_keeps_its_own_files() {
    let sandbox = Sandbox::default();
    assert!(sandbox.mortise(["bevy", "add", "old"]).failure().contains("old has no Cargo.toml"));
    for file in ["Cargo.toml", ".gitignore", "assets/hero.txt"] {
        sandbox.write(&format!("old/{file}"), "# mine\n");
    }
    sandbox.mortise(["bevy", "add", "old"]).ok();
    let ignored = sandbox.read("old/.gitignore");
    sandbox.mortise(["bevy", "add", "old"]).ok();
    assert!(ignored.starts_with("# mine\n") && ignored == sandbox.read("old/.gitignore"));
    assert_eq!(sandbox.read("old/Cargo.toml"), "# mine\n");
    assert!(
        !sandbox.read("old/.mortise-bevy/Cargo.toml").contains("[workspace]")
            && sandbox.path("old/.mortise-bevy/src/lib.rs").exists()
    );
    assert!(sandbox.mortise(["bevy", "export", "old"]).failure().contains("run its game once"));
    sandbox.write(&format!("old/{TYPES}"), types().to_string());
    assert_eq!(sandbox.mortise(["bevy", "export", "old"]).ok(), "levels/main.glb\n");
}
