//! Ray casts and impulses.

use crate::groups::{Mover, root_of};
use crate::vectors::{from_vector, vector};
use crate::world::{Worlds, from_user_data};
use mortise_sdk::physics::{IMPULSE, RAYCAST, RayFilter, RigidBody};
use mortise_sdk::prelude::*;
use rapier3d::prelude::{Collider, ColliderHandle, Group, QueryFilter};

/// Gives the first collider that a ray hits. It passes through triggers, and through what it begins in.
#[command(RAYCAST, for_scripts, hidden)]
fn raycast(editor: &mut Editor, origin: Vec3, direction: Vec3, filter: Option<RayFilter>) -> Result<Option<Hit>> {
    let Some(direction) = direction.try_normalize().filter(|_| origin.is_finite()) else {
        bail!("a ray needs an origin and a direction, but has {origin} and {direction}");
    };
    let (scene, filter, mut worlds) = (editor.scene(), filter.unwrap_or_default(), Worlds::current(editor)?);
    let world = &*worlds.of(scene).0;
    let layers = Group::from_iter(filter.layers.iter().filter_map(|name| world.known_layer(name)));
    let is_ignored =
        |entity: EntityRef| [entity].into_iter().chain(entity.ancestors()).any(|it| it.id() == filter.ignore);
    let counts = |_: ColliderHandle, collider: &Collider| {
        (filter.triggers || !collider.is_sensor())
            && (filter.layers.is_empty() || collider.collision_groups().memberships.intersects(layers))
            && (filter.ignore == Entity::NONE || !is_ignored(scene.entity(from_user_data(collider.user_data))))
            && (collider.shape().as_trimesh().is_some()
                || !collider.shape().contains_point(collider.position(), vector(origin)))
    };
    let (ray, reach) =
        (rapier3d::prelude::Ray::new(vector(origin), vector(direction)), filter.distance.unwrap_or(f32::MAX));
    let found = world.rapier.cast_ray_and_get_normal(&ray, reach, true, QueryFilter::new().predicate(&counts));
    Ok(found.map(|(collider, hit)| {
        let (normal, distance) = (from_vector(hit.normal).normalize_or(-direction), hit.time_of_impact);
        Hit { entity: world.entity_of(collider), point: origin + direction * distance, normal, distance }
    }))
}

/// Gives a dynamic body a push. With a point in the world, it also turns the body.
#[command(IMPULSE, for_scripts, hidden)]
fn impulse(editor: &mut Editor, entity: Entity, impulse: Vec3, point: Option<Vec3>) -> Result<()> {
    let (scene, mut worlds) = (editor.scene(), Worlds::current(editor)?);
    let (root, world) = (root_of(scene.entity(entity)), worlds.of(scene).0);
    let Some(group) = world.groups.get(&root.id()).filter(|group| group.mover.is_dynamic()) else {
        // What a ray or an explosion finds may well be fixed, or be switched off.
        let is_physical = root.has::<RigidBody>()
            || root.has::<mortise_sdk::physics::Collider>()
            || Mover::of(root) != Mover::Nothing;
        return if is_physical { Ok(()) } else { Err(failure!("{:?} has no RigidBody", root.name())) };
    };
    let mut body = world.rapier.bodies[group.body].clone();
    body.apply_impulse_at_point(vector(impulse), point.map_or(body.center_of_mass(), vector), true);
    drop(worlds);
    root.update(|own: &mut RigidBody| {
        (own.velocity, own.spin) = (from_vector(body.linvel()), from_vector(body.angvel()).map(f32::to_degrees));
    })
}
