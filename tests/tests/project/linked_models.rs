//! Placed models follow their files, and have import settings.

use crate::studio::*;
use mortise_tests::{boxes, built_in};

const HUT: &str = "assets/hut.obj";

/// Exports a hut whose parts are boxes, each at its own x.
fn export(studio: &Studio, parts: &[(&str, f32)]) {
    studio.write(
        HUT,
        boxes(&Vec::from_iter(parts.iter().map(|(name, x)| (*name, [*x, 0.0, 0.0], [x + 1.0, 2.0 + x, 1.0])))),
    );
}

fn placed() -> Studio {
    let studio = Studio::new();
    export(&studio, &[("Wall", 0.0), ("Door", 1.0)]);
    studio.lua("hut = scene.instantiate('assets/hut.obj') f 'Door':add('Light', { intensity = 7 }) scene.spawn('Bell', f 'Door')");
    studio.save();
    studio
}

#[test]
fn an_instance_follows_new_exports_and_keeps_its_overrides() {
    let mut studio = placed();
    assert!(!studio.file(SCENE).contains("MeshRenderer"), "the parts are not saved");
    for (parts, outline) in [
        (&[("Roof", 2.0), ("Door", 1.0), ("Wall", 0.0)][..], "hut(Roof Door(Bell) Wall)"),
        (&[("Roof", 2.0), ("Gate", 1.0)], "hut(Roof Gate(Bell))"),
        (&[("Wall", 0.0), ("Gate", 1.0)], "hut(Wall Gate(Bell))"),
    ] {
        export(&studio, parts);
        studio.refresh();
        let lit = "scene.with('Light')[1].children[1].name, scene.with('Light')[1]:get('Light').intensity";
        assert_eq!((studio.outline().as_str(), studio.lua(lit).as_str()), (outline, "Bell\t7.0"));
        studio.save();
        studio = studio.hand_over(|_| {});
        assert_eq!((studio.outline().as_str(), studio.lua(lit).as_str()), (outline, "Bell\t7.0"));
        assert_eq!(studio.check(), "");
    }
}

#[test]
fn a_part_that_goes_and_returns_has_its_overrides_again() {
    let studio = placed();
    export(&studio, &[("Wall", 0.0)]);
    studio.refresh();
    assert!(studio.outline().contains("Bell") && !studio.outline().contains("Door"));
    studio.save();
    let studio = studio.restart(|_| {});
    export(&studio, &[("Wall", 0.0), ("Door", 1.0)]);
    studio.refresh();
    assert_eq!(studio.lua("glow 'Door'"), "7.0");
}

#[test]
fn a_missing_or_broken_model_and_a_missing_plugin_lose_nothing() {
    let studio = placed();
    let (saved, model) = (studio.file(SCENE), studio.file(HUT));
    let studio = studio.restart(|sandbox| _ = sandbox.write("p/assets/hut.obj", "f 1 2 3"));
    studio.save();
    assert!(studio.file(SCENE) == saved && studio.check().contains("hut.obj"));
    studio.write(HUT, model);
    studio.refresh();
    assert_eq!(studio.outline(), "hut(Wall Door(Bell))");
    for plugin in ["obj", "assets", "prefab"] {
        studio.run("plugins.enable", (plugin.to_owned(), false));
        studio.reopen(SCENE);
        studio.save();
        assert_eq!(studio.file(SCENE), saved, "without {plugin}");
        studio.run("plugins.enable", (plugin.to_owned(), true));
        studio.editor.editor.plugins.load(&built_in(plugin)).unwrap();
        studio.refresh();
        assert_eq!(studio.outline(), "hut(Wall Door(Bell))", "{plugin}: {:?}", studio.problems());
        assert_eq!(studio.lua("glow 'Door'"), "7.0");
    }
}

