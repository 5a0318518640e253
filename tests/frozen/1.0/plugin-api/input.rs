//! Raw input, drag and drop, and repainting. [`crate::layout`] says when it may be read.

use crate::layout::Point;
use crate::{RSlice, RStr, Sink, StableAbi, Status};

flags! {
    /// Pointer buttons.
    Buttons {
        /// Usually the left one.
        PRIMARY = 1,
        /// Usually the right one.
        SECONDARY = 1 << 1,
        /// The wheel.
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
    /// How far it moved since the last frame.
    pub pointer_delta: Point,
    /// Where the buttons that are down were pressed; otherwise where the pointer is.
    pub press_origin: Point,
    /// How far the wheel turned, in points.
    pub scroll: Point,
    /// The factor of a pinch or of Ctrl with the wheel; 1 for none.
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
    /// Physical pixels in one point.
    pub pixels_per_point: f32,
    /// A text field has the keyboard, or had it as this frame began.
    pub typing: bool,
    /// The panel being drawn is the one that the user last clicked.
    pub panel_focused: bool,
}

table! {
    /// Reads input. Keys have names such as `W`, `F2`, `ArrowUp`, `Enter` and `Escape`.
    InputTable, InputRef, "ui.input" {
        /// This frame's input.
        input: extern "C" fn() -> Input,
        /// Whether a key is down.
        key_down: extern "C" fn(key: RStr<'_>) -> bool,
        /// Whether a key went down or repeated in this frame. With `consume` nothing else sees it.
        key_pressed: extern "C" fn(key: RStr<'_>, consume: bool) -> bool,
        /// Holds back all shortcuts for one more frame and gives the combination that was pressed
        /// in this one, such as `Ctrl+D`, if any.
        capture_shortcut: extern "C" fn(out: Sink<'_, u8>),
        /// Starts dragging a value of a kind such as `entities`; `text` follows the pointer.
        start_drag: extern "C" fn(kind: RStr<'_>, value: RSlice<'_, u8>, text: RStr<'_>),
        /// The value of this kind that is being dragged, up to the frame of its release.
        dragged: extern "C" fn(kind: RStr<'_>, out: Sink<'_, u8>) -> Status,
        /// Sets the pointer's shape for this frame, by its CSS name, such as `not-allowed`.
        cursor: extern "C" fn(name: RStr<'_>),
        /// Asks for another frame in `seconds`. Otherwise one comes only after input or a change.
        repaint: extern "C" fn(seconds: f32),
    }
}
