//! Writes the components that glTF has no place for into each node's `extras`.

use crate::components::{ASSET, COMPONENTS, NODE, NOTES, URI, looks_like_vector};
use mortise_sdk::assets::extras::WRITE;
use mortise_sdk::assets::{self, ExportedEntity};
use mortise_sdk::prelude::*;
use mortise_sdk::{EntityMap, slashed};
use serde_json::{Map, Value as Json, json};
use std::collections::HashMap;
use std::path::PathBuf;

/// Those that glTF has a place for, and those that only say how the scene is edited.
const NOT_CARRIED: [&str; 13] = [
    "Transform",
    "MeshRenderer",
    "Camera",
    "Light",
    "Animator",
    "AnimationTarget",
    "Skin",
    "Morph",
    "Prefab",
    "NestedPrefab",
    "PrefabIds",
    "Whole",
    "Locked",
];

struct Writer {
    /// The folder of the glTF file.
    folder: PathBuf,
    nodes: EntityMap<usize>,
    assets: HashMap<AssetRef, Json>,
    /// Those of the present node.
    forms: Map<String, Json>,
    has_lost_reference: bool,
}

impl Writer {
    fn asset(&mut self, reference: &AssetRef) -> Json {
        let describe = || {
            let assets = Editor::current().assets();
            let mut written = json!({ ASSET: assets.current(reference).path });
            let file =
                assets.file(reference).ok().filter(|_| assets::is_file(reference) && !reference.path.starts_with('@'));
            if let Some(way) = file.and_then(|file| pathdiff::diff_paths(file, &self.folder)) {
                written[URI] = slashed(&way).into();
            }
            written
        };
        self.assets.entry(reference.clone()).or_insert_with(describe).clone()
    }

    fn items(&mut self, items: &[Value], place: &str) -> Vec<Json> {
        items.iter().enumerate().map(|(index, item)| self.value(item, &format!("{place}/{index}"))).collect()
    }

    fn members<'a>(&mut self, members: impl Iterator<Item = (&'a str, &'a Value)>, place: &str) -> Json {
        members.map(|(name, value)| (name, self.value(value, &format!("{place}/{name}")))).collect()
    }

    fn value(&mut self, value: &Value, place: &str) -> Json {
        let (written, form) = match value {
            Value::None | Value::Bytes(_) => return Json::Null,
            Value::Some(inner) => return self.value(inner, place),
            Value::Bool(flag) => return json!(flag),
            Value::Int(number) => {
                return serde_json::Number::from_i128(*number).map_or(json!(*number as f64), Json::Number);
            }
            // By way of its digits, so that 0.1 stays 0.1.
            Value::F32(number) => return json!(number.to_string().parse::<f64>().ok()),
            Value::F64(number) => return json!(number),
            Value::Text(text) => return json!(text),
            Value::Asset(reference) => return self.asset(reference),
            Value::Entity(id) => {
                self.has_lost_reference |= *id != Entity::NONE && !self.nodes.contains_key(id);
                return json!({ NODE: self.nodes.get(id) });
            }
            Value::Tuple(items) => return self.items(items, place).into(),
            // A value that was set aside has a key such as `speed+1`, and is no field.
            Value::Struct(fields) => {
                return self.members(
                    fields.iter().map(|(name, value)| (&**name, value)).filter(|(name, _)| !name.contains(['+', '.'])),
                    place,
                );
            }
            Value::List(items) => match self.items(items, place) {
                items if looks_like_vector(&items) => (items.into(), "list"),
                items => return items.into(),
            },
            Value::Variant(name, None) => (json!(name.as_str()), "variant"),
            Value::Variant(name, Some(payload)) => {
                (self.members([(&**name, &**payload)].into_iter(), place), "variant")
            }
            Value::Map(entries) => {
                match Option::<Vec<_>>::from_iter(entries.iter().map(|(key, value)| Some((key.as_str()?, value)))) {
                    Some(named) => (self.members(named.into_iter(), place), "map"),
                    None => (
                        self.items(
                            &Vec::from_iter(
                                entries.iter().map(|(key, value)| Value::Tuple(vec![key.clone(), value.clone()])),
                            ),
                            place,
                        )
                        .into(),
                        "map",
                    ),
                }
            }
        };
        self.forms.insert(place.into(), form.into());
        written
    }
}

/// The `extras` of each entity's node.
pub fn extras(export: &Export, entities: &[ExportedEntity]) -> Result<Vec<Map<String, Json>>> {
    let Some(scene) = entities.first().map(|first| first.entity.scene()) else { return Ok(Vec::new()) };
    let ids = Vec::from_iter(entities.iter().map(|exported| exported.entity.id()));
    let (mut all, mut taken) = (vec![Map::new(); ids.len()], vec![Vec::new(); ids.len()]);
    for writer in WRITE.list().iter() {
        for written in WRITE.call(&writer.id, (scene, ids.clone()))?.into_iter().filter(|it| it.node < ids.len()) {
            all[written.node].extend(serde_json::from_str::<Map<_, _>>(&written.json)?);
            taken[written.node].extend(written.components);
        }
    }
    let (file, nodes) = (Editor::current().full_path(export.path())?, ids.iter().copied().zip(0..).collect());
    let folder = file.parent().unwrap_or(&file).into();
    let mut writer = Writer { folder, nodes, assets: HashMap::new(), forms: Map::new(), has_lost_reference: false };
    for ((exported, extras), taken) in entities.iter().zip(&mut all).zip(taken) {
        let is_carried = |name: &String| !NOT_CARRIED.contains(&name.as_str()) && !taken.contains(name);
        let (entity, mut components, mut disabled) = (exported.entity, Map::new(), Vec::new());
        let records = if entity.components().iter().any(|it| is_carried(&it.name)) {
            scene.records(&[entity.id()])?
        } else {
            Vec::new()
        };
        for component in records.into_iter().flat_map(|record| record.components).filter(|it| is_carried(&it.name)) {
            components.insert(component.name.clone(), writer.value(&component.fields, &component.name));
            disabled.extend((!component.enabled).then_some(component.name));
        }
        let notes = [
            (!entity.is_active()).then(|| ("inactive", true.into())),
            (!disabled.is_empty()).then(|| ("disabled", disabled.into())),
            (!writer.forms.is_empty()).then(|| ("forms", std::mem::take(&mut writer.forms).into())),
        ];
        let notes =
            Map::from_iter(notes.into_iter().flatten().map(|(name, note): (&str, Json)| (name.to_owned(), note)));
        let parts = [(COMPONENTS, components), (NOTES, notes)].into_iter().filter(|(_, part)| !part.is_empty());
        extras.extend(parts.map(|(name, part)| (name.into(), part.into())));
    }
    if writer.has_lost_reference {
        log::warn!("references to entities that are not in the export are left empty");
    }
    Ok(all)
}
