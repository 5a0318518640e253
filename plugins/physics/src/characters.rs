//! Moves a character, lets platforms carry it, and has it push what it walks into.

use crate::groups::{Group, Mover};
use crate::shapes::character_solid;
use crate::vectors::{from_vector, vector};
use crate::walking::{Contact, Walker};
use crate::world::{World, Worlds};
use mortise_sdk::physics::{Character, MOVE, Movement};
use mortise_sdk::prelude::*;
use rapier3d::prelude::{ColliderHandle, QueryFilter};

impl World {
    /// Gives what became of the move, and the colliders that the character is up against.
    fn walk(&mut self, root: Entity, offset: Vec3, seconds: f32) -> Option<(Movement, Vec<ColliderHandle>)> {
        let Group { body, mover: Mover::Character(character), scale, target, .. } = self.groups.get(&root)? else {
            return None;
        };
        let (solid, rapier, mass) = (character_solid(character, *scale), &self.rapier, character.mass);
        let layers = rapier.colliders[*rapier.bodies[*body].colliders().first()?].collision_groups();
        let (filter, capsule) =
            (QueryFilter::new().exclude_sensors().exclude_rigid_body(*body).groups(layers), solid.shape.as_capsule()?);
        let walker = Walker {
            queries: rapier.query_pipeline_with_filter(filter),
            radius: capsule.radius,
            half_length: capsule.half_height(),
            step: character.step.max(0.0),
            ground_normal: character.slope.clamp(0.0, 89.0).to_radians().cos() - 1e-4,
        };
        let start = target.matrix().transform_point3(solid.place.position);
        let carry = |ground: Contact| {
            let platform = &rapier.bodies[rapier.colliders[ground.lift.and(Some(ground.collider))?].parent()?];
            platform.is_kinematic().then(|| from_vector(platform.velocity_at_point(vector(ground.point))).with_y(0.0))
        };
        let carried = walker.contacts(start).into_iter().find_map(carry).unwrap_or_default() * seconds;
        let movement = walker.walk(start, offset + carried);
        let contacts = walker.contacts(start + movement.moved);
        contacts
            .iter()
            .filter(|it| it.lift.is_none() && mass > 0.0)
            .for_each(|it| self.push(it, offset / seconds, mass));
        Some((movement, contacts.iter().map(|it| it.collider).collect()))
    }

    /// Gives a dynamic body what it would get from a blunt collision with a character of this velocity and mass.
    fn push(&mut self, contact: &Contact, velocity: Vec3, mass: f32) {
        let Some(body) = self.rapier.colliders[contact.collider].parent() else { return };
        let (body, away) = (&mut self.rapier.bodies[body], -contact.normal.with_y(0.0).normalize_or_zero());
        let closing = (velocity - from_vector(body.linvel())).dot(away);
        if body.is_dynamic() && velocity.dot(away) > 0.0 && closing > 0.0 {
            body.apply_impulse(vector(away * closing * mass * body.mass() / (mass + body.mass())), true);
        }
    }
}

/// Moves a character by so many metres, as far as it can go. It slides along walls and climbs steps.
#[command(MOVE, for_scripts, hidden)]
fn move_character(editor: &mut Editor, character: Entity, offset: Vec3) -> Result<Movement> {
    let (entity, mut worlds) = (editor.scene().entity(character), Worlds::current(editor)?);
    if !entity.has::<Character>() {
        bail!("{:?} has no Character", entity.name());
    } else if !offset.is_finite() {
        bail!("a move needs finite numbers, but has {offset}");
    }
    let seconds =
        editor.frame().ok().map(|frame| frame.delta as f32).filter(|delta| *delta > 0.0).unwrap_or(1.0 / 60.0);
    let (world, touches) = worlds.of(entity.scene());
    let Some((movement, met)) = world.walk(character, offset, seconds) else { return Ok(Movement::default()) };
    if entity.scene().original().is_some() {
        let own = world.rapier.bodies[world.groups[&character].body].colliders()[0];
        touches.note_bumps(character, met.into_iter().filter_map(|other| world.pair(own, other)).collect());
    }
    drop(worlds);
    entity.set_world_position(entity.world_position() + movement.moved).map(|()| movement)
}
