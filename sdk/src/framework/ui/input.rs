//! Reads raw keyboard and pointer input, handles drag and drop, and asks for repaints.

use super::Ui;
use crate::framework::runtime::host::{host, receive, send, text};
use mortise_plugin_api::Status;
use mortise_value::Data;
use mortise_value::glam::Vec2;

pub use mortise_plugin_api::input::{Buttons, Modifiers};

/// The input of one frame.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Input {
    /// Where the pointer is, or last was.
    pub pointer: Vec2,
    /// How far the pointer has moved since the last frame.
    pub pointer_delta: Vec2,
    /// Where the pointer was when the held buttons were pressed. If no button is down, this is where the pointer is.
    pub press_origin: Vec2,
    /// How far the wheel turned, in points.
    pub scroll: Vec2,
    /// The zoom factor from a pinch, or from Ctrl with the wheel. It is 1 if there was neither.
    pub zoom: f32,
    /// The buttons that are down.
    pub down: Buttons,
    /// The buttons that went down in this frame.
    pub pressed: Buttons,
    /// The buttons that came up in this frame.
    pub released: Buttons,
    /// Whether Ctrl is down, or Command on macOS.
    pub ctrl: bool,
    /// Whether Shift is down.
    pub shift: bool,
    /// Whether Alt is down.
    pub alt: bool,
    /// Seconds since the window opened.
    pub time: f64,
    /// Seconds since the last frame, for animation.
    pub delta: f32,
    /// The number of physical pixels in one point.
    pub pixels_per_point: f32,
    /// Whether a text field has keyboard focus, or had it when this frame began.
    pub typing: bool,
    /// Whether this panel is the one that the user last clicked.
    pub panel_focused: bool,
}

impl Ui {
    /// Returns this frame's input.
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

    /// Returns whether a key is down. Keys have names such as `W`, `F2`, `ArrowUp`, `Enter` and `Escape`.
    pub fn key_down(&self, key: &str) -> bool {
        host().input.key_down()(key.into())
    }

    /// Returns whether a key went down or repeated in this frame. You can also name a combination, such as `Ctrl+C`.
    pub fn key_pressed(&self, key: &str) -> bool {
        host().input.key_pressed()(key.into(), false)
    }

    /// Like [`Ui::key_pressed`], but consumes the key press, so that no later widget sees it.
    ///
    /// While the focused panel calls this in each frame, it gets the key even if that is a command's shortcut.
    pub fn take_key(&mut self, key: &str) -> bool {
        host().input.key_pressed()(key.into(), true)
    }

    /// Returns the key combination that was just pressed, such as `Ctrl+D`. No shortcut fires for as long as you call
    /// this in each frame.
    pub fn capture_shortcut(&mut self) -> Option<String> {
        let keys = text(|out| {
            host().input.capture_shortcut()(out);
            Status::OK
        });
        keys.ok().filter(|keys| !keys.is_empty())
    }

    /// Starts dragging a value, which any plugin can receive. `text` is shown beside the pointer. `kind` says what the
    /// value is: for example, the kind `entities` carries a `Vec<Entity>`.
    pub fn start_drag(&mut self, kind: &str, value: &impl Data, text: &str) {
        host().input.start_drag()(kind.into(), send(value)[..].into(), text.into());
    }

    /// Returns the value of this kind that is being dragged, up to and including the frame in which it is dropped.
    pub fn dragged<T: Data>(&self, kind: &str) -> Option<T> {
        receive(|out| host().input.dragged()(kind.into(), out)).ok()
    }

    /// Returns the value of this kind that has just been dropped on the widget `on`, if any.
    pub fn dropped<T: Data>(&self, kind: &str, on: &super::Response) -> Option<T> {
        (on.contains_pointer() && self.input().released.has(Buttons::PRIMARY)).then(|| self.dragged(kind))?
    }

    /// Sets the pointer's shape for this frame, by its CSS name, such as `grab` or `not-allowed`.
    pub fn set_cursor(&mut self, name: &str) {
        host().input.cursor()(name.into());
    }

    /// Hides the pointer and holds it in the middle of what is being drawn, for this frame. [`Input::pointer_delta`] then
    /// tells how far the mouse has moved.
    pub fn capture_pointer(&mut self) {
        self.set_cursor("captured");
    }

    /// Asks for another frame after `seconds`. An animation must call this to keep moving.
    pub fn repaint_after(&self, seconds: f32) {
        host().input.repaint()(seconds);
    }
}
