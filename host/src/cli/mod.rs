//! The command line. Results go to standard output, and everything else to standard error.

mod arguments;
mod check;
mod help;
mod plugin;
mod rescue;
mod scenes;

use crate::editor::log::{INFO, Log};
use crate::editor::{Editor, jobs};
use crate::files::home::Home;
use crate::files::project::{self, Project};
use crate::plugins::Selection;
use crate::window::native;
use arguments::{Arguments, Command, Options, PluginCommand};
use clap::Parser;
use mortise_value::records::point;
use mortise_value::{Result, Value, bail};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;

pub fn main() -> ExitCode {
    let Arguments { command, path, script, options } = Arguments::parse();
    let _ = std::env::current_exe().map(|own| crate::plugins::probe::COMMAND.set(own));
    let draws_off_screen = matches!(
        command,
        Some(Command::Render { .. } | Command::Screenshot { .. } | Command::Plugin(PluginCommand::Test(_)))
    );
    if draws_off_screen {
        // SAFETY: no other thread has been started.
        unsafe { crate::platform::prepare_to_draw_off_screen() };
    }
    let outcome = match command {
        None => window(&options, path, script, None),
        Some(Command::New { folder, demo }) => scenes::new(&options, &folder, demo),
        Some(Command::Run { script, arguments }) => scenes::run(&options, &script, arguments),
        Some(Command::Info { file, json }) => scenes::info(&options, &file, json),
        Some(Command::Convert { input, output }) => scenes::convert(&options, &input, &output),
        Some(Command::Render { file, picture }) => scenes::render(&options, &file, &picture),
        Some(Command::Screenshot { path, picture, script }) => scenes::screenshot(&options, path, &picture, script),
        Some(Command::Check { path }) => check::run(&options, &path),
        Some(Command::Merge { base, ours, theirs, output }) => rescue::merge(&options, [base, ours, theirs], output),
        Some(Command::Recover { scene, output }) => rescue::recover(&scene, &output),
        Some(Command::Completions { shell }) => output(arguments::completions(shell).trim_end()),
        Some(Command::Plugin(command)) => plugin::run(&options, command),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Writes a line of the result. A reader that has seen enough, such as `head`, is no failure.
fn output(line: impl std::fmt::Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{line}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

impl Options {
    fn selection(&self, watch: bool) -> Selection {
        Selection { libraries: self.plugin.clone(), without: self.without.clone(), trust: self.trust, watch }
    }

    /// An editor in the project that was named, or else in the one around `file`.
    fn editor(&self, file: Option<&Path>) -> Result<Rc<Editor>> {
        let editor = Editor::new(Home::find()?, &self.selection(false), Log::new(INFO))?;
        self.enter_project(&editor, file)?;
        editor.check_named_plugins().map(|()| editor)
    }

    fn enter_project(&self, editor: &Editor, file: Option<&Path>) -> Result<()> {
        self.project.clone().or_else(|| Project::around(file?)).map_or(Ok(()), |folder| editor.enter_project(&folder))
    }

    /// An editor whose scenes are nobody's work, and so need no journal.
    fn viewer(&self, file: Option<&Path>) -> Result<Rc<Editor>> {
        self.editor(file).inspect(|editor| editor.journal.switch_off())
    }

    fn open(&self, editor: &Editor, path: Option<PathBuf>) -> Result<()> {
        editor.open(&self.locate(editor, path)?)
    }

    /// Enters the project, and gives the scene or its start scene. With no path: the last project, or a copy of the demo.
    fn locate(&self, editor: &Editor, path: Option<PathBuf>) -> Result<PathBuf> {
        let demo = || {
            let demo = editor.home.demo();
            if demo.join(project::FILE).exists() { Ok(demo) } else { editor.create_project(&demo, true).map(|()| demo) }
        };
        let path = path
            .or_else(|| self.project.clone())
            .or_else(|| editor.recent_projects().into_iter().next())
            .map_or_else(demo, Ok)?;
        let folder = Project::named_by(&path);
        let scene =
            folder.as_deref().map_or(Ok(path), |folder| Project::open(folder).map(|project| project.start_scene()))?;
        self.enter_project(editor, Some(folder.as_deref().unwrap_or(&scene)))?;
        Ok(scene)
    }
}

/// Runs a command that a built-in plugin provides.
fn provided<R: mortise_value::Data>(
    editor: &Editor,
    plugin: &str,
    command: &str,
    arguments: impl mortise_value::Data,
) -> Result<R> {
    if !editor.provides(point::COMMAND, command) {
        bail!("this needs the plugin {plugin:?}, which is not loaded");
    }
    editor.run(command, arguments)
}

fn run_script(editor: &Editor, script: &Path, arguments: Vec<String>) -> Result<()> {
    provided::<Value>(editor, "lua", "lua.run", (script.to_string_lossy().into_owned(), arguments)).map(drop)
}

/// Opens the window. `developed` is a plugin crate to build and follow.
fn window(options: &Options, path: Option<PathBuf>, script: Option<PathBuf>, developed: Option<PathBuf>) -> Result<()> {
    native::check_display()?;
    native::run(|adapter| {
        let editor = Editor::new(Home::find()?, &options.selection(true), Log::new(INFO))?;
        editor.gpu.adopt(adapter);
        // What the user named must open. The last project may have gone bad since, and must not lock them out.
        let (named, mut slow) = (path.is_some(), None);
        let opened = options.locate(&editor, path).and_then(|scene| {
            let job = editor.start_reading(&scene);
            let read = job.poll(jobs::QUIET);
            slow = read.is_none().then_some(job);
            read.map_or(Ok(()), |read| read.map(|opened| editor.show(opened)))
        });
        match opened {
            Err(error) if named => return Err(error),
            opened => editor.report(opened.and_then(|()| editor.note_recent_project())),
        }
        developed.map_or(Ok(()), |folder| editor.develop(&folder, false))?;
        editor.check_named_plugins()?;
        if script.is_some() {
            editor.report(editor.release_plugin("lua"));
        }
        let start = move |editor: &Editor| {
            editor.report(script.map_or(Ok(()), |script| run_script(editor, &script, Vec::new())))
        };
        Ok(native::Beginning { editor, slow, start: Box::new(start) })
    })
}
