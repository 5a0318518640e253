//! Sorts mesh instances into batches. The instances of one batch share their draw calls.

use super::Flags;
use super::bounding_tree::{self, BoundingTree};
use super::model::Model;
use mortise_sdk::prelude::*;
use mortise_sdk::{EntityMap, EntitySet, glam};
use std::any::Any;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// A batch with this many instances is likely to grow much further, while a vast scene is being read.
const LONG_LIST: usize = 1 << 15;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Asset(AssetRef),
    /// A mesh that is generated or bent for this entity.
    Own(Entity),
}

/// What the instances of one batch share. With the flags in here, a pass chooses whole batches.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BatchKey {
    pub source: Source,
    pub materials: Vec<AssetRef>,
    pub translucent: bool,
    /// Its triangles wind the other way.
    pub mirrored: bool,
    pub flags: Flags,
}

impl BatchKey {
    pub fn new(MeshRenderer { mesh, color, materials }: MeshRenderer, world_from_local: Mat4, flags: Flags) -> Self {
        let mirrored = is_mirrored(world_from_local);
        Self { source: Source::Asset(mesh), materials, translucent: color.a < 1.0, mirrored, flags }
    }
}

pub fn is_mirrored(pose: Mat4) -> bool {
    glam::Mat3A::from_mat4(pose).determinant() < 0.0
}

#[derive(Clone, Copy)]
pub struct Instance {
    pub entity: Entity,
    /// Three rows of the world matrix, and the linear colour.
    pub numbers: [f32; 16],
    /// The centre and radius of a sphere around it, in the world.
    pub sphere: (Vec3, f32),
    /// Its largest scale.
    pub stretch: f32,
}

impl Instance {
    #[inline]
    fn new(entity: Entity, (world_from_local, linear_color): (Mat4, Vec4), model: Option<&Model>) -> Self {
        let numbers = Mat4 { w_axis: linear_color, ..world_from_local.transpose() }.to_cols_array();
        let stretch = (0..3).map(|axis| world_from_local.col(axis).length_squared()).fold(0.0, f32::max).sqrt();
        Self { entity, numbers, sphere: sphere(world_from_local, model), stretch }
    }

    pub fn world_from_local(&self) -> Mat4 {
        Mat4 { w_axis: Vec4::W, ..Mat4::from_cols_array(&self.numbers) }.transpose()
    }

    /// The box around its sphere.
    pub fn loose_bounds(&self) -> Bounds {
        let (center, radius) = self.sphere;
        Bounds { min: center - radius, max: center + radius }
    }
}

fn sphere(world_from_local: Mat4, model: Option<&Model>) -> (Vec3, f32) {
    let Some(Model { bounds, .. }) = model else { return Default::default() };
    let reach = world_from_local.abs() * (bounds.size() / 2.0).extend(0.0);
    ((world_from_local * bounds.center().extend(1.0)).truncate(), reach.length())
}

#[derive(Default)]
pub struct Batch {
    pub model: Option<Rc<Model>>,
    pub instances: Vec<Instance>,
    pub tree: BoundingTree,
    /// What the code that draws this batch keeps between pictures. It is dropped with the batch.
    pub draw_cache: OnceCell<Box<dyn Any>>,
    /// Counts changes. The latest are in `touched`, each as the index at which it happened.
    pub revision: u64,
    touched: Vec<u32>,
    /// The revision that `tree` is of.
    fitted: u64,
    /// The revision at which to look whether the instances need sorting.
    next_tidying: u64,
}

impl Batch {
    /// The indices that have changed since a revision, unless it is quicker to start over.
    pub fn touched_since(&self, revision: u64) -> Option<&[u32]> {
        let count = usize::try_from(self.revision - revision).ok()?;
        self.touched.len().checked_sub(count).map(|start| &self.touched[start..])
    }

    fn touch(&mut self, index: usize) {
        if self.touched.len() > 64 + self.instances.len() / 8 {
            self.touched.drain(..self.touched.len() / 2);
        }
        self.touched.push(index as u32);
        self.revision += 1;
    }

    fn touch_all(&mut self) {
        self.touched.clear();
        self.revision += 1;
    }

    fn refit(&mut self) {
        let mut groups = std::mem::take(&mut self.tree);
        groups.refit(
            self.instances.len(),
            |index| self.instances[index].loose_bounds(),
            self.touched_since(self.fitted),
        );
        (self.tree, self.fitted) = (groups, self.revision);
    }

