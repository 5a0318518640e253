//! A mesh in the shape in which it is drawn, and the cache of the asset store's meshes.

use super::bending::Bend;
use super::builtin_meshes;
use super::pace::{Pace, Pending};
use super::prepared_mesh::{Level, Measured, PreparedMesh};
use mortise_sdk::gpu::Handle;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::SkinBinding;
use mortise_sdk::{Asset, Assets};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

pub struct Model {
    pub mesh: Rc<PreparedMesh>,
    /// For a bent mesh, this may be larger than the mesh.
    pub bounds: Bounds,
    /// It stands in for a missing mesh: it shows, but is neither measured nor hit.
    pub placeholder: bool,
    /// No two models have the same.
    pub serial: u64,
    bend: Option<Bend>,
}

fn next_serial() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed)
}

impl Model {
    pub fn new(mesh: PreparedMesh) -> Self {
        Self { bounds: mesh.bounds, mesh: Rc::new(mesh), placeholder: false, serial: next_serial(), bend: None }
    }

    /// The same mesh, bent by morph weights and joints. With joints, it is in the world's space.
    pub fn bent(&self, weights: &[f32], joints: Vec<Mat4>) -> Option<Self> {
        let bend = Bend::new(&self.mesh, weights, joints);
        let bounds = bend.bounds(&self.mesh).filter(|bounds| bounds.size().is_finite())?;
        Some(Self { mesh: self.mesh.clone(), bounds, placeholder: false, serial: next_serial(), bend: Some(bend) })
    }

    pub fn is_bent(&self) -> bool {
        self.bend.is_some()
    }

    fn positions(&self) -> &[Vec3] {
        self.bend.as_ref().map_or(self.mesh.positions(), |bend| bend.positions(&self.mesh))
    }

    /// The positions that some triangle uses.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> {
        let positions = self.positions();
        self.mesh.used.iter().map(|vertex| positions[*vertex as usize])
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.mesh.triangles(self.positions())
    }

    /// Hands over at least those triangles whose own boxes are `wanted`.
    pub fn triangles_near(&self, wanted: impl Fn(Bounds) -> bool, mut take: impl FnMut([Vec3; 3])) {
        // A bent mesh has another shape in each frame, so a tree would cost more than it saves.
        if self.is_bent() || self.mesh.triangle_count() < 64 {
            return self.triangles().for_each(take);
        }
        self.mesh.tree().search(wanted, |triangle| take(triangle.map(|vertex| self.mesh.positions()[vertex as usize])));
    }

    /// The middle of a material slot's triangles, or of the whole mesh if that is bent.
    pub fn slot_center(&self, slot: usize) -> Vec3 {
        if self.bend.is_some() { self.bounds.center() } else { self.mesh.slot_centers[slot] }
    }

    /// The levels below the whole mesh, or none while they are being made. They suit only the mesh's own shape.
    pub fn coarser(&self, editor: Editor) -> Option<&[Level]> {
        if self.bend.is_some() { Some(&[]) } else { self.mesh.coarser(editor) }
    }

    pub fn vertices(&self) -> Result<Handle> {
        self.bend.as_ref().map_or_else(|| self.mesh.vertices(), |bend| bend.vertices(&self.mesh))
    }

    /// See [`Bend::skin`].
    pub fn skin(&self) -> Result<Option<(Handle, Handle)>> {
        self.bend.as_ref().map_or(Ok(None), |bend| bend.skin(&self.mesh))
    }
}

/// What has been made from the asset store, each with the generation it was made from.
#[derive(Default)]
pub struct Models {
    models: HashMap<AssetRef, (u64, Option<Rc<Model>>)>,
    bindings: HashMap<AssetRef, (u64, SkinBinding)>,
    /// The large meshes that other threads are preparing.
    pending: HashMap<AssetRef, Pending<Measured>>,
    /// Counts those that have been taken in.
    pub arrivals: u64,
    is_gradual: bool,
}

impl Models {
    /// There is none while the mesh is loading, or if it has nothing to draw. While a large mesh is being prepared, this
    /// gives the one before it.
    pub fn get(&mut self, assets: Assets, reference: &AssetRef) -> Option<Rc<Model>> {
        let generation = assets.generation(reference);
        if self.models.get(reference).is_none_or(|(known, _)| *known != generation) {
            self.pending.remove(reference);
            let before = self.models.remove(reference);
            let model = match assets.share(reference, Mesh::KIND) {
                Ok(shared) if shared.is_large() && self.is_gradual => {
                    let name = reference.path.clone();
                    let work = move || Some(Measured::new(shared.read().ok()?, &name)?.packed());
                    self.pending.insert(reference.clone(), Pending::start(work));
                    before.and_then(|(_, model)| model)
                }
                shared => match shared.and_then(|shared| shared.read()) {
                    Ok(mesh) => PreparedMesh::new(mesh, &reference.path).map(Model::new),
                    Err(_) if generation != 0 || assets.is_missing(reference) => placeholder(),
                    Err(_) => None,
                }
                .map(Rc::new),
            };
            self.models.insert(reference.clone(), (generation, model));
        }
        self.models[reference].1.clone()
    }

    /// Takes in the meshes that other threads have prepared, and says at which pace further ones are wanted.
    pub fn catch_up(&mut self, pace: Pace) {
        self.is_gradual = pace != Pace::AtOnce;
        self.pending.retain(|reference, pending| {
            let Some(measured) = pending.outcome(!self.is_gradual) else { return true };
            if let Some((_, model)) = self.models.get_mut(reference) {
                *model = measured.map(|measured| Rc::new(Model::new(measured.into())));
            }
            self.arrivals += 1;
            false
        });
    }

    pub fn is_preparing(&self) -> bool {
        !self.pending.is_empty()
    }

    /// A skin's matrices. There are none if it is missing or still loading.
    pub fn binding(&mut self, assets: Assets, reference: &AssetRef) -> &[Mat4] {
        let generation = assets.generation(reference);
        if self.bindings.get(reference).is_none_or(|(known, _)| *known != generation) {
            self.bindings.insert(reference.clone(), (generation, assets.get(reference).unwrap_or_default()));
        }
        &self.bindings[reference].1.joint_from_mesh.0
    }

    /// Frees the models that no scene shows.
    pub fn sweep(&mut self) {
        let is_shown = |model: &Rc<Model>| Rc::strong_count(model) > 1 || Rc::strong_count(&model.mesh) > 1;
        self.models.retain(|asset, (_, model)| self.pending.contains_key(asset) || model.as_ref().is_none_or(is_shown));
        self.bindings.clear();
    }
}

fn placeholder() -> Option<Model> {
    Some(Model { placeholder: true, ..Model::new(PreparedMesh::new(builtin_meshes::cube(), "")?) })
}
