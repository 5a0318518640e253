//! Handles, which are the things that a user drags in a viewport. Tools and overlays can build their own, or use the
//! ready-made point handle.

use super::Viewport;
use mortise_sdk::glam::{Vec2, Vec3};
use mortise_sdk::ui::{Role, Stroke, Ui};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// What the user is doing to a handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grab {
    /// The user is doing nothing to it.
    Idle,
    /// The pointer is over it, and a press would start dragging it.
    Hovered,
    /// The button went down on it in this frame.
    Pressed,
    /// It is being dragged. This includes the frame in which the button is released.
    Dragged,
    /// The user ended the drag with Escape. The editor rolls back the drag's edits.
    Cancelled,
}

impl Grab {
    /// Returns whether the handle is pressed or being dragged.
    pub fn is_held(self) -> bool {
        matches!(self, Self::Pressed | Self::Dragged)
    }
}

impl Viewport {
    /// Claims the pointer for a handle, and returns what the user is doing to it. A drag of that handle then neither
    /// changes the selection nor reaches another handle.
    ///
    /// `key` distinguishes the handle from the others that this tool or overlay draws. `under_pointer` says whether the
    /// handle lies under the pointer's [`origin`](super::Pointer::origin). The edits of one drag are one undo step.
    pub fn grab(&mut self, key: impl Hash, under_pointer: bool) -> Grab {
        let id = BuildHasherDefault::<DefaultHasher>::new().hash_one((&self.caller, key)) | 1;
        let pointer = &mut self.pointer;
        if pointer.holder == id {
            return if pointer.cancelled { Grab::Cancelled } else { Grab::Dragged };
        }
        if !(pointer.free && under_pointer) {
            return Grab::Idle;
        }
        pointer.free = false;
        if !pointer.pressed {
            return Grab::Hovered;
        }
        pointer.holder = id;
        Grab::Pressed
    }

    /// Draws a dot at a point in world space, which the user can drag.
    ///
    /// During a drag, `point` follows the pointer in the plane that is perpendicular to `normal`. If the camera sees
    /// that plane edge-on, the point moves in the plane of the screen instead.
    pub fn point_handle(&mut self, ui: &mut Ui, key: impl Hash, point: &mut Vec3, normal: Vec3) -> Grab {
        let near = |dot: Vec2| dot.distance(self.pointer.origin) <= 9.0;
        let grab = self.grab(key, self.view.project(*point).is_some_and(near));
        if grab == Grab::Pressed {
            self.pointer.anchor = *point;
        }
        if grab.is_held() {
            let (view, anchor) = (self.view, self.pointer.anchor);
            let edge_on = view.toward(anchor).dot(normal.normalize_or_zero()).abs() < 0.05;
            let under = |at| view.ray(at).hit_plane(anchor, if edge_on { view.forward } else { normal });
            if let (Some(from), Some(to)) = (under(self.pointer.origin), under(self.pointer.position)) {
                *point = anchor + (to - from);
            }
        }
        if let Some(dot) = self.view.project(*point) {
            let (radius, fill) = if grab == Grab::Idle { (5.5, Role::Accent) } else { (7.0, Role::Outline) };
            ui.paint_circle(dot, radius, fill, Stroke::new(1.5, Role::OnAccent));
        }
        grab
    }
}
