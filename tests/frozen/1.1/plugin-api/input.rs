//! The table for raw input, drag and drop, and repainting. [`crate::layout`] says when a plugin may call it.

use crate::layout::Point;
use crate::{RSlice, RStr, Sink, StableAbi, Status};

flags! {
    /// Pointer buttons.
    Buttons {
        /// The primary button, which is usually the left one.
        PRIMARY = 1,
        /// The secondary button, which is usually the right one.
        SECONDARY = 1 << 1,
        /// The middle button, or a press of the wheel.
        MIDDLE = 1 << 2,
    }
}

flags! {
    /// Modifier keys.
    Modifiers {
        /// Ctrl, or Command on macOS.
        CTRL = 1,
        /// Shift.
        SHIFT = 1 << 1,
        /// Alt, or Option on macOS.
        ALT = 1 << 2,
    }
}

/// The input of one frame.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct Input {
    /// Where the pointer is, or last was.
    pub pointer: Point,
    /// How far the pointer has moved since the last frame.
    pub pointer_delta: Point,
    /// Where the pointer was when the held buttons were pressed. If no button is down, this is where the pointer is.
    pub press_origin: Point,
    /// How far the wheel turned, in points.
    pub scroll: Point,
    /// The zoom factor from a pinch, or from Ctrl with the wheel. It is 1 if there was neither.
    pub zoom: f32,
    /// The buttons that are down.
    pub down: Buttons,
    /// The buttons that went down in this frame.
    pub pressed: Buttons,
    /// The buttons that came up in this frame.
    pub released: Buttons,
    /// The modifier keys that are down.
    pub modifiers: Modifiers,
    /// Seconds since the window opened.
    pub time: f64,
    /// Seconds since the last frame, for animation.
    pub delta: f32,
    /// The number of physical pixels in one point.
    pub pixels_per_point: f32,
    /// Whether a text field has keyboard focus, or had it when this frame began.
    pub typing: bool,
    /// Whether the panel being drawn is the one that the user last clicked.
    pub panel_focused: bool,
}

table! {
    /// Reads input. Keys have names such as `W`, `F2`, `ArrowUp`, `Enter` and `Escape`.
    InputTable, InputRef, "ui.input" {
        /// Returns this frame's input.
        input: extern "C" fn() -> Input,
        /// Returns whether a key is down.
        key_down: extern "C" fn(key: RStr<'_>) -> bool,
        /// Returns whether a key, or a combination such as `Ctrl+C`, went down or repeated in this frame. With `consume`,
        /// nothing else sees that key press, and in a focused panel no shortcut gets it in the next frame.
        key_pressed: extern "C" fn(key: RStr<'_>, consume: bool) -> bool,
        /// Stops all shortcuts from firing for one more frame. If a combination such as `Ctrl+D` was pressed in this
        /// frame, it goes to the sink.
        capture_shortcut: extern "C" fn(out: Sink<'_, u8>),
        /// Starts dragging a value of a kind such as `entities`. `text` is shown beside the pointer during the drag.
        start_drag: extern "C" fn(kind: RStr<'_>, value: RSlice<'_, u8>, text: RStr<'_>),
        /// Reads the value of this kind that is being dragged. The value can be read up to and including the frame in
        /// which it is dropped.
        dragged: extern "C" fn(kind: RStr<'_>, out: Sink<'_, u8>) -> Status,
        /// Sets the pointer's shape for this frame, by its CSS name, such as `not-allowed`. The name `captured`
        /// hides the pointer, and holds it in the middle of what is being drawn.
        cursor: extern "C" fn(name: RStr<'_>),
        /// Asks for another frame after `seconds`. Otherwise the window draws a frame only after input or a change.
        repaint: extern "C" fn(seconds: f32),
    }
}
