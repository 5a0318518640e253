//! Builds an instance in a scene that has a saved entity with the id of one of its parts.
//!
//! That is ordinary after a merge, or in a scene that was saved before its added children were applied to the prefab.
//! Only that entity is settled, and the rest of the instance is built as usual. As a scene opens, an entity that stands
//! where the part belongs becomes the part, and its differences become overrides. Otherwise it stays as it is, and
//! stands in for the part.

use crate::instances::{Instance, Prefabs};
use crate::overrides::{REMOVED, YES};
use crate::part_ids::PrefabIds;
use crate::recording_overrides::note_entity;
use crate::{BrokenPrefab, NestedPrefab, Prefab, expansion};
use mortise_sdk::prelude::*;
use mortise_sdk::records::EntityRecord;
use std::collections::HashSet;

pub fn derive_around(editor: Editor, prefabs: &mut Prefabs, instance: &Instance, mut prefab: Prefab) -> Result<()> {
    let Instance { root, expanded, ids } = instance;
    let scene = root.scene();
    // The history names the saved entities, so they must stay while it has any steps.
    let can_absorb = !scene.has_history();
    let (mut absorbed, mut left_out) = (Vec::new(), HashSet::new());
    for part in expanded.instance(editor, *ids, &prefab.overrides).1 {
        let other = scene.entity(part.id);
        let is_settled = |owner: EntityRef| owner == *root || absorbed.contains(&owner.id());
        // A nested instance that stands in for itself has its own parts.
        let nested = expanded.get(ids.in_prefab(part.id)).and_then(|source| source.owner.some());
        let nested = nested.map(|nested| ids.in_instance(nested)).filter(|nested| left_out.contains(nested));
        if nested.is_some_and(|nested| scene.entity(nested).has::<Prefab>()) {
            left_out.insert(part.id);
        } else if other.exists() && !other.owner().is_some_and(is_settled) {
            let can_absorb = can_absorb && !left_out.contains(&part.parent);
            match can_absorb.then(|| records_to_absorb(editor, prefabs, instance, &part)).transpose()?.flatten() {
                Some(records) => {
                    note_differences(editor, instance, &mut prefab, records)?;
                    absorbed.push(part.id);
                }
                None => {
                    left_out.insert(part.id);
                    prefabs.followed(scene).displaced.entry(part.id).or_default().insert(root.id());
                }
            }
        }
    }
    prefab.overrides.retain(|_, changes| !changes.is_empty());
    let (mut own, mut parts) = expanded.instance(editor, *ids, &prefab.overrides);
    expansion::leave_out(&mut parts, |part| left_out.contains(&part.id));
    own.components.extend((!absorbed.is_empty()).then(|| prefab.to_record()));
    root.derive_absorbing(own, parts, absorbed)
}

/// The saved entity with a part's id, and its own parts if it is an instance. None if it cannot become that part.
fn records_to_absorb(
    editor: Editor,
    prefabs: &mut Prefabs,
    outer: &Instance,
    part: &EntityRecord,
) -> Result<Option<Vec<EntityRecord>>> {
    let (scene, saved) = (outer.root.scene(), outer.root.scene().entity(part.id));
    let source_of = |source: AssetRef| editor.assets().current(&source);
    let nested = expansion::component_of::<NestedPrefab>(part).map(|nested| source_of(nested.source));
    let record = scene.records(&[part.id])?.remove(0);
    let is_in_place = record.owner == Entity::NONE && record.inside.some().unwrap_or(record.parent) == part.parent;
    if !is_in_place
        || !saved.ancestors().any(|above| above == outer.root)
        || saved.get::<Prefab>().map(|own| source_of(own.source)) != nested
    {
        return Ok(None);
    }
    if nested.is_some() {
        prefabs.derive(editor, saved)?;
    }
    let own_parts = saved.descendants().into_iter().filter(|below| below.owner() == Some(saved));
    let ids: Vec<Entity> = [saved].into_iter().chain(own_parts).map(EntityRef::id).collect();
    let fits =
        !saved.has::<BrokenPrefab>() && ids.iter().all(|id| outer.expanded.get(outer.ids.in_prefab(*id)).is_some());
    fits.then(|| scene.records(&ids)).transpose()
}

/// Adds the overrides that make the parts what these entities are.
fn note_differences(
    editor: Editor,
    Instance { root, expanded, ids }: &Instance,
    prefab: &mut Prefab,
    records: Vec<EntityRecord>,
) -> Result<()> {
    let top = ids.in_prefab(records[0].id);
    let is_instance = expansion::component_of::<Prefab>(&records[0]).is_some();
    for mut now in records {
        let Some(source) = expanded.get(ids.in_prefab(now.id)) else { continue };
        now.components.retain(|own| own.name != Prefab::name() && own.name != PrefabIds::name());
        let changes = prefab.overrides.entry(source.id.to_string()).or_default();
        note_entity(editor, changes, [&now, &expanded.part(editor, *ids, source)], |name| {
            name != NestedPrefab::name()
        })?;
    }
    // An instance may have deleted some of its own parts.
    for source in expanded.below(top).into_iter().filter(|_| is_instance).filter_map(|source| expanded.get(source)) {
        let exists = |source: Entity| root.scene().entity(ids.in_instance(source)).exists();
        if source.owner != Entity::NONE && !exists(source.id) && exists(source.parent) {
            prefab.overrides.entry(source.id.to_string()).or_default().insert(REMOVED.into(), YES);
        }
    }
    Ok(())
}
