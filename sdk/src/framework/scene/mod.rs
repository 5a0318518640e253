//! [`Scene`], through which a plugin finds, creates, copies and selects the entities of an open scene.

mod bulk;
#[allow(missing_docs, reason = "only macros name these")]
pub mod columns;
mod component;
mod derived;
mod entity;
mod events;
mod map_entries;
mod mirror;
mod removal;
mod several;
mod walk;

pub use bulk::{EntityHasher, EntityMap, EntitySet, Place};
pub use component::{Component, ComponentType};
pub use entity::EntityRef;
pub use events::{Changes, Event};
pub use mirror::Mirror;
pub use removal::{REMOVING, postponing_destroys};
pub use several::exact_name;
pub use walk::Walk;

use crate::framework::extensions::{Callable, host_functions};
use crate::framework::runtime::host::{check, collect, host, text};
use mortise_plugin_api::selection::SelectMode;
use mortise_plugin_api::{DocumentId, EntityId, RSlice, Sink, Status};
use mortise_value::interface::Function;
use mortise_value::{AssetRef, Data, Entity, Packed, Result, Type, Value};
use std::path::PathBuf;

/// A handle to an open scene. Every edit through it can be undone.
///
/// Once the scene is closed, reads find nothing and writes fail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Scene(pub(in crate::framework) DocumentId);

fn raw(entities: &[Entity]) -> RSlice<'_, EntityId> {
    bytemuck::cast_slice(entities).into()
}

