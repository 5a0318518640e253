//! Gathers the data on each node, for the plugins that make components of it.

use crate::components::{ASSET, URI};
use mortise_sdk::assets::extras::NodeExtras;
use mortise_sdk::prelude::*;
use serde_json::Value as Json;

/// Points each reference to an asset at its file, if that lies where it did when it was exported. The file then comes along.
fn find_assets(data: &mut Json, import: &mut Import) {
    let beside = data[URI].as_str().filter(|uri| import.find(uri).is_some());
    if let Some((path, uri)) = data[ASSET].as_str().zip(beside) {
        let name = uri.rsplit('/').next().unwrap_or(uri);
        let part = path.rsplit_once(&format!("{name}#")).map(|(_, part)| format!("#{part}")).unwrap_or_default();
        data[ASSET] = (import.file(uri).path + &part).into();
    }
    match data {
        Json::Array(items) => items.iter_mut().for_each(|item| find_assets(item, import)),
        Json::Object(members) => members.values_mut().for_each(|member| find_assets(member, import)),
        _ => {}
    }
}

/// `entities` has the entity of each node that is in the scene.
pub fn read(root: &Json, entities: &[Option<usize>], import: &mut Import) {
    let follow = |index: &Json, list: &str| &root[list][index.as_u64().map_or(usize::MAX, |index| index as usize)];
    let mut found = Vec::new();
    for (node, entity) in
        entities.iter().enumerate().filter_map(|(index, entity)| Some((&root["nodes"][index], (*entity)?)))
    {
        let mesh = follow(&node["mesh"], "meshes");
        let primitives = mesh["primitives"].as_array().into_iter().flatten();
        let owners =
            [node, mesh].into_iter().chain(primitives.flat_map(|it| [it, follow(&it["material"], "materials")]));
        // Khronos's own extensions say how things look.
        let is_data =
            |it: &&Json| it.as_object().is_some_and(|members| members.keys().any(|key| !key.starts_with("KHR_")));
        let mut data =
            Json::from_iter(owners.flat_map(|it| [&it["extras"], &it["extensions"]]).filter(is_data).cloned());
        if data.get(0).is_some() {
            find_assets(&mut data, import);
            found.push(NodeExtras { entity, json: data.to_string() });
        }
    }
    import.set_extras(found, entities);
}
