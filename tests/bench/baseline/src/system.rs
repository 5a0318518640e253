//! The benchmark's system as a static `bevy_ecs` query. It prints the median seconds of a run.

use bevy_ecs::prelude::*;
use std::hint::black_box;
use std::time::Instant;

const RUNS: usize = 41;

#[derive(Component, Default)]
struct Transform {
    _position: [f32; 3],
    rotation: [f32; 3],
    _scale: [f32; 3],
}

#[derive(Component)]
struct Spinner {
    speed: f32,
}

pub fn run() {
    let mut world = World::new();
    world.spawn_batch((0..1_000_000).map(|_| (Transform::default(), Spinner { speed: 90.0 })));
    let mut query = world.query::<(&Spinner, &mut Transform)>();
    let mut times = [(); RUNS].map(|()| {
        let (started, delta) = (Instant::now(), black_box(0.016));
        query.iter_mut(&mut world).for_each(|(spinner, mut transform)| transform.rotation[1] += spinner.speed * delta);
        black_box(&mut world);
        started.elapsed()
    });
    times.sort();
    println!("{}", times[RUNS / 2].as_secs_f64());
}
