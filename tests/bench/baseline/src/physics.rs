//! The boxes of `scripts/physics.lua` in Rapier alone. It prints the mean seconds of a step while they fall and land.

use rapier3d::prelude::*;
use std::time::Instant;

const STEPS: u32 = 90;

pub fn run() {
    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::cuboid(100.0, 0.5, 100.0).translation(Vector::new(35.0, -0.5, 35.0)), None);
    for index in 0..5000 {
        let place =
            Vector::new((index % 50) as f32 * 1.5, 2.0 + (index / 2500) as f32 * 1.5, (index / 50 % 50) as f32 * 1.5);
        let body = world.insert_body(RigidBodyBuilder::dynamic().translation(place).angular_damping(0.05));
        world.insert_collider(ColliderBuilder::cuboid(0.5, 0.5, 0.5), Some(body));
    }
    world.step();
    let started = Instant::now();
    (0..STEPS).for_each(|_| world.step());
    println!("{}", (started.elapsed() / STEPS).as_secs_f64());
}
