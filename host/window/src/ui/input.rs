//! The `ui.input` table, and how key combinations are spelled.

use super::draw;
use egui::{CursorIcon, DragAndDrop, Event, Key, PointerButton};
use mortise_plugin_api::input::{Buttons, Input, InputTable, Modifiers};
use mortise_plugin_api::{RSlice, RStr, Sink, Status};

pub const TABLE: InputTable =
    InputTable { input, key_down, key_pressed, capture_shortcut, start_drag, dragged, cursor, repaint };

/// A panel has asked for a key in this frame.
#[derive(Clone)]
pub struct Claim {
    pub keys: (egui::Modifiers, Key),
    /// The panel is focused, and would keep the key to itself. Otherwise it is only under the pointer.
    pub is_firm: bool,
}

/// What is being dragged between plugins.
#[derive(Clone)]
pub struct Dragged {
    kind: String,
    value: Vec<u8>,
    pub text: String,
}

/// The keys of a combination such as `Ctrl+Shift+D`, in any order and letter case.
pub fn parse_shortcut(text: &str) -> Option<(egui::Modifiers, Key)> {
    let (held, key) = text.rsplit_once('+').unwrap_or(("", text));
    let mut modifiers = egui::Modifiers::NONE;
    for name in held.split('+').map(|name| name.trim().to_lowercase()).filter(|name| !name.is_empty()) {
        match name.as_str() {
            "ctrl" | "cmd" => modifiers.command = true,
            "shift" => modifiers.shift = true,
            "alt" => modifiers.alt = true,
            _ => return None,
        }
    }
    Some((modifiers, Key::from_name(key.trim())?))
}

/// The combination that an event presses. The windowing layer turns three of them into events of their own.
pub fn pressed_shortcut(event: &Event) -> Option<(egui::Modifiers, Key)> {
    match *event {
        Event::Key { key, pressed: true, modifiers: egui::Modifiers { command, shift, alt, .. }, .. } => {
            let is_modifier = ["Shift", "Control", "Alt", "Super"].iter().any(|name| key.name().starts_with(name));
            (!is_modifier).then_some((egui::Modifiers { command, shift, alt, ..egui::Modifiers::NONE }, key))
        }
        Event::Copy => Some((egui::Modifiers::COMMAND, Key::C)),
        Event::Cut => Some((egui::Modifiers::COMMAND, Key::X)),
        Event::Paste(_) => Some((egui::Modifiers::COMMAND, Key::V)),
        _ => None,
    }
}

extern "C" fn input() -> Input {
    draw(|at| {
        // After Escape a plugin sees the drag as over, so that nothing follows the pointer.
        let live = !at.canvas.pointer_gesture.get().is_some_and(|gesture| at.editor.transactions.is_cancelled(gesture));
        let typing = at.canvas.typing.get() || at.ui.ctx().text_edit_focused();
        let layer_from_window = at.ui.ctx().layer_transform_from_global(at.ui.layer_id()).unwrap_or_default();
        let captured_motion = super::captured_pointer::motion(at.ui.ctx());
        at.ui.input(|input| {
            let buttons = |test: fn(&egui::PointerState, PointerButton) -> bool| {
                let all = [
                    (Buttons::PRIMARY, PointerButton::Primary),
                    (Buttons::SECONDARY, PointerButton::Secondary),
                    (Buttons::MIDDLE, PointerButton::Middle),
                ];
                all.into_iter().fold(Buttons::default(), |found, (flag, button)| {
                    found.with(flag, live && test(&input.pointer, button))
                })
            };
            let (pointer, held) =
                (input.pointer.interact_pos().unwrap_or(egui::Pos2::new(-1e4, -1e4)), input.modifiers);
            Input {
                pointer: (layer_from_window * pointer).into(),
                pointer_delta: captured_motion.unwrap_or(layer_from_window.scaling * input.pointer.delta()).into(),
                press_origin: (layer_from_window * input.pointer.press_origin().unwrap_or(pointer)).into(),
                scroll: input.smooth_scroll_delta().into(),
                zoom: input.zoom_delta(),
                down: buttons(egui::PointerState::button_down),
                pressed: buttons(egui::PointerState::button_pressed),
                released: buttons(egui::PointerState::button_released),
                modifiers: Modifiers::default()
                    .with(Modifiers::CTRL, held.command)
                    .with(Modifiers::SHIFT, held.shift)
                    .with(Modifiers::ALT, held.alt),
                time: input.time,
                delta: input.stable_dt.min(0.1),
                pixels_per_point: input.pixels_per_point,
                typing,
                panel_focused: at.canvas.panel_focused.get(),
            }
        })
    })
}

