//! Writes a node for each entity, with its pose, camera and light, and the scene that holds them.

use super::document::Document;
use super::skins;
use crate::{ENDLESS, lights};
use mortise_sdk::assets::ExportedEntity;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Camera, CameraTarget, Light, LightKind, Projection};
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;

/// `meshes` has the index of each entity's glTF mesh, and `animated` has the entities that clips move.
pub fn write(
    document: &mut Document,
    entities: &[ExportedEntity],
    meshes: &[Option<usize>],
    animated: &BTreeSet<usize>,
    extras: Vec<Map<String, Value>>,
) {
    let (mut nodes, mut cameras) = (Vec::new(), Vec::new());
    for ((exported, mesh), extras) in entities.iter().zip(meshes).zip(extras) {
        let mut node = node(exported.entity);
        if !extras.is_empty() {
            node["extras"] = extras.into();
        }
        if !exported.entity.is_active() {
            document.extend(&mut node, "KHR_node_visibility", json!({ "visible": false }));
        }
        if let Some(mesh) = mesh {
            node["mesh"] = json!(mesh);
        }
        if !exported.morph_weights.is_empty() {
            node["weights"] = json!(exported.morph_weights);
        }
        if let Some(light) = in_use(exported.entity).map(light) {
            let index = document.push("lights", light);
            document.extend(&mut node, "KHR_lights_punctual", json!({ "light": index }));
        }
        cameras.extend(in_use::<Camera>(exported.entity).map(|camera| (nodes.len(), camera)));
        nodes.push(node);
    }
    warn_of_what_is_left_out(entities);
    // Viewers start with the first camera.
    cameras.sort_by_key(|(_, camera)| !camera.primary);
    for (index, source) in cameras {
        nodes[index]["camera"] = document.push("cameras", camera(source)).into();
    }

    let (mut roots, mut children) = (Vec::new(), vec![Vec::new(); entities.len()]);
    for (index, exported) in entities.iter().enumerate() {
        match exported.parent {
            Some(parent) => children[parent].push(index),
            None => roots.push(place_in_world(exported, index, animated.contains(&index), &mut nodes)),
        }
    }
    for (node, children) in nodes.iter_mut().zip(children).filter(|(_, children)| !children.is_empty()) {
        node["children"] = children.into();
    }
    roots.extend(skins::write(document, entities, &mut nodes));
    nodes.into_iter().for_each(|node| _ = document.push("nodes", node));
    document.push("scenes", if roots.is_empty() { json!({}) } else { json!({ "nodes": roots }) });
}

/// Keeps a root where it is without its ancestors, and gives the node that the scene is to list.
fn place_in_world(root: &ExportedEntity, mut index: usize, is_animated: bool, nodes: &mut Vec<Value>) -> usize {
    if root.entity.parent().is_none() {
        return index;
    }
    let mut world = Transform::default();
    if !is_animated && world.set_matrix(root.world_from_local) {
        pose(&mut nodes[index], world);
        return index;
    }
    // No one node can hold shear, and a clip's keys are in the parent's space. So the ancestors come along, empty.
    for ancestor in root.entity.ancestors() {
        let mut holder = node(ancestor);
        holder["children"] = json!([std::mem::replace(&mut index, nodes.len())]);
        nodes.push(holder);
    }
    index
}

fn node(entity: EntityRef) -> Value {
    let mut node = json!({ "name": entity.name() });
    pose(&mut node, entity.get().unwrap_or_default());
    node
}

pub fn pose(node: &mut Value, transform: Transform) {
    node["translation"] = json!(transform.position.to_array());
    node["rotation"] = json!(transform.quat().to_array().map(|number| number.clamp(-1.0, 1.0)));
    node["scale"] = json!(transform.scale.to_array());
}

/// glTF cannot switch a light or camera off, so one that is off is left out.
fn in_use<T: Component>(entity: EntityRef) -> Option<T> {
    (entity.is_enabled(T::name()) && entity.is_active_in_scene()).then(|| entity.get()).flatten()
}

fn warn_of_what_is_left_out(entities: &[ExportedEntity]) {
    fn is_off<T: Component>(entity: EntityRef) -> bool {
        entity.has::<T>() && in_use::<T>(entity).is_none()
    }
    let mut all = entities.iter().map(|exported| exported.entity);
    if all.clone().any(|entity| is_off::<Light>(entity) || is_off::<Camera>(entity)) {
        log::warn!("lights and cameras that are switched off are left out of the export");
    }
    if all.any(|entity| entity.get::<CameraTarget>().is_some_and(|camera| !camera.target.is_empty())) {
        log::warn!("the targets of cameras are left out of the export");
    }
}

fn camera(camera: Camera) -> Value {
    let orthographic = camera.projection == Projection::Orthographic;
    let near = camera.near.max(if orthographic { 0.0 } else { 1e-6 });
    let far = camera.far.max(near * 1.001 + 1e-6);
    let aspect = camera.aspect.max(0.01);
    if orthographic {
        let half = camera.size.max(0.001) / 2.0;
        let lens = json!({ "xmag": half * aspect, "ymag": half, "znear": near, "zfar": far });
        return json!({ "type": "orthographic", "orthographic": lens });
    }
    let mut lens = json!({ "yfov": camera.fov.clamp(1.0, 179.0).to_radians(), "znear": near });
    if far < ENDLESS {
        lens["zfar"] = far.into();
    }
    if camera.fixed_aspect {
        lens["aspectRatio"] = aspect.into();
    }
    json!({ "type": "perspective", "perspective": lens })
}

fn light(light: Light) -> Value {
    let mut written = json!({
        "type": match light.kind {
            LightKind::Directional => "directional",
            LightKind::Point => "point",
            LightKind::Spot => "spot",
        },
        "color": light.color.to_linear().truncate().clamp(Vec3::ZERO, Vec3::ONE).to_array(),
        "intensity": light.intensity.max(0.0) * lights::UNIT,
    });
    if light.kind != LightKind::Directional {
        written["range"] = light.range.max(0.001).into();
    }
    if light.kind == LightKind::Spot {
        let outer = light.angle.clamp(1.0, 179.0).to_radians() / 2.0;
        // The inner cone must be narrower than the outer one.
        let inner = outer * (1.0 - light.softness.clamp(1e-5, 1.0));
        written["spot"] = json!({ "innerConeAngle": inner, "outerConeAngle": outer });
    }
    written
}
