//! Containers. Each gives back what its contents return.

use super::{Rect, Response, Ui, id};
use crate::Color;
use crate::glam::Vec2;
use crate::runtime::host::host;
use crate::runtime::panics;
use mortise_plugin_api::layout::Body;
use std::hash::Hash;
use std::ops::Range;

pub use mortise_plugin_api::layout::Flow;

/// Passes a closure through the host. A panic cannot cross it, so one waits here until it returns.
pub(super) fn nest<T, R>(
    container: impl FnOnce(Body<'_>) -> T,
    contents: impl FnOnce(&mut Ui, &[u64]) -> R,
) -> (T, Option<R>) {
    let (mut contents, mut outcome) = (Some(contents), None);
    let response = container(Body::new(&mut |range| {
        outcome = contents.take().map(|contents| panics::catch(|| contents(&mut Ui::new(), range)));
    }));
    (response, outcome.map(|outcome| outcome.unwrap_or_else(|report| panics::resume(report))))
}

/// A container whose contents always run, provided that the editor is drawing.
fn always<T, R>(container: impl FnOnce(Body<'_>) -> T, contents: impl FnOnce(&mut Ui) -> R) -> R {
    nest(container, |ui, _| contents(ui)).1.expect("a Ui can be used only while the editor is drawing")
}

/// A virtual list, which draws only the rows that can be seen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rows {
    /// How many rows there are.
    pub count: usize,
    /// The height of each. There is no gap between them.
    pub height: f32,
    /// A row to scroll into view.
    pub reveal: Option<usize>,
    /// While it is scrolled to its end, it stays there as rows are added.
    pub follow_end: bool,
}

impl Ui {
    /// The room that is left.
    pub fn available(&self) -> Rect {
        Rect::of(host().layout.available()())
    }

    /// The part of this container that can be seen.
    pub fn visible(&self) -> Rect {
        Rect::of(host().layout.visible()())
    }

    /// Leaves a gap.
    pub fn space(&mut self, amount: f32) {
        host().layout.space()(amount);
    }

    /// Sets the gap between this container's further widgets.
    pub fn set_spacing(&mut self, gap: Vec2) {
        host().layout.spacing()(&gap.into());
    }

    /// Places its contents from left to right.
    pub fn horizontal<R>(&mut self, contents: impl FnOnce(&mut Ui) -> R) -> R {
        self.group(Flow::RIGHT, 0.0, contents)
    }

    /// Places its contents from top to bottom.
    pub fn vertical<R>(&mut self, contents: impl FnOnce(&mut Ui) -> R) -> R {
        self.group(Flow::DOWN, 0.0, contents)
    }

    /// Places its contents from the right edge leftward.
    pub fn align_right<R>(&mut self, contents: impl FnOnce(&mut Ui) -> R) -> R {
        self.group(Flow::LEFT, 0.0, contents)
    }

    /// A container as large as its contents, or of exactly `width` if that is above zero.
    pub fn group<R>(&mut self, flow: Flow, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
        always(|body| host().layout.group()(flow, width, body), contents)
    }

    /// A container over `rect` that takes no room from this one.
    pub fn place<R>(&mut self, rect: Rect, flow: Flow, contents: impl FnOnce(&mut Ui) -> R) -> R {
        always(|body| host().layout.place()(flow, rect.raw(), body), contents)
    }

    /// Gives its contents their own identity. Use it for each item of a list, so that a drag or an
    /// open popup stays with its item.
    pub fn scope<R>(&mut self, key: impl Hash, contents: impl FnOnce(&mut Ui) -> R) -> R {
        always(|body| host().layout.scope()(id(key), true, body), contents)
    }

    /// Greys out its contents unless `enabled`.
    pub fn enabled<R>(&mut self, enabled: bool, contents: impl FnOnce(&mut Ui) -> R) -> R {
        always(|body| host().layout.scope()(0, enabled, body), contents)
    }

    /// A rounded background with a margin around its contents.
    pub fn frame<R>(&mut self, fill: Color, margin: Vec2, contents: impl FnOnce(&mut Ui) -> R) -> R {
        always(|body| host().layout.frame()(&fill.into(), &margin.into(), body), contents)
    }

    /// Scrolls its contents up and down in the room that is left.
    pub fn scroll<R>(&mut self, key: impl Hash, contents: impl FnOnce(&mut Ui) -> R) -> R {
        self.scroll_within(key, f32::INFINITY, contents)
    }

    /// Scrolls its contents up and down once they are taller than `height`.
    pub fn scroll_within<R>(&mut self, key: impl Hash, height: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
        always(|body| host().layout.scroll()(id(key), height, false, body), contents)
    }

    /// A virtual list that fills the room left. `contents` draws the rows in the range it is given.
    pub fn rows<R>(&mut self, key: impl Hash, rows: Rows, contents: impl FnOnce(&mut Ui, Range<usize>) -> R) -> R {
        let reveal = rows.reveal.map_or(u64::MAX, |row| row as u64);
        let list = |body: Body<'_>| {
            host().layout.rows()(id(key), rows.height, rows.count as u64, reveal, rows.follow_end, body)
        };
        let outcome = nest(list, |ui, range| contents(ui, range[0] as usize..range[1] as usize)).1;
        outcome.expect("a Ui can be used only while the editor is drawing")
    }

    /// Scrolls the enclosing scroll area down by `amount`.
    pub fn scroll_by(&mut self, amount: f32) {
        host().layout.scroll_by()(amount);
    }

    /// Scrolls the enclosing scroll area until `rect` can be seen.
    pub fn scroll_to(&mut self, rect: Rect) {
        host().layout.scroll_to()(rect.raw());
    }

    /// A button that opens a menu, or inside a menu a submenu. `contents` runs while it is open.
    pub fn menu<R>(&mut self, text: &str, contents: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        nest(|body| host().layout.menu()(text.into(), body), |ui, _| contents(ui)).1
    }

    /// A drop-down list that shows `text`, `width` wide. `contents` runs while it is open.
    pub fn combo<R>(&mut self, label: &str, text: &str, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        nest(|body| host().layout.combo()(label.into(), text.into(), width, body), |ui, _| contents(ui)).1
    }

    /// A dialog over the whole window, for as long as this is called in each frame. See
    /// [`Response::dismissed`].
    pub fn modal(&mut self, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) -> Response {
        Response(nest(|body| host().layout.modal()(title.into(), width, body), |ui, _| contents(ui)).0)
    }

    /// Closes the enclosing menu or popup.
    pub fn close(&mut self) {
        host().layout.close()();
    }
}
