//! Reads many entities in one call, for caches and panels that must keep up with large scenes.

use super::columns::Query;
use super::{Component, Scene, raw};
use crate::framework::extensions::host_functions;
use crate::framework::runtime::host::{collect, host};
use mortise_plugin_api::Sink;
use mortise_plugin_api::columns::Access;
use mortise_plugin_api::scene::Node;
use mortise_value::{Entity, Packed, Result};
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};

/// A hash map with entities as keys. It is several times faster than one with the standard hasher.
pub type EntityMap<T> = HashMap<Entity, T, BuildHasherDefault<EntityHasher>>;
/// A hash set of entities. It is several times faster than one with the standard hasher.
pub type EntitySet = HashSet<Entity, BuildHasherDefault<EntityHasher>>;

/// A fast hasher for entity ids, based on multiplication. It gives the same hashes in every run.
#[derive(Clone, Copy, Debug, Default)]
pub struct EntityHasher(u64);

impl Hasher for EntityHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|byte| self.write_u64(u64::from(*byte)));
    }
    #[inline]
    fn write_u64(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }
    #[inline]
    fn write_u128(&mut self, id: u128) {
        self.write_u64((id >> 64) as u64);
        self.write_u64(id as u64);
    }
    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

/// An entity's place in the hierarchy. A parent, sibling, child or owner that it does not have is [`Entity::NONE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// Its parent.
    pub parent: Entity,
    /// The sibling before it.
    pub previous: Entity,
    /// The sibling after it.
    pub next: Entity,
    /// Its first child.
    pub first_child: Entity,
    /// See [`EntityRef::owner`](crate::EntityRef::owner).
    pub owner: Entity,
    /// How many children it has.
    pub children: u32,
    /// Its depth in the hierarchy. This is one for a root, and zero if the entity does not exist.
    pub depth: u32,
    /// Its own active flag.
    pub active: bool,
    /// Whether it and all its ancestors are active.
    pub active_in_scene: bool,
}

impl Place {
    fn of(node: &Node) -> Self {
        let [parent, previous, next, first_child, owner] =
            [node.parent, node.previous, node.next, node.first, node.owner].map(Entity);
        let &Node { children, depth, active, active_in_scene, .. } = node;
        Self { parent, previous, next, first_child, owner, children, depth, active, active_in_scene }
    }
}

/// Functions that read many entities in one call. If the scene is closed, they find nothing.
impl Scene {
    /// Returns each entity's place in the hierarchy.
    pub fn places(self, entities: &[Entity]) -> Vec<Place> {
        let mut places = Vec::with_capacity(entities.len());
        let mut take = |nodes: &[Node]| places.extend(nodes.iter().map(Place::of));
        let _ = host().columns.nodes()(self.0, raw(entities), Sink::new(&mut take));
        places
    }

    /// Returns each entity's parent, or [`Entity::NONE`]. This is faster than [`Scene::places`].
    pub fn parents(self, entities: &[Entity]) -> Vec<Entity> {
        let parents = collect(|out| host().columns.parents()(self.0, raw(entities), out));
        parents.unwrap_or_default().into_iter().map(Entity).collect()
    }

    /// Returns a few of the selected entities, as a sample of the whole selection.
    ///
    /// Every way in which a selected entity differs from the last selected one appears in at least one sample. The last
    /// selected entity is also the last sample.
    pub fn selection_samples(self) -> Vec<Entity> {
        self.read(host_functions::SELECTION_SAMPLES, (self.0,)).map(|Packed(samples)| samples).unwrap_or_default()
    }

    /// Does one frame's share of the work of [`Scene::selection_samples`], and returns whether the samples are ready. The
    /// work starts again whenever the scene changes.
    pub fn compare_selection(self) -> bool {
        self.read(host_functions::COMPARE_SELECTION, (self.0,)).unwrap_or(true)
    }

    /// Calls `visit` with each entity's index in `entities` and its name. `visit` cannot edit the scene.
    pub fn each_name(self, entities: &[Entity], mut visit: impl FnMut(usize, &str)) {
        // In blocks, so that `visit` runs outside the host's call and may panic.
        let (mut text, mut ends) = (Vec::new(), Vec::new());
        for (block, entities) in entities.chunks(4096).enumerate() {
            let mut take = |name: &[u8]| {
                text.extend_from_slice(name);
                ends.push(text.len());
            };
            let _ = host().columns.names()(self.0, raw(entities), Sink::new(&mut take));
            let (all, mut start) = (String::from_utf8_lossy(&text), 0);
            for (index, end) in ends.drain(..).enumerate() {
                visit(block * 4096 + index, &all[std::mem::replace(&mut start, end)..end]);
            }
            text.clear();
        }
    }

    /// Calls `visit` for each entity that has an enabled `T`, with its index in `entities` and the component. With
    /// `disabled_too`, disabled components are visited as well.
    ///
    /// `visit` cannot edit the scene. Fails if no loaded plugin has registered the type.
    pub fn each<T: Component>(
        self,
        entities: &[Entity],
        disabled_too: bool,
        mut visit: impl FnMut(usize, &T),
    ) -> Result<()> {
        let (mut query, mut position, mut outcome) = (Query::new(self), 0, Ok(()));
        let mut lease = query.lease::<T>(Access::OPTIONAL.with(Access::DISABLED, disabled_too))?;
        query.gather(entities, &mut |span| {
            let mut entered = lease.enter::<false, true>(span);
            span.each_row(|row| {
                let shown = entered.with(row, |value| {
                    value.into_iter().for_each(|value| visit(position, value));
                    Ok(())
                });
                if shown.is_err() {
                    outcome = shown;
                }
                position += 1;
            });
        })?;
        outcome
    }

    /// Calls `change` for each active entity that has both components enabled, and stores what it changes. This is as fast
    /// as a system, and like a system it works only in a playing scene. `change` cannot edit the scene in any other way.
    pub fn update_each<A: Component, B: Component>(self, mut change: impl FnMut(Entity, &mut A, &mut B)) -> Result<()> {
        let (mut query, mut outcome) = (Query::new(self), Ok(()));
        let (mut first, mut second) = (query.lease::<A>(Access::WRITE)?, query.lease::<B>(Access::WRITE)?);
        query.sweep(&mut 0, &mut |span| {
            let (mut first, mut second) = (first.enter::<true, false>(span), second.enter::<true, false>(span));
            span.each_row(|row| {
                let changed = first.with(row, |first| {
                    second.with(row, |second| {
                        first.zip(second).into_iter().for_each(|(first, second)| change(row.entity(), first, second));
                        Ok(())
                    })
                });
                if changed.is_err() {
                    outcome = changed;
                }
            });
        })?;
        outcome.and(first.finish(self)).and(second.finish(self))
    }
}
