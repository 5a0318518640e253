//! One side has applied overrides to a prefab, and the other has changed the same things in an instance of it. Nothing
//! can be rewritten, since the first side's values are in the prefab's file. So each clash is only noted.

use super::{Item, REMOVED, Versions, absorbed, changed, deleted, field_name, tagged};
use mortise_value::{Entity, PrefabWrites, Value};
use rustc_hash::FxHashMap;

const DID_REMOVE: &str = "applied a deletion to the prefab";

pub(super) fn reconcile(versions: &mut Versions<'_>) {
    let mut by_prefab: FxHashMap<String, PrefabWrites> = FxHashMap::default();
    for (root, writes) in absorbed::written(versions.base, versions.actor) {
        let (old, own) = (versions.base.items.get(&root), &versions.actor.items[&root]);
        // It may have been applied to its old prefab, and then made into a new one.
        for source in old.filter(|old| old.is_instance()).into_iter().chain([own]).map(Item::source_key) {
            own.add_writes(old, by_prefab.entry(source.into()).or_default());
        }
        // What Create Prefab took in is the business of `absorbed`.
        if old.is_none_or(|old| old.has_same_source(own)) {
            note_same_changes(versions, root, &writes);
        }
    }
    by_prefab.retain(|_, writes| writes.has_removals());
    if by_prefab.is_empty() {
        return;
    }
    let instances = versions.other.items.iter().filter(|(_, item)| item.is_instance());
    let affected: FxHashMap<Entity, &PrefabWrites> =
        instances.filter_map(|(root, item)| Some((*root, by_prefab.get(item.source_key())?))).collect();
    affected.iter().for_each(|(root, writes)| note_removed_overrides(versions, *root, writes));
    note_uses_of_removed_parts(versions, &affected);
}

/// The overrides that the other side has added to an instance, or changed.
fn new_overrides(versions: &Versions<'_>, root: Entity) -> Vec<(Entity, String, Value)> {
    let [old, new] =
        [&versions.base, &versions.other].map(|side| side.items.get(&root).map(Item::overrides).unwrap_or_default());
    changed(&old, &new).map(|((source, key), value)| (*source, key.clone(), value.clone())).collect()
}

fn note_same_changes(versions: &mut Versions<'_>, root: Entity, writes: &PrefabWrites) {
    // An override that the base had, the plain merge finds.
    let old = versions.base.items.get(&root).map(Item::overrides).unwrap_or_default();
    for (source, key, value) in new_overrides(versions, root) {
        let is_removal = key.ends_with(REMOVED);
        let is_same = writes.has(source, if is_removal { PrefabWrites::CHANGED } else { &key });
        let did = match (is_same, writes.is_incomplete()) {
            _ if old.contains_key(&(source, key.clone())) || (is_removal && writes.has(source, &key)) => continue,
            (true, _) => "applied a change of this to the prefab",
            (false, true) => "applied many changes to the prefab, perhaps also of this",
            (false, false) => continue,
        };
        let outcome = "the other side's override hides that in this instance";
        versions.conflict(root, field_name(&key), did, outcome, Some(tagged("Override", &value)));
    }
}

fn note_removed_overrides(versions: &mut Versions<'_>, root: Entity, writes: &PrefabWrites) {
    for (source, key, value) in new_overrides(versions, root).into_iter().filter(|(_, key, _)| !key.ends_with(REMOVED))
    {
        let component_removal = key.split_once('/').map(|(component, _)| format!("{component}/{REMOVED}"));
        if writes.has(source, REMOVED) || component_removal.is_some_and(|removal| writes.has(source, &removal)) {
            let outcome = "the other side changed what it deleted; the override is kept, but has no effect";
            versions.conflict(root, field_name(&key), DID_REMOVE, outcome, Some(tagged("Override", &value)));
        }
    }
}

/// The other side's new children of such parts, and its new references to any part.
fn note_uses_of_removed_parts(versions: &mut Versions<'_>, affected: &FxHashMap<Entity, &PrefabWrites>) {
    let Versions { base, other, .. } = &*versions;
    let is_removed = |root: Entity, writes: &PrefabWrites, part: Entity| {
        writes.is_incomplete() || writes.has(other.items[&root].part_ids(root).in_prefab(part), REMOVED)
    };
    let is_homeless = |id: &Entity, item: &Item| {
        let is_new_there =
            item.inside != Entity::NONE && base.items.get(id).is_none_or(|old| old.place() != item.place());
        is_new_there && affected.get(&item.parent).is_some_and(|writes| is_removed(item.parent, writes, item.inside))
    };
    let children = other.items.iter().filter(|(id, item)| is_homeless(id, item));
    let mut clashes: Vec<_> = children
        .map(|(id, _)| {
            (*id, "parent", "the other side put this under a part that may have gone; it is then under the root")
        })
        .collect();
    // The part may be in a nested instance, and its id does not tell that. So any part may be the one.
    let referred =
        deleted::new_references(base, other).into_iter().filter(|(target, _)| !other.items.contains_key(target));
    clashes.extend(referred.map(|(_, holder)| (holder, "references", "this refers to a part that may have gone")));
    clashes.sort_unstable();
    clashes.dedup();
    clashes.into_iter().for_each(|(id, field, outcome)| versions.conflict(id, field.into(), DID_REMOVE, outcome, None));
}
