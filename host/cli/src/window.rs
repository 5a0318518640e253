//! `mortise` with no command, which opens the window.

use crate::arguments::Options;
use crate::editors::run_script;
use crate::setup::start_editor_on;
use mortise_core::log::{INFO, Log};
use mortise_core::{Editor, jobs};
use mortise_files::home::Home;
use mortise_value::Result;
use mortise_window::native;
use std::path::PathBuf;

/// Opens the window. `developed` is a plugin crate to build and follow.
pub fn open(
    options: &Options,
    path: Option<PathBuf>,
    script: Option<PathBuf>,
    developed: Option<PathBuf>,
) -> Result<()> {
    native::check_display()?;
    native::run(|gpu| {
        let editor = start_editor_on(gpu, Home::find()?, options.plugins(true), Log::new(INFO))?;
        // What the user named must open. The last project may have gone bad since, and must not lock them out.
        let (named, mut slow) = (path.is_some(), None);
        let opened = options.locate(&editor, path).and_then(|scene| {
            let job = editor.tabs.start_reading(&scene);
            let read = job.poll(jobs::QUIET);
            slow = read.is_none().then_some(job);
            read.map_or(Ok(()), |read| read.map(|opened| editor.tabs.show(opened)))
        });
        match opened {
            Err(error) if named => return Err(error),
            opened => editor.log.report(opened.and_then(|()| editor.projects.note_recent())),
        }
        developed.map_or(Ok(()), |folder| editor.builds.develop(&folder, false))?;
        editor.builds.check_named_plugins()?;
        if script.is_some() {
            editor.log.report(editor.plugins.release("lua"));
        }
        let start = move |editor: &Editor| {
            editor.log.report(script.map_or(Ok(()), |script| run_script(editor, &script, Vec::new())))
        };
        Ok(native::Beginning { editor, slow, start: Box::new(start) })
    })
}
