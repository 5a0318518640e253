//! The viewport's own part of its toolbar: the projection, the 2D mode and the View menu.

use crate::Pane;
use mortise_sdk::prelude::*;

const MENU: [&[&str]; 4] = [
    &["viewport.raise_grid", "viewport.lower_grid"],
    &["viewport.frame_selection", "viewport.frame_all"],
    &["viewport.front", "viewport.right", "viewport.top"],
    &["viewport.align_with_view", "viewport.look_through"],
];

pub fn view_controls(ui: &mut Ui, viewport: &mut Viewport, pane: &mut Pane) -> Result<()> {
    viewport.caller = "viewport.view_controls".into();
    viewport.toolbar(ui, |ui| {
        let camera = &mut pane.camera;
        let (text, label) = if camera.is_orthographic() { ("Ortho", "Orthographic") } else { ("Persp", "Perspective") };
        if ui.button(Button::new(text).label(label).flat().size(vec2(46.0, 22.0))).clicked() {
            camera.toggle_projection();
        }
        camera.flat ^= ui.button(Button::new("2D").flat().selected(camera.flat).size(vec2(28.0, 22.0))).clicked();
        let menu = ui.button(Button::icon(icons::VISIBILITY, "View options")).menu(|ui| options(ui, pane));
        menu.unwrap_or(Ok(()))
    })
}

fn options(ui: &mut Ui, pane: &mut Pane) -> Result<()> {
    let mut item =
        |title: &str, on: bool| ui.button(format!("{}\t{title}", if on { icons::CHECK } else { "" })).clicked();
    pane.hide_grid ^= item("Grid", !pane.hide_grid);
    pane.hide_overlays ^= item("Overlays", !pane.hide_overlays);
    pane.statistics ^= item("Statistics", pane.statistics);
    for group in MENU {
        ui.separator();
        group.iter().try_for_each(|command| ui.command_item(command))?;
    }
    Ok(())
}
