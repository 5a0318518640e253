//! [`EntityRef`], which reads and edits one entity: its place in the hierarchy and its components.

use super::removal::{announce_removal, postpone_destroy};
use super::{Component, Scene, ids};
use crate::framework::runtime::host::{check, host, receive, send, text};
use crate::framework::runtime::logger;
use mortise_plugin_api::Status;
use mortise_plugin_api::scene::Node;
use mortise_value::records::Attached;
use mortise_value::{Entity, Result, Value};
use std::panic::Location;

/// A handle to one entity in one scene. If the entity does not exist, reads find nothing and writes fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntityRef {
    pub(in crate::framework) scene: Scene,
    pub(in crate::framework) id: Entity,
}

/// The entity's identity, and its place in the hierarchy.
impl EntityRef {
    /// Returns the entity's id. To refer to an entity from a component's field, store this id.
    pub fn id(self) -> Entity {
        self.id
    }

    /// Returns the scene that the entity is in.
    pub fn scene(self) -> Scene {
        self.scene
    }

    fn node(self) -> Option<Node> {
        let mut node = Node::default();
        (host().scene.node()(self.scene.0, &self.id.0, &mut node) == Status::OK).then_some(node)
    }

    fn relative(self, pick: fn(Node) -> [u8; 16]) -> Option<Self> {
        Entity(pick(self.node()?)).some().map(|id| self.scene.entity(id))
    }

    /// Returns whether the entity exists.
    pub fn exists(self) -> bool {
        self.node().is_some()
    }

    /// Returns the entity's name.
    pub fn name(self) -> String {
        text(|out| host().scene.name()(self.scene.0, &self.id.0, out)).unwrap_or_default()
    }

    /// Renames the entity.
    pub fn set_name(self, name: &str) -> Result<()> {
        check(host().scene.set_name()(self.scene.0, &self.id.0, name.into()))
    }

    /// Returns the entity's own active flag, whatever those of its ancestors are.
    pub fn is_active(self) -> bool {
        self.node().is_some_and(|node| node.active)
    }

    /// Returns whether the entity and all its ancestors are active. The entity is drawn only if they are.
    pub fn is_active_in_scene(self) -> bool {
        self.node().is_some_and(|node| node.active_in_scene)
    }

    /// Sets the entity's own active flag.
    pub fn set_active(self, active: bool) -> Result<()> {
        check(host().scene.set_active()(self.scene.0, &self.id.0, active))
    }

    /// Returns the entity's parent, or `None` for a root.
    pub fn parent(self) -> Option<Self> {
        self.relative(|node| node.parent)
    }

    /// Returns the sibling before this entity, if there is one.
    pub fn previous_sibling(self) -> Option<Self> {
        self.relative(|node| node.previous)
    }

    /// Returns the sibling after this entity, if there is one.
    pub fn next_sibling(self) -> Option<Self> {
        self.relative(|node| node.next)
    }

    /// Returns the entity's first child, if it has one.
    pub fn first_child(self) -> Option<Self> {
        self.relative(|node| node.first)
    }

    /// If a plugin derived this entity, as for a part of a prefab instance, returns the ancestor that it was derived
    /// for.
    pub fn owner(self) -> Option<Self> {
        self.relative(|node| node.owner)
    }

    /// Iterates over the entity's parent, that parent's parent, and so on.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |entity| entity.parent())
    }

    /// Returns how many children the entity has.
    pub fn child_count(self) -> usize {
        self.node().map_or(0, |node| node.children as usize)
    }

    fn below(self, deep: bool) -> Vec<Self> {
        self.scene.entities(ids(|out| host().scene.children()(self.scene.0, &self.id.0, deep, out)).unwrap_or_default())
    }

    /// Returns the entity's children, in order.
    pub fn children(self) -> Vec<Self> {
        self.below(false)
    }

    /// Returns all the entity's descendants, in hierarchy order.
    pub fn descendants(self) -> Vec<Self> {
        self.below(true)
    }

    /// Creates an entity as the last child of this one, and returns it.
    pub fn spawn_child(self, name: &str) -> Result<Self> {
        let mut child = Entity::NONE;
        check(host().scene.spawn()(self.scene.0, name.into(), &self.id.0, &mut child.0))?;
        Ok(self.scene.entity(child))
    }

    /// Makes the entity the last child of `parent`, or a root if that is `None`. The entity keeps its world pose.
    pub fn set_parent(self, parent: Option<Entity>) -> Result<()> {
        self.place(parent, None, true)
    }

    /// Moves the entity under `parent`. It goes before the sibling `before`, or last if that is `None`. Fails if the
    /// move would make a cycle.
    pub fn place(self, parent: Option<Entity>, before: Option<Entity>, keep_world_pose: bool) -> Result<()> {
        let (parent, before) = (parent.unwrap_or_default(), before.unwrap_or_default());
        check(host().scene.place()(self.scene.0, &self.id.0, &parent.0, &before.0, keep_world_pose))
    }

    /// Copies the entity and its descendants, and returns the copy.
    pub fn duplicate(self) -> Result<Self> {
        Ok(self.scene.entity(self.scene.duplicate(&[self.id])?.first().copied().unwrap_or_default()))
    }

    /// Deletes the entity and its descendants. Inside a lifecycle hook or a timer, the deletion waits until that
    /// function returns.
    pub fn destroy(self) -> Result<()> {
        if postpone_destroy(self) { Ok(()) } else { self.destroy_now() }
    }

    /// Like [`destroy`](Self::destroy), but never waits. In a playing scene, the destroy hooks run first.
    pub fn destroy_now(self) -> Result<()> {
        if announce_removal(self, None)? {
            return Ok(());
        }
        check(host().scene.destroy()(self.scene.0, &self.id.0))
    }

    /// Returns whether the entity is selected.
    pub fn is_selected(self) -> bool {
        host().selection.contains()(self.scene.0, &self.id.0)
    }
}

