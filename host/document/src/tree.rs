//! The hierarchy. Siblings are a linked list, so a move costs the same among a million as among two,
//! and nothing here recurses.

use super::Document;
use super::pages::{Mask, PAGE, Slot, split};
use mortise_value::{Entity, Name};
use std::sync::Arc;

/// How many ancestors an entity may have. Some work is done for each ancestor of each entity.
pub const MAX_DEPTH: u32 = 10_000;

/// The slot of the roots' invisible parent. As any link but a parent, it means that there is none.
pub(super) const TOP: Slot = 0;

/// An entity's identity and place.
#[derive(Clone, Default)]
pub struct Node {
    pub id: Entity,
    pub name: Name,
    pub active: bool,
    pub parent: Entity,
    /// For a derived entity, the saved ancestor whose plugin made it.
    pub owner: Entity,
    pub children: u32,
    /// One for a root.
    pub depth: u32,
    pub(super) above: Slot,
    pub(super) previous: Slot,
    pub(super) next: Slot,
    pub(super) first: Slot,
    pub(super) last: Slot,
}

/// A copy of what is read most of a node. Each lies within one line of the processor's cache, so reading many is quick.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Label {
    pub id: Entity,
    pub parent: Entity,
}

#[derive(Clone)]
pub(super) struct Nodes {
    pub pages: Vec<Arc<[Node]>>,
    pub labels: Vec<Arc<[Label]>>,
    /// The entities that are active and have only active ancestors.
    pub awake: Vec<Mask>,
    /// The first vacant slot; each links to the next.
    vacant: Slot,
    pub count: usize,
}

impl Default for Nodes {
    fn default() -> Self {
        Self {
            pages: vec![blank_page()],
            labels: vec![blank_page()],
            awake: vec![Mask::default()],
            vacant: TOP,
            count: 0,
        }
    }
}

fn blank_page<T: Clone + Default>() -> Arc<[T]> {
    std::iter::repeat_n(T::default(), PAGE).collect()
}

fn linked(slot: Slot) -> Option<Slot> {
    (slot != TOP).then_some(slot)
}

impl Document {
    pub fn at(&self, slot: Slot) -> &Node {
        let (page, row) = split(slot);
        &self.nodes.pages[page][row]
    }

    pub(super) fn at_mut(&mut self, slot: Slot) -> &mut Node {
        let (page, row) = split(slot);
        &mut Arc::make_mut(&mut self.nodes.pages[page])[row]
    }

    pub(super) fn label(&self, slot: Slot) -> Label {
        let (page, row) = split(slot);
        self.nodes.labels[page][row]
    }

    fn set_label(&mut self, slot: Slot, label: Label) {
        let (page, row) = split(slot);
        Arc::make_mut(&mut self.nodes.labels[page])[row] = label;
    }

    /// The id of the parent of the entity in a slot, or [`Entity::NONE`].
    pub fn parent_id_at(&self, slot: Slot) -> Entity {
        self.label(slot).parent
    }

    /// The slot of an entity that exists, or of the scene's top for [`Entity::NONE`].
    pub fn slot(&self, entity: Entity) -> Slot {
        self.index.get(entity).expect("it was checked that the entity exists")
    }

    pub fn node(&self, entity: Entity) -> &Node {
        self.at(self.slot(entity))
    }

    /// The parent of the entity in a slot; for a root, a blank node.
    pub fn parent_at(&self, slot: Slot) -> &Node {
        self.at(self.at(slot).above)
    }

    /// The sibling before an entity, or [`Entity::NONE`].
    pub fn previous(&self, entity: Entity) -> Entity {
        self.at(self.node(entity).previous).id
    }

    /// The sibling after an entity, or [`Entity::NONE`].
    pub fn next(&self, entity: Entity) -> Entity {
        self.at(self.node(entity).next).id
    }

    /// The entity in a slot, as the `scene` table describes it.
    pub fn place_of(&self, slot: Slot) -> mortise_plugin_api::scene::Node {
        let node = self.at(slot);
        mortise_plugin_api::scene::Node {
            parent: node.parent.0,
            previous: self.at(node.previous).id.0,
            next: self.at(node.next).id.0,
            first: self.at(node.first).id.0,
            owner: node.owner.0,
            children: node.children,
            depth: node.depth,
            active: node.active,
            active_in_scene: self.is_awake(slot),
        }
    }

    fn is_awake(&self, slot: Slot) -> bool {
        let (page, row) = split(slot);
        slot == TOP || self.nodes.awake[page].has(row)
    }

    pub fn children(&self, parent: Entity) -> impl Iterator<Item = Entity> {
        let slots = std::iter::successors(linked(self.node(parent).first), |child| linked(self.at(*child).next));
        slots.map(|slot| self.at(slot).id)
    }

