//! What a small game needs: more scenes, values that last, actions, and buttons on the screen.

use crate::studio::{SCENE, Studio};
use mortise_tests::*;

/// The start scene has `First`, whose script logs its life, and `scenes/second.scene.ron` has a prefab with `Second`.
fn two_scenes() -> Studio {
    let studio = Studio::with(Setup::default());
    studio.write(
        "scripts/life.lua",
        "local function note(what) return function(self) game.set('life', (game.get('life') or '') .. self.entity.name .. what) end end
        return { awake = note(' awakes, '), destroy = note(' ends, ') }",
    );
    studio.refresh();
    studio.lua(
        "local root = scene.spawn('Root') scene.spawn('Second', root):add('Script', { script = 'scripts/life.lua' })
        editor.create_prefab(root, 'assets/root.prefab.ron') editor.save(editor.project() .. '/scenes/second.scene.ron')",
    );
    studio.reopen(SCENE);
    studio.lua("scene.spawn('First'):add('Script', { script = 'scripts/life.lua' })");
    studio
}

#[test]
fn a_game_changes_scene_when_the_update_ends_and_stop_brings_back_the_edited_one() {
    let studio = two_scenes();
    let (text, steps, files) = (studio.text(), studio.steps(), studio.files());
    studio.lua("editor.play() game.set('bag', { keys = 2, 'x' == 'y' or nil }) scene.load('scenes/second.scene.ron') assert(f('First')) editor.step()");
    assert_eq!(studio.outline(), "Root(Second)");
    let kept = studio.lua("game.get('life'), game.get('bag').keys, game.scene()");
    assert_eq!(kept, "First awakes, First ends, Second awakes, \t2\tscenes/second.scene.ron");
    for id in ["play", "lua", "prefab"] {
        studio.run("plugins.reload", (id.to_owned(),));
    }
    assert_eq!(studio.lua("editor.step() return game.get('bag').keys"), "2");
    assert_eq!(studio.files(), files);
    studio.lua("game.quit()");
    assert_eq!((studio.text(), studio.steps(), studio.problems()), (text, steps, vec![]));
    assert_eq!(studio.lua("editor.play() return game.get('bag'), game.scene()"), "nil\tscenes/main.scene.ron");
}

#[test]
fn a_game_that_loads_its_own_scene_again_gets_the_unsaved_edits() {
    let studio = two_scenes();
    studio.lua("editor.play() f('First').name = 'Played' scene.load(game.scene()) editor.step()");
    assert_eq!(studio.outline(), "First");
}

#[test]
fn saving_in_a_later_scene_writes_the_edited_one() {
    let studio = two_scenes();
    let (text, second) = (studio.text(), studio.file("scenes/second.scene.ron"));
    studio.lua("editor.play() scene.load('scenes/second.scene.ron') editor.step() editor.save()");
    assert_eq!([studio.file(SCENE), studio.file("scenes/second.scene.ron")], [text, second]);
}

#[test]
fn a_scene_that_cannot_be_loaded_is_an_error_that_names_it() {
    let studio = two_scenes();
    studio.sandbox.write("outside.scene.ron", "(format: 1)");
    studio.write("scenes/bad.scene.ron", "(format: 1,\n entities: [oops");
    assert!(studio.lua("failure(scene.load, 'scenes/second.scene.ron')").contains("not playing"));
    studio.lua("editor.play()");
    for path in ["scenes/gone.scene.ron", "../outside.scene.ron", "scripts/life.lua"] {
        assert!(studio.lua(&format!("failure(scene.load, '{path}')")).contains(&format!("{path:?} is not a scene")));
    }
    assert!(studio.lua("scene.load('scenes/bad.scene.ron') return failure(editor.step)").contains("bad.scene.ron:2"));
    assert_eq!(studio.outline(), "First");
}

