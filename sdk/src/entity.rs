//! One entity of one scene.

use crate::records::Attached;
use crate::runtime::host::{check, host, receive, send, text};
use crate::scene::ids;
use crate::{Component, Entity, Result, Scene, Value};
use mortise_plugin_api::Status;
use mortise_plugin_api::scene::Node;

/// An entity together with its scene. If it does not exist, reads find nothing and writes fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntityRef {
    pub(crate) scene: Scene,
    pub(crate) id: Entity,
}

/// Its identity and its place in the hierarchy.
impl EntityRef {
    /// Its id, which is what a component's field holds.
    pub fn id(self) -> Entity {
        self.id
    }

    /// Its scene.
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

    /// Whether it exists.
    pub fn exists(self) -> bool {
        self.node().is_some()
    }

    /// Its name.
    pub fn name(self) -> String {
        text(|out| host().scene.name()(self.scene.0, &self.id.0, out)).unwrap_or_default()
    }

    /// Renames it.
    pub fn set_name(self, name: &str) -> Result<()> {
        check(host().scene.set_name()(self.scene.0, &self.id.0, name.into()))
    }

    /// Its own active flag.
    pub fn is_active(self) -> bool {
        self.node().is_some_and(|node| node.active)
    }

    /// Whether it and all its ancestors are active. Only then is it drawn.
    pub fn is_active_in_scene(self) -> bool {
        self.node().is_some_and(|node| node.active_in_scene)
    }

    /// Sets its own active flag.
    pub fn set_active(self, active: bool) -> Result<()> {
        check(host().scene.set_active()(self.scene.0, &self.id.0, active))
    }

    /// Its parent, unless it is a root.
    pub fn parent(self) -> Option<Self> {
        self.relative(|node| node.parent)
    }

    /// The sibling before it.
    pub fn previous_sibling(self) -> Option<Self> {
        self.relative(|node| node.previous)
    }

    /// The sibling after it.
    pub fn next_sibling(self) -> Option<Self> {
        self.relative(|node| node.next)
    }

    /// Its first child.
    pub fn first_child(self) -> Option<Self> {
        self.relative(|node| node.first)
    }

    /// If it is derived, as the parts of a prefab instance are, the ancestor that it was derived for.
    pub fn owner(self) -> Option<Self> {
        self.relative(|node| node.owner)
    }

    /// Its parent, that one's parent, and so on.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |entity| entity.parent())
    }

    /// How many children it has.
    pub fn child_count(self) -> usize {
        self.node().map_or(0, |node| node.children as usize)
    }

    fn below(self, deep: bool) -> Vec<Self> {
        self.scene.entities(ids(|out| host().scene.children()(self.scene.0, &self.id.0, deep, out)).unwrap_or_default())
    }

    /// Its children, in order.
    pub fn children(self) -> Vec<Self> {
        self.below(false)
    }

    /// Everything below it, in hierarchy order.
    pub fn descendants(self) -> Vec<Self> {
        self.below(true)
    }

    /// Creates an entity as its last child.
    pub fn spawn_child(self, name: &str) -> Result<Self> {
        let mut child = Entity::NONE;
        check(host().scene.spawn()(self.scene.0, name.into(), &self.id.0, &mut child.0))?;
        Ok(self.scene.entity(child))
    }

    /// Makes it the last child of `parent`, or a root, and keeps its world pose.
    pub fn set_parent(self, parent: Option<Entity>) -> Result<()> {
        self.place(parent, None, true)
    }

    /// Moves it under `parent`, before the sibling `before` or else last. A cycle is refused.
    pub fn place(self, parent: Option<Entity>, before: Option<Entity>, keep_world_pose: bool) -> Result<()> {
        let (parent, before) = (parent.unwrap_or_default(), before.unwrap_or_default());
        check(host().scene.place()(self.scene.0, &self.id.0, &parent.0, &before.0, keep_world_pose))
    }

    /// Copies it and its descendants.
    pub fn duplicate(self) -> Result<Self> {
        Ok(self.scene.entity(self.scene.duplicate(&[self.id])?.first().copied().unwrap_or_default()))
    }

    /// Deletes it and its descendants. In a lifecycle hook or a timer, that waits until it returns.
    pub fn destroy(self) -> Result<()> {
        if crate::play::postpone_destroy(self) { Ok(()) } else { self.destroy_now() }
    }

    /// [`destroy`](Self::destroy) that never waits. In a playing scene, destroy hooks run first.
    pub fn destroy_now(self) -> Result<()> {
        if crate::play::announce_removal(self, None)? {
            return Ok(());
        }
        check(host().scene.destroy()(self.scene.0, &self.id.0))
    }

    /// Whether it is selected.
    pub fn is_selected(self) -> bool {
        host().selection.contains()(self.scene.0, &self.id.0)
    }
}

