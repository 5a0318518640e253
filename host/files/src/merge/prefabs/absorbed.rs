//! One side has moved entities, components or overrides into a prefab, by Create Prefab or Apply. The other side's
//! edits to those become overrides. Each is a conflict, since the first side may have changed or deleted the same thing
//! before it went into the prefab's file.

use super::{ADDED, ENABLED, Overrides, PREFAB, REMOVED, Versions, changed, deleted, field_name, tagged};
use crate::merge::side::{Component, Item, Side};
use crate::merge::values::same;
use mortise_value::{Data, Entity, PrefabWrites, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

const DID: &str = "wrote the instance to a prefab";

type Written = BTreeMap<Entity, PrefabWrites>;

/// The instances that a side has written to a prefab since the base, and what each wrote.
pub(super) fn written(base: &Side, side: &Side) -> Written {
    let is_written = |id: &Entity, item: &Item| match base.items.get(id) {
        Some(old) => old.applied() != item.applied() || !old.has_same_source(item),
        None => item.applied() > 0,
    };
    let with_writes = |(id, item): (&Entity, &Item)| {
        let mut writes = PrefabWrites::default();
        item.add_writes(base.items.get(id), &mut writes);
        (*id, writes)
    };
    side.items.iter().filter(|(id, item)| item.is_instance() && is_written(id, item)).map(with_writes).collect()
}

/// Each entity of the base that a side has moved into the prefab of one of these roots, with that root. Where a root's
/// log is incomplete, that is taken to be all that lay below it.
fn taken_in(base: &Side, side: &Side, roots: &Written) -> FxHashMap<Entity, Entity> {
    let absorbers = PrefabWrites::finder(roots.iter().map(|(root, writes)| (*root, writes)));
    let mut taken = FxHashMap::default();
    for (id, item) in base.items.iter().filter(|(id, _)| !side.items.contains_key(*id)) {
        let above = Some(item.parent).filter(|parent| roots.contains_key(parent)).or(taken.get(&item.parent).copied());
        let is_likely = |root: &Entity| roots[root].is_incomplete() || roots[root].has(*id, PrefabWrites::ABSORBED);
        let root = above.filter(is_likely).or_else(|| absorbers(*id, PrefabWrites::ABSORBED));
        taken.extend(root.map(|root| (*id, root)));
    }
    taken
}

/// The overrides that turn one version of a component into another.
fn component_edits(name: &str, old: Option<&Component>, new: Option<&Component>) -> Vec<(String, Value)> {
    let key = |step: &str| format!("{name}/{step}");
    let Some((enabled, fields)) = new else { return vec![(key(REMOVED), Value::Bool(true))] };
    let is_old = |field: &str, value: &Value| {
        old.is_some_and(|(_, old)| old.iter().any(|(own, old)| own == field && same(old, value)))
    };
    let edited =
        fields.iter().filter(|(field, value)| !is_old(field, value)).map(|(field, value)| (key(field), value.clone()));
    let added = old.is_none().then(|| (key(ADDED), Value::Bool(true)));
    let switched = (old.is_none_or(|(was, _)| *was) != *enabled).then(|| (key(ENABLED), Value::Bool(*enabled)));
    added.into_iter().chain(switched).chain(edited).collect()
}

fn entity_edits(old: &Item, new: &Item) -> Vec<(String, Value)> {
    let renamed = (old.name != new.name).then(|| ("@name".into(), new.name.to_string().to_value()));
    let shown = (old.active != new.active).then(|| ("@active".into(), Value::Bool(new.active)));
    let names = BTreeSet::from_iter(old.components.keys().chain(new.components.keys()));
    let components =
        names.into_iter().flat_map(|name| component_edits(name, old.components.get(name), new.components.get(name)));
    renamed.into_iter().chain(shown).chain(components).collect()
}

/// The overrides of the written instances, while they are being added to.
struct Rewriting<'a, 'b> {
    versions: &'a mut Versions<'b>,
    overrides: BTreeMap<Entity, Overrides>,
    /// The root that each absorbed entity went into.
    taken: FxHashMap<Entity, Entity>,
    /// The roots whose logs do not say for sure which entities went in.
    unsure: BTreeSet<Entity>,
}

pub(super) fn reconcile(versions: &mut Versions<'_>) {
    let roots = written(versions.base, versions.actor);
    if roots.is_empty() {
        return;
    }
    let taken = taken_in(versions.base, versions.actor, &roots);
    versions.findings.absorbed.extend(taken.keys());
    let in_order: Vec<Entity> = versions.base.items.keys().filter(|id| taken.contains_key(id)).copied().collect();
    let unsure = roots.iter().filter(|(_, writes)| writes.is_incomplete()).map(|(root, _)| *root).collect();
    let mut rewriting = Rewriting { versions, overrides: BTreeMap::new(), taken, unsure };
    rewriting.carry_deletions(&roots, &in_order);
    rewriting.note_new_orders();
    rewriting.keep_referred(&roots);
    let stay: FxHashSet<Entity> = in_order.into_iter().filter(|id| !rewriting.carry_edits(*id)).collect();
    roots.keys().for_each(|root| rewriting.carry_root(*root));
    rewriting.place_children(&stay);
    for (root, overrides) in rewriting.overrides {
        versions.actor.items[&root].set_overrides(overrides);
    }
}

impl Rewriting<'_, '_> {
    fn overrides_of(&mut self, root: Entity) -> &mut Overrides {
        self.overrides.entry(root).or_insert_with(|| self.versions.actor.items[&root].overrides())
    }

    /// Makes the other side's edit an override. If the actor has overridden the same, our value stays.
    fn add(&mut self, root: Entity, (source, name): (Entity, &str), key: String, value: Value) {
        let (field, is_ours) = (format!("{name}.{}", field_name(&key)), self.versions.actor_name == "ours");
        let is_unsure = self.unsure.contains(&root);
        let own = self.overrides_of(root).entry((source, key)).or_insert_with(|| value.clone());
        let (outcome, kept) = match same(own, &value) {
            true if is_unsure => (
                "the other side changed this; that is now an override, which has no effect if the entity was deleted first",
                tagged("Override", &value),
            ),
            true => ("the other side changed this; that is now an override", tagged("Override", &value)),
            false if is_ours => ("both sides changed this; our override stays", tagged("Theirs", &value)),
            false => (
                "both sides changed this; our value is now an override",
                tagged("Theirs", &std::mem::replace(own, value)),
            ),
        };
        self.versions.conflict(root, field, DID, outcome, Some(kept));
    }

    fn source_of(&self, id: Entity) -> Entity {
        let root = self.taken[&id];
        self.versions.actor.items[&root].part_ids(root).in_prefab(id)
    }

    /// The other side needs an absorbed entity. If the actor has since deleted it as a part, that is taken back.
    fn keep(&mut self, id: Entity) {
        let (root, mut at) = (self.taken[&id], id);
        while self.taken.get(&at) == Some(&root) {
            let (source, old) = (self.source_of(at), &self.versions.base.items[&at]);
            let (name, parent) = (old.name.to_string(), old.parent);
            if self.overrides_of(root).remove(&(source, REMOVED.into())).is_some() {
                self.versions.conflict(root, name, "deleted a part", "the other side needs it; it is kept", None);
            }
            at = parent;
        }
    }

    /// An absorbed entity that the other side has deleted becomes a deleted part, unless the actor has worked on it since.
    fn carry_deletions(&mut self, roots: &Written, in_order: &[Entity]) {
        let Versions { base, actor, other, .. } = &*self.versions;
        let taken_by_other = taken_in(base, other, &written(base, other));
        let mut in_use: FxHashSet<Entity> = deleted::new_references(base, actor).into_keys().collect();
        in_use.extend(actor.items.values().map(|item| item.inside));
        for root in roots.keys() {
            let (ids, overrides) = (actor.items[root].part_ids(*root), actor.items[root].overrides());
            in_use
                .extend(overrides.keys().filter(|(_, key)| key != REMOVED).map(|(source, _)| ids.in_instance(*source)));
        }
        let is_lost = |id: &Entity| self.taken.contains_key(id) && !other.items.contains_key(id);
        let mut tops = Vec::new();
        for id in in_order.iter().rev().filter(|id| is_lost(id)) {
            let (Item { name, parent, .. }, root) = (&base.items[id], self.taken[id]);
            if is_lost(parent) {
                in_use.extend(in_use.contains(id).then_some(*parent));
            } else if other.items.contains_key(&root) || !base.items.contains_key(&root) {
                tops.push((*id, name.to_string(), in_use.contains(id)));
            }
        }
        // With an incomplete log, any entity may have been put under the root just before that was written.
        let unsure = self.unsure.first().copied();
        let has = |id: &Entity| *id == Entity::NONE || actor.items.contains_key(id) || other.items.contains_key(id);
        let vanished =
            base.items.iter().filter(|(id, old)| !has(id) && has(&old.parent) && !self.taken.contains_key(id));
        let vanished: Vec<_> = vanished.filter_map(|(_, old)| Some((unsure?, old.name.to_string()))).collect();

        const PERHAPS: &str = "neither side has this entity any more; it may be in that prefab";
        vanished.into_iter().for_each(|(root, name)| self.versions.conflict(root, name, DID, PERHAPS, None));
        for (id, name, is_in_use) in tops.into_iter().rev() {
            let (root, removal) = (self.taken[&id], (self.source_of(id), REMOVED.to_owned()));
            let outcome = if taken_by_other.contains_key(&id) {
                PERHAPS
            } else if is_in_use {
                "has worked on this, which the other side deleted; it is kept"
            } else if self.overrides_of(root).insert(removal, Value::Bool(true)).is_none() {
                "may have changed this, which the other side deleted; it is now a deleted part, and stays in the prefab"
            } else {
                continue;
            };
            self.versions.conflict(root, name, DID, outcome, None);
        }
    }

    /// An instance cannot reorder its parts.
    fn note_new_orders(&mut self) {
        let Versions { base, other, .. } = &*self.versions;
        let (mut latest, mut reordered) = (FxHashMap::default(), BTreeSet::new());
        for (id, item) in other.items.iter().filter(|(id, _)| self.taken.contains_key(id)) {
            let Some((index, ..)) = base.items.get_full(id).filter(|(.., old)| old.place() == item.place()) else {
                continue;
            };
            if latest.insert(item.place(), index).is_some_and(|before| before > index) {
                reordered.insert((self.taken[id], other.items[&item.parent].name.to_string()));
            }
        }
        for (root, parent) in reordered {
            let outcome = "the other side reordered these; they have the prefab's order";
            self.versions.conflict(root, format!("{parent}.children"), DID, outcome, None);
        }
    }

    fn keep_referred(&mut self, roots: &Written) {
        for (target, holder) in BTreeMap::from_iter(deleted::new_references(self.versions.base, self.versions.other)) {
            let Some(writes) = self.taken.get(&target).map(|root| &roots[root]) else { continue };
            self.keep(target);
            if !writes.has(target, PrefabWrites::ABSORBED) || writes.has(self.source_of(target), REMOVED) {
                let outcome = "this refers to an entity that may not be in that prefab";
                self.versions.conflict(holder, "references".into(), DID, outcome, None);
            }
        }
    }

    /// Gives false for an entity that stays a saved one, since the other side has moved it or changed its overrides.
    fn carry_edits(&mut self, id: Entity) -> bool {
        let (old, Some(new)) = (self.versions.base.items[&id].clone(), self.versions.other.items.get_mut(&id)) else {
            return true;
        };
        let edits = entity_edits(&old, new);
        if old.place() != new.place() || edits.iter().any(|(key, _)| key.starts_with(&format!("{PREFAB}/"))) {
            return false;
        }
        *new = old.clone();
        if !edits.is_empty() {
            self.keep(id);
        }
        let (root, source) = (self.taken[&id], self.source_of(id));
        edits.into_iter().for_each(|(key, value)| self.add(root, (source, &old.name), key, value));
        true
    }

    fn carry_root(&mut self, root: Entity) {
        let Versions { base, actor, other, .. } = &*self.versions;
        let (Some(old), own, Some(new)) =
            (base.items.get(&root).cloned(), actor.items[&root].clone(), other.items.get(&root).cloned())
        else {
            return;
        };
        let is_created = !old.has_same_source(&own);
        for (name, component) in old.components.iter().filter(|(name, _)| !own.components.contains_key(*name)) {
            if is_created {
                let edits = component_edits(name, Some(component), new.components.get(name));
                edits.into_iter().for_each(|(key, value)| self.add(root, (root, &old.name), key, value));
                self.versions.other.items[&root].components.insert(name, component.clone());
            } else if !new.components.contains_key(name) {
                self.versions.conflict(
                    root,
                    (*name).into(),
                    DID,
                    "neither side has this component any more; it may be in the prefab",
                    None,
                );
            }
        }
        let [old, own, new] = [old, own, new].map(|item| item.overrides());
        for (_, key) in old.keys().filter(|place| !own.contains_key(place) && !new.contains_key(place)) {
            self.versions.conflict(
                root,
                field_name(key),
                DID,
                "neither side has this override any more; it may be in the prefab",
                None,
            );
        }
        for ((_, key), value) in changed(&old, &new).filter(|_| is_created) {
            let outcome =
                "the other side overrode this in the prefab that it had before; check that it still takes effect";
            self.versions.conflict(root, field_name(key), DID, outcome, Some(tagged("Override", value)));
        }
    }

    /// A child that the other side has under an absorbed entity now lies inside the part that this has become. That does
    /// not hold below the entities that `stay` saved ones.
    fn place_children(&mut self, stay: &FxHashSet<Entity>) {
        let Versions { base, other, .. } = &mut *self.versions;
        let mut placed = Vec::new();
        for (id, item) in other.items.iter_mut().filter(|(_, item)| !stay.contains(&item.parent)) {
            let Some(root) = self.taken.get(&item.parent) else { continue };
            let (parent, place) = (item.parent, (*root, item.inside.some().unwrap_or(item.parent)));
            match base.items.get_mut(id).filter(|old| old.place() == item.place()) {
                Some(_) if self.taken.contains_key(id) => continue,
                Some(old) => (old.parent, old.inside) = place,
                None => placed.push((*id, parent)),
            }
            (item.parent, item.inside) = place;
        }
        for (id, parent) in placed {
            self.keep(parent);
            let outcome = "the other side put this under what is now a part; check that it is still there";
            self.versions.conflict(id, "parent".into(), DID, outcome, None);
        }
    }
}
