//! A *group* is what moves as one: a body or a character with the colliders below it, or else one entity's own colliders.

use crate::shapes::{Solid, character_solid};
use crate::vectors::{Rigid, vector};
use crate::world::{STEP, World, to_user_data};
use mortise_sdk::exact_name;
use mortise_sdk::physics::{BodyKind, Character, Collider, RigidBody};
use mortise_sdk::prelude::*;
use rapier3d::prelude::{
    ActiveCollisionTypes, ActiveEvents, CoefficientCombineRule, ColliderBuilder, LockedAxes, MassProperties,
    RigidBodyActivation, RigidBodyBuilder, RigidBodyHandle, RigidBodyType,
};

/// What moves a group.
#[derive(Clone, PartialEq)]
pub enum Mover {
    Body(RigidBody),
    Character(Character),
    /// It has only colliders. It is fixed until something changes its pose, and kinematic from then on.
    Nothing,
}

impl Mover {
    pub fn of(entity: EntityRef) -> Self {
        let character = enabled::<Character>(entity).map(Self::Character);
        character.or_else(|| enabled(entity).map(Self::Body)).unwrap_or(Self::Nothing)
    }

    pub fn is_dynamic(&self) -> bool {
        matches!(self, Self::Body(RigidBody { kind: BodyKind::Dynamic, .. }))
    }

    /// Whether the simulation gives it its pose.
    pub fn is_simulated(&self) -> bool {
        let drifts =
            |body: &RigidBody| body.kind == BodyKind::Kinematic && (body.velocity, body.spin) != Default::default();
        self.is_dynamic() || matches!(self, Self::Body(body) if drifts(body))
    }

    pub fn is_mobile(&self) -> bool {
        !matches!(self, Self::Nothing | Self::Body(RigidBody { kind: BodyKind::Fixed, .. }))
    }

    /// Whether the two need the same colliders.
    pub fn is_built_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Body(own), Self::Body(other)) => (own.kind, own.mass) == (other.kind, other.mass),
            _ => self == other,
        }
    }
}

fn enabled<T: Component>(entity: EntityRef) -> Option<T> {
    entity.is_enabled(T::name()).then(|| entity.get()).flatten()
}

pub fn enabled_colliders(entity: EntityRef) -> Vec<Collider> {
    let is_enabled = entity
        .component_numbers(Collider::name())
        .into_iter()
        .map(|it| entity.is_enabled(&exact_name(Collider::name(), it)));
    entity
        .all::<Collider>()
        .into_iter()
        .zip(is_enabled)
        .filter_map(|(collider, is_enabled)| is_enabled.then_some(collider))
        .collect()
}

/// The root of the group that an entity's colliders belong to.
pub fn root_of(entity: EntityRef) -> EntityRef {
    let moves = |it: &EntityRef| it.is_enabled(RigidBody::name()) || it.is_enabled(Character::name());
    [entity].into_iter().chain(entity.ancestors()).find(moves).unwrap_or(entity)
}

pub struct Group {
    pub body: RigidBodyHandle,
    pub mover: Mover,
    /// The root's scale in the world.
    pub scale: Vec3,
    /// The root's ancestors, from its parent upward.
    pub above: Vec<Entity>,
    /// How many bodies and characters it is inside.
    pub nesting: usize,
    /// Its pose before the latest step.
    pub before: Rigid,
    /// For one that follows its `Transform`, where that is.
    pub target: Rigid,
    /// For one that is simulated, its pose in the scene. Between two steps, that lags behind the body's.
    pub shown: Rigid,
    /// Above this speed, a step could take it through something that moves.
    pub safe_speed: f32,
    /// The rotation that was last written to the scene, and its angles there.
    pub written: Option<(Quat, Vec3)>,
}

impl World {
    pub fn remove_group(&mut self, root: Entity) {
        if let Some(group) = self.groups.swap_remove(&root) {
            self.rapier.remove_body(group.body);
            for above in group.above {
                self.dependents.entry(above).and_modify(|roots| _ = roots.remove(&root));
            }
        }
        self.steered.remove(&root);
        self.touched.remove(&root);
        self.nested.remove(&root);
    }

