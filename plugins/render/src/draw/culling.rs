//! Decides which instances a pass can see, and which level of detail each of them needs.

use crate::scene::{Batch, Instance, Level, Reach};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::View;

/// A level of detail may stray by this many pixels.
const STRAY: f32 = 0.6;

#[derive(Clone)]
pub struct Frustum {
    pub view: View,
    /// The frustum's sides, which face inward.
    planes: [Vec4; 6],
    /// The error that does not show, in metres: at a depth of one metre if `perspective`.
    tolerance: Option<f32>,
    perspective: bool,
    /// The lamp that looks through it.
    pub lamp: Option<Entity>,
}

impl Frustum {
    /// For the view's own pixels, or the part of them that the matrix is cropped to.
    pub fn of_view(view: View, clip_from_world: Mat4, simplify: bool) -> Self {
        let tolerance = simplify.then(|| STRAY * view.height / view.pixels()[1] as f32);
        Self { view, planes: planes(clip_from_world), tolerance, perspective: !view.orthographic, lamp: None }
    }

    /// For a shadow map whose texels are this many metres wide.
    pub fn of_sun(view: View, (shadow_from_world, texel): (Mat4, f32), simplify: bool) -> Self {
        Self {
            view,
            planes: planes(shadow_from_world),
            tolerance: simplify.then_some(STRAY * texel),
            perspective: false,
            lamp: None,
        }
    }

    /// For one side of a lamp, whose range is the view's `far`. Its map may be simplified to this many pixels across.
    pub fn of_lamp(lamp: Entity, view: View, clip_from_world: Mat4, pixels: Option<u32>) -> Self {
        let mut planes = planes(clip_from_world);
        planes[5] = (-view.forward).extend(view.forward.dot(view.eye) + view.far);
        Self {
            view,
            planes,
            tolerance: pixels.map(|pixels| STRAY * 2.0 / pixels as f32),
            perspective: true,
            lamp: Some(lamp),
        }
    }

    /// Whether an instance is the lamp's own mesh, or a small one around the lamp such as a bulb or a flame.
    pub fn is_part_of_lamp(&self, instance: &Instance) -> bool {
        const LARGEST: f32 = 0.5;
        let (center, radius) = instance.sphere;
        self.lamp.is_some_and(|lamp| {
            lamp == instance.entity || (radius < LARGEST && center.distance(self.view.eye) < radius)
        })
    }

    pub fn sees(&self, (center, radius): (Vec3, f32)) -> bool {
        !self.planes.iter().any(|plane| plane.dot(center.extend(1.0)) < -radius)
    }

    fn reach(&self, bounds: Bounds) -> Reach {
        let (center, half) = (bounds.center().extend(1.0), bounds.size() / 2.0);
        let sides = self.planes.map(|plane| (plane.dot(center), plane.truncate().abs().dot(half)));
        if sides.iter().any(|(distance, radius)| *distance < -radius) {
            Reach::Nothing
        } else if sides.iter().any(|(distance, radius)| distance < radius) {
            Reach::Part
        } else {
            Reach::Whole
        }
    }

    /// Whether the box around a whole batch is in sight.
    pub fn may_see(&self, batch: &Batch) -> bool {
        batch.tree.bounds().is_some_and(|bounds| self.reach(bounds) != Reach::Nothing)
    }

    /// Hands over the runs of a batch's instances that are in sight.
    pub fn each_run(&self, batch: &Batch, mut take: impl FnMut(std::ops::Range<usize>)) {
        let visit = |run: std::ops::Range<usize>, whole: bool| match whole {
            true => take(run),
            false => run.filter(|index| self.sees(batch.instances[*index].sphere)).for_each(|one| take(one..one + 1)),
        };
        batch.tree.search(batch.instances.len(), |bounds| self.reach(bounds), visit);
    }

    /// The coarsest level whose error does not show; zero is the whole mesh.
    pub fn level(&self, instance: &Instance, coarser: &[Level]) -> usize {
        coarser
            .iter()
            .take_while(|level| level.detail.error * instance.stretch < self.tolerance(instance.sphere))
            .count()
    }

    /// Whether both see the same things at the same detail.
    pub fn is_like(&self, other: &Self) -> bool {
        // As bits, since an endless far plane is not a number.
        let key = |frustum: &Self| {
            let planes = frustum.planes.map(|plane| plane.to_array().map(f32::to_bits));
            (planes, frustum.tolerance, frustum.perspective.then_some((frustum.view.eye, frustum.view.forward)))
        };
        key(self) == key(other)
    }

    pub fn simplifies(&self) -> bool {
        self.tolerance.is_some()
    }

    /// The error that does not show anywhere in this sphere, in metres.
    fn tolerance(&self, (center, radius): (Vec3, f32)) -> f32 {
        let distance = if self.perspective { (self.view.depth(center) - radius).max(0.0) } else { 1.0 };
        self.tolerance.unwrap_or_default() * distance
    }
}

fn planes(clip_from_world: Mat4) -> [Vec4; 6] {
    let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
    [w + x, w - x, w + y, w - y, z, w - z].map(|plane| plane / plane.truncate().length())
}
