//! Raycasts, bounds and counts, from the real triangles in world space. 2D shapes and
//! placeholders can be framed, but are neither measured nor hit.

use super::{Batch, Flags, Instance, Model, Reach, RenderScene, Shape2d};
use mortise_sdk::EntitySet;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::Probe;
use std::cell::Cell;

impl RenderScene {
    fn meshes(&self, wanted: impl Fn(Flags) -> bool) -> impl Iterator<Item = (&Model, &Batch)> {
        let batches = self.batches.iter().filter(move |(kind, _)| wanted(kind.flags));
        batches.filter_map(|(_, batch)| Some((batch.model.as_deref()?, batch)))
    }

    fn real_meshes(&self, wanted: impl Fn(Flags) -> bool) -> impl Iterator<Item = (&Model, &Batch)> {
        self.meshes(wanted).filter(|(model, _)| !model.placeholder)
    }

    pub(super) fn subtrees(&self, roots: &[Entity]) -> EntitySet {
        let mut found = EntitySet::default();
        for &root in roots {
            if found.insert(root) {
                found.extend(self.scene.entity(root).descendants().into_iter().map(EntityRef::id));
            }
        }
        found
    }

    pub fn triangles(&self) -> u64 {
        self.real_meshes(|_| true)
            .map(|(model, batch)| model.mesh.triangle_count() as u64 * batch.instances.len() as u64)
            .sum()
    }

    pub fn triangle_bounds(&self) -> Option<Bounds> {
        self.real_meshes(|_| true).filter_map(enclose_batch).reduce(Bounds::union)
    }

    /// The box around all that shows in the world, which is found once for each version.
    pub fn extent(&self) -> Bounds {
        let known = self.extent.get().filter(|(version, _)| *version == self.version);
        let (_, extent) = known.unwrap_or_else(|| {
            let shapes_2d =
                self.shapes_2d.all.values().filter(|shape_2d| !shape_2d.flags.hidden).filter_map(Shape2d::bounds);
            // To find a bent mesh's exact box, every vertex would have to be moved in every frame.
            let quickly = |(model, batch): (&Model, &Batch)| match &batch.instances[..] {
                [only] if model.is_bent() && self.scene != self.tab => {
                    Some(model.bounds.transformed(only.world_from_local()))
                }
                // The same goes for the instances of a crowd that moves.
                many if many.len() > 4096 && self.scene != self.tab => batch.tree.bounds(),
                _ => enclose_batch((model, batch)),
            };
            let extent = shapes_2d.chain(self.meshes(|flags| !flags.hidden).filter_map(quickly)).reduce(Bounds::union);
            (self.version, extent.unwrap_or_default())
        });
        self.extent.set(Some((self.version, extent)));
        extent
    }

    /// Whether some triangle that shows has its front toward one who looks this way.
    pub fn faces(&self, looking: Vec3) -> bool {
        let shown = self.meshes(|flags| !flags.hidden);
        shown.flat_map(|(model, batch)| batch.instances.iter().map(move |one| (model, one))).any(|(model, one)| {
            let world_from_local = one.world_from_local();
            let handedness = if world_from_local.determinant() < 0.0 { -1.0 } else { 1.0 };
            let mut triangles =
                model.triangles().map(|corners| corners.map(|at| world_from_local.transform_vector3(at)));
            triangles.any(|[a, b, c]| (b - a).cross(c - a).dot(looking) * handedness < 0.0)
        })
    }

    pub fn bounds_of(&self, roots: &[Entity]) -> Option<Bounds> {
        let entities = self.subtrees(roots);
        let shapes_2d = entities.iter().flat_map(|entity| self.shapes_2d.of(*entity)).filter_map(Shape2d::bounds);
        shapes_2d.chain(enclose(entities.iter().filter_map(|entity| self.batches.find(*entity)))).reduce(Bounds::union)
    }

    pub fn raycast(&self, &Probe { ray, ref ignored, isolate }: &Probe) -> Option<Hit> {
        let ignored = self.subtrees(&ignored.0);
        let nearest = Cell::new(None::<Hit>);
        let reach = || nearest.get().map_or(f32::INFINITY, |hit| hit.distance);
        for (model, batch) in self.real_meshes(|flags| self.shows(flags, isolate)) {
            let meet = |instance: &Instance| {
                let (entity, world_from_local) = (instance.entity, instance.world_from_local());
                let is_crossed = |bounds: Bounds| meets_box(ray, bounds.transformed(world_from_local), reach());
                if !is_crossed(model.bounds) || ignored.contains(&entity) {
                    return;
                }
                // Triangles go to the world, because a flattened entity has no space to bring the ray into.
                model.triangles_near(is_crossed, |triangle| {
                    let met = meets_triangle(ray, triangle.map(|corner| world_from_local.transform_point3(corner)));
                    if let Some((distance, normal)) = met.filter(|met| met.0 < reach()) {
                        nearest.set(Some(Hit { entity, point: ray.at(distance), normal, distance }));
                    }
                });
            };
            let crossed = |bounds| if meets_box(ray, bounds, reach()) { Reach::Part } else { Reach::Nothing };
            batch.tree.search(batch.instances.len(), crossed, |run, _| batch.instances[run].iter().for_each(meet));
        }
        nearest.get()
    }
}

fn enclose_batch((model, batch): (&Model, &Batch)) -> Option<Bounds> {
    batch.tree.exact(batch.instances.len(), &|run| enclose(batch.instances[run].iter().map(|one| (model, one))))
}

fn enclose<'a>(instances: impl Iterator<Item = (&'a Model, &'a Instance)>) -> Option<Bounds> {
    instances.fold(None, |so_far: Option<Bounds>, (model, instance)| {
        let world_from_local = instance.world_from_local();
        // An instance whose own box adds nothing needs no look at its vertices.
        if so_far.is_some_and(|so_far| so_far.union(model.bounds.transformed(world_from_local)) == so_far) {
            return so_far;
        }
        let corners = model.corners().map(|corner| world_from_local.transform_point3(corner));
        Bounds::around(corners).into_iter().chain(so_far).reduce(Bounds::union)
    })
}

pub(super) fn meets_box(ray: Ray, bounds: Bounds, reach: f32) -> bool {
    // The margin lets a ray that runs along a face, or meets a flat box, through to the triangles.
    let margin = (bounds.min.abs().max(bounds.max.abs()).max_element() * 1e-5).max(1e-9);
    let [low, high] = [bounds.min - margin, bounds.max + margin].map(|side| (side - ray.origin) / ray.direction);
    low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(reach)
}

/// The distance and the normal toward the ray, by the method of Möller and Trumbore.
pub(super) fn meets_triangle(ray: Ray, [a, b, c]: [Vec3; 3]) -> Option<(f32, Vec3)> {
    /// Neighbours overlap by this much, so that no ray slips between them.
    const SEAM: f32 = 1e-5;
    let (first, second, offset) = (b - a, c - a, ray.origin - a);
    let (across, along) = (ray.direction.cross(second), offset.cross(first));
    let determinant = first.dot(across);
    let [u, v, distance] = (vec3(offset.dot(across), ray.direction.dot(along), second.dot(along)) / determinant).into();
    let inside = u >= -SEAM && v >= -SEAM && u + v <= 1.0 + SEAM && distance >= 0.0;
    inside.then(|| (distance, first.cross(second).normalize_or_zero() * determinant.signum() + Vec3::ZERO))
}
