//! The real window, on a virtual display, with real key presses.

#![cfg(target_os = "linux")]

use mortise_tests::*;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[track_caller]
fn eventually(mut done: impl FnMut() -> bool) {
    let patience = Instant::now() + Duration::from_secs(180);
    while !done() {
        assert!(Instant::now() < patience, "it never happened");
        std::thread::sleep(Duration::from_millis(100));
    }
}

#[test]
fn the_window_opens_runs_a_script_saves_and_quits_on_both_back_ends() {
    let mut xvfb = Command::new("Xvfb");
    // Without -noreset, the server turns clients away each time that its last one has left.
    let mut xvfb = Running(
        xvfb.args(["-noreset", "-displayfd", "1", "-screen", "0", "1440x860x24"])
            .stdout(Stdio::piped())
            .spawn()
            .expect("Xvfb is installed"),
    );
    let display = format!(":{}", BufReader::new(xvfb.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
    let xdotool = |arguments: &[&str]| Outcome::of(Command::new("xdotool").args(arguments).env("DISPLAY", &display));

    for backend in ["vulkan", "gl"] {
        let sandbox = Sandbox::default();
        sandbox.write("start.lua", "scene.spawn('From the script')");
        let mut editor = sandbox.command(["--script", "start.lua"]);
        let mut editor = Running(editor.env("DISPLAY", &display).env("WGPU_BACKEND", backend).spawn().unwrap());
        let titled = |title: &str| xdotool(&["search", "--name", title, "windowfocus", "--sync"]).status == Some(0);
        eventually(|| titled("^main \\* - .* - Mortise$"));
        xdotool(&["key", "ctrl+s"]).ok();
        eventually(|| titled("^main - .* - Mortise$"));
        assert!(sandbox.read("home/demo/scenes/main.scene.ron").contains("From the script"));
        xdotool(&["key", "ctrl+q"]).ok();
        eventually(|| editor.0.try_wait().unwrap().is_some());
        assert!(editor.0.wait().unwrap().success(), "{backend}");
    }
}
