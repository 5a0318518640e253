//! The real window, on a virtual display, with real key presses.

#![cfg(target_os = "linux")]

use mortise_tests::*;

#[test]
fn the_window_opens_runs_a_script_saves_and_quits_on_both_back_ends() {
    let display = Display::start();
    for backend in ["vulkan", "gl"] {
        let sandbox = Sandbox::default();
        sandbox.write("start.lua", "scene.spawn('From the script')");
        let mut editor = sandbox.command(["--script", "start.lua"]);
        let mut editor = Running(editor.env("DISPLAY", &display.name).env("WGPU_BACKEND", backend).spawn().unwrap());
        eventually(|| display.focus("^main \\* - .* - Mortise$"));
        display.xdotool(&["key", "ctrl+s"]).ok();
        eventually(|| display.focus("^main - .* - Mortise$"));
        assert!(sandbox.read("home/demo/scenes/main.scene.ron").contains("From the script"));
        display.xdotool(&["key", "ctrl+q"]).ok();
        eventually(|| editor.0.try_wait().unwrap().is_some());
        assert!(editor.0.wait().unwrap().success(), "{backend}");
    }
}

#[test]
fn opengl_3_3_is_enough() {
    let sandbox = Sandbox::default();
    sandbox.write("one.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    let mut render = sandbox.command(["render", "one.obj", "-o", "out.png", "--size", "16x16"]);
    render.envs([("WGPU_BACKEND", "gl"), ("MESA_GL_VERSION_OVERRIDE", "3.3"), ("MESA_GLSL_VERSION_OVERRIDE", "330")]);
    Outcome::of(&mut render).ok();
    assert_eq!(image::open(sandbox.path("out.png")).unwrap().width(), 16);
}

#[test]
fn a_panel_in_its_own_window_takes_keys_and_is_there_at_the_next_start() {
    let sandbox = Sandbox::default();
    sandbox.mortise(["new", "p"]).ok();
    write_kit(&sandbox, "p/assets");
    let mut window = RealWindow::open(sandbox, &["p"]);
    window.lua("editor.select(scene.instantiate('assets/wall.obj')) editor.run('window.detach', 'Scene')");
    eventually(|| window.display.focus("^Scene \\("));
    window.display.xdotool(&["key", "t", "ctrl+s"]).ok();
    eventually(|| window.sandbox.read("p/scenes/main.scene.ron").contains("-90.0"));

    window.press("ctrl+q");
    eventually(|| window.process.0.try_wait().unwrap().is_some());
    let mut again = window.sandbox.command(["p"]);
    let _again = Running(again.env("DISPLAY", &window.display.name).spawn().unwrap());
    eventually(|| window.display.focus("^Scene \\("));
}
