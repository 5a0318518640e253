//! Follows the scene's change log, so that the world costs nothing for what has not changed.

use crate::groups::{Mover, pose_of, root_of};
use crate::vectors::Rigid;
use crate::world::World;
use mortise_sdk::physics::{Character, Collider, RigidBody};
use mortise_sdk::prelude::*;
use mortise_sdk::type_name;
use rapier3d::prelude::RigidBodyType;
use std::collections::BTreeSet;

/// The roots of the groups that need each kind of work.
#[derive(Default)]
struct Work {
    rebuilt: BTreeSet<Entity>,
    moved: BTreeSet<Entity>,
    retuned: BTreeSet<Entity>,
}

fn is_own(component: &str) -> bool {
    [RigidBody::name(), Collider::name(), Character::name()].contains(&type_name(component))
}

fn is_mesh(component: &str) -> bool {
    [MeshRenderer::name(), GeneratedMesh::name()].contains(&component)
}

/// The entities that have any of this plugin's components.
fn holders(scene: Scene) -> BTreeSet<Entity> {
    [RigidBody::name(), Collider::name(), Character::name()].into_iter().flat_map(|name| scene.ids_with(name)).collect()
}

impl World {
    pub fn sync(&mut self, scene: Scene) {
        // With nothing to simulate, the log is not even read.
        let events = if self.groups.is_empty() || scene != self.scene {
            vec![Event::Reset]
        } else {
            self.changes.read_with(scene, |name| name == Transform::name() || is_own(name) || is_mesh(name))
        };
        let mut work = Work::default();
        if events.contains(&Event::Reset) {
            work.rebuilt = holders(scene);
            if scene != self.scene || !self.groups.is_empty() {
                *self = Self { serial: self.serial + 1, ..Self::default() };
            }
            self.scene = scene;
            self.changes.skip(scene);
        } else {
            events.iter().for_each(|event| self.note(event, &mut work));
        }
        for root in &(&work.retuned - &work.rebuilt) {
            let (mover, Some(group)) = (Mover::of(scene.entity(*root)), self.groups.get_mut(root)) else { continue };
            if !mover.is_built_like(&group.mover) {
                // It may have been switched off, which gives its colliders to other groups.
                self.note_subtree(scene.entity(*root), &mut work);
            } else {
                group.mover = mover;
                self.apply_mover(*root);
            }
        }
        let moved = Vec::from_iter(work.moved.difference(&work.rebuilt).copied());
        if !moved.is_empty() {
            for (root, matrix) in moved.iter().zip(scene.world_matrices(&moved)) {
                work.rebuilt.extend((!self.follow_pose(*root, matrix, work.retuned.contains(root))).then_some(root));
            }
        }
        // The ids of spawned entities differ from run to run, and the order of bodies changes how they collide.
        let (present, gone): (Vec<_>, Vec<_>) =
            scene.entities(work.rebuilt.into_iter().collect()).into_iter().partition(|it| it.exists());
        let mut gone = Vec::from_iter(
            gone.iter().filter_map(|it| Some((self.groups.get(&it.id())?.body.into_raw_parts(), it.id()))),
        );
        gone.sort();
        gone.into_iter().for_each(|(_, root)| self.remove_group(root));
        let is_mostly_new = present.len() > 64 + self.groups.len();
        scene.in_order(present).into_iter().for_each(|root| self.build_group(root));
        if is_mostly_new {
            // Each body has a small list of its colliders, which every step reads. Building has scattered those over the
            // heap, and a copy has them side by side.
            self.rapier.bodies = self.rapier.bodies.clone();
        }
    }

