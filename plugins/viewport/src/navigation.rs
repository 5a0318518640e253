//! Moves the camera with the pointer, the wheel and the keys.

use crate::Preferences;
use crate::camera::Camera;
use mortise_sdk::prelude::*;
use mortise_sdk::ui::{Buttons, Input};

/// A drag that moves the camera.
pub struct Navigation {
    button: Buttons,
    /// Where the pointer was in the frame before.
    pointer: Vec2,
    /// Multiplies the speed of flight.
    throttle: f32,
    /// The time of the frame before, if the camera flew in it; a pause between keys is no flight.
    flew_at: Option<f64>,
}

impl Navigation {
    pub fn begin(button: Buttons, input: &Input) -> Self {
        Self { button, pointer: input.press_origin, throttle: 1.0, flew_at: None }
    }

    pub fn is_flying(&self) -> bool {
        self.flew_at.is_some()
    }

    /// Follows one frame of the drag, and gives whether it goes on.
    pub fn follow(&mut self, ui: &mut Ui, camera: &mut Camera, rect: Rect, preferences: &Preferences) -> bool {
        let (input, view) = (ui.input(), camera.view(rect, preferences));
        let moved = input.pointer - std::mem::replace(&mut self.pointer, input.pointer);
        let turn = -moved * preferences.turn_speed * vec2(1.0, if preferences.invert_y { -1.0 } else { 1.0 });
        let secondary = self.button == Buttons::SECONDARY;
        if camera.flat || if secondary { view.orthographic } else { input.shift } {
            camera.focus += (view.up * moved.y - view.right() * moved.x) * view.metres_per_point(camera.focus);
            ui.set_cursor("grabbing");
        } else if secondary {
            camera.turn(turn);
            self.fly(ui, camera);
        } else {
            camera.orbit(turn);
        }
        input.down.has(self.button)
    }

    fn fly(&mut self, ui: &mut Ui, camera: &mut Camera) {
        let input = ui.input();
        self.throttle = (self.throttle * (input.scroll.y * 0.005).exp()).clamp(0.02, 50.0);
        let axis = |plus, minus| f32::from(ui.key_down(plus)) - f32::from(ui.key_down(minus));
        let heading = camera.rotation() * vec3(axis("D", "A"), 0.0, axis("S", "W")) + Vec3::Y * axis("E", "Q");
        let before = self.flew_at.take();
        if heading != Vec3::ZERO && !input.typing {
            self.flew_at = Some(input.time);
            let seconds = before.map_or(1.0 / 60.0, |before| (input.time - before).min(0.25) as f32);
            // The distance says at what scale the user is working.
            let speed = camera.distance * 0.6 * self.throttle * if input.shift { 3.0 } else { 1.0 };
            camera.focus += heading.normalize_or_zero() * speed * seconds;
            ui.repaint_after(0.0);
        }
    }
}

/// Zooms toward the pointer by the wheel or a pinch.
pub fn zoom(input: &Input, camera: &mut Camera, rect: Rect, preferences: &Preferences) {
    let factor = (-input.scroll.y * 0.003).exp() / input.zoom;
    if factor != 1.0 && factor.is_finite() {
        camera.zoom(factor, camera.view(rect, preferences).unproject(input.pointer, camera.distance));
    }
}
