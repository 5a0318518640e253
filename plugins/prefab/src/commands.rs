//! What users and scripts can do with prefabs.

use crate::expansion::is_essential;
use crate::instances::{Instance, Prefabs};
use crate::model_files::is_model;
use crate::overrides::{Changes, Overrides, current_key, is_within};
use crate::{BrokenPrefab, OVERRIDES, Prefab, SUFFIX, applying, instance_of, is_prefab, unpacking};
use mortise_sdk::prelude::*;
use mortise_sdk::records::EntityRecord;
use mortise_sdk::{EntitySet, StateGuard};
use std::collections::BTreeMap;
use std::path::Path;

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

/// Saves the selected instance as a variant: a prefab that follows the instance's own, and adds its overrides.
#[command("prefab.create_variant_from_selection", title = "Create Variant…", menu = "Edit/Prefab", order = 600)]
fn create_variant_from_selection(editor: &mut Editor) -> Result<()> {
    if !editor.scene().entity(only_selected(editor)?).has::<Prefab>() {
        bail!("select the instance of a prefab or a model to make a variant of");
    }
    check_editing(editor)?;
    editor.choose_file("Create Variant", vec![SUFFIX[1..].into()], true, "prefab.create_from_selection_at")
}

/// Writes a variant of a prefab or a model beside it, with no overrides yet, and gives its path.
#[command("prefab.create_variant", title = "Create Variant")]
fn create_variant(editor: &mut Editor, base: AssetRef) -> Result<String> {
    let (scene, source) = (editor.scene(), editor.assets().current(&base));
    let mut prefabs = Prefabs::current(*editor, scene)?;
    let (assets, expanded) = (prefabs.asset_root(*editor, scene)?, prefabs.source(*editor, scene, &source)?);
    let file_name = source.path.rsplit('/').next().unwrap_or_default();
    let (folder, stem) = (source.path.trim_end_matches(file_name), file_name.split('.').next().unwrap_or_default());
    let names = [format!("{stem} Variant")].into_iter().chain((2..).map(|number| format!("{stem} Variant {number}")));
    let path = |name: &String| format!("{folder}{name}{SUFFIX}");
    let name = names.into_iter().find(|name| !assets.join(path(name)).exists()).unwrap_or_default();
    let mut components = expanded.root().components.clone();
    components.retain(|given| is_essential(*editor, &given.name));
    components.push(Prefab { source: source.clone(), ..Prefab::default() }.to_record());
    let id = expanded.root().id.derived(expanded.root().id);
    let root = EntityRecord { id, name: name.clone(), active: true, components, ..EntityRecord::default() };
    editor.write_entities(&assets.join(path(&name)), vec![root]).map(|()| path(&name))
}

/// The instance of this entity, or else those of the selection in its order.
fn instances(editor: &Editor, entity: Option<Entity>) -> Result<Vec<EntityRef>> {
    let (scene, chosen) = (editor.scene(), entity.map_or_else(|| editor.scene().selection(), |entity| vec![entity]));
    let (roots, mut seen) = (chosen.into_iter().filter_map(|id| instance_of(scene.entity(id))), EntitySet::default());
    let roots = Vec::from_iter(roots.filter(|root| seen.insert(root.id())));
    if roots.is_empty() {
        bail!("that is not an instance of a prefab, nor a part of one");
    }
    Ok(roots)
}

/// Opens an instance's prefab in a tab, to edit it like a scene.
#[command("prefab.open", title = "Open Prefab", icon = icons::FILE_OPEN, menu = "Edit/Prefab", order = 601)]
fn open(editor: &mut Editor, entity: Option<Entity>) -> Result<()> {
    open_source(*editor, &instances(editor, entity)?[0].get::<Prefab>().unwrap_or_default().source)
}

pub fn open_source(editor: Editor, source: &AssetRef) -> Result<()> {
    if is_model(source) {
        return editor.run("assets.reveal", (source.clone(),));
    }
    let assets = editor.state::<Prefabs>()?.asset_root(editor, editor.scene())?;
    editor.open_scene(&crate::source_files::locate(editor, &assets, source))
}

/// An instance that is up to date with its prefab's file. One that is inert cannot be changed.
fn to_change(editor: Editor, root: EntityRef) -> Result<(StateGuard<Prefabs>, Instance)> {
    let mut prefabs = Prefabs::current(editor, root.scene())?;
    let source = prefabs.prefab(root).map(|prefab| prefab.source.clone()).unwrap_or_default();
    prefabs.look_at(editor, root.scene(), &source)?;
    let instance = prefabs
        .instance(editor, root)
        .map_err(|error| error.within(format_args!("{:?} is left as it is", root.name())))?;
    Ok((prefabs, instance))
}

/// Fails if a nested instance is empty. Its overrides would have nowhere to go.
fn check_whole(Instance { root, expanded, .. }: &Instance) -> Result<()> {
    expanded.lack.as_ref().map_or(Ok(()), |lack| Err(failure!("{:?} is left as it is: {lack}", root.name())))
}

/// One entity's overrides at or below a key, such as `Transform/position`.
struct Choice {
    /// The entity's id in the prefab.
    source: String,
    key: String,
    /// The entity's other overrides.
    others: Changes,
}