fn ids(call: impl FnOnce(Sink<'_, EntityId>) -> Status) -> Result<Vec<Entity>> {
    Ok(collect(call)?.into_iter().map(Entity).collect())
}

impl Scene {
    pub(in crate::framework) fn active() -> Self {
        Self(host().scene.active()())
    }

    /// Returns a handle to the entity with this id, whether or not that entity exists.
    pub fn entity(self, id: Entity) -> EntityRef {
        EntityRef { scene: self, id }
    }

    /// Calls a function that reads this scene. A closed scene gives `None`, and so does a failure, which is logged.
    fn read<A: Data, R: Data>(self, function: &Function<A, R>, arguments: A) -> Option<R> {
        self.is_open().then(|| function.call_or_log(arguments))?
    }

    /// Like [`Scene::entity`], for several ids.
    pub fn entities(self, ids: Vec<Entity>) -> Vec<EntityRef> {
        ids.into_iter().map(|id| self.entity(id)).collect()
    }

    /// Returns how many entities the scene has.
    pub fn count(self) -> usize {
        host().scene.count()(self.0) as usize
    }

    /// Returns the entities that have no parent, in order.
    pub fn roots(self) -> Vec<EntityRef> {
        self.entity(Entity::NONE).children()
    }

    /// Returns every entity, in hierarchy order.
    pub fn all(self) -> Vec<EntityRef> {
        self.entity(Entity::NONE).descendants()
    }

    /// Sorts these entities into hierarchy order. If there is more than one, this walks the whole scene.
    pub fn in_order(self, entities: Vec<EntityRef>) -> Vec<EntityRef> {
        if entities.len() < 2 {
            return entities;
        }
        let wanted: EntitySet = entities.into_iter().map(EntityRef::id).collect();
        self.all().into_iter().filter(|entity| wanted.contains(&entity.id)).collect()
    }

    /// Returns the first entity in hierarchy order that has this name.
    pub fn find(self, name: &str) -> Option<EntityRef> {
        let mut found = Entity::NONE;
        (host().scene.find()(self.0, name.into(), &mut found.0) == Status::OK).then(|| self.entity(found))
    }

    /// Returns the entities that have a `T`, in no particular order.
    pub fn with<T: Component>(self) -> Vec<EntityRef> {
        self.entities(self.ids_with(T::name()))
    }

    /// Returns the ids of the entities that have the component of this name, in no particular order.
    pub fn ids_with(self, component: &str) -> Vec<Entity> {
        ids(|out| host().scene.with()(self.0, component.into(), out)).unwrap_or_default()
    }

    /// Creates a root entity, and returns it. It gets every essential component, such as `Transform`.
    pub fn spawn(self, name: &str) -> Result<EntityRef> {
        self.entity(Entity::NONE).spawn_child(name)
    }

    /// Returns these entities and their descendants as the text of a scene file.
    pub fn copy(self, entities: &[Entity]) -> Result<String> {
        text(|out| host().scene.copy()(self.0, raw(entities), out))
    }

    /// Adds the entities from the text of a scene file, with new ids, and returns their roots.
    pub fn paste(self, text: &str, parent: Option<Entity>) -> Result<Vec<Entity>> {
        ids(|out| host().scene.paste()(self.0, text.into(), &parent.unwrap_or_default().0, out))
    }

    /// Like [`Scene::paste`], for entities that were cut. They keep their ids, so references to them keep working. If
    /// the scene already has one of those ids, they get new ones instead.
    pub fn paste_moved(self, text: &str, parent: Option<Entity>) -> Result<Vec<Entity>> {
        host_functions::PASTE_MOVED.call((self.0, text.to_owned(), parent))
    }

    /// Duplicates these entities and their descendants, and returns the roots of the copies. Each copy goes next to its
    /// original. A reference from one copied entity to another points to the copy.
    pub fn duplicate(self, entities: &[Entity]) -> Result<Vec<Entity>> {
        ids(|out| host().scene.duplicate()(self.0, raw(entities), out))
    }

    /// Returns the ids of the selected entities, in the order in which they were selected.
    pub fn selection(self) -> Vec<Entity> {
        ids(|out| host().selection.get()(self.0, out)).unwrap_or_default()
    }

    /// Returns how many entities are selected.
    pub fn selection_count(self) -> usize {
        host().selection.count()(self.0) as usize
    }

    /// Returns the selected entities, in the order in which they were selected.
    pub fn selected(self) -> Vec<EntityRef> {
        self.entities(self.selection())
    }

    /// Returns the entity that was selected last, which is the one that the Inspector shows.
    pub fn last_selected(self) -> Option<EntityRef> {
        self.read(host_functions::LAST_SELECTED, (self.0,)).flatten().map(|entity| self.entity(entity))
    }

    /// Returns the selected entities that have no selected ancestor. These are the ones that a move should act on.
    pub fn selected_roots(self) -> Vec<EntityRef> {
        self.entities(
            self.read(host_functions::SELECTED_ROOTS, (self.0,)).map(|Packed(roots)| roots).unwrap_or_default(),
        )
    }

    /// Makes these entities the selection. Selecting is not an undo step.
    pub fn select(self, entities: &[Entity]) -> Result<()> {
        check(host().selection.select()(self.0, raw(entities), SelectMode::REPLACE))
    }

    /// Selects every entity, in hierarchy order.
    pub fn select_all(self) -> Result<()> {
        host_functions::SELECT_ALL.call((self.0,))
    }

    /// Adds entities to the selection.
    pub fn select_also(self, entities: &[Entity]) -> Result<()> {
        check(host().selection.select()(self.0, raw(entities), SelectMode::ADD))
    }

    /// Removes entities from the selection.
    pub fn deselect(self, entities: &[Entity]) -> Result<()> {
        check(host().selection.select()(self.0, raw(entities), SelectMode::REMOVE))
    }
}

/// Copies of a scene, which is what Play runs.
impl Scene {
    /// Returns whether the scene is still open.
    pub fn is_open(self) -> bool {
        host().scene.original()(self.0) != DocumentId::default()
    }

    /// Makes a copy of this scene, with the same ids and selection, and returns it. Every panel then shows the copy
    /// instead of this scene.
    ///
    /// The copy has no undo history and is never saved. It ends when its tab is closed, or if this plugin stops.
    pub fn begin_copy(self) -> Result<Self> {
        host_functions::BEGIN_COPY.call((self.0,)).map(Self)
    }

    /// Discards this copy, and has a copy of a scene file stand in for the original instead. If that file is open in a tab,
    /// its unsaved edits are in the copy. If it cannot be read, nothing changes.
    pub fn change_copy(self, file: &std::path::Path) -> Result<Self> {
        host_functions::CHANGE_COPY.call((self.0, file.to_string_lossy().into_owned())).map(Self)
    }

    /// Discards this copy, so that panels show the original again.
    pub fn end_copy(self) -> Result<()> {
        host_functions::END_COPY.call((self.0,))
    }

    /// If this scene is a copy, returns the scene that it was copied from.
    pub fn original(self) -> Option<Self> {
        Some(Self(host().scene.original()(self.0))).filter(|original| ![self, Self::default()].contains(original))
    }
}

/// Its file, and the assets that it refers to.
impl Scene {
    /// Returns the scene's file, or `None` if the scene has never been saved.
    pub fn path(self) -> Option<PathBuf> {
        self.read(host_functions::SCENE_PATH, (self.0,))?.map(Into::into)
    }

    /// Lists every asset that the scene refers to, each once. References in unclaimed data count too.
    pub fn assets(self) -> Result<Vec<AssetRef>> {
        host_functions::SCENE_ASSETS.call((self.0,))
    }

    /// Lists every asset reference that has an effect. Each comes with the entity that holds it, and the kind of asset
    /// that its field accepts. The kind is empty if the field accepts any.
    pub fn asset_uses(self) -> Result<Vec<(Entity, AssetRef, String)>> {
        host_functions::ASSET_USES.call((self.0,))
    }

    /// Lists every asset reference in the scene, each with the entity that holds it. References in unclaimed data count
    /// too.
    pub fn asset_references(self) -> Result<Vec<(Entity, AssetRef)>> {
        host_functions::ASSET_REFERENCES.call((self.0,))
    }
}

impl Data for Scene {
    fn ty() -> Type {
        u64::ty()
    }
    fn to_value(&self) -> Value {
        self.0.0.to_value()
    }
    fn from_value(value: Value) -> Result<Self> {
        u64::from_value(value).map(|handle| Self(DocumentId(handle)))
    }
}
