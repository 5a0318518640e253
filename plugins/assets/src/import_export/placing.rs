//! Adds an asset to the scene: a model's entities, a mesh, a picture, a font or a material.

use crate::files::formats;
use crate::files::paths::stem;
use crate::library::Library;
use crate::library::loading::Placement;
use crate::library::models::{SETTINGS_ENTITY, stored_components};
use mortise_sdk::assets::services::{PLACE, placer};
use mortise_sdk::assets::{ImportedEntity, OnAssetDrop};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::models::SPAWN;
use mortise_sdk::spatial::{Whole, inverse_pose};
use std::fmt::Write;

/// A name goes into a scene's text as it is, so it must not be able to say anything else.
fn check_names(fields: &mut Value) -> Result<()> {
    let mut odd = None;
    fields.visit_mut(&mut |value| {
        let names = match value {
            Value::Struct(fields) => fields.iter().map(|(name, _)| name.clone()).collect(),
            Value::Variant(name, _) => vec![name.clone()],
            _ => Vec::new(),
        };
        odd = odd
            .take()
            .or(names.into_iter().find(|name| !name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')));
    });
    odd.map_or(Ok(()), |name| Err(failure!("{name:?} cannot be the name of a field")))
}

/// Adds entities by pasting them, which is the one way to add data that no plugin claims.
pub fn instantiate(scene: Scene, entities: &[ImportedEntity], parent: Option<Entity>) -> Result<()> {
    let mut text = String::from("(format: 1, entities: [\n");
    let id = |number: usize| Import::reference(number).to_value();
    for (number, entity) in entities.iter().enumerate() {
        let mut components = stored_components(&entity.components).to_value();
        check_names(&mut components)?;
        let fields = [
            ("id", id(number)),
            ("name", entity.name.to_value()),
            ("parent", entity.parent.map_or(Value::None, id)),
            ("active", (!entity.inactive).to_value()),
            ("disabled", entity.disabled.to_value()),
            ("components", components),
        ];
        writeln!(text, "{},", Value::fields(fields))?;
    }
    scene.paste(&(text + "])"), parent).map(drop)
}

/// Makes the entity for a loaded file or a part of one, puts it in its place and selects it.
pub fn spawn(editor: &Editor, file: &str, part: &str, placement: Placement) -> Result<Option<Entity>> {
    let is_material = formats::kind(file).is_some_and(|kind| kind == "material");
    let label = if is_material {
        "Set Material".into()
    } else {
        format!("Add {}", if part.is_empty() { stem(file) } else { part })
    };
    editor
        .transaction(&label, || make(editor, file, part, placement)?.map_or(Ok(None), |root| set_down(root, placement)))
}

fn make(editor: &Editor, file: &str, part: &str, placement: Placement) -> Result<Option<EntityRef>> {
    let library = Library::of(editor)?;
    let (reference, loaded) =
        (library.reference(file, part), library.loaded.get(file).ok_or_else(|| failure!("{file} is not loaded"))?);
    if let Some(failure) = &loaded.failure {
        bail!("{failure}");
    }
    let kind = loaded
        .parts
        .with_key(part)
        .first()
        .filter(|found| found.key == part)
        .map(|found| found.kind.clone())
        .unwrap_or_default();
    // A file with no mesh is a scene of another editor, and is there to be taken apart.
    let has_mesh = kind.is_empty() && loaded.parts.present().any(|part| part.kind == "mesh");
    if has_mesh && placement.is_linked && placer("prefab").is_provided() {
        drop(library);
        return Ok(Some(placement.scene.entity(placer("prefab").call((reference, placement.parent))?)));
    }
    let ((entities, pose), root_components) = if kind.is_empty() {
        (library.dressed(editor, file)?, loaded.root_components.clone())
    } else {
        Default::default()
    };
    // Other plugins hear of the new entities, and ask for their assets.
    drop(library);

    let (scene, title) = (placement.scene, if part.is_empty() { stem(file) } else { part });
    let parent = scene.entity(placement.parent.unwrap_or_default());
    let component = match kind.as_str() {
        "" => None,
        "mesh" => Some(("MeshRenderer", "mesh")),
        "image" => Some(("SpriteRenderer", "texture")),
        "font" => Some(("Text", "font")),
        "material" if parent.has::<MeshRenderer>() => {
            let paint =
                |renderer: &mut MeshRenderer| renderer.materials = vec![reference; renderer.materials.len().max(1)];
            return parent.update(paint).map(|()| None);
        }
        _ => return Ok(None),
    };
    let root = parent.spawn_child(title)?;
    let holder =
        pose.map_or(Ok(root), |pose| root.spawn_child(SETTINGS_ENTITY).and_then(|it| it.insert(pose).map(|()| it)))?;
    instantiate(scene, &entities, Some(holder.id())).map_err(|error| error.within(file))?;
    let mark = has_mesh.then(|| (Whole::name().to_owned(), Whole {}.to_value()));
    let mut known = root_components.iter().chain(&mark).filter(|(name, _)| editor.schema(name).is_ok());
    known.try_for_each(|(name, fields)| root.add_named(name, fields))?;
    if let Some((component, field)) = component {
        root.add_named(component, &Value::fields([(field, reference.to_value())]))?;
    }
    Ok(Some(root))
}

/// Moves a new entity to its place, and selects it.
fn set_down(root: EntityRef, placement: Placement) -> Result<Option<Entity>> {
    if let Some(pose) = placement.pose.filter(|_| root.has::<Transform>()) {
        root.set_world_matrix(pose * root.world_matrix())?;
    } else if let Some(position) = placement.position.filter(|_| root.has::<Transform>()) {
        // It rests on the surface, wherever its own origin is.
        let lift = root.bounds().map_or(0.0, |bounds| root.world_position().y - bounds.min.y);
        let local = inverse_pose(root.parent_matrix()).transform_point3(position + Vec3::Y * lift);
        root.update(|transform: &mut Transform| transform.position = local)?;
    }
    root.scene().select(&[root.id()]).map(|()| Some(root.id()))
}

/// Places an asset as soon as its file has loaded.
pub fn place(editor: &Editor, reference: &AssetRef, placement: Placement) -> Result<()> {
    if let Some(kind) = formats::placeable(&reference.path) {
        return editor.transaction(&format!("Add {}", stem(&reference.path)), || {
            let root = placer(kind).call((reference.clone(), placement.parent))?;
            set_down(placement.scene.entity(root), placement).map(drop)
        });
    }
    if let Some(handler) = formats::handlers(OnAssetDrop::POINT, &reference.path).first() {
        let Placement { scene, parent, onto, .. } = placement;
        return editor.transaction(&format!("Add {}", stem(&reference.path)), || {
            let root = OnAssetDrop::POINT.call(handler, (reference.clone(), Landing { scene, parent, onto }))?;
            root.map_or(Ok(()), |root| set_down(scene.entity(root), placement).map(drop))
        });
    }
    let mut library = Library::of(editor)?;
    let (file, part) = library.resolve(reference);
    if formats::kind(&file).is_none() {
        bail!("{file} is not something that a scene can hold");
    }
    library.allow_again(&file);
    library.load(editor, &file, !part.is_empty())?;
    if let Some(job) = library.jobs.iter_mut().find(|job| part.is_empty() && job.file.as_ref() == Some(&file)) {
        job.placements.push(placement);
        return Ok(());
    }
    drop(library);
    spawn(editor, &file, &part, placement).map(drop)
}

#[service(PLACE)]
fn place_under(editor: &mut Editor, reference: AssetRef, parent: Option<Entity>) -> Result<()> {
    place(editor, &reference, Placement { parent, onto: parent, ..Placement::linked_in(editor.scene()) })
}

#[service(SPAWN)]
fn spawn_now(editor: &mut Editor, asset: AssetRef, parent: Option<Entity>) -> Result<Entity> {
    if let Some(kind) = formats::placeable(&asset.path) {
        return placer(kind).call((asset.clone(), parent));
    }
    let mut library = Library::of(editor)?;
    let (file, part) = library.resolve(&asset);
    library.load_latest(editor, &file)?;
    drop(library);
    let root = make(editor, &file, &part, Placement { parent, ..Placement::linked_in(editor.scene()) })?;
    root.map(EntityRef::id).ok_or_else(|| failure!("{file} is not something that a scene can hold"))
}
