//! Shows the progress of the imports that run on other threads, and takes in their results.

use crate::import_export::batches::ADVANCE;
use crate::import_export::importing::finish_import;
use crate::library::Library;
use crate::library::loading::named;
use mortise_sdk::assets::services::{IMPORTED, IMPORTED_TO_STORE};
use mortise_sdk::assets::{Imported, Importer};
use mortise_sdk::extensions::OrNone;
use mortise_sdk::prelude::*;
use mortise_sdk::{FileStamp, StateGuard};
use std::collections::BTreeSet;
use std::path::PathBuf;

#[service(IMPORTED)]
fn imported(editor: &mut Editor, ticket: u64, imported: OrNone<Imported>, error: String) -> Result<()> {
    let mut library = Library::of(editor)?;
    let job = library.jobs.iter().find(|job| job.ticket == ticket && job.file.is_none() && !job.is_in_batch);
    let files = job.zip(imported.0.as_ref()).into_iter().flat_map(|(job, model)| {
        BTreeSet::from_iter(model.dependencies.iter().map(PathBuf::from).chain([job.source.clone()]))
    });
    let large = library.large_outside_files(editor, files);
    if large.is_empty() {
        return finish(editor, library, ticket, imported, error);
    }
    library.mark_arriving(ticket);
    library.copy_early(editor, large, move |editor| finish(editor, Library::of(editor)?, ticket, imported, error));
    Ok(())
}

impl Library {
    /// Notes that a job's importer has finished, and that its result is on the way here.
    fn mark_arriving(&mut self, ticket: u64) {
        self.jobs.iter_mut().for_each(|job| job.is_arriving |= job.ticket == ticket);
    }
}

fn finish(
    editor: &mut Editor,
    mut library: StateGuard<Library>,
    ticket: u64,
    imported: OrNone<Imported>,
    error: String,
) -> Result<()> {
    let Some(job) = library.jobs.extract_if(.., |job| job.ticket == ticket).next() else { return Ok(()) };
    let outcome = imported.0.ok_or_else(|| named(&job.source.to_string_lossy(), &error));
    if job.is_in_batch {
        if let Some(batch) = library.batches.first_mut() {
            batch.read.insert(job.source, outcome);
        }
        return editor.run_later(ADVANCE);
    }
    finish_import(editor, &job.source, job.placements, || {
        let file = match job.file {
            Some(file) => library.take_in(editor, &file, &job.source, outcome).map(|()| file),
            None => library.adopt(editor, &job.source, outcome?, true),
        };
        if FileStamp::of(&job.source) != job.stamp {
            file.iter().for_each(|file| library.read_again_later(editor, file));
        }
        // Other plugins hear of the new entities, and ask for their assets.
        drop(library);
        file
    })
}

#[service(IMPORTED_TO_STORE)]
fn imported_to_store(editor: &mut Editor, ticket: u64, key: String) -> Result<()> {
    let result = editor.store().share(&key, "imported")?;
    editor.store().remove(&key)?;
    Library::of(editor)?.mark_arriving(ticket);
    editor.spawn_task(
        move |_| result.read(),
        move |editor, read| match read {
            Ok(read) => imported(editor, ticket, OrNone(Some(read)), String::new()),
            Err(error) => imported(editor, ticket, OrNone(None), error.to_string()),
        },
    );
    Ok(())
}

#[status]
fn progress(ui: &mut Ui, library: &mut Library) -> Result<()> {
    let editor = ui.editor();
    if library.batches.first().is_some_and(|batch| batch.copying.is_some()) {
        return show(ui, library, "Copying files into the project");
    }
    if !library.batches.is_empty() && library.jobs.iter().all(|job| !job.is_in_batch) {
        editor.run_later(ADVANCE)?;
    }
    let Some(job) = library.jobs.first() else { return Ok(()) };
    ui.repaint_after(0.1);
    let is_there = Importer::POINT.has(&job.importer);
    let done = if is_there { Importer::progress(&job.importer, job.ticket)? } else { None };
    let Some(done) = done.or(job.is_arriving.then_some(1.0)) else {
        // Its importer was reloaded or set aside, which ended it.
        let job = library.jobs.remove(0);
        if let Some(batch) = library.batches.first_mut().filter(|_| job.is_in_batch) {
            batch.unread.push(job.source);
            return Ok(());
        }
        match (library.start(&editor, &job.source, job.file.as_deref()), job.file) {
            (Some(again), _) => again.placements.extend(job.placements),
            (None, Some(file)) => library.load(&editor, &file, true)?,
            (None, None) => bail!("{} was not imported: its importer has stopped", job.source.display()),
        }
        return Ok(());
    };
    let name = job.source.file_name().unwrap_or_default().to_string_lossy();
    let others = library.jobs.len() - 1 + library.batches.iter().map(|batch| batch.unread.len()).sum::<usize>();
    let others = if others == 0 { String::new() } else { format!(", and {others} more") };
    let work = format!("Importing {name} ({:.0}%){others}", done * 100.0);
    show(ui, library, &work)
}

fn show(ui: &mut Ui, library: &mut Library, work: &str) -> Result<()> {
    ui.label(Text::new(work).color(Role::Accent));
    if ui.button(Button::icon(icons::CLOSE, "Cancel import")).clicked() {
        library.cancel_imports(&ui.editor())
    } else {
        Ok(())
    }
}
