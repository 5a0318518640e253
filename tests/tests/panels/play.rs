//! Play, Pause, Step and Stop: the copy, Keep Changes, and the Game panel's input.

use crate::assert_no_problems;
use egui::{Event, Key, Modifiers, PointerButton};
use mortise_tests::*;

pub const GAME: &[&str] = &["transform", "lua", "play", "assets", "project"];

/// An editor in a new project that has these files in `scripts`.
pub fn project(setup: Setup, scripts: &[(&str, &str)]) -> TestEditor {
    let editor = setup.headless();
    editor.editor.projects.create(&editor.sandbox.path("p"), false).unwrap();
    scripts.iter().for_each(|(name, source)| save(&editor, name, source));
    editor.editor.projects.open(&editor.sandbox.path("p"), None).unwrap();
    editor.lua(
        "function scripted(name, file) return scene.spawn(name):add('Script', { script = 'scripts/' .. file }) end",
    );
    editor
}

pub fn save(editor: &TestEditor, name: &str, source: &str) {
    editor.sandbox.write(&format!("p/scripts/{name}"), source);
}

/// Runs Lua, and gives what scripts and fixtures have said meanwhile.
#[track_caller]
pub fn said(editor: &TestEditor, code: &str) -> String {
    let before = editor.log().len();
    editor.lua(code);
    let entries = editor.log().into_iter().skip(before);
    let said = entries.filter(|entry| entry.level == 3 && !entry.text.starts_with("reloaded"));
    said.map(|entry| entry.text.replace('\t', " ")).collect::<Vec<_>>().join(", ")
}

#[test]
fn nothing_done_while_playing_survives_stop_or_reaches_a_saved_file() {
    let mover = "return { update = function(self) self.entity.name = 'Moved'; scene.spawn('Spawned') end }";
    let editor = project(Setup::only(GAME), &[("mover.lua", mover)]);
    editor
        .lua("A, B = scripted('A', 'mover.lua'), scene.spawn('B'); scene.spawn('C'); editor.undo(); editor.select(B)");
    let state = || (editor.text(), editor.selection(), editor.editor.history.list(), editor.is_modified());
    let before = state();

    editor.lua(
        "editor.play(); editor.step(0.1); assert(A.name == 'Moved'); B:destroy(); editor.select(A); editor.undo()",
    );
    assert_eq!(editor.outline(), "Moved Spawned");
    editor.lua("editor.stop()");
    assert!(state() == before);

    editor.lua("editor.play(); editor.step(0.1); editor.save(); editor.stop()");
    assert_eq!(editor.sandbox.read("p/scenes/main.scene.ron"), before.0);
    assert!(editor.redo() && editor.outline() == "A B C");
    assert_no_problems(&editor);
}

#[test]
fn only_steps_move_time_and_a_bad_one_is_refused() {
    let editor = project(Setup::only(GAME), &[]);
    editor.lua(
        "assert(select(2, pcall(editor.step, 1)):find('not playing')); editor.stop(); editor.pause()
         editor.play(); editor.play(); editor.step(1 / 3); editor.step(0)
         for _, bad in ipairs({ -1, 0 / 0, math.huge, 'soon' }) do assert(not pcall(editor.step, bad)) end
         assert(time.elapsed == 1 / 3 and time.frame == 2)
         editor.stop(); editor.play(); assert(time.elapsed == 0)",
    );
}

#[test]
fn opening_another_scene_ends_the_game_and_its_hooks_cannot_reach_that_one() {
    let editor =
        project(Setup::only(GAME), &[("a.lua", "return { destroy = function() pcall(scene.spawn, 'X') end }")]);
    editor.lua("scripted('A', 'a.lua'); editor.save(); editor.play()");
    editor.run("document.open", (editor.sandbox.path("p/scenes/main.scene.ron").to_str().unwrap().to_owned(),));
    editor.lua("assert(not pcall(editor.step, 1)); editor.play(); editor.step(1); editor.stop()");
    assert!(editor.outline() == "A" && !editor.is_modified());
}

#[test]
fn the_toolbar_and_the_shortcuts_play_pause_step_and_stop() {
    let editor = Setup::only(&["transform", "lua", "play", "render", "game_panel", "viewport"]).window();
    for [play, pause, step, stop] in [["Play", "Pause", "Step", "Stop"], ["F5", "F7", "F10", "F8"]] {
        let act = |name: &str| if name.starts_with('F') { editor.press(name) } else { editor.click(name) };
        act(play);
        assert!(editor.sees("Playing") && editor.sees_part("no primary camera"));
        act(pause);
        assert!(editor.sees("Paused") && editor.lua("time.frame") == "0");
        act(step);
        assert_eq!(editor.lua("time.elapsed == 1 / 60"), "true");
        act(stop);
        assert!(!editor.sees("Paused") && !editor.sees_part("no primary camera"));
    }
    assert_no_problems(&editor);
}

