//! The window of a game that runs with no editor around it. It shows the Game panel, and nothing else.

use super::{Drawing, theme};
use crate::gpu::Gpu;
use egui::{Key, Ui, ViewportCommand};
use mortise_core::Editor;
use mortise_value::interface::requests::{ADVANCE_GAME, STOP_GAME};
use mortise_value::records::point;
use std::rc::Rc;

/// The id of the panel that shows a game and passes it the player's input.
pub const GAME_PANEL: &str = "render.game";

/// After a hitch the game slows down, and does not jump.
const LONGEST_STEP: f64 = 0.1;

pub struct Player {
    drawing: Drawing,
    theme: theme::Applied,
    /// The window's time at the last frame.
    time: Option<f64>,
}

/// Lets the game's scripts and plugins finish.
pub fn end_game(editor: &Editor) {
    editor.log.report(editor.call(STOP_GAME, ()));
    editor.shut_down();
}

impl Player {
    pub fn new(editor: Rc<Editor>, context: &egui::Context) -> Self {
        theme::install_fonts(context);
        context.send_viewport_cmd(ViewportCommand::Title(
            editor.project.read(|it| it.file.name.clone()).unwrap_or("Mortise".into()),
        ));
        Self { drawing: Drawing { editor, canvas: Rc::default() }, theme: theme::Applied::default(), time: None }
    }
}

impl eframe::App for Player {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let (context, Drawing { editor, canvas }) = (ui.ctx().clone(), &self.drawing);
        editor.screen().into_iter().for_each(Gpu::begin_frame);
        canvas.begin_pass();
        self.theme.follow_preferences(&self.drawing, &context);
        editor.poll();
        if context.input(|input| input.key_pressed(Key::F11)) {
            context.send_viewport_cmd(ViewportCommand::Fullscreen(
                !context.input(|it| it.viewport().fullscreen == Some(true)),
            ));
        }
        let now = context.time();
        let goes_on = match self.time.replace(now).map(|last| now - last).filter(|seconds| *seconds > 0.0) {
            Some(seconds) => editor.call(ADVANCE_GAME, (seconds.min(LONGEST_STEP),)),
            None => Ok(true),
        };
        if !goes_on.inspect_err(|error| editor.log.error("game", error)).unwrap_or(true) {
            return context.send_viewport_cmd(ViewportCommand::Close);
        }
        // Tab must not give a widget the keyboard.
        context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        canvas.panel_focused.set(true);
        if let Some(panel) = editor.registry.get(point::PANEL, GAME_PANEL) {
            self.drawing.draw(ui, point::PANEL, &panel, &(0,));
        }
        canvas.claimed_keys.take();
        crate::ui::captured_pointer::follow(&context);
        context.request_repaint();
    }

    fn on_exit(&mut self) {
        end_game(&self.drawing.editor);
    }
}
