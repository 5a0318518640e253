//! The real `mortise` program on a virtual display, worked with real key presses.

use crate::{Fixture, Outcome, Sandbox};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// A process that is killed when this is dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[track_caller]
pub fn eventually(mut done: impl FnMut() -> bool) {
    let patience = Instant::now() + Duration::from_secs(120);
    while !done() {
        assert!(Instant::now() < patience, "it never happened");
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub struct Display {
    pub name: String,
    _server: Running,
}

impl Display {
    pub fn start() -> Self {
        let mut xvfb = Command::new("Xvfb");
        // Without -noreset, the server turns clients away each time that its last one has left.
        xvfb.args(["-noreset", "-displayfd", "1", "-screen", "0", "1440x860x24"]).stdout(Stdio::piped());
        let mut server = Running(xvfb.spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { name: format!(":{number}"), _server: server }
    }

    pub fn xdotool(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(Command::new("xdotool").args(arguments).env("DISPLAY", &self.name))
    }

    /// Gives the keyboard to the window whose title matches a pattern, and returns whether there is one.
    pub fn focus(&self, title: &str) -> bool {
        self.xdotool(&["search", "--onlyvisible", "--name", title, "windowfocus"]).status == Some(0)
    }
}

/// F12 runs `request.lua` once.
const REMOTE: &str = r#"
    #[command("remote.run", shortcut = "F12", own_steps)]
    fn run(editor: &mut Editor) -> Result<()> {
        if std::fs::rename("request.lua", "taken.lua").is_err() { return Ok(()) }
        editor.run("lua.run", ("taken.lua".to_owned(),))
    }"#;

/// An editor with a real window, in which a test can also run Lua.
pub struct RealWindow {
    pub process: Running,
    pub display: Display,
    pub sandbox: Sandbox,
    _remote: Fixture,
}

impl RealWindow {
    pub fn open(sandbox: Sandbox, arguments: &[&str]) -> Self {
        Self::open_with(sandbox, arguments, &[])
    }

    pub fn open_with(sandbox: Sandbox, arguments: &[&str], environment: &[(&str, &str)]) -> Self {
        let (display, remote) = (Display::start(), Fixture::new("remote", REMOTE));
        let mut command = sandbox.command([arguments, &["--plugin", remote.path().to_str().unwrap()]].concat());
        command.envs(environment.iter().copied());
        command.env("DISPLAY", &display.name).stderr(std::fs::File::create(sandbox.path("errors")).unwrap());
        Self { process: Running(command.spawn().unwrap()), display, sandbox, _remote: remote }
    }

    /// What it has printed to standard error.
    pub fn errors(&self) -> String {
        self.sandbox.read("errors")
    }

    pub fn press(&self, keys: &str) {
        eventually(|| self.display.focus(" - Mortise$"));
        self.display.xdotool(&["key", keys]).ok();
    }

    /// Starts some Lua, and returns once the editor has begun to run it.
    #[track_caller]
    pub fn start_lua(&self, code: &str) {
        std::fs::rename(self.sandbox.write("draft.lua", code), self.sandbox.path("request.lua")).unwrap();
        eventually(|| {
            self.press("F12");
            !self.sandbox.path("request.lua").exists()
        });
    }

    /// Runs Lua, and returns its result or its error as text.
    #[track_caller]
    pub fn lua(&self, code: &str) -> String {
        let _ = std::fs::remove_file(self.sandbox.path("answer"));
        self.start_lua(&format!(
            "local _, answer = pcall(function() {code} end)
            local file = io.open('draft', 'w') file:write(tostring(answer)) file:close() os.rename('draft', 'answer')"
        ));
        eventually(|| self.sandbox.path("answer").exists());
        self.sandbox.read("answer")
    }
}

impl Drop for RealWindow {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the editor printed:\n{}", self.errors());
        }
    }
}
