//! Mesh instances, grouped so that each group is one draw call and uploads only what changed.

use super::Marks;
use super::model::Model;
use mortise_sdk::gpu::{Attribute, Buffer, BufferKind, Draw};
use mortise_sdk::prelude::*;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::rc::Rc;

/// Three rows of the world matrix, the colour, and the number that picking reads.
pub const INSTANCE: &[Attribute] =
    &[Attribute::VEC4, Attribute::VEC4, Attribute::VEC4, Attribute::VEC4, Attribute::F32];
type Row = [f32; 17];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Asset(AssetRef),
    Generated(Entity),
}

/// What the instances of one batch share. With the marks in here, a pass chooses whole batches.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    pub source: Source,
    pub material: AssetRef,
    pub translucent: bool,
    pub marks: Marks,
}

pub struct Instance {
    pub entity: Entity,
    pub world_from_local: Mat4,
    color: Color,
    number: u32,
}

impl Instance {
    fn row(&self) -> Row {
        let mut row = [self.number as f32; 17];
        row[..16].copy_from_slice(&self.world_from_local.transpose().to_cols_array());
        row[12..16].copy_from_slice(&self.color.to_linear().to_array());
        row
    }
}

#[derive(Default)]
pub struct Batch {
    pub model: Option<Rc<Model>>,
    pub instances: Vec<Instance>,
    /// The buffer, and how many instances it has room for.
    buffer: Option<(Buffer, usize)>,
    /// Spans the instances that differ from the buffer.
    stale: Option<Range<usize>>,
}

impl Batch {
    fn touch(&mut self, index: usize) {
        let stale = self.stale.get_or_insert(index..index);
        *stale = stale.start.min(index)..stale.end.max(index + 1);
    }

    /// Its draw call, without pipeline or bind groups. There is none while its mesh is missing.
    pub fn draw(&mut self) -> Result<Option<Draw>> {
        let (Some(model), count) = (&self.model, self.instances.len()) else { return Ok(None) };
        let (buffer, room) = match self.buffer.take().filter(|(_, room)| *room >= count) {
            Some(fitting) => fitting,
            None => {
                self.stale = Some(0..count);
                let room = count + count / 2;
                (Buffer::zeroed(BufferKind::VERTEX, room * size_of::<Row>())?, room)
            }
        };
        if let Some(stale) = self.stale.take().filter(|stale| stale.start < count) {
            let rows: Vec<Row> = self.instances[stale.start..stale.end.min(count)].iter().map(Instance::row).collect();
            buffer.write(stale.start, &rows)?;
        }
        let [vertices, indices] = model.buffers()?;
        let mut draw = Draw { indices: indices.handle(), instances: count as u32, ..Draw::default() };
        draw.count = model.triangles().len() as u32 * 3;
        draw.buffers[..2].copy_from_slice(&[vertices.handle(), buffer.handle()]);
        self.buffer = Some((buffer, room));
        Ok(Some(draw))
    }
}

/// Every mesh instance of a scene. No batch is empty.
#[derive(Default)]
pub struct Batches {
    pub by_kind: BTreeMap<Rc<Kind>, Batch>,
    places: HashMap<Entity, (Rc<Kind>, usize)>,
    /// The entity of each number; the first is number one.
    numbered: Vec<Entity>,
    free_numbers: Vec<u32>,
}

impl Batches {
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.places.keys().copied()
    }

    pub fn entity_numbered(&self, number: u32) -> Option<Entity> {
        self.numbered.get(number.checked_sub(1)? as usize).copied()
    }

    pub fn find(&self, entity: Entity) -> Option<(&Model, &Instance)> {
        let (kind, index) = self.places.get(&entity)?;
        let batch = &self.by_kind[kind];
        Some((batch.model.as_deref()?, &batch.instances[*index]))
    }

    /// Adds or updates an entity's instance, and gives whether that changed anything. `model` is
    /// asked only if the batch is new.
    pub fn put(
        &mut self,
        entity: Entity,
        kind: Kind,
        (world_from_local, color): (Mat4, Color),
        model: impl FnOnce(&Source) -> Option<Rc<Model>>,
    ) -> bool {
        if let Some((_, index)) = self.places.get(&entity).filter(|(present, _)| **present == kind) {
            let batch = self.by_kind.get_mut(&kind).expect("an instance's batch exists");
            let instance = &mut batch.instances[*index];
            let changed = (instance.world_from_local, instance.color) != (world_from_local, color);
            if changed {
                (instance.world_from_local, instance.color) = (world_from_local, color);
                batch.touch(*index);
            }
            return changed;
        }
        self.remove(entity);
        let number = self.free_numbers.pop().unwrap_or_else(|| {
            self.numbered.push(entity);
            self.numbered.len() as u32
        });
        self.numbered[number as usize - 1] = entity;
        let kind = self.by_kind.get_key_value(&kind).map_or_else(|| Rc::new(kind.clone()), |(kind, _)| kind.clone());
        let batch = self
            .by_kind
            .entry(kind.clone())
            .or_insert_with(|| Batch { model: model(&kind.source), ..Batch::default() });
        self.places.insert(entity, (kind, batch.instances.len()));
        batch.touch(batch.instances.len());
        batch.instances.push(Instance { entity, world_from_local, color, number });
        true
    }

    /// Gives whether the entity had an instance.
    pub fn remove(&mut self, entity: Entity) -> bool {
        let Some((kind, index)) = self.places.remove(&entity) else { return false };
        let batch = self.by_kind.get_mut(&kind).expect("an instance's batch exists");
        self.free_numbers.push(batch.instances.swap_remove(index).number);
        if let Some(moved) = batch.instances.get(index) {
            self.places.insert(moved.entity, (kind, index));
            batch.touch(index);
        } else if batch.instances.is_empty() {
            self.by_kind.remove(&kind);
        }
        true
    }
}