/// The entity's components, by Rust type.
impl EntityRef {
    /// Returns whether the entity has a `T`.
    pub fn has<T: Component>(self) -> bool {
        self.has_named(T::name())
    }

    /// Returns a copy of the entity's `T`, or `None` if it has none.
    pub fn get<T: Component>(self) -> Option<T> {
        T::from_value(self.value(T::name()).ok()?).ok()
    }

    /// Adds a component, and the components that it requires. Returns the entity. Fails if the entity already has a
    /// `T`, unless it can have several.
    #[allow(clippy::should_implement_trait)]
    pub fn add<T: Component>(self, component: T) -> Result<Self> {
        self.add_named(T::name(), &component.to_value())?;
        Ok(self)
    }

    /// Changes the entity's `T`. Fails if it has none.
    pub fn set<T: Component>(self, component: &T) -> Result<()> {
        self.set_value(T::name(), &component.to_value())
    }

    /// Changes the entity's `T`, or adds one if it has none.
    pub fn insert<T: Component>(self, component: T) -> Result<()> {
        if self.has::<T>() { self.set(&component) } else { self.add(component).map(drop) }
    }

    /// Reads the entity's `T`, lets `change` edit it, and writes it back. Fails if the entity has none.
    pub fn update<T: Component>(self, change: impl FnOnce(&mut T)) -> Result<()> {
        let mut component = T::from_value(self.value(T::name())?)?;
        change(&mut component);
        self.set(&component)
    }

    /// Removes the entity's `T`. Fails if that is essential, or if another component requires it.
    pub fn remove<T: Component>(self) -> Result<()> {
        self.remove_named(T::name())
    }
}

/// The entity's components, by name. Pass a stored name such as `spinner.Spinner`, or a short name such as `Spinner` if
/// only one type has it.
impl EntityRef {
    /// Lists all the entity's components, including unclaimed ones, sorted by name.
    pub fn components(self) -> Vec<Attached> {
        receive(|out| host().scene.components()(self.scene.0, &self.id.0, out)).unwrap_or_default()
    }

    /// Returns whether the entity has the component.
    pub fn has_named(self, component: &str) -> bool {
        host().scene.has()(self.scene.0, &self.id.0, component.into(), false)
    }

    /// Returns whether the entity has the component, and that component is enabled.
    pub fn is_enabled(self, component: &str) -> bool {
        host().scene.has()(self.scene.0, &self.id.0, component.into(), true)
    }

    /// Enables or disables a component.
    pub fn set_enabled(self, component: &str, enabled: bool) -> Result<()> {
        check(host().scene.set_enabled()(self.scene.0, &self.id.0, component.into(), enabled))
    }

    /// Returns a component's fields as a struct value. Fails if the entity does not have the component.
    pub fn value(self, component: &str) -> Result<Value> {
        receive(|out| host().scene.get()(self.scene.0, &self.id.0, component.into(), out))
    }

    /// Adds a component. Fields that the struct value leaves out take their defaults.
    pub fn add_named(self, component: &str, fields: &Value) -> Result<()> {
        check(host().scene.add()(self.scene.0, &self.id.0, component.into(), send(fields)[..].into()))
    }

    /// Changes only the fields that the struct value names, also inside nested structs.
    pub fn set_value(self, component: &str, fields: &Value) -> Result<()> {
        check(host().scene.set()(self.scene.0, &self.id.0, component.into(), send(fields)[..].into()))
    }

    /// Fills `numbers` with some of a component's numbers, from the one at `first` on. Those are its `f32` fields and the
    /// parts of its vectors and colours, in the order of its fields. This is several times faster than [`Self::value`].
    #[inline]
    pub fn read_numbers(self, component: &str, first: usize, numbers: &mut [f32]) -> Result<()> {
        let (count, mut take) = (numbers.len(), |given: &[f32]| numbers.copy_from_slice(given));
        let out = mortise_plugin_api::Sink::new(&mut take);
        check(host().columns.numbers()(self.scene.0, &self.id.0, component.into(), first, count, out))
    }

    /// Changes some of [a component's numbers](Self::read_numbers). A NaN leaves its number as it is.
    #[inline]
    pub fn set_numbers(self, component: &str, first: usize, numbers: &[f32]) -> Result<()> {
        check(host().columns.set_numbers()(self.scene.0, &self.id.0, component.into(), first, numbers.into()))
    }

    /// Removes a component. Fails if it is essential, or if another component requires it.
    pub fn remove_named(self, component: &str) -> Result<()> {
        if announce_removal(self, Some(component))? {
            return Ok(());
        }
        check(host().scene.remove()(self.scene.0, &self.id.0, component.into()))
    }

    /// Discards a component's unclaimed value with this key. With `None`, discards all its unclaimed values.
    pub fn discard_unclaimed(self, component: &str, key: Option<&str>) -> Result<()> {
        check(host().scene.discard()(self.scene.0, &self.id.0, component.into(), key.unwrap_or_default().into()))
    }
}

impl EntityRef {
    /// Logs a message about this entity. Double-clicking the message in the Console selects the entity.
    #[track_caller]
    pub fn log(self, level: log::Level, text: &str) {
        logger::write(level, "", text, (Location::caller().file(), Location::caller().line()), self.id());
    }

    /// Like [`log`](Self::log), but the message points to a line of another file, such as a script.
    pub fn log_at(self, level: log::Level, text: &str, file: &str, line: u32) {
        logger::write(level, "", text, (file, line), self.id());
    }
}
