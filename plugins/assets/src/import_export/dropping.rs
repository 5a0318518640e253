//! Takes an asset that is dragged into a viewport, and shows where it would land.

use crate::files::formats;
use crate::import_export::placing::place;
use crate::library::loading::Placement;
use crate::library::models;
use mortise_sdk::assets;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Shape, Snapping};
use mortise_sdk::ui::Buttons;

/// The quarter turns that the user has given what is being dragged.
#[derive(State, Default)]
struct DragTurns {
    #[field(skip)]
    turns: i32,
}

/// The pose in which a shape rests on a point, wherever its own origin is.
fn resting(viewport: &Viewport, shape: &Shape, point: Vec3, turns: i32, snapping: Snapping) -> Result<Mat4> {
    let turned = Transform { rotation: Vec3::Y * -90.0 * (turns % 4) as f32, ..Transform::default() };
    let bounds = shape.bounds.transformed(turned.matrix());
    let free = point - Vec3::Y * bounds.min.y;
    let mut position = if snapping.to_grid { snapping.nearest(free, viewport.grid_height) } else { free };
    if snapping.to_neighbours {
        let pull = viewport.pull_of_neighbours(bounds.moved(free), [true; 3], &[])?;
        position = Vec3::select(pull.cmpne(Vec3::ZERO), free + pull, position);
    }
    Ok(Transform { position, ..turned }.matrix())
}

#[overlay]
fn landing(ui: &mut Ui, viewport: &mut Viewport, drag: &mut DragTurns) -> Result<()> {
    let (mut editor, input) = (ui.editor(), ui.input());
    let Some(asset) = ui.dragged::<AssetRef>(assets::DRAG) else {
        drag.turns = 0;
        return Ok(());
    };
    if !ui.visible().contains(input.pointer) {
        return Ok(());
    }
    drag.turns += viewport.turns;
    let (ray, hit, mut snapping) = (viewport.pointer_ray(), viewport.ground(&[])?, Snapping::current());
    snapping.to_grid ^= input.ctrl;
    let point = hit.map(|hit| hit.point).or_else(|| ray.hit_plane(Vec3::ZERO, Vec3::Z)).unwrap_or_else(|| ray.at(8.0));
    let has_shape = formats::is_model(&asset.path) || formats::placeable(&asset.path).is_some();
    let shape = if has_shape { models::shape(&mut editor, asset.clone())? } else { None };
    let pose = shape.as_ref().map(|shape| resting(viewport, shape, point, drag.turns, snapping)).transpose()?;
    let point = if snapping.to_grid { snapping.nearest(point, viewport.grid_height) } else { point };
    if !input.released.has(Buttons::PRIMARY) {
        shape.zip(pose).into_iter().for_each(|(shape, pose)| viewport.ghost(&shape, &[pose]));
        viewport.circle(ui, point, hit.map_or(Vec3::Y, |hit| hit.normal), 0.4, Stroke::new(2.0, Role::Accent));
        return Ok(());
    }
    let onto = hit.and_then(|hit| hit.entity.some());
    let parent = onto.filter(|_| formats::kind(&asset.path).is_some_and(|kind| kind == "material"));
    place(
        &editor,
        &asset,
        Placement { parent, onto, position: Some(point), pose, ..Placement::linked_in(viewport.scene) },
    )
}
