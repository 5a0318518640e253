//! Meshes that have been checked and are ready to be measured, hit and drawn.

use mortise_sdk::Assets;
use mortise_sdk::gpu::{Attribute, Buffer, BufferKind};
use mortise_sdk::prelude::*;
use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

/// Position, normal and place in the texture.
pub const VERTEX: &[Attribute] = &[Attribute::VEC3, Attribute::VEC3, Attribute::VEC2];

/// A mesh with at least one triangle, all of whose indices are in range.
pub struct Model {
    mesh: Mesh,
    /// The positions that some triangle uses.
    pub corners: Vec<Vec3>,
    pub bounds: Bounds,
    buffers: OnceCell<[Buffer; 2]>,
}

impl Model {
    /// Gives none for an empty mesh, and with a warning for a broken one.
    pub fn new(mesh: Mesh, name: &str) -> Option<Rc<Self>> {
        mesh.check().map_err(|error| log::warn!("the mesh of {name:?} cannot be drawn: {error}")).ok()?;
        let mut used = vec![false; mesh.positions.0.len()];
        mesh.indices.0.iter().for_each(|index| used[*index as usize] = true);
        let corners: Vec<Vec3> =
            mesh.positions.0.iter().zip(used).filter_map(|(at, used)| used.then_some(*at)).collect();
        let bounds = Bounds::around(corners.iter().copied())?;
        Some(Rc::new(Self { mesh, corners, bounds, buffers: OnceCell::new() }))
    }

    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        let positions = &self.mesh.positions.0;
        self.mesh.indices.0.chunks_exact(3).map(|corners| [0, 1, 2].map(|corner| positions[corners[corner] as usize]))
    }

    /// Its vertex and index buffers, which are filled at the first call.
    pub fn buffers(&self) -> Result<&[Buffer; 2]> {
        if let Some(buffers) = self.buffers.get() {
            return Ok(buffers);
        }
        let Mesh { positions, uvs, indices, .. } = &self.mesh;
        let uvs = uvs.0.iter().copied().chain(std::iter::repeat(Vec2::ZERO));
        let vertices = positions.0.iter().zip(self.normals()).zip(uvs);
        let vertices: Vec<_> = vertices.map(|((at, n), uv)| [at.x, at.y, at.z, n.x, n.y, n.z, uv.x, uv.y]).collect();
        let buffers = [Buffer::new(BufferKind::VERTEX, &vertices)?, Buffer::new(BufferKind::INDEX, &indices.0)?];
        Ok(self.buffers.get_or_init(|| buffers))
    }

    fn normals(&self) -> Vec<Vec3> {
        if !self.mesh.normals.0.is_empty() {
            return self.mesh.normals.0.clone();
        }
        let mut sums = vec![Vec3::ZERO; self.mesh.positions.0.len()];
        for (corners, [a, b, c]) in self.mesh.indices.0.chunks_exact(3).zip(self.triangles()) {
            corners.iter().for_each(|corner| sums[*corner as usize] += (b - a).cross(c - a));
        }
        sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect()
    }
}

/// The models of the asset store's meshes, each with the generation it was made from.
#[derive(Default)]
pub struct Models(HashMap<AssetRef, (u64, Option<Rc<Model>>)>);

impl Models {
    pub fn get(&mut self, assets: Assets, reference: &AssetRef) -> Option<Rc<Model>> {
        let (generation, model) = self.0.entry(reference.clone()).or_default();
        if std::mem::replace(generation, assets.generation(reference)) != *generation {
            *model = assets.get(reference).ok().and_then(|mesh| Model::new(mesh, &reference.path));
        }
        model.clone()
    }
}
