//! What the user paints with, and how.

use crate::pieces::Piece;
use mortise_sdk::prelude::*;

pub const TOOL: &str = "paint.tool";

#[derive(Data, Clone, Copy, Default, PartialEq, Debug)]
pub enum Mode {
    #[default]
    Stamp,
    Line,
    Rectangle,
    Erase,
    Scatter,
}

#[derive(State, Default, Clone)]
#[state(persistent)]
pub struct Brush {
    /// The paths of the chosen models and prefabs. Scatter mixes them all, and a tile and a wall make a room. Otherwise
    /// the last one counts.
    pub assets: Vec<String>,
    pub mode: Mode,
    /// Quarter turns to the right.
    pub turns: i32,
    pub scatter: ScatterOptions,
    /// The entity that gets the new pieces as its children.
    pub parent: Entity,
}

#[derive(Data, Clone, Copy, PartialEq)]
pub struct ScatterOptions {
    /// How far from the pointer pieces land.
    #[field(range = 0.0..=100.0, step = 0.05, unit = "m")]
    pub radius: f32,
    /// The least distance between two pieces.
    #[field(range = 0.01.., step = 0.05, unit = "m")]
    pub spacing: f32,
    /// How far a piece may be turned to either side.
    #[field(range = 0.0..=180.0, step = 1.0, unit = "°")]
    pub turn: f32,
    /// How much smaller or larger a piece may be. At 0.2 its scale is between 0.8 and 1.2.
    #[field(range = 0.0..=0.95, step = 0.01)]
    pub scale: f32,
    /// Pieces lean with the surface. Otherwise they stay upright.
    pub lean: bool,
}

impl Default for ScatterOptions {
    fn default() -> Self {
        Self { radius: 2.0, spacing: 1.5, turn: 180.0, scale: 0.2, lean: false }
    }
}

/// The grid on which the Paint tool puts tiles and walls.
#[derive(Settings, Default)]
#[settings(project, title = "Paint")]
pub struct Cells {
    /// The side of a cell. At 0, the next tile or wall that is painted sets it.
    #[field(range = 0.0.., step = 0.05, unit = "m")]
    pub cell_size: f32,
}

pub fn set_cell_size(editor: &Editor, cell_size: f32) -> Result<()> {
    editor.set_settings("paint.Cells", Cells { cell_size }.to_value())
}

impl Brush {
    /// The chosen assets that have loaded.
    pub fn pieces(&self, editor: &Editor) -> Result<Vec<Piece>> {
        self.assets.iter().filter_map(|path| Piece::new(editor, &AssetRef::new(path)).transpose()).collect()
    }

    /// The parent, if this scene has it.
    pub fn parent_in(&self, scene: Scene) -> Option<Entity> {
        self.parent.some().filter(|parent| scene.entity(*parent).exists())
    }

    fn take_up(&mut self, editor: &Editor, mode: Mode) -> Result<()> {
        self.mode = mode;
        if self.assets.is_empty() && mode != Mode::Erase && editor.is_interactive() {
            editor.show_panel("paint.panel")?;
        }
        editor.use_tool(Some(TOOL))
    }
}

/// Paints single pieces.
#[command("paint.stamp", title = "Paint: Stamp", icon = icons::BRUSH, shortcut = "B")]
fn stamp(editor: &mut Editor, brush: &mut Brush) -> Result<()> {
    brush.take_up(editor, Mode::Stamp)
}

/// Paints lines of pieces.
#[command("paint.line", title = "Paint: Line", icon = icons::DIAGONAL_LINE, shortcut = "L")]
fn line(editor: &mut Editor, brush: &mut Brush) -> Result<()> {
    brush.take_up(editor, Mode::Line)
}

/// Fills rectangles with tiles, or puts walls around them.
#[command("paint.rectangle", title = "Paint: Rectangle", icon = icons::RECTANGLE, shortcut = "U")]
fn rectangle(editor: &mut Editor, brush: &mut Brush) -> Result<()> {
    brush.take_up(editor, Mode::Rectangle)
}

/// Deletes the models and prefabs that you drag over.
#[command("paint.erase", title = "Paint: Erase", icon = icons::INK_ERASER)]
fn erase(editor: &mut Editor, brush: &mut Brush) -> Result<()> {
    brush.take_up(editor, Mode::Erase)
}

/// Strews pieces over surfaces.
#[command("paint.scatter", title = "Paint: Scatter", icon = icons::GRAIN, shortcut = "Shift+B")]
fn scatter(editor: &mut Editor, brush: &mut Brush) -> Result<()> {
    brush.take_up(editor, Mode::Scatter)
}
