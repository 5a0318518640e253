//! Finds where a capsule gets to when it walks.
//!
//! It moves a little at a time, and is then pushed out of whatever it has entered. That needs only the nearest point of
//! each shape, which is exact. Rapier's own controller casts shapes, which sink into a large floor and catch on it.

use crate::vectors::{from_vector, vector};
use mortise_sdk::physics::Movement;
use mortise_sdk::prelude::*;
use rapier3d::prelude::{Aabb, Collider, ColliderHandle, QueryPipeline, Ray};

/// The distance that a character keeps from everything, in metres.
const SKIN: f32 = 0.01;
/// It touches what is no farther than this beyond its skin.
const TOUCH: f32 = 0.02;
const MOST_PIECES: f32 = 2000.0;

pub struct Walker<'a> {
    pub queries: QueryPipeline<'a>,
    pub radius: f32,
    /// From the capsule's middle to the middle of either round end.
    pub half_length: f32,
    pub step: f32,
    /// The least `y` of the normal of a surface that it stands on.
    pub ground_normal: f32,
}

#[derive(Clone, Copy)]
pub struct Contact {
    pub collider: ColliderHandle,
    pub point: Vec3,
    /// It points at the capsule.
    pub normal: Vec3,
    /// How far it is inside the skin. This is negative for a near miss.
    depth: f32,
    /// If the capsule can stand on it, how far it must rise for that.
    pub lift: Option<f32>,
}

impl Walker<'_> {
    fn is_dynamic(&self, collider: ColliderHandle) -> bool {
        self.queries.colliders[collider].parent().is_some_and(|body| self.queries.bodies[body].is_dynamic())
    }

    /// The height of the step that has this point on its edge or its front, if there is one.
    fn step_top(&self, collider: &Collider, feet: f32, point: Vec3, normal: Vec3) -> Option<f32> {
        let above = (point - normal.with_y(0.0).normalize_or_zero() * TOUCH).with_y(feet + self.step + SKIN);
        let ray = Ray::new(vector(above), vector(Vec3::NEG_Y));
        let hit = collider.shape().cast_ray_and_get_normal(collider.position(), &ray, self.step + SKIN, true)?;
        let top = above.y - hit.time_of_impact;
        (hit.time_of_impact > 0.0 && hit.normal.y.abs() >= self.ground_normal && top >= point.y - TOUCH).then_some(top)
    }

    /// What a collider is to the capsule, going by the point of it that is nearest to one end.
    fn contact(&self, handle: ColliderHandle, middle: Vec3, end: f32) -> Option<Contact> {
        let (collider, reach) = (&self.queries.colliders[handle], self.radius + SKIN);
        let (mut own, mut point) = (middle + Vec3::Y * self.half_length * end, Vec3::ZERO);
        for _ in 0..3 {
            point = from_vector(collider.shape().project_point(collider.position(), vector(own), true).point);
            own.y = point.y.clamp(middle.y - self.half_length, middle.y + self.half_length);
        }
        // One that is wholly inside something walks out freely.
        let normal = (own - point).try_normalize()?;
        let (depth, low_end) = (reach - own.distance(point), middle.y - self.half_length);
        if depth < -TOUCH {
            return None;
        }
        let onto_step = || {
            let top = self.step_top(collider, low_end - reach, point, normal).filter(|_| !self.is_dynamic(handle))?;
            Some(top + (reach.powi(2) - (own - point).with_y(0.0).length_squared()).max(0.0).sqrt() - low_end)
        };
        let lift = if normal.y >= self.ground_normal { Some(depth / normal.y) } else { onto_step() };
        Some(Contact { collider: handle, point, normal, depth, lift })
    }

    fn near(&self, middle: Vec3) -> Vec<(ColliderHandle, f32)> {
        let reach = Vec3::Y * self.half_length + self.radius + SKIN + TOUCH;
        let found = self.queries.intersect_aabb_conservative(Aabb::new(vector(middle - reach), vector(middle + reach)));
        found.flat_map(|(handle, _)| [(handle, -1.0), (handle, 1.0)]).collect()
    }

    pub fn contacts(&self, middle: Vec3) -> Vec<Contact> {
        self.near(middle).into_iter().filter_map(|(handle, end)| self.contact(handle, middle, end)).collect()
    }

    /// Makes one short move, and gives the new middle.
    fn shift(&self, start: Vec3, by: Vec3) -> Vec3 {
        let (mut middle, mut deepest) = (start + by, 0.0_f32);
        for _ in 0..6 {
            deepest = 0.0;
            for (handle, end) in self.near(middle) {
                let Some(Contact { normal, mut depth, lift, .. }) = self.contact(handle, middle, end) else { continue };
                // A body that bumps into it does not move it.
                if self.is_dynamic(handle) && lift.is_none() {
                    depth = depth.min((start - middle).dot(normal));
                }
                let level = normal.with_y(0.0);
                middle += match lift {
                    _ if depth <= 0.0 => continue,
                    Some(lift) => Vec3::Y * lift.max(0.0),
                    // Walking takes it neither up a steep slope nor down under a low roof.
                    None if by.y == 0.0 && level.length_squared() > 0.01 => level * depth / level.length_squared(),
                    None => normal * depth,
                };
                deepest = deepest.max(depth);
            }
            if deepest < 1e-4 {
                break;
            }
        }
        // It stays out of a gap that is too narrow, unless it is in there already.
        let is_wedged = deepest > SKIN && self.contacts(start).iter().all(|it| it.depth < deepest);
        if is_wedged { start } else { middle }
    }

    fn is_grounded(&self, middle: Vec3) -> bool {
        self.contacts(middle).iter().any(|it| it.lift.is_some())
    }

    fn travel(&self, mut middle: Vec3, offset: Vec3) -> Vec3 {
        let pieces = (offset.length() / (self.radius / 3.0)).ceil().clamp(1.0, MOST_PIECES);
        let piece = (offset / pieces).clamp_length_max(self.radius / 3.0);
        for _ in 0..pieces as u32 {
            let parts = [piece.with_y(0.0), Vec3::Y * piece.y].into_iter();
            middle = parts
                .filter(|part| *part != Vec3::ZERO || piece == Vec3::ZERO)
                .fold(middle, |at, by| self.shift(at, by));
        }
        middle
    }

    pub fn walk(&self, start: Vec3, offset: Vec3) -> Movement {
        let mut end = self.travel(start, offset);
        // It keeps to the ground when that falls away by no more than a step.
        if offset.y <= 0.0 && self.is_grounded(start) && !self.is_grounded(end) {
            end =
                Some(self.travel(end, Vec3::NEG_Y * self.step)).filter(|lower| self.is_grounded(*lower)).unwrap_or(end);
        }
        // A jump leaves the ground with its first move, however short that is.
        let is_leaving = offset.y > 0.0 && end.y - start.y < offset.y + SKIN / 10.0;
        Movement { moved: end - start, grounded: !is_leaving && self.is_grounded(end) }
    }
}
