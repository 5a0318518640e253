//! Meshes that have been checked and are ready to be measured, hit and drawn.

use super::detail_levels::{self, Detail, FEWEST_TRIANGLES};
use super::pace::Allowance;
use super::triangle_tree::TriangleTree;
use super::vertex_data::{self, Vertex};
use mortise_sdk::bytemuck::Pod;
use mortise_sdk::gpu::{Buffer, BufferKind, Handle};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::MorphTarget;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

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
    unsent: RefCell<Option<Unsent>>,
}

/// The part of a mesh's preparation that another thread can do.
pub struct Measured {
    mesh: Mesh,
    used: Vec<u32>,
    bounds: Bounds,
    slot_centers: Vec<Vec3>,
    whole: Detail,
    unsent: Option<Unsent>,
}

/// What a large mesh has yet to send to the graphics adapter.
struct Unsent {
    vertices: Vec<Vertex>,
    /// How many vertices and indices it has sent.
    sent: [usize; 2],
}

fn send_part<T: Pod>(
    cell: &OnceCell<Buffer>,
    kind: BufferKind,
    items: &[T],
    sent: &mut usize,
    allowance: &Allowance,
) -> Result<bool> {
    filled(cell, || Buffer::zeroed(kind, size_of_val(items)))?;
    let due = allowance.take(*sent..items.len(), size_of::<T>());
    *sent = due.end;
    cell.get().filter(|_| !due.is_empty()).map_or(Ok(()), |buffer| buffer.write(due.start, &items[due]))?;
    Ok(*sent == items.len())
}

impl Measured {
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
        let slot_centers = slots.iter().map(|slot| center(&mesh.indices.0[slot.clone()]).center()).collect();
        let whole = Detail { error: 0.0, indices: mesh.indices.0.clone(), slots };
        Some(Self { mesh, used, bounds, slot_centers, whole, unsent: None })
    }

    /// Packs the vertices now. They are then sent a part at a time.
    pub fn packed(self) -> Self {
        let vertices = vertex_data::packed(&self.mesh, &self.mesh.positions.0, &self.mesh.normals.0);
        Self { unsent: Some(Unsent { vertices, sent: [0; 2] }), ..self }
    }
}

impl From<Measured> for PreparedMesh {
    fn from(Measured { mesh, used, bounds, slot_centers, whole, unsent }: Measured) -> Self {
        Self {
            used,
            bounds,
            slot_centers,
            whole: Level::new(whole),
            mesh: Arc::new(mesh),
            coarser: Rc::default(),
            simplifying: OnceCell::new(),
            tree: Rc::default(),
            joint_boxes: OnceCell::new(),
            vertices: OnceCell::new(),
            influences: OnceCell::new(),
            unsent: unsent.into(),
        }
    }
}

impl PreparedMesh {
    pub fn new(mesh: Mesh, name: &str) -> Option<Self> {
        Measured::new(mesh, name).map(Self::from)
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
        Buffer::new(BufferKind::VERTEX, &vertex_data::packed(&self.mesh, positions, normals))
    }

    pub fn is_sent(&self) -> bool {
        self.unsent.borrow().is_none()
    }

    /// Sends as much of a large mesh as is allowed, and gives whether its buffers are ready to be asked for.
    pub fn send(&self, allowance: &Allowance) -> Result<bool> {
        let mut unsent = self.unsent.borrow_mut();
        let Some(Unsent { vertices, sent: [sent_vertices, sent_indices] }) = &mut *unsent else { return Ok(true) };
        let is_done = send_part(&self.vertices, BufferKind::VERTEX, vertices, sent_vertices, allowance)?
            && send_part(&self.whole.buffer, BufferKind::INDEX, &self.whole.detail.indices, sent_indices, allowance)?;
        unsent.take_if(|_| is_done);
        Ok(is_done)
    }
}

impl Drop for PreparedMesh {
    fn drop(&mut self) {
        self.simplifying.get().inspect(|task| task.cancel());
    }
}
