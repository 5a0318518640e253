//! What tools need in order to put things into a level: the grid, snapping, and ghosts of what is about to be placed.

use super::services::{self, Probe};
use super::{Bounds, Hit, MeshRenderer, Viewport};
use mortise_sdk::extensions::Callable;
use mortise_sdk::glam::{Mat4, Vec3};
use mortise_sdk::{Entity, Packed, Result, Scene, record};

/// Meshes, each with the matrices at which it is drawn.
pub type PosedMeshes = Vec<(MeshRenderer, Packed<Mat4>)>;

record! {
    /// How the user wants things to snap.
    #[derive(Copy)]
    pub struct Snapping {
        /// Whether positions snap to the grid.
        to_grid: bool,
        /// The distance between the grid's points, in metres.
        step: f32,
        /// Whether boxes snap to those of their neighbours.
        to_neighbours: bool,
    }

    /// What a model or a prefab looks like, apart from any scene.
    pub struct Shape {
        /// Its meshes.
        meshes: PosedMeshes,
        /// The box around them.
        bounds: Bounds,
    }
}

impl Snapping {
    /// Returns the user's present choices. With no plugin that offers them, nothing snaps.
    pub fn current() -> Self {
        services::SNAPPING.call_or_log(()).unwrap_or_default()
    }

    /// Returns the point of the grid that is nearest to `point`. The grid has a plane at this height.
    pub fn nearest(self, point: Vec3, height: f32) -> Vec3 {
        let origin = Vec3::Y * height;
        if self.step > 0.0 { ((point - origin) / self.step).round() * self.step + origin } else { point }
    }
}

impl Scene {
    /// Returns the models, prefab instances and loose meshes that show in a viewport and touch a box. Each comes with its
    /// own box. The entities in `ignored` and their descendants are left out.
    pub fn pieces_in(self, area: Bounds, ignored: &[Entity]) -> Result<Vec<(Entity, Bounds)>> {
        let meshes = services::MESHES_IN.call_if_provided((self, area, Packed(ignored.to_vec())))?.unwrap_or_default();
        let mut wholes = Vec::from_iter(meshes.0.into_iter().map(|mesh| self.entity(mesh).whole().id()));
        wholes.sort();
        wholes.dedup();
        Ok(wholes.into_iter().filter_map(|whole| Some((whole, self.bounds_of(&[whole])?))).collect())
    }
}

impl Viewport {
    /// Returns where the pointer meets the grid. In a view that sees the floor edge-on, the grid faces the camera.
    pub fn grid_point(&self) -> Option<Vec3> {
        let is_edge_on = self.view.orthographic && self.view.forward.y.abs() < 0.02;
        let (point, normal) =
            if is_edge_on { (Vec3::ZERO, self.view.forward) } else { (Vec3::Y * self.grid_height, Vec3::Y) };
        self.pointer_ray().hit_plane(point, normal)
    }

    /// Returns the surface under the pointer, or else the grid. A raised grid hides what lies below it. A hit on the grid
    /// has no entity.
    pub fn ground(&self, ignored: &[Entity]) -> Result<Option<Hit>> {
        let probe = Probe { ray: self.pointer_ray(), ignored: Packed(ignored.to_vec()), isolate: true };
        let on_grid = self.grid_point().map(|point| Hit {
            entity: Entity::NONE,
            point,
            normal: Vec3::Y,
            distance: point.distance(probe.ray.origin),
        });
        let is_hidden = |hit: &Hit| self.grid_height != 0.0 && on_grid.is_some_and(|grid| grid.distance < hit.distance);
        Ok(self.scene.probe(probe)?.filter(|hit| !is_hidden(hit)).or(on_grid))
    }

    /// Returns the small move that makes a box touch its neighbours, or line up with their sides. It is zero along the
    /// axes that are not `free`, and where no side is within a few points of the screen.
    pub fn pull_of_neighbours(&self, moving: Bounds, free: [bool; 3], ignored: &[Entity]) -> Result<Vec3> {
        const REACH: f32 = 16.0;
        let reach = self.view.metres_per_point(moving.center()) * REACH;
        let neighbours = self.scene.pieces_in(moving.grown(reach), ignored)?;
        // Flat and thin things have many sides close together, so the neighbours of a like size count first.
        let pull = |axis: usize| {
            let pulls = neighbours.iter().flat_map(|(_, other)| {
                let unlike = (other.size()[axis] - moving.size()[axis]).abs() > reach;
                let touching = [other.max[axis] - moving.min[axis], other.min[axis] - moving.max[axis]];
                let lined_up = [other.min[axis] - moving.min[axis], other.max[axis] - moving.max[axis]];
                touching.into_iter().chain(lined_up).map(move |pull| (unlike, pull))
            });
            let near = pulls.filter(|(_, pull)| free[axis] && pull.abs() <= reach);
            near.min_by(|a, b| a.0.cmp(&b.0).then(a.1.abs().total_cmp(&b.1.abs()))).map_or(0.0, |(_, pull)| pull)
        };
        Ok(Vec3::from_array([0, 1, 2].map(pull)))
    }

    /// Shows see-through copies of a shape in this frame's picture, one at each pose in world space.
    pub fn ghost(&mut self, shape: &Shape, poses: &[Mat4]) {
        for (renderer, own) in &shape.meshes {
            let placed = poses.iter().flat_map(|pose| own.0.iter().map(move |own| *pose * *own));
            self.ghosts.push((renderer.clone(), Packed(placed.collect())));
        }
    }
}
