//! What one drag adds and erases. Nothing changes in the scene until the stroke is finished.

use crate::brush::{Brush, Cells, Mode, set_cell_size};
use crate::grid::{Grid, MOST_PIECES, check_count};
use crate::pieces::{Kind, Piece};
use crate::replacing::replace;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::models::SPAWN;

pub struct Stroke {
    pub pieces: Vec<Piece>,
    pub grid: Grid,
    /// Each new piece by its index, with its pose in the world.
    pub added: Vec<(usize, Mat4)>,
    pub erased: Vec<Entity>,
    /// Whether a new piece takes the place of one that is already there.
    pub is_on_grid: bool,
}

impl Stroke {
    /// Until the project has a cell size, the last piece's own size stands in.
    pub fn new(editor: &Editor, pieces: Vec<Piece>, normal: Vec3, height: f32) -> Result<Self> {
        let chosen = Some(editor.settings::<Cells>()?.cell_size).filter(|size| *size > 0.0);
        let cell = chosen.or(pieces.last().map(Piece::own_cell)).unwrap_or(1.0);
        Ok(Self {
            pieces,
            grid: Grid { cell, normal, height },
            added: Vec::new(),
            erased: Vec::new(),
            is_on_grid: false,
        })
    }

    pub fn kind(&self) -> Option<Kind> {
        self.pieces.last().map(|piece| self.grid.kind(piece.shape.bounds))
    }

    /// Whether its pieces are a tile and a wall, which together make a room.
    pub fn makes_rooms(&self) -> bool {
        let kinds = Vec::from_iter(self.pieces.iter().map(|piece| self.grid.kind(piece.shape.bounds)));
        kinds == [Kind::Tile, Kind::Wall] || kinds == [Kind::Wall, Kind::Tile]
    }

    /// Adds the last piece along a line or over a rectangle, or else a room. A place that the stroke already has stays as
    /// it is.
    pub fn extend(&mut self, mode: Mode, ends: [Vec3; 2], turns: i32) -> Result<()> {
        let count = if mode == Mode::Rectangle && self.makes_rooms() { 2 } else { 1 };
        for (index, piece) in self.pieces.iter().enumerate().skip(self.pieces.len().saturating_sub(count)) {
            let mut poses = self.grid.poses(piece, mode, ends, turns)?;
            let middle = |pose: &Mat4| pose.transform_point3(piece.shape.bounds.center());
            let is_near = |old: &Mat4, new: &Mat4| middle(old).distance(middle(new)) < self.grid.cell * 0.12;
            poses.retain(|new| !self.added.iter().any(|(own, old)| *own == index && is_near(old, new)));
            self.added.extend(poses.into_iter().map(|pose| (index, pose)));
        }
        self.is_on_grid = true;
        check_count(self.added.len() as f32)
    }

    /// Makes the stroke erase what is in its places, and add nothing.
    pub fn erase_instead(&mut self, scene: Scene) -> Result<()> {
        for (index, pose) in std::mem::take(&mut self.added) {
            self.erased.extend(self.grid.occupants(scene, &self.pieces[index], pose)?.into_iter().map(EntityRef::id));
        }
        Ok(())
    }

    /// Carries the stroke out as one undo step, and returns the entities that are in its places now.
    pub fn finish(self, editor: &Editor, parent: Option<Entity>) -> Result<Vec<Entity>> {
        let scene = editor.scene();
        let sets_cell = self.is_on_grid && self.pieces.last().is_some_and(Piece::is_modular);
        if sets_cell && editor.settings::<Cells>()?.cell_size <= 0.0 {
            set_cell_size(editor, self.grid.cell)?;
        }
        // Asking for all of them first spares the renderer an update after each new piece.
        let occupant = |(index, pose): &(usize, Mat4)| match self.is_on_grid {
            true => self.grid.occupants(scene, &self.pieces[*index], *pose).map(|mut found| found.pop()),
            false => Ok(None),
        };
        let occupants = self.added.iter().map(occupant).collect::<Result<Vec<_>>>()?;
        editor.transaction(if self.added.is_empty() { "Erase" } else { "Paint" }, || {
            self.erased.iter().map(|id| scene.entity(*id)).filter(|it| it.exists()).try_for_each(EntityRef::destroy)?;
            let put = |((index, pose), occupant): (&(usize, Mat4), _)| {
                self.put(scene, &self.pieces[*index], *pose, occupant, parent)
            };
            self.added.iter().zip(occupants).map(put).collect()
        })
    }

    fn put(
        &self,
        scene: Scene,
        piece: &Piece,
        pose: Mat4,
        occupant: Option<EntityRef>,
        parent: Option<Entity>,
    ) -> Result<Entity> {
        let new = scene.entity(match occupant {
            // Two rooms share the wall between them.
            Some(same) if piece.is_shown_by(same) && self.added.len() > 1 => return Ok(same.id()),
            Some(other) => return replace(other, &piece.asset, Some(pose)),
            None => SPAWN.call((piece.asset.clone(), parent))?,
        });
        // A prefab's root may be turned or scaled, as its ghost was.
        if let Some(own) = new.get::<Transform>() {
            new.set_world_matrix(pose * own.matrix())?;
        }
        Ok(new.id())
    }
}

/// Paints with a model or a prefab between two points, on a grid at the height of the first. It returns the pieces.
#[command("paint.stroke", title = "Paint", hidden)]
fn stroke(
    editor: &mut Editor,
    asset: AssetRef,
    mode: Mode,
    from: Vec3,
    to: Option<Vec3>,
    turns: Option<i32>,
) -> Result<Vec<Entity>> {
    let (scene, ends, turns) = (editor.scene(), [from, to.unwrap_or(from)], turns.unwrap_or(0));
    let Some(piece) = Piece::new(editor, &asset)? else {
        bail!("{} is not a prefab or a model with a mesh, or it is still loading", asset.path);
    };
    let mut stroke = Stroke::new(editor, vec![piece], Vec3::Y, from.y)?;
    match mode {
        Mode::Stamp | Mode::Line | Mode::Rectangle => stroke.extend(mode, ends, turns)?,
        Mode::Erase => stroke.extend(Mode::Rectangle, ends, turns).and_then(|()| stroke.erase_instead(scene))?,
        Mode::Scatter => {
            let options = editor.state::<Brush>()?.scatter;
            let dabs =
                (ends[0].distance(ends[1]) / options.radius.max(options.spacing) * 2.0).ceil().min(MOST_PIECES as f32);
            for dab in 0..=dabs as u32 {
                let point = ends[0].lerp(ends[1], dab as f32 / dabs.max(1.0));
                stroke.scatter(scene, Hit { entity: Entity::NONE, point, normal: Vec3::Y, distance: 0.0 }, options)?;
            }
        }
    }
    stroke.finish(editor, None)
}
