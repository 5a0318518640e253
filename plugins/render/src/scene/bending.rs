//! Bends a mesh by its morph targets and its bones.
//!
//! Morphs are applied here. Bones are usually left to the graphics adapter, so the bent positions are worked out only
//! when something measures or hits the mesh.

use super::prepared_mesh::{PreparedMesh, filled};
use mortise_sdk::glam::Mat3;
use mortise_sdk::gpu::{Attribute, BindGroup, BindingKind, Buffer, BufferKind, Handle};
use mortise_sdk::prelude::*;
use std::cell::OnceCell;

/// A vertex's four joints, and their weights.
pub const INFLUENCES: &[Attribute] = &[Attribute::UNORM8X4, Attribute::VEC4];

/// As many as fit in one uniform block of WebGL 2. A mesh with more is bent here.
const MOST_JOINTS_ON_ADAPTER: usize = 256;

pub struct Bend {
    /// The positions and normals, if they differ from the mesh's before the adapter applies `joints`.
    reshaped: Option<(Vec<Vec3>, Vec<Vec3>)>,
    /// For each joint, the matrix from the mesh's space to the world. This is empty if the adapter has nothing to do.
    joints: Vec<Mat4>,
    positions: OnceCell<Vec<Vec3>>,
    vertices: OnceCell<Buffer>,
    joint_group: OnceCell<(BindGroup, Buffer)>,
}

/// The matrix that moves one vertex.
fn blend(mesh: &PreparedMesh, joints: &[Mat4], vertex: usize) -> Mat4 {
    let (indices, weights) = mesh.influences(vertex);
    (0..4).map(|at| joints[usize::from(indices[at])] * weights[at]).sum()
}

fn morph(mesh: &PreparedMesh, weights: &[f32]) -> (Vec<Vec3>, Vec<Vec3>) {
    let (mut positions, mut normals) = (mesh.positions().to_vec(), mesh.given_normals().to_vec());
    for (target, &weight) in mesh.morphs().iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
        positions.iter_mut().zip(&target.positions.0).for_each(|(at, moved)| *at += *moved * weight);
        normals.iter_mut().zip(&target.normals.0).for_each(|(normal, turned)| *normal += *turned * weight);
    }
    (positions, normals)
}

impl Bend {
    /// `joints` is empty, or has a matrix for each joint that the mesh uses.
    pub fn new(mesh: &PreparedMesh, weights: &[f32], mut joints: Vec<Mat4>) -> Self {
        let mut reshaped = weights.iter().any(|weight| *weight != 0.0).then(|| morph(mesh, weights));
        if joints.len() > MOST_JOINTS_ON_ADAPTER {
            let (positions, normals) = reshaped.get_or_insert_with(|| morph(mesh, &[]));
            for (vertex, position) in positions.iter_mut().enumerate() {
                let matrix = blend(mesh, &joints, vertex);
                *position = matrix.transform_point3(*position);
                let Mat3 { x_axis: x, y_axis: y, z_axis: z } = Mat3::from_mat4(matrix);
                if let Some(normal) = normals.get_mut(vertex) {
                    *normal = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * *normal;
                }
            }
            joints.clear();
        }
        Self { reshaped, joints, positions: OnceCell::new(), vertices: OnceCell::new(), joint_group: OnceCell::new() }
    }

    pub fn positions<'a>(&'a self, mesh: &'a PreparedMesh) -> &'a [Vec3] {
        let unbent = self.reshaped.as_ref().map_or(mesh.positions(), |(positions, _)| positions);
        if self.joints.is_empty() {
            return unbent;
        }
        let bend = |(vertex, at): (usize, &Vec3)| blend(mesh, &self.joints, vertex).transform_point3(*at);
        self.positions.get_or_init(|| unbent.iter().enumerate().map(bend).collect())
    }

    /// A box that holds the bent mesh. It may be larger than it needs to be.
    pub fn bounds(&self, mesh: &PreparedMesh) -> Option<Bounds> {
        match &self.reshaped {
            Some((positions, _)) => {
                let unbent = Bounds::around(positions.iter().copied())?;
                self.joints.iter().map(|joint| unbent.transformed(*joint)).reduce(Bounds::union).or(Some(unbent))
            }
            None => {
                let boxes = mesh.joint_boxes().iter().zip(&self.joints);
                boxes.filter_map(|(own, joint)| Some(own.as_ref()?.transformed(*joint))).reduce(Bounds::union)
            }
        }
    }

    pub fn vertices(&self, mesh: &PreparedMesh) -> Result<Handle> {
        match &self.reshaped {
            Some((positions, normals)) => filled(&self.vertices, || mesh.vertex_buffer(positions, normals)),
            None => mesh.vertices(),
        }
    }

    /// The bind group of the joints' matrices and the buffer of [`INFLUENCES`], if the adapter has to apply them.
    pub fn skin(&self, mesh: &PreparedMesh) -> Result<Option<(Handle, Handle)>> {
        if self.joints.is_empty() {
            return Ok(None);
        }
        let (group, _) = match self.joint_group.get() {
            Some(made) => made,
            None => {
                let buffer = Buffer::zeroed(BufferKind::UNIFORM, MOST_JOINTS_ON_ADAPTER * size_of::<[Vec4; 3]>())?;
                buffer.write(0, &Vec::from_iter(self.joints.iter().map(|joint| [0, 1, 2].map(|at| joint.row(at)))))?;
                let group = BindGroup::new(&[(BindingKind::UNIFORM, buffer.handle())])?;
                self.joint_group.get_or_init(|| (group, buffer))
            }
        };
        Ok(Some((group.handle(), mesh.influence_buffer()?)))
    }
}
