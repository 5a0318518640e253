//! Derived entities: those that a plugin makes below a saved one, their *owner*, from its data.
//!
//! Files leave them out, and making them is no undo step. A user's edits to them are ordinary ones,
//! which the plugin notes on the owner. So the history can name entities that have since gone, and
//! a saved entity can belong under one that is missing: it then *lodges* with the owner.

use super::Document;
use super::ops::{Op, Snapshot};
use super::row::Row;
use mortise_value::{Entity, Result, bail};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

#[derive(Clone, Default)]
pub(super) struct Missing {
    /// Each lodger, and the derived entity that it belongs under.
    lodgers: Arc<FxHashMap<Entity, Entity>>,
    /// Each derived entity that is or was missing, and its owner.
    owners: Arc<FxHashMap<Entity, Entity>>,
    /// Something has been derived or lodged, so the history may no longer fit as it is.
    pub ever: bool,
}

impl Document {
    /// Whether a plugin may be keeping entities in step with this one's edits.
    pub fn is_followed(&self) -> bool {
        self.missing.ever && !self.is_copy
    }

    /// The missing derived entity that this one belongs under, or [`Entity::NONE`].
    pub fn inside(&self, entity: Entity) -> Entity {
        self.missing.lodgers.get(&entity).copied().unwrap_or_default()
    }

    /// Notes whose a missing derived entity is.
    pub(super) fn note_owner(&mut self, missing: Entity, owner: Entity) {
        self.missing.ever = true;
        Arc::make_mut(&mut self.missing.owners).insert(missing, owner);
    }

    pub(super) fn lodge(&mut self, entity: Entity, inside: Entity) {
        if inside != Entity::NONE {
            self.note_owner(inside, self.node(entity).parent);
            Arc::make_mut(&mut self.missing.lodgers).insert(entity, inside);
        } else if self.missing.lodgers.contains_key(&entity) {
            Arc::make_mut(&mut self.missing.lodgers).remove(&entity);
        }
    }

    /// The parent to use for one that may be missing, and in that case the missing one.
    pub(super) fn nearest_parent(&self, parent: Entity) -> (Entity, Entity) {
        match self.missing.owners.get(&parent) {
            _ if parent == Entity::NONE || self.exists(parent) => (parent, Entity::NONE),
            Some(owner) if self.exists(*owner) => (*owner, parent),
            _ => (Entity::NONE, Entity::NONE),
        }
    }

    /// The derived entities of an owner, in hierarchy order.
    fn owned(&self, owner: Entity) -> Vec<Entity> {
        let tops = self.children(owner).filter(|child| self.node(*child).owner == owner);
        tops.flat_map(|top| self.subtree(top)).filter(|entity| self.node(*entity).owner == owner).collect()
    }

    /// Takes out a derived subtree. The saved entities in it lodge with its owner.
    fn withdraw(&mut self, top: Entity) {
        let (owner, all): (_, Vec<Entity>) = (self.node(top).owner, self.subtree(top).collect());
        for entity in all {
            let node = self.node(entity);
            let (is_owned, parent) = (node.owner == owner, node.parent);
            if is_owned {
                Arc::make_mut(&mut self.missing.owners).insert(entity, owner);
            } else if self.node(parent).owner == owner {
                self.apply(Op::Place { entity, parent: owner, before: Entity::NONE });
                self.lodge(entity, parent);
            }
        }
        self.apply(Op::Delete(top));
    }

    /// Makes an entity's components these. Of an owner's own, only those that are given as not
    /// derived are replaced, and none is removed.
    fn derive_rows(&mut self, entity: Entity, wanted: Vec<Row>) {
        let (slot, is_owner) = (self.slot(entity), self.node(entity).owner == Entity::NONE);
        let unwanted = self.views_at(slot).filter(|row| {
            row.derived && !row.layout.is_derived() && wanted.iter().all(|new| new.layout.name != row.layout.name)
        });
        for name in unwanted.map(|row| row.layout.name).collect::<Vec<_>>() {
            self.apply(Op::Set(entity, name, None));
        }
        for row in wanted {
            let stays = self.view(entity, row.layout.name).is_some_and(|old| {
                let is_owners = is_owner && !old.derived;
                (is_owners && row.derived) || (old.same_as(row.view()) && (!is_owner || old.derived == row.derived))
            });
            if !stays {
                self.apply(Op::Set(entity, row.layout.name, Some(row)));
            }
        }
    }

