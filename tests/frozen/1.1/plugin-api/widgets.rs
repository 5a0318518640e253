//! The table for drawing widgets. [`crate::layout`] says when a plugin may call it.
//!
//! Each widget has a `label`. That is its accessible name, by which screen readers and tests find it. All edits that
//! come from one drag or one typed value are one undo step, and Escape cancels them.

use crate::layout::{Point, Rect, Response, Rgba};
use crate::{RStr, Sink, StableAbi};

flags! {
    /// How a widget or text looks. Flags that do not apply to it are ignored.
    Look {
        /// Text is bold.
        BOLD = 1,
        /// Text is in the fixed-width font.
        MONOSPACE = 1 << 1,
        /// Text breaks into lines instead of being cut short.
        WRAP = 1 << 2,
        /// A button is highlighted, as when it stands for the current choice.
        SELECTED = 1 << 3,
        /// A button has no background until it is hovered.
        FLAT = 1 << 4,
        /// The widget edits several things at once, and their values differ.
        MIXED = 1 << 5,
        /// A text field has several lines.
        MULTILINE = 1 << 6,
        /// A number field shows where the value lies in its range, and a drag across the field covers that range.
        SLIDER = 1 << 7,
        /// A number field takes only whole numbers.
        INTEGER = 1 << 8,
    }
}

flags! {
    /// Which input an area responds to, besides hovering.
    Sense {
        /// Clicks.
        CLICK = 1,
        /// Drags.
        DRAG = 1 << 1,
    }
}

/// The style of a piece of text.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct TextStyle {
    /// The font, and whether the text wraps.
    pub look: Look,
    /// The size in points. Zero means the theme's size.
    pub size: f32,
    /// The colour. All zeroes means the theme's colour.
    pub color: Rgba,
}

/// How a number is edited.
#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct NumberStyle<'a> {
    /// The least value that can be entered.
    pub min: f64,
    /// The greatest value that can be entered.
    pub max: f64,
    /// How much the value changes for each point that the pointer is dragged.
    pub step: f64,
    /// The unit that is shown after the number.
    pub unit: RStr<'a>,
    /// The field's width. Zero means the theme's width.
    pub width: f32,
    /// Any of [`Look::SLIDER`], [`Look::INTEGER`] and [`Look::MIXED`].
    pub look: Look,
}

table! {
    /// Draws widgets.
    WidgetsTable, WidgetsRef, "ui.widgets" {
        /// Draws text.
        label: extern "C" fn(text: RStr<'_>, style: TextStyle) -> Response,
        /// Draws a button that is at least as large as `size`. `hint`, such as a shortcut, is shown at its right end.
        button: extern "C" fn(label: RStr<'_>, text: RStr<'_>, hint: RStr<'_>, style: TextStyle, size: &Point) -> Response,
        /// Draws a check box followed by `text`.
        checkbox: extern "C" fn(label: RStr<'_>, text: RStr<'_>, value: &mut bool, look: Look) -> Response,
        /// Draws a text field. If the user changed the text, the new text goes into `out` as UTF-8.
        text: extern "C" fn(label: RStr<'_>, text: RStr<'_>, hint: RStr<'_>, look: Look, width: f32, out: Sink<'_, u8>) -> Response,
        /// Draws a number field. The user can drag it, or type a number or arithmetic, also with a decimal comma. The
        /// value stays finite.
        number: extern "C" fn(label: RStr<'_>, value: &mut f64, style: NumberStyle<'_>) -> Response,
        /// Draws a swatch that opens a colour picker.
        color: extern "C" fn(label: RStr<'_>, value: &mut Rgba, look: Look, width: f32) -> Response,
        /// Draws a dividing line.
        separator: extern "C" fn(),
        /// Reserves space for something that the plugin paints.
        allocate: extern "C" fn(label: RStr<'_>, size: &Point, sense: Sense) -> Response,
        /// Makes `rect` respond to input, on top of earlier widgets. It takes no space in the layout.
        interact: extern "C" fn(label: RStr<'_>, id: u64, rect: Rect, sense: Sense) -> Response,
        /// Gives a widget keyboard focus. With `select_all`, a text field also selects its text.
        focus: extern "C" fn(widget: u64, select_all: bool),
    }
}
