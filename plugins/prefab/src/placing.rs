//! Makes entities instances of prefabs and models.

use crate::expansion::{Expanded, component_of, is_essential};
use crate::instances::Prefabs;
use crate::model_files::is_model;
use crate::source_files::Sources;
use crate::{Prefab, is_prefab};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::PosedMeshes;
use mortise_sdk::spatial::models::{LINK, PREFAB_MESHES};
use mortise_sdk::{EntityMap, Packed, StateGuard};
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

/// The overrides go, since they belong to the parts of the old source.
#[service(LINK)]
fn link(editor: &mut Editor, entity: Entity, source: AssetRef) -> Result<()> {
    let (root, source) = (editor.scene().entity(entity), editor.assets().current(&source));
    if let Some(owner) = root.owner() {
        bail!("{:?} is a part of the instance {:?}: unpack that first", root.name(), owner.name());
    }
    let (mut prefabs, _) = prepare(*editor, &source)?;
    root.insert(Prefab { source, overrides: Default::default(), ..root.get().unwrap_or_default() })?;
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
