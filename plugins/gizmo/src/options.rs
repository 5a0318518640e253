//! The gizmos' switches and snap steps, with their toolbar and shortcuts.

use crate::handles::Mode;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{self, services::SNAPPING};
use mortise_sdk::ui::Flow;

/// The steps that the gizmos take while snapping is on.
#[derive(Settings, Clone, PartialEq)]
#[settings(title = "Snapping")]
pub struct Snapping {
    /// The distance between the points of the grid.
    #[field(range = 0.001.., step = 0.01, unit = "m")]
    pub move_step: f32,
    /// For rotating.
    #[field(range = 0.01.., step = 0.25, unit = "°")]
    pub rotate_step: f32,
    /// For scaling, as a part of the size when the drag began.
    #[field(range = 0.001.., step = 0.005)]
    pub scale_step: f32,
    /// A move goes in whole steps from where it began, and not onto the grid.
    pub move_by_steps: bool,
}

impl Default for Snapping {
    fn default() -> Self {
        Self { move_step: 0.5, rotate_step: 15.0, scale_step: 0.1, move_by_steps: false }
    }
}

#[derive(State, Default)]
#[state(persistent)]
pub struct Options {
    /// The handles follow the entity's axes and not the world's.
    pub local: bool,
    /// The selection turns and grows around its common centre, not each entity around its own pivot.
    pub center: bool,
    pub snap: bool,
    /// The middle handle moves over the surfaces under the pointer.
    pub surface: bool,
    /// What is moved or dropped snaps to the boxes of its neighbours.
    pub neighbours: bool,
}

#[service(SNAPPING)]
pub fn current(options: &Options, steps: &Snapping) -> spatial::Snapping {
    spatial::Snapping { to_grid: options.snap, step: steps.move_step, to_neighbours: options.neighbours }
}

/// Switches the gizmo between the world's axes and the entity's own.
#[command(title = "Toggle Local Space", shortcut = "X", panel = "Scene")]
fn toggle_space(options: &mut Options) {
    options.local ^= true;
}

/// Switches the gizmo between each entity's pivot and the centre of the selection.
#[command(title = "Toggle Pivot or Centre", shortcut = "Z", panel = "Scene")]
fn toggle_pivot(options: &mut Options) {
    options.center ^= true;
}

/// Switches snapping on or off. Ctrl does the same for one drag.
#[command(title = "Toggle Snapping", shortcut = "Y", panel = "Scene")]
fn toggle_snap(options: &mut Options) {
    options.snap ^= true;
}

/// Switches snapping to neighbours on or off.
#[command(title = "Toggle Snapping to Neighbours", shortcut = "N", panel = "Scene")]
fn toggle_neighbours(options: &mut Options) {
    options.neighbours ^= true;
}

pub fn toolbar(ui: &mut Ui, viewport: &mut Viewport, mode: Mode, options: &mut Options) -> Result<()> {
    viewport.toolbar(ui, |ui| {
        // Scaling has only the entity's own axes, as any others would need shear.
        let local = options.local || mode == Mode::Scale;
        let space = if local { (icons::DEPLOYED_CODE, "Local space") } else { (icons::PUBLIC, "World space") };
        options.local ^= ui.enabled(mode != Mode::Scale, |ui| ui.button(Button::icon(space.0, space.1)).clicked());
        let pivot = if options.center { (icons::CENTER_FOCUS_STRONG, "Centre") } else { (icons::MY_LOCATION, "Pivot") };
        options.center ^= ui.button(Button::icon(pivot.0, pivot.1)).clicked();
        let surface = Button::icon(icons::VERTICAL_ALIGN_BOTTOM, "Snap to surface (Shift)").selected(options.surface);
        options.surface ^= ui.button(surface).clicked();
        ui.toggle(icons::COMPRESS, "Snap to neighbours (N)", &mut options.neighbours);
        options.snap ^= ui.button(Button::icon(icons::GRID_GUIDES, "Snap (Ctrl)").selected(options.snap)).clicked();
        ui.button(Button::icon(icons::EXPAND_MORE, "Snap steps")).popup(edit_steps).unwrap_or(Ok(()))
    })
}

fn edit_steps(ui: &mut Ui) -> Result<()> {
    let before = ui.editor().settings::<Snapping>()?;
    let mut steps = before.clone();
    let rows = [
        ("Move step", &mut steps.move_step, "m", 0.01),
        ("Rotate step", &mut steps.rotate_step, "°", 0.25),
        ("Scale step", &mut steps.scale_step, "", 0.005),
    ];
    for (label, step, unit, per_point) in rows {
        ui.horizontal(|ui| {
            ui.group(Flow::RIGHT, 76.0, |ui| ui.label(label));
            ui.number(Number::new(label).range(0.001..=1000.0).step(per_point).unit(unit).width(72.0), step);
        });
    }
    ui.checkbox("Move by steps, not onto the grid", &mut steps.move_by_steps);
    if steps == before { Ok(()) } else { ui.editor().set_settings("gizmo.Snapping", steps.to_value()) }
}
