//! Gives a collider its form, which by default fits its entity's meshes.

use crate::vectors::{Rigid, vector};
use mortise_sdk::physics::{Character, Collider, ColliderShape, RigidBody};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::CircleRenderer;
use mortise_sdk::{EntityMap, EntitySet};
use rapier3d::parry::shape::TriMeshFlags;
use rapier3d::prelude::SharedShape;
use std::collections::HashMap;
use std::rc::Rc;

/// A flat mesh gets a box that reaches this far behind it.
const BEHIND_FLAT: f32 = 0.1;
const THINNEST: f32 = 1e-3;

/// The triangles of one mesh.
struct Triangles {
    points: Vec<Vec3>,
    indices: Vec<[u32; 3]>,
    bounds: Bounds,
}

impl Triangles {
    fn of(mesh: Mesh) -> Option<Rc<Self>> {
        let bounds = Bounds::around(mesh.positions.0.iter().copied()).filter(|_| mesh.check().is_ok())?;
        Some(Rc::new(Self { points: mesh.positions.0, indices: mesh.indices.0.as_chunks().0.into(), bounds }))
    }
}

/// One of the meshes that a collider fits. The key is empty for a generated mesh.
struct Source {
    entity: EntityRef,
    key: String,
    triangles: Rc<Triangles>,
    collider_from_mesh: Mat4,
}

/// A collider's form in its entity's own space, before any scale.
pub struct Fit {
    /// It is never `Auto`.
    pub shape: ColliderShape,
    pub bounds: Bounds,
    /// The entities below the collider whose poses shape it.
    pub followed: Vec<Entity>,
    sources: Vec<Source>,
    /// Takes the sources into `bounds`.
    stretch: Mat4,
}

/// A form for Rapier, and where it is.
#[derive(Clone)]
pub struct Solid {
    pub shape: SharedShape,
    pub place: Rigid,
}

#[derive(Default)]
pub struct Shapes {
    /// The asset store's generation that these are for.
    generation: u64,
    meshes: HashMap<AssetRef, Option<Rc<Triangles>>>,
    /// A level has many walls of one shape, which share it.
    built: HashMap<String, SharedShape>,
    /// The latest box. Equal ones share it, which keeps it in the processor's cache.
    last_box: Option<(Vec3, SharedShape)>,
    /// The mesh that each entity had when a collider was fitted to it.
    fitted: EntityMap<AssetRef>,
    /// No collider above one of these entities fits its meshes.
    pub loose: EntitySet,
}

impl Shapes {
    fn source(&mut self, entity: EntityRef, collider_from_mesh: Mat4) -> Option<Source> {
        if let Some(generated) = entity.get::<GeneratedMesh>() {
            return Some(Source {
                entity,
                key: String::new(),
                triangles: Triangles::of(generated.into())?,
                collider_from_mesh,
            });
        }
        let (mesh, assets) = (entity.get::<MeshRenderer>()?.mesh, Editor::current().assets());
        let read = || assets.get_now(&mesh).ok().and_then(Triangles::of);
        let triangles = self.meshes.entry(mesh.clone()).or_insert_with(read).clone()?;
        self.generation = assets.store_generation();
        self.fitted.insert(entity.id(), mesh.clone());
        Some(Source { entity, key: mesh.key().into(), triangles, collider_from_mesh })
    }

    /// The entity's own mesh, or else those below it that belong to no other collider or body.
    fn sources(&mut self, entity: EntityRef) -> Vec<Source> {
        if self.generation != Editor::current().assets().store_generation() {
            (self.meshes, self.built) = Default::default();
        }
        if let Some(own) = self.source(entity, Mat4::IDENTITY) {
            return vec![own];
        }
        let (mut found, mut waiting) = (Vec::new(), vec![(entity, Mat4::IDENTITY)]);
        while let Some((parent, above)) = waiting.pop() {
            let is_apart = |it: &EntityRef| {
                it.has::<Collider>() || it.has::<RigidBody>() || it.has::<Character>() || self.loose.contains(&it.id())
            };
            for child in
                Vec::from_iter(parent.children().into_iter().filter(|child| child.is_active() && !is_apart(child)))
            {
                let matrix = above * child.get::<Transform>().unwrap_or_default().matrix();
                found.extend(self.source(child, matrix));
                waiting.push((child, matrix));
            }
        }
        found
    }

    /// Whether a collider was last fitted to the mesh that this entity has now.
    pub fn has_fitted(&self, entity: EntityRef) -> bool {
        self.fitted.get(&entity.id()) == entity.get::<MeshRenderer>().map(|renderer| renderer.mesh).as_ref()
    }

    pub fn forget(&mut self, entity: Entity) {
        self.fitted.remove(&entity);
    }

