//! What users and scripts can do with prefabs.

use crate::expansion::is_essential;
use crate::following::{Prefabs, is_prefab};
use crate::overrides::{current_key, is_within};
use crate::sources::Sources;
use crate::{NestedPrefab, Prefab, SUFFIX, applying, instance_of};
use mortise_sdk::prelude::*;
use std::collections::BTreeSet;
use std::path::{Component as Step, Path};

/// Adds an instance of a prefab, and gives its root.
#[command("prefab.instantiate", title = "Add Prefab Instance")]
fn instantiate(editor: &mut Editor, prefab: AssetRef, parent: Option<Entity>) -> Result<Entity> {
    let (editor, scene, source) = (*editor, editor.scene(), editor.assets().current(&prefab));
    // A game's scripts come here too, and may reach no other file.
    let is_inside = Path::new(&source.path).components().all(|step| matches!(step, Step::Normal(_) | Step::CurDir));
    if scene.original().is_some() && !(is_inside && is_prefab(Path::new(&source.path))) {
        bail!("{:?} is not a prefab of this project", source.path);
    }
    let mut prefabs = Prefabs::current(editor, scene)?;
    if let Some(file) = scene.path().filter(|file| is_prefab(file) && scene.original().is_none()) {
        Sources::check_outside(editor, &prefabs.asset_root(editor, scene)?, &source, &file)?;
    }
    let expanded = prefabs.source(editor, scene, &source)?;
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

#[service("assets.place.prefab/1")]
fn place(editor: &mut Editor, prefab: AssetRef, parent: Option<Entity>) -> Result<Entity> {
    instantiate(editor, prefab, parent)
}

/// Writes an entity and what is below it as a prefab, and makes it an instance of that.
#[command("prefab.create", title = "Create Prefab")]
fn create(editor: &mut Editor, entity: Entity, path: String) -> Result<()> {
    let root = editor.scene().entity(entity);
    if !root.exists() {
        bail!("the scene has no entity {entity}");
    } else if let Some(owner) = root.owner() {
        bail!("{:?} is a part of the instance {:?}: duplicate it or unpack that first", root.name(), owner.name());
    } else if !is_prefab(Path::new(&path)) {
        bail!("{path} cannot be a prefab: its name must end in {SUFFIX}");
    }
    check_editing(editor)?;
    let file = editor.state::<Prefabs>()?.asset_root(*editor, root.scene())?.join(path);
    let own = root.scene().path().and_then(|own| dunce::canonicalize(own).ok());
    if own.is_some() && own == dunce::canonicalize(&file).ok() {
        bail!("a prefab cannot contain itself: {0} > {0}", file.display());
    }
    applying::create(*editor, root, &file)
}

fn check_editing(editor: &Editor) -> Result<()> {
    editor.scene().original().map_or(Ok(()), |_| Err(failure!("prefabs cannot be changed while the scene plays")))
}

fn only_selected(editor: &Editor) -> Result<Entity> {
    match editor.scene().selected_roots()[..] {
        [only] => Ok(only.id()),
        _ => bail!("select the one entity to make a prefab of"),
    }
}

/// Saves the selected entity and what is below it as a prefab.
#[command("prefab.create_from_selection", title = "Create Prefab…", icon = icons::STACKS, menu = "Edit/Prefab", order = 600)]
fn create_from_selection(editor: &mut Editor) -> Result<()> {
    only_selected(editor).and_then(|_| check_editing(editor))?;
    editor.choose_file("Create Prefab", vec![SUFFIX[1..].into()], true, "prefab.create_from_selection_at")
}

#[command("prefab.create_from_selection_at", title = "Create Prefab")]
fn create_from_selection_at(editor: &mut Editor, path: String) -> Result<()> {
    create(editor, only_selected(editor)?, path)
}

/// The instance of this entity, or else those of the selection.
fn instances(editor: &Editor, entity: Option<Entity>) -> Result<Vec<EntityRef>> {
    let (scene, chosen) = (editor.scene(), entity.map_or_else(|| editor.scene().selection(), |entity| vec![entity]));
    let roots: BTreeSet<Entity> =
        chosen.into_iter().filter_map(|id| instance_of(scene.entity(id))).map(EntityRef::id).collect();
    if roots.is_empty() {
        bail!("that is not an instance of a prefab, nor a part of one");
    }
    Ok(roots.into_iter().map(|root| scene.entity(root)).collect())
}

/// Opens an instance's prefab in a tab, to edit it like a scene.
#[command("prefab.open", title = "Open Prefab", icon = icons::FILE_OPEN, menu = "Edit/Prefab", order = 601)]
fn open(editor: &mut Editor, entity: Option<Entity>) -> Result<()> {
    open_source(*editor, &instances(editor, entity)?[0].get::<Prefab>().unwrap_or_default().source)
}

pub fn open_source(editor: Editor, source: &AssetRef) -> Result<()> {
    let assets = editor.state::<Prefabs>()?.asset_root(editor, editor.scene())?;
    editor.open_scene(&crate::sources::locate(editor, &assets, source))
}

/// Which overrides: an entity's at or below a key, such as `Transform/position`. With no key, the
/// whole instance's.
fn chooser(
    editor: Editor,
    root: EntityRef,
    entity: Option<Entity>,
    key: Option<String>,
) -> Result<impl Fn(&str, &str) -> bool> {
    let source = root.get::<Prefab>().unwrap_or_default().source;
    let expanded = Prefabs::current(editor, root.scene())?.source(editor, root.scene(), &source);
    let entity = entity.unwrap_or(root.id());
    let wanted =
        expanded.map_or(root.id().source_of(entity), |expanded| expanded.source_id(root.id(), entity)).to_string();
    Ok(move |id: &str, found: &str| {
        key.as_ref().is_none_or(|key| id == wanted && is_within(&current_key(editor, found), key))
    })
}

pub fn revert_in(editor: Editor, root: EntityRef, entity: Option<Entity>, key: Option<String>) -> Result<()> {
    check_editing(&editor)?;
    let chosen = chooser(editor, root, entity, key)?;
    root.update(|prefab: &mut Prefab| {
        prefab.overrides.iter_mut().for_each(|(id, changes)| changes.retain(|key, _| !chosen(id, key)));
        prefab.overrides.retain(|_, changes| !changes.is_empty());
    })?;
    Prefabs::current(editor, root.scene()).map(drop)
}

pub fn apply_in(editor: Editor, root: EntityRef, entity: Option<Entity>, key: Option<String>) -> Result<()> {
    check_editing(&editor)?;
    let everything = key.is_none();
    applying::apply(editor, root, chooser(editor, root, entity, key)?, everything)
}

/// A key as a script gives it, with its component's stored name. It must name an override.
fn checked(editor: Editor, root: EntityRef, entity: Option<Entity>, key: Option<&str>) -> Result<Option<String>> {
    let Some(key) = key else { return Ok(None) };
    let (component, rest) = key.split_at(key.find('/').unwrap_or(key.len()));
    let stored = editor.schema(component).map_or(key.into(), |known| format!("{}{rest}", known.name));
    let chosen = chooser(editor, root, entity, Some(stored.clone()))?;
    let overrides = root.get::<Prefab>().unwrap_or_default().overrides;
    if !overrides.iter().any(|(id, changes)| changes.keys().any(|key| chosen(id, key))) {
        bail!("{:?} has no override {key:?}", root.scene().entity(entity.unwrap_or(root.id())).name());
    }
    Ok(Some(stored))
}

/// Gives an instance its prefab's values again. What was added to its root or below it stays.
#[command("prefab.revert", title = "Revert Overrides", icon = icons::RESTART_ALT, menu = "Edit/Prefab", order = 602)]
fn revert(editor: &mut Editor, entity: Option<Entity>, key: Option<String>) -> Result<()> {
    let one = |root| revert_in(*editor, root, entity, checked(*editor, root, entity, key.as_deref())?);
    instances(editor, entity)?.into_iter().try_for_each(one)
}

/// Writes an instance's overrides and additions to its prefab.
#[command("prefab.apply", title = "Apply to Prefab", icon = icons::ARROW_UPWARD, menu = "Edit/Prefab", order = 603)]
fn apply(editor: &mut Editor, entity: Option<Entity>, key: Option<String>) -> Result<()> {
    let one = |root| apply_in(*editor, root, entity, checked(*editor, root, entity, key.as_deref())?);
    instances(editor, entity)?.into_iter().try_for_each(one)
}

/// Makes an instance and those nested in it ordinary entities, which follow no prefab.
#[command("prefab.unpack", title = "Unpack Instance", icon = icons::LINK_OFF, menu = "Edit/Prefab", order = 604)]
fn unpack(editor: &mut Editor, entity: Option<Entity>) -> Result<()> {
    for root in instances(editor, entity)? {
        let (scene, mut prefabs) = (root.scene(), Prefabs::current(*editor, root.scene())?);
        // With no parts to keep, its overrides would simply be lost.
        prefabs.source(*editor, scene, &root.get::<Prefab>().unwrap_or_default().source)?;
        let own = root.descendants().into_iter().filter(|part| part.owner() == Some(root)).chain([root]);
        let nested: Vec<EntityRef> = own.filter(|part| part.has::<NestedPrefab>()).collect();
        prefabs.forget_models(scene);
        root.keep_derived()?;
        nested.into_iter().try_for_each(|part| part.remove::<NestedPrefab>())?;
        root.remove::<Prefab>()?;
        prefabs.settle(scene);
    }
    Ok(())
}

/// Why each of the scene's prefabs that is there cannot be used.
#[on_check]
fn problems(editor: &mut Editor) -> Result<Vec<String>> {
    let (scene, mut prefabs) = (editor.scene(), Prefabs::current(*editor, editor.scene())?);
    let (assets, held) = (
        prefabs.asset_root(*editor, scene)?,
        scene.with::<Prefab>().into_iter().filter_map(|root| root.get::<Prefab>()),
    );
    let present = held.filter(|prefab| crate::sources::locate(*editor, &assets, &prefab.source).is_file());
    let errors = present.filter_map(|prefab| prefabs.source(*editor, scene, &prefab.source).err());
    Ok(BTreeSet::from_iter(errors.map(|error| error.to_string())).into_iter().collect())
}
