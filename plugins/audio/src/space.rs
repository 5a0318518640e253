//! How loud a sound in the world is at the listener, and which side it comes from.

use crate::voices::Mix;
use mortise_sdk::audio::AudioListener;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::Camera;

/// Within this many metres a sound has its full volume. At twice that it has half.
const NEAR: f32 = 3.0;

#[derive(Clone, Copy)]
pub struct Ears {
    position: Vec3,
    right: Vec3,
}

impl Ears {
    /// A listener has its own place, but left and right are always those of the picture.
    pub fn of(scene: Scene) -> Self {
        let is_primary = |it: &EntityRef| it.get::<Camera>().is_some_and(|camera| camera.primary);
        let running = |name: &'static str| {
            scene
                .in_order(scene.entities(scene.ids_with(name)))
                .into_iter()
                .filter(move |it| it.is_active_in_scene() && it.is_enabled(name))
        };
        let (camera, listener) = (running(Camera::name()).find(is_primary), running(AudioListener::name()).next());
        Self {
            position: listener.or(camera).map_or(Vec3::ZERO, EntityRef::world_position),
            right: camera.or(listener).map_or(Quat::IDENTITY, EntityRef::world_rotation) * Vec3::X,
        }
    }

    /// A mix as it sounds from a point, which cannot be heard beyond `range`.
    pub fn hear(self, mix: Mix, point: Vec3, range: f32) -> Mix {
        let (offset, distance) = (point - self.position, point.distance(self.position));
        let fade = (1.0 - (distance / range.max(0.01)).powi(4)).max(0.0);
        // Even a sound from straight to the side reaches the other ear a little.
        let pan = offset.dot(self.right) / distance.max(1.0) * 0.9;
        let heard = Mix { gain: mix.gain * fade * NEAR / distance.max(NEAR), pan, ..mix };
        if distance.is_finite() { heard } else { Mix { gain: 0.0, ..mix } }
    }
}
