//! Lists a vast scene a part at a time.

use super::Scene;
use crate::framework::extensions::host_functions;
use mortise_value::Entity;

/// A walk through a scene in hierarchy order. With it, a panel can read a million entities over many frames.
///
/// If an entity is created, deleted or moved meanwhile, the walk may skip entities or list some twice. So watch the scene's
/// [`Changes`](super::Changes) as you go, and start a new walk after such an event.
#[derive(Clone, Debug, Default)]
pub struct Walk {
    /// The last entity that was passed.
    last: Entity,
    passed: usize,
    is_done: bool,
}

impl Walk {
    /// Passes up to `count` more entities. It returns those that have the component with this stored name, or all of them
    /// if the name is empty.
    pub fn next(&mut self, scene: Scene, count: usize, component: &str) -> Vec<Entity> {
        let step =
            (!self.is_done).then(|| scene.read(host_functions::WALK, (scene.0, self.last, count, component.into())));
        let (found, last) = step.flatten().unwrap_or_default();
        (self.last, self.is_done) = (last.unwrap_or_default(), last.is_none());
        self.passed = self.passed.saturating_add(count);
        found.0
    }

    /// Returns how many entities to take in the next frame, up to `most`. It begins with few, because the first entries of a
    /// large hash map each touch new memory, which is slow.
    pub fn share(&self, most: usize) -> usize {
        most.min(1024 + self.passed / 4)
    }

    /// Returns whether it has passed every entity.
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// Returns how far it has come, from 0 to 1.
    pub fn progress(&self, scene: Scene) -> f32 {
        (self.passed as f32 / scene.count().max(1) as f32).min(1.0)
    }
}
