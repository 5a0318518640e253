//! The tool that resizes the selected entity's colliders by their sides.

use crate::outlines::{Outlines, is_filled};
use mortise_sdk::physics::{Collider, ColliderShape};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::inverse_pose;

const SMALLEST: f32 = 0.01;

#[tool("Edit Collider", icon = icons::SELECT)]
fn edit_collider(ui: &mut Ui, viewport: &mut Viewport, outlines: &mut Outlines) -> Result<()> {
    let Some(entity) = viewport.scene.last_selected().filter(|entity| entity.has::<Collider>()) else {
        viewport.toolbar(ui, |ui| ui.label(Text::new("Select an entity that has a Collider").weak()));
        return Ok(());
    };
    let world_from_local = entity.world_matrix();
    for (index, collider) in entity.all::<Collider>().into_iter().enumerate() {
        let fit = outlines.shapes.fit(entity, &collider, is_filled(entity, &collider));
        for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let (middle, mut size, outward) = (fit.bounds.center(), fit.bounds.size(), Vec3::AXES[axis] * side);
            let mut dot = world_from_local.transform_point3(middle + outward * size / 2.0);
            // It is dragged in the plane that holds its axis and faces the camera best.
            let along = world_from_local.transform_vector3(outward).normalize_or(outward);
            let facing = viewport.view.toward(dot).reject_from(along).normalize_or(along.any_orthonormal_vector());
            if viewport.point_handle(ui, (index, axis, side > 0.0), &mut dot, facing) != Grab::Dragged {
                continue;
            }
            let reach = (inverse_pose(world_from_local).transform_point3(dot) - middle).dot(outward);
            // A box's other side stays where it is, and a round form grows around its middle.
            let is_round = fit.shape == ColliderShape::Sphere || (fit.shape == ColliderShape::Capsule && axis != 1);
            let length = if is_round { reach * 2.0 } else { reach + size[axis] / 2.0 }.max(SMALLEST);
            let offset = if is_round { middle } else { middle + outward * (length - size[axis]) / 2.0 };
            size[axis] = length;
            if is_round {
                size = vec3(length, if fit.shape == ColliderShape::Sphere { length } else { size.y }, length);
            }
            viewport.readout(ui, &format!("{length:.2} m"));
            let resize = |own: &mut Collider| (own.size, own.offset) = (Some(size), offset);
            ui.editor().transaction("Resize Collider", || entity.update_at(index, resize))?;
        }
    }
    Ok(())
}