    /// Brings neighbours in space together in the list, if that is due and needed, and gives whether it did.
    fn tidy(&mut self) -> bool {
        let count = self.instances.len() as u64;
        if count < 4096 || self.revision < self.next_tidying {
            return false;
        }
        let scattered = self.tree.is_scattered();
        self.next_tidying = self.revision + if scattered { count * 32 } else { count / 64 };
        if scattered {
            let within = Bounds::around(self.instances.iter().map(|one| one.sphere.0)).unwrap_or_default();
            self.instances.sort_by_cached_key(|one| bounding_tree::curve_place(one.sphere.0, within));
            self.touch_all();
            self.refit();
        }
        scattered
    }
}

/// Every mesh instance of a scene. Once it has settled, no batch is empty.
#[derive(Default)]
pub struct Batches {
    numbers: BTreeMap<BatchKey, u32>,
    /// By number. Those of `vacant` have no kind.
    all: Vec<Batch>,
    vacant: Vec<u32>,
    /// Each entity's batch, and its index there.
    places: EntityMap<(u32, u32)>,
    /// Until it first settles, each instance is one more. Noting their places all at once is quicker.
    settled: bool,
    /// The index after the last one updated, which is often the next.
    guess: usize,
    /// About how many instances there will be in all, if they come over many frames.
    expected: usize,
}