#[test]
fn with_a_user_at_the_window_time_runs_also_while_a_button_is_held() {
    let editor = Setup::only(&["transform", "lua", "play"]).watching().window();
    let frames = || editor.lua("time.frame").parse::<u32>().unwrap();
    editor.press("Ctrl+P");
    let running = frames();
    editor.hold(egui::pos2(600.0, 400.0), egui::pos2(620.0, 400.0), PointerButton::Primary);
    let held = frames();
    editor.settle();
    assert!(running > 0 && frames() > held);
    editor.release(egui::pos2(620.0, 400.0), PointerButton::Primary);
    editor.click("Pause");
    let paused = frames();
    editor.settle();
    assert_eq!(frames(), paused);
}

#[test]
fn keep_changes_carries_one_component_back_as_one_step() {
    let editor = Setup::only(&["transform", "lua", "play", "render", "inspector"]).window();
    editor.lua("A = scene.spawn('A'):add('Light'); editor.select(A)");
    editor.click("Transform menu");
    assert!(!editor.sees("Keep Changes"));
    editor.press("Escape");
    let steps = editor.steps().len();

    editor.click("Play");
    editor.type_into("Position X", "4");
    editor.lua("A:set('Transform', { scale = { 2, 2, 2 } }):set('Light', { intensity = 9 })");
    editor.menu(&["Transform menu", "Keep Changes"]);
    editor.lua(
        "assert(select(2, pcall(editor.run, 'play.keep_changes', 'Transform', { scene.spawn('N') })):find('spawned'))",
    );
    editor.click("Stop");
    let values = "A:get('Transform').position.x, A:get('Transform').scale.y, A:get('Light').intensity";
    assert_eq!(editor.lua(values), "4.0\t2.0\t1.0");
    assert_eq!(editor.steps()[steps..], ["Keep Transform Changes"]);
    assert!(editor.undo() && editor.lua(values) == "0.0\t1.0\t1.0");
}

#[test]
fn the_game_panel_takes_keys_and_the_mouse_only_while_it_has_the_focus() {
    let editor = Setup::only(&["transform", "lua", "play", "render", "game_panel", "hierarchy", "editing"])
        .headless()
        .with_window([720, 520]);
    let key =
        |pressed| Event::Key { key: Key::W, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
    let step = |query: &str| editor.lua(&format!("editor.step(0.1) return {query}"));
    let w = "input.down('W'), input.pressed('W'), input.released('W')";
    editor.lua("scene.spawn('Eye'):add('Camera')");
    editor.click("Play");
    editor.send([key(true)]);
    assert_eq!([step(w), step(w)], ["true\ttrue\tfalse", "true\tfalse\tfalse"]);

    editor.click("Eye");
    assert_eq!(step(w), "false\tfalse\ttrue", "a key is let go with the focus");
    editor.send([key(false)]);
    editor.press("W");
    assert_eq!(step(w), "false\tfalse\tfalse");

    let view = editor.rect("Game view");
    editor.click_with(view.lerp_inside([0.25, 0.25]), PointerButton::Primary, Modifiers::NONE);
    editor.press("W");
    assert_eq!(step(w), "false\ttrue\ttrue", "a tap between two updates counts");
    assert_eq!(editor.lua("input.pressed('MouseLeft'), input.pointer():distance({ 0.25, 0.75 }) < 0.01"), "true\ttrue");
}

#[test]
fn keep_changes_leaves_what_is_never_saved() {
    Setup::default().headless().lua(
        "local path = { scene.spawn('A'), scene.spawn('B') }
        local camera = scene.spawn('Camera'):add('Flight', { path = path, seconds = 2 })
        editor.play() editor.step(1) camera:set('Flight', { seconds = 3 })
        editor.run('play.keep_changes', 'Flight', { camera }) editor.stop()
        assert(camera:get('Flight').elapsed == 0 and camera:get('Flight').seconds == 3)",
    );
}

#[test]
fn a_game_whose_spawns_multiply_as_they_start_is_stopped() {
    let source = "return { start = function(self) for _ = 1, 320 do self.entity:duplicate() end end }";
    let editor = project(Setup::only(GAME), &[("split.lua", source)]);
    let outcome = editor.lua("scripted('A', 'split.lua') return select(2, pcall(editor.play))");
    assert!(outcome.contains("keeps spawning more"), "{outcome}");
    assert_eq!(editor.outline(), "A");
}

#[test]
fn properties_written_by_hand_get_their_declared_types() {
    let source = "return { properties = { speed = 4, lives = property.integer(3), next = property.asset('script') } }";
    let editor = project(Setup::default(), &[("a.lua", source)]);
    editor.lua(
        "A = scene.spawn('A'):add('Script', { script = 'scripts/a.lua', speed = 4, next = 'scripts/a.lua', extra = 1 })
        assert(not pcall(A.set, A, 'Script', { speed = 'fast' }) and not pcall(A.set, A, 'Script', { lives = 2.5 }))
        assert(not pcall(A.set_enabled, A, 'Script'))
        A:set('Script', A:get('Script'))",
    );
    let text = editor.text();
    assert!(text.contains(r#"properties: {"extra": 1, "next": Asset("#) && !text.contains("speed"), "{text}");
}