    /// Makes an entity's group anew, or removes it if the entity is no longer the root of one.
    pub fn build_group(&mut self, root: EntityRef) {
        let is_root = root.exists() && root.is_active_in_scene() && root_of(root) == root;
        let mover = if is_root { Mover::of(root) } else { Mover::Nothing };
        let members = if is_root { self.members(root, &mover) } else { Vec::new() };
        let matrix = if is_root { root.world_matrix() } else { Mat4::NAN };
        let old = self.groups.get(&root.id()).filter(|old| old.mover.is_simulated());
        let old = old.map(|old| (old.shown, old.before, Rigid::from(self.rapier.bodies[old.body].position())));
        self.remove_group(root.id());
        if (mover == Mover::Nothing && members.is_empty()) || !matrix.is_finite() {
            return;
        }
        let (pose, scale) = pose_of(&mover, matrix);
        let mut colliders = Vec::new();
        if let Mover::Character(character) = &mover {
            let layers = self.interaction(&character.layer, &character.ignores);
            colliders.push(builder(root, character_solid(character, scale)).collision_groups(layers).friction(0.0));
        }
        for (entity, collider) in members {
            let fit = self.shapes.fit(entity, &collider, mover.is_dynamic() || collider.trigger);
            let matrix = pose.matrix().inverse() * entity.world_matrix();
            let layers = self.interaction(&collider.layer, &collider.ignores);
            fit.followed.iter().for_each(|link| _ = self.dependents.entry(*link).or_default().insert(root.id()));
            colliders.extend(
                matrix
                    .is_finite()
                    .then(|| described(entity, &collider, self.shapes.solid(&fit, matrix)).collision_groups(layers)),
            );
        }
        // A body that is only built again keeps its lead over the scene.
        let old = old.filter(|(shown, ..)| mover.is_simulated() && shown.position.abs_diff_eq(pose.position, 1e-4));
        let (before, now) =
            old.map_or((pose, pose), |(shown, before, now)| (before.shifted(shown, pose), now.shifted(shown, pose)));
        let thickness = |collider: &ColliderBuilder| collider.shape.compute_local_aabb().extents().min_element();
        let safe_speed = colliders.iter().map(thickness).fold(f32::INFINITY, f32::min) / 2.0 / STEP as f32;
        let body = self
            .rapier
            .insert_body(weighted(&mover, &mut colliders).pose(now.into()).user_data(to_user_data(root.id())));
        colliders.into_iter().for_each(|collider| _ = self.rapier.insert_collider(collider, Some(body)));
        self.rapier.bodies[body].recompute_mass_properties_from_colliders(&self.rapier.colliders);

        let above = Vec::from_iter(root.ancestors());
        for entity in above.iter().chain([&root]) {
            self.dependents.entry(entity.id()).or_default().insert(root.id());
        }
        let nesting = above.iter().filter(|it| it.has::<RigidBody>() || it.has::<Character>()).count();
        self.nested.extend((nesting > 0).then_some(root.id()));
        let above = above.into_iter().map(EntityRef::id).collect();
        self.groups.insert(
            root.id(),
            Group { body, mover, scale, above, nesting, before, target: pose, shown: pose, safe_speed, written: None },
        );
        self.apply_mover(root.id());
        self.publish(root.id());
    }

    /// The colliders of a group. From now on the group hears of changes to them, and to the entities above them.
    fn members(&mut self, root: EntityRef, mover: &Mover) -> Vec<(EntityRef, Collider)> {
        let (mut members, mut waiting) = (Vec::new(), vec![root]);
        while let Some(entity) = waiting.pop() {
            let own = enabled_colliders(entity);
            for link in
                [entity].into_iter().chain(entity.ancestors()).take_while(|link| !own.is_empty() && *link != root)
            {
                self.dependents.entry(link.id()).or_default().insert(root.id());
            }
            members.extend(own.into_iter().map(|collider| (entity, collider)));
            if *mover != Mover::Nothing {
                waiting.extend(
                    entity.children().into_iter().filter(|it| it.is_active() && Mover::of(*it) == Mover::Nothing),
                );
            }
        }
        members
    }

