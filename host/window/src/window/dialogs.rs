//! The questions that the window asks, one at a time.

use super::Window;
use super::file_jobs::{AfterReading, AfterSaving};
use super::file_picker::{Choice, FilePicker, Purpose};
use super::requests::Request;
use crate::ui::layout::dialog;
use egui::{Align, Context, Layout, RichText, Ui};
use mortise_files::crash::Suspect;
use mortise_files::disk::Stamp;
use mortise_files::journal::crashes::Work;
use mortise_plugin_api::DocumentId;
use mortise_value::Result;
use std::path::PathBuf;

pub enum Dialog {
    /// `then` would drop this scene's edits. Those of `given_up` may go.
    Unsaved {
        scene: DocumentId,
        then: Request,
        given_up: Vec<DocumentId>,
    },
    Files(FilePicker),
    /// Its file has changed, and so has the scene.
    Changed(DocumentId),
    /// Saving it would replace a change on disk.
    Overwrite {
        scene: DocumentId,
        then: AfterSaving,
    },
    Recover(Work),
    Suspect(Suspect),
    Trust,
    Failure(String),
}

/// A row of buttons at the right, the first of which is the main one. Gives the one that was clicked.
pub fn buttons(ui: &mut Ui, labels: &[&'static str]) -> Option<&'static str> {
    ui.add_space(6.0);
    let row = |ui: &mut Ui| {
        let mut clicked = |index: usize| {
            ui.add(egui::Button::new(labels[index]).selected(index == 0).min_size(egui::vec2(0.0, 26.0))).clicked()
        };
        (0..labels.len()).filter(|index| clicked(*index)).collect::<Vec<_>>().first().map(|index| labels[*index])
    };
    ui.spacing_mut().button_padding.x = 14.0;
    ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 26.0), Layout::right_to_left(Align::Center), row).inner
}

