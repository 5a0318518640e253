//! The game's components and systems. Run the game once after you change a component, and Mortise follows.

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (walk, follow, turn_coins, collect, open_doors).chain());
}

/// Walks with W, A, S and D.
#[derive(Component, Reflect)]
#[reflect(Component, Default)]
pub struct Player {
    /// In metres per second.
    #[reflect(@0.0..=20.0)]
    pub speed: f32,
}

impl Default for Player {
    fn default() -> Self {
        Self { speed: 5.0 }
    }
}

/// Stays at the same offset from another entity.
#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
pub struct Follow {
    pub target: Option<Entity>,
    pub offset: Vec3,
}

/// Disappears when the player touches it.
#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
pub struct Coin;

/// Sinks into the ground once its keys are gone.
#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
pub struct Door {
    /// The coins that the player must collect.
    pub keys: Vec<Entity>,
}

fn walk(keys: Res<ButtonInput<KeyCode>>, time: Res<Time>, mut players: Query<(&Player, &mut Transform)>) {
    let axis = |less: KeyCode, more: KeyCode| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let direction = Vec3::new(axis(KeyCode::KeyA, KeyCode::KeyD), 0.0, axis(KeyCode::KeyW, KeyCode::KeyS));
    for (player, mut transform) in &mut players {
        transform.translation += direction.normalize_or_zero() * player.speed * time.delta_secs();
    }
}

fn follow(mut followers: Query<(&Follow, &mut Transform)>, targets: Query<&Transform, Without<Follow>>) {
    for (follow, mut transform) in &mut followers {
        if let Some(target) = follow.target.and_then(|target| targets.get(target).ok()) {
            transform.translation = target.translation + follow.offset;
        }
    }
}

fn turn_coins(time: Res<Time>, mut coins: Query<&mut Transform, With<Coin>>) {
    for mut transform in &mut coins {
        transform.rotate_y(2.0 * time.delta_secs());
    }
}

fn collect(
    players: Query<&GlobalTransform, With<Player>>,
    coins: Query<(Entity, &Name, Ref<Coin>, &GlobalTransform)>,
    mut commands: Commands,
) {
    // A new entity has no place in the world until the end of its first frame.
    for (entity, name, _, place) in coins.iter().filter(|(_, _, coin, _)| !coin.is_added()) {
        if players.iter().any(|player| player.translation().distance(place.translation()) < 1.0) {
            println!("You have collected {name}.");
            commands.entity(entity).despawn();
        }
    }
}

fn open_doors(time: Res<Time>, mut doors: Query<(&Door, &mut Transform)>, coins: Query<(), With<Coin>>) {
    for (door, mut transform) in &mut doors {
        if !door.keys.iter().any(|key| coins.contains(*key)) {
            transform.translation.y = (transform.translation.y - 2.0 * time.delta_secs()).max(-transform.scale.y);
        }
    }
}
