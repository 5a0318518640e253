//! The window: a menu bar, a dock and a status bar, all filled from the registry.

mod bars;
mod commands;
mod dialogs;
mod disk_watch;
mod dock;
mod file_picker;
mod keyboard;
mod layout;
pub mod native;
mod offscreen;
mod tasks;
mod theme;

pub use offscreen::Offscreen;

use crate::editor::jobs::Job;
use crate::editor::registry::Extension;
use crate::editor::{Editor, Opened};
use crate::tables::ui::Canvas;
use crate::tables::ui::input::Dragged;
use egui::Ui;
use mortise_value::Data;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

/// What plugins draw with.
#[derive(Clone)]
struct Stage {
    editor: Rc<Editor>,
    canvas: Rc<Canvas>,
}

impl Stage {
    /// Lets an extension draw. Its edits belong to the pointer's gesture unless a field says otherwise.
    fn draw(&self, ui: &mut Ui, extension: &Extension, arguments: &impl Data) {
        self.editor.set_gesture(self.canvas.pointer_gesture.get());
        self.canvas.lend(ui, || self.editor.notify(extension, arguments));
        self.editor.set_gesture(None);
    }
}

pub struct Window {
    stage: Stage,
    /// What commands have asked of the window, which they cannot reach while it is drawing.
    requests: Rc<RefCell<Vec<commands::Request>>>,
    layout: layout::Layout,
    focus: dock::Focus,
    keyboard: keyboard::Keyboard,
    dialog: Option<dialogs::Dialog>,
    /// Dialogs that wait for their turn.
    questions: VecDeque<dialogs::Dialog>,
    reading: Option<(Job<Opened>, tasks::Use)>,
    after_save: tasks::Then,
    disk_watch: Option<Arc<disk_watch::DiskWatch>>,
    theme: theme::Applied,
    title: String,
    closing: bool,
}

impl Window {
    /// Call [`Window::prepare`] on the context before the first frame.
    pub fn new(editor: Rc<Editor>) -> Self {
        let requests = Rc::default();
        commands::register(&editor, &requests);
        let mut window = Self {
            layout: layout::Layout::open(&editor),
            disk_watch: editor.has_window().then(|| disk_watch::DiskWatch::start(editor.log.clone())),
            stage: Stage { editor, canvas: Rc::default() },
            requests,
            focus: dock::Focus::default(),
            keyboard: keyboard::Keyboard::default(),
            dialog: None,
            questions: VecDeque::new(),
            reading: None,
            after_save: None,
            theme: theme::Applied::default(),
            title: String::new(),
            closing: false,
        };
        window.queue_questions();
        let suspects = window.stage.editor.plugins.held_back.borrow().clone();
        suspects.into_iter().for_each(|suspect| window.questions.push_front(dialogs::Dialog::Suspect(suspect)));
        window
    }

    pub fn prepare(editor: &Editor, context: &egui::Context) {
        theme::install_fonts(context);
        let context = context.clone();
        editor.log.on_repaint(move || context.request_repaint());
    }

    /// Changes whenever what panels show may have.
    fn revision(&self) -> impl PartialEq + use<> {
        let editor = &self.stage.editor;
        let changes = editor.read(editor.active(), |document| Ok(document.changes.end()));
        let changes = (changes, editor.open_gesture(), editor.file_history.log_end());
        (editor.active(), changes, editor.registry.borrow().generation, editor.assets.borrow().generation(""))
    }

    pub fn frame(&mut self, ui: &mut Ui) {
        let (context, Stage { editor, canvas }) = (ui.ctx().clone(), self.stage.clone());
        let started = std::time::Instant::now();
        editor.gpu.begin_frame();
        canvas.begin_pass();
        self.theme.follow_preferences(&self.stage, &context);
        self.keyboard.begin_frame(&self.stage, &context, &self.focus);
        // A reload in the middle of a drag would take the drag's own state with it.
        if canvas.pointer_gesture.get().is_none() {
            editor.poll();
        }
        self.finish_tasks(&context);
        self.serve_requests(&context);
        if self.dialog.is_none() && !self.is_busy() && canvas.pointer_gesture.get().is_none() {
            self.dialog = self.questions.pop_front();
            if self.dialog.is_none() {
                self.follow_disk();
            }
        }
        self.layout.follow_registry(&editor);

        let before = self.revision();
        self.menu_bar(ui);
        self.status_bar(ui);
        dock::show(ui, &self.stage, &mut self.layout, &mut self.focus);
        self.show_dialog(&context);
        self.show_reading(&context);
        if let Some(dragged) =
            egui::DragAndDrop::payload::<Dragged>(&context).filter(|dragged| !dragged.text.is_empty())
        {
            let (layer, id) = (egui::LayerId::background(), egui::Id::unique("dragged"));
            egui::Tooltip::always_open(context.clone(), layer, id, egui::PopupAnchor::Pointer)
                .gap(14.0)
                .show(|ui| ui.label(&dragged.text));
        }

        self.keyboard.end_frame(&self.stage, &context);
        if before != self.revision() || context.input(|input| input.pointer.any_released()) {
            context.request_repaint();
        }
        self.update_title(&context);
        editor.end_frame();
        editor.profile.end_frame(started.elapsed());
    }

    fn update_title(&mut self, context: &egui::Context) {
        let editor = &self.stage.editor;
        let project =
            editor.project.borrow().as_ref().map(|project| format!(" - {}", project.file.name)).unwrap_or_default();
        let title = format!("{}{project} - Mortise", bars::tab_title(editor, editor.active()));
        if title != self.title {
            context.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    /// Saves the layout and what plugins keep.
    pub fn shut_down(&self) {
        self.stage.editor.report(self.layout.save());
        self.stage.editor.shut_down();
    }
}
