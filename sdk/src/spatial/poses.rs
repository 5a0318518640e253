//! Where entities are in the world. With no provider of poses, everything is at the origin.

use super::{Transform, inverse_pose, services};
use crate::glam::{Mat3, Mat4, Quat, Vec3};
use crate::{Editor, Entity, EntityRef, Packed, Result, Scene, bail};

impl Scene {
    /// For each entity, the matrix from its own space to the world's. One call for many entities
    /// visits their shared ancestors once.
    pub fn world_matrices(self, entities: &[Entity]) -> Vec<Mat4> {
        match Editor::new().call::<Packed<Mat4>>(services::WORLD_POSES, (self, Packed(entities.to_vec()))) {
            Ok(Packed(matrices)) if matrices.len() == entities.len() => matrices,
            _ => vec![Mat4::IDENTITY; entities.len()],
        }
    }
}

/// Its pose in the world. A write changes its [`Transform`], and fails if it has none.
impl EntityRef {
    /// The matrix from its own space to the world's.
    pub fn world_matrix(self) -> Mat4 {
        self.scene.world_matrices(&[self.id])[0]
    }

    /// The matrix from its parent's space, in which its [`Transform`] is given, to the world's.
    pub fn parent_matrix(self) -> Mat4 {
        self.parent().map_or(Mat4::IDENTITY, Self::world_matrix)
    }

    /// Where its origin is.
    pub fn world_position(self) -> Vec3 {
        self.world_matrix().w_axis.truncate()
    }

    /// How it is turned, apart from any scale or mirroring.
    pub fn world_rotation(self) -> Quat {
        let mut pose = Transform { scale: Vec3::ONE, ..self.get().unwrap_or_default() };
        pose.set_matrix(self.parent_matrix() * pose.matrix());
        pose.quat()
    }

    /// The direction of its -Z axis, down which cameras and lights look.
    pub fn forward(self) -> Vec3 {
        (-self.world_matrix().z_axis.truncate()).try_normalize().unwrap_or_else(|| self.world_rotation() * Vec3::NEG_Z)
    }

    /// Moves it, and leaves its rotation and scale as they are.
    pub fn set_world_position(self, position: Vec3) -> Result<()> {
        let local = inverse_pose(self.parent_matrix()).transform_point3(position);
        self.update(|transform: &mut Transform| transform.position = local)
    }

    /// Turns it, and leaves its position and scale as they are.
    pub fn set_world_rotation(self, rotation: Quat) -> Result<()> {
        self.aim(rotation * Vec3::NEG_Z, rotation * Vec3::Y)
    }

    /// Gives it a pose, or the nearest that a [`Transform`] can hold.
    pub fn set_world_matrix(self, world_from_local: Mat4) -> Result<()> {
        if !world_from_local.is_finite() {
            bail!("the pose of {:?} must be finite", self.name());
        }
        let parent_from_local = inverse_pose(self.parent_matrix()) * world_from_local;
        self.update(|transform: &mut Transform| _ = transform.set_matrix(parent_from_local))
    }

    /// Turns it, upright, until [`forward`](Self::forward) points at a point of the world. A point
    /// at its own origin changes nothing.
    pub fn look_at(self, point: Vec3) -> Result<()> {
        if !point.is_finite() {
            bail!("{:?} cannot look at {point}", self.name());
        }
        self.aim(point - self.world_position(), Vec3::Y)
    }

    fn aim(self, forward: Vec3, up: Vec3) -> Result<()> {
        let parent_from_world = inverse_pose(self.parent_matrix());
        self.update(|transform: &mut Transform| {
            let sign = if transform.scale.z < 0.0 { 1.0 } else { -1.0 };
            let Some(back) = parent_from_world.transform_vector3(forward * sign).try_normalize() else { return };
            let right = [parent_from_world.transform_vector3(up).normalize_or_zero(), Vec3::NEG_Z, Vec3::Y]
                .into_iter()
                .map(|up| up.cross(back))
                .find(|right| right.length() > 1e-5)
                .map_or(Vec3::X, Vec3::normalize);
            transform.set_quat(Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)).normalize());
        })
    }
}
