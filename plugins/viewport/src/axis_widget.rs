//! The axis widget: it shows how the world is turned, and a click on an end looks from that side.

use crate::camera::Camera;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::View;

/// Its width and height, in the viewport's top right corner.
pub const SIZE: f32 = 88.0;
const KNOB: f32 = 8.5;

const ENDS: [(Vec3, Role, &str, &str); 6] = [
    (Vec3::X, Role::AxisX, "X", "right"),
    (Vec3::Y, Role::AxisY, "Y", "top"),
    (Vec3::Z, Role::AxisZ, "Z", "front"),
    (Vec3::NEG_X, Role::AxisX, "", "left"),
    (Vec3::NEG_Y, Role::AxisY, "", "bottom"),
    (Vec3::NEG_Z, Role::AxisZ, "", "back"),
];

pub fn show(ui: &mut Ui, view: &View, camera: &mut Camera) {
    if camera.flat {
        return;
    }
    let center = vec2(view.rect.max.x - SIZE / 2.0 - 2.0, view.rect.min.y + SIZE / 2.0 + 2.0);
    ui.paint_circle(center, SIZE / 2.0 - 4.0, Role::Panel.color().with_alpha(0.35), Stroke::NONE);
    let mut ends = ENDS;
    ends.sort_by(|a, b| view.forward.dot(b.0).total_cmp(&view.forward.dot(a.0)));
    for (side, role, letter, name) in ends {
        let at = center + vec2(side.dot(view.right()), -side.dot(view.up)) * (SIZE / 2.0 - KNOB - 7.0);
        let (knob, label) = (Rect::centered(at, Vec2::splat(KNOB * 2.0)), format!("Look from the {name}"));
        let response = ui.interact(&label, name, knob, Sense::CLICK | Sense::DRAG).tooltip(&label);
        let rim = if response.hovered() { Role::Text } else { role };
        if letter.is_empty() {
            ui.paint_circle(at, KNOB - 2.0, role.color().with_alpha(0.3), Stroke::new(1.2, rim));
        } else {
            ui.paint_line(&[center, at], Stroke::new(2.0, role));
            ui.paint_circle(at, KNOB - 1.0, role, Stroke::new(1.2, rim));
            ui.paint_text(knob, Vec2::splat(0.5), Text::new(letter).bold().size(11.0).color(Role::OnAccent));
        }
        if response.clicked() {
            // The end in front hides the one behind it, so a second click goes round to that.
            camera.look_from_axis(if view.forward.dot(side) < -0.9999 { Vec3::ZERO - side } else { side });
        }
    }
}
