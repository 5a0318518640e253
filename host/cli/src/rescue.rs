//! `mortise merge` and `mortise recover`, which keep work from being lost. Neither needs a plugin.

use crate::arguments::Options;
use crate::output::output;
use crate::setup::start_editor;
use mortise_core::jobs::Job;
use mortise_core::log::{INFO, Log};
use mortise_files::disk::Stamp;
use mortise_files::disk::{self, file_name};
use mortise_files::format::scene_writer::{self, Form};
use mortise_files::home::Home;
use mortise_files::journal::crashes::{self, Work};
use mortise_files::merge::{self, CONFLICTS};
use mortise_value::{Result, bail};
use std::path::{Path, PathBuf};

pub fn merge(options: &Options, sides: [PathBuf; 3], out: Option<PathBuf>) -> Result<()> {
    // In no project, since git runs this while the project's own plugins are half merged.
    let editor = start_editor(Home::find()?, options.plugins(false), Log::new(INFO))?;
    editor.builds.check_named_plugins()?;
    let (types, out) = (editor.scenes.types(), out.unwrap_or_else(|| sides[1].clone()));
    let job = Job::start("Merging".into(), &editor.log, move |progress| {
        let merged = merge::merge(sides.each_ref().map(PathBuf::as_path), &types)?;
        disk::replace(&out, |file| scene_writer::stream(&merged.document, Form::Saved, file, progress))?;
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
    let wanted = disk::resolved(path);
    let is_wanted = |work: &Work| {
        let about = &work.about;
        let names = if about.scene.is_some() { [&about.scene, &None] } else { [&about.script, &about.project] };
        names.into_iter().flatten().any(|name| disk::resolved(name) == wanted)
    };
    let mut all = crashes::unsaved_work(&Home::find()?.recovery()).into_iter().filter(is_wanted);
    while let Some(work) = all.next() {
        let own = work.clone();
        let text =
            Job::start(format!("Recovering {}", file_name(path)), &Log::new(INFO), move |progress| own.text(progress));
        let text = text.wait()?;
        // The editor may have ended just after it saved.
        if work.about.scene.as_ref().is_some_and(|scene| disk::read_text(scene).is_ok_and(|saved| saved == text)) {
            work.discard()?;
            continue;
        }
        if work.about.scene.as_deref().and_then(Stamp::of).is_some_and(|now| Some(now) != work.about.stamp) {
            if disk::resolved(out) == wanted {
                bail!("{} has changed since these edits were made: recover them into another file", path.display());
            }
            eprintln!("warning: {} has changed since these edits were made, and they lack that change", path.display());
        }
        disk::write(out, text)?;
        if all.next().is_some() {
            eprintln!("an earlier crash also left edits: run this again, with another output, to get those");
        }
        return work.discard();
    }
    bail!("no crash has left unsaved edits to {}", path.display())
}
