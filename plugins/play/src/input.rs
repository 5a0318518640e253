//! Gathers input from the player and from scripts, and holds it still for one update at a time.

use mortise_sdk::play::GameInput;
use mortise_sdk::play::services::{DEVICES, Devices, SET_KEY};
use mortise_sdk::prelude::*;
use std::collections::BTreeSet;

#[derive(State, Default)]
pub struct Inputs {
    /// What the player holds down.
    held: BTreeSet<String>,
    /// What scripts hold down.
    scripted: BTreeSet<String>,
    /// What has happened since the last update.
    pressed: BTreeSet<String>,
    released: BTreeSet<String>,
    pointer: Vec2,
    scroll: f32,
    /// The last update's [`GameInput`].
    now: Value,
    /// A panel has reported the devices since the last frame of the window.
    reported: bool,
}

impl Inputs {
    pub fn now(&self) -> GameInput {
        GameInput::from_value(self.now.clone()).unwrap_or_default()
    }

    pub fn begin_update(&mut self) {
        let input = GameInput {
            down: self.down().into_iter().collect(),
            pressed: std::mem::take(&mut self.pressed).into_iter().collect(),
            released: std::mem::take(&mut self.released).into_iter().collect(),
            pointer: self.pointer,
            pointer_delta: GameInput::from_value(self.now.clone())
                .map_or(Vec2::ZERO, |last| self.pointer - last.pointer),
            scroll: std::mem::take(&mut self.scroll),
        };
        self.now = input.to_value();
    }

    /// Lets go of the player's keys once the panel has lost the focus, or is out of sight.
    pub fn begin_frame(&mut self) {
        if !std::mem::take(&mut self.reported) {
            self.change(|inputs| inputs.held.clear());
        }
    }

    fn down(&self) -> BTreeSet<String> {
        &self.held | &self.scripted
    }

    fn change(&mut self, change: impl FnOnce(&mut Self)) {
        let before = self.down();
        change(self);
        let after = self.down();
        self.pressed.extend(&after - &before);
        self.released.extend(&before - &after);
    }
}

#[service(DEVICES)]
fn devices(inputs: &mut Inputs, devices: Devices) {
    inputs.change(|inputs| inputs.held.extend(devices.struck));
    inputs.change(|inputs| inputs.held = devices.down.into_iter().collect());
    (inputs.pointer, inputs.scroll, inputs.reported) = (devices.pointer, inputs.scroll + devices.scroll, true);
}

/// Holds a key or mouse button down for the game, or lets it go.
#[command(SET_KEY, hidden)]
fn set_key(editor: &mut Editor, key: String, down: bool) -> Result<()> {
    let key = editor.frame().and(GameInput::key_name(&key))?;
    editor.state::<Inputs>()?.change(|inputs| {
        if down {
            inputs.scripted.insert(key.into())
        } else {
            inputs.scripted.remove(key)
        };
    });
    Ok(())
}

/// Puts the game's pointer at a place in the picture, and turns the wheel.
#[command("play.set_pointer", hidden)]
fn set_pointer(editor: &mut Editor, pointer: Vec2, scroll: Option<f32>) -> Result<()> {
    editor.frame()?;
    let (mut inputs, scroll) = (editor.state::<Inputs>()?, scroll.unwrap_or_default());
    if !pointer.extend(scroll).is_finite() {
        bail!("the pointer needs finite numbers");
    }
    (inputs.pointer, inputs.scroll) = (pointer, inputs.scroll + scroll);
    Ok(())
}
