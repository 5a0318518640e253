//! A tool for laying out tiles and modular pieces: the selection moves only by whole steps, from the
//! arrow keys or from one handle on the ground.
//!
//! Its id is `gizmo`, so it takes the place of the built-in move, rotate and scale tools.

#![forbid(unsafe_code)]

use mortise_sdk::prelude::*;

/// How the Nudge tool moves things.
#[derive(Settings)]
#[settings(title = "Nudge")]
struct Steps {
    /// The length of one step.
    #[field(range = 0.001.., unit = "m")]
    step: f32,
}

impl Default for Steps {
    fn default() -> Self {
        Self { step: 1.0 }
    }
}

/// The world's level axis that is closest to a direction.
fn level_axis(direction: Vec3) -> Vec3 {
    if direction.x.abs() > direction.z.abs() { Vec3::X * direction.x.signum() } else { Vec3::Z * direction.z.signum() }
}

#[tool("Nudge", icon = icons::GRID_4X4)]
fn nudge(ui: &mut Ui, viewport: &mut Viewport, steps: &mut Steps) -> Result<()> {
    let field = Number::new("Nudge step").range(0.001..=1000.0).unit("m").width(70.0);
    viewport.toolbar(ui, |ui| ui.number(field, &mut steps.step));
    let entities = viewport.scene.selected_roots();
    let Some(origin) = entities.last().map(|entity| entity.world_position()) else { return Ok(()) };

    // The arrows mean what they look like, from wherever the camera is.
    let right = level_axis(viewport.view.right());
    let away = Vec3::Y.cross(right);
    let keys = [("ArrowRight", "ArrowLeft", right), ("ArrowUp", "ArrowDown", away), ("PageUp", "PageDown", Vec3::Y)];
    let mut offset = Vec3::ZERO;
    if viewport.pointer.free && !ui.input().typing {
        for (forth, back, direction) in keys {
            offset += direction * steps.step * (f32::from(ui.take_key(forth)) - f32::from(ui.take_key(back)));
        }
    }

    for direction in [right, away] {
        let reach = direction * steps.step;
        viewport.line(ui, &[origin - reach, origin + reach], Stroke::new(1.5, Role::Accent));
    }
    let mut dragged = origin;
    if viewport.point_handle(ui, "slide", &mut dragged, Vec3::Y).is_held() {
        offset += ((dragged - origin) / steps.step.max(0.001)).round() * steps.step;
    }

    if offset == Vec3::ZERO {
        return Ok(());
    }
    ui.editor().transaction("Nudge", || {
        entities.iter().try_for_each(|entity| entity.set_world_position(entity.world_position() + offset))
    })
}

/// Takes up the Nudge tool.
#[command("gizmo.nudge", title = "Nudge Tool", shortcut = "W")]
fn use_nudge(editor: &mut Editor) -> Result<()> {
    editor.use_tool(Some("gizmo.nudge"))
}

export_plugin!(id = "gizmo");
