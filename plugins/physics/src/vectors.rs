//! Converts between the SDK's vectors and Rapier's, which come from another version of glam.

use mortise_sdk::prelude::*;
use rapier3d::math::{Pose, Rotation, Vector};

pub fn vector(own: Vec3) -> Vector {
    Vector::from_array(own.to_array())
}

pub fn from_vector(theirs: Vector) -> Vec3 {
    Vec3::from_array(theirs.to_array())
}

/// A position and a rotation.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Rigid {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Rigid {
    /// Splits a matrix into its rigid part and its scale. One that flattens its entity has no rotation.
    pub fn split(matrix: Mat4) -> (Self, Vec3) {
        let (scale, rotation, position) = matrix.to_scale_rotation_translation();
        let rotation = Some(rotation.normalize()).filter(|rotation| rotation.is_finite()).unwrap_or_default();
        (Self { position, rotation }, scale)
    }

    pub fn matrix(self) -> Mat4 {
        Mat4::from_rotation_translation(self.rotation, self.position)
    }

    pub fn toward(self, other: Self, part: f32) -> Self {
        Self { position: self.position.lerp(other.position, part), rotation: self.rotation.lerp(other.rotation, part) }
    }

    /// It, moved and turned by as much as lies between two other poses. A difference that is only rounding is ignored.
    pub fn shifted(self, from: Self, to: Self) -> Self {
        let (step, turn) = (to.position - from.position, to.rotation * from.rotation.inverse());
        let is_rounding = step.abs().cmple((from.position.abs() * 4e-7).max(Vec3::splat(1e-6)));
        let rotation = if turn.xyz().length() < 1e-5 { self.rotation } else { (turn * self.rotation).normalize() };
        Self { position: self.position + Vec3::select(is_rounding, Vec3::ZERO, step), rotation }
    }

    pub fn is_near(self, other: Self) -> bool {
        self.position.abs_diff_eq(other.position, 1e-4) && self.rotation.dot(other.rotation).abs() > 1.0 - 1e-7
    }
}

impl From<Rigid> for Pose {
    fn from(own: Rigid) -> Self {
        Self::from_parts(vector(own.position), Rotation::from_array(own.rotation.to_array()))
    }
}

impl From<&Pose> for Rigid {
    fn from(theirs: &Pose) -> Self {
        Self { position: from_vector(theirs.translation), rotation: Quat::from_array(theirs.rotation.to_array()) }
    }
}
