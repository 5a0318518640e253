//! Reads and sets where entities are in world space. If no plugin provides poses, every entity is at the origin.

use super::{PreviewPose, Transform, inverse_pose, services};
use mortise_sdk::extensions::Callable;
use mortise_sdk::glam::{Mat3, Mat4, Quat, Vec3};
use mortise_sdk::{Entity, EntityRef, Packed, Result, Scene, bail};

impl Scene {
    /// Returns each entity's matrix from local space to world space. One call for many entities is faster than a call
    /// for each, because it visits their shared ancestors once.
    pub fn world_matrices(self, entities: &[Entity]) -> Vec<Mat4> {
        match self.is_open().then(|| services::WORLD_POSES.call_or_log((self, Packed(entities.to_vec())))).flatten() {
            Some(Packed(matrices)) if matrices.len() == entities.len() => matrices,
            _ => vec![Mat4::IDENTITY; entities.len()],
        }
    }
}

/// The entity's pose in world space. The setters change its [`Transform`], and fail if it has none.
impl EntityRef {
    /// Returns the matrix from the entity's local space to world space.
    pub fn world_matrix(self) -> Mat4 {
        self.scene().world_matrices(&[self.id()])[0]
    }

    /// Returns the matrix from the parent's space to world space. The entity's [`Transform`] is in the parent's space.
    pub fn parent_matrix(self) -> Mat4 {
        self.parent().map_or(Mat4::IDENTITY, Self::world_matrix)
    }

    /// Returns the position of the entity's origin in world space.
    pub fn world_position(self) -> Vec3 {
        self.world_matrix().w_axis.truncate()
    }

    /// Returns the entity's rotation in world space, without any scale or mirroring.
    pub fn world_rotation(self) -> Quat {
        let preview = self.has::<PreviewPose>().then(|| self.get::<PreviewPose>()).flatten();
        let shown = preview.map(|preview| preview.transform).or_else(|| self.get());
        let mut pose = Transform { scale: Vec3::ONE, ..shown.unwrap_or_default() };
        pose.set_matrix(self.parent_matrix() * pose.matrix());
        pose.quat()
    }

    /// Returns the direction of the entity's -Z axis in world space. Cameras and lights point along it.
    pub fn forward(self) -> Vec3 {
        (-self.world_matrix().z_axis.truncate()).try_normalize().unwrap_or_else(|| self.world_rotation() * Vec3::NEG_Z)
    }

    /// Moves the entity to a position in world space. Its rotation and scale stay as they are.
    pub fn set_world_position(self, position: Vec3) -> Result<()> {
        let local = inverse_pose(self.parent_matrix()).transform_point3(position);
        self.update(|transform: &mut Transform| transform.position = local)
    }

    /// Sets the entity's rotation in world space. Its position and scale stay as they are.
    pub fn set_world_rotation(self, rotation: Quat) -> Result<()> {
        self.aim(rotation * Vec3::NEG_Z, rotation * Vec3::Y)
    }

    /// Sets the entity's pose in world space, or the nearest pose that a [`Transform`] can hold. Fails if the matrix is
    /// not finite.
    pub fn set_world_matrix(self, world_from_local: Mat4) -> Result<()> {
        if !world_from_local.is_finite() {
            bail!("the pose of {:?} must be finite", self.name());
        }
        let parent_from_local = inverse_pose(self.parent_matrix()) * world_from_local;
        self.update(|transform: &mut Transform| _ = transform.set_matrix(parent_from_local))
    }

    /// Turns the entity, keeping it upright, so that [`forward`](Self::forward) points at a point in world space. If
    /// that point is the entity's own origin, nothing changes.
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
