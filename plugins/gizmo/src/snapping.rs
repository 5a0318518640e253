//! Where a move ends while the selection snaps: to the grid, to its neighbours or to a vertex.

use crate::anchor::Anchor;
use crate::dragged_entities::Targets;
use mortise_sdk::Packed;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::Snapping;
use mortise_sdk::spatial::services::NEAREST_VERTEX;

/// Hold this key to move by a vertex.
pub const VERTEX_KEY: &str = "V";

/// One move before it has snapped.
pub struct FreeMove {
    pub anchor: Anchor,
    pub offset: Vec3,
    /// Along which of the anchor's axes it can go.
    pub is_free: [bool; 3],
}

impl FreeMove {
    /// With `by_steps`, or along a slanted axis, it goes in whole steps from where it began.
    pub fn snapped(&self, viewport: &Viewport, targets: &Targets, snapping: Snapping, by_steps: bool) -> Result<Vec3> {
        let Anchor { origin, axes } = self.anchor;
        let free_axes = Vec::from_iter((0..3).filter(|axis| self.is_free[*axis]).map(|axis| axes[axis]));
        let is_square = |axis: Vec3| axis.abs().max_element() > 0.99999;
        let mut pull = Vec3::ZERO;
        if let Some(bounds) = snapping.to_neighbours.then(|| targets.bounds()).flatten() {
            let free =
                Vec3::AXES.map(|world| free_axes.iter().any(|axis| is_square(*axis) && axis.dot(world).abs() > 0.5));
            pull = viewport.pull_of_neighbours(bounds.moved(self.offset), free, &targets.ids())?;
        }
        let onto_grid = snapping.nearest(origin + self.offset, viewport.grid_height) - origin;
        let along = |axis: Vec3| match self.offset.dot(axis) {
            length if pull.dot(axis).abs() > 1e-7 => axis.round() * (length + pull.dot(axis)),
            length if !snapping.to_grid || snapping.step <= 0.0 => axis * length,
            _ if is_square(axis) && !by_steps => axis.round() * onto_grid.dot(axis.round()),
            length => axis * ((length / snapping.step).round() * snapping.step + 0.0),
        };
        Ok(free_axes.into_iter().map(along).sum())
    }
}

/// The vertex of the selection that is nearest to the pointer.
pub fn own_vertex(viewport: &Viewport) -> Result<Option<Vec3>> {
    let (scene, point) = (viewport.scene, viewport.pointer.origin);
    Ok(NEAREST_VERTEX
        .call_if_provided((scene, viewport.view, point, 120.0, Packed(scene.selection()), true))?
        .flatten())
}

/// The move that brings a vertex to the one under the pointer. With none there, it slides at its own height.
pub fn to_other_vertex(viewport: &Viewport, vertex: Vec3, targets: &Targets) -> Result<Option<Vec3>> {
    let (view, point) = (viewport.view, viewport.pointer.position);
    let other = NEAREST_VERTEX.call_if_provided((viewport.scene, view, point, 24.0, Packed(targets.ids()), false))?;
    let on_plane = |normal| viewport.pointer_ray().hit_plane(vertex, normal);
    Ok(other.flatten().or_else(|| on_plane(Vec3::Y)).or_else(|| on_plane(view.forward)).map(|target| target - vertex))
}

pub fn paint_vertex(ui: &mut Ui, viewport: &Viewport, vertex: Vec3) {
    if let Some(dot) = viewport.view.project(vertex) {
        ui.paint_rect(Rect::centered(dot, Vec2::splat(11.0)), 2.0, Role::Outline, Stroke::new(1.5, Role::Window));
    }
}