    /// Gives Rapier's body all of a `RigidBody` that needs no new colliders.
    pub fn apply_mover(&mut self, root: Entity) {
        let Some(Group { body, mover: mover @ Mover::Body(own), safe_speed, .. }) = self.groups.get(&root) else {
            return;
        };
        self.touched.insert(root);
        let body = &mut self.rapier.bodies[*body];
        let kind = match own.kind {
            BodyKind::Dynamic => RigidBodyType::Dynamic,
            BodyKind::Kinematic if mover.is_simulated() => RigidBodyType::KinematicVelocityBased,
            BodyKind::Kinematic => RigidBodyType::KinematicPositionBased,
            _ => RigidBodyType::Fixed,
        };
        let (free_moves, free_turns) = if own.planar { (vec3(1.0, 1.0, 0.0), Vec3::Z) } else { (Vec3::ONE, Vec3::ONE) };
        body.set_body_type(kind, true);
        body.set_locked_axes(locked_axes(own), true);
        body.set_gravity_scale(own.gravity, true);
        set_fast(body, own.velocity.length() > *safe_speed);
        // What has no weight rests on nothing, so it must go on however slowly it moves.
        let drifts = own.gravity == 0.0 || !mover.is_dynamic();
        body.activation_mut().normalized_linear_threshold =
            if drifts { 1e-4 } else { RigidBodyActivation::default_normalized_linear_threshold() };
        body.set_linear_damping(own.drag.max(0.0));
        // Without a little of this, a ball would roll for ever.
        body.set_angular_damping(own.drag.max(0.0) + 0.05);
        body.set_linvel(vector(own.velocity * free_moves), true);
        body.set_angvel(vector((own.spin * free_turns).map(f32::to_radians)), true);
    }
}

pub fn locked_axes(body: &RigidBody) -> LockedAxes {
    let planar = LockedAxes::TRANSLATION_LOCKED_Z | LockedAxes::ROTATION_LOCKED_X | LockedAxes::ROTATION_LOCKED_Y;
    let locks = [(body.planar, planar), (body.upright, LockedAxes::ROTATION_LOCKED)];
    locks.into_iter().filter_map(|(is_on, axes)| is_on.then_some(axes)).collect()
}

/// A group's pose and scale. A character's body only turns around Y.
pub fn pose_of(mover: &Mover, world_from_local: Mat4) -> (Rigid, Vec3) {
    let (pose, scale) = Rigid::split(world_from_local);
    let Mover::Character(_) = mover else { return (pose, scale) };
    let right = pose.rotation * Vec3::X;
    (Rigid { rotation: Quat::from_rotation_y((-right.z).atan2(right.x)), ..pose }, scale)
}

fn builder(entity: EntityRef, Solid { shape, place }: Solid) -> ColliderBuilder {
    let collider = ColliderBuilder::new(shape).position(place.into()).user_data(to_user_data(entity.id()));
    collider.active_events(ActiveEvents::COLLISION_EVENTS)
}

pub fn described(entity: EntityRef, own: &Collider, solid: Solid) -> ColliderBuilder {
    let pairs =
        if own.trigger { ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED } else { Default::default() };
    let collider =
        builder(entity, solid).sensor(own.trigger).active_collision_types(pairs).friction(own.friction.max(0.0));
    // A ball that bounces does so on any floor.
    collider.restitution(own.bounce.clamp(0.0, 1.0)).restitution_combine_rule(CoefficientCombineRule::Max)
}

/// Spreads a body's mass evenly over its solid colliders.
fn weighted(mover: &Mover, colliders: &mut [ColliderBuilder]) -> RigidBodyBuilder {
    let Mover::Body(RigidBody { mass, .. }) = mover else {
        return if mover.is_mobile() {
            RigidBodyBuilder::kinematic_position_based()
        } else {
            RigidBodyBuilder::fixed()
        };
    };
    let is_weighed = |collider: &ColliderBuilder| !collider.is_sensor && mover.is_dynamic();
    let volume: f32 = colliders.iter().filter(|it| is_weighed(it)).map(|it| it.shape.mass_properties(1.0).mass()).sum();
    let mass = mass.max(1e-3);
    for collider in colliders {
        *collider = collider.clone().density(if is_weighed(collider) && volume > 0.0 { mass / volume } else { 0.0 });
    }
    let point = MassProperties::new(Default::default(), mass, vector(Vec3::splat(mass / 6.0)));
    if volume > 0.0 {
        RigidBodyBuilder::dynamic()
    } else {
        RigidBodyBuilder::dynamic().additional_mass_properties(point)
    }
}

/// Keeps a fast body from passing through things. Rapier sweeps it against all but other fast bodies, so it must also look
/// ahead for contacts.
pub fn set_fast(body: &mut rapier3d::prelude::RigidBody, is_fast: bool) {
    const LONGEST_LOOK: f32 = 50.0;
    body.enable_ccd(is_fast);
    body.set_soft_ccd_prediction(if is_fast { LONGEST_LOOK } else { 0.0 });
}
