//! Changes to files are undo steps, in order with edits to scenes.

use crate::studio::*;
use mortise_tests::*;

const GOLD: &str = "assets/gold.material.ron";

fn with_gold(setup: Setup) -> Studio {
    let studio = Studio::with(setup);
    studio.write(GOLD, "(format: 1, roughness: 0.4)");
    studio.refresh();
    studio
}

fn roughness(studio: &Studio) -> String {
    studio.lua("editor.asset('assets/gold.material.ron'):get().roughness")
}

#[test]
fn each_operation_on_files_is_one_named_step_that_undoes_to_the_same_bytes() {
    let studio = with_gold(headless());
    studio.sandbox.write("kit/hut.obj", format!("mtllib hut.mtl\nusemtl a\n{TRIANGLE}"));
    studio.sandbox.write("kit/hut.mtl", "newmtl a\nmap_Kd maps/a.png\n");
    studio.sandbox.write("kit/maps/a.png", png([9, 9, 9]));
    let import = format!("editor.import({:?})", studio.sandbox.path("kit/hut.obj"));
    let edits = [
        ("scene.spawn('Cup')", "Create Cup"),
        ("editor.asset('assets/gold.material.ron'):set { roughness = 0.9 }", "Edit gold.material.ron"),
        ("editor.run('assets.create', 'assets', 'looks')", "Create looks"),
        ("editor.run('assets.create', 'assets/looks', 'tin.material.ron')", "Create tin.material.ron"),
        (
            "editor.run('assets.move', 'assets/gold.material.ron', 'assets/looks/gold.material.ron')",
            "Move gold.material.ron",
        ),
        ("editor.run('assets.move', 'assets/looks', 'assets/paints')", "Rename to paints"),
        ("editor.run('assets.move', 'scenes/main.scene.ron', 'scenes/first.scene.ron')", "Rename to first.scene.ron"),
        (&import, "Add hut"),
        ("editor.create_prefab(f 'hut', 'assets/deep/er/hut.prefab.ron')", "Create Prefab"),
        ("f 'hut':add('Light')", "Add Light"),
        ("editor.run('prefab.apply', f 'hut')", "Apply to Prefab"),
        ("editor.run('prefab.unpack', f 'hut')", "Unpack Instance"),
        ("editor.run('assets.trash', 'assets/paints')", "Trash paints"),
        ("editor.run('assets.create', 'assets/paints', 'tin.material.ron')", "Create tin.material.ron"),
    ];
    let mut states = vec![(studio.files(), studio.text())];
    for (edit, _) in edits {
        studio.lua(edit);
        states.push((studio.files(), studio.text()));
    }
    assert_eq!(studio.steps(), edits.map(|(_, label)| label));
    let is_at = |step: usize| {
        assert_same_files(&studio.files(), &states[step].0, &format!("at step {step}"));
        assert_eq!(studio.text(), states[step].1);
    };
    for step in (0..edits.len()).rev() {
        assert!(studio.undo());
        is_at(step);
    }
    assert_eq!(
        studio.editor.editor.scenes.path(studio.editor.editor.scenes.active()).unwrap().file_name().unwrap(),
        "main.scene.ron"
    );
    studio.run("history.jump", (edits.len(),));
    is_at(edits.len());
    assert_eq!(studio.problems(), [""; 0]);
}

#[test]
fn a_step_of_files_alone_belongs_to_every_tab_and_modifies_no_scene() {
    let studio = with_gold(headless());
    let first = studio.editor.editor.scenes.active();
    studio.lua("scene.spawn('A') editor.save() editor.asset('assets/gold.material.ron'):set { roughness = 0.9 }");
    assert!(!studio.is_modified());
    studio.editor.editor.tabs.new_scene();
    studio.lua("scene.spawn('B')");
    assert_eq!(studio.steps(), ["Edit gold.material.ron", "Create B"]);
    assert!(studio.undo() && studio.undo() && !studio.undo());
    assert_eq!(roughness(&studio), "0.4");
    studio.editor.editor.tabs.activate(first);
    assert!(studio.redo());
    assert_eq!((roughness(&studio).as_str(), studio.outline().as_str()), ("0.9", "A"));

    // A new step of either kind ends the chance to redo the other.
    studio.lua("editor.undo() scene.spawn('C')");
    assert!(!studio.redo());
    studio.lua("editor.undo() editor.asset('assets/gold.material.ron'):set { metallic = 1 }");
    assert!(!studio.redo());
    studio.reopen(SCENE);
    assert!(studio.undo() && studio.file(GOLD) == "(format: 1, roughness: 0.4)");
}