    /// Something that is `filled` has an inside, as a dynamic body and a trigger must.
    pub fn fit(&mut self, entity: EntityRef, collider: &Collider, filled: bool) -> Fit {
        let sources = self.sources(entity);
        let boxes = sources.iter().map(|source| source.triangles.bounds.transformed(source.collider_from_mesh));
        let around = boxes.reduce(Bounds::union).unwrap_or(Bounds::default().grown(0.5));
        let only = sources.first().filter(|it| sources.len() == 1 && it.collider_from_mesh == Mat4::IDENTITY);
        let shape = match (collider.shape, only.map(|source| source.key.as_str())) {
            (ColliderShape::Auto, None) if sources.is_empty() && entity.has::<CircleRenderer>() => {
                ColliderShape::Sphere
            }
            (ColliderShape::Auto | ColliderShape::Convex | ColliderShape::Mesh, _) if sources.is_empty() => {
                ColliderShape::Box
            }
            (ColliderShape::Auto, Some("builtin:cube" | "builtin:plane" | "builtin:quad")) => ColliderShape::Box,
            (ColliderShape::Auto, Some("builtin:sphere")) => ColliderShape::Sphere,
            (ColliderShape::Auto, Some("builtin:capsule")) => ColliderShape::Capsule,
            (ColliderShape::Auto | ColliderShape::Mesh, _) if filled => ColliderShape::Convex,
            (ColliderShape::Auto, _) => ColliderShape::Mesh,
            (chosen, _) => chosen,
        };
        let is_flat = around.size().cmplt(Vec3::splat(THINNEST));
        let thickened = Bounds { min: Vec3::select(is_flat, around.min - BEHIND_FLAT, around.min), ..around };
        let sized = collider.size.map(|size| Bounds { min: size.abs() / -2.0, max: size.abs() / 2.0 });
        let bounds =
            sized.unwrap_or(if shape == ColliderShape::Mesh { around } else { thickened }).moved(collider.offset);
        let growth = Vec3::select(is_flat, Vec3::ONE, bounds.size() / around.size());
        let shift = if sized.is_some() { bounds.center() - around.center() * growth } else { collider.offset };
        let is_shaped = sized.is_none() || matches!(shape, ColliderShape::Convex | ColliderShape::Mesh);
        let links = |source: &Source| {
            [source.entity].into_iter().chain(source.entity.ancestors()).take_while(|link| *link != entity)
        };
        let followed = sources.iter().filter(|_| is_shaped).flat_map(links).map(EntityRef::id).collect();
        Fit { shape, bounds, followed, sources, stretch: Mat4::from_translation(shift) * Mat4::from_scale(growth) }
    }

    /// The form with a scale worked into it, since Rapier has none. `matrix` takes the collider's entity into the space that
    /// the result is in.
    pub fn solid(&mut self, fit: &Fit, matrix: Mat4) -> Solid {
        let (place, scale) = Rigid::split(matrix);
        let half = (fit.bounds.size() * scale.abs() / 2.0).max(Vec3::splat(THINNEST));
        let centered = Rigid { position: matrix.transform_point3(fit.bounds.center()), ..place };
        let shape = match fit.shape {
            ColliderShape::Sphere => SharedShape::ball(half.max_element()),
            ColliderShape::Capsule => capsule(half.y * 2.0, half.x.max(half.z)),
            ColliderShape::Convex | ColliderShape::Mesh if let Some(shape) = self.of_meshes(fit, scale) => {
                return Solid { shape, place };
            }
            _ => {
                self.last_box.take_if(|(own, _)| *own != half);
                self.last_box.get_or_insert_with(|| (half, SharedShape::cuboid(half.x, half.y, half.z))).1.clone()
            }
        };
        Solid { shape, place: centered }
    }

    /// It is `None` if the meshes have no volume or no triangles.
    fn of_meshes(&mut self, fit: &Fit, scale: Vec3) -> Option<SharedShape> {
        let matrix = |source: &Source| Mat4::from_scale(scale) * fit.stretch * source.collider_from_mesh;
        let described = fit.sources.iter().map(|source| format!("{} {:.4}", source.key, matrix(source)));
        let key = format!("{:?} {}", fit.shape, String::from_iter(described));
        if let Some(known) = self.built.get(&key) {
            return Some(known.clone());
        }
        let (mut points, mut indices) = (Vec::new(), Vec::new());
        for source in &fit.sources {
            let (first, matrix) = (points.len() as u32, matrix(source));
            indices.extend(source.triangles.indices.iter().map(|corners| corners.map(|corner| corner + first)));
            points.extend(source.triangles.points.iter().map(|point| vector(matrix.transform_point3(*point))));
        }
        let shape = match fit.shape {
            ColliderShape::Convex => {
                SharedShape::convex_hull(&points).filter(|hull| hull.mass_properties(1.0).mass() > 1e-9)?
            }
            _ => SharedShape::trimesh_with_flags(points, indices, TriMeshFlags::MERGE_DUPLICATE_VERTICES).ok()?,
        };
        /// A body that grows in every update must not fill the memory.
        const MOST_KEPT: usize = 1024;
        if self.built.len() < MOST_KEPT && fit.sources.iter().all(|source| !source.key.is_empty()) {
            self.built.insert(key, shape.clone());
        }
        Some(shape)
    }
}

fn capsule(height: f32, radius: f32) -> SharedShape {
    SharedShape::capsule_y((height / 2.0 - radius).max(0.0), radius.max(THINNEST))
}

/// A character's capsule around its entity's origin. It stands upright however the entity is turned.
pub fn character_solid(character: &Character, scale: Vec3) -> Solid {
    let shape = capsule(character.height * scale.y.abs(), character.radius * scale.x.abs().max(scale.z.abs()));
    Solid { shape, place: Rigid { position: character.offset * scale, ..Rigid::default() } }
}
