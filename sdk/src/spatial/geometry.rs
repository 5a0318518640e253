//! Boxes and rays, and the questions about a scene's meshes that they answer.

use super::services::{self, Probe};
use crate::glam::{Mat4, Vec3};
use crate::{Data, Editor, Entity, EntityRef, Packed, Result, Scene, bail, record};

/// An axis-aligned box.
#[derive(Data, Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// Its lowest corner.
    pub min: Vec3,
    /// Its highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The smallest box around the points, if there are any.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// The smallest box around both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Its centre.
    pub fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// Its extent along each axis.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// The box around this one in another space.
    #[must_use]
    pub fn transformed(self, matrix: Mat4) -> Self {
        let center = matrix.transform_point3(self.center());
        let reach = matrix.abs().transform_vector3(self.size() / 2.0);
        Self { min: center - reach, max: center + reach }
    }
}

/// A half-line.
#[derive(Data, Clone, Copy, Debug, Default, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Where it points, at unit length.
    pub direction: Vec3,
}

impl Ray {
    /// The point at this distance along it.
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Where it meets the plane through `point`. A ray within about a degree of the plane misses,
    /// so that a drag along it cannot run off to infinity.
    pub fn hit_plane(self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let slope = self.direction.dot(normal.try_normalize()?);
        let distance = (point - self.origin).dot(normal.normalize()) / slope;
        (slope.abs() > 0.02 && distance >= 0.0).then(|| self.at(distance))
    }
}

record! {
    /// Where a ray meets a mesh.
    #[derive(Copy)]
    pub struct Hit {
        /// The mesh's entity.
        entity: Entity,
        /// The point, in the world.
        point: Vec3,
        /// The triangle's normal, on the side that the ray came from.
        normal: Vec3,
        /// From the ray's origin, in metres.
        distance: f32,
    }
}

impl Scene {
    /// The first triangle of an active, enabled mesh that a ray meets. The direction can have any
    /// length but zero.
    pub fn raycast(self, origin: Vec3, direction: Vec3) -> Result<Option<Hit>> {
        self.raycast_past(origin, direction, &[])
    }

    /// [`Scene::raycast`] that passes through these entities and their descendants.
    pub fn raycast_past(self, origin: Vec3, direction: Vec3, ignored: &[Entity]) -> Result<Option<Hit>> {
        let Some(direction) = direction.try_normalize().filter(|_| origin.is_finite()) else {
            bail!("a ray needs an origin and a direction, but has {origin} and {direction}");
        };
        self.probe(Probe { ray: Ray { origin, direction }, ignored: Packed(ignored.to_vec()), isolate: false })
    }

    pub(super) fn probe(self, probe: Probe) -> Result<Option<Hit>> {
        services::call_if_provided(services::RAYCAST, (self, probe))
    }

    /// The world's box around the meshes of these entities and their descendants, if they have any.
    pub fn bounds_of(self, entities: &[Entity]) -> Option<Bounds> {
        Editor::new().call(services::BOUNDS, (self, Packed(entities.to_vec()))).unwrap_or_default()
    }
}

impl EntityRef {
    /// The world's box around its meshes and those of its descendants, if there are any.
    pub fn bounds(self) -> Option<Bounds> {
        self.scene.bounds_of(&[self.id])
    }
}
