//! The window: a menu bar, a dock and a status bar, all filled from the registry.

mod bars;
mod changed_scenes;
mod detached;
mod dialogs;
mod dock;
mod drops;
mod file_jobs;
mod file_picker;
mod input_queue;
mod keyboard;
mod layout;
mod notes;
pub mod notice;
pub mod player;
mod requests;
mod theme;

pub use notes::{Notes, Placement};

use crate::gpu::Gpu;
use crate::ui::Canvas;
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
    drops: drops::Drops,
    dialog: Option<dialogs::Dialog>,
    /// Dialogs that wait for their turn.
    questions: VecDeque<dialogs::Dialog>,
    reading: Option<(Job<Opened>, file_jobs::AfterReading)>,
    after_save: file_jobs::AfterSaving,
    changed_scenes: Option<changed_scenes::ChangedScenes>,
    theme: theme::Applied,
    title: String,
    /// The folder from which several files were last chosen.
    import_folder: Option<std::path::PathBuf>,
    closing: bool,
}

impl Window {
    /// Call [`Window::prepare`] on the context before the first frame.
    pub fn new(editor: Rc<Editor>) -> Self {
        let requests = Rc::default();
        requests::register(&editor, &requests);
        let mut window = Self {
            layout: layout::Layout::open(&editor),
            drops: drops::Drops::new(&editor),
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
            import_folder: None,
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
        context.add_plugin(input_queue::InputQueues::default());
        context.options_mut(|options| {
            // A drag that starts elsewhere takes the keyboard from a field, and a slow frame does not spoil a click.
            options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
            options.input_options.max_click_duration = f64::INFINITY;
        });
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
        let is_dragging = canvas.pointer_gesture.get().is_some()
            || self.layout.detached.iter().any(|window| window.hands.is_dragging());
        if !is_dragging {
            editor.poll();
        }
        self.finish_file_jobs(&context);
        self.serve_requests(&context);
        if self.dialog.is_none() && !self.is_busy() && !is_dragging {
            self.dialog = self.questions.pop_front();
            if self.dialog.is_none() {
                self.follow_disk();
            }
        }
        self.layout.follow_registry(&editor);

        let before = self.revision();
        self.menu_bar(ui);
        self.status_bar(ui);
        self.drops.begin_window(&context);
        let leaving = dock::show(ui, &self.drawing, &mut self.layout, &mut self.focus);
        leaving.into_iter().for_each(|tab| self.layout.detach(tab));
        self.show_dialog(&context);
        self.show_reading(&context);
        self.show_detached(&context);
        self.finish_drops(&context);
        self.drops.end_frame(&context);

        self.keyboard.end_frame(&canvas, &context);
        self.keyboard.finish_gesture(&self.drawing, self.layout.detached.iter().map(|window| &window.hands));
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
