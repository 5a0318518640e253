//! Keeps the journal's notes on the view up to date, so that the window comes back as it was after a crash.

use super::Window;
use egui::{Context, ViewportBuilder};
use mortise_files::crash::restart;
use mortise_files::journal::WHOLE_EDITOR;
use mortise_files::journal::session::{Note, Session};
use serde::{Deserialize, Serialize};
use std::time::Instant;

/// Taking notes may use one part in this many of the editor's time.
const SHARE: u32 = 50;

/// Where the window is on the screen.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    position: Option<egui::Pos2>,
    size: Option<egui::Vec2>,
    is_maximized: bool,
}

impl Placement {
    pub fn apply_to(self, mut viewport: ViewportBuilder) -> ViewportBuilder {
        (viewport.position, viewport.inner_size) = (self.position, self.size.or(viewport.inner_size));
        viewport.with_maximized(self.is_maximized)
    }

    pub(super) fn now(context: &Context) -> Self {
        let (zoom, size) = (context.zoom_factor(), context.viewport_rect().size());
        let (outer, is_maximized) = context.input(|input| (input.viewport().outer_rect, input.viewport().maximized));
        Self {
            position: outer.map(|outer| outer.min * zoom),
            size: Some(size * zoom),
            is_maximized: is_maximized == Some(true),
        }
    }
}

/// What was last noted, and when the next notes are due.
#[derive(Default)]
pub struct Notes {
    layout: String,
    placement: Placement,
    due: Option<Instant>,
}

impl Notes {
    /// Call this before a frame, since what the user has just done may crash the editor.
    pub fn note_input(context: &Context) {
        let is_press = |event: &egui::Event| {
            matches!(event, egui::Event::Key { pressed: true, .. } | egui::Event::PointerButton { pressed: true, .. })
        };
        if context.input(|input| input.events.iter().any(is_press)) {
            restart::note_user_action();
        }
    }

    /// Call this after a frame. If notes are not due yet, it asks for another frame when they are.
    pub fn take(&mut self, window: &Window, context: &Context) {
        let started = Instant::now();
        if let Some(due) = self.due.filter(|due| *due > started) {
            return context.request_repaint_after(due - started);
        }
        let (editor, layout, placement) =
            (window.editor(), window.layout.text().unwrap_or_default(), Placement::now(context));
        // Play brings the Game panel to the front, but a crash returns to the edited scene.
        if layout != self.layout && !editor.scenes.is_playing(editor.scenes.active_tab()) {
            editor.journal.note(WHOLE_EDITOR, Note::Layout, &layout);
            self.layout = layout;
        }
        if placement != self.placement {
            editor.journal.note(WHOLE_EDITOR, Note::Placement, &placement);
        }
        editor.comeback.take_notes();
        let pause = (started.elapsed() * SHARE).min(std::time::Duration::from_millis(500));
        (self.placement, self.due) = (placement, Some(started + pause));
    }

    /// Gives a new window the layout of one that has crashed, and passes the notes on to its own journal.
    pub fn resume(window: &mut Window, session: &Session) {
        let editor = window.drawing.editor.clone();
        if let Some(layout) = session.note::<String>(WHOLE_EDITOR, Note::Layout) {
            editor.log.report(window.layout.restore(&layout));
            editor.journal.note(WHOLE_EDITOR, Note::Layout, &layout);
        }
        editor.journal.note(WHOLE_EDITOR, Note::Placement, &Self::placement(session));
    }

    pub fn placement(session: &Session) -> Placement {
        session.note(WHOLE_EDITOR, Note::Placement).unwrap_or_default()
    }
}
