//! The poses that an export holds. They come from each entity's saved [`Transform`], and never from a preview.

use super::export_contents::{ExportedEntity, load};
use super::{Mesh, Morph, Skin, SkinBinding, Transform};
use mortise_sdk::glam::{Mat3, Mat4, Vec3};
use mortise_sdk::{Component, Entity, EntityRef};
use std::collections::HashMap;

/// One bone of an exported [`Skin`].
pub struct ExportedJoint {
    /// Its index in [`Contents::entities`](super::Contents::entities), or `None` if it is not among them.
    pub index: Option<usize>,
    /// The matrix from its local space to world space.
    pub world_from_joint: Mat4,
    /// The matrix from the mesh's space to its local space, when the mesh was bound.
    pub joint_from_mesh: Mat4,
}

pub(super) fn parent_from_local(entity: EntityRef) -> Mat4 {
    entity.get::<Transform>().map_or(Mat4::IDENTITY, |transform| transform.matrix())
}

pub(super) fn world_from_local(entity: EntityRef) -> Mat4 {
    entity.ancestors().fold(parent_from_local(entity), |below, ancestor| parent_from_local(ancestor) * below)
}

fn enabled<T: Component>(entity: EntityRef) -> Option<T> {
    entity.is_enabled(T::name()).then(|| entity.get()).flatten()
}

/// Returns a weight for each of the mesh's morph targets.
pub(super) fn morph_weights(entity: EntityRef, mesh: &Mesh) -> Vec<f32> {
    let mut weights = enabled::<Morph>(entity).unwrap_or_default().weights;
    weights.resize(mesh.morphs.len(), 0.0);
    weights
}

/// Returns the bones that bend an entity's mesh. `indices` has the index of each entity in `all`.
pub(super) fn joints(
    own: &ExportedEntity,
    mesh: &Mesh,
    all: &[ExportedEntity],
    indices: &HashMap<Entity, usize>,
) -> Option<Vec<ExportedJoint>> {
    let skin: Skin = enabled(own.entity)?;
    let matrices = load::<SkinBinding>(&skin.binding).unwrap_or_default().joint_from_mesh.0;
    let highest = usize::from(*mesh.joints.0.as_flattened().iter().max()?);
    if highest >= skin.joints.len().min(matrices.len()) || !matrices.iter().all(Mat4::is_finite) {
        log::warn!("the skin of {:?} is left out of the export: it does not fit its mesh", own.entity.name());
        return None;
    }
    let joint = |(id, joint_from_mesh): (Entity, Mat4)| {
        let (index, bone) = (indices.get(&id).copied(), own.entity.scene().entity(id));
        let world_from_joint = match index {
            Some(index) => all[index].world_from_local,
            None if bone.exists() => world_from_local(bone),
            // A bone that has been deleted leaves its vertices where they were bound.
            None => own.world_from_local * super::inverse_pose(joint_from_mesh),
        };
        ExportedJoint { index, world_from_joint, joint_from_mesh }
    };
    Some(skin.joints.into_iter().zip(matrices).map(joint).collect())
}

impl ExportedEntity {
    /// For a format without skins or morphs, returns the entity's mesh as they bend it, with the matrix from that mesh
    /// to world space. Returns `None` if nothing bends it.
    pub fn bent(&self, mesh: &Mesh) -> Option<(Mesh, Mat4)> {
        if self.joints.is_empty() && self.morph_weights.iter().all(|weight| *weight == 0.0) {
            return None;
        }
        let mut bent = mesh.clone();
        for (target, weight) in mesh.morphs.iter().zip(&self.morph_weights) {
            for (vectors, offsets) in [(&mut bent.positions, &target.positions), (&mut bent.normals, &target.normals)] {
                vectors.0.iter_mut().zip(&offsets.0).for_each(|(vector, offset)| *vector += *offset * *weight);
            }
        }
        if self.joints.is_empty() {
            return Some((bent, self.world_from_local));
        }
        let matrices = Vec::from_iter(self.joints.iter().map(|joint| joint.world_from_joint * joint.joint_from_mesh));
        for (vertex, (joints, weights)) in mesh.joints.0.iter().zip(&mesh.weights.0).enumerate() {
            let world_from_mesh: Mat4 = (0..4).map(|place| matrices[usize::from(joints[place])] * weights[place]).sum();
            bent.positions.0[vertex] = world_from_mesh.transform_point3(bent.positions.0[vertex]);
            let normal = Mat3::from_mat4(super::inverse_pose(world_from_mesh)).transpose() * bent.normals.0[vertex];
            bent.normals.0[vertex] = normal.normalize_or(Vec3::Y);
        }
        if matrices[0].determinant() < 0.0 {
            bent.indices.0.chunks_exact_mut(3).for_each(|corners| corners.swap(1, 2));
        }
        Some((bent, Mat4::IDENTITY))
    }
}
