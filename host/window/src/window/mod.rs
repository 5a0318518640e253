//! The window: a menu bar, a dock and a status bar, all filled from the registry.

mod bars;
mod changed_scenes;
mod dialogs;
mod dock;
mod file_jobs;
mod file_picker;
mod keyboard;
mod layout;
mod notes;
pub mod notice;
mod requests;
mod theme;

pub use notes::{Notes, Placement};

use crate::gpu::Gpu;
use crate::ui::Canvas;
use crate::ui::input::Dragged;
use egui::Ui;
use mortise_core::Editor;
use mortise_core::jobs::Job;
use mortise_core::registry::Extension;
use mortise_core::scenes::Opened;
use mortise_value::Data;
use mortise_value::interface::Point;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

/// The editor and the canvas, which together are what a plugin needs to draw.
#[derive(Clone)]
struct Drawing {
    editor: Rc<Editor>,
    canvas: Rc<Canvas>,
}

impl Drawing {
    /// Lets an extension draw. Its edits belong to the pointer's gesture unless a field says otherwise.
    fn draw<I, A: Data>(&self, ui: &mut Ui, point: &Point<I, A, ()>, extension: &Extension, arguments: &A) {
        self.editor.transactions.set_gesture(self.canvas.pointer_gesture.get());
        self.canvas.lend(ui, || self.editor.transactions.notify(point, extension, arguments));
        self.editor.transactions.set_gesture(None);
    }
}

pub struct Window {
    drawing: Drawing,
    /// What commands have asked of the window, which they cannot reach while it is drawing.
    requests: Rc<RefCell<Vec<requests::Request>>>,
    layout: layout::Layout,
    focus: dock::Focus,
    keyboard: keyboard::Keyboard,
    dialog: Option<dialogs::Dialog>,
    /// Dialogs that wait for their turn.
    questions: VecDeque<dialogs::Dialog>,
    reading: Option<(Job<Opened>, file_jobs::AfterReading)>,
    after_save: file_jobs::AfterSaving,
    changed_scenes: Option<changed_scenes::ChangedScenes>,
    theme: theme::Applied,
    title: String,
    closing: bool,
}

impl Window {
    /// Call [`Window::prepare`] on the context before the first frame.
    pub fn new(editor: Rc<Editor>) -> Self {
        let requests = Rc::default();
        requests::register(&editor, &requests);
        let mut window = Self {
            layout: layout::Layout::open(&editor),
            changed_scenes: editor.watcher.as_deref().map(changed_scenes::ChangedScenes::new),
            drawing: Drawing { editor, canvas: Rc::default() },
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
        let suspects = window.drawing.editor.plugins.held_back();
        suspects.into_iter().for_each(|suspect| window.questions.push_front(dialogs::Dialog::Suspect(suspect)));
        window
    }

    pub fn editor(&self) -> &Editor {
        &self.drawing.editor
    }

    /// Whether the user has chosen to quit, and has saved or given up all unsaved edits.
    pub fn is_closing(&self) -> bool {
        self.closing
    }

    pub fn prepare(editor: &Editor, context: &egui::Context) {
        theme::install_fonts(context);
        let context = context.clone();
        editor.log.on_repaint(move || context.request_repaint());
    }

    /// Changes whenever what panels show may have.
    fn revision(&self) -> impl PartialEq + use<> {
        let editor = &self.drawing.editor;
        let changes = editor.scenes.read(editor.scenes.active(), |document| Ok(document.changes.end()));
        let changes = (changes, editor.history.open_gesture(), editor.files.changes.end());
        (editor.scenes.active(), changes, editor.registry.generation(), editor.assets.generation(""))
    }

    pub fn frame(&mut self, ui: &mut Ui) {
        let (context, Drawing { editor, canvas }) = (ui.ctx().clone(), self.drawing.clone());
        let started = std::time::Instant::now();
        editor.screen().into_iter().for_each(Gpu::begin_frame);
        canvas.begin_pass();
        self.theme.follow_preferences(&self.drawing, &context);
        self.keyboard.begin_frame(&self.drawing, &context, &self.focus);
        // A reload in the middle of a drag would take the drag's own state with it.
        if canvas.pointer_gesture.get().is_none() {
            editor.poll();
        }
        self.finish_file_jobs(&context);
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
        dock::show(ui, &self.drawing, &mut self.layout, &mut self.focus);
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

        self.keyboard.end_frame(&self.drawing, &context);
        if before != self.revision() || context.input(|input| input.pointer.any_released()) {
            context.request_repaint();
        }
        self.update_title(&context);
        editor.end_frame(started.elapsed());
    }

    fn update_title(&mut self, context: &egui::Context) {
        let editor = &self.drawing.editor;
        let project = editor.project.read(|project| format!(" - {}", project.file.name)).unwrap_or_default();
        let title = format!("{}{project} - Mortise", bars::tab_title(editor, editor.scenes.active()));
        if title != self.title {
            context.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    /// Saves the layout and what plugins keep.
    pub fn shut_down(&self) {
        self.drawing.editor.log.report(self.layout.save());
        self.drawing.editor.shut_down();
    }
}
