//! Adds an asset to the scene: a model's entities, a mesh, a picture, a font or a material.

use crate::files::formats;
use crate::files::paths::name;
use crate::library::Library;
use crate::library::loading::Placement;
use mortise_sdk::assets::services::PLACE;
use mortise_sdk::assets::{self, ImportedEntity, OnAssetDrop};
use mortise_sdk::numbered;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::inverse_pose;
use mortise_sdk::ui::Buttons;
use std::collections::BTreeMap;
use std::fmt::Write;

fn stem(file: &str) -> &str {
    name(file).split('.').find(|piece| !piece.is_empty()).unwrap_or(file)
}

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
    let types = Editor::current().component_types();
    for (number, entity) in entities.iter().enumerate() {
        let mut components = BTreeMap::new();
        for (name, fields) in &entity.components {
            let is_multiple = types.iter().any(|known| known.id == *name && known.info.multiple);
            let mut names = (1..).map(|number| numbered(name, number));
            let free = names.find(|name| !is_multiple || !components.contains_key(name));
            components.insert(free.unwrap_or_default(), fields.clone());
        }
        let mut components = components.to_value();
        check_names(&mut components)?;
        let fields = [
            ("id", id(number)),
            ("name", entity.name.to_value()),
            ("parent", entity.parent.map_or(Value::None, id)),
            ("components", components),
        ];
        writeln!(text, "{},", Value::fields(fields))?;
    }
    scene.paste(&(text + "])"), parent).map(drop)
}

/// Makes the entity for a loaded file or a part of one, and selects it.
pub fn spawn(editor: &Editor, file: &str, part: &str, placement: Placement) -> Result<Option<Entity>> {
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
    let (entities, root_components) =
        if kind.is_empty() { (loaded.entities.clone(), loaded.root_components.clone()) } else { Default::default() };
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
            return editor.transaction("Set Material", || parent.update(paint)).map(|()| None);
        }
        _ => return Ok(None),
    };
    editor.transaction(&format!("Add {title}"), || {
        let root = parent.spawn_child(title)?;
        instantiate(scene, &entities, Some(root.id())).map_err(|error| error.within(file))?;
        let mut known = root_components.iter().filter(|(name, _)| editor.schema(name).is_ok());
        known.try_for_each(|(name, fields)| root.add_named(name, fields))?;
        component.map_or(Ok(()), |(component, field)| {
            root.add_named(component, &Value::fields([(field, reference.to_value())]))
        })?;
        set_down(root, placement)
    })
}

/// Moves a new entity to its place, and selects it.
fn set_down(root: EntityRef, placement: Placement) -> Result<Option<Entity>> {
    if let Some(position) = placement.position.filter(|_| root.has::<Transform>()) {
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
            let root = assets::services::placer(kind).call((reference.clone(), placement.parent))?;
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

/// Takes an asset that is dragged into a viewport. It lands on the surface under the pointer.
#[overlay]
fn landing(ui: &mut Ui, viewport: &mut Viewport) -> Result<()> {
    let over = ui.visible().contains(ui.input().pointer);
    let Some(asset) = over.then(|| ui.dragged::<AssetRef>(assets::DRAG)).flatten() else { return Ok(()) };
    let ray = viewport.view.ray(ui.input().pointer);
    let hit = viewport.scene.raycast(ray.origin, ray.direction)?;
    let floor = || ray.hit_plane(Vec3::ZERO, Vec3::Y).or_else(|| ray.hit_plane(Vec3::ZERO, Vec3::Z));
    let point = hit.map(|hit| hit.point).or_else(floor).unwrap_or_else(|| ray.at(8.0));
    viewport.circle(ui, point, hit.map_or(Vec3::Y, |hit| hit.normal), 0.4, Stroke::new(2.0, Role::Accent));
    if !ui.input().released.has(Buttons::PRIMARY) {
        return Ok(());
    }
    let onto = hit.map(|hit| hit.entity);
    let painted = onto.filter(|_| formats::kind(&asset.path).is_some_and(|kind| kind == "material"));
    place(&ui.editor(), &asset, Placement { scene: viewport.scene, parent: painted, onto, position: Some(point) })
}

#[service(PLACE)]
fn place_under(editor: &mut Editor, reference: AssetRef, parent: Option<Entity>) -> Result<()> {
    place(editor, &reference, Placement { scene: editor.scene(), parent, onto: parent, position: None })
}