    /// The entity, its parent, and so on.
    pub fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.upward(self.slot(entity)).map(|slot| self.at(slot).id)
    }

    pub(super) fn upward(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        std::iter::successors(linked(slot), |slot| linked(self.at(*slot).above))
    }

    /// The slot that follows in hierarchy order, unless that is outside the subtree of `top`.
    fn onward(&self, mut slot: Slot, top: Slot) -> Option<Slot> {
        if let Some(child) = linked(self.at(slot).first) {
            return Some(child);
        }
        while slot != top && self.at(slot).next == TOP {
            slot = self.at(slot).above;
        }
        (slot != top).then(|| self.at(slot).next)
    }

    /// The slots of an entity and everything below it, in hierarchy order.
    pub fn slots(&self, top: Entity) -> impl Iterator<Item = Slot> {
        let top = self.slot(top);
        std::iter::successors(Some(top), move |slot| self.onward(*slot, top))
    }

    /// The entity and everything below it, in hierarchy order.
    pub fn subtree(&self, top: Entity) -> impl Iterator<Item = Entity> {
        self.slots(top).map(|slot| self.at(slot).id)
    }

    /// Everything below `top`, in hierarchy order.
    pub fn descendants(&self, top: Entity) -> impl Iterator<Item = Entity> {
        self.subtree(top).skip(1)
    }

    /// Of the `count` entities after one in hierarchy order, those that have a component, or all if its name is empty. It
    /// also gives the last of the `count`, if there were that many.
    pub fn walk(
        &self,
        after: Entity,
        count: usize,
        component: &str,
    ) -> mortise_value::Result<(Vec<Entity>, Option<Entity>)> {
        let (start, column) = (after.some().map_or(Ok(TOP), |after| self.locate(after))?, self.columns.get(component));
        let (mut found, mut last) = (Vec::new(), None);
        for (slot, passed) in std::iter::successors(Some(start), |slot| self.onward(*slot, TOP)).skip(1).zip(1..=count)
        {
            let id = self.at(slot).id;
            found.extend((component.is_empty() || column.is_some_and(|it| it.get(slot).is_some())).then_some(id));
            last = (passed == count).then_some(id);
        }
        Ok((found, last))
    }

    /// Those of the entities that have no ancestor among them, each once, in the order given.
    pub fn outermost(&self, entities: &[Entity]) -> Vec<Entity> {
        let slots: Vec<Slot> = entities.iter().map(|entity| self.slot(*entity)).collect();
        // Whether a slot is given or has an ancestor that is. Each is worked out once.
        let mut covered: rustc_hash::FxHashMap<Slot, bool> = slots.iter().map(|slot| (*slot, true)).collect();
        covered.insert(TOP, false);
        let mut taken = rustc_hash::FxHashSet::default();
        let is_outermost = |slot: &Slot| {
            let ancestors = || std::iter::successors(Some(self.at(*slot).above), |up| Some(self.at(*up).above));
            let (distance, inner) =
                ancestors().enumerate().find_map(|(at, up)| Some((at, *covered.get(&up)?))).expect("the top is known");
            covered.extend(ancestors().take(distance).map(|up| (up, inner)));
            !inner && taken.insert(*slot)
        };
        slots.into_iter().filter(is_outermost).map(|slot| self.at(slot).id).collect()
    }

    /// Gives a node a slot. It is then linked and indexed.
    pub(super) fn occupy(&mut self, node: Node) -> Slot {
        let slot = if let Some(slot) = linked(self.nodes.vacant) {
            self.nodes.vacant = std::mem::replace(self.at_mut(slot), node).next;
            slot
        } else {
            let slot = self.nodes.count + 1;
            if slot.is_multiple_of(PAGE) {
                self.nodes.pages.push(blank_page());
                self.nodes.labels.push(blank_page());
                self.nodes.awake.push(Mask::default());
            }
            *self.at_mut(slot as Slot) = node;
            slot as Slot
        };
        self.nodes.count += 1;
        slot
    }

    pub(super) fn vacate(&mut self, slot: Slot) -> Node {
        let vacancy = Node { next: std::mem::replace(&mut self.nodes.vacant, slot), ..Node::default() };
        let (node, (page, row)) = (std::mem::replace(self.at_mut(slot), vacancy), split(slot));
        self.set_label(slot, Label::default());
        self.nodes.awake[page].set(row, false);
        self.nodes.count -= 1;
        node
    }

    pub(super) fn link(&mut self, slot: Slot, above: Slot, next: Slot) {
        let previous = if next == TOP { self.at(above).last } else { self.at(next).previous };
        let parent = self.at(above).id;
        let node = self.at_mut(slot);
        (node.parent, node.above, node.previous, node.next) = (parent, above, previous, next);
        let id = node.id;
        self.set_label(slot, Label { id, parent });
        if previous != TOP {
            self.at_mut(previous).next = slot;
        }
        if next != TOP {
            self.at_mut(next).previous = slot;
        }
        let node = self.at_mut(above);
        node.first = if previous == TOP { slot } else { node.first };
        node.last = if next == TOP { slot } else { node.last };
        node.children += 1;
        self.inherit(slot);
    }

    pub(super) fn unlink(&mut self, slot: Slot) {
        let &Node { above, previous, next, .. } = self.at(slot);
        *if previous == TOP { &mut self.at_mut(above).first } else { &mut self.at_mut(previous).next } = next;
        *if next == TOP { &mut self.at_mut(above).last } else { &mut self.at_mut(next).previous } = previous;
        self.at_mut(above).children -= 1;
    }

    /// Brings the depth and wakefulness of a subtree up to date, if its top's have changed.
    pub(super) fn inherit(&mut self, top: Slot) {
        let mut next = Some(top);
        while let Some(slot) = next {
            let (node, (page, row)) = (self.at(slot), split(slot));
            let (depth, awake) = (self.at(node.above).depth + 1, node.active && self.is_awake(node.above));
            if slot == top && (depth, awake) == (node.depth, self.is_awake(slot)) {
                return;
            }
            self.at_mut(slot).depth = depth;
            self.nodes.awake[page].set(row, awake);
            next = self.onward(slot, top);
        }
    }
}
