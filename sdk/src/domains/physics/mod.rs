//! Bodies that fall and collide, characters that walk among them, and rays.
//!
//! The SDK declares the components and the commands, and the built-in `physics` plugin runs them. That plugin announces
//! the [game events](crate::play::OnEvent) `collision`, `trigger_enter` and `trigger_exit`.

mod components;

pub use components::{BodyKind, Character, Collider, ColliderShape, RigidBody};

use mortise_sdk::glam::Vec3;
use mortise_sdk::spatial::Hit;
use mortise_sdk::{Data, Entity, commands, record};

commands! {
    /// Returns the first collider that a ray hits. It passes through those that it begins in.
    pub const RAYCAST: fn(origin: Vec3, direction: Vec3, filter: Option<RayFilter>) -> Option<Hit> = "physics.raycast";
    /// Gives a dynamic body a push, in kilogram metres per second. With a point in the world, it also turns the body.
    pub const IMPULSE: fn(entity: Entity, impulse: Vec3, point: Option<Vec3>) = "physics.impulse";
    /// Moves a [`Character`] by so many metres, as far as it can go. It slides along walls and climbs steps.
    pub const MOVE: fn(character: Entity, offset: Vec3) -> Movement = "physics.move";
}

/// What a ray can hit.
#[derive(Data, Clone, Debug, Default, PartialEq)]
pub struct RayFilter {
    /// How far it goes, in metres. By default it has no end.
    pub distance: Option<f32>,
    /// It hits only colliders on these layers. If this is empty, it hits all.
    pub layers: Vec<String>,
    /// It passes through this entity and its descendants.
    pub ignore: Entity,
    /// Whether it hits triggers too.
    pub triggers: bool,
}

record! {
    /// What became of a character's move.
    #[derive(Copy)]
    pub struct Movement {
        /// How far it really went.
        moved: Vec3,
        /// Whether it stands on something now.
        grounded: bool,
    }
}