    /// Makes the derived entities of `owner` exactly these, in hierarchy order, and gives it these
    /// components. Only what differs is changed.
    ///
    /// The saved entities in `absorbed` make way for the derived ones with their ids. Their other children stay.
    pub fn derive(
        &mut self,
        owner: Entity,
        rows: Vec<Row>,
        entities: Vec<Snapshot>,
        absorbed: &[Entity],
    ) -> Result<()> {
        self.check(owner)?;
        let absorbed = FxHashSet::from_iter(
            absorbed
                .iter()
                .copied()
                .filter(|id| self.exists(*id) && self.lineage(*id).skip(1).any(|above| above == owner)),
        );
        if self.node(owner).owner != Entity::NONE {
            bail!("{:?} is derived, so it cannot own derived entities", self.node(owner).name);
        }
        let mut depths = FxHashMap::from_iter([(owner, self.node(owner).depth)]);
        for Snapshot { id, name, parent, .. } in &entities {
            let Some(&depth) = depths.get(parent) else { bail!("the derived entity {name:?} must follow its parent") };
            super::edits::check_depth(name, depth + 1)?;
            let makes_way = |held_by: Entity| held_by == owner || absorbed.contains(&held_by.some().unwrap_or(*id));
            let taken = *id == Entity::NONE || (self.exists(*id) && !makes_way(self.node(*id).owner));
            if depths.insert(*id, depth + 1).is_some() || taken {
                bail!("the derived entity {name:?} has the id of another");
            }
        }
        self.absorb(owner, &absorbed);
        let (old, mut latest) = (self.owned(owner), FxHashMap::default());
        self.missing.ever = true;
        self.derive_rows(owner, rows);
        for entity in entities {
            let (id, parent) = (entity.id, entity.parent);
            let before = match latest.insert(parent, id) {
                Some(previous) => self.next(previous),
                None => self.at(self.node(parent).first).id,
            };
            if !self.exists(id) {
                self.insert(Snapshot { owner, ..entity }, before);
                continue;
            }
            if before != id {
                self.apply(Op::Place { entity: id, parent, before });
            }
            self.derive_part(entity);
        }
        for entity in old {
            if !depths.contains_key(&entity) && self.exists(entity) {
                self.withdraw(entity);
            }
        }
        let children = (!self.missing.lodgers.is_empty()).then(|| self.children(owner)).into_iter().flatten();
        for entity in children.filter(|child| depths.contains_key(&self.inside(*child))).collect::<Vec<_>>() {
            self.apply(Op::Place { entity, parent: self.inside(entity), before: Entity::NONE });
        }
        Ok(())
    }

    fn derive_part(&mut self, Snapshot { id, name, active, rows, .. }: Snapshot) {
        if self.node(id).name != name {
            self.apply(Op::Rename(id, name));
        }
        if self.node(id).active != active {
            self.apply(Op::Activate(id, active));
        }
        self.derive_rows(id, rows);
    }

    /// [`Document::derive`] for one entity that is there already, and stays where it is: a derived one or an owner.
    pub fn derive_one(&mut self, owner: Entity, entity: Snapshot) -> Result<()> {
        self.check(entity.id)?;
        if entity.id == owner {
            self.derive_rows(owner, entity.rows);
        } else if self.node(entity.id).owner == owner {
            self.derive_part(entity);
        } else {
            bail!("{:?} was not derived for {owner}", self.node(entity.id).name);
        }
        Ok(())
    }

    /// Takes out saved entities below an owner, and what was derived for them. Their other children lodge with it.
    fn absorb(&mut self, owner: Entity, absorbed: &FxHashSet<Entity>) {
        if absorbed.is_empty() {
            return;
        }
        let goes = |document: &Self, id: Entity| absorbed.contains(&document.node(id).owner.some().unwrap_or(id));
        let below: Vec<Entity> = self.subtree(owner).skip(1).collect();
        for &entity in &below {
            let (parent, inside) = (self.node(entity).parent, self.inside(entity));
            if !goes(self, entity) && goes(self, parent) {
                self.apply(Op::Place { entity, parent: owner, before: Entity::NONE });
                self.lodge(entity, inside.some().unwrap_or(parent));
            }
        }
        for entity in below {
            if self.exists(entity) && goes(self, entity) {
                self.apply(Op::Delete(entity));
            }
        }
    }

