//! Makes entities instances of prefabs and models.

use crate::expansion::{Expanded, component_of, is_essential};
use crate::instances::Prefabs;
use crate::model_files::is_model;
use crate::overrides::{ADDED, Overrides};
use crate::source_files::Sources;
use crate::{Prefab, is_prefab};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::PosedMeshes;
use mortise_sdk::spatial::models::{LINK, PREFAB_MESHES};
use mortise_sdk::{EntityMap, Packed, StateGuard};
use std::collections::HashMap;
use std::path::{Component as Step, Path};
use std::rc::Rc;

/// Reads a source that is about to get an instance in the active scene. Fails if it cannot have one there.
fn prepare(editor: Editor, source: &AssetRef) -> Result<(StateGuard<Prefabs>, Rc<Expanded>)> {
    let (scene, path) = (editor.scene(), Path::new(&source.path));
    // A game's scripts come here too, and may reach no other file.
    let is_inside = path.components().all(|step| matches!(step, Step::Normal(_) | Step::CurDir));
    if scene.original().is_some() && !(is_inside && (is_prefab(path) || is_model(source))) {
        bail!("{:?} is not a prefab or a model of this project", source.path);
    }
    let mut prefabs = Prefabs::current(editor, scene)?;
    if let Some(file) = scene.path().filter(|file| is_prefab(file) && scene.original().is_none()) {
        Sources::check_outside(editor, &prefabs.asset_root(editor, scene)?, source, &file)?;
    }
    prefabs.look_at(editor, scene, source)?;
    let expanded = prefabs.source(editor, scene, source)?;
    Ok((prefabs, expanded))
}

/// Adds an instance of a prefab or a model, and gives its root.
#[command("prefab.instantiate", title = "Add Prefab Instance")]
fn instantiate(editor: &mut Editor, prefab: AssetRef, parent: Option<Entity>) -> Result<Entity> {
    let (editor, scene, source) = (*editor, editor.scene(), editor.assets().current(&prefab));
    let (mut prefabs, expanded) = prepare(editor, &source)?;
    let root = scene.entity(parent.unwrap_or_default()).spawn_child(&expanded.root().name)?;
    root.set_active(expanded.root().active)?;
    for given in expanded.root().components.iter().filter(|given| is_essential(editor, &given.name)) {
        let (Value::Struct(mut fields), own) = (given.fields.clone(), root.value(&given.name)?) else { continue };
        fields.retain(|(name, _)| own.field(name).is_some());
        root.set_value(&given.name, &Value::Struct(fields))?;
    }
    root.add(Prefab { source, ..Prefab::default() })?;
    prefabs.derive(editor, root)?;
    prefabs.settle(scene);
    Ok(root.id())
}

/// The instance lands at its parent's origin, wherever the prefab's own root is.
#[service(mortise_sdk::assets::services::placer("prefab"))]
fn place(editor: &mut Editor, prefab: AssetRef, parent: Option<Entity>) -> Result<Entity> {
    let root = editor.scene().entity(instantiate(editor, prefab, parent)?);
    if root.has::<Transform>() {
        root.update(|pose: &mut Transform| pose.position = Vec3::ZERO)?;
    }
    Ok(root.id())
}

/// Gives an instance's overrides to the parts of a new source that have the same place in it: the root, and below that
/// each part with the same name. An override with no such part stays, as that of a deleted part does.
fn pass_on_overrides(overrides: &mut Overrides, old: &Expanded, new: &Expanded) {
    let (mut waiting, mut passed) = (vec![(old.root().id, new.root().id)], Vec::new());
    while let Some((from, to)) = waiting.pop() {
        // A part that both sources have, as variants do, keeps its own overrides.
        if from == old.root().id || new.get(from).is_none() {
            passed.extend(overrides.remove(&from.to_string()).map(|changes| (from, to, changes)));
        }
        let mut by_name: HashMap<&str, Vec<Entity>> = HashMap::new();
        for part in new.children(to).iter().rev().filter_map(|id| new.get(*id)) {
            by_name.entry(&part.name).or_default().push(part.id);
        }
        let parts = old.children(from).iter().filter_map(|id| old.get(*id));
        waiting.extend(parts.filter_map(|part| Some((part.id, by_name.get_mut(part.name.as_str())?.pop()?))));
    }
    for (from, to, mut changes) in passed {
        // The new source's meshes are to be shown, so an override of a mesh stays with the old part.
        let key = |field: &str| format!("{}/{field}", MeshRenderer::name());
        let mesh = (!changes.contains_key(&key(ADDED))).then(|| changes.remove_entry(&key("mesh"))).flatten();
        overrides.entry(from.to_string()).or_default().extend(mesh);
        overrides.entry(to.to_string()).or_default().extend(changes);
    }
    overrides.retain(|_, changes| !changes.is_empty());
}

#[service(LINK)]
fn link(editor: &mut Editor, entity: Entity, source: AssetRef) -> Result<()> {
    let (root, source) = (editor.scene().entity(entity), editor.assets().current(&source));
    if let Some(owner) = root.owner() {
        bail!("{:?} is a part of the instance {:?}: unpack that first", root.name(), owner.name());
    }
    let (mut prefabs, new) = prepare(*editor, &source)?;
    let mut prefab: Prefab = root.get().unwrap_or_default();
    if let Some(Ok(old)) = (!prefab.overrides.is_empty()).then(|| prefabs.source(*editor, root.scene(), &prefab.source))
    {
        pass_on_overrides(&mut prefab.overrides, &old, &new);
    }
    root.insert(Prefab { source, ..prefab })?;
    prefabs.followed(root.scene()).models.retain(|_, model| *model != entity);
    prefabs.derive(*editor, root)?;
    prefabs.settle(root.scene());
    Ok(())
}

#[service(PREFAB_MESHES)]
fn meshes(editor: &mut Editor, prefabs: &mut Prefabs, prefab: AssetRef) -> Result<PosedMeshes> {
    let key = prefabs.key(*editor, editor.scene(), &prefab)?;
    let (expanded, mut poses, mut meshes) = (prefabs.sources.read(*editor, &key)?, EntityMap::default(), Vec::new());
    for entity in expanded.entities.iter().filter(|entity| entity.active) {
        let own: Transform = component_of(entity).unwrap_or_default();
        let pose = match poses.get(&entity.parent) {
            Some(parent) => *parent * own.matrix(),
            None if entity.parent == Entity::NONE => Transform { position: Vec3::ZERO, ..own }.matrix(),
            None => continue,
        };
        poses.insert(entity.id, pose);
        meshes.extend(component_of::<MeshRenderer>(entity).map(|renderer| (renderer, Packed(vec![pose]))));
    }
    Ok(meshes)
}
