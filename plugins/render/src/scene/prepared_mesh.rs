//! Meshes that have been checked and are ready to be measured, hit and drawn.

use super::detail_levels::{self, Detail, FEWEST_TRIANGLES};
use super::triangle_tree::TriangleTree;
use mortise_sdk::gpu::{Attribute, Buffer, BufferKind, Handle};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::MorphTarget;
use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

/// Position, normal, place in the texture, tangent, and the square root of the colour.
pub const VERTEX: &[Attribute] =
    &[Attribute::VEC3, Attribute::VEC3, Attribute::VEC2, Attribute::UNORM8X4, Attribute::UNORM8X4];

/// A mesh with more triangles is simplified off the editor's thread.
const MOST_TRIANGLES_AT_ONCE: usize = 5000;

pub struct Level {
    pub detail: Detail,
    buffer: OnceCell<Buffer>,
}

impl Level {
    fn new(detail: Detail) -> Self {
        Self { detail, buffer: OnceCell::new() }
    }

    /// Its index buffer, which is filled at the first call.
    pub fn indices(&self) -> Result<Handle> {
        filled(&self.buffer, || Buffer::new(BufferKind::INDEX, &self.detail.indices))
    }
}

/// The buffer in a cell, which is made at the first call.
pub fn filled(cell: &OnceCell<Buffer>, fill: impl FnOnce() -> Result<Buffer>) -> Result<Handle> {
    match cell.get() {
        Some(buffer) => Ok(buffer.handle()),
        None => fill().map(|buffer| cell.get_or_init(|| buffer).handle()),
    }
}

/// A mesh with at least one triangle, all of whose indices are in range.
pub struct PreparedMesh {
    mesh: Arc<Mesh>,
    /// The vertices that some triangle uses.
    pub used: Vec<u32>,
    pub bounds: Bounds,
    /// The middle of each material slot's triangles.
    pub slot_centers: Vec<Vec3>,
    pub whole: Level,
    coarser: Rc<OnceCell<Vec<Level>>>,
    simplifying: OnceCell<Task>,
    tree: Rc<OnceCell<TriangleTree>>,
    joint_boxes: OnceCell<Vec<Option<Bounds>>>,
    vertices: OnceCell<Buffer>,
    influences: OnceCell<Buffer>,
}

impl PreparedMesh {
    /// Gives none for an empty mesh, and with a warning for a broken one.
    pub fn new(mesh: Mesh, name: &str) -> Option<Self> {
        mesh.check().map_err(|error| log::warn!("the mesh of {name:?} cannot be drawn: {error}")).ok()?;
        let mut used = vec![false; mesh.positions.0.len()];
        mesh.indices.0.iter().for_each(|index| used[*index as usize] = true);
        let used: Vec<u32> = (0..).zip(used).filter_map(|(vertex, is_used)| is_used.then_some(vertex)).collect();
        let bounds = Bounds::around(used.iter().map(|vertex| mesh.positions.0[*vertex as usize]))?;
        let slots = mesh.slots();
        let center = |indices: &[u32]| match slots.len() {
            1 => bounds,
            _ => Bounds::around(indices.iter().map(|index| mesh.positions.0[*index as usize])).unwrap_or(bounds),
        };
        Some(Self {
            used,
            bounds,
            slot_centers: slots.iter().map(|slot| center(&mesh.indices.0[slot.clone()]).center()).collect(),
            whole: Level::new(Detail { error: 0.0, indices: mesh.indices.0.clone(), slots }),
            mesh: Arc::new(mesh),
            coarser: Rc::default(),
            simplifying: OnceCell::new(),
            tree: Rc::default(),
            joint_boxes: OnceCell::new(),
            vertices: OnceCell::new(),
            influences: OnceCell::new(),
        })
    }

    /// A slot with no triangles needs no material, and must not ask for one that has gone.
    pub fn slot_material<'a>(&'a self, slot: usize, materials: &'a [AssetRef]) -> Option<&'a AssetRef> {
        self.mesh.slot_material(slot, materials).filter(|_| !self.whole.detail.slots[slot].is_empty())
    }

    pub fn positions(&self) -> &[Vec3] {
        &self.mesh.positions.0
    }

    /// These may be empty.
    pub fn given_normals(&self) -> &[Vec3] {
        &self.mesh.normals.0
    }

    pub fn morphs(&self) -> &[MorphTarget] {
        &self.mesh.morphs
    }

    /// A skinned vertex's joints, and weights that add up to one. A joint with no weight is given as the first.
    pub fn influences(&self, vertex: usize) -> ([u16; 4], Vec4) {
        let (joints, weights) = (self.mesh.joints.0[vertex], self.mesh.weights.0[vertex].max(Vec4::ZERO));
        let weights = Some(weights / weights.element_sum()).filter(|weights| weights.is_finite()).unwrap_or(Vec4::X);
        ([0, 1, 2, 3].map(|at| if weights[at] > 0.0 { joints[at] } else { 0 }), weights)
    }

    /// For each joint up to the last that is used, the box around the vertices that it moves.
    pub fn joint_boxes(&self) -> &[Option<Bounds>] {
        self.joint_boxes.get_or_init(|| {
            let mut boxes = Vec::new();
            for (vertex, &at) in self.positions().iter().enumerate().take(self.mesh.joints.0.len()) {
                let ((joints, weights), point) = (self.influences(vertex), Bounds { min: at, max: at });
                for joint in (0..4).filter(|slot| weights[*slot] > 0.0).map(|slot| usize::from(joints[slot])) {
                    boxes.resize(boxes.len().max(joint + 1), None);
                    boxes[joint] = Some(boxes[joint].map_or(point, |so_far: Bounds| so_far.union(point)));
                }
            }
            boxes
        })
    }

