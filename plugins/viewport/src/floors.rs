//! Raises and lowers the grid, floor by floor.

use crate::Panes;
use mortise_sdk::prelude::*;

/// How a level is stacked.
#[derive(Settings)]
#[settings(project, title = "Floors")]
struct Floors {
    /// How far the grid rises for each floor.
    #[field(range = 0.01.., step = 0.05, unit = "m")]
    floor_height: f32,
}

impl Default for Floors {
    fn default() -> Self {
        Self { floor_height: 4.0 }
    }
}

impl Panes {
    /// A height is kept to the millimetre, so that going up and down again ends at exactly zero.
    fn set_grid_height(&mut self, height: f32) {
        self.grid_height = (height * 1000.0).round() / 1000.0 + 0.0;
    }
}

/// Raises the grid by one floor.
#[command(icon = icons::ARROW_UPWARD, menu = "View/Grid", order = 140, shortcut = "PageUp")]
fn raise_grid(panes: &mut Panes, floors: &Floors) {
    panes.set_grid_height(panes.grid_height + floors.floor_height);
}

/// Lowers the grid by one floor.
#[command(icon = icons::ARROW_DOWNWARD, menu = "View/Grid", order = 141, shortcut = "PageDown")]
fn lower_grid(panes: &mut Panes, floors: &Floors) {
    panes.set_grid_height(panes.grid_height - floors.floor_height);
}

/// Puts the grid on top of the selection, and makes a floor as high as the selection is.
#[command(title = "Grid on Top of Selection", menu = "View/Grid", order = 142)]
fn grid_on_selection(editor: &mut Editor, panes: &mut Panes, floors: &mut Floors) -> Result<()> {
    let Some(bounds) = editor.scene().bounds_of(&editor.scene().selection()) else {
        bail!("select a wall, or anything else that is as high as a floor");
    };
    panes.set_grid_height(bounds.max.y);
    floors.floor_height = ((bounds.size().y * 1000.0).round() / 1000.0).max(0.01);
    Ok(())
}

/// Puts the grid back at height zero.
#[command(menu = "View/Grid", order = 143)]
pub fn reset_grid(panes: &mut Panes) {
    panes.grid_height = 0.0;
}

/// Says in the toolbar that the grid is raised.
pub fn show_height(ui: &mut Ui, viewport: &mut Viewport) -> Result<()> {
    if viewport.grid_height == 0.0 {
        return Ok(());
    }
    viewport.caller = "viewport.grid_height".into();
    let button = Button::new(format!("{} {} m", icons::LAYERS, viewport.grid_height)).label("Reset the grid's height");
    let is_clicked = viewport.toolbar(ui, |ui| ui.button(button.selected(true)).clicked());
    if is_clicked { ui.editor().run_later("viewport.reset_grid") } else { Ok(()) }
}
