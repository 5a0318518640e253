//! The entities that a drag acts on. Each kind of change writes only its own part of a `Transform`,
//! so typed angles and the signs of a scale come through the others untouched.

use crate::anchor::Anchor;
use crate::drag::Change;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::inverse_pose;

struct Target {
    entity: EntityRef,
    start: Transform,
    /// As last written, from which the next angles count on.
    latest: Transform,
    world_from_parent: Mat4,
    parent_from_world: Mat4,
}

pub struct Targets {
    scene: Scene,
    all: Vec<Target>,
    /// How far the latest change has moved them.
    moved: Vec3,
}

impl Targets {
    /// The selected entities that no selected ancestor carries along, or new copies of them.
    pub fn take(scene: Scene, duplicate: bool) -> Result<Self> {
        let mut ids: Vec<Entity> = scene.selected_roots().into_iter().map(EntityRef::id).collect();
        if duplicate {
            ids = scene.duplicate(&ids)?;
            scene.select(&ids)?;
        }
        let parents: Vec<Entity> =
            ids.iter().map(|id| scene.entity(*id).parent().map_or(Entity::NONE, EntityRef::id)).collect();
        let all = ids.into_iter().zip(scene.world_matrices(&parents)).filter_map(|(id, world_from_parent)| {
            let (entity, parent_from_world) = (scene.entity(id), inverse_pose(world_from_parent));
            entity.get().map(|start| Target { entity, start, latest: start, world_from_parent, parent_from_world })
        });
        Ok(Self { scene, all: all.collect(), moved: Vec3::ZERO })
    }

    pub fn ids(&self) -> Vec<Entity> {
        self.all.iter().map(|target| target.entity.id()).collect()
    }

    /// The box around their meshes, where it was when the drag began.
    pub fn bounds(&self) -> Option<Bounds> {
        self.scene.bounds_of(&self.ids()).map(|now| now.moved(-self.moved))
    }

    /// Turns the poses that the drag began with, so that it goes on with them turned.
    pub fn turn_start(&mut self, turn: Change, pivot: Anchor) -> Result<()> {
        self.all.iter_mut().for_each(|target| target.start = target.changed(turn, pivot, true));
        self.apply(Change::Move(self.moved), pivot, false)
    }

    /// With `together` they turn and spread around the anchor; otherwise each stays on its pivot.
    pub fn apply(&mut self, change: Change, anchor: Anchor, together: bool) -> Result<()> {
        if let Change::Move(offset) = change {
            self.moved = offset;
        }
        self.all.iter_mut().try_for_each(|target| {
            target.latest = target.changed(change, anchor, together);
            target.entity.set(&target.latest)
        })
    }
}

impl Target {
    fn changed(&self, change: Change, anchor: Anchor, together: bool) -> Transform {
        let mut pose = self.start;
        let arm =
            if together { self.world_from_parent.transform_point3(pose.position) - anchor.origin } else { Vec3::ZERO };
        let offset = match change {
            Change::Move(offset) => offset,
            Change::Turn(_, 0.0) => Vec3::ZERO,
            Change::Turn(axis, angle) => {
                let turn = Quat::from_axis_angle(axis, (angle % 360.0).to_radians());
                pose.rotation = self.turned(turn);
                turn * arm - arm
            }
            Change::Stretch(factors) => {
                pose.scale = self.stretched(factors, anchor);
                (0..3).map(|axis| arm.project_onto_normalized(anchor.axes[axis]) * (factors[axis] - 1.0)).sum()
            }
        };
        pose.position += self.parent_from_world.transform_vector3(offset);
        pose
    }

    fn turned(&self, turn: Quat) -> Vec3 {
        let mut pose = Transform { scale: Vec3::ONE, ..self.latest };
        let unscaled = Transform { scale: Vec3::ONE, ..self.start }.matrix();
        // The inverse's inverse is the parent's matrix with any flattened axis made whole.
        pose.set_matrix(self.parent_from_world * Mat4::from_quat(turn) * self.parent_from_world.inverse() * unscaled);
        pose.rotation
    }

    fn stretched(&self, factors: Vec3, anchor: Anchor) -> Vec3 {
        Vec3::from_array([0, 1, 2].map(|axis| {
            // Each of its own axes takes the factor of the gizmo's axis that it lies closest to.
            let own = self.world_from_parent.transform_vector3(self.start.quat() * Vec3::AXES[axis]);
            let closeness = Vec3::from_array(anchor.axes.map(|side| side.dot(own).abs()));
            let factor = factors[if own == Vec3::ZERO { axis } else { closeness.max_position() }];
            // No factor would bring a flattened axis back.
            if self.start.scale[axis] == 0.0 { (factor - 1.0).max(0.0) } else { self.start.scale[axis] * factor }
        }))
    }
}