    pub fn triangle_count(&self) -> usize {
        self.mesh.indices.0.len() / 3
    }

    /// Its triangles, if its vertices are at these positions.
    pub fn triangles<'a>(&'a self, positions: &'a [Vec3]) -> impl Iterator<Item = [Vec3; 3]> + 'a {
        self.mesh.indices.0.chunks_exact(3).map(|corners| [0, 1, 2].map(|corner| positions[corners[corner] as usize]))
    }

    /// It is made at the first call, unless that has been done along with the coarser levels.
    pub fn tree(&self) -> &TriangleTree {
        self.tree.get_or_init(|| TriangleTree::new(&self.mesh, self.bounds))
    }

    /// Keeps it at full detail, as suits a mesh that may be made anew in every frame.
    pub fn without_levels(self) -> Self {
        self.coarser.get_or_init(Vec::new);
        self
    }

    /// The levels below the whole mesh, finest first; or none while they are being made.
    pub fn coarser(&self, editor: Editor) -> Option<&[Level]> {
        let (triangles, extent) = (self.triangle_count(), self.bounds.size().max_element());
        let levels = |details: Vec<Detail>| details.into_iter().map(Level::new).collect::<Vec<_>>();
        if triangles < FEWEST_TRIANGLES {
            return Some(&[]);
        } else if triangles <= MOST_TRIANGLES_AT_ONCE {
            self.coarser.get_or_init(|| levels(detail_levels::simplify(&self.mesh, extent, || false)));
        } else if self.coarser.get().is_none() {
            let (mesh, bounds, coarser, tree) =
                (self.mesh.clone(), self.bounds, self.coarser.clone(), self.tree.clone());
            let work = move |task: &Task| {
                (TriangleTree::new(&mesh, bounds), detail_levels::simplify(&mesh, extent, || task.is_cancelled()))
            };
            self.simplifying.get_or_init(|| {
                editor.spawn_task(work, move |_, (made, details)| {
                    tree.get_or_init(|| made);
                    coarser.get_or_init(|| levels(details));
                    Ok(())
                })
            });
        }
        self.coarser.get().map(Vec::as_slice)
    }

    /// Its vertex buffer, which is filled at the first call.
    pub fn vertices(&self) -> Result<Handle> {
        filled(&self.vertices, || self.vertex_buffer(self.positions(), self.given_normals()))
    }

    /// The joints and weights of its vertices, for a mesh with no more than 256 joints.
    pub fn influence_buffer(&self) -> Result<Handle> {
        filled(&self.influences, || {
            let packed = (0..self.positions().len()).map(|vertex| {
                let (joints, weights) = self.influences(vertex);
                let [a, b, c, d] = weights.to_array().map(f32::to_bits);
                [u32::from_le_bytes(joints.map(|joint| joint as u8)), a, b, c, d]
            });
            Buffer::new(BufferKind::VERTEX, &Vec::from_iter(packed))
        })
    }

    /// Makes a vertex buffer with these positions and normals.
    pub fn vertex_buffer(&self, positions: &[Vec3], normals: &[Vec3]) -> Result<Buffer> {
        let Mesh { uvs, tangents, colors, .. } = &*self.mesh;
        let bytes = |parts: Vec4| u32::from_le_bytes((parts * 255.0 + 0.5).to_array().map(|part| part as u8));
        let no_tangent = bytes(Vec4::splat(0.5));
        let vertex = |(index, (at, normal)): (usize, (&Vec3, Vec3))| {
            let uv = uvs.0.get(index).copied().filter(|uv| uv.is_finite()).unwrap_or_default();
            let tangent = tangents.0.get(index).and_then(|t| Some(t.truncate().try_normalize()?.extend(t.w.signum())));
            let tangent = tangent.map_or(no_tangent, |tangent| bytes(tangent * 0.5 + 0.5));
            let color = colors.0.get(index).map_or(u32::MAX, |color| bytes(color.map(f32::sqrt)));
            let [a, b, c, d, e, f, g, h] =
                [at.x, at.y, at.z, normal.x, normal.y, normal.z, uv.x, uv.y].map(f32::to_bits);
            [a, b, c, d, e, f, g, h, tangent, color]
        };
        let vertices: Vec<_> = positions.iter().zip(self.normals(positions, normals)).enumerate().map(vertex).collect();
        Buffer::new(BufferKind::VERTEX, &vertices)
    }

    /// Of unit length, or zero where the shader is to use the triangle's own.
    fn normals(&self, positions: &[Vec3], given: &[Vec3]) -> Vec<Vec3> {
        let mut normals = given.to_vec();
        normals.resize(positions.len(), Vec3::ZERO);
        if given.is_empty() && !self.mesh.flat {
            for (corners, [a, b, c]) in self.mesh.indices.0.chunks_exact(3).zip(self.triangles(positions)) {
                corners.iter().for_each(|corner| normals[*corner as usize] += (b - a).cross(c - a));
            }
        }
        normals.into_iter().map(Vec3::normalize_or_zero).collect()
    }
}

impl Drop for PreparedMesh {
    fn drop(&mut self) {
        self.simplifying.get().inspect(|task| task.cancel());
    }
}
