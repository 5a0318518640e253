//! Cameras and lights in a viewport: an icon for each, and the reach of those that are selected.

use crate::editor_ui::camera_preview;
use crate::scene::{Pace, Placed};
use crate::services::so_far;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Camera, Light, LightKind, View};

#[overlay]
fn cameras_and_lights(ui: &mut Ui, viewport: &mut Viewport) -> Result<()> {
    let render_scene = so_far(&ui.editor(), viewport.scene, Pace::Idle)?;
    for (&id, camera) in
        render_scene.fixtures.cameras.iter().filter(|(_, camera)| render_scene.shows(camera.flags, true))
    {
        if camera.flags.selected {
            frustum(ui, viewport, camera);
        }
        viewport.icon(ui, (!camera.flags.locked).then_some(id), camera.position, icons::VIDEOCAM, Role::Text);
    }
    for (&id, light) in render_scene.fixtures.lights.iter().filter(|(_, light)| render_scene.shows(light.flags, true)) {
        if light.flags.selected {
            reach(ui, viewport, light);
        }
        let icon = match light.value.kind {
            LightKind::Directional => icons::SUNNY,
            LightKind::Point => icons::LIGHTBULB,
            LightKind::Spot => icons::FLASHLIGHT_ON,
        };
        viewport.icon(ui, (!light.flags.locked).then_some(id), light.position, icon, Role::Warning);
    }
    // Last, so that no line crosses it.
    camera_preview::draw(ui, viewport, &render_scene)
}

fn frustum(ui: &mut Ui, viewport: &Viewport, camera: &Placed<Camera>) {
    let size =
        if camera.value.fixed_aspect { vec2(camera.value.aspect.max(0.01), 1.0) } else { vec2(16.0, 9.0) } * 100.0;
    let view = View::through(&camera.value, camera.position, camera.rotation, Rect::new(Vec2::ZERO, size));
    let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y, Vec2::ZERO];
    let slice = |depth| corners.map(|corner| view.unproject(corner * size, depth));
    // The far plane is usually out of sight, so a slice close by shows the picture's shape.
    let close = (viewport.view.metres_per_point(camera.position) * 110.0).max(view.near).min(view.far);
    let [near, close, far] = [view.near, close, view.far].map(slice);
    let [bold, faint] = [1.0, 0.35].map(|opacity| Stroke::new(1.2, Role::Text.color().with_alpha(opacity)));
    for (outline, stroke) in [(near, bold), (close, bold), (far, faint)] {
        viewport.line(ui, &outline, stroke);
    }
    for corner in 0..4 {
        viewport.line(ui, &[near[corner], close[corner]], bold);
        viewport.line(ui, &[close[corner], far[corner]], faint);
    }
}

fn reach(ui: &mut Ui, viewport: &Viewport, light: &Placed<Light>) {
    let (at, range, stroke) =
        (light.position, light.value.range, Stroke::new(1.2, Role::Warning.color().with_alpha(0.8)));
    let forward = light.rotation * Vec3::NEG_Z;
    let spokes = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y].map(|spoke| light.rotation * spoke);
    match light.value.kind {
        LightKind::Directional => {
            let radius = viewport.view.metres_per_point(at) * 22.0;
            viewport.circle(ui, at, forward, radius, stroke);
            for start in spokes.map(|spoke| at + spoke * radius) {
                viewport.line(ui, &[start, start + forward * radius * 5.0], stroke);
            }
        }
        LightKind::Point => {
            for axis in Vec3::AXES {
                viewport.circle(ui, at, axis, range, stroke);
            }
        }
        LightKind::Spot => {
            let (sin, cos) = (light.value.angle / 2.0).to_radians().sin_cos();
            let base = at + forward * range * cos;
            viewport.circle(ui, base, forward, range * sin, stroke);
            for spoke in spokes {
                viewport.line(ui, &[at, base + spoke * range * sin], stroke);
            }
        }
    }
}
