//! Opening and saving while frames go on. One runs at a time, and other requests wait for it.

use super::Window;
use super::dialogs::{Dialog, buttons};
use super::layout::Layout;
use super::requests::Request;
use crate::ui::layout::dialog;
use egui::{Context, ProgressBar, Ui};
use mortise_core::jobs::{Job, REFRESH};
use mortise_core::log::INFO;
use mortise_core::scenes::Opened;
use mortise_files::journal::crashes::Work;
use mortise_plugin_api::DocumentId;
use mortise_value::Result;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A request that waits for a save, and the scenes whose edits it may drop.
pub type AfterSaving = Option<Box<(Request, Vec<DocumentId>)>>;

/// What to do with a scene once it has been read.
pub enum AfterReading {
    Show,
    /// It takes the place of all the tabs but those with edits that the user has not given up.
    EnterProject {
        folder: PathBuf,
        given_up: Vec<DocumentId>,
    },
    /// Only if the tab is still in this state.
    Reload {
        tab: DocumentId,
        state: Option<u64>,
    },
    Recover(Box<Work>),
}

impl Window {
    pub fn is_busy(&self) -> bool {
        self.reading.is_some() || self.drawing.editor.saver.is_saving()
    }

    /// Gives a scene a tab once it has been read.
    pub(crate) fn show_once_read(&mut self, job: Job<Opened>) {
        self.read(job, AfterReading::Show);
    }

    pub(super) fn read(&mut self, job: Job<Opened>, then: AfterReading) {
        self.reading = Some((job, then));
    }

    pub(super) fn reload(&mut self, tab: DocumentId) {
        let editor = self.drawing.editor.clone();
        if let (Some(path), Ok(state)) =
            (editor.scenes.path(tab), editor.scenes.write(tab, |document| document.state()))
        {
            self.read(editor.tabs.start_reading(&path), AfterReading::Reload { tab, state });
        }
    }

    /// Saves a scene, once the user has agreed to overwrite any change on disk.
    pub(super) fn save(&mut self, scene: DocumentId, path: &Path, overwrite: bool, then: AfterSaving) {
        let editor = self.drawing.editor.clone();
        if !overwrite && editor.scenes.tab_of(path) == Some(scene) && editor.saver.has_changed_on_disk(scene) {
            self.dialog = Some(Dialog::Overwrite { scene, then });
            return;
        }
        let started = editor.saver.start(scene, Some(path), overwrite);
        self.after_save = then.filter(|_| started.is_ok());
        self.show_failure(started);
    }

    pub(super) fn finish_file_jobs(&mut self, context: &Context) {
        if let Some(saved) = self.drawing.editor.saver.poll() {
            self.after_save.take_if(|_| saved.is_err());
            self.show_failure(saved);
        }
        if let Some(read) = self.reading.as_ref().and_then(|(job, _)| job.poll(Duration::ZERO))
            && let Some((_, then)) = self.reading.take()
        {
            let outcome = read.and_then(|opened| self.put_to_use(opened, then));
            self.show_failure(outcome);
        }
        if !self.is_busy()
            && let Some(then) = self.after_save.take()
        {
            self.serve(context, then.0, &then.1);
        }
    }

    fn put_to_use(&mut self, opened: Opened, then: AfterReading) -> Result<()> {
        let editor = self.drawing.editor.clone();
        match then {
            AfterReading::Show => editor.tabs.show(opened),
            AfterReading::EnterProject { folder, given_up } => {
                editor.log.report(self.layout.save());
                editor
                    .projects
                    .enter_with(&folder, opened, |tab| editor.scenes.is_modified(tab) && !given_up.contains(&tab))?;
                self.layout = Layout::open(&editor);
                self.queue_questions();
                editor.projects.note_recent()?;
            }
            AfterReading::Reload { tab, state } if editor.scenes.write(tab, |document| document.state())? != state => {
                self.dialog = Some(Dialog::Changed(tab));
            }
            AfterReading::Reload { tab, .. } => {
                editor.tabs.reload(tab, opened)?;
                editor.log.write(
                    INFO,
                    "files",
                    format_args!("reloaded {}, which changed on disk", editor.scenes.title(tab)),
                );
            }
            AfterReading::Recover(work) => editor.recovery.finish(&work, opened)?,
        }
        Ok(())
    }

    /// A long read, in a dialog that can cancel it.
    pub(super) fn show_reading(&mut self, context: &Context) {
        if self.is_busy() {
            context.request_repaint_after(REFRESH);
        }
        let Some((title, fraction)) = self.reading.as_ref().and_then(|(job, _)| Some((&job.title, job.shown()?)))
        else {
            return;
        };
        let shown = dialog(context, title, 420.0, |ui| {
            ui.add(ProgressBar::new(fraction).show_percentage());
            buttons(ui, &["Cancel"])
        });
        if shown.inner.is_some() || shown.should_close() {
            self.reading = None;
            context.request_repaint();
        }
    }

    /// A long save, in the status bar.
    pub(super) fn show_saving(&self, ui: &mut Ui) {
        if let Some((title, fraction)) = self.drawing.editor.saver.progress() {
            ui.add_space(12.0);
            ui.add(ProgressBar::new(fraction).desired_width(120.0).desired_height(8.0));
            ui.label(title);
        }
    }
}
