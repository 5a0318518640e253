//! A model's entities as scenes get them, which is with its import settings applied.

use crate::files::formats;
use crate::files::paths::stem;
use crate::identity::{self, ENTITY, Parts};
use crate::library::Library;
use mortise_sdk::assets::ImportedEntity;
use mortise_sdk::prelude::*;
use mortise_sdk::records::{ComponentRecord, EntityRecord};
use mortise_sdk::spatial::models::{CHANGE_COUNT, ENTITIES, PREFAB_MESHES, SHAPE};
use mortise_sdk::spatial::services::BOUNDS_OF_MESHES;
use mortise_sdk::spatial::{PosedMeshes, Shape};
use mortise_sdk::{Packed, numbered};
use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

/// The name of the entity that holds a model's scale and up axis.
pub const SETTINGS_ENTITY: &str = "Import Settings";

/// An entity's components by the names under which they are stored. Further ones of one type get a number.
pub fn stored_components(components: &[(String, Value)]) -> BTreeMap<String, Value> {
    let (types, mut stored) = (Editor::current().component_types(), BTreeMap::new());
    for (name, fields) in components {
        let is_multiple = types.iter().any(|known| known.id == *name && known.info.multiple);
        let free = (1..).map(|number| numbered(name, number)).find(|name| !is_multiple || !stored.contains_key(name));
        stored.insert(free.unwrap_or_default(), fields.clone());
    }
    stored
}

impl Library {
    /// A loaded model's entities with their extracted materials, and the pose that its settings put above them.
    pub fn dressed(&self, editor: &Editor, file: &str) -> Result<(Vec<ImportedEntity>, Option<Transform>)> {
        let (settings, mut entities) = (self.settings(editor, file)?, self.loaded[file].entities.clone());
        let stand_ins = self.stand_ins(editor, file, &settings);
        let stand_ins =
            HashMap::<_, _>::from_iter(stand_ins.into_iter().map(|(key, it)| (self.reference(file, &key).id, it)));
        let components = entities.iter_mut().flat_map(|entity| &mut entity.components);
        for materials in components.filter_map(|(_, fields)| fields.field_mut("materials")) {
            materials.visit_mut(&mut |value| match value {
                Value::Asset(own) if let Some(stand_in) = stand_ins.get(&own.id) => **own = stand_in.clone(),
                _ => {}
            });
        }
        Ok((entities, settings.pose()))
    }

    /// The id of each entity of a loaded model. From now on the model's parts include its entities.
    fn entity_ids(&mut self, editor: &Editor, file: &str) -> Vec<Entity> {
        let loaded = self.loaded.entry(file.into()).or_default();
        if loaded.parts.list.iter().all(|part| part.kind != ENTITY) {
            let all = [loaded.parts.list.clone(), identity::identify_entities(&loaded.entities, &[])].concat();
            let parts = Arc::new(Parts::new(all, 0));
            loaded.parts = parts.clone();
            self.note_parts(editor, file, &parts);
        }
        let parts = self.loaded[file].parts.list.iter().filter(|part| part.kind == ENTITY && !part.gone);
        parts.map(|part| identity::entity_id(&part.key)).collect()
    }

    fn records(&mut self, editor: &Editor, file: &str) -> Result<Vec<EntityRecord>> {
        let (ids, (entities, pose)) = (self.entity_ids(editor, file), self.dressed(editor, file)?);
        let own_ids: HashMap<Entity, Entity> = (0..).map(Import::reference).zip(ids.iter().copied()).collect();
        let component = |(name, mut fields): (String, Value)| {
            fields.visit_mut(&mut |value| {
                if let Value::Entity(id) = value {
                    *id = own_ids.get(id).copied().unwrap_or_default();
                }
            });
            ComponentRecord { name, enabled: true, fields, ..ComponentRecord::default() }
        };
        let record = |id, name: &str, parent, components: &[(String, Value)]| {
            let components = stored_components(components).into_iter().map(component).collect();
            EntityRecord { id, name: name.into(), parent, active: true, components, ..EntityRecord::default() }
        };
        let mut top = identity::entity_id("");
        let mut records = vec![record(top, stem(file), Entity::NONE, &self.loaded[file].root_components)];
        if let Some(pose) = pose {
            let (id, components) =
                (identity::entity_id(SETTINGS_ENTITY), [(Transform::name().into(), pose.to_value())]);
            records.push(record(id, SETTINGS_ENTITY, std::mem::replace(&mut top, id), &components));
        }
        for (entity, id) in entities.iter().zip(&ids) {
            let parent = entity.parent.and_then(|parent| ids.get(parent)).copied().unwrap_or(top);
            let mut own =
                EntityRecord { active: !entity.inactive, ..record(*id, &entity.name, parent, &entity.components) };
            own.components
                .iter_mut()
                .for_each(|component| component.enabled = !entity.disabled.contains(&component.name));
            records.push(own);
        }
        Ok(records)
    }
}

