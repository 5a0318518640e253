//! How long a real window takes to come back after a plugin has crashed. It needs Xvfb and xdotool.

use crate::lab::{Lab, median, output, time};
use crate::plugins;
use crate::report::{self, Target};
use mortise_value::{Result, bail, failure};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const EDITS: &str = "for number = 1, 100 do scene.spawn('Edit ' .. number) end";

/// A process that is killed when this is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Gives the keyboard to a window with such a title, as soon as there is one. A window gets its title in its first frame.
fn await_window(display: &str, title: &str) -> Result<()> {
    let (mut search, started) = (Command::new("xdotool"), Instant::now());
    search.args(["search", "--onlyvisible", "--name", title, "windowfocus"]).env("DISPLAY", display);
    while output(&mut search).is_err() {
        if started.elapsed() > Duration::from_secs(60) {
            bail!("no window has the title {title:?}");
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}

/// The time of an ordinary start, and that from a crash to the next window.
fn start_and_crash(lab: &Lab, display: &str, scene: &str, library: &Path) -> Result<[f64; 2]> {
    let _ = std::fs::remove_dir_all(lab.path("../home/recovery"));
    let mut command = lab.command([scene, "--script", "../edits.lua", "--plugin"])?;
    let mut editor = Running(command.arg(library).env("DISPLAY", display).stderr(Stdio::piped()).spawn()?);
    let start = time(|| await_window(display, " - Mortise$"))?;
    await_window(display, "\\* - .*Mortise$")?;
    // A user pauses between edits, and the journal catches up meanwhile.
    std::thread::sleep(Duration::from_secs(2));
    let mut errors = BufReader::new(editor.0.stderr.take().ok_or_else(|| failure!("it has no pipe"))?).lines();
    let back = time(|| {
        output(Command::new("xdotool").args(["key", "F9"]).env("DISPLAY", display))?;
        errors.find(|line| line.as_ref().is_ok_and(|line| line.contains("has restarted")));
        await_window(display, "\\* - .*Mortise$")
    })?;
    Ok([start, back])
}

pub fn comeback(lab: &Lab) -> Result<()> {
    plugins::write_source(lab, "speed: f32", 0)?;
    let library = plugins::build(lab, "dev")?;
    std::fs::write(lab.path("../edits.lua"), EDITS)?;
    lab.mortise(["new", "../crashing", "--demo"])?;
    let mut xvfb = Command::new("Xvfb");
    let mut server = Running(xvfb.args(["-noreset", "-displayfd", "1"]).stdout(Stdio::piped()).spawn()?);
    let number = server.0.stdout.take().and_then(|printed| BufReader::new(printed).lines().next()?.ok());
    let display = format!(":{}", number.ok_or_else(|| failure!("Xvfb did not start"))?);
    for (name, scene) in [("the demo", "../crashing".into()), ("100,000 entities", lab.scene(100_000)?)] {
        let runs = (0..5).map(|_| start_and_crash(lab, &display, &scene, &library)).collect::<Result<Vec<_>>>()?;
        let [start, back] = [0, 1].map(|column| median(runs.iter().map(|run| Ok(run[column]))));
        let figure = format!("From a crash to editing again, with {name}");
        report::timed(&figure, back?, Some(("an ordinary start", start?)), Target { must: 2.0, aim: 1.2 });
    }
    Ok(())
}
