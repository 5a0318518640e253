//! Draws colliders and characters in the viewport.

use crate::groups::{Mover, enabled_colliders, pose_of, root_of};
use crate::shapes::{Shapes, Solid, character_solid};
use crate::vectors::{Rigid, from_vector};
use mortise_sdk::physics::{Character, Collider};
use mortise_sdk::prelude::*;
use rapier3d::parry::shape::TypedShape;

/// So that a large level stays quick, no more than these are drawn.
const MOST_ENTITIES: usize = 500;
const MOST_LINES: usize = 20_000;

#[derive(State, Default)]
pub struct Outlines {
    shows_all: bool,
    #[field(skip)]
    pub shapes: Shapes,
}

/// Draws every collider in the Scene panel, or only those of the selection.
#[command(title = "Show All Colliders", icon = icons::SELECT, menu = "View", order = 136)]
fn show_all(outlines: &mut Outlines) {
    outlines.shows_all ^= true;
}

/// The edges of a form, in the space that it is placed in.
fn edges(Solid { shape, place }: &Solid, most: usize) -> Vec<[Vec3; 2]> {
    let (points, edges) = match shape.as_typed_shape() {
        TypedShape::Ball(ball) => ball.to_outline(32),
        TypedShape::Capsule(capsule) => capsule.to_outline(16),
        TypedShape::Cuboid(cuboid) => cuboid.to_outline(),
        TypedShape::ConvexPolyhedron(hull) => {
            (hull.points().into(), hull.edges().iter().map(|edge| edge.vertices).collect())
        }
        TypedShape::TriMesh(mesh) => {
            let sides = mesh.indices().iter().take(most).flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            (
                mesh.vertices().into(),
                sides
                    .map(|[a, b]| [a.min(b), a.max(b)])
                    .collect::<std::collections::BTreeSet<_>>()
                    .into_iter()
                    .collect(),
            )
        }
        _ => return Vec::new(),
    };
    let matrix = place.matrix();
    edges
        .into_iter()
        .take(most)
        .map(|ends| ends.map(|end| matrix.transform_point3(from_vector(points[end as usize]))))
        .collect()
}

/// Whether an entity's collider is given an inside.
pub fn is_filled(entity: EntityRef, collider: &Collider) -> bool {
    collider.trigger || Mover::of(root_of(entity)).is_dynamic()
}

#[overlay]
fn outlines(ui: &mut Ui, viewport: &mut Viewport, outlines: &mut Outlines) {
    let scene = viewport.scene;
    if !outlines.shows_all && scene.selection_count() == 0 {
        return;
    }
    let mut shown = [scene.with::<Character>(), scene.with::<Collider>()].concat();
    shown.retain(|it| outlines.shows_all || it.is_selected() || it.ancestors().any(EntityRef::is_selected));
    let mut room = MOST_LINES;
    for entity in shown.into_iter().filter(|entity| entity.is_active_in_scene()).take(MOST_ENTITIES) {
        let (matrix, mover, mut solids) = (entity.world_matrix(), Mover::of(entity), Vec::new());
        for collider in enabled_colliders(entity).into_iter().filter(|_| matrix.is_finite()) {
            let fit = outlines.shapes.fit(entity, &collider, is_filled(entity, &collider));
            solids
                .push((outlines.shapes.solid(&fit, matrix), if collider.trigger { Role::Accent } else { Role::AxisY }));
        }
        if let Mover::Character(character) = &mover {
            let (pose, scale) = pose_of(&mover, matrix);
            let own = character_solid(character, scale);
            solids.push((Solid { place: Rigid::split(pose.matrix() * own.place.matrix()).0, ..own }, Role::AxisY));
        }
        for (solid, color) in solids {
            let edges = edges(&solid, room);
            edges.iter().for_each(|edge| viewport.line(ui, edge, Stroke::new(1.0, color)));
            room -= edges.len();
        }
    }
}
