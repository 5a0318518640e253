//! Meshes that have been checked and are ready to be measured, hit and drawn.

use super::detail_levels::{self, Detail, FEWEST_TRIANGLES};
use crate::scene::builtin_meshes;
use mortise_sdk::Assets;
use mortise_sdk::gpu::{Attribute, Buffer, BufferKind, Handle};
use mortise_sdk::prelude::*;
use std::cell::OnceCell;
use std::collections::HashMap;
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

fn filled(cell: &OnceCell<Buffer>, fill: impl FnOnce() -> Result<Buffer>) -> Result<Handle> {
    match cell.get() {
        Some(buffer) => Ok(buffer.handle()),
        None => fill().map(|buffer| cell.get_or_init(|| buffer).handle()),
    }
}

/// A mesh with at least one triangle, all of whose indices are in range.
pub struct Model {
    mesh: Arc<Mesh>,
    /// The positions that some triangle uses.
    pub corners: Vec<Vec3>,
    pub bounds: Bounds,
    /// The middle of each material slot's triangles.
    pub slot_centers: Vec<Vec3>,
    /// It stands in for a missing mesh: it shows, but is neither measured nor hit.
    pub placeholder: bool,
    pub whole: Level,
    coarser: Rc<OnceCell<Vec<Level>>>,
    simplifying: OnceCell<Task>,
    vertices: OnceCell<Buffer>,
}

impl Model {
    /// Gives none for an empty mesh, and with a warning for a broken one.
    pub fn new(mesh: Mesh, name: &str) -> Option<Self> {
        mesh.check().map_err(|error| log::warn!("the mesh of {name:?} cannot be drawn: {error}")).ok()?;
        let mut used = vec![false; mesh.positions.0.len()];
        mesh.indices.0.iter().for_each(|index| used[*index as usize] = true);
        let corners: Vec<Vec3> =
            mesh.positions.0.iter().zip(used).filter_map(|(at, used)| used.then_some(*at)).collect();
        let bounds = Bounds::around(corners.iter().copied())?;
        let slots = mesh.slots();
        let center = |indices: &[u32]| match slots.len() {
            1 => bounds,
            _ => Bounds::around(indices.iter().map(|index| mesh.positions.0[*index as usize])).unwrap_or(bounds),
        };
        Some(Self {
            corners,
            bounds,
            slot_centers: slots.iter().map(|slot| center(&mesh.indices.0[slot.clone()]).center()).collect(),
            placeholder: false,
            whole: Level::new(Detail { error: 0.0, indices: mesh.indices.0.clone(), slots }),
            mesh: Arc::new(mesh),
            coarser: Rc::default(),
            simplifying: OnceCell::new(),
            vertices: OnceCell::new(),
        })
    }

    /// A slot with no triangles needs no material, and must not ask for one that has gone.
    pub fn slot_material<'a>(&'a self, slot: usize, materials: &'a [AssetRef]) -> Option<&'a AssetRef> {
        self.mesh.slot_material(slot, materials).filter(|_| !self.whole.detail.slots[slot].is_empty())
    }

