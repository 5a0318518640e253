//! Keeps track of the entities whose meshes have a skin or a morph, and of the bones that they follow.

use super::model::{Model, Models};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Morph, PreviewPose, Skin};
use mortise_sdk::{Assets, EntityMap, EntitySet};

#[derive(Default)]
pub struct BentEntities {
    /// Each of them, with its joints.
    joints: EntityMap<Vec<Entity>>,
    /// For each joint, the entities that follow it.
    followers: EntityMap<Vec<Entity>>,
}

impl BentEntities {
    pub fn components() -> [&'static str; 2] {
        [Skin::name(), Morph::name()]
    }

    pub fn all(&self) -> impl Iterator<Item = Entity> {
        self.joints.keys().copied()
    }

    /// Adds to a list of changed entities those that follow one of them.
    pub fn add_followers(&self, changed: &mut Vec<Entity>) {
        if self.followers.is_empty() {
            return;
        }
        let mut due: EntitySet = changed.iter().filter_map(|id| self.followers.get(id)).flatten().copied().collect();
        changed.iter().for_each(|id| _ = due.remove(id));
        changed.extend(due);
    }

    fn follow(&mut self, id: Entity, joints: Option<&[Entity]>) {
        if self.joints.get(&id).map(Vec::as_slice) == joints {
            return;
        }
        for joint in self.joints.remove(&id).into_iter().flatten() {
            self.followers.entry(joint).or_default().retain(|follower| *follower != id);
        }
        joints.into_iter().flatten().for_each(|joint| self.followers.entry(*joint).or_default().push(id));
        self.joints.extend(joints.map(|joints| (id, joints.to_vec())));
    }

    /// Reads an entity's skin and morph. If they bend its model, gives the bent one, the matrix from that to the world,
    /// and whether it is mirrored.
    pub fn read(
        &mut self,
        (entity, pose): (EntityRef, Mat4),
        mesh: &AssetRef,
        (assets, models): (Assets, &mut Models),
    ) -> Option<(Model, Mat4, bool)> {
        let skin = entity.is_enabled(Skin::name()).then(|| entity.get::<Skin>()).flatten();
        let morph = entity.is_enabled(Morph::name()).then(|| entity.get::<Morph>()).flatten();
        let followed = skin.as_ref().map(|skin| &skin.joints[..]).or(morph.as_ref().map(|_| &[][..]));
        self.follow(entity.id(), followed);
        let model = followed.and_then(|_| models.get(assets, mesh))?;
        let mut weights = morph.map_or(Vec::new(), |morph| {
            let preview = entity.get::<PreviewPose>().map(|preview| preview.weights);
            preview.filter(|weights| !weights.is_empty()).unwrap_or(morph.weights)
        });
        weights.truncate(model.mesh.morphs().len());
        let mut joints = Vec::new();
        if let Some(skin) = skin.filter(|_| !model.mesh.joint_boxes().is_empty()) {
            let (scene, binding) = (entity.scene(), models.binding(assets, &skin.binding));
            let poses = scene.world_matrices(&skin.joints);
            // What a lost bone moved stays as it is in the mesh.
            let joint = |at: usize| {
                let bone = skin.joints.get(at).filter(|bone| scene.entity(**bone).exists());
                bone.and(binding.get(at)).map_or(pose, |joint_from_mesh| poses[at] * *joint_from_mesh)
            };
            joints.extend((0..model.mesh.joint_boxes().len()).map(joint));
        }
        let (matrix, leading) = joints.first().map_or((pose, pose), |first| (Mat4::IDENTITY, *first));
        let is_bent = !joints.is_empty() || weights.iter().any(|weight| *weight != 0.0);
        Some((is_bent.then(|| model.bent(&weights, joints))??, matrix, leading.determinant() < 0.0))
    }
}
