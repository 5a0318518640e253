//! The commands that put the selected entities on the grid, in line, or at equal distances.

use mortise_sdk::prelude::*;
use mortise_sdk::spatial::Snapping;

/// Rounds the world positions of the selected entities to the grid.
#[command("selection.snap_to_grid", title = "Snap to Grid", icon = icons::GRID_GUIDES, menu = "Edit/Arrange", order = 612, shortcut = "Shift+Y")]
fn snap_to_grid(editor: &mut Editor, step: Option<f32>) -> Result<()> {
    let grid = Snapping { step: step.unwrap_or_else(|| Snapping::current().step), ..Snapping::default() };
    if !(grid.step.is_finite() && grid.step > 0.0) {
        bail!("the grid's step must be above zero, but it is {}", grid.step);
    }
    // A parent goes first, since it carries its children along.
    let scene = editor.scene();
    let mut posed = scene.in_order(scene.selected()).into_iter().filter(|entity| entity.has::<Transform>());
    posed.try_for_each(|entity| entity.set_world_position(grid.nearest(entity.world_position(), 0.0)))
}

#[derive(Data, Clone, Copy, Default)]
enum Axis {
    #[default]
    X,
    Y,
    Z,
}

#[derive(Data, Clone, Copy, Default)]
enum Side {
    #[default]
    Min,
    Center,
    Max,
}

/// The selected entities, each with its box. One that has no mesh is a point.
fn boxes(scene: Scene, fewest: usize) -> Result<Vec<(EntityRef, Bounds)>> {
    let roots = Vec::from_iter(scene.selected_roots().into_iter().filter(|root| root.has::<Transform>()));
    if roots.len() < fewest {
        bail!("select at least {fewest} entities");
    }
    let point = |root: EntityRef| Bounds::default().moved(root.world_position());
    Ok(roots.into_iter().map(|root| (root, root.bounds().unwrap_or_else(|| point(root)))).collect())
}

fn shift(entity: EntityRef, axis: Axis, distance: f32) -> Result<()> {
    entity.set_world_position(entity.world_position() + Vec3::AXES[axis as usize] * distance)
}

/// Lines the selected entities up with the one that was selected last.
#[command("selection.align", title = "Align")]
fn align(editor: &mut Editor, axis: Axis, side: Side) -> Result<()> {
    let boxes = boxes(editor.scene(), 2)?;
    let place = |bounds: Bounds| [bounds.min, bounds.center(), bounds.max][side as usize][axis as usize];
    let wanted = place(boxes[boxes.len() - 1].1);
    boxes.into_iter().try_for_each(|(entity, bounds)| shift(entity, axis, wanted - place(bounds)))
}

/// Makes the gaps between the selected entities equal. The first and the last stay where they are.
#[command("selection.distribute", title = "Distribute")]
fn distribute(editor: &mut Editor, axis: Axis) -> Result<()> {
    let (mut boxes, at) = (boxes(editor.scene(), 3)?, axis as usize);
    boxes.sort_by(|a, b| a.1.center()[at].total_cmp(&b.1.center()[at]));
    let (mut start, end) = (boxes[0].1.min[at], boxes[boxes.len() - 1].1.max[at]);
    let filled: f32 = boxes.iter().map(|(_, bounds)| bounds.size()[at]).sum();
    let gap = (end - start - filled) / (boxes.len() - 1) as f32;
    boxes.into_iter().try_for_each(|(entity, bounds)| {
        let distance = start - bounds.min[at];
        start += bounds.size()[at] + gap;
        shift(entity, axis, distance)
    })
}

macro_rules! align_items {
    ($($function:ident: $title:literal, $axis:ident, $side:ident, $order:literal;)*) => {$(
        /// Lines the selected entities up with the one that was selected last.
        #[command(title = $title, icon = icons::ALIGN_HORIZONTAL_LEFT, menu = "Edit/Arrange/Align", order = $order)]
        fn $function(editor: &mut Editor) -> Result<()> {
            align(editor, Axis::$axis, Side::$side)
        }
    )*};
}

align_items! {
    align_left: "Align Left Sides (X)", X, Min, 613;
    align_center_x: "Align Centres (X)", X, Center, 614;
    align_right: "Align Right Sides (X)", X, Max, 615;
    align_bottom: "Align Bottoms (Y)", Y, Min, 716;
    align_center_y: "Align Centres (Y)", Y, Center, 717;
    align_top: "Align Tops (Y)", Y, Max, 718;
    align_back: "Align Backs (Z)", Z, Min, 819;
    align_center_z: "Align Centres (Z)", Z, Center, 820;
    align_front: "Align Fronts (Z)", Z, Max, 821;
}

macro_rules! distribute_items {
    ($($function:ident: $title:literal, $axis:ident, $order:literal;)*) => {$(
        /// Makes the gaps between the selected entities equal.
        #[command(title = $title, icon = icons::HORIZONTAL_DISTRIBUTE, menu = "Edit/Arrange/Distribute", order = $order)]
        fn $function(editor: &mut Editor) -> Result<()> {
            distribute(editor, Axis::$axis)
        }
    )*};
}

distribute_items! {
    distribute_x: "Distribute Along X", X, 630;
    distribute_y: "Distribute Along Y", Y, 631;
    distribute_z: "Distribute Along Z", Z, 632;
}