    /// The derived entities of `model`, as `owner` would have them.
    pub fn derived_like(&self, owner: Entity, model: Entity) -> Result<Vec<Snapshot>> {
        self.check(model)?;
        let new_id = |id: Entity| match self.slot_of(id) {
            _ if id == model => owner,
            Some(slot) if self.at(slot).owner == model => owner.derived(model.source_of(id)),
            _ => id,
        };
        let mut parts: Vec<Snapshot> = self.owned(model).into_iter().map(|part| self.snapshot(part)).collect();
        parts.iter_mut().for_each(|part| (part.id, part.parent) = (new_id(part.id), new_id(part.parent)));
        super::duplicating::retarget(&mut parts, new_id);
        Ok(parts)
    }

    /// Takes out all that was derived, and makes every reader start over.
    pub fn underive(&mut self) {
        let holders = self.columns.values().flat_map(|column| column.slots(|page| page.present.and(page.derived)));
        let nodes = holders
            .map(|slot| (true, self.at(slot)))
            .chain(self.slots(Entity::NONE).map(|slot| (false, self.at(slot))));
        let owners: FxHashSet<Entity> =
            nodes.filter_map(|(holds, node)| node.owner.some().or(holds.then_some(node.id))).collect();
        for owner in owners {
            self.derive(owner, Vec::new(), Vec::new(), &[]).expect("an owner is a saved entity that exists");
        }
        self.changes.reset();
    }

    /// Makes all that was derived for an owner ordinary, under the same ids. This can be undone.
    pub fn keep_derived(&mut self, owner: Entity) -> Result<()> {
        self.check(owner)?;
        for row in self.rows(owner).filter(|row| row.derived).collect::<Vec<_>>() {
            self.record(Op::Set(owner, row.layout.name, Some(Row { derived: false, ..row })))?;
        }
        let owned: FxHashSet<Entity> = self.owned(owner).into_iter().collect();
        for top in self.children(owner).filter(|child| owned.contains(child)).collect::<Vec<_>>() {
            let (mut entities, before): (Vec<_>, _) =
                (self.slots(top).map(|slot| self.snapshot_at(slot)).collect(), self.next(top));
            entities.iter_mut().filter(|entity| owned.contains(&entity.id)).for_each(Snapshot::make_ordinary);
            self.record(Op::Delete(top))?;
            self.record(Op::Insert { entities, before })?;
        }
        Ok(())
    }

    /// An operation from the history as it can be applied now, or none if what it is about has gone.
    pub(super) fn revised(&mut self, op: Op) -> Option<Op> {
        if !self.missing.ever {
            return Some(op);
        }
        let sibling = |document: &Self, parent: Entity, before: Entity| {
            if document.exists(before) && document.node(before).parent == parent { before } else { Entity::NONE }
        };
        match op {
            Op::Insert { mut entities, before } => {
                // What has been derived again meanwhile makes way.
                for entity in &entities {
                    if self.exists(entity.id) && self.node(entity.id).owner != Entity::NONE {
                        self.withdraw(entity.id);
                    }
                }
                let mut dropped = FxHashSet::default();
                entities.retain(|entity| {
                    let is_there = self.exists(entity.id) || dropped.contains(&entity.parent);
                    !is_there || !dropped.insert(entity.id)
                });
                let top = entities.first_mut()?;
                if self.exists(top.inside) {
                    top.parent = std::mem::take(&mut top.inside);
                }
                let (parent, inside) = self.nearest_parent(top.parent);
                if parent != top.parent {
                    (top.parent, top.inside) = (parent, if top.owner == Entity::NONE { inside } else { Entity::NONE });
                }
                Some(Op::Insert { before: sibling(self, parent, before), entities })
            }
            Op::Place { entity, parent, before } => {
                let (nearest, _) = self.nearest_parent(parent);
                let possible = self.exists(entity) && self.lineage(nearest).all(|above| above != entity);
                possible.then(|| Op::Place { entity, parent, before: sibling(self, nearest, before) })
            }
            Op::Delete(entity) | Op::Rename(entity, _) | Op::Activate(entity, _) | Op::Set(entity, ..) => {
                self.exists(entity).then_some(op)
            }
        }
    }
}

impl Snapshot {
    pub(super) fn make_ordinary(&mut self) {
        self.owner = Entity::NONE;
        self.rows.iter_mut().for_each(|row| row.derived = false);
    }
}
