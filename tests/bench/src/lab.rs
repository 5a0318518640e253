//! A scratch project, and ways to run the editor and its peers on it.

use mortise_core::Editor;
use mortise_core::log::{Log, WARNING};
use mortise_core::reloading::Options;
use mortise_editor::start_editor;
use mortise_files::home::Home;
use mortise_value::{Result, bail, failure};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::time::Instant;

/// Figures by name, in the order they were printed.
#[derive(Default)]
pub struct Figures(pub Vec<(String, f64)>);

impl Figures {
    /// Lines that each end in a number.
    fn parse(text: &str) -> Self {
        let figure = |line: &str| {
            line.rsplit_once(char::is_whitespace).and_then(|(name, number)| Some((name.into(), number.parse().ok()?)))
        };
        Self(text.lines().filter_map(figure).collect())
    }

    /// The median of those with this name.
    pub fn get(&self, name: &str) -> Result<f64> {
        median(self.0.iter().filter(|(found, _)| found == name).map(|(_, value)| Ok(*value)))
            .map_err(|error| error.within(name))
    }
}

pub fn median(values: impl Iterator<Item = Result<f64>>) -> Result<f64> {
    let mut values = values.collect::<Result<Vec<_>>>()?;
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().ok_or_else(|| failure!("it was not measured"))
}

pub fn time<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let started = Instant::now();
    work().map(|_| started.elapsed().as_secs_f64())
}

/// What a command that must succeed prints.
pub fn output(command: &mut Command) -> Result<String> {
    let ended = command.stdin(Stdio::null()).output()?;
    if !ended.status.success() {
        bail!("{command:?} failed:\n{}", String::from_utf8_lossy(&ended.stderr));
    }
    Ok(String::from_utf8(ended.stdout)?)
}

pub struct Lab {
    folder: tempfile::TempDir,
}

impl Lab {
    pub fn new() -> Result<Self> {
        let lab = Self { folder: tempfile::tempdir_in(Self::built("")?)? };
        std::fs::create_dir(lab.path(""))?;
        lab.mortise(["new", "."]).map(|_| lab)
    }

    /// A program that was built beside this one.
    pub fn built(name: &str) -> Result<PathBuf> {
        Ok(std::env::current_exe()?.parent().unwrap_or(Path::new("")).join(name))
    }

    /// A place in the project.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("project").join(name)
    }

    pub fn command<T: AsRef<OsStr>>(&self, arguments: impl IntoIterator<Item = T>) -> Result<Command> {
        let mut mortise = Command::new(Self::built("mortise")?);
        mortise.args(arguments).current_dir(self.path("")).env("MORTISE_HOME", self.folder.path().join("home"));
        Ok(mortise)
    }

    pub fn mortise<T: AsRef<OsStr>>(&self, arguments: impl IntoIterator<Item = T>) -> Result<String> {
        output(&mut self.command(arguments)?)
    }

    /// Runs one of the scripts in a new process, some times over.
    pub fn script(&self, name: &str, arguments: &[&str], times: usize) -> Result<Figures> {
        let script = format!("{}/scripts/{name}.lua", env!("CARGO_MANIFEST_DIR"));
        let run = |_| self.mortise([&["run", "--project", ".", &script], arguments].concat());
        Ok(Figures::parse(&(0..times).map(run).collect::<Result<String>>()?))
    }

    /// The file of the standard scene with this many entities.
    pub fn scene(&self, entities: usize) -> Result<String> {
        let file = self.path(&format!("scenes/{entities}.scene.ron")).to_string_lossy().into_owned();
        if !Path::new(&file).exists() {
            self.script("build", &[&entities.to_string(), &file], 1)?;
        }
        Ok(file)
    }

    /// An editor in this process, with every built-in plugin. With `watch` it acts as a window's does.
    pub fn editor(&self, has_window: bool) -> Result<Rc<Editor>> {
        let options = Options { has_window, ..Options::default() };
        let editor = start_editor(Home::at(&self.folder.path().join("home")), options, Log::new(WARNING))?;
        editor.projects.enter(&self.path("")).map(|()| editor)
    }

    /// A peer's version and its figures from three runs of one of its jobs, if it is installed.
    pub fn peer(&self, name: &str, job: &str, entities: usize) -> Result<Option<(String, Figures)>> {
        let program = if name == "godot" { "godot3" } else { name };
        let Ok(about) = Command::new(program).arg("--version").output() else {
            eprintln!("{program} is not installed, so its figures are left out");
            return Ok(None);
        };
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/measure");
        let runs = (0..3).map(|_| output(Command::new(script).args([&entities.to_string(), job])));
        let figures = Figures::parse(&runs.collect::<Result<String>>()?.replace(&format!("{name} "), ""));
        let about = String::from_utf8(about.stdout)?;
        let version = about.split_whitespace().find(|word| word.starts_with(|first: char| first.is_ascii_digit()));
        let version = version.unwrap_or_default().trim_end_matches(|last: char| !last.is_ascii_digit());
        Ok(Some((format!("{}{} {version}", name[..1].to_uppercase(), &name[1..]), figures)))
    }
}
