//! A scene's lights, cameras and environment.

use super::Flags;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Camera, CameraTarget, Environment, Light};
use std::cell::OnceCell;
use std::collections::BTreeMap;

/// A light or camera that is switched on, and where it is.
#[derive(Clone, Copy, PartialEq)]
pub struct Placed<T> {
    pub value: T,
    pub position: Vec3,
    pub rotation: Quat,
    pub flags: Flags,
}

#[derive(Default)]
pub struct Fixtures {
    pub lights: BTreeMap<Entity, Placed<Light>>,
    pub cameras: BTreeMap<Entity, Placed<Camera>>,
    /// The target of each camera that has one.
    pub targets: BTreeMap<Entity, AssetRef>,
    environments: BTreeMap<Entity, Environment>,
    /// The cameras and environments in hierarchy order, once that has been needed.
    order: OnceCell<Vec<Entity>>,
}

impl Fixtures {
    pub fn components() -> [&'static str; 3] {
        [Light::name(), Camera::name(), Environment::name()]
    }

    /// The first of some entities in hierarchy order.
    fn first(&self, scene: Scene, among: Vec<Entity>) -> Option<Entity> {
        if among.len() < 2 {
            return among.first().copied();
        }
        let order = self.order.get_or_init(|| {
            let holders = self.cameras.keys().chain(self.environments.keys()).map(|id| scene.entity(*id)).collect();
            scene.in_order(holders).into_iter().map(EntityRef::id).collect()
        });
        order.iter().find(|id| among.contains(id)).copied()
    }

    pub fn primary_camera(&self, scene: Scene) -> Option<Placed<Camera>> {
        let is_primary = |id: &Entity| self.cameras[id].value.primary && !self.targets.contains_key(id);
        self.first(scene, self.cameras.keys().copied().filter(is_primary).collect()).map(|id| self.cameras[&id])
    }

    pub fn environment(&self, scene: Scene) -> Option<&Environment> {
        self.first(scene, self.environments.keys().copied().collect()).map(|id| &self.environments[&id])
    }

    /// Reads an entity again, and gives whether a picture might differ. If the entity `has_moved` in the hierarchy, the
    /// order may have changed.
    pub fn read(&mut self, entity: EntityRef, pose: Mat4, flags: Flags, has_moved: bool) -> bool {
        let id = entity.id();
        let is_ordered = |this: &Self| (this.cameras.contains_key(&id), this.environments.contains_key(&id));
        let was_ordered = is_ordered(self);
        let mut changed = replace(&mut self.lights, id, placed(entity, pose, flags));
        let camera = placed(entity, pose, flags);
        let target = camera.and_then(|_| entity.get::<CameraTarget>()).map(|camera| camera.target);
        changed |= replace(&mut self.targets, id, target.filter(|target| !target.is_empty()));
        // Any other camera is part of the shot that is taken through it.
        changed |= replace(&mut self.cameras, id, camera) && self.targets.contains_key(&id);
        changed |= replace(&mut self.environments, id, switched_on(entity, flags));
        if is_ordered(self) != was_ordered || (has_moved && was_ordered != (false, false)) {
            self.order.take();
            changed |= self.environments.len() > 1;
        }
        changed
    }
}

/// Gives whether the value is another than before.
fn replace<T: PartialEq>(all: &mut BTreeMap<Entity, T>, id: Entity, value: Option<T>) -> bool {
    let changed = all.remove(&id) != value;
    all.extend(value.map(|value| (id, value)));
    changed
}

fn switched_on<T: Component>(entity: EntityRef, flags: Flags) -> Option<T> {
    (!flags.hidden && entity.is_enabled(T::name())).then(|| entity.get()).flatten()
}

fn placed<T: Component>(entity: EntityRef, world_from_local: Mat4, flags: Flags) -> Option<Placed<T>> {
    let value = switched_on(entity, flags).filter(|_| world_from_local.is_finite())?;
    let rotation = entity.world_rotation();
    // Shear or a mirror can take the true -Z axis away from that of the nearest rotation.
    let rotation = Quat::from_rotation_arc(rotation * Vec3::NEG_Z, entity.forward()) * rotation;
    Some(Placed { value, position: world_from_local.w_axis.truncate(), rotation, flags })
}
