//! Hides the pointer and holds it still while a game uses the mouse to look around.

use egui::{Context, CursorGrab, CursorIcon, Id, Pos2, Rect, Ui, ViewportCommand};

/// What is known of one window.
#[derive(Clone, Copy, Default)]
struct Capture {
    /// The area whose plugin has asked for the pointer in this frame.
    wanted: Option<Rect>,
    is_held: bool,
}

fn change<T>(context: &Context, work: impl FnOnce(&mut Capture) -> T) -> T {
    let id = Id::unique(("captured pointer", context.viewport_id()));
    context.data_mut(|data| work(data.get_temp_mut_or_default(id)))
}

pub fn ask(ui: &Ui) {
    change(ui.ctx(), |capture| capture.wanted = Some(ui.clip_rect()));
}

/// How far the mouse itself has moved, if the pointer is being held.
pub fn motion(context: &Context) -> Option<egui::Vec2> {
    change(context, |capture| capture.is_held)
        .then(|| context.input(|input| input.pointer.motion().unwrap_or_default()))
}

/// Call this once a window's panels are drawn.
pub fn follow(context: &Context) {
    let area = change(context, |capture| capture.wanted.take()).filter(|_| context.input(|input| input.focused));
    if change(context, |capture| std::mem::replace(&mut capture.is_held, area.is_some())) != area.is_some() {
        // X11 and Windows cannot lock a pointer, and macOS cannot confine one.
        let locks = cfg!(target_os = "macos") || std::env::var_os("WAYLAND_DISPLAY").is_some();
        let grab = if locks { CursorGrab::Locked } else { CursorGrab::Confined };
        context.send_viewport_cmd(ViewportCommand::CursorGrab(if area.is_some() { grab } else { CursorGrab::None }));
    }
    let Some(middle) = area.map(|area| area.center().round()) else { return };
    context.set_cursor_icon(CursorIcon::None);
    if context.pointer_latest_pos().is_none_or(|now: Pos2| now.distance(middle) > 2.0) {
        context.send_viewport_cmd(ViewportCommand::CursorPosition(middle));
    }
}
