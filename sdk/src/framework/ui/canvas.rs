//! An area that the user can pan and zoom, for a node graph, a timeline or a map.

use super::layout::always;
use super::{Buttons, Rect, Response, Sense, Ui, id};
use crate::framework::runtime::host::host;
use mortise_sdk_macros::Data;
use mortise_value::glam::Vec2;
use std::hash::Hash;

/// The part of a canvas that is in view. Keep it in your plugin's [`State`](trait@crate::State).
#[derive(Clone, Copy, Debug, PartialEq, Data)]
pub struct CanvasView {
    /// The point of the canvas that is at the top left.
    pub corner: Vec2,
    /// How many points of the screen one unit of the canvas takes.
    pub zoom: f32,
}

impl Default for CanvasView {
    fn default() -> Self {
        Self { corner: Vec2::ZERO, zoom: 1.0 }
    }
}

impl CanvasView {
    const LEAST_ZOOM: f32 = 0.2;
    const MOST_ZOOM: f32 = 2.0;

    /// Returns the view that shows all of `contents` in the middle of a canvas of this size, without enlarging it.
    pub fn framing(contents: Rect, size: Vec2) -> Self {
        let zoom = (size / contents.size().max(Vec2::ONE)).min_element().clamp(Self::LEAST_ZOOM, 1.0);
        Self { corner: contents.center() - size / zoom / 2.0, zoom }
    }

    /// Multiplies the zoom by `factor`. What is `offset` points from the top left stays where it is.
    fn zoom_around(&mut self, offset: Vec2, factor: f32) {
        let fixed = self.corner + offset / self.zoom;
        self.zoom = (self.zoom * factor).clamp(Self::LEAST_ZOOM, Self::MOST_ZOOM);
        self.corner = fixed - offset / self.zoom;
    }
}

impl Ui {
    /// Draws a canvas in the remaining space. The wheel zooms it. A drag with the middle button, or with Alt, pans it.
    ///
    /// Inside `contents` all positions are the canvas's own, including the pointer's. Paint there, and put widgets
    /// anywhere with [`Ui::place`] and [`Ui::interact`]. `contents` also gets the background, which has the clicks and
    /// drags that nothing else takes.
    pub fn canvas<R>(
        &mut self,
        label: &str,
        view: &mut CanvasView,
        contents: impl FnOnce(&mut Ui, Response) -> R,
    ) -> R {
        let rect = self.allocate("", self.available().size(), Sense::default()).rect();
        let (before, input) = (*view, self.input());
        let (outcome, background) = self.place_scaled(label, rect, before, |ui| {
            let background = ui.interact(label, "background", ui.available(), Sense::CLICK | Sense::DRAG);
            (contents(ui, background), background)
        });
        let is_panning = input.down.has(Buttons::MIDDLE) || (input.alt && background.held());
        if is_panning && rect.contains(input.press_origin) && (background.held() || background.contains_pointer()) {
            view.corner -= input.pointer_delta / view.zoom;
            self.set_cursor("grabbing");
        } else if background.contains_pointer() && (input.scroll.y != 0.0 || input.zoom != 1.0) {
            view.zoom_around(input.pointer - rect.min, input.zoom * (input.scroll.y / 400.0).exp());
        }
        if *view != before {
            self.repaint_after(0.0);
        }
        outcome
    }

    /// Draws the part of a canvas that `view` shows over `rect`, and leaves panning and zooming to you.
    pub fn place_scaled<R>(
        &mut self,
        key: impl Hash,
        rect: Rect,
        view: CanvasView,
        contents: impl FnOnce(&mut Ui) -> R,
    ) -> R {
        always(|body| host().layout.place_scaled()(id(key), rect.raw(), &view.corner.into(), view.zoom, body), contents)
    }
}
