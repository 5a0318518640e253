//! Advances the playing world in steps of one length, and writes what has moved back to the scene.

use crate::groups::{Group, Mover, set_fast};
use crate::touches::{Contacts, Touches};
use crate::vectors::{Rigid, from_vector};
use crate::world::{STEP, World, Worlds, from_user_data};
use mortise_sdk::physics::RigidBody;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::inverse_pose;
use mortise_sdk::{EntityMap, EntitySet};
use rapier3d::prelude::RigidBodyHandle;
use std::collections::BTreeMap;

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

/// The bodies that have been awake in an update, by their places in Rapier's list.
#[derive(Default)]
struct Moved(Vec<bool>);

impl Moved {
    fn add(&mut self, bodies: impl Iterator<Item = RigidBodyHandle>) {
        for index in bodies.map(|body| body.into_raw_parts().0 as usize) {
            self.0.resize(self.0.len().max(index + 1), false);
            self.0[index] = true;
        }
    }

    /// Whether the simulation has moved this group.
    fn has(&self, group: &Group) -> bool {
        self.0.get(group.body.into_raw_parts().0 as usize) == Some(&true) && group.mover.is_simulated()
    }
}

impl World {
    fn advance(&mut self, steps: u32, shown: f32, touches: &mut Touches) -> Result<()> {
        let (mut moved, contacts) = (Moved::default(), Contacts::default());
        if self.groups.is_empty() {
            touches.clear();
            return Ok(());
        }
        for left in (1..=steps).rev() {
            moved.add(self.rapier.islands.active_bodies());
            if left == 1 && shown < 1.0 {
                self.note_poses();
            }
            self.touched.clear();
            self.steer(left);
            self.rapier.step_with_events(&(), &contacts);
            touches.follow(self, &contacts);
        }
        moved.add(self.rapier.islands.active_bodies().chain(self.nested.iter().map(|root| self.groups[root].body)));
        // A body's pose in the scene depends on that of any body above it.
        let mut parents_by_nesting = BTreeMap::<usize, EntitySet>::new();
        for group in self.groups.values().filter(|group| moved.has(group)) {
            parents_by_nesting.entry(group.nesting).or_default().extend(group.above.first());
        }
        for (nesting, parents) in parents_by_nesting {
            self.write_back(&moved, nesting, Vec::from_iter(parents), shown)?;
        }
        self.changes.skip(self.scene);
        let carried =
            Vec::from_iter(self.nested.iter().copied().filter(|root| !self.groups[root].mover.is_simulated()));
        carried.into_iter().for_each(|root| _ = self.follow_pose(root, self.scene.entity(root).world_matrix(), false));
        Ok(())
    }

    /// Keeps the poses from which the scene's are interpolated.
    fn note_poses(&mut self) {
        let touched = Vec::from_iter(self.touched.iter().map(|root| self.groups[root].body));
        for body in self.rapier.islands.active_bodies().chain(touched).map(|body| &self.rapier.bodies[body]) {
            self.groups.entry(from_user_data(body.user_data)).and_modify(|group| group.before = body.position().into());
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

    fn write_back(&mut self, moved: &Moved, nesting: usize, parents: Vec<Entity>, shown: f32) -> Result<()> {
        let parents = EntityMap::from_iter(
            parents.iter().copied().zip(self.scene.world_matrices(&parents).into_iter().map(inverse_pose)),
        );
        let mut next = 0;
        self.scene.update_each(|root, transform: &mut Transform, own: &mut RigidBody| {
            let is_next = self.groups.get_index(next).is_some_and(|(own, _)| *own == root);
            let Some(index) = is_next.then_some(next).or_else(|| self.groups.get_index_of(&root)) else { return };
            next = index + 1;
            let group = Some(&mut self.groups[index]).filter(|group| group.nesting == nesting && moved.has(group));
            let Some(group) = group else { return };
            let body = &self.rapier.bodies[group.body];
            let pose = Rigid::from(body.position());
            let pose = if shown < 1.0 && !body.is_sleeping() { group.before.toward(pose, shown) } else { pose };
            if pose.matrix().is_finite() {
                let parent_from_world = group.above.first().map(|parent| parents[parent]);
                put(transform, pose, group, parent_from_world);
                group.shown = pose;
            }
            let (velocity, spin) = (from_vector(body.linvel()), from_vector(body.angvel()).map(f32::to_degrees));
            if group.mover.is_dynamic() && (velocity + spin).is_finite() {
                (own.velocity, own.spin) = (velocity, spin);
                group.mover = Mover::Body(*own);
                let is_fast = velocity.length_squared() > group.safe_speed.powi(2);
                if is_fast != body.is_ccd_enabled() {
                    set_fast(&mut self.rapier.bodies[group.body], is_fast);
                }
            }
        })
    }
}

/// Gives a `Transform` a pose in the world, and leaves its scale exactly as it is.
fn put(transform: &mut Transform, pose: Rigid, group: &mut Group, parent_from_world: Option<Mat4>) {
    if parent_from_world.is_none() && transform.scale.min_element() > 0.0 {
        transform.position = pose.position;
        // Finding the angles takes longer than all the rest.
        if group.written != Some((pose.rotation, transform.rotation)) {
            transform.set_quat(pose.rotation);
            group.written = Some((pose.rotation, transform.rotation));
        }
        return;
    }
    let scale = transform.scale;
    transform.set_matrix(parent_from_world.unwrap_or_default() * pose.matrix() * Mat4::from_scale(group.scale));
    transform.scale = scale;
}
