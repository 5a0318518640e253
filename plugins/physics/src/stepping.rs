//! Advances the playing world in steps of one length, and writes what has moved back to the scene.

use crate::groups::{Group, Mover};
use crate::touches::{Contacts, Touches};
use crate::vectors::{Rigid, from_vector};
use crate::world::{World, Worlds, from_user_data};
use mortise_sdk::EntityMap;
use mortise_sdk::physics::RigidBody;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::inverse_pose;
use std::collections::BTreeSet;

/// In seconds. It is Rapier's default too.
const STEP: f64 = 1.0 / 60.0;
/// Allows for rounding in the length of an update.
const TOLERANCE: f64 = 1e-5;
/// One update covers no more than ten minutes.
const MOST_STEPS: f64 = 36_000.0;

/// It runs before the scripts on entities, so that a camera which follows a body sees where that is now.
#[on_update]
fn step(editor: &mut Editor, scene: Scene, time: &Time) -> Result<()> {
    let mut worlds = Worlds::current(editor)?;
    let owed = f64::from(time.delta) - worlds.lead;
    let steps = ((owed - TOLERANCE) / STEP).ceil().clamp(0.0, MOST_STEPS);
    let lead = Some(steps * STEP - owed).filter(|lead| *lead > TOLERANCE).unwrap_or(0.0);
    worlds.lead = lead;
    let (world, touches) = worlds.of(scene);
    // The world may be ahead of the clock, and the scene then shows a pose between its last two.
    let outcome = world.advance(steps as u32, 1.0 - (lead / STEP) as f32, touches);
    let events = touches.take_events();
    drop(worlds);
    outcome.unwrap_or_else(|error| log::error!("{error}"));
    editor.announce(events)
}

impl World {
    fn advance(&mut self, steps: u32, shown: f32, touches: &mut Touches) -> Result<()> {
        let (mut moved, contacts) = (EntityMap::<()>::default(), Contacts::default());
        if self.groups.is_empty() {
            touches.clear();
            return Ok(());
        }
        for left in (1..=steps).rev() {
            self.note_moving(&mut moved);
            self.steer(left);
            self.rapier.step_with_events(&(), &contacts);
            touches.follow(self, &contacts);
        }
        let awake = self.rapier.islands.active_bodies().map(|body| from_user_data(self.rapier.bodies[body].user_data));
        moved.extend(awake.chain(self.nested.iter().copied()).map(|root| (root, ())));
        moved.retain(|root, ()| self.groups.get(root).is_some_and(|group| group.mover.is_simulated()));
        // A body's pose in the scene depends on that of any body above it.
        for nesting in BTreeSet::from_iter(moved.keys().map(|root| self.groups[root].nesting)) {
            self.write_back(&moved, nesting, shown)?;
        }
        self.changes.skip(self.scene);
        let carried =
            Vec::from_iter(self.nested.iter().copied().filter(|root| !self.groups[root].mover.is_simulated()));
        carried.into_iter().for_each(|root| _ = self.follow_pose(root, self.scene.entity(root).world_matrix()));
        Ok(())
    }

    fn note_moving(&mut self, moved: &mut EntityMap<()>) {
        for body in self.rapier.islands.active_bodies().map(|body| &self.rapier.bodies[body]) {
            let root = from_user_data(body.user_data);
            self.groups.entry(root).and_modify(|group| group.before = body.position().into());
            moved.insert(root, ());
        }
    }

    /// Takes each kinematic group one of the steps that are `left` toward its pose in the scene.
    fn steer(&mut self, left: u32) {
        let mut steered = Vec::from_iter(self.steered.iter().map(|root| &self.groups[root]));
        steered.sort_by_key(|group| group.body.into_raw_parts());
        for group in steered {
            let body = &mut self.rapier.bodies[group.body];
            body.set_next_kinematic_position(
                Rigid::from(body.position()).toward(group.target, 1.0 / left as f32).into(),
            );
        }
        if left == 1 {
            self.steered.clear();
        }
    }

    fn write_back(&mut self, moved: &EntityMap<()>, nesting: usize, shown: f32) -> Result<()> {
        let parents = BTreeSet::from_iter(moved.keys().filter_map(|root| self.groups[root].above.first().copied()));
        let parents = Vec::from_iter(parents);
        let parents = EntityMap::from_iter(
            parents.iter().copied().zip(self.scene.world_matrices(&parents).into_iter().map(inverse_pose)),
        );
        self.scene.update_each(|root, transform: &mut Transform, own: &mut RigidBody| {
            let group =
                self.groups.get_mut(&root).filter(|group| group.nesting == nesting && moved.contains_key(&root));
            let Some(group) = group else { return };
            let body = &self.rapier.bodies[group.body];
            let pose = Rigid::from(body.position());
            let pose = if shown < 1.0 && !body.is_sleeping() { group.before.toward(pose, shown) } else { pose };
            if pose.matrix().is_finite() {
                put(transform, pose, group, group.above.first().map(|parent| parents[parent]));
            }
            let (velocity, spin) = (from_vector(body.linvel()), from_vector(body.angvel()).map(f32::to_degrees));
            if group.mover.is_dynamic() && (velocity + spin).is_finite() {
                (own.velocity, own.spin) = (velocity, spin);
                group.mover = Mover::Body(*own);
            }
        })
    }
}

/// Gives a `Transform` a pose in the world, and leaves its scale exactly as it is.
fn put(transform: &mut Transform, pose: Rigid, group: &Group, parent_from_world: Option<Mat4>) {
    if parent_from_world.is_none() && transform.scale.min_element() > 0.0 {
        transform.position = pose.position;
        return transform.set_quat(pose.rotation);
    }
    let scale = transform.scale;
    transform.set_matrix(parent_from_world.unwrap_or_default() * pose.matrix() * Mat4::from_scale(group.scale));
    transform.scale = scale;
}