    fn note(&mut self, event: &Event, work: &mut Work) {
        let Some(id) = event.entity().filter(|_| !event.is_selection()) else { return };
        let entity = self.scene.entity(id);
        match *event {
            Event::ComponentChanged(_, name) if name == Transform::name() => {
                for root in self.dependents.get(&id).into_iter().flatten() {
                    let is_inside = *root != id && entity.ancestors().any(|above| above.id() == *root);
                    if is_inside {
                        work.rebuilt.insert(*root)
                    } else {
                        work.moved.insert(*root)
                    };
                }
            }
            Event::ComponentChanged(_, name) if type_name(name) != Collider::name() && is_own(name) => {
                if self.groups.get(&id).is_some_and(|group| group.mover != Mover::Nothing) {
                    work.retuned.insert(id);
                } else {
                    self.note_subtree(entity, work);
                }
            }
            Event::EntityDeleted(_) => {
                self.shapes.forget(id);
                work.rebuilt.extend(self.dependents.remove(&id).into_iter().flatten());
            }
            Event::EntityMoved(_) | Event::EntityActiveChanged(_) => self.note_subtree(entity, work),
            _ => match event.component() {
                Some((_, name)) if is_own(name) => self.note_subtree(entity, work),
                // A new colour is the usual change, and it must not disturb a body.
                Some((_, name)) if name == MeshRenderer::name() && self.shapes.has_fitted(entity) => {}
                Some((_, name)) if is_mesh(name) => {
                    let fitted = [entity].into_iter().chain(entity.ancestors()).find(|it| it.has::<Collider>());
                    work.rebuilt.extend(fitted.map(|it| root_of(it).id()));
                }
                _ => {}
            },
        }
    }

    /// Has every group built again that an entity and its descendants were in, or are in now.
    fn note_subtree(&self, top: EntityRef, work: &mut Work) {
        work.rebuilt.extend(self.dependents.get(&top.id()).into_iter().flatten());
        // A collider with no mesh of its own fits those below it, and these may be new there.
        let above = top.ancestors().find(|it| it.has::<Collider>()).filter(|it| !it.has::<MeshRenderer>());
        let is_apart = top.has::<RigidBody>() || top.has::<Character>();
        work.rebuilt.extend(above.filter(|_| !is_apart).map(|it| root_of(it).id()));
        let has_own = |it: &EntityRef| it.has::<Collider>() || it.has::<RigidBody>() || it.has::<Character>();
        work.rebuilt.extend(top.descendants().into_iter().chain([top]).filter(has_own).map(|it| root_of(it).id()));
    }

    /// Takes a group to the pose that the scene gives it. Returns false if it must be built again instead.
    pub fn follow_pose(&mut self, root: Entity, world_from_local: Mat4, has_new_velocity: bool) -> bool {
        let Some(group) = self.groups.get_mut(&root) else { return true };
        let ((pose, scale), body) = (pose_of(&group.mover, world_from_local), &mut self.rapier.bodies[group.body]);
        if !world_from_local.is_finite() || !scale.abs_diff_eq(group.scale, 1e-4 * scale.abs().max_element()) {
            return false;
        }
        /// Something that is moved farther than this at once jumps there, and pushes nothing on the way.
        const FARTHEST_PUSH: f32 = 2.0;
        let jumps = self.scene.original().is_none() || pose.position.distance(group.target.position) > FARTHEST_PUSH;
        if group.mover == Mover::Nothing && !pose.is_near(group.target) {
            body.set_body_type(RigidBodyType::KinematicPositionBased, true);
        }
        let (shown, distance) = (group.shown, pose.position.distance(group.shown.position));
        (group.target, group.shown) = (pose, pose);
        // A script that turns or nudges a body must not take it back to the pose that the scene showed. One that also gives
        // it a velocity, or moves it far, is putting it in a new place.
        let is_placed = distance > FARTHEST_PUSH || (has_new_velocity && distance > 1e-4);
        if body.body_type() == RigidBodyType::KinematicPositionBased
            && !jumps
            && !matches!(group.mover, Mover::Character(_))
        {
            self.steered.insert(root);
        } else if group.mover.is_simulated() && !is_placed && self.scene.original().is_some() {
            group.before = group.before.shifted(shown, pose);
            self.touched.insert(root);
            body.set_position(Rigid::from(body.position()).shifted(shown, pose).into(), true);
            self.publish(root);
        } else {
            group.before = pose;
            body.set_position(pose.into(), true);
            self.publish(root);
        }
        true
    }
}
