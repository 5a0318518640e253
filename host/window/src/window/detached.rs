//! Panels in windows of their own. Each has its own pointer and keyboard, and is drawn within the main window's frame.

use super::keyboard::Hands;
use super::layout::Tab;
use super::{Placement, Window, dock};
use egui::{Context, Event, Ui, ViewportBuilder, ViewportClass, ViewportId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Detached {
    pub tab: Tab,
    placement: Placement,
    /// Where its window was opened. Asking for the present place in each frame would fight the user's moves.
    #[serde(skip)]
    opened_at: Option<Placement>,
    #[serde(skip)]
    pub hands: Hands,
    #[serde(skip)]
    pub wants_focus: bool,
}

impl Detached {
    pub fn new(tab: Tab) -> Self {
        Self { tab, placement: Placement::default(), opened_at: None, hands: Hands::default(), wants_focus: false }
    }
}

impl Window {
    pub(super) fn show_detached(&mut self, context: &Context) {
        let is_covered = context.memory(|memory| memory.top_modal_layer().is_some());
        for mut window in std::mem::take(&mut self.layout.detached) {
            let (id, title) = (ViewportId::from_hash_of(&window.tab), self.layout.title(&window.tab));
            let builder = ViewportBuilder::default()
                .with_title(format!("{title} ({})", self.title))
                .with_app_id("mortise")
                .with_inner_size([800.0, 560.0])
                .with_min_inner_size([200.0, 120.0]);
            let builder = window.opened_at.get_or_insert_with(|| window.placement.clone()).clone().apply_to(builder);
            if std::mem::take(&mut window.wants_focus) {
                context.send_viewport_cmd_to(id, egui::ViewportCommand::Focus);
            }
            let is_closed = context.show_viewport_immediate(id, builder, |ui, class| {
                // With no screen, it is drawn inside the main window, and shares its input.
                if class == ViewportClass::EmbeddedWindow {
                    dock::show_alone(ui, &self.drawing, &self.layout, &mut self.focus, &window.tab);
                    return false;
                }
                self.own_frame(ui, &mut window, &title, is_covered);
                ui.input(|input| input.viewport().close_requested())
            });
            if is_closed {
                self.layout.add(&window.tab.panel, window.tab.instance);
                self.layout.activate(&window.tab);
                context.request_repaint();
            } else {
                self.layout.detached.push(window);
            }
        }
    }

    fn own_frame(&mut self, ui: &mut Ui, window: &mut Detached, title: &str, is_covered: bool) {
        let context = ui.ctx().clone();
        window.placement = Placement::now(&context);
        if ui.input(|input| input.events.iter().any(|event| matches!(event, Event::Key { pressed: true, .. }))) {
            let title = self.layout.panels.get(&window.tab.panel).map_or(title, |(_, info)| &info.title);
            self.focus.clicked = Some((window.tab.clone(), title.into()));
        }
        self.keyboard.swap(&self.drawing.canvas, &mut self.focus, &mut window.hands);
        // A dialog in the main window waits for its answer, and nothing else may be edited until then.
        if is_covered {
            ui.disable();
            self.drawing.canvas.capturing.set(true);
        }
        self.keyboard.begin_frame(&self.drawing, &context, &self.focus);
        self.drops.begin_window(&context);
        self.focus.hovered = None;
        dock::show_alone(ui, &self.drawing, &self.layout, &mut self.focus, &window.tab);
        self.finish_drops(&context);
        self.keyboard.end_frame(&self.drawing.canvas, &context);
        self.keyboard.swap(&self.drawing.canvas, &mut self.focus, &mut window.hands);
    }
}
