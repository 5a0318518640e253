//! A small window with one message, for when the editor's own window cannot show it. It runs in a process of its own.

use super::dialogs::buttons;
use super::theme;
use std::cell::Cell;
use std::rc::Rc;

/// New texts, each with the share of the work that is done, if that is known.
pub type Updates = std::sync::mpsc::Receiver<(Option<f32>, String)>;

pub struct Notice {
    pub title: String,
    pub text: String,
    /// The first is the main one.
    pub answers: &'static [&'static str],
    pub chosen: Rc<Cell<Option<&'static str>>>,
    pub updates: Option<Updates>,
    pub done: Option<f32>,
}

impl Notice {
    pub fn prepare(context: &egui::Context) {
        theme::install_fonts(context);
        theme::apply_default(context);
    }
}

impl eframe::App for Notice {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let frame = egui::Frame::new().fill(ui.visuals().window_fill).inner_margin(16);
        egui::CentralPanel::default().frame(frame).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 8.0;
            ui.heading(&self.title);
            if let Some(updates) = &self.updates {
                updates.try_iter().for_each(|update| (self.done, self.text) = update);
                // With no share to show, the bar fills again and again.
                let done = self.done.unwrap_or_else(|| (ui.input(|input| input.time) / 3.0).fract() as f32);
                ui.add(egui::ProgressBar::new(done).desired_height(8.0));
                ui.ctx().request_repaint_after_secs(0.1);
            }
            ui.label(&self.text);
            ui.add_space((ui.available_height() - 40.0).max(0.0));
            if let Some(answer) = buttons(ui, self.answers) {
                self.chosen.set(Some(answer));
                ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close);
            }
        });
    }
}
