//! One side has unpacked an instance that the other still has. The merged scene has the unpacked entities, and the
//! other side's new overrides become their values.

use super::{ADDED, ENABLED, PREFAB, Versions, changed, field_name, tagged};
use crate::merge::side::Item;
use crate::merge::values::same;
use mortise_value::{Entity, Value};
use rustc_hash::FxHashSet;

const DID: &str = "unpacked the instance";

pub(super) fn reconcile(versions: &mut Versions<'_>) {
    if versions.actor_name == "ours" {
        note_differences_of_both(versions);
    }
    let is_unpacked = |root: &Entity| {
        let [own, other] = [&versions.actor, &versions.other].map(|side| side.items.get(root).map(Item::is_instance));
        (own, other) == (Some(false), Some(true))
    };
    let roots: FxHashSet<Entity> = versions.instances().into_iter().filter(is_unpacked).collect();
    if roots.is_empty() {
        return;
    }
    for &root in &roots {
        carry_overrides(versions, root);
        keep_what_was_applied(versions, root);
        let old = versions.base.items[&root].components[PREFAB].clone();
        versions.other.items[&root].components.insert(PREFAB, old);
    }
    place_children(versions, &roots);
}

/// Where both sides have unpacked an instance, the base has none of its parts. So it is not known whether one side has
/// added an entity or a component, or the other has deleted it.
fn note_differences_of_both(versions: &mut Versions<'_>) {
    let Versions { base, actor, other, .. } = &*versions;
    let is_unpacked =
        |root: &Entity| [actor, other].iter().all(|side| side.items.get(root).is_some_and(|item| !item.is_instance()));
    let roots: FxHashSet<Entity> = versions.instances().into_iter().filter(is_unpacked).collect();
    let mut unsure = Vec::new();
    for (side, opposite) in [(actor, other), (other, actor)].into_iter().filter(|_| !roots.is_empty()) {
        let mut shared = FxHashSet::default();
        for (id, item) in &side.items {
            let old = base.items.get(id);
            if !roots.contains(id) && (old.is_some() || !shared.contains(&item.parent)) {
                continue;
            }
            let Some(twin) = opposite.items.get(id) else {
                unsure.push((*id, "entity".to_owned()));
                continue;
            };
            shared.insert(*id);
            let lacks = |item: &Item, name: &str| !item.components.contains_key(name);
            let own = item.components.keys().filter(|name| lacks(twin, name) && old.is_none_or(|old| lacks(old, name)));
            unsure.extend(own.map(|name| (*id, (*name).to_owned())));
        }
    }
    for (id, field) in unsure {
        let outcome = "so did theirs; only one side has this, and the other may have deleted it; it is kept";
        versions.conflict(id, field, DID, outcome, None);
    }
}

fn carry_overrides(versions: &mut Versions<'_>, root: Entity) {
    let ids = versions.base.items[&root].part_ids(root);
    let [old, new] = [&versions.base, &versions.other].map(|side| side.items[&root].overrides());
    for (place @ (source, key), value) in changed(&old, &new) {
        let part = ids.in_instance(*source);
        let Some(replaced) = versions.actor.items.get_mut(&part).and_then(|item| put(item, key, value)) else {
            let holder = if versions.actor.items.contains_key(&part) { part } else { root };
            versions.conflict(
                holder,
                field_name(key),
                DID,
                "the other side's override of this is not used",
                Some(tagged("Override", value)),
            );
            continue;
        };
        // Only an earlier override tells that the unpacked value is not the actor's own edit.
        let is_untouched = |replaced: &Value| old.get(place).is_some_and(|old| same(old, replaced));
        if let Some(replaced) = replaced.filter(|replaced| !same(replaced, value) && !is_untouched(replaced)) {
            versions.conflict(
                part,
                field_name(key),
                DID,
                "the other side changed this; its value is used",
                Some(tagged("Unpacked", &replaced)),
            );
        }
    }
    for (source, key) in old.keys().filter(|place| !new.contains_key(place)) {
        let holder =
            Some(ids.in_instance(*source)).filter(|part| versions.actor.items.contains_key(part)).unwrap_or(root);
        versions.conflict(
            holder,
            field_name(key),
            DID,
            "the other side reverted or applied this; the unpacked value stays",
            None,
        );
    }
}

