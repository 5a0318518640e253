//! The Scene panel: a camera on the scene, selection with the pointer, and the home of every
//! plugin's tools and overlays. The picture itself comes from whichever plugin draws views.

#![forbid(unsafe_code)]

mod axis_widget;
mod camera;
mod commands;
mod context_menu;
mod debug_lines;
mod floors;
mod navigation;
mod panel;
mod picture;
mod quarter_turns;
mod selecting;
mod toolbar;
mod tools;

use camera::Camera;
use mortise_sdk::prelude::*;
use std::collections::BTreeMap;

/// How the Scene panel's camera behaves.
#[derive(Settings)]
#[settings(title = "Viewport")]
struct Preferences {
    /// The angle from the bottom of a perspective view to its top.
    #[field(range = 10.0..=120.0, unit = "°")]
    field_of_view: f32,
    /// How far the view turns for each point that the pointer moves.
    #[field(range = 0.05..=1.0, unit = "°")]
    turn_speed: f32,
    /// Moving the pointer up turns the view down.
    invert_y: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { field_of_view: 50.0, turn_speed: 0.3, invert_y: false }
    }
}

/// One Scene panel.
#[derive(Data, Default)]
struct Pane {
    camera: Camera,
    hide_grid: bool,
    hide_overlays: bool,
    statistics: bool,
    /// Where it was last drawn.
    #[field(skip)]
    rect: Rect,
    #[field(skip)]
    gesture: panel::Gesture,
    /// The ghosts that its picture has.
    #[field(skip)]
    ghosts: mortise_sdk::spatial::PosedMeshes,
    /// What lay under the pointer when its menu was opened.
    #[field(skip)]
    under_pointer: Vec<(Entity, usize)>,
    /// A tool had the pointer when the right button went down, or the camera has flown since.
    #[field(skip)]
    skips_menu: bool,
}

/// Every Scene panel, by the number of its instance.
#[derive(State, Default)]
#[state(persistent)]
struct Panes {
    panes: BTreeMap<u32, Pane>,
    /// The one that the pointer was last in, on which commands act.
    current: u32,
    grid_height: f32,
    /// The quarter turns that the tool in use gets in the next frame.
    #[field(skip)]
    waiting_turns: i32,
}

impl Panes {
    fn current(&mut self) -> &mut Pane {
        self.panes.entry(self.current).or_default()
    }
}

export_plugin!(id = "viewport");