#[test]
fn while_playing_undo_reaches_the_files_that_were_edited_in_play() {
    let studio = with_gold(headless());
    studio
        .lua("gold = editor.asset('assets/gold.material.ron'):set { roughness = 0.5 } scene.spawn('A') editor.play()");
    studio.lua("gold:set { roughness = 0.6 } scene.spawn('B') gold:set { roughness = 0.7 }");
    assert!(studio.undo() && studio.undo() && !studio.undo());
    assert_eq!((roughness(&studio).as_str(), studio.outline().as_str()), ("0.5", "A B"));
    studio.lua("editor.redo() editor.stop()");
    assert_eq!(studio.steps(), ["Edit gold.material.ron", "Create A", "Edit gold.material.ron"]);
}

#[test]
fn any_plugins_files_are_undone_and_its_failure_or_panic_takes_them_back() {
    let fixture = Fixture::new(
        "f",
        r#"#[command("f.work")] fn work(editor: &mut Editor, end: String) -> Result<()> {
            let assets = editor.project().unwrap().join("assets");
            editor.write_file(&assets.join("new/big.bin"), vec![7; 3 << 20])?;
            editor.write_file(&assets.join("new/big.bin"), vec![8; 2 << 20])?;
            editor.assets().update(&AssetRef::new("assets/gold.material.ron"), |gold: &mut mortise_sdk::spatial::Material| gold.unlit = true)?;
            editor.move_file(&assets.join("gold.material.ron"), &assets.join("new/gold.material.ron"))?;
            editor.outside_history(|| editor.write_file(&assets.join("../.cache"), end.clone().into_bytes()))?;
            match end.as_str() { "fail" => bail!("no"), "panic" => panic!("no"), _ => Ok(()) }
        }
        #[derive(State, Default)] struct Heard { changes: u32 }
        #[on_files_changed] fn hear(heard: &mut Heard, changes: Vec<mortise_sdk::records::FileChange>) {
            heard.changes += changes.iter().filter(|change| change.is_undo && change.before.ends_with("big.bin")).count() as u32;
        }
        #[command("f.heard")] fn heard(heard: &Heard) -> u32 { heard.changes }"#,
    );
    let studio = with_gold(headless().plugin(fixture.path()));
    let files = || {
        let mut files = studio.files();
        files.remove(".cache");
        files
    };
    let before = files();
    studio.lua("editor.run('f.work', 'well')");
    let after = files();
    studio.lua("editor.run('plugins.reload', 'f') editor.undo()");
    assert_same_files(&files(), &before, "after undo");
    assert_eq!((studio.file(".cache").as_str(), studio.lua("editor.run('f.heard')").as_str()), ("well", "1"));
    assert!(studio.redo() && files() == after && studio.undo());
    for end in ["fail", "panic"] {
        studio.lua(&format!("failure(editor.run, 'f.work', '{end}')"));
        assert_same_files(&files(), &before, end);
        assert_eq!((studio.steps().len(), roughness(&studio).as_str()), (0, "0.4"));
    }
}

#[test]
fn undo_leaves_a_file_that_has_changed_and_follows_one_that_has_moved() {
    let studio = with_gold(headless());
    studio.lua("scene.spawn('A') editor.asset('assets/gold.material.ron'):set { roughness = 0.9 }");
    studio.write(GOLD, "(format: 1, roughness: 0.1)");
    assert!(studio.undo() && studio.undo() && studio.redo() && studio.redo());
    assert_eq!(studio.problems(), ["assets/gold.material.ron has changed since that step, and is left as it is"]);
    assert_eq!(roughness(&studio), "0.1");

    studio.lua("lamp() f 'Bulb':set('Light', { intensity = 5 })");
    let before = studio.file("assets/lamp.prefab.ron");
    studio.lua("editor.run('prefab.apply', f 'Lamp')");
    studio.lua("editor.run('plugins.enable', 'prefab', false) editor.run('plugins.enable', 'prefab', true)");
    studio.rename("assets/lamp.prefab.ron", "assets/lights/torch.prefab.ron");
    studio.undo();
    assert_eq!(
        (studio.file("assets/lights/torch.prefab.ron"), studio.lua("glow 'Bulb'")),
        (before.clone(), "5.0".into())
    );

    // A rename in the editor is a step of its own, and so is undone first.
    studio.lua("editor.redo() editor.run('assets.move', 'assets/lights/torch.prefab.ron', 'assets/l.prefab.ron')");
    assert!(studio.undo() && studio.undo());
    assert_eq!((studio.file("assets/lights/torch.prefab.ron"), studio.problems().len()), (before, 1));
}