impl Choice {
    /// The key may have a component's short name. It must name an override.
    fn new(
        editor: Editor,
        prefabs: &mut Prefabs,
        instance: &Instance,
        entity: Option<Entity>,
        given: &str,
    ) -> Result<Self> {
        let (component, rest) = given.split_at(given.find('/').unwrap_or(given.len()));
        let entity = entity.unwrap_or(instance.root.id());
        let first = || instance.root.scene().entity(entity).component_numbers(component).first().copied();
        let number = mortise_sdk::split_number(component).1.or_else(first).unwrap_or(1);
        let key =
            editor.schema(component).map_or(given.into(), |known| mortise_sdk::numbered(&known.name, number) + rest);
        let source = instance.ids.in_prefab(entity).to_string();
        let mut others =
            prefabs.prefab(instance.root).and_then(|prefab| prefab.overrides.get(&source).cloned()).unwrap_or_default();
        let count = others.len();
        others.retain(|found, _| !is_within(&current_key(editor, found), &key));
        if others.len() == count {
            bail!("{:?} has no override {given:?}", instance.root.scene().entity(entity).name());
        }
        Ok(Self { source, key, others })
    }
}

/// Reverts an entity's overrides at or below a key. With no key, it reverts the whole instance.
pub fn revert_in(editor: Editor, root: EntityRef, entity: Option<Entity>, key: Option<String>) -> Result<()> {
    check_editing(&editor)?;
    let (mut prefabs, instance) = to_change(editor, root)?;
    match key.map(|key| Choice::new(editor, &mut prefabs, &instance, entity, &key)).transpose()? {
        Some(Choice { source, others, .. }) => {
            root.set_entry(Prefab::name(), OVERRIDES, &source, Some(others).filter(|others| !others.is_empty()))?;
        }
        None => root.update(|prefab: &mut Prefab| prefab.overrides = Overrides::new())?,
    }
    drop(prefabs);
    Prefabs::current(editor, root.scene()).map(drop)
}

pub fn is_of_model(root: EntityRef) -> bool {
    root.linked_asset().is_some_and(|source| is_model(&source))
}

/// Applies what [`revert_in`] would revert. With no key, added components and children go too.
pub fn apply_in(editor: Editor, root: EntityRef, entity: Option<Entity>, key: Option<String>) -> Result<()> {
    check_editing(&editor)?;
    if is_of_model(root) {
        bail!("{:?} is linked to a model, which Mortise cannot change: create a variant of it instead", root.name());
    }
    let (mut prefabs, instance) = to_change(editor, root)?;
    check_whole(&instance)?;
    let choice = key.map(|key| Choice::new(editor, &mut prefabs, &instance, entity, &key)).transpose()?;
    let chosen = |id: &str, found: &str| {
        choice.as_ref().is_none_or(|choice| id == choice.source && is_within(&current_key(editor, found), &choice.key))
    };
    applying::apply(editor, &mut prefabs, &instance, chosen, choice.is_none())
}

/// Gives an instance its prefab's values again. What was added to its root or below it stays.
#[command("prefab.revert", title = "Revert Overrides", icon = icons::RESTART_ALT, menu = "Edit/Prefab", order = 602)]
fn revert(editor: &mut Editor, entity: Option<Entity>, key: Option<String>) -> Result<()> {
    let one = |root| revert_in(*editor, root, entity, key.clone());
    instances(editor, entity)?.into_iter().try_for_each(one)
}

/// Writes an instance's overrides and additions to its prefab. Where several differ, the last selected one wins.
#[command("prefab.apply", title = "Apply to Prefab", icon = icons::ARROW_UPWARD, menu = "Edit/Prefab", order = 603)]
fn apply(editor: &mut Editor, entity: Option<Entity>, key: Option<String>) -> Result<()> {
    let mut roots = instances(editor, entity)?;
    if !roots.iter().copied().all(is_of_model) {
        roots.retain(|root| !is_of_model(*root));
    }
    // An instance that was added under another one has become a part once that is applied.
    let one =
        |root: EntityRef| if root.has::<Prefab>() { apply_in(*editor, root, entity, key.clone()) } else { Ok(()) };
    roots.into_iter().try_for_each(one)
}

/// Makes an instance and those nested in it ordinary entities, which follow no prefab.
#[command("prefab.unpack", title = "Unpack Instance", icon = icons::LINK_OFF, menu = "Edit/Prefab", order = 604)]
fn unpack(editor: &mut Editor, entity: Option<Entity>) -> Result<()> {
    unpack_each(*editor, entity, false)
}

/// Makes an instance ordinary entities. The instances nested in it stay instances.
#[command("prefab.unpack_one_level", title = "Unpack One Level", icon = icons::UNARCHIVE, menu = "Edit/Prefab", order = 605)]
fn unpack_one_level(editor: &mut Editor, entity: Option<Entity>) -> Result<()> {
    unpack_each(*editor, entity, true)
}

fn unpack_each(editor: Editor, entity: Option<Entity>, keeps_nested: bool) -> Result<()> {
    instances(&editor, entity)?.into_iter().try_for_each(|root| {
        let (mut prefabs, instance) = to_change(editor, root)?;
        check_whole(&instance)?;
        unpacking::unpack(editor, &mut prefabs, &instance, keeps_nested)
    })
}

/// Why each of the scene's instances cannot be shown whole. A missing file is a broken reference like any other.
#[on_check]
fn problems(editor: &mut Editor) -> Result<Vec<String>> {
    let scene = editor.scene();
    let assets = Prefabs::current(*editor, scene)?.asset_root(*editor, scene)?;
    let is_missing =
        |source: AssetRef| !source.is_empty() && !crate::source_files::locate(*editor, &assets, &source).is_file();
    let broken = scene
        .with::<BrokenPrefab>()
        .into_iter()
        .filter(|root| !is_missing(root.get::<Prefab>().unwrap_or_default().source));
    let by_reason: BTreeMap<String, String> =
        broken.filter_map(|root| Some((root.get::<BrokenPrefab>()?.reason, root.name()))).collect();
    Ok(by_reason.into_iter().map(|(reason, name)| format!("the instance {name:?} is broken: {reason}")).collect())
}
