//! A game's components on glTF nodes, in the form that `bevy_skein` reads.
//!
//! That form has no references. So an entity is written as an id that no real one has, and a handle as a UUID that no
//! asset has. `mortise-bevy` knows those again, and looks them up in the nodes' `mortiseBevy`.

use crate::handles;
use crate::loading::{self, FILE, Types, stored_name};
use crate::reading::Reader;
use crate::registry::texts;
use crate::writing::Writer;
use mortise_sdk::EntityMap;
use mortise_sdk::assets::extras::{NodeExtras, READ, ReadExtras, WRITE, WrittenExtras};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Camera, Light, Projection};
use serde_json::{Value as Json, json};

const NOTES: &str = "mortiseBevy";
/// The bits of Bevy's `Entity::PLACEHOLDER`.
pub const NO_ENTITY: u64 = 1;
/// The generation that marks an entity as a node. It leaves the whole number small enough for JavaScript.
const NODE_GENERATION: u64 = 0x1F_0000;
/// The UUID of Bevy's default handle.
pub const NO_HANDLE: &str = "97128bb1-2588-480b-bdc6-87b4adbec477";
/// The asset's index follows, in twelve hexadecimal digits.
pub const HANDLE_START: &str = "6d6f7274-6973-4000-8000-";

pub fn node_bits(node: usize) -> u64 {
    NODE_GENERATION << 32 | (node as u64 + 1)
}

pub fn node_of_bits(bits: u64) -> Option<usize> {
    (bits as u32 as usize).checked_sub(1).filter(|_| bits >> 32 == NODE_GENERATION)
}

/// The data for each entity's node, and what is wrong with it.
fn written(types: &Types, scene: Scene, entities: &[Entity]) -> (Vec<WrittenExtras>, Vec<String>) {
    let nodes = EntityMap::from_iter(entities.iter().copied().zip(0..));
    let mut writer = Writer {
        registry: &types.registry,
        nodes: &nodes,
        referred: Vec::new(),
        assets: Vec::new(),
        has_lost_reference: false,
    };
    let (mut all, mut problems, mut paths) = (Vec::new(), Vec::new(), handles::Paths::default());
    for entity in scene.entities(entities.to_vec()) {
        let (mut extras, mut skein, mut names) = (json!({}), Vec::new(), Vec::new());
        let mut report = |error: Error| problems.push(format!("{:?}: {error}", entity.name()));
        for own in entity.components().into_iter().filter(|own| own.enabled && own.claimed) {
            let Some(path) = types.paths.get(&own.name).filter(|_| entity.is_active_in_scene()) else { continue };
            match entity.value(&own.name).and_then(|fields| writer.component(path, &fields)) {
                Ok(json) => skein.push(json!({ path: json })),
                Err(error) => {
                    report(error.within(path));
                    continue;
                }
            }
            names.push(own.name);
        }
        let assets = writer.assets.drain(..).map(|(asset, kind)| {
            let source = Editor::current().assets().current(&asset).path;
            json!({ "path": paths.in_game(&asset, kind).map_err(&mut report).ok(), "source": source })
        });
        let assets = Vec::from_iter(assets);
        if !assets.is_empty() {
            extras[NOTES]["assets"] = assets.into();
        }
        if !skein.is_empty() {
            extras["skein"] = skein.into();
        }
        entity.get::<Light>().into_iter().for_each(|light| extras[NOTES]["shadows"] = light.shadows.into());
        if let Some(camera) =
            entity.get::<Camera>().filter(|_| entity.is_enabled(Camera::name()) && entity.is_active_in_scene())
        {
            let height = (camera.projection == Projection::Orthographic).then_some(camera.size);
            extras[NOTES]["camera"] = json!({ "primary": camera.primary, "height": height });
        }
        all.push((extras, names));
    }
    writer.referred.iter().for_each(|node| all[*node].0[NOTES]["node"] = (*node).into());
    problems.extend(
        writer.has_lost_reference.then(|| "references to entities that are not in the export are left empty".into()),
    );
    let all = all.into_iter().enumerate().filter(|(_, (extras, _))| *extras != json!({}));
    (
        all.map(|(node, (extras, components))| WrittenExtras { node, json: extras.to_string(), components }).collect(),
        problems,
    )
}

#[extension(WRITE)]
fn write(scene: Scene, entities: Vec<Entity>) -> Vec<WrittenExtras> {
    let (all, problems) = loading::current().map(|types| written(&types, scene, &entities)).unwrap_or_default();
    problems.iter().for_each(|problem| log::warn!("{problem}"));
    all
}

#[on_check]
fn check(editor: &mut Editor) -> Vec<String> {
    let (scene, Some(types)) = (editor.scene(), loading::current()) else { return Vec::new() };
    let mut problems = written(&types, scene, &Vec::from_iter(scene.all().into_iter().map(EntityRef::id))).1;
    // The editor reports a missing entity itself.
    problems.retain(|problem| problem.starts_with('"'));
    problems
}

fn read_one(
    types: Option<&Types>,
    entities: &[Entity],
    assets: &Json,
    (path, json): (&String, &Json),
) -> Result<(String, Value)> {
    let types = types.ok_or_else(|| failure!("the project has no {FILE}"))?;
    let is_renamed = |now: &&String| texts(&types.registry.entry(now)["was"]).any(|was| was == path);
    let now = types.paths.get(&stored_name(path)).or_else(|| types.paths.values().find(is_renamed));
    let now =
        now.ok_or_else(|| failure!("{}", types.left_out.get(path).unwrap_or(&format!("{FILE} does not have it"))))?;
    Ok((stored_name(now), Reader { registry: &types.registry, entities, assets }.component(now, json)?))
}

#[extension(READ)]
fn read(nodes: Vec<NodeExtras>, entities: Vec<Entity>) -> Result<Vec<ReadExtras>> {
    let (types, mut all) = (loading::current(), Vec::new());
    for NodeExtras { entity, json } in nodes.into_iter().filter(|node| node.json.contains("skein")) {
        let (data, mut read): (Vec<Json>, _) =
            (serde_json::from_str(&json)?, ReadExtras { entity, ..ReadExtras::default() });
        for part in &data {
            let listed =
                [&part["skein"], &part["BEVY_skein"]["components"]].into_iter().filter_map(Json::as_array).flatten();
            for component in listed.filter_map(Json::as_object).flatten() {
                match read_one(types.as_deref(), &entities, &part[NOTES]["assets"], component) {
                    // The node's own comes before that of its mesh or its material.
                    Ok((name, _)) if read.components.iter().any(|(other, _)| *other == name) => {}
                    Ok(found) => read.components.push(found),
                    Err(reason) => read.warnings.push(format!("the component {} is left out: {reason}", component.0)),
                }
            }
        }
        all.push(read);
    }
    Ok(all)
}