#[test]
fn a_file_that_cannot_be_written_stops_an_undo_a_move_or_an_import_whole() {
    let studio = with_gold(headless());
    let lock = |file: &str, locked: bool| {
        let mut permissions = studio.path(file).metadata().unwrap().permissions();
        permissions.set_readonly(locked);
        std::fs::set_permissions(studio.path(file), permissions).unwrap();
    };
    studio.lua(
        "editor.transaction('Both', function()
          editor.asset('assets/gold.material.ron'):set { roughness = 0.9 }
          editor.run('assets.create', 'assets', 'tin.material.ron') scene.spawn('A')
        end)",
    );
    let before = studio.files();
    lock(GOLD, true);
    assert!(studio.lua("failure(editor.undo)").contains("gold.material.ron could not be written: it is read-only"));
    lock(GOLD, false);
    lock("assets.ron", true);
    assert!(
        studio
            .lua("failure(editor.run, 'assets.move', 'assets/gold.material.ron', 'a.material.ron')")
            .contains("assets.ron")
    );
    lock("assets.ron", false);

    // The model is copied last, and finds a file where its folder should be.
    studio.sandbox.write("kit/models/hut.obj", format!("mtllib ../hut.mtl\nusemtl a\n{TRIANGLE}"));
    studio.sandbox.write("kit/hut.mtl", "newmtl a\n");
    studio.write("assets/hut/models", "");
    studio.lua(&format!("failure(editor.import, {:?})", studio.sandbox.path("kit/models/hut.obj")));
    std::fs::remove_file(studio.path("assets/hut/models")).unwrap();
    std::fs::remove_dir(studio.path("assets/hut")).unwrap();
    assert_same_files(&studio.files(), &before, "after the failures");
    assert_eq!((studio.steps(), studio.outline()), (vec!["Both".into()], "A".into()));
    assert!(studio.undo() && studio.outline().is_empty() && roughness(&studio) == "0.4");
}

#[test]
fn create_prefab_over_another_is_undone_and_an_export_is_no_step() {
    let studio = Studio::new();
    studio.lua("lamp() scene.spawn('Other')");
    let before = studio.files();
    studio.lua("editor.create_prefab(f 'Other', 'assets/lamp.prefab.ron')");
    studio.lua(&format!("editor.export({:?}) editor.undo()", studio.path("assets/out.glb")));
    assert_eq!(studio.file("assets/lamp.prefab.ron"), before["assets/lamp.prefab.ron"]);
    assert!(studio.outline() == "Lamp(Pole(Bulb)) Other" && studio.path("assets/out.glb").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_a_saved_scene_may_use_is_undone_into_the_trash() {
    let sandbox = Sandbox::default();
    sandbox.mortise(["new", "p"]).ok();
    sandbox.write(
        "p/script.lua",
        "editor.open('p/scenes/main.scene.ron') editor.create_prefab(scene.spawn('Unsaved'), 'a.prefab.ron') editor.undo()
        editor.create_prefab(scene.spawn('Saved'), 'b.prefab.ron') editor.save() editor.undo()",
    );
    Outcome::of(sandbox.command(["run", "p/script.lua"]).env("XDG_DATA_HOME", sandbox.path("data"))).ok();
    assert!(sandbox.read("data/Trash/files/b.prefab.ron").contains("Saved"));
    assert!(
        !["p/a.prefab.ron", "p/b.prefab.ron", "data/Trash/files/a.prefab.ron"]
            .iter()
            .any(|file| sandbox.path(file).exists())
    );
}

#[test]
fn a_drag_in_a_material_is_one_step_that_ctrl_z_and_escape_take_back() {
    let studio = with_gold(Setup::default().without(&["viewport"])).windowed();
    studio.lua("scene.spawn('Work')");
    studio.click("gold.material.ron");
    let start = studio.rect("Normal Scale").center();
    studio.drag(start, start + egui::vec2(60.0, 0.0));
    assert!(studio.file(GOLD).contains("normal_scale"));
    studio.type_into("Roughness", "0.95");
    assert_eq!(studio.steps(), ["Create Work", "Edit gold.material.ron", "Edit gold.material.ron"]);
    studio.press("Ctrl+Z");
    studio.press("Ctrl+Z");
    assert_eq!((studio.file(GOLD).as_str(), studio.outline().as_str()), ("(format: 1, roughness: 0.4)", "Work"));
    studio.click("Roughness");
    studio.type_text("0.25");
    studio.press("Escape");
    assert_eq!((studio.file(GOLD).as_str(), studio.steps().len()), ("(format: 1, roughness: 0.4)", 1));
}

#[test]
fn the_temporary_files_of_a_killed_editor_are_removed_and_no_others() {
    let studio = Studio::new().restart(|sandbox| {
        sandbox.write("p/scenes/.mortise-saving-a1B2c3", "(format");
        sandbox.write("p/scenes/.main.scene.ron.backup", "mine");
    });
    assert!(
        !studio.path("scenes/.mortise-saving-a1B2c3").exists() && studio.path("scenes/.main.scene.ron.backup").exists()
    );
}