/// Asks a question, and gives the answer once there is one. Escape is the last answer.
fn ask(context: &Context, title: &str, text: &str, answers: &[&'static str]) -> Option<&'static str> {
    let shown = dialog(context, title, 420.0, |ui| {
        ui.add(egui::Label::new(RichText::new(text)).wrap().selectable(true));
        buttons(ui, answers)
    });
    shown.inner.or_else(|| answers.last().copied().filter(|_| shown.should_close()))
}

impl Window {
    pub(super) fn show_failure(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.drawing.editor.log.error("files", &error);
            self.dialog = Some(Dialog::Failure(error.to_string()));
        }
    }

    /// What there is to ask on entering a project.
    pub(super) fn queue_questions(&mut self) {
        let editor = &self.drawing.editor;
        if editor.has_window() {
            let trust = (!editor.builds.untrusted_plugins().is_empty()).then_some(Dialog::Trust);
            self.questions = editor.recovery.unsaved_work().into_iter().map(Dialog::Recover).chain(trust).collect();
        }
    }

    pub(super) fn choose_where_to_save(&mut self, scene: DocumentId, then: AfterSaving) {
        self.dialog = Some(Dialog::Files(FilePicker::new(&self.drawing.editor, Purpose::Save { scene, then }, None)));
    }

    fn ask_for_trust(&mut self, context: &Context) -> bool {
        let editor = self.drawing.editor.clone();
        let Some(folder) = editor.project.folder().filter(|folder| !editor.projects.known.is_trusted(folder)) else {
            let text = if editor.project.folder().is_some() {
                "This project is trusted already."
            } else {
                "No project is open."
            };
            return ask(context, "Nothing to trust", text, &["OK"]).is_some();
        };
        let text = match editor.builds.untrusted_plugins().join(", ").as_str() {
            "" => "The editor may then build and run this project's own code, with your rights.".into(),
            crates => format!(
                "Building and loading this project's own plugins ({crates}) runs its code with your rights. \
                 Until you trust the project, their data is kept as it is."
            ),
        };
        let answer = ask(context, "Trust this project?", &text, &["Trust", "Not Now"]);
        if answer == Some("Trust") {
            self.show_failure(editor.projects.known.trust(&folder).map(|()| editor.builds.build_project_plugins()));
        }
        answer.is_some()
    }

    fn offer_work(&mut self, context: &Context, work: &Work) -> bool {
        let name = work.about.scene.as_deref().map_or("An untitled scene".into(), mortise_files::disk::file_name);
        let age = match work.written.elapsed().unwrap_or_default().as_secs() / 60 {
            0..2 => "a moment".into(),
            minutes @ 2..120 => format!("{minutes} minutes"),
            minutes @ 120..2880 => format!("{} hours", minutes / 60),
            minutes => format!("{} days", minutes / 1440),
        };
        let has_changed =
            work.about.scene.as_deref().and_then(Stamp::of).is_some_and(|now| Some(now) != work.about.stamp);
        let change =
            if has_changed { " Its file has been changed since, and these edits lack that change." } else { "" };
        let text = format!(
            "{name} had unsaved edits, from {age} ago, when Mortise stopped.{change} The file stays as it is until you save."
        );
        let answer = ask(context, "Recover unsaved work?", &text, &["Recover", "Discard", "Not Now"]);
        match answer {
            Some("Recover") => {
                self.read(self.drawing.editor.recovery.start(work), AfterReading::Recover(Box::new(work.clone())))
            }
            Some("Discard") => self.show_failure(work.discard()),
            _ => {}
        }
        answer.is_some()
    }

    /// No dialog shows while a file is being read or written, since its answer might start on another.
    pub(super) fn show_dialog(&mut self, context: &Context) {
        let is_free = !self.is_busy();
        let Some(mut open) = self.dialog.take_if(|_| is_free) else { return };
        let editor = self.drawing.editor.clone();
        let answered = match &mut open {
            Dialog::Failure(text) => ask(context, "That did not work", text, &["OK"]).is_some(),
            Dialog::Trust => self.ask_for_trust(context),
            Dialog::Recover(work) => self.offer_work(context, work),
            Dialog::Suspect(suspect) => {
                let text = format!(
                    "The {suspect}. Without it, its data is kept as it is, and the Plugins panel can enable it."
                );
                let answer = ask(context, "Mortise stopped unexpectedly", &text, &["Load It", "Start Without It"]);
                if answer == Some("Load It") {
                    self.show_failure(editor.plugins.release(&suspect.plugin));
                }
                answer.is_some()
            }
            Dialog::Changed(scene) => {
                let text = format!(
                    "\"{}\" has changed on disk. Reloading it replaces your unsaved edits, and you can undo that.",
                    editor.scenes.title(*scene)
                );
                let answer = ask(context, "Reload this scene?", &text, &["Reload", "Keep My Edits"]);
                match answer {
                    Some("Reload") => self.reload(*scene),
                    Some(_) => editor.log.report(editor.scenes.write(*scene, |document| document.mark_saved_as(None))),
                    None => {}
                }
                answer.is_some()
            }
            Dialog::Overwrite { scene, then } => {
                let text = format!(
                    "\"{}\" has changed on disk since you opened it. Saving over it loses that change.",
                    editor.scenes.title(*scene)
                );
                let answer = ask(context, "Overwrite the other change?", &text, &["Save As…", "Overwrite", "Cancel"]);
                match (answer, editor.scenes.path(*scene)) {
                    (Some("Overwrite"), Some(path)) => self.save(*scene, &path, true, then.take()),
                    (Some("Save As…"), _) => self.choose_where_to_save(*scene, then.take()),
                    _ => {}
                }
                answer.is_some()
            }
            Dialog::Unsaved { scene, then, given_up } => {
                let text = format!("\"{}\" has changes that are not saved.", editor.scenes.title(*scene));
                let answer = ask(context, "Save your changes?", &text, &["Save", "Don't Save", "Cancel"]);
                let after = Some(Box::new((then.clone(), given_up.clone())));
                match (answer, editor.scenes.path(*scene)) {
                    (Some("Save"), Some(path)) => self.save(*scene, &path, false, after),
                    (Some("Save"), None) => self.choose_where_to_save(*scene, after),
                    (Some("Don't Save"), _) => self.serve(context, then.clone(), &[&given_up[..], &[*scene]].concat()),
                    _ => {}
                }
                answer.is_some()
            }
            Dialog::Files(picker) => match picker.show(context) {
                Choice::Undecided => false,
                Choice::Cancelled => true,
                Choice::Path(path) => {
                    self.chosen(context, picker.purpose.clone(), path);
                    true
                }
                Choice::Paths { paths, command } => {
                    self.import_folder = paths[0].parent().map(PathBuf::from);
                    let paths = Vec::from_iter(paths.iter().map(|path| path.to_string_lossy().into_owned()));
                    self.show_failure(editor.run(&command, (paths,)));
                    true
                }
            },
        };
        if answered { context.request_repaint() } else { self.dialog = Some(open) }
    }

    fn chosen(&mut self, context: &Context, purpose: Purpose, path: PathBuf) {
        match purpose {
            Purpose::Open => self.serve(context, Request::Open(path), &[]),
            Purpose::Command { command, .. } => {
                let outcome = self.drawing.editor.run(&command, (path.to_string_lossy().into_owned(),));
                self.show_failure(outcome);
            }
            Purpose::NewProject => self.serve(context, Request::NewProject(path), &[]),
            Purpose::Save { scene, then } => self.save(scene, &path, false, then),
        }
    }
}
