//! `mortise` with no command, which opens the window.

use crate::arguments::Options;
use crate::editors::run_script;
use crate::setup::start_editor_on;
use mortise_core::Editor;
use mortise_core::jobs::{self, Job};
use mortise_core::log::{INFO, Log};
use mortise_core::reloading::{self, PluginRoster};
use mortise_core::scenes::Opened;
use mortise_files::home::Home;
use mortise_value::Result;
use mortise_window::native;
use std::path::PathBuf;

/// Opens the window. `developed` is a plugin to build and follow.
pub fn open(
    options: &Options,
    path: Option<PathBuf>,
    script: Option<PathBuf>,
    developed: Option<PathBuf>,
) -> Result<()> {
    native::check_display()?;
    let home = Home::find()?;
    let (crashed, is_back) = (options.start.take_over(&home)?, options.start.ticket.is_some());
    native::run(crashed, |gpu, crashed| {
        let culprits = crashed.map(|crashed| PluginRoster::of(crashed).culprits).unwrap_or_default();
        let editor =
            start_editor_on(gpu, home, reloading::Options { culprits, ..options.plugins(true) }, Log::new(INFO))?;
        let has_tabs = crashed.is_some_and(|crashed| crashed.tabs().is_some());
        let slow = if has_tabs { None } else { open_first_scene(options, &editor, path)? };
        let failed = crashed.map(|crashed| editor.comeback.resume(crashed)).unwrap_or_default();
        developed.map_or(Ok(()), |folder| editor.builds.develop(&folder, false))?;
        // The script may be what crashed, and its edits until then are back anyway.
        let script = script.filter(|_| !has_tabs);
        if !is_back {
            editor.builds.check_named_plugins()?;
        }
        if script.is_some() {
            editor.log.report(editor.plugins.release("lua"));
        }
        let start = move |editor: &Editor| {
            editor.log.report(script.map_or(Ok(()), |script| run_script(editor, &script, Vec::new())))
        };
        Ok(native::Beginning { editor, slow, start: Box::new(start), failed })
    })
}

/// Opens the scene, or returns the job that is still reading it.
fn open_first_scene(options: &Options, editor: &Editor, path: Option<PathBuf>) -> Result<Option<Job<Opened>>> {
    let (named, mut slow) = (path.is_some(), None);
    let opened = options.locate(editor, path).and_then(|scene| {
        let job = editor.tabs.start_reading(&scene);
        let read = job.poll(jobs::QUIET);
        slow = read.is_none().then_some(job);
        read.map_or(Ok(()), |read| read.map(|opened| editor.tabs.show(opened)))
    });
    // What the user named must open. The last project may have gone bad since, and must not lock them out.
    match opened {
        Err(error) if named => return Err(error),
        opened => editor.log.report(opened.and_then(|()| editor.projects.note_recent())),
    }
    Ok(slow)
}