/// Gives an entity an override's value, and gives the value that it had, if any. It gives none at all for a removal,
/// and for an override that has no place.
fn put(item: &mut Item, key: &str, value: &Value) -> Option<Option<Value>> {
    let Some((component, path)) = key.split_once('/') else {
        return match (key, value) {
            ("@name", Value::Text(name)) => {
                Some(Some(Value::Text(std::mem::replace(&mut item.name, name.into()).into())))
            }
            ("@active", Value::Bool(active)) => Some(Some(Value::Bool(std::mem::replace(&mut item.active, *active)))),
            _ => None,
        };
    };
    if path == ADDED {
        item.components.entry(mortise_document::intern(component)).or_insert((true, Vec::new()));
        return Some(None);
    }
    let (enabled, fields) = item.components.get_mut(component)?;
    if let (ENABLED, Value::Bool(value)) = (path, value) {
        return Some(Some(Value::Bool(std::mem::replace(enabled, *value))));
    }
    let (field, steps) = path.split_once('/').unwrap_or((path, ""));
    let Some((_, own)) = fields.iter_mut().find(|(name, _)| name == field) else {
        return (steps.is_empty() && !field.starts_with('@'))
            .then(|| fields.push((field.into(), value.clone())))
            .map(|()| None);
    };
    let place = steps.split_terminator('/').try_fold(own, |place, step| match place {
        Value::Map(entries) => entries.iter_mut().find(|(key, _)| key.as_str() == Some(step)).map(|(_, value)| value),
        _ => place.field_mut(step),
    })?;
    Some(Some(std::mem::replace(place, value.clone())))
}

/// What the other side has moved into the prefab is not deleted: the unpacked entities still need it.
fn keep_what_was_applied(versions: &mut Versions<'_>, root: Entity) {
    let (old, new) = (&versions.base.items[&root], &versions.other.items[&root]);
    if old.applied() == new.applied() && old.has_same_source(new) {
        return;
    }
    for (name, component) in old.components.clone() {
        versions.other.items[&root].components.entry(name).or_insert(component);
    }
    let mut below = FxHashSet::from_iter([root]);
    for (id, item) in &versions.base.items {
        if below.contains(&item.parent) && below.insert(*id) {
            versions.other.items.entry(*id).or_insert_with(|| item.clone());
        }
    }
    versions.conflict(
        root,
        PREFAB.into(),
        DID,
        "the other side changed its prefab; the unpacked entities may lack that change",
        None,
    );
}

/// A child that lay inside a part now lies under the entity that the part has become.
fn place_children(versions: &mut Versions<'_>, roots: &FxHashSet<Entity>) {
    let is_inside = |item: &Item| roots.contains(&item.parent) && item.inside != Entity::NONE;
    let is_new_there =
        |id: &Entity, item: &Item| versions.base.items.get(id).is_none_or(|old| old.place() != item.place());
    let homeless = versions.other.items.iter().filter(|(id, item)| {
        is_inside(item) && is_new_there(id, item) && !versions.actor.items.contains_key(&item.inside)
    });
    for id in homeless.map(|(id, _)| *id).collect::<Vec<_>>() {
        versions.conflict(
            id,
            "parent".into(),
            DID,
            "no longer has the part that the other side put this under; it is under the root",
            None,
        );
    }
    for item in versions.base.items.values_mut().chain(versions.other.items.values_mut()) {
        if is_inside(item) && versions.actor.items.contains_key(&item.inside) {
            item.parent = std::mem::take(&mut item.inside);
        }
    }
}
