//! A real window comes back as it was after a real plugin has crashed or hung.

#![cfg(target_os = "linux")]

use mortise_tests::*;
use std::os::unix::process::ExitStatusExt;

const FAULTY: &str = include_str!("../../fixtures/faulty.rs");
const QUESTION: &str = "^Mortise is waiting for a plugin$";
const PROGRESS: &str = "^Mortise is working$";

/// The scene, the selection and the history.
const STATE: &str = "local function names(entities)
      local found = {}
      for _, entity in ipairs(entities) do
        found[#found + 1] = entity.name .. (#entity.children > 0 and '(' .. names(entity.children) .. ')' or '')
      end
      return table.concat(found, ' ')
    end
    local history = editor.run('history.list')
    return names(scene.roots()) .. ' | ' .. names(editor.selection()) .. ' | ' .. history.applied .. ' of '
      .. table.concat(history.steps, ', ')";

fn open(faulty: &Fixture) -> RealWindow {
    let sandbox = Sandbox::default();
    sandbox.mortise(["new", "p"]).ok();
    RealWindow::open(sandbox, &["p", "--plugin", faulty.path().to_str().unwrap()])
}

/// Does something that ends the editor, waits until that is back, and returns what its Console says about it.
#[track_caller]
fn come_back(window: &RealWindow, crash: impl FnOnce()) -> String {
    let before = window.errors().len();
    crash();
    eventually(|| window.errors()[before..].contains("Mortise has restarted"));
    window.lua("");
    window.errors()[before..].into()
}

fn plugin_state(window: &RealWindow) -> String {
    window.lua("for _, it in ipairs(editor.run('plugins.list')) do if it.id == 'faulty' then return it.state end end")
}

#[test]
fn after_each_kind_of_crash_an_earlier_edit_can_be_undone_and_the_culprit_returns_when_it_is_rebuilt() {
    let faulty = Fixture::new("faulty", FAULTY);
    let window = open(&faulty);
    window.lua("scene.spawn('Bomb'):add('Fuse', { length = 3 }) editor.select(scene.spawn('Keep'))");
    for (keys, cause, function) in [
        ("F9", "a segmentation fault", "segfault"),
        ("F6", "an abort", "abort"),
        ("F11", "a stack overflow", "descend"),
    ] {
        window.lua("scene.spawn('Last') scene.spawn('Undone') editor.undo()");
        let before = window.lua(STATE);
        assert!(before.starts_with("Bomb Keep Last | Keep | 4 of"), "{before}");
        let said = come_back(&window, || window.press(keys));
        assert!(said.contains(&format!("plugin \"faulty\" crashed with {cause}")), "{said}");
        assert!(said.contains(&format!("{function}\n")) && said.contains("lib.rs:"), "{said}");
        assert_eq!((window.lua(STATE), plugin_state(&window)), (before, "stopped".into()));

        assert_eq!(window.lua("editor.redo() return scene.find('Undone').name"), "Undone");
        (0..2).for_each(|_| window.press("ctrl+z"));
        eventually(|| window.lua(STATE).starts_with("Bomb Keep |"));
        faulty.rebuild(&format!("{FAULTY} // after {keys}"));
        eventually(|| plugin_state(&window) == "running");
        assert_eq!(window.lua("editor.select(scene.find('Keep')) return scene.find('Bomb'):get('Fuse').length"), "3.0");
    }
    window.lua("for _ = 1, 3 do editor.undo() end");
    eventually(|| window.display.focus("^main - "));
}

#[test]
fn a_plugin_is_blamed_for_its_own_threads_and_for_a_broken_stack_or_heap() {
    let faulty = Fixture::new("faulty", FAULTY);
    let window = open(&faulty);
    for (command, cause) in [
        ("overflow_on_thread", "a stack overflow"),
        ("jump", "a segmentation fault"),
        ("jump_on_thread", "a segmentation fault"),
        ("free_twice", "an abort"),
    ] {
        window.lua(&format!("editor.run('plugins.reload', 'faulty') scene.spawn('{command}')"));
        let before = window.lua(STATE);
        // Meanwhile the editor is calling another plugin.
        let code = format!("editor.run('faulty.{command}') while true do end");
        let said = come_back(&window, || window.start_lua(&code));
        assert!(said.contains(&format!("plugin \"faulty\" crashed with {cause}")), "{command}: {said}");
        assert_eq!(window.lua(STATE), before);
    }
}

#[test]
fn tabs_prefabs_files_the_camera_and_the_layout_come_back_from_a_crash_in_play() {
    let faulty = Fixture::new("faulty", FAULTY);
    let window = open(&faulty);
    let large = vec![b'x'; 2 << 20];
    window.sandbox.write("p/assets/large.txt", &large);
    window.lua("scene.spawn('Saved') editor.save() editor.run('file.new')");
    window.lua(
        "local lamp = scene.spawn('Lamp') scene.spawn('Bulb', lamp):add('Light')
        editor.create_prefab(lamp, 'assets/lamp.prefab.ron')
        scene.find('Bulb'):set('Light', { intensity = 7 })
        scene.spawn('Bomb'):add('Fuse', { length = 3 })
        editor.run('assets.trash', 'assets/large.txt')
        editor.select(scene.find('Bulb'))
        editor.run('viewport.look', { 4, 5, 6 }, { 1, 0, 0 })",
    );
    let view = "local view = editor.run('viewport.view') return table.concat(view.rect.min, ' ') .. ' ' .. table.concat(view.rect.max, ' ') .. ' ' .. table.concat(view.eye, ' ')";
    eventually(|| !window.lua(view).starts_with("0.0 0.0 0.0 0.0"));
    let usual = window.lua(view);
    window.display.xdotool(&["mousemove", "700", "559", "mousedown", "1", "sleep", "0.3"]).ok();
    window.display.xdotool(&["mousemove", "700", "500", "sleep", "0.3", "mouseup", "1"]).ok();
    eventually(|| window.lua(view) != usual);
    let before = [window.lua(STATE), window.lua(view)];

    come_back(&window, || window.start_lua("editor.play() scene.spawn('Only in the game')"));
    eventually(|| !window.lua(view).starts_with("0.0 0.0 0.0 0.0"));
    assert_eq!([window.lua(STATE), window.lua(view)], before);
    assert_eq!(
        window.lua("editor.undo() editor.undo() editor.undo() return scene.find('Bulb'):get('Light').intensity"),
        "7.0"
    );
    assert_eq!(std::fs::read(window.sandbox.path("p/assets/large.txt")).unwrap(), large);
    assert_eq!(window.lua("editor.undo() return scene.find('Bulb'):get('Light').intensity"), "1.0");
    window.lua("editor.undo()");
    assert!(!window.sandbox.path("p/assets/lamp.prefab.ron").exists());

    window.lua("for _ = 1, 3 do editor.undo() end editor.run('file.close')");
    eventually(|| window.display.focus("^main - "));
    assert_eq!(window.lua("editor.undo() return #scene.roots()"), "0");
    eventually(|| window.display.focus("^main \\* - "));
}

#[test]
fn what_the_crashed_command_did_to_a_file_is_taken_back() {
    let faulty = Fixture::new("faulty", FAULTY);
    let window = open(&faulty);
    window.sandbox.write("p/assets/notes.txt", "mine");
    come_back(&window, || window.start_lua("editor.run('faulty.overwrite_and_abort', 'p/assets/notes.txt')"));
    assert_eq!(window.sandbox.read("p/assets/notes.txt"), "mine");
}

#[test]
fn crashes_in_a_row_end_with_a_message_and_lose_nothing() {
    // Each crashes as soon as it sees the entity.
    let source = r#"#[status] fn look(editor: &mut Editor) { if editor.scene().find("Cursed").is_some() { std::process::abort() } }"#;
    let (sandbox, plugins) = (Sandbox::default(), ["a", "b", "c", "d"].map(|id| Fixture::new(id, source)));
    let paths = plugins.each_ref().map(|plugin| format!("--plugin={}", plugin.path().display()));
    sandbox.mortise(["new", "p"]).ok();
    let mut window = RealWindow::open(sandbox, &["p", &paths[0], &paths[1], &paths[2], &paths[3]]);
    window.sandbox.write("request.lua", "scene.spawn('Cursed')");
    eventually(|| {
        // A key that reached the next window would show that the user is still at work.
        window.press("F12");
        std::thread::sleep(std::time::Duration::from_secs(1));
        !window.sandbox.path("request.lua").exists()
    });
    eventually(|| window.process.0.try_wait().unwrap().is_some());
    assert_eq!(window.process.0.wait().unwrap().code(), Some(1));
    assert!(
        window.errors().contains("crashed 3 times in a row, and has not started again. The last time, plugin \"c\"")
    );
    eventually(|| window.display.focus("^Mortise has stopped$"));
    window.sandbox.mortise(["recover", "p/scenes/main.scene.ron", "-o", "found.scene.ron"]).ok();
    assert!(window.sandbox.read("found.scene.ron").contains("Cursed"));
    window.sandbox.mortise(["recover", "p/scenes/main.scene.ron", "-o", "again.scene.ron"]).failure();
}

/// Clicks a button of a small window, at this distance from its left.
fn click_in(window: &RealWindow, title: &str, x: &str) {
    eventually(|| window.display.focus(title));
    eventually(|| {
        let click = ["search", "--name", title, "mousemove", "--window", "%1", x, "125", "sleep", "0.2", "click", "1"];
        window.display.xdotool(&click).status != Some(0)
    });
}

#[test]
fn long_work_can_be_cancelled_and_a_hang_can_be_stopped() {
    let faulty = Fixture::new("faulty", FAULTY);
    let window = open(&faulty);
    window.lua("scene.spawn('Keep') editor.run('faulty.toil')");
    assert!(!window.errors().contains("\"faulty\" may be hanging"));
    eventually(|| !window.display.focus(PROGRESS));

    window.start_lua("editor.transaction('', function() scene.spawn('Lost') while true do pcall(scene.roots) end end)");
    click_in(&window, PROGRESS, "410");
    let before = window.lua(STATE);
    assert!(
        before.starts_with("Keep |") && window.errors().contains("taken.lua:1: you stopped the script"),
        "{before}"
    );
    eventually(|| !window.display.focus(PROGRESS));
    window.start_lua("editor.run('faulty.flood')");
    click_in(&window, PROGRESS, "410");
    assert_eq!(window.lua(STATE), before);
    assert!(!window.errors().contains("restarted"));

    let said = come_back(&window, || {
        window.start_lua("editor.run('faulty.hang')");
        click_in(&window, QUESTION, "290");
    });
    assert!(
        said.contains("plugin \"faulty\" was stopped because it did not return") && said.contains("hang\n"),
        "{said}"
    );
    assert_eq!((window.lua(STATE), plugin_state(&window)), (before, "stopped".into()));
}

#[test]
fn work_that_ignores_a_cancel_can_be_stopped_by_force() {
    let faulty = Fixture::new("faulty", FAULTY);
    let window = open(&faulty);
    let said = come_back(&window, || {
        window.start_lua("scene.spawn('Keep') editor.run('faulty.drudge')");
        click_in(&window, PROGRESS, "410");
        click_in(&window, QUESTION, "290");
    });
    assert!(said.contains("plugin \"faulty\" was stopped") && window.lua(STATE).starts_with("Keep |"), "{said}");
}

#[test]
fn the_window_comes_back_after_losing_its_graphics_device() {
    let driver = Fixture::compile("flaky", include_str!("../../fixtures/flaky_driver.rs")).unwrap();
    let manifest = serde_json::json!({
        "file_format_version": "1.0.0",
        "ICD": { "library_path": driver, "api_version": "1.3.0" },
    });
    let sandbox = Sandbox::default();
    let manifest = sandbox.write("driver.json", manifest.to_string());
    sandbox.mortise(["new", "p"]).ok();
    let environment = [("VK_ICD_FILENAMES", manifest.to_str().unwrap()), ("WGPU_BACKEND", "vulkan")];
    let window = RealWindow::open_with(sandbox, &["p"], &environment);
    window.lua("editor.select(scene.spawn('Keep'))");
    let before = window.lua(STATE);
    let said = come_back(&window, || {
        window.sandbox.write("lose", "");
        window.press("w");
    });
    assert!(said.contains("Mortise lost its graphics device") && said.contains("No plugin was to blame"), "{said}");
    assert_eq!(window.lua(STATE), before);
}

#[test]
fn a_model_that_was_imported_into_an_unsaved_scene_is_still_copied_in_at_the_next_save() {
    let (sandbox, faulty) = (Sandbox::default(), Fixture::new("faulty", FAULTY));
    sandbox.write("far/rock.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    sandbox.write("loose/a.scene.ron", "(format: 1, entities: [])");
    let window = RealWindow::open(sandbox, &["loose/a.scene.ron", "--plugin", faulty.path().to_str().unwrap()]);
    window.lua("editor.run('file.new')");
    window.lua("editor.import('far/rock.obj')");
    window.lua("");
    come_back(&window, || window.press("F6"));
    window.lua("editor.save('out/b.scene.ron')");
    assert!(window.sandbox.mortise(["info", "out/b.scene.ron", "--json"]).ok().contains("\"triangles\":1"));
}

#[test]
fn a_command_with_no_window_ends_with_an_error_that_names_the_plugin() {
    let (sandbox, faulty) = (Sandbox::default(), Fixture::new("faulty", FAULTY));
    sandbox.write("go.lua", "editor.run('faulty.overflow')");
    let ended = sandbox.command(["run", "go.lua", "--plugin", faulty.path().to_str().unwrap()]).output().unwrap();
    let said = String::from_utf8_lossy(&ended.stderr);
    assert!(
        ended.status.signal().is_some() && said.starts_with("error: plugin \"faulty\" crashed with a stack overflow"),
        "{said}"
    );
}
