//! Bounding boxes and rays, and the raycasts and bounds queries of a scene.

use super::services::{self, Probe};
use mortise_sdk::extensions::Callable;
use mortise_sdk::glam::{Mat4, Vec3};
use mortise_sdk::{Data, Entity, EntityRef, Packed, Result, Scene, bail, record};

/// An axis-aligned box.
#[derive(Data, Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// Its lowest corner.
    pub min: Vec3,
    /// Its highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// Returns the smallest box around the points, or `None` if there are no points.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// Returns the smallest box around both boxes.
    #[must_use]
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Returns the box with each side moved outward by `margin`.
    #[must_use]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Returns the box moved by `offset`.
    #[must_use]
    pub fn moved(self, offset: Vec3) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// Returns whether the two boxes have any point in common.
    pub fn touches(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// Returns the box's centre.
    #[inline]
    pub fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// Returns the box's length along each axis.
    #[inline]
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// Transforms the box by a matrix, and returns the axis-aligned box around the result.
    #[must_use]
    pub fn transformed(self, matrix: Mat4) -> Self {
        let center = matrix.transform_point3(self.center());
        let reach = matrix.abs().transform_vector3(self.size() / 2.0);
        Self { min: center - reach, max: center + reach }
    }
}

/// A ray, which starts at a point and goes on for ever in one direction.
#[derive(Data, Clone, Copy, Debug, Default, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Its direction, at unit length.
    pub direction: Vec3,
}

impl Ray {
    /// Returns the point at this distance along the ray.
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Returns where the ray meets the plane through `point`, or `None` if it misses. A ray that is within about a
    /// degree of parallel to the plane counts as a miss, so that a drag cannot run off to infinity.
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
        /// The point, in world space.
        point: Vec3,
        /// The triangle's normal, on the side that the ray came from.
        normal: Vec3,
        /// The distance from the ray's origin, in metres.
        distance: f32,
    }
}

impl Scene {
    /// Returns the first triangle that a ray hits, or `None`. Only enabled meshes on active entities count. The
    /// direction can have any length. Fails if the direction is zero, or if either vector is not finite.
    pub fn raycast(self, origin: Vec3, direction: Vec3) -> Result<Option<Hit>> {
        self.raycast_past(origin, direction, &[])
    }

    /// Like [`Scene::raycast`], but the ray passes through these entities and their descendants.
    pub fn raycast_past(self, origin: Vec3, direction: Vec3, ignored: &[Entity]) -> Result<Option<Hit>> {
        let Some(direction) = direction.try_normalize().filter(|_| origin.is_finite()) else {
            bail!("a ray needs an origin and a direction, but has {origin} and {direction}");
        };
        self.probe(Probe { ray: Ray { origin, direction }, ignored: Packed(ignored.to_vec()), isolate: false })
    }

    /// Returns the first triangle that a probe hits. Unlike [`Scene::raycast`], it can see only what a viewport shows.
    pub fn probe(self, probe: Probe) -> Result<Option<Hit>> {
        Ok(services::RAYCAST.call_if_provided((self, probe))?.flatten())
    }

    /// Returns the world-space box around the meshes, sprites, circles and texts of these entities and their
    /// descendants. Returns `None` if they have none.
    pub fn bounds_of(self, entities: &[Entity]) -> Option<Bounds> {
        self.is_open().then(|| services::BOUNDS.call_or_log((self, Packed(entities.to_vec()))))??
    }
}

impl EntityRef {
    /// Returns [`Scene::bounds_of`] for this entity and its descendants.
    pub fn bounds(self) -> Option<Bounds> {
        self.scene().bounds_of(&[self.id()])
    }
}