#[test]
fn progress_outlasts_the_program_and_stays_out_of_the_project() {
    let studio = two_scenes();
    studio.save();
    let (files, steps) = (studio.files(), studio.steps());
    studio.lua(r#"editor.play() game.save('slot', { name = 'a "b"\n', at = { 1, 2.5 }, open = true }) game.save('old', 1) game.save('old', nil) editor.stop()"#);
    assert_eq!((studio.files(), studio.steps()), (files, steps));
    let studio = studio.restart(|_| {});
    let loaded = studio
        .lua("editor.play() local slot = game.load('slot') return slot.name, slot.at[2], slot.open, game.load('old')");
    assert_eq!(loaded, "a \"b\"\n\t2.5\ttrue\tnil");
}

#[test]
fn an_action_is_any_of_its_keys_and_a_stick_pushes_it_partly() {
    let pad = Fixture::new(
        "pad",
        r#"#[extension(mortise_sdk::play::services::INPUT_SOURCE)]
        fn read() -> std::collections::BTreeMap<String, f32> { [("LeftStickLeft".into(), 0.25), ("PadY".into(), 1.0)].into() }"#,
    );
    let studio = Studio::with(Setup::default().plugin(pad.path()));
    let state = |keys: &str| {
        studio.lua(&format!(
            "{keys} editor.step() return input.down('jump'), input.pressed('jump'), input.released('jump')"
        ))
    };
    assert_eq!(state("editor.play() input.press('Space')"), "true\ttrue\tfalse");
    assert_eq!(state("input.press('PadA')"), "true\tfalse\tfalse");
    assert_eq!(state("input.release('Space')"), "true\tfalse\tfalse");
    assert_eq!(state("input.release('PadA')"), "false\tfalse\ttrue");
    assert_eq!(studio.lua("input.axis('left', 'right'), input.down('left'), input.down('PadY')"), "-0.25\tfalse\ttrue");
    assert!(studio.lua("failure(input.down, 'jmup')").contains("the actions are down, jump"));

    let studio = studio.restart(|sandbox| {
        let settings = r#"settings: {"play.Bindings": (actions: {"fire": ["PadY", "Sapce"]})}"#;
        sandbox.write("p/project.ron", format!(r#"(format: 1, start_scene: "{SCENE}", {settings})"#));
    });
    assert_eq!(studio.lua("editor.play() editor.step() return input.pressed('fire')"), "true");
    assert!(studio.check().contains(r#"the action "fire": there is no key "Sapce""#));
}

#[test]
fn a_button_is_clicked_by_the_pointer_or_its_key_and_only_while_it_is_shown() {
    let studio = Studio::with(Setup::default());
    studio.write(
        "scripts/count.lua",
        "return { click = function() game.set('clicks', (game.get('clicks') or 0) + 1) end }",
    );
    studio.refresh();
    studio.lua(
        "scene.spawn('Camera'):add('Camera') button = editor.run('buttons.create_button')
        button:add('Script', { script = 'scripts/count.lua' }):set('Button', { key = 'use' }) editor.play()
        function click(from, to)
          input.move_pointer(from) input.press('MouseLeft') editor.step()
          input.move_pointer(to or from) input.release('MouseLeft') editor.step() return game.get('clicks')
        end",
    );
    let color = || studio.lua("button:get('SpriteRenderer').color");
    let plain = color();
    assert_eq!(studio.lua("click({ 0.57, 0.52 })"), "1");
    assert_ne!(color(), plain);
    assert_eq!(studio.lua("click({ 0.1, 0.5 }, { 0.5, 0.5 }), click({ 0.5, 0.5 }, { 0.6, 0.5 })"), "1\t1");
    assert_eq!(color(), plain);
    assert_eq!(studio.lua("input.press('E') editor.step() return game.get('clicks')"), "2");
    assert_eq!(studio.lua("button.active = false return click({ 0.5, 0.5 })"), "2");
}

#[test]
fn the_start_scene_is_set_from_the_menu() {
    let studio = two_scenes().windowed();
    studio.reopen("scenes/second.scene.ron");
    studio.run("project.set_start_scene", ());
    assert!(studio.file("project.ron").contains(r#"start_scene: "scenes/second.scene.ron""#));
    studio.write("where.lua", "print(game.scene())");
    assert_eq!(
        studio.sandbox.mortise(["play", "p", "--frames", "0", "--script", "p/where.lua"]).ok(),
        "scenes/second.scene.ron\n"
    );
}

#[test]
fn progress_loses_what_was_taken_out_and_an_unreadable_file_is_set_aside() {
    let studio = two_scenes();
    studio.lua("editor.play() game.save('bag', { sword = true, key = true }) game.save('bag', { sword = true })");
    assert_eq!(studio.lua("game.load('bag').sword, game.load('bag').key"), "true\tnil");
    let find = |name: &str| {
        mortise_files::disk::files_below(&studio.sandbox.path("home")).into_iter().find(|it| it.ends_with(name))
    };
    std::fs::write(find("progress.ron").unwrap(), "(format: 1, values: {").unwrap();
    assert_eq!(studio.lua("local old = game.load('bag') game.save('bag', 2) return old, game.load('bag')"), "nil\t2");
    assert!(find("progress-unreadable-1.ron").is_some() && studio.problems()[0].contains("progress.ron:1:"));
}

#[test]
fn keeping_changes_takes_only_what_makes_sense_in_the_edited_scene() {
    let studio = Studio::with(Setup::default());
    studio.lua_plugin("aim", "plugin.component('Aim', { at = property.entity(), range = 1 })").unwrap();
    studio.lua(
        "local function keep(component) editor.run('play.keep_changes', component, { box }) end
        local cart = scene.spawn('Cart') cart.position = vec3(10, 0, 0)
        box = scene.spawn('Box'):add('RigidBody'):add('Aim', { at = cart })
        editor.save() editor.save(editor.project() .. '/scenes/copy.scene.ron') editor.open(editor.project() .. '/scenes/main.scene.ron')
        editor.play() editor.step(1)
        box:set('RigidBody', { mass = 7 }):set('Aim', { at = scene.spawn('Shot'), range = 5 }):set_parent(cart)
        box.position = vec3(2, 0, 0)
        keep('RigidBody') keep('Aim') keep('Transform')
        scene.load('scenes/copy.scene.ron') editor.step()
        assert(failure(keep, 'Aim'):find('has gone on to scenes/copy.scene.ron'))
        editor.stop()",
    );
    let kept = "box:get('RigidBody').mass, box:get('RigidBody').velocity.y, box:get('Aim').range, box:get('Aim').at.name, box.position.x";
    assert_eq!(studio.lua(kept), "7.0\t0.0\t5.0\tCart\t12.0");
}

#[test]
fn a_scene_that_was_moved_is_still_loaded_by_its_old_path_and_undo_leaves_no_trace() {
    let studio = two_scenes();
    studio.save();
    let files = studio.files();
    studio.lua("editor.run('assets.move', 'scenes/second.scene.ron', 'scenes/cave.scene.ron')");
    assert!(studio.undo());
    studio.refresh();
    crate::studio::assert_same_files(&studio.files(), &files, "after undo");
    assert!(studio.redo());
    let loaded = "editor.play() scene.load('scenes/second.scene.ron') editor.step() local at = game.scene() editor.stop() return at";
    studio.run("assets.create", ("scenes".to_owned(), "second.scene.ron".to_owned()));
    assert_eq!(studio.lua(loaded), "scenes/second.scene.ron");
    assert!(studio.undo());
    assert_eq!(studio.lua(loaded), "scenes/cave.scene.ron");
    studio.lua("editor.run('assets.move', 'scenes', 'levels')");
    studio.write(
        "scripts/life.lua",
        "return { update = function() print(game.scene()) scene.load('scenes/sec' .. 'ond' .. '.scene.ron') end }",
    );
    let studio = studio.hand_over(|_| {});
    let program = studio.sandbox.mortise(["build", "p", "-o", "out"]).ok();
    let mut game = std::process::Command::new(program.trim());
    let printed = Outcome::of(game.args(["--frames", "2"]).env("MORTISE_HOME", studio.sandbox.path("home"))).ok();
    assert_eq!(printed, "levels/main.scene.ron\nlevels/cave.scene.ron\n");
}

#[test]
fn a_colour_that_was_kept_is_still_a_colour() {
    let studio = Studio::with(Setup::default());
    studio.lua(
        "editor.play() game.save('skin', { tint = color(1, 0.5, 0) }) tint = game.load('skin').tint tint.b = 0.25",
    );
    assert_eq!(
        studio.lua("tint.g, tint.a, tint == color(1, 0.5, 0.25), color(1, 1, 1) * tint"),
        "0.5\t1.0\ttrue\tcolor(1, 0.5, 0.25, 1)"
    );
}
