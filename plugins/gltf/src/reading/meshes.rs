//! Joins a glTF mesh's primitives into one mesh, with a material slot for each.

use super::buffers::Buffers;
use super::json::Json;
use super::materials;
use super::primitives::{self, Primitive};
use mortise_sdk::Packed;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::MorphTarget;
use std::collections::HashMap;

/// What a node needs to know of a mesh that has triangles.
pub struct Drawn {
    pub renderer: MeshRenderer,
    pub morph_targets: usize,
    /// The highest joint that a vertex names, if the mesh can be skinned.
    pub highest_joint: Option<u16>,
}

impl Drawn {
    /// Adds the mesh to the import. The renderer has no materials yet.
    pub fn new(source: &Json, mesh: &Mesh, import: &mut Import) -> Self {
        Self {
            renderer: MeshRenderer { mesh: import.asset(&source.name("Mesh"), mesh), ..MeshRenderer::default() },
            morph_targets: mesh.morphs.len(),
            highest_joint: mesh.joints.0.as_flattened().iter().copied().max(),
        }
    }
}

/// The mesh, and the index of each slot's material.
pub fn read(source: &Json, buffers: &Buffers, import: &mut Import) -> Result<(Mesh, Vec<Option<usize>>)> {
    let (mut mesh, mut slots) = (Mesh::default(), Vec::new());
    // Primitives often differ only in their indices. This has where their vertices start, and how many there are.
    let mut shared: HashMap<(String, String), (u32, usize)> = HashMap::new();
    let mut all_have_tangents = true;
    for primitive in source.get("primitives").items()? {
        if primitive.get("mode").whole_or(4)? < 4 {
            import.warn("points and lines are left out");
            continue;
        }
        let material = primitive.get("material").present().map(|index| index.follow("materials")).transpose()?;
        let uvs = format!("TEXCOORD_{}", material.as_ref().map_or(Ok(0), materials::uv_set)?);
        if !primitive.get("attributes").get("POSITION").is_present() {
            import.warn("primitives without positions are left out");
            continue;
        }
        let (reader, key) = (Primitive::new(&primitive, buffers)?, (primitives::vertex_key(&primitive), uvs));
        let indices = if let Some((start, count)) = shared.get(&key) {
            reader.triangles(*count)?.into_iter().map(|index| start + index).collect()
        } else {
            let mut part = reader.mesh(&key.1, import)?;
            let start = u32::try_from(mesh.positions.0.len())?;
            if part.normals.0.is_empty() {
                part = part.faceted();
            } else {
                shared.insert(key, (start, part.positions.0.len()));
            }
            all_have_tangents &= !part.tangents.0.is_empty();
            append(&mut mesh, &part);
            part.indices.0.into_iter().map(|index| start + index).collect::<Vec<_>>()
        };
        mesh.submeshes.push(u32::try_from(indices.len())?);
        mesh.indices.0.extend(indices);
        slots.push(material.map(|material| material.index));
    }
    if !all_have_tangents {
        mesh.tangents.0.clear();
    }
    let names = source.get("extras").get("targetNames").items().unwrap_or_default();
    for (target, name) in mesh.morphs.iter_mut().zip(names) {
        target.name = name.text().unwrap_or_default().into();
    }
    Ok((mesh, slots))
}

/// Adds a part's vertices. An attribute that only some parts have is filled in for the others.
fn append(mesh: &mut Mesh, part: &Mesh) {
    fn extend<T: Copy>(all: &mut Packed<T>, part: &Packed<T>, (before, after): (usize, usize), fill: T) {
        if !(all.0.is_empty() && part.0.is_empty()) {
            all.0.resize(before, fill);
            all.0.extend(&part.0);
            all.0.resize(after, fill);
        }
    }
    let counts = (mesh.positions.0.len(), mesh.positions.0.len() + part.positions.0.len());
    mesh.positions.0.extend(&part.positions.0);
    mesh.normals.0.extend(&part.normals.0);
    extend(&mut mesh.uvs, &part.uvs, counts, Vec2::ZERO);
    extend(&mut mesh.colors, &part.colors, counts, Vec4::ONE);
    extend(&mut mesh.tangents, &part.tangents, counts, Vec4::ZERO);
    extend(&mut mesh.joints, &part.joints, counts, [0; 4]);
    extend(&mut mesh.weights, &part.weights, counts, Vec4::X);
    let still = MorphTarget::default();
    mesh.morphs.resize(mesh.morphs.len().max(part.morphs.len()), still.clone());
    for (all, own) in mesh.morphs.iter_mut().zip(part.morphs.iter().chain(std::iter::repeat(&still))) {
        extend(&mut all.positions, &own.positions, counts, Vec3::ZERO);
        extend(&mut all.normals, &own.normals, counts, Vec3::ZERO);
    }
}
