//! Packs a mesh's vertices as the shaders read them.

use mortise_sdk::gpu::Attribute;
use mortise_sdk::prelude::*;

/// Position, normal, place in the texture, tangent, and the square root of the colour.
pub const VERTEX: &[Attribute] =
    &[Attribute::VEC3, Attribute::VEC3, Attribute::VEC2, Attribute::UNORM8X4, Attribute::UNORM8X4];
pub type Vertex = [u32; 10];

/// The mesh's vertices, with these positions and normals.
pub fn packed(mesh: &Mesh, positions: &[Vec3], normals: &[Vec3]) -> Vec<Vertex> {
    let Mesh { uvs, tangents, colors, .. } = mesh;
    let bytes = |parts: Vec4| u32::from_le_bytes((parts * 255.0 + 0.5).to_array().map(|part| part as u8));
    let no_tangent = bytes(Vec4::splat(0.5));
    let vertex = |(index, (at, normal)): (usize, (&Vec3, Vec3))| {
        let uv = uvs.0.get(index).copied().filter(|uv| uv.is_finite()).unwrap_or_default();
        let tangent = tangents.0.get(index).and_then(|t| Some(t.truncate().try_normalize()?.extend(t.w.signum())));
        let tangent = tangent.map_or(no_tangent, |tangent| bytes(tangent * 0.5 + 0.5));
        let color = colors.0.get(index).map_or(u32::MAX, |color| bytes(color.map(f32::sqrt)));
        let [a, b, c, d, e, f, g, h] = [at.x, at.y, at.z, normal.x, normal.y, normal.z, uv.x, uv.y].map(f32::to_bits);
        [a, b, c, d, e, f, g, h, tangent, color]
    };
    positions.iter().zip(unit_normals(mesh, positions, normals)).enumerate().map(vertex).collect()
}

/// A normal is zero where the shader is to use the triangle's own.
fn unit_normals(mesh: &Mesh, positions: &[Vec3], given: &[Vec3]) -> Vec<Vec3> {
    let mut normals = given.to_vec();
    normals.resize(positions.len(), Vec3::ZERO);
    if given.is_empty() && !mesh.flat {
        for corners in mesh.indices.0.chunks_exact(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| positions[corners[corner] as usize]);
            corners.iter().for_each(|corner| normals[*corner as usize] += (b - a).cross(c - a));
        }
    }
    normals.into_iter().map(Vec3::normalize_or_zero).collect()
}
