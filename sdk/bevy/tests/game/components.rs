//! Components with every kind of field.

use bevy::prelude::*;
use mortise_bevy::Was;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::num::NonZeroU8;
use std::time::Duration;

/// How much damage
/// this can take.
///
/// This paragraph is only for programmers.
#[derive(Component, Reflect, Debug, PartialEq)]
#[reflect(Component, Default, @Was("Life"))]
pub struct Health {
    /// What is left.
    #[reflect(@0.0..=100.0, @Was("hit_points"))]
    pub points: f32,
    #[reflect(@1..=9)]
    pub lives: u8,
    pub mood: Mood,
}

impl Default for Health {
    fn default() -> Self {
        Self { points: 75.5, lives: 3, mood: Mood::Calm }
    }
}

#[derive(Reflect, Debug, PartialEq, Eq, Hash, Clone, Copy, Default)]
pub enum Mood {
    #[default]
    Calm,
    #[reflect(@Was("Angry"))]
    Furious,
}

#[derive(Component, Reflect, Debug, PartialEq, Default)]
#[reflect(Component, Default)]
pub enum Order {
    #[default]
    Idle,
    Chase(Entity),
    Between(Vec3, Vec3),
    Guard {
        post: Option<Entity>,
        wait: Duration,
    },
}

#[derive(Component, Reflect, Debug, PartialEq)]
#[reflect(Component)]
pub struct Speed(pub f32);

#[derive(Component, Reflect, Debug, PartialEq)]
#[reflect(Component)]
pub struct Cell(pub i32, pub String);

#[derive(Reflect, Debug, PartialEq, Default)]
#[reflect(no_field_bounds)]
pub struct Branch {
    pub label: String,
    pub children: Vec<Branch>,
}

#[derive(Component, Reflect, Debug, PartialEq)]
#[reflect(Component)]
pub struct Everything {
    pub flag: bool,
    pub big: u64,
    pub fine: f64,
    pub letter: char,
    pub count: NonZeroU8,
    pub text: String,
    pub title: Name,
    pub pair: (i8, Vec2),
    pub three: [u16; 3],
    pub turn: Quat,
    pub tile: IVec2,
    pub tint: Color,
    pub glow: LinearRgba,
    pub maybe: Option<Mood>,
    pub nothing: Option<f32>,
    pub orders: Vec<Order>,
    pub prices: HashMap<String, u32>,
    pub floors: BTreeMap<i32, String>,
    pub moods: HashMap<Mood, Entity>,
    pub tags: HashSet<String>,
    pub tree: Branch,
    pub nobody: Entity,
}

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
pub struct Spawner {
    pub what: Handle<WorldAsset>,
    pub shape: Handle<Mesh>,
    pub icons: Vec<Handle<Image>>,
    pub none: Handle<Image>,
}

#[derive(Component, Reflect)]
#[reflect(Component)]
#[relationship(relationship_target = Followers)]
pub struct Leader(pub Entity);

#[derive(Component, Reflect)]
#[reflect(Component)]
#[relationship_target(relationship = Leader)]
pub struct Followers(Vec<Entity>);

#[derive(Reflect, Clone)]
#[reflect(opaque)]
pub struct Secret;

#[derive(Component, Reflect)]
#[reflect(Component)]
pub struct Vault {
    pub secret: Secret,
}