#[test]
fn instances_work_with_undo_prefabs_play_and_a_moved_file() {
    let studio = placed();
    studio.lua("editor.create_prefab(hut, 'assets/home.prefab.ron') scene.instantiate('assets/home.prefab.ron').name = 'Second'");
    studio.lua("editor.run('assets.move', 'assets/hut.obj', 'assets/shed.obj')");
    studio.write("assets/shed.obj", studio.file("assets/shed.obj") + &boxes(&[("Roof", [0.0; 3], [9.0; 3])]));
    studio.refresh();
    assert_eq!(studio.outline(), "hut(Wall Door(Bell) Roof) Second(Wall Door(Bell) Roof)");
    studio.lua("editor.play() scene.instantiate('assets/shed.obj') editor.step()");
    assert!(studio.outline().ends_with("shed(Wall Door Roof)"));
    studio.lua("editor.stop() f 'Roof':destroy() editor.undo()");
    assert_eq!((studio.outline().matches("Roof").count(), studio.problems()), (2, vec![]));
    assert!(
        studio
            .lua("failure(editor.run, 'prefab.apply', scene.instantiate('assets/shed.obj'))")
            .contains("create a variant")
    );
}

#[test]
fn two_people_override_different_parts_of_one_instance() {
    let studio = placed();
    studio.commit();
    studio.checkout("-b theirs");
    studio.lua("f 'Wall'.position = vec3(0, 5, 0)");
    studio.commit();
    studio.checkout("main");
    studio.lua("f 'Door':set('Light', { intensity = 9 })");
    export(&studio, &[("Wall", 0.0), ("Door", 1.0), ("Roof", 2.0)]);
    studio.refresh();
    studio.commit();
    studio.git("merge theirs").ok();
    studio.refresh();
    studio.reopen(SCENE);
    assert_eq!(studio.lua("f 'Wall'.position.y, glow 'Door', f 'Roof'.name"), "5.0\t9.0\tRoof");
}

#[test]
fn import_settings_apply_to_many_files_as_one_step_and_leave_plain_copies_alone() {
    let studio = placed();
    studio.write("assets/post.obj", boxes(&[("Post", [0.0; 3], [10.0, 10.0, 300.0])]));
    studio.lua(
        "plain = editor.import(editor.project() .. '/assets/post.obj') post = scene.instantiate('assets/post.obj')",
    );
    let top = |name: &str| studio.lua(&format!("('%.2f'):format({name}:bounds().max.y)"));
    studio.lua("editor.run('assets.set_import_settings', { 'assets/post.obj', 'assets/hut.obj' }, { scale = 0.01, up_axis = 'Z' })");
    assert_eq!(["post", "hut", "plain"].map(top), ["3.00", "0.01", "10.00"]);
    assert_eq!(studio.lua("glow 'Door', post.scale"), "7.0\tvec3(1, 1, 1)");
    studio.lua("editor.run('assets.move', 'assets/post.obj', 'assets/pole.obj')");
    assert!(studio.file("assets/pole.obj.import.ron").contains("scale: 0.01") && top("post") == "3.00");
    studio.lua("editor.undo() editor.undo()");
    assert_eq!(["post", "hut"].map(top), ["10.00", "3.00"]);

    studio.write("assets/post.obj.import.ron", "(format: 1, scale: \"big\")");
    assert!(studio.lua("failure(scene.instantiate, 'assets/post.obj')").contains("post.obj.import.ron:1:"));
    studio.save();
    assert!(studio.check().contains("post.obj.import.ron:1:"));
}

#[test]
fn the_inspector_edits_the_settings_of_all_selected_models() {
    let studio = Studio::with(mortise_tests::Setup::default().without(&["viewport"])).windowed();
    ["a", "b"].into_iter().for_each(|name| studio.write(&format!("assets/{name}.obj"), TRIANGLE));
    studio.refresh();
    studio.click("a.obj");
    studio.press("Ctrl+A");
    studio.type_into("Scale", "2");
    assert!(["a", "b"].iter().all(|name| studio.file(&format!("assets/{name}.obj.import.ron")).contains("scale: 2")));
    assert_eq!(studio.steps().len(), 1);
}
