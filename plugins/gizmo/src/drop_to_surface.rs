//! Sets entities down on other things: on the surface under the pointer, or on what is below them.
//!
//! An entity rests on the box around its meshes. Where there is no surface, the floor is at zero.

use crate::dragged_entities::Targets;
use mortise_sdk::prelude::*;

/// The move that puts the gizmo's origin over the surface under the pointer, with the targets on it, and that surface's
/// normal.
pub fn onto_surface(viewport: &Viewport, origin: Vec3, targets: &Targets) -> Result<Option<(Vec3, Vec3)>> {
    Ok(viewport.ground(&targets.ids())?.map(|Hit { point, normal, .. }| {
        let depth = |bounds: Bounds| (origin - bounds.center()).dot(normal) + bounds.size().dot(normal.abs()) / 2.0;
        (point - origin + normal * targets.bounds().map_or(0.0, depth), normal)
    }))
}

/// Lets each selected entity fall onto whatever is below it.
#[command(title = "Drop to Floor", icon = icons::VERTICAL_ALIGN_BOTTOM, menu = "Edit", order = 600, shortcut = "End", panel = "Scene")]
fn drop_to_floor(editor: &mut Editor) -> Result<()> {
    let footprint = |entity: EntityRef| {
        let origin = entity.world_position();
        (entity, entity.bounds().unwrap_or(Bounds { min: origin, max: origin }))
    };
    let mut falling: Vec<_> = editor.scene().selected_roots().into_iter().map(footprint).collect();
    // The lowest lands first, so a pile stays a pile.
    falling.sort_by(|a, b| a.1.min.y.total_cmp(&b.1.min.y));
    for (entity, bounds) in falling {
        let mut floor: Option<f32> = None;
        for step in 0..9u8 {
            // From half way up, which also lifts what has sunk in; and a little inside the edges.
            let spread = vec3(f32::from(step % 3) - 1.0, 0.0, f32::from(step / 3) - 1.0) * 0.49;
            let from = bounds.center() + bounds.size() * spread + Vec3::Y * 1e-3;
            let hit = editor.scene().raycast_past(from, Vec3::NEG_Y, &[entity.id()])?;
            floor = floor.into_iter().chain(hit.map(|hit| hit.point.y)).reduce(f32::max);
        }
        entity.set_world_position(entity.world_position() + Vec3::Y * (floor.unwrap_or(0.0) - bounds.min.y))?;
    }
    Ok(())
}
