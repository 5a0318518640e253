//! Mesh instances, grouped so that those of one group can share their draw calls.

use super::Marks;
use super::model::Model;
use mortise_sdk::prelude::*;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Asset(AssetRef),
    Generated(Entity),
}

/// What the instances of one batch share. With the marks in here, a pass chooses whole batches.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    pub source: Source,
    pub materials: Vec<AssetRef>,
    pub translucent: bool,
    /// Its triangles wind the other way.
    pub mirrored: bool,
    pub marks: Marks,
}

impl Kind {
    pub fn new(MeshRenderer { mesh, color, materials }: MeshRenderer, world_from_local: Mat4, marks: Marks) -> Self {
        let mirrored = world_from_local.determinant() < 0.0;
        Self { source: Source::Asset(mesh), materials, translucent: color.a < 1.0, mirrored, marks }
    }
}

pub struct Instance {
    pub entity: Entity,
    pub world_from_local: Mat4,
    /// Three rows of the world matrix, and the linear colour.
    pub numbers: [f32; 16],
    /// The centre and radius of a sphere around it, in the world.
    pub sphere: (Vec3, f32),
    /// Its largest scale.
    pub stretch: f32,
}

impl Instance {
    fn new(entity: Entity, (world_from_local, color): (Mat4, Color), model: Option<&Model>) -> Self {
        let mut numbers = world_from_local.transpose().to_cols_array();
        numbers[12..].copy_from_slice(&color.to_linear().to_array());
        let stretch = (0..3).map(|axis| world_from_local.col(axis).length()).fold(0.0, f32::max);
        Self { entity, world_from_local, numbers, sphere: sphere(world_from_local, model), stretch }
    }
}

fn sphere(world_from_local: Mat4, model: Option<&Model>) -> (Vec3, f32) {
    let bounds = model.map(|model| model.bounds.transformed(world_from_local)).unwrap_or_default();
    (bounds.center(), bounds.size().length() / 2.0)
}

pub struct Batch {
    pub model: Option<Rc<Model>>,
    pub instances: Vec<Instance>,
}

impl Batch {
    pub fn set_model(&mut self, model: Option<Rc<Model>>) {
        if model.as_ref().map(Rc::as_ptr) != self.model.as_ref().map(Rc::as_ptr) {
            self.instances.iter_mut().for_each(|one| one.sphere = sphere(one.world_from_local, model.as_deref()));
            self.model = model;
        }
    }
}

/// Every mesh instance of a scene. No batch is empty.
#[derive(Default)]
pub struct Batches {
    pub by_kind: BTreeMap<Rc<Kind>, Batch>,
    places: HashMap<Entity, (Rc<Kind>, usize)>,
}

impl Batches {
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.places.keys().copied()
    }

    pub fn find(&self, entity: Entity) -> Option<(&Model, &Instance)> {
        let (kind, index) = self.places.get(&entity)?;
        let batch = &self.by_kind[kind];
        Some((batch.model.as_deref()?, &batch.instances[*index]))
    }

    /// Adds or updates an entity's instance, and gives whether that changed anything. `model` is
    /// asked only if the batch is new. Each instance of [`Entity::NONE`] is one more.
    pub fn put(
        &mut self,
        entity: Entity,
        kind: Kind,
        look: (Mat4, Color),
        model: impl FnOnce(&Source) -> Option<Rc<Model>>,
    ) -> bool {
        if let Some((_, index)) = self.places.get(&entity).filter(|(present, _)| **present == kind) {
            let batch = self.by_kind.get_mut(&kind).expect("an instance's batch exists");
            let instance = Instance::new(entity, look, batch.model.as_deref());
            let changed = instance.numbers != batch.instances[*index].numbers;
            batch.instances[*index] = instance;
            return changed;
        }
        self.remove(entity);
        let kind = self.by_kind.get_key_value(&kind).map_or_else(|| Rc::new(kind.clone()), |(kind, _)| kind.clone());
        let batch =
            self.by_kind.entry(kind.clone()).or_insert_with(|| Batch { model: model(&kind.source), instances: vec![] });
        if entity != Entity::NONE {
            self.places.insert(entity, (kind, batch.instances.len()));
        }
        batch.instances.push(Instance::new(entity, look, batch.model.as_deref()));
        true
    }

    /// Gives whether the entity had an instance.
    pub fn remove(&mut self, entity: Entity) -> bool {
        let Some((kind, index)) = self.places.remove(&entity) else { return false };
        let batch = self.by_kind.get_mut(&kind).expect("an instance's batch exists");
        batch.instances.swap_remove(index);
        if let Some(moved) = batch.instances.get(index) {
            self.places.insert(moved.entity, (kind, index));
        } else if batch.instances.is_empty() {
            self.by_kind.remove(&kind);
        }
        true
    }
}
