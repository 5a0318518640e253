//! Levels of detail. Each has fewer triangles over the mesh's own vertices, and records how far it is from the
//! original.

use meshopt::{SimplifyOptions, VertexDataAdapter};
use mortise_sdk::bytemuck::cast_slice;
use mortise_sdk::prelude::*;
use std::ops::Range;

/// A mesh with fewer triangles costs less to draw than to choose a level for.
pub const FEWEST_TRIANGLES: usize = 256;

pub struct Detail {
    /// How far it is from the whole mesh, in the mesh's own units.
    pub error: f32,
    pub indices: Vec<u32>,
    /// The indices of each material slot.
    pub slots: Vec<Range<usize>>,
}

/// Ever coarser levels, each about a third of the one before, until they stop shrinking or `cancelled`.
pub fn simplify(mesh: &Mesh, extent: f32, cancelled: impl Fn() -> bool) -> Vec<Detail> {
    /// Normals, texture places and colours count too, or a flat, painted mesh would lose its paint.
    const WEIGHTS: [f32; 8] = [0.25, 0.25, 0.25, 0.5, 0.5, 1.0, 1.0, 1.0];
    let Ok(positions) = VertexDataAdapter::new(cast_slice(&mesh.positions.0), size_of::<Vec3>(), 0) else {
        return Vec::new();
    };
    let attributes: Vec<f32> = (0..mesh.positions.0.len()).flat_map(|vertex| attributes(mesh, vertex)).collect();
    let locks = vec![false; mesh.positions.0.len()];
    // Slots shrink one by one, so the edges between them have to stay.
    let options = if mesh.submeshes.len() > 1 { SimplifyOptions::LockBorder } else { SimplifyOptions::None };

    let (mut levels, whole_slots) = (Vec::<Detail>::new(), mesh.slots());
    while !cancelled() {
        let (indices, slots, before) =
            levels.last().map_or((&mesh.indices.0, &whole_slots, 0.0), |last| (&last.indices, &last.slots, last.error));
        if indices.len() / 3 < FEWEST_TRIANGLES {
            break;
        }
        let mut level = Detail { error: before, indices: Vec::new(), slots: Vec::new() };
        for slot in slots {
            let (start, mut error) = (level.indices.len(), 0.0);
            level.indices.extend(meshopt::simplify_with_attributes_and_locks(
                &indices[slot.clone()],
                &positions,
                &attributes,
                &WEIGHTS,
                size_of_val(&WEIGHTS),
                &locks,
                slot.len() / 9 * 3,
                0.1,
                options,
                Some(&mut error),
            ));
            level.slots.push(start..level.indices.len());
            level.error = level.error.max(before + error * extent);
        }
        if level.indices.is_empty() || level.indices.len() * 4 > indices.len() * 3 {
            break;
        }
        levels.push(level);
    }
    levels
}

fn attributes(mesh: &Mesh, vertex: usize) -> [f32; 8] {
    let normal = mesh.normals.0.get(vertex).copied().unwrap_or_default();
    let uv = mesh.uvs.0.get(vertex).copied().unwrap_or_default();
    let color = mesh.colors.0.get(vertex).copied().unwrap_or_default();
    [normal.x, normal.y, normal.z, uv.x, uv.y, color.x, color.y, color.z]
        .map(|number| if number.is_finite() { number } else { 0.0 })
}
