//! The questions that the window asks, one at a time.

use super::Window;
use super::commands::Request;
use super::file_picker::{Choice, FilePicker, Purpose};
use crate::tables::ui::layout::dialog;
use egui::{Align, Context, Layout, RichText, Ui};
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
    Trust(Vec<String>),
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
            self.stage.editor.log.error("files", &error);
            self.dialog = Some(Dialog::Failure(error.to_string()));
        }
    }

    pub(super) fn ask_for_trust(&mut self) {
        let crates = self.stage.editor.untrusted_crates();
        if !crates.is_empty() && self.stage.editor.plugins.selection.watch {
            self.dialog = Some(Dialog::Trust(crates));
        }
    }

    pub(super) fn show_dialog(&mut self, context: &Context) {
        let Some(mut open) = self.dialog.take() else { return };
        let editor = self.stage.editor.clone();
        let answered = match &mut open {
            Dialog::Failure(text) => ask(context, "That did not work", text, &["OK"]).is_some(),
            Dialog::Trust(crates) => {
                let text = format!(
                    "This project has its own plugins: {}. Building and loading them runs their code with your rights. \
                     Until you trust the project, their data is kept as it is.",
                    crates.join(", ")
                );
                let answer = ask(context, "Trust this project?", &text, &["Trust", "Not Now"]);
                if let (Some("Trust"), Some(folder)) = (answer, editor.project_folder()) {
                    self.show_failure(editor.trust(&folder).map(|()| editor.build_project_plugins()));
                }
                answer.is_some()
            }
            Dialog::Unsaved { scene, then, given_up } => {
                let name = editor.documents.borrow().get(*scene).map(|open| open.title()).unwrap_or_default();
                let text = format!("\"{name}\" has changes that are not saved.");
                let answer = ask(context, "Save your changes?", &text, &["Save", "Don't Save", "Cancel"]);
                let then = Some(Box::new((then.clone(), given_up.clone())));
                match (answer, editor.path(*scene)) {
                    (Some("Save"), Some(path)) => self.chosen(context, Purpose::Save { scene: *scene, then }, path),
                    (Some("Save"), None) => {
                        self.dialog =
                            Some(Dialog::Files(FilePicker::new(&editor, Purpose::Save { scene: *scene, then })))
                    }
                    (Some("Don't Save"), _) => then
                        .into_iter()
                        .for_each(|then| self.serve(context, then.0, &[&then.1[..], &[*scene]].concat())),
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
            },
        };
        if answered { context.request_repaint() } else { self.dialog = Some(open) }
    }

    fn chosen(&mut self, context: &Context, purpose: Purpose, path: PathBuf) {
        match purpose {
            Purpose::Open => self.serve(context, Request::Open(path), &[]),
            Purpose::Command { command, .. } => {
                let outcome = self.stage.editor.run(&command, (path.to_string_lossy().into_owned(),));
                self.show_failure(outcome);
            }
            Purpose::NewProject => self.serve(context, Request::NewProject(path), &[]),
            Purpose::Save { scene, then } => match (self.stage.editor.save(scene, Some(&path)), then) {
                (Ok(()), Some(then)) => self.serve(context, then.0, &then.1),
                (outcome, _) => self.show_failure(outcome),
            },
        }
    }
}
