//! Turns an instance into ordinary entities, either wholly or down to the instances that are nested in it.

use crate::expansion::{component_of, is_essential};
use crate::instances::{Instance, Prefabs};
use crate::overrides::{self, REMOVED};
use crate::part_ids::PrefabIds;
use crate::recording_overrides::note_entity;
use crate::{NestedPrefab, Prefab};
use mortise_sdk::prelude::*;
use mortise_sdk::records::EntityRecord;
use mortise_sdk::{EntityMap, PartNumbering};

pub fn unpack(editor: Editor, prefabs: &mut Prefabs, instance: &Instance, keeps_nested: bool) -> Result<()> {
    let (root, scene) = (instance.root, instance.root.scene());
    let own = Vec::from_iter(root.descendants().into_iter().filter(|part| part.owner() == Some(root)).chain([root]));
    let before = scene.records(&Vec::from_iter(own.iter().filter(|_| keeps_nested).map(|part| part.id())))?;
    let before: EntityMap<EntityRecord> = before.into_iter().map(|record| (record.id, record)).collect();
    prefabs.followed(scene).models.clear();
    root.keep_derived()?;
    own.into_iter().filter(|part| part.has::<NestedPrefab>()).try_for_each(EntityRef::remove::<NestedPrefab>)?;
    root.remove::<Prefab>()?;
    if root.has::<PrefabIds>() {
        root.remove::<PrefabIds>()?;
    }
    prefabs.followed(scene).prefabs.remove(&root.id());
    for (source, numbering) in &instance.expanded.nested {
        if let Some(record) = before.get(&instance.ids.in_instance(*source)) {
            link_again(editor, prefabs, instance, (record, instance.ids.unnested(*source, *numbering)), &before)?;
        }
    }
    prefabs.settle(scene);
    Ok(())
}

/// Makes a nested instance, which is ordinary entities by now, an instance of its own that looks as it did `before`.
fn link_again(
    editor: Editor,
    prefabs: &mut Prefabs,
    outer: &Instance,
    (record, numbering): (&EntityRecord, PartNumbering),
    before: &EntityMap<EntityRecord>,
) -> Result<()> {
    let (scene, Some(NestedPrefab { source })) = (outer.root.scene(), component_of(record)) else { return Ok(()) };
    let (root, expanded) = (scene.entity(record.id), prefabs.source(editor, scene, &source)?);
    let (ids, mut prefab) = (expanded.ids(root.id(), numbering), Prefab { source, ..Prefab::default() });
    let is_given =
        |name: &str| !is_essential(editor, name) && expanded.root().components.iter().any(|given| given.name == name);
    let mut parts = Vec::new();
    for source in &expanded.entities {
        let (part, key) = (expanded.part(editor, ids, source), source.id.to_string());
        let changes = prefab.overrides.entry(key).or_default();
        let Some(mut now) = before.get(&part.id).cloned() else {
            let removal = || (REMOVED.into(), overrides::removal(expanded.below(source.id).into_iter()));
            changes.extend(before.contains_key(&part.parent).then(removal));
            continue;
        };
        if now.id == root.id() {
            now.components.retain(|own| is_given(&own.name) && own.name != NestedPrefab::name());
            now.components.iter_mut().for_each(|own| own.derived = true);
        } else {
            parts.push(scene.entity(now.id));
        }
        note_entity(editor, changes, [&now, &part], |name| name != NestedPrefab::name())?;
    }
    prefab.overrides.retain(|_, changes| !changes.is_empty());

    // The parts are made again with the same ids. What the user has put below them waits under the root meanwhile.
    let is_part: mortise_sdk::EntitySet = parts.iter().map(|part| part.id()).collect();
    let children = parts.iter().flat_map(|part| part.children().into_iter().map(move |child| (child, part.id())));
    let added = Vec::from_iter(children.filter(|(child, _)| !is_part.contains(&child.id())));
    added.iter().try_for_each(|(child, _)| child.place(Some(root.id()), None, false))?;
    parts.into_iter().filter(|part| part.exists()).try_for_each(EntityRef::destroy)?;
    let mut given = Vec::from_iter(root.components().into_iter().map(|own| own.name).filter(|name| is_given(name)));
    // One that another requires can go only after that.
    for _ in 0..given.len() {
        given.retain(|name| root.remove_named(name).is_err());
    }
    PrefabIds::new(numbering).map_or(Ok(()), |ids| root.insert(ids))?;
    root.insert(prefab)?;
    prefabs.derive(editor, root)?;
    added.into_iter().try_for_each(|(child, parent)| child.place(Some(parent), None, false))
}
