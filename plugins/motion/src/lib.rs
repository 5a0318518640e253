//! Simple movement for a playing scene, by native systems: turning and bobbing.

#![forbid(unsafe_code)]

use mortise_sdk::prelude::*;
use std::f32::consts::TAU;

/// Turns its entity while the scene plays.
#[derive(Component)]
#[component(icon = icons::ROTATE_RIGHT, requires(Transform))]
struct Spin {
    /// Degrees per second around each axis.
    #[field(step = 1.0, unit = "°")]
    speed: Vec3,
}

impl Default for Spin {
    fn default() -> Self {
        Self { speed: vec3(0.0, 90.0, 0.0) }
    }
}

/// Sways its entity to and fro while the scene plays.
#[derive(Component)]
#[component(icon = icons::UNFOLD_MORE, requires(Transform))]
struct Bob {
    /// How far it goes to either side, in metres.
    #[field(step = 0.01)]
    reach: Vec3,
    /// How long one round takes.
    #[field(range = 0.01.., step = 0.02, unit = "s")]
    period: f32,
    /// How far through a round it is.
    #[field(range = 0.0..=1.0)]
    phase: f32,
}

impl Default for Bob {
    fn default() -> Self {
        Self { reach: vec3(0.0, 0.1, 0.0), period: 2.0, phase: 0.0 }
    }
}

#[system]
fn spin(time: &Time, spin: &Spin, transform: &mut Transform) {
    transform.rotation += spin.speed * time.delta;
}

/// It adds only the change, so other code can move the entity too.
#[system]
fn bob(time: &Time, bob: &mut Bob, transform: &mut Transform) {
    let before = (bob.phase * TAU).sin();
    bob.phase = (bob.phase + time.delta / bob.period.max(0.01)).fract();
    transform.position += bob.reach * ((bob.phase * TAU).sin() - before);
}

export_plugin!(id = "motion");