extern "C" fn key_down(key: RStr<'_>) -> bool {
    draw(|at| Key::from_name(&key).is_some_and(|key| at.ui.input(|input| input.key_down(key))))
}

extern "C" fn key_pressed(keys: RStr<'_>, consume: bool) -> bool {
    draw(|at| {
        let Some((modifiers, key)) =
            Key::from_name(&keys).map(|key| (egui::Modifiers::NONE, key)).or_else(|| parse_shortcut(&keys))
        else {
            return false;
        };
        let is_firm = consume && at.canvas.panel_focused.get();
        if is_firm || at.ui.rect_contains_pointer(at.ui.clip_rect()) {
            at.canvas.claimed_keys.borrow_mut().push(Claim { keys: (modifiers, key), is_firm });
        }
        // A key that is named alone counts whatever modifiers are down.
        let is_wanted = |event: &Event| match event {
            Event::Key { key: pressed, pressed: true, .. } if modifiers.is_none() => *pressed == key,
            _ => pressed_shortcut(event) == Some((modifiers, key)),
        };
        at.ui.input_mut(|input| {
            let is_pressed = input.events.iter().any(is_wanted);
            input.events.retain(|event| !(consume && is_wanted(event)));
            is_pressed
        })
    })
}

extern "C" fn capture_shortcut(mut out: Sink<'_, u8>) {
    draw(|at| {
        at.canvas.capturing.set(true);
        if let Some((modifiers, key)) = at.ui.input(|input| input.events.iter().find_map(pressed_shortcut)) {
            let held = [(modifiers.command, "Ctrl+"), (modifiers.shift, "Shift+"), (modifiers.alt, "Alt+")];
            held.into_iter().filter(|(down, _)| *down).for_each(|(_, name)| out.write(name.as_bytes()));
            out.write(key.name().as_bytes());
        }
    });
}

extern "C" fn start_drag(kind: RStr<'_>, value: RSlice<'_, u8>, text: RStr<'_>) {
    draw(|at| {
        DragAndDrop::set_payload(at.ui.ctx(), Dragged { kind: kind.into(), value: value.to_vec(), text: text.into() })
    });
}

extern "C" fn dragged(kind: RStr<'_>, mut out: Sink<'_, u8>) -> Status {
    draw(|at| {
        let dragged = DragAndDrop::payload::<Dragged>(at.ui.ctx()).filter(|dragged| dragged.kind == kind.as_str());
        dragged.map(|dragged| out.write(&dragged.value)).map_or(Status::FAILED, |()| Status::OK)
    })
}

extern "C" fn cursor(name: RStr<'_>) {
    let icon = match name.as_str() {
        "captured" => return draw(|at| super::captured_pointer::ask(at.ui)),
        "pointer" => CursorIcon::PointingHand,
        "grab" => CursorIcon::Grab,
        "grabbing" => CursorIcon::Grabbing,
        "move" => CursorIcon::Move,
        "crosshair" => CursorIcon::Crosshair,
        "text" => CursorIcon::Text,
        "copy" => CursorIcon::Copy,
        "not-allowed" | "no-drop" => CursorIcon::NotAllowed,
        "ew-resize" | "col-resize" => CursorIcon::ResizeHorizontal,
        "ns-resize" | "row-resize" => CursorIcon::ResizeVertical,
        "nwse-resize" => CursorIcon::ResizeNwSe,
        "nesw-resize" => CursorIcon::ResizeNeSw,
        "alias" => CursorIcon::Alias,
        "cell" => CursorIcon::Cell,
        "help" => CursorIcon::Help,
        "wait" => CursorIcon::Wait,
        "zoom-in" => CursorIcon::ZoomIn,
        "zoom-out" => CursorIcon::ZoomOut,
        "none" => CursorIcon::None,
        _ => CursorIcon::Default,
    };
    draw(|at| at.ui.ctx().set_cursor_icon(icon));
}

extern "C" fn repaint(seconds: f32) {
    draw(|at| at.ui.ctx().request_repaint_after_secs(seconds));
}