impl Batches {
    /// For instances that come over many frames.
    pub fn with_room_for(instances: usize) -> Self {
        Self {
            places: EntityMap::with_capacity_and_hasher(instances, Default::default()),
            settled: true,
            expected: instances,
            ..Self::default()
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&BatchKey, &Batch)> {
        self.numbers.iter().map(|(kind, number)| (kind, &self.all[*number as usize]))
    }

    pub fn find(&self, entity: Entity) -> Option<(&Model, &Instance)> {
        let &(number, index) = self.places.get(&entity)?;
        let batch = &self.all[number as usize];
        Some((batch.model.as_deref()?, &batch.instances[index as usize]))
    }

    /// The number of a kind's batch, which holds until [`Batches::settle`].
    pub fn number(&mut self, kind: BatchKey, model: impl FnOnce(&Source) -> Option<Rc<Model>>) -> u32 {
        let model = model(&kind.source);
        let number = *self.numbers.entry(kind).or_insert_with(|| {
            self.vacant.pop().unwrap_or_else(|| {
                self.all.push(Batch::default());
                self.all.len() as u32 - 1
            })
        });
        self.set_model(number, model);
        number
    }

    fn set_model(&mut self, number: u32, model: Option<Rc<Model>>) {
        let batch = &mut self.all[number as usize];
        if model.as_ref().map(Rc::as_ptr) != batch.model.as_ref().map(Rc::as_ptr) {
            batch.instances.iter_mut().for_each(|one| one.sphere = sphere(one.world_from_local(), model.as_deref()));
            batch.model = model;
            batch.touch_all();
        }
    }

    /// Gives each batch the present model of its asset. It skips empty batches.
    pub fn refresh_models(&mut self, mut model: impl FnMut(&AssetRef) -> Option<Rc<Model>>) {
        let in_use = self.numbers.iter().filter(|(_, number)| !self.all[**number as usize].instances.is_empty());
        let models = in_use.filter_map(|(kind, number)| match &kind.source {
            Source::Asset(reference) => Some((*number, model(reference))),
            Source::Own(_) => None,
        });
        Vec::from_iter(models).into_iter().for_each(|(number, model)| self.set_model(number, model));
    }

    /// Adds or updates an entity's instance, from its pose and linear colour, and gives whether that
    /// changed anything.
    pub fn put(&mut self, entity: Entity, number: u32, look: (Mat4, Vec4)) -> bool {
        let batch = &mut self.all[number as usize];
        let (instance, end) = (Instance::new(entity, look, batch.model.as_deref()), batch.instances.len());
        let before = match batch.instances.get(self.guess) {
            _ if !self.settled => None,
            Some(next) if next.entity == entity => Some((number, self.guess as u32)),
            _ => self.places.get(&entity).copied(),
        };
        if let Some((_, index)) = before.filter(|(present, _)| *present == number) {
            let changed = std::mem::replace(&mut batch.instances[index as usize], instance).numbers != instance.numbers;
            if changed {
                batch.touch(index as usize);
            }
            self.guess = index as usize + 1;
            return changed;
        }
        if end == LONG_LIST && self.expected > self.places.len() {
            // Growing a long list copies it, which would hold up a frame. So reserve its likely final size in one step.
            let likely = end * self.expected / self.places.len().max(end);
            batch.instances.reserve(likely + likely / 8 - end);
        }
        batch.instances.push(instance);
        batch.touch(end);
        if self.settled {
            self.places.insert(entity, (number, end as u32));
        }
        before.into_iter().for_each(|place| self.vacate(place));
        true
    }

    /// Gives instances new poses, and gives whether that changed anything. Those that need more than that go into `others`:
    /// the `singular` entities, those with no instance, and those that now belong in another batch.
    pub fn repose(
        &mut self,
        ids: &[Entity],
        poses: &[Mat4],
        restless: bool,
        singular: &EntitySet,
        others: &mut Vec<Entity>,
    ) -> bool {
        let mut manners = vec![(false, false); self.all.len()];
        self.numbers.iter().for_each(|(kind, number)| manners[*number as usize] = (kind.mirrored, kind.flags.restless));
        let (mut changed, mut next) = (false, (0, 0));
        for (&id, &pose) in ids.iter().zip(poses) {
            let guess = self.all.get(next.0 as usize).and_then(|batch| batch.instances.get(next.1 as usize));
            let place =
                if guess.is_some_and(|guess| guess.entity == id) { Some(next) } else { self.places.get(&id).copied() };
            let manner = (is_mirrored(pose), restless);
            let fits = |(number, _): &(u32, u32)| manners[*number as usize] == manner && pose.is_finite();
            let Some((number, index)) = place.filter(fits).filter(|_| !singular.contains(&id)) else {
                others.push(id);
                continue;
            };
            let batch = &mut self.all[number as usize];
            let old = &mut batch.instances[index as usize];
            let new = Instance::new(id, (pose, Vec4::from_slice(&old.numbers[12..])), batch.model.as_deref());
            if std::mem::replace(old, new).numbers != new.numbers {
                batch.touch(index as usize);
                changed = true;
            }
            next = (number, index + 1);
        }
        changed
    }

    /// Marks every instance as selected, or as not.
    pub fn set_all_selected(&mut self, selected: bool) {
        for (mut kind, number) in std::mem::take(&mut self.numbers) {
            kind.flags.selected = selected;
            let Some(other) = self.numbers.insert(kind.clone(), number) else { continue };
            let mut pair = [number, other];
            pair.sort_by_key(|number| self.all[*number as usize].instances.len());
            let [smaller, larger] = pair;
            for instance in std::mem::take(&mut self.all[smaller as usize]).instances {
                let batch = &mut self.all[larger as usize];
                self.places.insert(instance.entity, (larger, batch.instances.len() as u32));
                batch.touch(batch.instances.len());
                batch.instances.push(instance);
            }
            self.vacant.push(smaller);
            self.numbers.insert(kind, larger);
        }
    }

    /// Gives whether the entity had an instance.
    pub fn remove(&mut self, entity: Entity) -> bool {
        self.places.remove(&entity).map(|place| self.vacate(place)).is_some()
    }

    fn vacate(&mut self, (number, index): (u32, u32)) {
        let batch = &mut self.all[number as usize];
        batch.instances.swap_remove(index as usize);
        batch.touch(batch.instances.len());
        if let Some(moved) = batch.instances.get(index as usize) {
            self.places.insert(moved.entity, (number, index));
            batch.touch(index as usize);
        }
    }

    /// Ends a round of changes: empty batches go, and the others' trees catch up. Instances are sorted only if this is the
    /// `last` round.
    pub fn settle(&mut self, last: bool) {
        self.numbers.retain(|_, &mut number| {
            let batch = &mut self.all[number as usize];
            if batch.instances.is_empty() {
                *batch = Batch::default();
                self.vacant.push(number);
            } else {
                if batch.fitted != batch.revision {
                    batch.refit();
                }
                if (last && batch.tidy()) || !self.settled {
                    self.places.reserve(if self.settled { 0 } else { batch.instances.len() });
                    for (one, index) in batch.instances.iter().zip(0..) {
                        self.places.insert(one.entity, (number, index));
                    }
                }
            }
            !batch.instances.is_empty()
        });
        self.settled = true;
    }
}
