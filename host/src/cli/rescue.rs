//! `mortise merge` and `mortise recover`, which keep work from being lost. Neither needs a plugin.

use super::arguments::Options;
use super::output;
use crate::editor::Editor;
use crate::editor::jobs::Job;
use crate::editor::log::{INFO, Log};
use crate::files::home::Home;
use crate::files::scene_writer::{self, Form};
use crate::files::stamp::Stamp;
use crate::files::{self, file_name};
use crate::journal::crashes::{self, Work};
use crate::merge::{self, CONFLICTS};
use mortise_value::{Result, bail};
use std::path::{Path, PathBuf};

pub fn merge(options: &Options, sides: [PathBuf; 3], out: Option<PathBuf>) -> Result<()> {
    // In no project, since git runs this while the project's own plugins are half merged.
    let editor = Editor::new(Home::find()?, &options.selection(false), Log::new(INFO))?;
    editor.check_named_plugins()?;
    let (types, out) = (editor.documents.borrow().types.clone(), out.unwrap_or_else(|| sides[1].clone()));
    let job = Job::start("Merging".into(), &editor.log, move |progress| {
        let merged = merge::merge(sides.each_ref().map(PathBuf::as_path), &types)?;
        files::replace(&out, |file| scene_writer::stream(&merged.document, Form::Saved, file, progress))?;
        Ok(merged.conflicts)
    });
    let conflicts = job.wait()?;
    conflicts.iter().try_for_each(|conflict| output(format_args!("conflict: {conflict}")))?;
    let count = match conflicts.len() {
        0 => return Ok(()),
        1 => "there is 1 conflict".into(),
        count => format!("there are {count} conflicts"),
    };
    bail!("{count}: open the merged scene, and settle what each {CONFLICTS} component holds")
}

pub fn recover(path: &Path, out: &Path) -> Result<()> {
    let wanted = files::resolved(path);
    let is_wanted = |work: &Work| {
        let about = &work.about;
        let names = if about.scene.is_some() { [&about.scene, &None] } else { [&about.script, &about.project] };
        names.into_iter().flatten().any(|name| files::resolved(name) == wanted)
    };
    let mut all = crashes::unsaved_work(&Home::find()?.recovery()).into_iter().filter(is_wanted);
    while let Some(work) = all.next() {
        let own = work.clone();
        let text =
            Job::start(format!("Recovering {}", file_name(path)), &Log::new(INFO), move |progress| own.text(progress));
        let text = text.wait()?;
        // The editor may have ended just after it saved.
        if work.about.scene.as_ref().is_some_and(|scene| files::read_text(scene).is_ok_and(|saved| saved == text)) {
            work.discard()?;
            continue;
        }
        if work.about.scene.as_deref().and_then(Stamp::of).is_some_and(|now| Some(now) != work.about.stamp) {
            if files::resolved(out) == wanted {
                bail!("{} has changed since these edits were made: recover them into another file", path.display());
            }
            eprintln!("warning: {} has changed since these edits were made, and they lack that change", path.display());
        }
        files::write(out, text)?;
        if all.next().is_some() {
            eprintln!("an earlier crash also left edits: run this again, with another output, to get those");
        }
        return work.discard();
    }
    bail!("no crash has left unsaved edits to {}", path.display())
}
