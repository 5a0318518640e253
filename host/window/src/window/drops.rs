//! What is dragged to a window: files from the desktop, and values from a panel in any of the editor's windows.

use super::Window;
use super::input_queue::InputQueues;
use super::requests::Request;
use crate::ui::input::Dragged;
use egui::{Context, DragAndDrop, ViewportId};
use mortise_core::Editor;
use mortise_files::project::{self, Project};
use mortise_value::interface::host;
use mortise_value::records::point;
use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

/// Some desktops say where the pointer is only after a drop. Dropped files wait this many seconds for that.
const PATIENCE: f64 = 0.3;

#[derive(Default)]
pub struct Drops {
    /// The files that were dropped on a window, and the time of that.
    files: Option<(ViewportId, Vec<PathBuf>, f64)>,
    /// The title of the panel that files are being dropped on.
    panel: Rc<RefCell<String>>,
    /// What a panel is dragging. egui forgets it at the release, which another window may not have seen yet.
    dragged: Option<Arc<Dragged>>,
}

impl Drops {
    pub fn new(editor: &Editor) -> Self {
        let drops = Self::default();
        let panel = drops.panel.clone();
        editor.provide(host::DROP_PANEL, move |_, ()| Ok(panel.borrow().clone()));
        drops
    }

    /// Call this before a window's panels are drawn.
    pub fn begin_window(&self, context: &Context) {
        let is_released = context.input(|input| input.pointer.any_released());
        if let Some(dragged) = self.dragged.as_ref().filter(|_| is_released && !DragAndDrop::has_any_payload(context)) {
            DragAndDrop::set_payload(context, Dragged::clone(dragged));
        }
    }

    /// Call this once all windows are drawn.
    pub fn end_frame(&mut self, context: &Context) {
        let (queues, dragged) = (context.plugin::<InputQueues>(), DragAndDrop::payload::<Dragged>(context));
        let mut queues = queues.lock();
        queues.is_carrying = dragged.is_some();
        if dragged.is_some() || !queues.has_waiting() {
            self.dragged = dragged;
        }
    }
}

impl Window {
    /// Call this after a window's panels are drawn, when it is known which of them is under the pointer.
    pub(super) fn finish_drops(&mut self, context: &Context) {
        let (own, now, has_pointer) =
            (context.viewport_id(), context.time(), context.input(|input| input.pointer.has_pointer()));
        if let Some(dragged) = DragAndDrop::payload::<Dragged>(context).filter(|it| has_pointer && !it.text.is_empty())
        {
            let (layer, id) = (egui::LayerId::background(), egui::Id::unique(("dragged", own)));
            egui::Tooltip::always_open(context.clone(), layer, id, egui::PopupAnchor::Pointer)
                .gap(14.0)
                .show(|ui| ui.label(&dragged.text));
        }
        for path in context.input(|input| Vec::from_iter(input.raw.dropped_files.iter().map(|it| it.path().to_owned())))
        {
            self.drops.files.get_or_insert((own, Vec::new(), now)).1.push(path);
        }
        if self.drops.files.is_some() {
            context.request_repaint();
        }
        let is_due = |(window, _, since): &mut (_, _, f64)| *window == own && (has_pointer || now > *since + PATIENCE);
        let Some((_, files, _)) = self.drops.files.take_if(is_due) else { return };
        self.drops.panel.replace(self.focus.hovered.clone().unwrap_or_default());
        for path in files {
            let is_project = Project::named_by(&path).is_some_and(|folder| folder.join(project::FILE).exists());
            if is_project || project::is_scene(&path) {
                self.requests.borrow_mut().push(Request::Open(path));
            } else {
                self.drawing.editor.transactions.notify_all(point::FILE_DROP, &(path.to_string_lossy().into_owned(),));
            }
        }
    }
}