#[service(ENTITIES)]
fn entities(editor: &mut Editor, model: AssetRef, known: u64) -> Result<Option<(u64, Vec<EntityRecord>)>> {
    let mut library = Library::of(editor)?;
    let file = library.resolve(&model).0;
    library.look_for(editor, &file)?;
    let (file, part) = library.resolve(&model);
    if !library.locate(&file).is_file() {
        bail!("the model {file} is missing");
    }
    formats::importer(&file).map_err(|error| error.within(&file))?;
    if !formats::is_model(&file) || !part.is_empty() {
        bail!("{} is not a prefab or a whole model", model.path);
    }
    library.load_latest(editor, &file)?;
    let loaded = &library.loaded[&file];
    if let Some(failure) = loaded.failure.as_ref().filter(|_| loaded.version == 0) {
        bail!("{failure}");
    }
    let settings = library.settings(editor, &file)?;
    let state = (loaded.version, settings.to_value().to_string(), library.stand_ins(editor, &file, &settings));
    let version = BuildHasherDefault::<DefaultHasher>::new().hash_one(state) | 1;
    if version == known { Ok(None) } else { Ok(Some((version, library.records(editor, &file)?))) }
}

#[service(CHANGE_COUNT)]
pub fn change_count(editor: &mut Editor) -> Result<u64> {
    // An importer may have come or gone.
    Ok(Library::of(editor)?.change_count + mortise_sdk::extensions::generation())
}

#[derive(State, Default)]
struct Shapes {
    /// The generations of the store and of the library that they are for.
    #[field(skip)]
    made_at: (u64, u64),
    #[field(skip)]
    known: HashMap<AssetRef, Option<Shape>>,
}

#[service(SHAPE)]
pub fn shape(editor: &mut Editor, asset: AssetRef) -> Result<Option<Shape>> {
    // Asking is what starts the file loading.
    if editor.assets().generation(&asset) == 0 {
        return Ok(None);
    }
    let (mut shapes, now) = (editor.state::<Shapes>()?, (editor.assets().store_generation(), change_count(editor)?));
    if std::mem::replace(&mut shapes.made_at, now) != now {
        shapes.known.clear();
    }
    if !shapes.known.contains_key(&asset) {
        // What is wrong with a file is told when it is placed.
        let meshes = meshes(editor, &asset).unwrap_or_default();
        let bounds = BOUNDS_OF_MESHES.call_if_provided((meshes.clone(),))?.flatten();
        shapes.known.insert(asset.clone(), bounds.map(|bounds| Shape { meshes, bounds }));
    }
    Ok(shapes.known[&asset].clone())
}

pub fn meshes(editor: &Editor, asset: &AssetRef) -> Result<PosedMeshes> {
    fn component<T: Component>(entity: &ImportedEntity) -> Option<T> {
        T::from_value(entity.components.iter().find(|(name, _)| name == T::name())?.1.clone()).ok()
    }
    if formats::placeable(&asset.path) == Some("prefab") {
        return PREFAB_MESHES.call((asset.clone(),));
    }
    let library = Library::of(editor)?;
    let (file, part) = library.resolve(asset);
    if !part.is_empty() || !library.loaded.contains_key(&file) {
        return Ok(Vec::new());
    }
    let ((entities, top), mut poses) = (library.dressed(editor, &file)?, Vec::<Mat4>::new());
    for entity in &entities {
        let parent = entity.parent.and_then(|parent| poses.get(parent)).copied();
        poses.push(
            parent.unwrap_or(top.unwrap_or_default().matrix())
                * component::<Transform>(entity).unwrap_or_default().matrix(),
        );
    }
    Ok(entities.iter().zip(poses).filter_map(|(entity, pose)| Some((component(entity)?, Packed(vec![pose])))).collect())
}
