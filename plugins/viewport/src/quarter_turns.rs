//! Quarter turns by a key. They go to what is being dragged or placed, or else to the selection.

use crate::{Panes, tools};
use mortise_sdk::prelude::*;
use mortise_sdk::ui::Buttons;

/// Each command, and how many quarter turns to the right it makes. The one whose shortcut has more keys comes first.
const COMMANDS: [(&str, i32); 2] = [("selection.turn_left", -1), ("selection.turn_right", 1)];

/// Turns the selection, or what is being placed, a quarter to the right.
#[command("selection.turn_right", icon = icons::ROTATE_90_DEGREES_CW, menu = "Edit/Arrange", order = 610, shortcut = "T")]
fn turn_right(editor: &mut Editor, panes: &mut Panes) -> Result<()> {
    turn(editor, panes, 1)
}

/// Turns the selection, or what is being placed, a quarter to the left.
#[command("selection.turn_left", menu = "Edit/Arrange", order = 611, shortcut = "Shift+T")]
fn turn_left(editor: &mut Editor, panes: &mut Panes) -> Result<()> {
    turn(editor, panes, -1)
}

fn turn(editor: &Editor, panes: &mut Panes, turns: i32) -> Result<()> {
    if tools::is_placing(editor)? {
        panes.waiting_turns += turns;
        return Ok(());
    }
    let (scene, axis) = (editor.scene(), if panes.current().camera.flat { Vec3::Z } else { Vec3::Y });
    let roots = Vec::from_iter(scene.selected_roots().into_iter().filter(|root| root.has::<Transform>()));
    let ids = Vec::from_iter(roots.iter().map(|root| root.id()));
    let poses = scene.world_matrices(&ids);
    // Several entities turn as one. The middle of their origins lies on the grid more often than that of their meshes.
    let pivot = Bounds::around(poses.iter().map(|pose| pose.w_axis.truncate())).unwrap_or_default().center();
    let turn = Transform { rotation: axis * -90.0 * turns as f32, ..Transform::at(pivot) }.matrix();
    let around_pivot = turn * Mat4::from_translation(-pivot);
    roots.into_iter().zip(poses).try_for_each(|(root, pose)| root.set_world_matrix(around_pivot * pose))
}

/// The turns that the user asks for while a button is down, when no shortcut runs its command.
pub fn during_drag(ui: &mut Ui) -> i32 {
    if ui.input().down == Buttons::default() {
        return 0;
    }
    let commands = ui.editor().commands();
    let is_pressed = |(id, _): &(&str, i32)| {
        commands.iter().find(|command| command.id == *id).is_some_and(|command| ui.take_key(&command.info.shortcut))
    };
    COMMANDS.into_iter().filter(is_pressed).map(|(_, turns)| turns).sum()
}
