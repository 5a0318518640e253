//! Containers, and the geometry that all UI tables share.
//!
//! UI tables work while the host is drawing an extension, on the innermost open container. So an
//! extension that another plugin calls draws where its caller stands. The host may run a frame's
//! UI twice. Lengths are in points, from the window's top left corner.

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
        /// The pointer is on it, and nothing else is being dragged.
        HOVERED = 1,
        /// The pointer is on it, whatever is being dragged.
        CONTAINS_POINTER = 1 << 1,
        /// Clicked with the primary button or the keyboard.
        CLICKED = 1 << 2,
        /// Clicked twice.
        DOUBLE_CLICKED = 1 << 3,
        /// Clicked with the secondary button.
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
        /// It has the keyboard.
        FOCUSED = 1 << 10,
        /// It had the keyboard until now.
        LOST_FOCUS = 1 << 11,
        /// The user asked to close this modal.
        DISMISSED = 1 << 12,
    }
}

/// A drawn widget or container.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct Response {
    /// Names the widget until this frame ends.
    pub widget: u64,
    /// Where it is.
    pub rect: Rect,
    /// What the user did to it.
    pub interaction: Interaction,
}

/// A container's contents. The host writes to it at most once, and it may call the host.
///
/// A virtual list writes its first visible row and the one after its last; the others write nothing
/// but still call it.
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
    /// What opens a popup.
    Trigger {
        /// A click on the widget; a click inside closes it.
        MENU = 0,
        /// A secondary click on the widget; a click inside closes it.
        CONTEXT_MENU = 1,
        /// A click on the widget; it stays until a click outside or `close`.
        POPUP = 2,
        /// Resting the pointer on the widget.
        TOOLTIP = 3,
    }
}

table! {
    /// Arranges widgets.
    LayoutTable, LayoutRef, "ui.layout" {
        /// The room that is left in the current container.
        available: extern "C" fn() -> Rect,
        /// The part of the current container that can be seen.
        visible: extern "C" fn() -> Rect,
        /// Leaves a gap.
        space: extern "C" fn(amount: f32),
        /// Sets the gap between the current container's further widgets.
        spacing: extern "C" fn(gap: &Point),
        /// A container as large as its contents, or of exactly `width` if that is above zero.
        group: extern "C" fn(flow: Flow, width: f32, body: Body<'_>) -> Response,
        /// A container over `rect` that takes no room from the current one.
        place: extern "C" fn(flow: Flow, rect: Rect, body: Body<'_>) -> Response,
        /// Gives its contents their own ids, and greys them out unless `enabled`.
        scope: extern "C" fn(id: u64, enabled: bool, body: Body<'_>) -> Response,
        /// A rounded background with a margin around its contents.
        frame: extern "C" fn(fill: &Rgba, margin: &Point, body: Body<'_>) -> Response,
        /// Scrolls up and down, in at most `height`.
        scroll: extern "C" fn(id: u64, height: f32, follow_end: bool, body: Body<'_>) -> Response,
        /// A virtual list of rows of one height, with no gap between them, that fills the room
        /// left. It scrolls `reveal` into view if that is a row.
        rows: extern "C" fn(id: u64, row_height: f32, count: u64, reveal: u64, follow_end: bool, body: Body<'_>) -> Response,
        /// Scrolls the enclosing scroll area down by `amount`.
        scroll_by: extern "C" fn(amount: f32),
        /// Scrolls the enclosing scroll area until `rect` can be seen.
        scroll_to: extern "C" fn(rect: Rect),
        /// A button that opens a menu, or inside a menu a submenu.
        menu: extern "C" fn(text: RStr<'_>, body: Body<'_>) -> Response,
        /// A drop-down list that shows `text`.
        combo: extern "C" fn(label: RStr<'_>, text: RStr<'_>, width: f32, body: Body<'_>) -> Response,
        /// A popup that belongs to a widget.
        popup: extern "C" fn(widget: u64, trigger: Trigger, body: Body<'_>),
        /// A dialog over the whole window, for as long as this is called in each frame.
        modal: extern "C" fn(title: RStr<'_>, width: f32, body: Body<'_>) -> Response,
        /// Closes the enclosing menu or popup.
        close: extern "C" fn(),
    }
}
