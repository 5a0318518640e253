//! Joins a glTF mesh's primitives into one mesh, with a material slot for each.

use super::buffers::Buffers;
use super::json::Json;
use super::materials;
use mortise_sdk::Packed;
use mortise_sdk::prelude::*;
use std::collections::HashMap;

/// The mesh, and the index of each slot's material.
pub fn read(source: &Json, buffers: &Buffers, import: &mut Import) -> Result<(Mesh, Vec<Option<usize>>)> {
    let (mut mesh, mut slots) = (Mesh::default(), Vec::new());
    // Primitives often differ only in their indices. This has where their vertices start, and how many there are.
    let mut shared: HashMap<Vec<usize>, (u32, usize)> = HashMap::new();
    let mut all_have_tangents = true;
    for primitive in source.get("primitives").items()? {
        let mode = primitive.get("mode").whole_or(4)?;
        if mode < 4 {
            import.warn("points and lines are left out");
            continue;
        }
        if !primitive.get("targets").items()?.is_empty() {
            import.warn("morph targets are left out");
        }
        let material = primitive.get("material").present().map(|index| index.follow("materials")).transpose()?;
        let uvs = format!("TEXCOORD_{}", material.as_ref().map_or(Ok(0), materials::uv_set)?);
        let attributes =
            ["POSITION", "NORMAL", &uvs, "COLOR_0", "TANGENT"].map(|name| primitive.get("attributes").get(name));
        if !attributes[0].is_present() {
            import.warn("primitives without positions are left out");
            continue;
        }
        let key = attributes.iter().map(|index| index.whole_or(usize::MAX)).collect::<Result<Vec<_>>>()?;
        let indices = if let Some((start, count)) = shared.get(&key) {
            triangles(&primitive, mode, *count, buffers)?.into_iter().map(|index| start + index).collect()
        } else {
            let mut part = vertices(&attributes, buffers)?;
            part.indices.0 = triangles(&primitive, mode, part.positions.0.len(), buffers)?;
            part.check().map_err(|error| primitive.error(format_args!("is corrupt: {error}")))?;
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
    Ok((mesh, slots))
}

fn vertices([positions, normals, uvs, colors, tangents]: &[Json; 5], buffers: &Buffers) -> Result<Mesh> {
    // Only a position that is not finite is an error: exporters do write such normals for faces of no area.
    fn attribute<const N: usize, T: From<[f32; N]>>(index: &Json, buffers: &Buffers) -> Result<Packed<T>> {
        let elements: Vec<[f32; N]> = if index.is_present() { buffers.vectors(index, [1.0; N])? } else { Vec::new() };
        let finite = |element: [f32; N]| element.map(|number| if number.is_finite() { number } else { 0.0 }).into();
        Ok(Packed(elements.into_iter().map(finite).collect()))
    }
    let mut normals: Packed<Vec3> = attribute(normals, buffers)?;
    normals.0.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
    Ok(Mesh {
        positions: Packed(buffers.vectors(positions, [0.0; 3])?),
        normals,
        uvs: attribute::<2, _>(uvs, buffers)?,
        colors: attribute::<4, _>(colors, buffers)?,
        tangents: attribute::<4, _>(tangents, buffers)?,
        ..Mesh::default()
    })
}

/// Three indices for each triangle of a list, strip or fan.
fn triangles(primitive: &Json, mode: usize, vertices: usize, buffers: &Buffers) -> Result<Vec<u32>> {
    let accessor = primitive.get("indices");
    let mut indices = if accessor.is_present() { buffers.indices(&accessor)? } else { (0..vertices as u32).collect() };
    if let Some(index) = indices.iter().find(|index| **index as usize >= vertices) {
        return Err(accessor.error(format_args!("has an index out of range: it names vertex {index} of {vertices}")));
    }
    let runs = indices.windows(3);
    Ok(match mode {
        4 => {
            indices.truncate(indices.len() / 3 * 3);
            indices
        }
        5 => runs.enumerate().flat_map(|(number, run)| [run[0], run[1 + number % 2], run[2 - number % 2]]).collect(),
        6 => runs.flat_map(|run| [run[1], run[2], indices[0]]).collect(),
        _ => return Err(primitive.get("mode").error(format_args!("is {mode}, which is not a kind of primitive"))),
    })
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
}
