//! The hierarchy. Siblings are a linked list, so a move costs the same among a million as among two,
//! and nothing here recurses, so depth is no limit.

use super::Document;
use bevy_ecs::component::Component;
use mortise_value::{Entity, Name};

/// An entity's identity and links. A missing link is [`Entity::NONE`].
#[derive(Component)]
pub struct Node {
    pub id: Entity,
    pub name: Name,
    pub active: bool,
    pub parent: Entity,
    pub previous: Entity,
    pub next: Entity,
    pub first: Entity,
    pub last: Entity,
    pub children: u32,
}

impl Node {
    pub(super) fn new(id: Entity, name: Name, active: bool) -> Self {
        let none = Entity::NONE;
        Self { id, name, active, parent: none, previous: none, next: none, first: none, last: none, children: 0 }
    }
}

impl Document {
    /// The node of an entity that exists, or of the scene's root.
    pub fn node(&self, entity: Entity) -> &Node {
        self.world.get(self.index[&entity]).expect("every entity has a node")
    }

    pub(super) fn node_mut(&mut self, entity: Entity) -> &mut Node {
        self.world.get_mut::<Node>(self.index[&entity]).expect("every entity has a node").into_inner()
    }

    pub fn children(&self, parent: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(self.node(parent).first.some(), |child| self.node(*child).next.some())
    }

    /// The entity, its parent, and so on.
    pub fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(entity.some(), |entity| self.node(*entity).parent.some())
    }

    /// Everything below `top`, in hierarchy order.
    pub fn descendants(&self, top: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(self.node(top).first.some(), move |&entity| {
            let onward = || self.lineage(entity).take_while(|up| *up != top).find_map(|up| self.node(up).next.some());
            self.node(entity).first.some().or_else(onward)
        })
    }

    /// The entity and everything below it, in hierarchy order.
    pub fn subtree(&self, top: Entity) -> impl Iterator<Item = Entity> {
        std::iter::once(top).chain(self.descendants(top))
    }

    /// Those of the entities that have no ancestor among them, each once, in the order given.
    pub fn outermost(&self, entities: &[Entity]) -> Vec<Entity> {
        let given: indexmap::IndexSet<Entity, rustc_hash::FxBuildHasher> = entities.iter().copied().collect();
        given.iter().copied().filter(|entity| !self.lineage(*entity).skip(1).any(|up| given.contains(&up))).collect()
    }

    pub(super) fn link(&mut self, entity: Entity, parent: Entity, before: Entity) {
        let previous = before.some().map_or(self.node(parent).last, |before| self.node(before).previous);
        let node = self.node_mut(entity);
        (node.parent, node.previous, node.next) = (parent, previous, before);
        self.join(parent, previous, entity);
        self.join(parent, entity, before);
        self.node_mut(parent).children += 1;
    }

    pub(super) fn unlink(&mut self, entity: Entity) {
        let &Node { parent, previous, next, .. } = self.node(entity);
        self.join(parent, previous, next);
        self.node_mut(parent).children -= 1;
    }

    /// Makes two children of `parent` neighbours. Either may be none, for an end of the list.
    fn join(&mut self, parent: Entity, left: Entity, right: Entity) {
        match left.some() {
            Some(left) => self.node_mut(left).next = right,
            None => self.node_mut(parent).first = right,
        }
        match right.some() {
            Some(right) => self.node_mut(right).previous = left,
            None => self.node_mut(parent).last = left,
        }
    }
}
