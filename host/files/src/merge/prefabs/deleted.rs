//! One side has deleted a part, a part's component or an entity that the other side has changed or now refers to.
//! As with any deletion against an edit, it is kept, and that is a conflict.

use super::{ADDED, Overrides, REMOVED, Versions, absorbed, changed, field_name};
use crate::merge::side::Side;
use crate::merge::values::differences;
use mortise_value::{Data, Entity};
use rustc_hash::{FxHashMap, FxHashSet};

const KEPT: &str = "it is kept";

/// Each entity that a side has begun to refer to, and one that refers to it.
pub(super) fn new_references(base: &Side, side: &Side) -> FxHashMap<Entity, Entity> {
    let mut found = FxHashMap::default();
    for (id, item) in &side.items {
        let targets = item.references();
        let old = base.items.get(id).filter(|_| !targets.is_empty()).map(|old| old.references()).unwrap_or_default();
        found.extend(targets.difference(&old).map(|target| (*target, *id)));
    }
    found
}

/// The parts that hold an entity which a side has added or changed.
fn parts_with_work(base: &Side, side: &Side) -> FxHashSet<Entity> {
    let (mut parts, mut seen) = (FxHashSet::default(), FxHashSet::default());
    for (id, item) in &side.items {
        let mut at = Some(*id).filter(|_| base.items.get(id).is_none_or(|old| !differences(old, item).is_empty()));
        while let Some(item) = at.filter(|id| seen.insert(*id)).and_then(|id| side.items.get(&id)) {
            parts.extend(item.inside.some());
            at = Some(item.parent);
        }
    }
    parts
}

pub(super) fn reconcile(versions: &mut Versions<'_>) {
    let is_kept = |root: &Entity| {
        [&versions.actor, &versions.other]
            .iter()
            .all(|side| side.items.get(root).is_some_and(|item| item.is_instance()))
    };
    let is_edited = |root: &Entity| versions.base.items[root].components != versions.actor.items[root].components;
    let roots: Vec<Entity> = versions.instances().into_iter().filter(is_kept).filter(is_edited).collect();
    if roots.is_empty() {
        return;
    }
    let (holding, referred) =
        (parts_with_work(versions.base, versions.other), new_references(versions.base, versions.other));
    let written = absorbed::written(versions.base, versions.actor);
    let mut restored = FxHashSet::default();
    for root in roots {
        let ids = versions.base.items[&root].part_ids(root);
        let [old, own, new] =
            [&versions.base, &versions.actor, &versions.other].map(|side| side.items[&root].overrides());
        let edits: Vec<&(Entity, String)> =
            changed(&old, &new).map(|(place, _)| place).filter(|(_, key)| !key.ends_with(REMOVED)).collect();
        // A removal is no reason to keep a deleted part. But a part that was cut and pasted would not get it.
        let is_pasted = |source: Entity| versions.actor.items.contains_key(&ids.in_instance(source));
        let mut edits_of: FxHashMap<Entity, Vec<&String>> = FxHashMap::default();
        for ((source, key), _) in changed(&old, &new) {
            if !key.ends_with(REMOVED) || (key != REMOVED && is_pasted(*source)) {
                edits_of.entry(*source).or_default().push(key);
            }
        }
        let mut kept = own.clone();
        for (place @ (source, _), below) in changed(&old, &own).filter(|(place, _)| place.1 == REMOVED) {
            let below = Vec::<String>::from_value(below.clone()).unwrap_or_default();
            let sources: Vec<Entity> =
                [*source].into_iter().chain(below.iter().filter_map(|id| id.parse().ok())).collect();
            let parts: FxHashSet<Entity> = sources.iter().map(|source| ids.in_instance(*source)).collect();
            note_parts_taken_out(versions, &parts);
            if new.contains_key(place) {
                continue;
            }
            let edited = sources.iter().filter_map(|source| edits_of.get(source)).flatten();
            let mut clashes: Vec<(String, &str)> = edited.map(|key| (field_name(key), "changed this")).collect();
            clashes.extend((!parts.is_disjoint(&holding)).then(|| ("children".into(), "changed what is under it")));
            clashes.extend(
                parts.iter().any(|part| referred.contains_key(part)).then(|| ("references".into(), "refers to it")),
            );
            if !clashes.is_empty() {
                kept.remove(&(*source, REMOVED.into()));
                restored.extend(parts);
            }
            for (field, what) in clashes {
                versions.conflict(root, field, "deleted a part", &format!("the other side {what}; {KEPT}"), None);
            }
        }
        for (source, key) in edits {
            let Some((component, _)) = key.split_once('/') else { continue };
            let has =
                |overrides: &Overrides, mark: &str| overrides.contains_key(&(*source, format!("{component}/{mark}")));
            let was_taken_back = has(&old, ADDED) && !has(&own, ADDED) && !written.contains_key(&root);
            if was_taken_back || (has(&own, REMOVED) && !has(&old, REMOVED)) {
                let is_its = |(id, key): &(Entity, String)| id == source && key.starts_with(&format!("{component}/"));
                kept.retain(|place, _| !is_its(place));
                kept.extend(
                    old.iter().filter(|(place, _)| is_its(place)).map(|(place, value)| (place.clone(), value.clone())),
                );
                versions.conflict(
                    root,
                    field_name(key),
                    "removed a part's component",
                    &format!("the other side changed this; {KEPT}"),
                    None,
                );
            }
        }
        if kept != own {
            versions.actor.items[&root].set_overrides(kept);
        }
    }
    bring_back_children(versions, &restored);
}

