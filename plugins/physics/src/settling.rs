//! Lets the selected props fall and come to rest, in the scene that is being edited.

use crate::groups::{described, enabled_colliders, locked_axes};
use crate::shapes::Shapes;
use crate::vectors::{Rigid, vector};
use mortise_sdk::Packed;
use mortise_sdk::physics::{Collider, RigidBody};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::MESHES_IN;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, SharedShape};

/// What still moves after this many steps of a sixtieth of a second stays where it is then.
const MOST_STEPS: u32 = 1200;
const MOST_PROPS: usize = 2000;
/// How far to the side a prop can meet something, in metres.
const REACH: f32 = 15.0;

/// The solid colliders of an entity, or else one that fits its meshes. They are in the space of `holder`.
fn colliders(shapes: &mut Shapes, entity: EntityRef, holder: Rigid, filled: bool) -> Vec<ColliderBuilder> {
    let own = if entity.has::<Collider>() { enabled_colliders(entity) } else { vec![Collider::default()] };
    fitted(shapes, entity, own, holder, filled)
}

fn fitted(
    shapes: &mut Shapes,
    entity: EntityRef,
    own: Vec<Collider>,
    holder: Rigid,
    filled: bool,
) -> Vec<ColliderBuilder> {
    let matrix = holder.matrix().inverse() * entity.world_matrix();
    let build = |collider: Collider| {
        let fit = shapes.fit(entity, &collider, filled);
        described(entity, &Collider { bounce: 0.0, ..collider }, shapes.solid(&fit, matrix))
    };
    own.into_iter().filter(|collider| !collider.trigger && matrix.is_finite()).map(build).collect()
}

/// Adds all that the props could land on, and a floor below that.
fn add_scenery(world: &mut PhysicsWorld, shapes: &mut Shapes, scene: Scene, props: &[EntityRef]) -> Result<()> {
    let ids = Vec::from_iter(props.iter().map(|prop| prop.id()));
    let origins = Bounds::around(props.iter().map(|prop| prop.world_position())).unwrap_or_default();
    let around = scene.bounds_of(&ids).unwrap_or(origins).union(origins);
    let area = Bounds { min: (around.min - REACH).with_y(-1e6), max: around.max + REACH };
    let meshes = scene.entities(MESHES_IN.call_if_provided((scene, area, Packed(ids)))?.unwrap_or_default().0);
    let is_in_prop = |entity: &EntityRef| [*entity].into_iter().chain(entity.ancestors()).any(|it| props.contains(&it));
    let mut scenery = scene.with::<Collider>();
    scenery.retain(|it| it.is_active_in_scene() && !is_in_prop(it));
    scenery.extend(meshes.into_iter().filter(|mesh| !mesh.has::<Collider>() && !mesh.whole().has::<Collider>()));
    let mut floor = around.min.y.min(0.0);
    for collider in scene.in_order(scenery).into_iter().flat_map(|it| colliders(shapes, it, Rigid::default(), false)) {
        let (collider, is_near) = (collider.build(), |own: Bounds| own.touches(area));
        let [min, max] = [collider.compute_aabb().mins, collider.compute_aabb().maxs].map(crate::vectors::from_vector);
        if is_near(Bounds { min, max }) {
            floor = floor.min(max.y.min(min.y + 0.1));
            world.insert_collider(collider, None);
        }
    }
    let ground = ColliderBuilder::new(SharedShape::halfspace(vector(Vec3::Y))).translation(vector(Vec3::Y * floor));
    world.insert_collider(ground, None);
    Ok(())
}

/// Lets the selected entities fall onto the scene and onto each other, until they are at rest.
#[command("physics.settle", title = "Let Fall and Settle", icon = icons::WEIGHT, menu = "Edit/Arrange", order = 641, shortcut = "Shift+End", panel = "Scene")]
fn settle(editor: &mut Editor) -> Result<()> {
    let scene = editor.scene();
    let props =
        Vec::from_iter(scene.in_order(scene.selected_roots()).into_iter().filter(|prop| prop.has::<Transform>()));
    if props.is_empty() || props.len() > MOST_PROPS {
        bail!("select from 1 to {MOST_PROPS} props, but {} are selected", props.len());
    }
    let (mut world, mut shapes, mut bodies) = (PhysicsWorld::new(), Shapes::default(), Vec::new());
    shapes.loose.extend(props.iter().map(|prop| prop.id()));
    add_scenery(&mut world, &mut shapes, scene, &props)?;
    for prop in &props {
        let (pose, own) = (Rigid::split(prop.world_matrix()).0, prop.get::<RigidBody>().unwrap_or_default());
        // The damping keeps round things from rolling out of the level.
        let builder = RigidBodyBuilder::dynamic().pose(pose.into()).angular_damping(2.0).ccd_enabled(true);
        let body = world.insert_body(builder.locked_axes(locked_axes(&own)));
        let mut parts = Vec::from_iter(prop.descendants().into_iter().filter(|part| part.has::<Collider>()));
        parts.extend((parts.is_empty() || prop.has::<Collider>()).then_some(prop));
        let mut own = Vec::from_iter(parts.into_iter().flat_map(|part| colliders(&mut shapes, part, pose, true)));
        if own.is_empty() {
            // It has only triggers, as a coin does.
            own = fitted(&mut shapes, *prop, vec![Collider::default()], pose, true);
        }
        for collider in own {
            world.insert_collider(collider, Some(body));
        }
        bodies.extend((!world.bodies[body].colliders().is_empty()).then_some((*prop, body, pose)));
    }
    for _ in 0..MOST_STEPS {
        world.step();
        editor.report_progress(None);
        if editor.is_asked_to_stop() {
            bail!("you cancelled it");
        }
        if bodies.iter().all(|(_, body, _)| world.bodies[*body].is_sleeping()) {
            break;
        }
    }
    bodies.into_iter().try_for_each(|(prop, body, start)| {
        let (fall, before) =
            (Rigid::from(world.bodies[body].position()).matrix() * start.matrix().inverse(), prop.get::<Transform>());
        prop.set_world_matrix(fall * prop.world_matrix())?;
        prop.update(|now: &mut Transform| now.scale = before.unwrap_or_default().scale)
    })
}
