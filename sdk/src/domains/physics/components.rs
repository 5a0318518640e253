//! The components that physics acts on.

use mortise_sdk::glam::Vec3;
use mortise_sdk::{Component, Data, icons};

/// What moves a [`RigidBody`].
#[derive(Data, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BodyKind {
    /// Gravity and collisions move it.
    #[default]
    Dynamic,
    /// It follows its `Transform` or its velocity, and pushes other bodies out of the way.
    Kinematic,
    /// Nothing moves it.
    Fixed,
}

/// Makes its entity move as one solid thing. Its shape is that of the colliders on it and below it.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(view = "RigidBody", icon = icons::WEIGHT, order = -20)]
pub struct RigidBody {
    /// What moves it.
    pub kind: BodyKind,
    /// How heavy it is.
    #[field(range = 0.001.., step = 0.05, unit = "kg")]
    pub mass: f32,
    /// How fast it moves through the world.
    #[field(unit = "m/s", live)]
    pub velocity: Vec3,
    /// How fast it turns around each of the world's axes.
    #[field(unit = "°/s", step = 1.0, live)]
    pub spin: Vec3,
    /// It stays in its XY plane, and turns only around Z. Use this for a 2D game.
    pub planar: bool,
    /// Collisions do not turn it.
    pub upright: bool,
    /// Multiplies gravity, which is 9.81 m/s² downward.
    #[field(step = 0.01)]
    pub gravity: f32,
    /// How quickly it slows down by itself.
    #[field(range = 0.0.., step = 0.01)]
    pub drag: f32,
}

impl Default for RigidBody {
    fn default() -> Self {
        let (kind, velocity, spin) = Default::default();
        Self { kind, mass: 1.0, velocity, spin, planar: false, upright: false, gravity: 1.0, drag: 0.0 }
    }
}

/// The form of a [`Collider`].
#[derive(Data, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColliderShape {
    /// The one that suits the mesh best. With no mesh, it is a box.
    #[default]
    Auto,
    /// A box.
    Box,
    /// A sphere.
    Sphere,
    /// A capsule along Y.
    Capsule,
    /// The mesh with its hollows filled in.
    Convex,
    /// The mesh's own triangles. On a dynamic body or a trigger, it is convex.
    Mesh,
}

/// Gives its entity a shape that others hit. With no [`RigidBody`] on it or above it, it is fixed.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(view = "Collider", icon = icons::SELECT, order = -19, multiple)]
pub struct Collider {
    /// Its form.
    pub shape: ColliderShape,
    /// Its size before the entity's scale. With none, it fits the entity's mesh, or else the meshes below it.
    #[field(unit = "m")]
    pub size: Option<Vec3>,
    /// How far it is from the middle of the mesh. With a size, this is how far it is from the entity's origin.
    #[field(unit = "m")]
    pub offset: Vec3,
    /// Things pass through it, and scripts hear when they enter and leave.
    pub trigger: bool,
    /// How much it resists sliding.
    #[field(range = 0.0.., step = 0.01)]
    pub friction: f32,
    /// How much of its speed a body keeps when it bounces off.
    #[field(range = 0.0..=1.0)]
    pub bounce: f32,
    /// The name of its layer, such as `enemies`.
    pub layer: String,
    /// The layers that it passes through.
    pub ignores: Vec<String>,
}

impl Default for Collider {
    fn default() -> Self {
        let (shape, offset, layer, ignores) = Default::default();
        Self { shape, size: None, offset, trigger: false, friction: 0.5, bounce: 0.0, layer, ignores }
    }
}

/// An upright capsule that [`MOVE`](super::MOVE) slides along walls and up steps. It has no gravity of its own.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(view = "Character", icon = icons::DIRECTIONS_WALK, order = -18)]
pub struct Character {
    /// Its height from end to end.
    #[field(range = 0.01.., unit = "m")]
    pub height: f32,
    /// Half its width.
    #[field(range = 0.005.., unit = "m")]
    pub radius: f32,
    /// How far its middle is from the entity's origin.
    #[field(unit = "m")]
    pub offset: Vec3,
    /// The highest step that it climbs.
    #[field(range = 0.0.., step = 0.01, unit = "m")]
    pub step: f32,
    /// The steepest slope that it walks up.
    #[field(range = 0.0..=89.0, step = 1.0, unit = "°")]
    pub slope: f32,
    /// How heavy it is when it pushes dynamic bodies. At 0 it pushes none.
    #[field(range = 0.0.., step = 0.5, unit = "kg")]
    pub mass: f32,
    /// The name of its layer.
    pub layer: String,
    /// The layers that it passes through.
    pub ignores: Vec<String>,
}

impl Default for Character {
    fn default() -> Self {
        let (offset, layer, ignores) = Default::default();
        Self { height: 2.0, radius: 0.5, offset, step: 0.35, slope: 45.0, mass: 70.0, layer, ignores }
    }
}
