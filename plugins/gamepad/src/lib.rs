//! Reads gamepads for a playing game. All that are connected act as one.

#![forbid(unsafe_code)]

use gilrs::{Axis, Button, EventType, Gilrs};
use mortise_sdk::play::services::INPUT_SOURCE;
use mortise_sdk::prelude::*;
use std::collections::BTreeMap;

const BUTTONS: [(Button, &str); 16] = [
    (Button::South, "PadA"),
    (Button::East, "PadB"),
    (Button::West, "PadX"),
    (Button::North, "PadY"),
    (Button::DPadUp, "PadUp"),
    (Button::DPadDown, "PadDown"),
    (Button::DPadLeft, "PadLeft"),
    (Button::DPadRight, "PadRight"),
    (Button::Start, "PadStart"),
    (Button::Select, "PadSelect"),
    (Button::LeftTrigger, "LeftBumper"),
    (Button::RightTrigger, "RightBumper"),
    (Button::LeftTrigger2, "LeftTrigger"),
    (Button::RightTrigger2, "RightTrigger"),
    (Button::LeftThumb, "LeftStick"),
    (Button::RightThumb, "RightStick"),
];

/// Each axis with the names of its negative and its positive direction.
const AXES: [(Axis, [&str; 2]); 4] = [
    (Axis::LeftStickX, ["LeftStickLeft", "LeftStickRight"]),
    (Axis::LeftStickY, ["LeftStickDown", "LeftStickUp"]),
    (Axis::RightStickX, ["RightStickLeft", "RightStickRight"]),
    (Axis::RightStickY, ["RightStickDown", "RightStickUp"]),
];

#[derive(State, Default)]
struct Gamepads {
    /// The system is asked once, when a person first plays. It may have no way to read gamepads.
    #[field(skip)]
    system: Option<Option<Gilrs>>,
}

impl Gamepads {
    /// Takes in what has happened, and gives the buttons that were pressed meanwhile.
    fn catch_up(system: &mut Gilrs) -> Vec<Button> {
        let events = std::iter::from_fn(|| system.next_event());
        events
            .filter_map(|it| if let EventType::ButtonPressed(button, _) = it.event { Some(button) } else { None })
            .collect()
    }
}

/// What was pressed before the game began is not for the game.
#[on_play]
fn open(editor: &mut Editor, gamepads: &mut Gamepads) -> Result<()> {
    if editor.frame()?.is_live {
        let open = || Gilrs::new().inspect_err(|error| log::info!("gamepads cannot be read: {error}")).ok();
        gamepads.system.get_or_insert_with(open).as_mut().map(Gamepads::catch_up);
    }
    Ok(())
}

#[extension(INPUT_SOURCE)]
fn read(editor: &mut Editor, gamepads: &mut Gamepads) -> Result<BTreeMap<String, f32>> {
    if gamepads.system.is_none() {
        open(editor, gamepads)?;
    }
    let (Some(Some(system)), mut strengths) = (&mut gamepads.system, BTreeMap::new()) else {
        return Ok(BTreeMap::new());
    };
    let tapped = Gamepads::catch_up(system);
    for (_, pad) in system.gamepads() {
        let buttons = BUTTONS.map(|(button, name)| {
            let held = pad.button_data(button).map_or(0.0, |data| data.value());
            (name, if held == 0.0 && tapped.contains(&button) { 1.0 } else { held })
        });
        let axes = AXES.map(|(axis, [negative, positive])| [(negative, -pad.value(axis)), (positive, pad.value(axis))]);
        for (name, strength) in
            buttons.into_iter().chain(axes.into_iter().flatten()).filter(|(_, strength)| *strength > 0.0)
        {
            strengths.entry(name.into()).and_modify(|most: &mut f32| *most = most.max(strength)).or_insert(strength);
        }
    }
    Ok(strengths)
}

export_plugin!(id = "gamepad");
