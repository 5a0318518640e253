//! *Actions*: the project's own names for keys and buttons, such as `jump`.

use mortise_sdk::play::{Action, GameInput};
use mortise_sdk::prelude::*;
use std::collections::BTreeMap;

/// The names by which the game reads its keys and buttons.
#[derive(Settings)]
#[settings(project, title = "Input")]
pub struct Bindings {
    /// For each action, the keys, mouse buttons and gamepad inputs that work it.
    actions: BTreeMap<String, Vec<String>>,
}

impl Default for Bindings {
    fn default() -> Self {
        let usual = [
            ("left", "A ArrowLeft LeftStickLeft PadLeft"),
            ("right", "D ArrowRight LeftStickRight PadRight"),
            ("up", "W ArrowUp LeftStickUp PadUp"),
            ("down", "S ArrowDown LeftStickDown PadDown"),
            ("jump", "Space PadA"),
            ("use", "E Enter PadX"),
            ("menu", "Escape PadStart"),
        ];
        Self {
            actions: usual.map(|(action, keys)| (action.into(), keys.split(' ').map(String::from).collect())).into(),
        }
    }
}

impl Bindings {
    /// The state of each action in an update. A test can also press an action by its own name.
    pub fn follow(&self, now: &GameInput, before: &GameInput) -> BTreeMap<String, Action> {
        let action = |(name, keys): (&String, &Vec<String>)| {
            let keys = || keys.iter().chain([name]);
            let strength = keys().map(|key| now.strength(key)).fold(0.0, f32::max);
            // A second key of an action that is down already is no new press.
            let stays =
                keys().any(|key| before.down.iter().any(|own| own.eq_ignore_ascii_case(key)) && !now.was_released(key));
            let pressed = !stays && keys().any(|key| now.was_pressed(key));
            let released = !stays && keys().any(|key| now.was_released(key));
            (name.clone(), Action { strength, pressed, released })
        };
        self.actions.iter().map(action).collect()
    }

    fn problems(&self) -> impl Iterator<Item = String> {
        let keys = self.actions.iter().flat_map(|(action, keys)| keys.iter().map(move |key| (action, key)));
        keys.filter_map(|(action, key)| {
            GameInput::key_name(key).err().map(|error| format!("the action {action:?}: {error}"))
        })
    }
}

#[on_check]
fn check_actions(bindings: &Bindings) -> Vec<String> {
    bindings.problems().collect()
}

#[on_play]
fn warn_of_unknown_keys(editor: &mut Editor) -> Result<()> {
    editor.settings::<Bindings>()?.problems().for_each(|problem| log::warn!("{problem}"));
    Ok(())
}
