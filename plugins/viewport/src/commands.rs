//! Commands that move the camera of the Scene panel that the pointer was last in.

use crate::{Panes, Preferences};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::View;

/// Frames the meshes under these entities, or the entities' origins if there are none.
fn frame(scene: Scene, entities: &[Entity], panes: &mut Panes, preferences: &Preferences) {
    let origins = || Bounds::around(scene.world_matrices(entities).iter().map(|pose| pose.w_axis.truncate()));
    let bounds = scene.bounds_of(entities).or_else(origins).filter(|bounds| bounds.size().is_finite());
    let pane = panes.current();
    pane.camera.frame(bounds.unwrap_or_default(), pane.rect, preferences);
}

/// Moves the view to the selection, or to the whole scene if nothing is selected.
#[command(icon = icons::CENTER_FOCUS_STRONG, menu = "View", order = 100, shortcut = "F")]
fn frame_selection(editor: &mut Editor, panes: &mut Panes, preferences: &Preferences) {
    match editor.scene().selection().as_slice() {
        [] => frame_all(editor, panes, preferences),
        selection => frame(editor.scene(), selection, panes, preferences),
    }
}

/// Moves the view until it holds the whole scene.
#[command(icon = icons::HOME, menu = "View", order = 101, shortcut = "Home", panel = "Scene")]
fn frame_all(editor: &mut Editor, panes: &mut Panes, preferences: &Preferences) {
    let roots: Vec<Entity> = editor.scene().roots().into_iter().map(EntityRef::id).collect();
    frame(editor.scene(), &roots, panes, preferences);
}

macro_rules! sides {
    ($($function:ident: $title:literal, $side:ident, $shortcut:literal, $order:literal;)*) => {$(
        /// Looks at the scene squarely from this side.
        #[command(title = $title, menu = "View/Side", order = $order, shortcut = $shortcut, panel = "Scene")]
        fn $function(panes: &mut Panes) {
            panes.current().camera.look_from_axis(Vec3::$side);
        }
    )*};
}

sides! {
    front: "Front View", Z, "1", 110;
    back: "Back View", NEG_Z, "Ctrl+1", 111;
    right: "Right View", X, "3", 112;
    left: "Left View", NEG_X, "Ctrl+3", 113;
    top: "Top View", Y, "7", 114;
    bottom: "Bottom View", NEG_Y, "Ctrl+7", 115;
}

/// Switches the view between perspective and orthographic.
#[command(menu = "View", order = 120, shortcut = "5", panel = "Scene")]
fn toggle_projection(panes: &mut Panes) {
    panes.current().camera.toggle_projection();
}

/// Switches to a flat view of the XY plane, or back.
#[command(title = "Toggle 2D Mode", menu = "View", order = 121, shortcut = "2", panel = "Scene")]
fn toggle_2d(panes: &mut Panes) {
    panes.current().camera.flat ^= true;
}

/// Puts the selected camera, or any other entity, where the view is and turns it the same way.
#[command(title = "Align Selection with View", icon = icons::VIDEOCAM, menu = "View", order = 130, shortcut = "Ctrl+Shift+F")]
fn align_with_view(editor: &mut Editor, panes: &mut Panes) -> Result<()> {
    let (camera, entities) = (panes.current().camera, editor.scene().selected_roots());
    if entities.is_empty() {
        bail!("select the camera to align with the view");
    }
    entities.into_iter().try_for_each(|entity| {
        entity.set_world_position(camera.eye())?;
        entity.set_world_rotation(camera.rotation())
    })
}

/// Puts the view where the selected entity is, and looks the way that it does.
#[command(title = "Align View with Selection", menu = "View", order = 131)]
fn look_through(editor: &mut Editor, panes: &mut Panes) -> Result<()> {
    let Some(entity) = editor.scene().last_selected() else { bail!("select the entity to align the view with") };
    let eye = entity.world_position();
    let focus = eye + entity.forward() * panes.current().camera.distance;
    look(panes, eye, focus)
}

/// Puts the view at `eye`, looking at `focus`.
#[command(hidden)]
fn look(panes: &mut Panes, eye: Vec3, focus: Vec3) -> Result<()> {
    let Some(side) = (eye - focus).try_normalize() else { bail!("the view cannot look from {eye} at {focus}") };
    let camera = &mut panes.current().camera;
    camera.focus = focus;
    camera.set_distance(eye.distance(focus));
    camera.look_from(side);
    Ok(())
}

/// The view's camera and its place in the window, from which a script can tell where to click.
#[command(hidden)]
fn view(panes: &mut Panes, preferences: &Preferences) -> View {
    let pane = panes.current();
    pane.camera.view(pane.rect, preferences)
}

/// Returns where a point of the world is in the window, if the Scene panel shows it.
#[command("viewport.on_screen", hidden)]
fn on_screen(panes: &mut Panes, preferences: &Preferences, point: Vec3) -> Option<Vec2> {
    let pane = panes.current();
    pane.camera.view(pane.rect, preferences).project(point).filter(|place| pane.rect.contains(*place))
}
