//! Widgets. [`crate::layout`] says when they may be drawn.
//!
//! Each has a `label`, its accessible name, by which screen readers and tests find it. The edits
//! that follow from one drag or one typed value are one undo step, and Escape takes them back.

use crate::layout::{Point, Rect, Response, Rgba};
use crate::{RStr, Sink, StableAbi};

flags! {
    /// How a widget or text looks. Flags that do not apply to it are ignored.
    Look {
        /// The bold face.
        BOLD = 1,
        /// The fixed-width face.
        MONOSPACE = 1 << 1,
        /// Text breaks into lines instead of being cut short.
        WRAP = 1 << 2,
        /// A button is lit, as when its choice is the current one.
        SELECTED = 1 << 3,
        /// A button has no background until it is hovered.
        FLAT = 1 << 4,
        /// The value differs among the things being edited.
        MIXED = 1 << 5,
        /// A text field has several lines.
        MULTILINE = 1 << 6,
        /// A number shows where it lies in its range, and a drag spans that range.
        SLIDER = 1 << 7,
        /// A number is whole.
        INTEGER = 1 << 8,
    }
}

flags! {
    /// Which input an area takes, besides hovering.
    Sense {
        /// Clicks.
        CLICK = 1,
        /// Drags.
        DRAG = 1 << 1,
    }
}

/// How text is set.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct TextStyle {
    /// Face and wrapping.
    pub look: Look,
    /// In points; zero for the theme's.
    pub size: f32,
    /// All zeroes for the theme's.
    pub color: Rgba,
}

/// How a number is edited.
#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct NumberStyle<'a> {
    /// The least value that can be entered.
    pub min: f64,
    /// The greatest.
    pub max: f64,
    /// The change per point dragged.
    pub step: f64,
    /// Shown after the number.
    pub unit: RStr<'a>,
    /// Zero for the theme's.
    pub width: f32,
    /// Slider, integer, mixed.
    pub look: Look,
}

table! {
    /// Draws widgets.
    WidgetsTable, WidgetsRef, "ui.widgets" {
        /// Text.
        label: extern "C" fn(text: RStr<'_>, style: TextStyle) -> Response,
        /// A button of at least `size`, with `hint` (a shortcut) at its right.
        button: extern "C" fn(label: RStr<'_>, text: RStr<'_>, hint: RStr<'_>, style: TextStyle, size: &Point) -> Response,
        /// A check box followed by `text`.
        checkbox: extern "C" fn(label: RStr<'_>, text: RStr<'_>, value: &mut bool, look: Look) -> Response,
        /// A text field. If it changed, the new text goes into `out` as UTF-8.
        text: extern "C" fn(label: RStr<'_>, text: RStr<'_>, hint: RStr<'_>, look: Look, width: f32, out: Sink<'_, u8>) -> Response,
        /// A number that takes drags, typed arithmetic and a decimal comma, and stays finite.
        number: extern "C" fn(label: RStr<'_>, value: &mut f64, style: NumberStyle<'_>) -> Response,
        /// A swatch that opens a colour picker.
        color: extern "C" fn(label: RStr<'_>, value: &mut Rgba, look: Look, width: f32) -> Response,
        /// A dividing line.
        separator: extern "C" fn(),
        /// Takes room for something that the plugin paints.
        allocate: extern "C" fn(label: RStr<'_>, size: &Point, sense: Sense) -> Response,
        /// Takes input over `rect`, above earlier widgets, and no room.
        interact: extern "C" fn(label: RStr<'_>, id: u64, rect: Rect, sense: Sense) -> Response,
        /// Gives a widget the keyboard; a text field also selects its text if `select_all`.
        focus: extern "C" fn(widget: u64, select_all: bool),
    }
}
