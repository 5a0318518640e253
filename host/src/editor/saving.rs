//! Saving: a copy of the document is written on another thread, and never over a change that the user has not seen.

use super::Editor;
use super::jobs::Job;
use crate::document::Document;
use crate::files::project::{self, SCENE_SUFFIX};
use crate::files::scene_writer::{self, Form};
use crate::files::stamp::Stamp;
use crate::files::{self, Progress};
use mortise_plugin_api::DocumentId;
use mortise_value::records::{point, service};
use mortise_value::{AssetRef, Data, Result, bail, encode};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub struct Saving {
    id: DocumentId,
    path: PathBuf,
    /// Which of the document's states is being written.
    state: Option<u64>,
    pub job: Job<Option<Stamp>>,
}

/// A file that has gone holds nobody's work.
fn has_changed(path: &Path, known: Option<Stamp>) -> bool {
    Stamp::of(path).is_some_and(|now| Some(now) != known)
}

impl Editor {
    /// Whether something else has written a scene's file since this editor read or wrote it.
    pub(crate) fn has_changed_on_disk(&self, id: DocumentId) -> bool {
        let documents = self.documents.borrow();
        documents.get(id).is_ok_and(|open| open.path.as_ref().is_some_and(|path| has_changed(path, open.stamp)))
    }

    /// Saves a document to its file, or to this one, which then becomes its file.
    pub fn save(&self, id: DocumentId, path: Option<&Path>) -> Result<()> {
        self.start_saving(id, path, false).and_then(|()| self.wait_for_save())
    }

    /// The user may go on editing meanwhile. With `overwrite`, they have given up the changes on disk.
    pub fn start_saving(&self, id: DocumentId, path: Option<&Path>, overwrite: bool) -> Result<()> {
        self.report(self.wait_for_save());
        let id = self.original(id);
        let Some(path) = path.map(Path::to_owned).or_else(|| self.path(id)) else {
            bail!("this scene has no file yet: give a path to save it to");
        };
        let (tab, name) = (self.tab_of(&path), files::file_name(&path));
        if tab.is_some_and(|tab| tab != id) {
            bail!("{} is open in another tab: close that first", path.display());
        }
        let named_as_scene = project::is_scene(&path) || tab.is_some();
        if !named_as_scene
            && path.metadata().is_ok_and(|file| file.len() > 0)
            && !self.read_scene(&path).is_ok_and(|old| old.count() > 0)
        {
            bail!("{} is not a scene, and is left as it is: choose a name that ends in {SCENE_SUFFIX}", path.display());
        }
        let absolute = std::path::absolute(&path)?;
        let arguments = encode(&(id.0, absolute.to_string_lossy().into_owned()).to_value());
        for hook in self.extensions(point::SAVE) {
            self.call(point::SAVE, &hook.id, &arguments)
                .map_err(|error| error.within(format_args!("{} was not saved", path.display())))?;
        }
        let (state, mut copy) = self.write(id, |document| (document.state(), document.copy()))?;
        self.update_references(&mut copy, &absolute);
        let known = self.documents.borrow().get(id)?.stamp;
        let write = move |progress: &Progress| {
            files::replace(&path, |file| {
                scene_writer::stream(&copy, Form::Saved, file, progress)?;
                // Asked last, since writing may have taken a while.
                if tab.is_some() && !overwrite && has_changed(&path, known) {
                    bail!("it has changed on disk since it was opened: open it again, or save under another name");
                }
                Ok(())
            })?;
            Ok(Stamp::of(&path))
        };
        let job = Job::start(format!("Saving {name}"), &self.log, write);
        self.saving.replace(Some(Saving { id, path: absolute, state, job }));
        Ok(())
    }

    /// Gives the asset references of a document that is about to be written the paths that their files have now.
    pub(super) fn update_references(&self, document: &mut Document, file: &Path) {
        let old = Vec::from_iter(document.assets());
        let asked = (!old.is_empty()).then(|| (file.to_string_lossy().into_owned(), old.clone()));
        let new: Vec<AssetRef> = asked.and_then(|asked| self.ask(service::SAVED_REFERENCES, asked)).unwrap_or_default();
        document.replace_assets(&old.into_iter().zip(new).filter(|(old, new)| old != new).collect());
    }

    pub(crate) fn wait_for_save(&self) -> Result<()> {
        self.saving.take().map_or(Ok(()), |saving| self.note_saved(self.wait_for(&saving.job)?, &saving))
    }

    /// How the save that was under way has ended, if it just has.
    pub(crate) fn poll_save(&self) -> Option<Result<()>> {
        let outcome = self.saving.borrow().as_ref()?.job.poll(Duration::ZERO)?;
        self.saving.take().map(|saving| self.note_saved(outcome?, &saving))
    }

    fn note_saved(&self, stamp: Option<Stamp>, Saving { id, path, state, .. }: &Saving) -> Result<()> {
        let mut documents = self.documents.borrow_mut();
        // A script may have closed it meanwhile.
        let Ok(open) = documents.get_mut(*id) else { return Ok(()) };
        (open.path, open.stamp) = (Some(path.clone()), stamp);
        open.document.mark_saved_as(*state);
        drop(documents);
        self.note_file_change(*id);
        self.file_history.note_save(path);
        self.call_all(point::SAVED, &(id.0, path.to_string_lossy().into_owned()));
        Ok(())
    }
}