    pub fn vertex_count(&self) -> usize {
        self.mesh.positions.0.len()
    }

    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        let positions = &self.mesh.positions.0;
        self.mesh.indices.0.chunks_exact(3).map(|corners| [0, 1, 2].map(|corner| positions[corners[corner] as usize]))
    }

    /// Keeps it at full detail, as suits a mesh that may be made anew in every frame.
    pub fn without_levels(self) -> Self {
        self.coarser.get_or_init(Vec::new);
        self
    }

    /// The levels below the whole mesh, finest first; or none while they are being made.
    pub fn coarser(&self, editor: Editor) -> Option<&[Level]> {
        let (triangles, extent) = (self.triangles().len(), self.bounds.size().max_element());
        let levels = |details: Vec<Detail>| details.into_iter().map(Level::new).collect::<Vec<_>>();
        if triangles < FEWEST_TRIANGLES {
            return Some(&[]);
        } else if triangles <= MOST_TRIANGLES_AT_ONCE {
            self.coarser.get_or_init(|| levels(detail_levels::simplify(&self.mesh, extent, || false)));
        } else if self.coarser.get().is_none() {
            let (mesh, coarser) = (self.mesh.clone(), self.coarser.clone());
            let work = move |task: &Task| detail_levels::simplify(&mesh, extent, || task.is_cancelled());
            self.simplifying.get_or_init(|| {
                editor.spawn_task(work, move |_, details| {
                    coarser.get_or_init(|| levels(details));
                    Ok(())
                })
            });
        }
        self.coarser.get().map(Vec::as_slice)
    }

    /// Its vertex buffer, which is filled at the first call.
    pub fn vertices(&self) -> Result<Handle> {
        filled(&self.vertices, || {
            let Mesh { positions, uvs, tangents, colors, .. } = &*self.mesh;
            let bytes = |parts: Vec4| u32::from_le_bytes((parts * 255.0 + 0.5).to_array().map(|part| part as u8));
            let no_tangent = bytes(Vec4::splat(0.5));
            let vertex = |(index, (at, normal)): (usize, (&Vec3, Vec3))| {
                let uv = uvs.0.get(index).copied().filter(|uv| uv.is_finite()).unwrap_or_default();
                let tangent =
                    tangents.0.get(index).and_then(|t| Some(t.truncate().try_normalize()?.extend(t.w.signum())));
                let tangent = tangent.map_or(no_tangent, |tangent| bytes(tangent * 0.5 + 0.5));
                let color = colors.0.get(index).map_or(u32::MAX, |color| bytes(color.map(f32::sqrt)));
                let [a, b, c, d, e, f, g, h] =
                    [at.x, at.y, at.z, normal.x, normal.y, normal.z, uv.x, uv.y].map(f32::to_bits);
                [a, b, c, d, e, f, g, h, tangent, color]
            };
            let vertices: Vec<_> = positions.0.iter().zip(self.normals()).enumerate().map(vertex).collect();
            Buffer::new(BufferKind::VERTEX, &vertices)
        })
    }

    /// Of unit length, or zero where the shader is to use the triangle's own.
    fn normals(&self) -> Vec<Vec3> {
        let mut normals = self.mesh.normals.0.clone();
        normals.resize(self.vertex_count(), Vec3::ZERO);
        if self.mesh.normals.0.is_empty() && !self.mesh.flat {
            for (corners, [a, b, c]) in self.mesh.indices.0.chunks_exact(3).zip(self.triangles()) {
                corners.iter().for_each(|corner| normals[*corner as usize] += (b - a).cross(c - a));
            }
        }
        normals.into_iter().map(Vec3::normalize_or_zero).collect()
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.simplifying.get().inspect(|task| task.cancel());
    }
}

/// The models of the asset store's meshes, each with the generation it was made from.
#[derive(Default)]
pub struct Models(HashMap<AssetRef, (u64, Option<Rc<Model>>)>);

impl Models {
    /// There is none while the mesh is loading, or if it has nothing to draw.
    pub fn get(&mut self, assets: Assets, reference: &AssetRef) -> Option<Rc<Model>> {
        let generation = assets.generation(reference);
        if self.0.get(reference).is_none_or(|(known, _)| *known != generation) {
            let model = match assets.get(reference) {
                Ok(mesh) => Model::new(mesh, &reference.path),
                Err(_) if generation != 0 || assets.is_missing(reference) => placeholder(),
                Err(_) => None,
            };
            self.0.insert(reference.clone(), (generation, model.map(Rc::new)));
        }
        self.0[reference].1.clone()
    }

    /// Frees the models that no scene shows.
    pub fn sweep(&mut self) {
        self.0.retain(|_, (_, model)| model.as_ref().is_none_or(|model| Rc::strong_count(model) > 1));
    }
}

fn placeholder() -> Option<Model> {
    let mut model = Model::new(builtin_meshes::cube(), "")?;
    model.placeholder = true;
    Some(model)
}
