//! The table for UI containers, and the geometry types that all UI tables share.
//!
//! A plugin may call the UI tables only while the host is drawing an extension. They act on the innermost open
//! container, so an extension that another plugin calls draws at its caller's current position. The host may run a
//! frame's UI twice. Lengths are in points, and positions are measured from the window's top left corner.

use crate::{RStr, Sink, StableAbi};

/// A position or size.
pub type Point = [f32; 2];

/// An sRGB colour with straight alpha, each channel from 0 to 1.
pub type Rgba = [f32; 4];

/// An axis-aligned rectangle.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub min: Point,
    /// The bottom right corner.
    pub max: Point,
}

flags! {
    /// What the user did to a widget in this frame.
    Interaction {
        /// The pointer is over the widget, and nothing else is being dragged.
        HOVERED = 1,
        /// The pointer is over the widget, even if something else is being dragged.
        CONTAINS_POINTER = 1 << 1,
        /// The widget was clicked with the primary button, or activated with the keyboard.
        CLICKED = 1 << 2,
        /// The widget was double-clicked.
        DOUBLE_CLICKED = 1 << 3,
        /// The widget was clicked with the secondary button.
        SECONDARY_CLICKED = 1 << 4,
        /// A drag began.
        DRAG_STARTED = 1 << 5,
        /// It is being dragged.
        DRAGGED = 1 << 6,
        /// A drag ended.
        DRAG_STOPPED = 1 << 7,
        /// A button that was pressed on it is still down.
        HELD = 1 << 8,
        /// Its value changed.
        CHANGED = 1 << 9,
        /// It has keyboard focus.
        FOCUSED = 1 << 10,
        /// It has just lost keyboard focus.
        LOST_FOCUS = 1 << 11,
        /// The user asked to close this modal.
        DISMISSED = 1 << 12,
    }
}

/// Describes a widget or container that has been drawn.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct Response {
    /// Identifies the widget until this frame ends.
    pub widget: u64,
    /// Where it is.
    pub rect: Rect,
    /// What the user did to it.
    pub interaction: Interaction,
}

/// The callback that draws a container's contents. The host calls it at most once. Unlike other sinks, it may call the
/// host.
///
/// A virtual list passes two numbers: its first visible row, and the row after its last visible one. Other containers
/// call it with an empty slice.
pub type Body<'a> = Sink<'a, u64>;

constants! {
    /// How a container places its contents.
    Flow {
        /// Top to bottom.
        DOWN = 0,
        /// Left to right, in one row.
        RIGHT = 1,
        /// Right to left, in one row.
        LEFT = 2,
        /// Left to right, in as many rows as it takes.
        WRAP = 3,
        /// Top to bottom, centred.
        CENTERED = 4,
    }
}

constants! {
    /// What opens a popup, and what closes it.
    Trigger {
        /// A click on the widget opens the popup, and a click inside closes it.
        MENU = 0,
        /// A secondary click on the widget opens the popup, and a click inside closes it.
        CONTEXT_MENU = 1,
        /// A click on the widget opens the popup. It stays open until the user clicks outside it or the plugin calls
        /// `close`.
        POPUP = 2,
        /// The popup shows while the pointer rests on the widget.
        TOOLTIP = 3,
    }
}

table! {
    /// Arranges widgets.
    LayoutTable, LayoutRef, "ui.layout" {
        /// Returns the space that is left in the current container.
        available: extern "C" fn() -> Rect,
        /// Returns the visible part of the current container.
        visible: extern "C" fn() -> Rect,
        /// Leaves a gap.
        space: extern "C" fn(amount: f32),
        /// Sets the gap between the widgets that follow in the current container.
        spacing: extern "C" fn(gap: &Point),
        /// Draws a container that is as large as its contents. If `width` is above zero, the container is exactly that
        /// wide.
        group: extern "C" fn(flow: Flow, width: f32, body: Body<'_>) -> Response,
        /// Draws a container over `rect`, and clips its contents to that. It takes no space from the current container.
        place: extern "C" fn(flow: Flow, rect: Rect, body: Body<'_>) -> Response,
        /// Gives the contents widget ids of their own, and greys them out unless `enabled` is true.
        scope: extern "C" fn(id: u64, enabled: bool, body: Body<'_>) -> Response,
        /// Draws a rounded background, with a margin around the contents.
        frame: extern "C" fn(fill: &Rgba, margin: &Point, body: Body<'_>) -> Response,
        /// Draws an area that scrolls vertically and is at most `height` tall.
        scroll: extern "C" fn(id: u64, height: f32, follow_end: bool, body: Body<'_>) -> Response,
        /// Draws a *virtual list*, which draws only its visible rows. The rows all have the same height, with no gap
        /// between them, and the list fills the remaining space. If `reveal` is the number of a row, that row is
        /// scrolled into view.
        rows: extern "C" fn(id: u64, row_height: f32, count: u64, reveal: u64, follow_end: bool, body: Body<'_>) -> Response,
        /// Scrolls the enclosing scroll area down by `amount`.
        scroll_by: extern "C" fn(amount: f32),
        /// Scrolls the enclosing scroll area until `rect` is visible.
        scroll_to: extern "C" fn(rect: Rect),
        /// Draws a button that opens a menu. Inside a menu, it opens a submenu.
        menu: extern "C" fn(text: RStr<'_>, body: Body<'_>) -> Response,
        /// Draws a drop-down list whose button shows `text`.
        combo: extern "C" fn(label: RStr<'_>, text: RStr<'_>, width: f32, body: Body<'_>) -> Response,
        /// Attaches a popup to a widget.
        popup: extern "C" fn(widget: u64, trigger: Trigger, body: Body<'_>),
        /// Draws a modal dialog over the whole window. It stays open for as long as the plugin calls this in each
        /// frame.
        modal: extern "C" fn(title: RStr<'_>, width: f32, body: Body<'_>) -> Response,
        /// Closes the enclosing menu or popup.
        close: extern "C" fn(),
        /// Like `place`, for contents that have coordinates of their own. Their point `corner` is at the top left of
        /// `rect`, and one of their units is `scale` points long. Inside, the pointer is in those coordinates too.
        place_scaled: extern "C" fn(id: u64, rect: Rect, corner: &Point, scale: f32, body: Body<'_>),
    }
}
