//! The pose of an entity in its parent's space.

use crate::glam::Vec3;
use crate::{Component, icons};

/// Where an entity is, relative to its parent.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(view = "Transform", essential, order = -100, icon = icons::OPEN_WITH)]
pub struct Transform {
    /// In metres.
    #[field(step = 0.02)]
    pub position: Vec3,
    /// Euler angles in degrees, kept as typed: around Z first, then X, then Y.
    #[field(step = 0.5, unit = "°")]
    pub rotation: Vec3,
    /// Along each of its own axes.
    #[field(step = 0.01)]
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self { position: Vec3::ZERO, rotation: Vec3::ZERO, scale: Vec3::ONE }
    }
}
