//! Where rows live: each component type is three dynamic `bevy_ecs` components.
//!
//! One column holds the inline bytes, one the pointer to the rest, and a marker is on the entities
//! whose component is switched off, so a loop over a type can take whole tables and skip those.

use super::Document;
use super::row::{Layout, Rest, Row};
use super::tree::Node;
use bevy_ecs::component::{ComponentCloneBehavior, ComponentDescriptor, ComponentId, StorageType};
use bevy_ecs::ptr::OwningPtr;
use bevy_ecs::world::World;
use mortise_value::Entity;
use std::ptr::NonNull;
use std::sync::Arc;

type RestPointer = Option<Arc<Rest>>;

pub struct Column {
    pub layout: Arc<Layout>,
    inline: ComponentId,
    rest: ComponentId,
    disabled: ComponentId,
}

impl Column {
    fn new(world: &mut World, layout: Arc<Layout>) -> Self {
        unsafe fn drop_rest(pointer: OwningPtr<'_>) {
            // SAFETY: this is the drop function of the `rest` column only.
            unsafe { pointer.drop_as::<RestPointer>() }
        }
        let mut register = |memory, drop| {
            let (storage, clone) = (StorageType::Table, ComponentCloneBehavior::Ignore);
            // SAFETY: each column holds plain bytes with no drop function, or a `RestPointer` with
            // `drop_rest`, and both are `Send` and `Sync`.
            let descriptor = unsafe {
                ComponentDescriptor::new_with_layout(layout.name, storage, memory, drop, true, false, clone, None)
            };
            world.register_component_with_descriptor(descriptor)
        };
        Self {
            inline: register(layout.inline, None),
            rest: register(std::alloc::Layout::new::<RestPointer>(), Some(drop_rest)),
            disabled: register(std::alloc::Layout::new::<()>(), None),
            layout,
        }
    }
}

impl Document {
    /// An entity's component of this stored name.
    pub fn row(&self, entity: Entity, name: &str) -> Option<Row> {
        let (column, stored) = (self.columns.get(name)?, self.world.entity(*self.index.get(&entity)?));
        let (bytes, rest) = (stored.get_by_id(column.inline).ok()?, stored.get_by_id(column.rest).ok()?);
        let size = column.layout.inline.size();
        let mut inline = vec![0u64; size.div_ceil(8)].into_boxed_slice();
        // SAFETY: `put` initialised all `size` bytes of the one and a `RestPointer` in the other.
        let (bytes, rest) = unsafe { (std::slice::from_raw_parts(bytes.as_ptr(), size), rest.deref::<RestPointer>()) };
        bytemuck::cast_slice_mut(&mut inline)[..size].copy_from_slice(bytes);
        Some(Row {
            layout: column.layout.clone(),
            inline,
            rest: rest.clone(),
            enabled: !stored.contains_id(column.disabled),
        })
    }

    /// Whether the component is switched on, if the entity has it.
    pub fn enabled(&self, entity: Entity, name: &str) -> Option<bool> {
        let (column, stored) = (self.columns.get(name)?, self.world.entity(*self.index.get(&entity)?));
        stored.contains_id(column.inline).then(|| !stored.contains_id(column.disabled))
    }

    /// An entity's components, sorted by name.
    pub fn rows(&self, entity: Entity) -> impl Iterator<Item = Row> {
        let stored = self.world.entity(self.index[&entity]);
        let held = self.columns.iter().filter(move |(_, column)| stored.contains_id(column.inline));
        held.filter_map(move |(name, _)| self.row(entity, name))
    }

    /// The entities that have the component of this stored name.
    pub fn with(&self, name: &str) -> Vec<Entity> {
        let Some(column) = self.columns.get(name) else { return Vec::new() };
        let archetypes = self.world.archetypes().iter().filter(|archetype| archetype.contains(column.inline));
        let nodes = archetypes
            .flat_map(|archetype| archetype.entities())
            .filter_map(|found| self.world.get::<Node>(found.id()));
        nodes.map(|node| node.id).collect()
    }

    /// Every type that the document has held.
    pub fn layouts(&self) -> impl Iterator<Item = &Arc<Layout>> {
        self.columns.values().map(|column| &column.layout)
    }

    /// Makes sure that the type has a column.
    pub(super) fn column(&mut self, layout: &Arc<Layout>) {
        self.columns.entry(layout.name).or_insert_with(|| Column::new(&mut self.world, layout.clone()));
    }

    /// Stores a row, in place of any of its type.
    pub(super) fn put(&mut self, entity: Entity, mut row: Row) {
        self.column(&row.layout);
        let column = &self.columns[row.layout.name];
        assert_eq!(column.layout.inline, row.layout.inline, "every row is migrated when its schema changes");
        let mut stored = self.world.entity_mut(self.index[&entity]);
        OwningPtr::make(row.rest, |rest| {
            // SAFETY: the words are aligned for and as large as the layout that was just compared,
            // `rest` is a `RestPointer`, and both ids are this world's.
            unsafe {
                let inline = OwningPtr::new(NonNull::from(&mut *row.inline).cast());
                stored.insert_by_ids(&[column.inline, column.rest], [inline, rest].into_iter());
            }
        });
        if !row.enabled {
            // SAFETY: the marker has the layout of `()`.
            OwningPtr::make((), |marker| unsafe {
                stored.insert_by_id(column.disabled, marker);
            });
        } else if stored.contains_id(column.disabled) {
            stored.remove_by_id(column.disabled);
        }
    }

    pub(super) fn take(&mut self, entity: Entity, name: &str) -> Option<Row> {
        let (row, column) = (self.row(entity, name)?, &self.columns[name]);
        self.world.entity_mut(self.index[&entity]).remove_by_ids(&[column.inline, column.rest, column.disabled]);
        Some(row)
    }
}
