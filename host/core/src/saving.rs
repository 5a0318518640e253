//! Where a save goes. Plugins' save hooks run, and a copy of the document is then written on another thread. It is
//! never written over a change that the user has not seen.

use crate::calls::Calls;
use crate::editing::{FileHistory, Transactions};
use crate::jobs::Job;
use crate::log::Log;
use crate::scenes::Scenes;
use mortise_document::Document;
use mortise_files::disk::{self, Progress, Stamp, file_name, path_text};
use mortise_files::format::scene_writer::{self, Form};
use mortise_files::project::{self, SCENE_SUFFIX};
use mortise_plugin_api::DocumentId;
use mortise_value::interface::requests::SAVED_REFERENCES;
use mortise_value::records::point;
use mortise_value::{Result, bail};
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

/// A save that has begun.
struct Save {
    id: DocumentId,
    path: PathBuf,
    /// Which of the document's states is being written.
    state: Option<u64>,
    job: Job<Option<Stamp>>,
}

pub struct Saver {
    under_way: RefCell<Option<Save>>,
    scenes: Rc<Scenes>,
    files: Rc<FileHistory>,
    transactions: Rc<Transactions>,
    calls: Rc<Calls>,
    log: Arc<Log>,
}

/// A file that has gone holds nobody's work, so it does not count as changed.
fn has_changed(path: &Path, known: Option<Stamp>) -> bool {
    Stamp::of(path).is_some_and(|now| Some(now) != known)
}

impl Saver {
    pub(crate) fn new(
        scenes: Rc<Scenes>,
        files: Rc<FileHistory>,
        transactions: Rc<Transactions>,
        calls: Rc<Calls>,
        log: Arc<Log>,
    ) -> Self {
        Self { under_way: RefCell::default(), scenes, files, transactions, calls, log }
    }

    /// Whether something else has written a scene's file since this editor read or wrote it.
    pub fn has_changed_on_disk(&self, id: DocumentId) -> bool {
        self.scenes.read_opened(id, |open| open.path.as_ref().is_some_and(|path| has_changed(path, open.stamp)))
            == Ok(true)
    }

    /// Saves a document to its file, or to this one, which then becomes its file.
    pub fn save(&self, id: DocumentId, path: Option<&Path>) -> Result<()> {
        self.start(id, path, false).and_then(|()| self.wait())
    }

    /// Starts a save, during which the user may go on editing. With `overwrite`, the user has given up whatever has
    /// changed on disk.
    pub fn start(&self, id: DocumentId, path: Option<&Path>, overwrite: bool) -> Result<()> {
        self.log.report(self.wait());
        let id = self.scenes.original(id);
        let Some(path) = path.map(Path::to_owned).or_else(|| self.scenes.path(id)) else {
            bail!("this scene has no file yet: give a path to save it to");
        };
        let is_own_file = self.check_target(id, &path)?;
        let absolute = std::path::absolute(&path)?;
        let hooks = self.transactions.call_all(point::SAVE, &(id, path_text(&absolute)));
        hooks.map_err(|error| error.within(format_args!("{} was not saved", path.display())))?;
        let (state, mut copy, known) =
            self.scenes.write_opened(id, |open| (open.document.state(), open.document.copy(), open.stamp))?;
        let mark = self.transactions.feed.journal.begin_save(id);
        self.update_references(&mut copy, &absolute);
        let title = format!("Saving {}", file_name(&path));
        let write = move |progress: &Progress| {
            disk::replace(&path, |file| {
                scene_writer::stream(&copy, Form::Saved, file, progress)?;
                // This is asked last, since writing may have taken a while.
                if is_own_file && !overwrite && has_changed(&path, known) {
                    bail!("it has changed on disk since it was opened: open it again, or save under another name");
                }
                mark.announce(&path, file);
                Ok(())
            })?;
            mark.confirm();
            Ok(Stamp::of(&path))
        };
        self.under_way.replace(Some(Save { id, path: absolute, state, job: Job::start(title, &self.log, write) }));
        Ok(())
    }

    /// Fails if a scene must not be saved to this path. Returns whether the path is the scene's own file.
    fn check_target(&self, id: DocumentId, path: &Path) -> Result<bool> {
        let tab = self.scenes.tab_of(path);
        if tab.is_some_and(|tab| tab != id) {
            bail!("{} is open in another tab: close that first", path.display());
        }
        let holds_something_else = || {
            path.metadata().is_ok_and(|file| file.len() > 0)
                && !self.scenes.read_file(path).is_ok_and(|old| old.count() > 0)
        };
        if tab.is_none() && !project::is_scene(path) && holds_something_else() {
            bail!("{} is not a scene, and is left as it is: choose a name that ends in {SCENE_SUFFIX}", path.display());
        }
        Ok(tab.is_some())
    }

    /// Gives the asset references of a document that is about to be written the paths that their files have now.
    pub(crate) fn update_references(&self, document: &mut Document, file: &Path) {
        let old = Vec::from_iter(document.assets());
        let asked = (!old.is_empty()).then(|| (path_text(file), old.clone()));
        let new = asked.and_then(|asked| self.transactions.ask(SAVED_REFERENCES, asked)).unwrap_or_default();
        document.replace_assets(&old.into_iter().zip(new).filter(|(old, new)| old != new).collect());
    }

    pub fn is_saving(&self) -> bool {
        self.under_way.borrow().is_some()
    }

    /// The title of the save that is under way and how far it has come, once it has taken long enough to show that.
    pub fn progress(&self) -> Option<(String, f32)> {
        self.under_way.borrow().as_ref().and_then(|save| Some((save.job.title.clone(), save.job.shown()?)))
    }

    pub(crate) fn wait(&self) -> Result<()> {
        self.under_way
            .take()
            .map_or(Ok(()), |save| self.calls.wait_for(&save.job).map(|stamp| self.finish(&save, stamp)))
    }

    /// How the save that was under way has ended, if it just has.
    pub fn poll(&self) -> Option<Result<()>> {
        let outcome = self.under_way.borrow().as_ref()?.job.poll(Duration::ZERO)?;
        self.under_way.take().map(|save| outcome.map(|stamp| self.finish(&save, stamp)))
    }

    fn finish(&self, Save { id, path, state, .. }: &Save, stamp: Option<Stamp>) {
        let marked = self.scenes.write_opened(*id, |open| {
            (open.path, open.stamp) = (Some(path.clone()), stamp);
            open.document.mark_saved_as(*state);
        });
        // A script may have closed the scene meanwhile.
        if marked.is_ok() {
            self.transactions.note_saved(*id);
            self.files.note_save(path);
            self.transactions.notify_all(point::SAVED, &(*id, path_text(path)));
        }
    }
}
