//! Raw input, drag and drop, and repainting.

use super::Ui;
use crate::Data;
use crate::glam::Vec2;
use crate::runtime::host::{host, receive, send, text};
use mortise_plugin_api::Status;

pub use mortise_plugin_api::input::{Buttons, Modifiers};

/// The input of one frame.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Input {
    /// Where the pointer is, or last was.
    pub pointer: Vec2,
    /// How far it moved since the last frame.
    pub pointer_delta: Vec2,
    /// Where the buttons that are down were pressed; otherwise where the pointer is.
    pub press_origin: Vec2,
    /// How far the wheel turned, in points.
    pub scroll: Vec2,
    /// The factor of a pinch or of Ctrl with the wheel; 1 for none.
    pub zoom: f32,
    /// The buttons that are down.
    pub down: Buttons,
    /// The buttons that went down in this frame.
    pub pressed: Buttons,
    /// The buttons that came up in this frame.
    pub released: Buttons,
    /// Ctrl is down, or Command on macOS.
    pub ctrl: bool,
    /// Shift is down.
    pub shift: bool,
    /// Alt is down.
    pub alt: bool,
    /// Seconds since the window opened.
    pub time: f64,
    /// Seconds since the last frame, for animation.
    pub delta: f32,
    /// Physical pixels in one point.
    pub pixels_per_point: f32,
    /// A text field has the keyboard, or had it as this frame began.
    pub typing: bool,
    /// This panel is the one that the user last clicked.
    pub panel_focused: bool,
}

impl Ui {
    /// This frame's input.
    pub fn input(&self) -> Input {
        let raw = host().input.input()();
        Input {
            pointer: raw.pointer.into(),
            pointer_delta: raw.pointer_delta.into(),
            press_origin: raw.press_origin.into(),
            scroll: raw.scroll.into(),
            zoom: raw.zoom,
            down: raw.down,
            pressed: raw.pressed,
            released: raw.released,
            ctrl: raw.modifiers.has(Modifiers::CTRL),
            shift: raw.modifiers.has(Modifiers::SHIFT),
            alt: raw.modifiers.has(Modifiers::ALT),
            time: raw.time,
            delta: raw.delta,
            pixels_per_point: raw.pixels_per_point,
            typing: raw.typing,
            panel_focused: raw.panel_focused,
        }
    }

    /// Whether a key is down. Keys have names such as `W`, `F2`, `ArrowUp`, `Enter` and `Escape`.
    pub fn key_down(&self, key: &str) -> bool {
        host().input.key_down()(key.into())
    }

    /// Whether a key went down or repeated in this frame.
    pub fn key_pressed(&self, key: &str) -> bool {
        host().input.key_pressed()(key.into(), false)
    }

    /// [`Ui::key_pressed`], after which no later widget sees the key.
    pub fn take_key(&mut self, key: &str) -> bool {
        host().input.key_pressed()(key.into(), true)
    }

    /// The combination that was just pressed, such as `Ctrl+D`. No shortcut fires for as long as
    /// this is called in each frame.
    pub fn capture_shortcut(&mut self) -> Option<String> {
        let keys = text(|out| {
            host().input.capture_shortcut()(out);
            Status::OK
        });
        keys.ok().filter(|keys| !keys.is_empty())
    }

    /// Starts dragging a value that any plugin can take; `text` follows the pointer. The kind
    /// `entities` carries a `Vec<Entity>`.
    pub fn start_drag(&mut self, kind: &str, value: &impl Data, text: &str) {
        host().input.start_drag()(kind.into(), send(value)[..].into(), text.into());
    }

    /// The value of this kind that is being dragged, up to the frame in which it is released.
    pub fn dragged<T: Data>(&self, kind: &str) -> Option<T> {
        receive(|out| host().input.dragged()(kind.into(), out)).ok()
    }

    /// The value of this kind that was just dropped on the widget.
    pub fn dropped<T: Data>(&self, kind: &str, on: &super::Response) -> Option<T> {
        (on.contains_pointer() && self.input().released.has(Buttons::PRIMARY)).then(|| self.dragged(kind))?
    }

    /// Sets the pointer's shape for this frame, by its CSS name, such as `grab` or `not-allowed`.
    pub fn set_cursor(&mut self, name: &str) {
        host().input.cursor()(name.into());
    }

    /// Asks for another frame in `seconds`, as an animation must.
    pub fn repaint_after(&self, seconds: f32) {
        host().input.repaint()(seconds);
    }
}