/// Cut and Paste deletes a part too, and makes a saved entity with its id.
fn note_parts_taken_out(versions: &mut Versions<'_>, deleted: &FxHashSet<Entity>) {
    for &part in deleted {
        if [&versions.base, &versions.actor, &versions.other].map(|side| side.items.contains_key(&part))
            == [false, false, true]
        {
            let outcome = format!("the other side moved it out of its instance; {KEPT}");
            versions.conflict(part, "parent".into(), "deleted a part", &outcome, None);
        }
    }
}

/// The saved entities that lay inside these parts went with them, and so come back with them.
fn bring_back_children(versions: &mut Versions<'_>, parts: &FxHashSet<Entity>) {
    let mut below = FxHashSet::default();
    for (id, item) in &versions.base.items {
        if (parts.contains(&item.inside) || below.contains(&item.parent)) && !versions.actor.items.contains_key(id) {
            below.insert(*id);
            versions.actor.items.insert(*id, item.clone());
        }
    }
}

/// Keeps the deleted entities that the other side has begun to refer to.
pub(super) fn keep_referred(versions: &mut Versions<'_>) {
    let has_lost = |root: &Entity| {
        !versions.findings.absorbed.contains(root)
            && versions.actor.items.get(root).is_none_or(|item| !item.is_instance())
    };
    let lost_instance = versions.instances().into_iter().find(has_lost);
    let mut referred = Vec::from_iter(new_references(versions.base, versions.other));
    referred.retain(|(target, _)| {
        !versions.actor.items.contains_key(target) && !versions.findings.absorbed.contains(target)
    });
    referred.sort();
    for (target, holder) in referred {
        let name = versions.other.items[&holder].name.clone();
        match (versions.base.items.contains_key(&target), versions.other.items.contains_key(&target), lost_instance) {
            (true, true, _) => {
                versions.conflict(
                    target,
                    "references".into(),
                    "deleted the entity",
                    &format!("the other side's {name:?} refers to it; {KEPT}"),
                    None,
                );
            }
            // It is a part, and a part's id does not tell whose it is.
            (_, false, Some(root)) => {
                let did = format!("deleted or unpacked the instance {:?}", versions.base.items[&root].name);
                versions.conflict(
                    holder,
                    "references".into(),
                    &did,
                    "this refers to a part that may have gone with it",
                    None,
                );
            }
            _ => {}
        }
    }
}
