//! Containers, which arrange widgets. Each takes a closure that draws its contents, and returns that closure's result.

use super::{Rect, Response, Ui, id};
use crate::framework::runtime::host::host;
use crate::framework::runtime::panics;
use mortise_plugin_api::layout::Body;
use mortise_value::Color;
use mortise_value::glam::Vec2;
use std::hash::Hash;
use std::ops::Range;

pub use mortise_plugin_api::layout::Flow;

/// Has the host call a closure. A panic cannot unwind through the host, so it is caught here and resumed after the host
/// returns.
pub(super) fn nest<T, R>(
    container: impl FnOnce(Body<'_>) -> T,
    contents: impl FnOnce(&mut Ui, &[u64]) -> R,
) -> (T, Option<R>) {
    let (mut contents, mut outcome) = (Some(contents), None);
    let response = container(Body::new(&mut |range| {
        outcome = contents.take().map(|contents| panics::catch(|| contents(&mut Ui::current(), range)));
    }));
    (response, outcome.map(|outcome| outcome.unwrap_or_else(|report| panics::resume(report))))
}

/// Draws a container whose contents always run. It panics if the editor is not drawing.
pub(super) fn always<T, R>(container: impl FnOnce(Body<'_>) -> T, contents: impl FnOnce(&mut Ui) -> R) -> R {
    nest(container, |ui, _| contents(ui)).1.expect("a Ui can be used only while the editor is drawing")
}

/// The options of a *virtual list*, which draws only its visible rows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rows {
    /// How many rows there are.
    pub count: usize,
    /// The height of each row. There is no gap between rows.
    pub height: f32,
    /// A row to scroll into view.
    pub reveal: Option<usize>,
    /// Whether a list that is scrolled to its end stays there as rows are added.
    pub follow_end: bool,
}

impl Ui {
    /// Returns the space that is left in this container.
    pub fn available(&self) -> Rect {
        Rect::of(host().layout.available()())
    }

    /// Returns the visible part of this container.
    pub fn visible(&self) -> Rect {
        Rect::of(host().layout.visible()())
    }

    /// Leaves a gap.
    pub fn space(&mut self, amount: f32) {
        host().layout.space()(amount);
    }

    /// Sets the gap between the widgets that follow in this container.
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

    /// Draws a container that is as large as its contents. If `width` is above zero, the container is exactly that
    /// wide.
    pub fn group<R>(&mut self, flow: Flow, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
        always(|body| host().layout.group()(flow, width, body), contents)
    }

    /// Draws a container over `rect`. It takes no space from this container. What reaches past its edges is neither
    /// shown nor clickable.
    pub fn place<R>(&mut self, rect: Rect, flow: Flow, contents: impl FnOnce(&mut Ui) -> R) -> R {
        always(|body| host().layout.place()(flow, rect.raw(), body), contents)
    }

    /// Gives the contents widget ids of their own, based on `key`. Use this for each item of a list, so that a drag or
    /// an open popup stays with its item.
    pub fn scope<R>(&mut self, key: impl Hash, contents: impl FnOnce(&mut Ui) -> R) -> R {
        always(|body| host().layout.scope()(id(key), true, body), contents)
    }

    /// Greys out the contents, unless `enabled` is true.
    pub fn enabled<R>(&mut self, enabled: bool, contents: impl FnOnce(&mut Ui) -> R) -> R {
        always(|body| host().layout.scope()(0, enabled, body), contents)
    }

    /// Draws a rounded background, with a margin around the contents.
    pub fn frame<R>(&mut self, fill: Color, margin: Vec2, contents: impl FnOnce(&mut Ui) -> R) -> R {
        always(|body| host().layout.frame()(&fill.into(), &margin.into(), body), contents)
    }

    /// Draws an area that scrolls vertically in the remaining space.
    pub fn scroll<R>(&mut self, key: impl Hash, contents: impl FnOnce(&mut Ui) -> R) -> R {
        self.scroll_within(key, f32::INFINITY, contents)
    }

    /// Draws an area that scrolls vertically once its contents are taller than `height`.
    pub fn scroll_within<R>(&mut self, key: impl Hash, height: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
        always(|body| host().layout.scroll()(id(key), height, false, body), contents)
    }

    /// Draws a virtual list that fills the remaining space. `contents` gets the range of visible rows, and draws those.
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

    /// Scrolls the enclosing scroll area until `rect` is visible.
    pub fn scroll_to(&mut self, rect: Rect) {
        host().layout.scroll_to()(rect.raw());
    }

    /// Draws a button that opens a menu, or a submenu if it is inside a menu. `contents` runs while the menu is open.
    /// Returns `None` while it is closed.
    pub fn menu<R>(&mut self, text: &str, contents: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        nest(|body| host().layout.menu()(text.into(), body), |ui, _| contents(ui)).1
    }

    /// Draws a drop-down list, whose button shows `text` and is `width` wide. `contents` runs while the list is open.
    /// Returns `None` while it is closed.
    pub fn combo<R>(&mut self, label: &str, text: &str, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        nest(|body| host().layout.combo()(label.into(), text.into(), width, body), |ui, _| contents(ui)).1
    }

    /// Draws a modal dialog over the whole window. It stays open for as long as you call this in each frame.
    /// [`Response::dismissed`] tells you when the user wants to close it.
    pub fn modal(&mut self, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) -> Response {
        Response(nest(|body| host().layout.modal()(title.into(), width, body), |ui, _| contents(ui)).0)
    }

    /// Closes the enclosing menu or popup.
    pub fn close(&mut self) {
        host().layout.close()();
    }
}
