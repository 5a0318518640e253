//! What snapping and picking ask of a scene: the meshes in a box, the vertex under the pointer, and all along a ray.

use super::queries::{meets_box, meets_triangle};
use super::{Instance, Model, Reach, RenderScene, Shape2d};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::View;
use mortise_sdk::spatial::services::Probe;

impl RenderScene {
    /// Visits the meshes that a viewport shows, and whose boxes pass a test. `visit` also learns whether one is locked.
    fn each_shown(&self, passes: impl Fn(Bounds) -> bool, mut visit: impl FnMut(&Model, &Instance, bool)) {
        for (kind, batch) in self.batches.iter().filter(|(kind, _)| self.shows(kind.flags, true)) {
            let Some(model) = batch.model.as_deref() else { continue };
            let reach = |bounds| if passes(bounds) { Reach::Part } else { Reach::Nothing };
            batch.tree.search(batch.instances.len(), reach, |run, _| {
                for instance in &batch.instances[run] {
                    if passes(model.bounds.transformed(instance.world_from_local())) {
                        visit(model, instance, kind.flags.locked);
                    }
                }
            });
        }
    }

    pub fn meshes_in(&self, area: Bounds, ignored: &[Entity]) -> Vec<Entity> {
        let (ignored, mut found) = (self.subtrees(ignored), Vec::new());
        self.each_shown(|bounds| bounds.touches(area), |_, instance, _| found.push(instance.entity));
        found.retain(|entity| !ignored.contains(entity));
        found
    }

    pub fn all_along(&self, ray: Ray) -> Vec<Entity> {
        let mut found = Vec::new();
        let meet = |model: &Model, instance: &Instance, is_locked: bool| {
            let world_from_local = instance.world_from_local();
            let triangles = model.triangles().map(|corners| corners.map(|at| world_from_local.transform_point3(at)));
            let nearest = triangles.filter_map(|corners| Some(meets_triangle(ray, corners)?.0)).reduce(f32::min);
            found.extend(nearest.filter(|_| !is_locked).map(|distance| (distance, instance.entity)));
        };
        self.each_shown(|bounds| meets_box(ray, bounds, f32::INFINITY), meet);
        // Of 2D shapes at one distance, the later one lies on top.
        for ((entity, _), shape) in self.shapes_2d.all.iter().rev() {
            let (pose, is_in_world) = (shape.world_from_local, shape.anchor().is_none());
            let point = ray.hit_plane(pose.w_axis.truncate(), pose.x_axis.truncate().cross(pose.y_axis.truncate()));
            let is_inside = |point: &Vec3| {
                shape.extent().contains(mortise_sdk::spatial::inverse_pose(pose).transform_point3(*point).truncate())
            };
            if is_in_world && self.shows(shape.flags, true) && !shape.flags.locked {
                found.extend(point.filter(is_inside).map(|point| (point.distance(ray.origin), *entity)));
            }
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().map(|(_, entity)| entity).collect()
    }

    /// The point is in pixels from the middle of the picture.
    pub fn on_screen(&self, point: Vec2, picture: Vec2) -> Vec<Entity> {
        let covers = |shape: &Shape2d| {
            let from_anchor =
                shape.anchor().map(|anchor| (point - anchor * picture / 2.0).extend(shape.world_from_local.w_axis.z));
            let inside =
                from_anchor.map(|at| mortise_sdk::spatial::inverse_pose(shape.world_from_local).transform_point3(at));
            self.shows(shape.flags, false) && inside.is_some_and(|inside| shape.extent().contains(inside.truncate()))
        };
        let mut found = Vec::from_iter(self.shapes_2d.all.iter().rev().filter(|(_, shape)| covers(shape)));
        let height = |shape: &Shape2d| shape.world_from_local.w_axis.z;
        found.sort_by(|(_, a), (_, b)| b.layer().cmp(&a.layer()).then(height(b).total_cmp(&height(a))));
        found.into_iter().map(|((entity, _), _)| *entity).collect()
    }

    pub fn nearest_vertex(
        &self,
        view: View,
        point: Vec2,
        reach: f32,
        entities: &[Entity],
        among: bool,
    ) -> Option<Vec3> {
        /// This many of the nearest are tried for one that no surface hides.
        const TRIED: usize = 24;
        let (listed, ray, mut near) = (self.subtrees(entities), view.ray(point), Vec::new());
        let is_near = |bounds: Bounds| {
            let farthest = bounds.center() + view.forward * bounds.size().length();
            meets_box(ray, bounds.grown(view.metres_per_point(farthest) * reach), f32::INFINITY)
        };
        self.each_shown(is_near, |model, instance, _| {
            let world_from_local = instance.world_from_local();
            let corners = (listed.contains(&instance.entity) == among).then(|| model.corners()).into_iter().flatten();
            for corner in corners.map(|corner| world_from_local.transform_point3(corner)) {
                let distance = view.project(corner).map(|shown| shown.distance(point));
                near.extend(distance.filter(|distance| *distance <= reach).map(|distance| (distance, corner)));
            }
        });
        near.sort_by(|a, b| a.0.total_cmp(&b.0).then(view.depth(a.1).total_cmp(&view.depth(b.1))));
        near.dedup();
        let ignored = mortise_sdk::Packed(if among { Vec::new() } else { entities.to_vec() });
        let is_in_sight = |corner: &Vec3| {
            let Some(ray) = view.project(*corner).map(|shown| view.ray(shown)) else { return false };
            let hit = self.raycast(&Probe { ray, ignored: ignored.clone(), isolate: true });
            hit.is_none_or(|hit| hit.distance > corner.distance(ray.origin) - view.metres_per_point(*corner) * 2.0)
        };
        let mut corners = near.iter().map(|(_, corner)| *corner);
        corners.clone().take(TRIED).find(is_in_sight).or_else(|| corners.next())
    }
}