/// Its components, by type.
impl EntityRef {
    /// Whether it has a `T`.
    pub fn has<T: Component>(self) -> bool {
        self.has_named(T::name())
    }

    /// A copy of its `T`.
    pub fn get<T: Component>(self) -> Option<T> {
        T::from_value(self.value(T::name()).ok()?).ok()
    }

    /// Adds a component and those that it requires. Fails if it has one already.
    #[allow(clippy::should_implement_trait)]
    pub fn add<T: Component>(self, component: T) -> Result<Self> {
        self.add_named(T::name(), &component.to_value())?;
        Ok(self)
    }

    /// Changes its `T`. Fails if it has none.
    pub fn set<T: Component>(self, component: &T) -> Result<()> {
        self.set_value(T::name(), &component.to_value())
    }

    /// Changes its `T`, or adds one.
    pub fn insert<T: Component>(self, component: T) -> Result<()> {
        if self.has::<T>() { self.set(&component) } else { self.add(component).map(drop) }
    }

    /// Reads its `T`, lets `change` work on it, and writes it back.
    pub fn update<T: Component>(self, change: impl FnOnce(&mut T)) -> Result<()> {
        let mut component = T::from_value(self.value(T::name())?)?;
        change(&mut component);
        self.set(&component)
    }

    /// Removes its `T`.
    pub fn remove<T: Component>(self) -> Result<()> {
        self.remove_named(T::name())
    }
}

/// Its components, by stored name or by a short name that is unambiguous.
impl EntityRef {
    /// All its components, unclaimed ones too, sorted by name.
    pub fn components(self) -> Vec<Attached> {
        receive(|out| host().scene.components()(self.scene.0, &self.id.0, out)).unwrap_or_default()
    }

    /// Whether it has the component.
    pub fn has_named(self, component: &str) -> bool {
        host().scene.has()(self.scene.0, &self.id.0, component.into(), false)
    }

    /// Whether it has the component, switched on.
    pub fn is_enabled(self, component: &str) -> bool {
        host().scene.has()(self.scene.0, &self.id.0, component.into(), true)
    }

    /// Switches a component on or off.
    pub fn set_enabled(self, component: &str, enabled: bool) -> Result<()> {
        check(host().scene.set_enabled()(self.scene.0, &self.id.0, component.into(), enabled))
    }

    /// A component's fields, as a struct value.
    pub fn value(self, component: &str) -> Result<Value> {
        receive(|out| host().scene.get()(self.scene.0, &self.id.0, component.into(), out))
    }

    /// Adds a component. Fields that the struct value leaves out take their defaults.
    pub fn add_named(self, component: &str, fields: &Value) -> Result<()> {
        check(host().scene.add()(self.scene.0, &self.id.0, component.into(), send(fields)[..].into()))
    }

    /// Changes the fields that the struct value names, at any depth of structs.
    pub fn set_value(self, component: &str, fields: &Value) -> Result<()> {
        check(host().scene.set()(self.scene.0, &self.id.0, component.into(), send(fields)[..].into()))
    }

    /// Removes a component, unless it is essential or another one requires it.
    pub fn remove_named(self, component: &str) -> Result<()> {
        if crate::play::announce_removal(self, Some(component))? {
            return Ok(());
        }
        check(host().scene.remove()(self.scene.0, &self.id.0, component.into()))
    }

    /// Drops the unclaimed value with this key from a component, or all of them.
    pub fn discard_unclaimed(self, component: &str, key: Option<&str>) -> Result<()> {
        check(host().scene.discard()(self.scene.0, &self.id.0, component.into(), key.unwrap_or_default().into()))
    }
}
