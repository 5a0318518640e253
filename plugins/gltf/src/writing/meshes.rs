//! Writes meshes. A glTF mesh names its materials, so one of ours gives a glTF mesh for each set of
//! materials that it is drawn with, and all of those share its accessors.

use super::document::Document;
use mortise_sdk::assets::Contents;
use mortise_sdk::bytemuck::{Pod, cast_slice};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::MorphTarget;
use serde_json::{Value, json};
use std::collections::HashMap;

const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

/// The index of each entity's glTF mesh. `mapped` says which materials have maps.
pub fn write(document: &mut Document, contents: &Contents, mapped: &[bool]) -> Vec<Option<usize>> {
    let mut needs_uvs = vec![false; contents.meshes.len()];
    for (entity, mesh) in contents.entities.iter().filter_map(|entity| Some((entity, entity.mesh?))) {
        needs_uvs[mesh] |= entity.materials.iter().any(|material| mapped[*material]);
    }
    let geometry: Vec<_> =
        contents.meshes.iter().zip(needs_uvs).map(|((_, mesh), uvs)| primitives(document, mesh, uvs)).collect();
    let mut written = HashMap::new();
    let entities = contents.entities.iter().map(|entity| {
        let mesh = entity.mesh?;
        Some(*written.entry((mesh, &entity.materials)).or_insert_with(|| {
            let dress = |(primitive, material): (&Option<Value>, &usize)| {
                let mut primitive = primitive.clone()?;
                primitive["material"] = json!(material);
                Some(primitive)
            };
            let primitives: Vec<Value> = geometry[mesh].iter().zip(&entity.materials).filter_map(dress).collect();
            let (name, Mesh { morphs, .. }) = &contents.meshes[mesh];
            let mut written = json!({ "name": name, "primitives": primitives });
            if morphs.iter().any(|target| !target.name.is_empty()) {
                written["extras"]["targetNames"] = morphs.iter().map(|target| target.name.as_str()).collect();
            }
            document.push("meshes", written)
        }))
    });
    entities.collect()
}

/// For each slot that has triangles, a primitive without its material.
fn primitives(document: &mut Document, mesh: &Mesh, needs_uvs: bool) -> Vec<Option<Value>> {
    let positions = &mesh.positions.0;
    let mut accessors = vec![("POSITION", bounded(document, positions)), ("NORMAL", floats(document, &mesh.normals.0))];
    if !mesh.uvs.0.is_empty() {
        accessors.push(("TEXCOORD_0", floats(document, &mesh.uvs.0)));
    } else if needs_uvs {
        accessors.push(("TEXCOORD_0", floats(document, &vec![Vec2::ZERO; positions.len()])));
    }
    if !mesh.colors.0.is_empty() {
        let colors: Vec<Vec4> = mesh.colors.0.iter().map(|color| color.clamp(Vec4::ZERO, Vec4::ONE)).collect();
        accessors.push(("COLOR_0", floats(document, &colors)));
    }
    if !mesh.tangents.0.is_empty() {
        let unit = |(tangent, normal): (&Vec4, &Vec3)| {
            let direction = tangent.truncate().normalize_or(normal.any_orthonormal_vector());
            direction.extend(if tangent.w < 0.0 { -1.0 } else { 1.0 })
        };
        let tangents: Vec<Vec4> = mesh.tangents.0.iter().zip(&mesh.normals.0).map(unit).collect();
        accessors.push(("TANGENT", floats(document, &tangents)));
    }
    if !mesh.joints.0.is_empty() {
        let view = document.view(cast_slice(&mesh.joints.0), Some(VERTICES));
        let joints = json!({ "bufferView": view, "componentType": 5123, "count": positions.len(), "type": "VEC4" });
        accessors.extend([("JOINTS_0", joints), ("WEIGHTS_0", floats(document, &mesh.weights.0))]);
    }
    let targets = Vec::from_iter(mesh.morphs.iter().map(|target| morph_target(document, target, positions.len())));
    let attributes: Value =
        accessors.into_iter().map(|(name, accessor)| (name, document.push("accessors", accessor))).collect();
    let primitive = |slot: std::ops::Range<usize>| {
        let indices = Some(&mesh.indices.0[slot]).filter(|indices| !indices.is_empty())?;
        // The largest number of each width is reserved.
        let (view, kind) = if positions.len() <= u16::MAX.into() {
            let short: Vec<u16> = indices.iter().map(|index| *index as u16).collect();
            (document.view(cast_slice(&short), Some(INDICES)), 5123)
        } else {
            (document.view(cast_slice(indices), Some(INDICES)), 5125)
        };
        let accessor = json!({ "bufferView": view, "componentType": kind, "count": indices.len(), "type": "SCALAR" });
        let mut primitive = json!({ "attributes": attributes, "indices": document.push("accessors", accessor) });
        if !targets.is_empty() {
            primitive["targets"] = json!(targets);
        }
        Some(primitive)
    };
    mesh.slots().into_iter().map(primitive).collect()
}

fn morph_target(document: &mut Document, target: &MorphTarget, vertices: usize) -> Value {
    // glTF forbids an empty target, so each has positions.
    let mut offsets = target.positions.0.clone();
    offsets.resize(vertices, Vec3::ZERO);
    let mut accessors = vec![("POSITION", bounded(document, &offsets))];
    if !target.normals.0.is_empty() {
        accessors.push(("NORMAL", floats(document, &target.normals.0)));
    }
    accessors.into_iter().map(|(name, accessor)| (name, document.push("accessors", accessor))).collect()
}

/// An accessor of positions, which must state their bounds.
fn bounded(document: &mut Document, positions: &[Vec3]) -> Value {
    let mut accessor = floats(document, positions);
    accessor["min"] = json!(positions.iter().copied().fold(Vec3::INFINITY, Vec3::min).to_array());
    accessor["max"] = json!(positions.iter().copied().fold(Vec3::NEG_INFINITY, Vec3::max).to_array());
    accessor
}

/// An accessor of vectors, whose data goes into the buffer.
fn floats<T: Pod>(document: &mut Document, vectors: &[T]) -> Value {
    document.floats(cast_slice(vectors), size_of::<T>() / size_of::<f32>(), Some(VERTICES))
}
