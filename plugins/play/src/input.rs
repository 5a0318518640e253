//! Gathers input from the player and from scripts, and holds it still for one update at a time.

use crate::actions::Bindings;
use crate::session::Session;
use mortise_sdk::play::GameInput;
use mortise_sdk::play::services::{CAPTURE_MOUSE, DEVICES, Devices, SET_KEY};
use mortise_sdk::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

#[derive(State, Default)]
pub struct Inputs {
    /// What the player holds down.
    held: BTreeSet<String>,
    /// What scripts hold down.
    scripted: BTreeSet<String>,
    /// How far the gamepads' buttons and sticks are pushed.
    strengths: BTreeMap<String, f32>,
    /// What has happened since the last update.
    pressed: BTreeSet<String>,
    released: BTreeSet<String>,
    pointer: Vec2,
    scroll: f32,
    captured_motion: Vec2,
    /// Its size, once a panel has shown it.
    picture: Option<Vec2>,
    /// The last update's [`GameInput`].
    now: Value,
    /// How often that has been set, which is once more than there have been updates.
    updates: u64,
    /// A panel has reported the devices since the last frame of the window.
    reported: bool,
}

impl Inputs {
    pub fn now(&self) -> GameInput {
        GameInput::from_value(self.now.clone()).unwrap_or_default()
    }

    pub fn begin_update(&mut self, bindings: &Bindings, strengths: BTreeMap<String, f32>) {
        /// The size of the picture in a game that has no window.
        const UNSEEN_PICTURE: Vec2 = vec2(1280.0, 720.0);
        self.change(|inputs| inputs.strengths = strengths);
        let last = GameInput::from_value(self.now.clone()).ok();
        let mut input = GameInput {
            down: self.down().into_iter().collect(),
            pressed: std::mem::take(&mut self.pressed).into_iter().collect(),
            released: std::mem::take(&mut self.released).into_iter().collect(),
            pointer: self.pointer,
            // The first position that the game learns of is no move.
            pointer_delta: last
                .as_ref()
                .filter(|_| self.updates > 1)
                .map_or(Vec2::ZERO, |last| self.pointer - last.pointer)
                + std::mem::take(&mut self.captured_motion),
            scroll: std::mem::take(&mut self.scroll),
            strengths: self.strengths.clone(),
            actions: BTreeMap::new(),
            picture: self.picture.unwrap_or(UNSEEN_PICTURE),
        };
        input.actions = bindings.follow(&input, &last.unwrap_or_default());
        (self.now, self.updates) = (input.to_value(), self.updates + 1);
    }

    /// Lets go of the player's keys once the panel has lost the focus, or is out of sight.
    pub fn begin_frame(&mut self) {
        if !std::mem::take(&mut self.reported) {
            self.change(|inputs| inputs.held.clear());
        }
    }

    fn down(&self) -> BTreeSet<String> {
        let pushed = self.strengths.iter().filter(|(_, strength)| **strength >= 0.5).map(|(name, _)| name);
        self.held.union(&self.scripted).chain(pushed).cloned().collect()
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
    inputs.captured_motion += devices.captured_motion;
    inputs.picture = Some(devices.picture).filter(|size| size.min_element() > 0.0);
}

#[command(CAPTURE_MOUSE, hidden)]
fn capture_mouse(session: &mut Session, captured: bool) {
    session.captures_mouse = captured && session.scene.is_some();
}

/// Holds a key, a button or an action down for the game, or lets it go.
#[command(SET_KEY, hidden)]
fn set_key(editor: &mut Editor, key: String, down: bool) -> Result<()> {
    editor.frame()?.input.check_name(&key)?;
    let key = GameInput::key_name(&key).unwrap_or(&key);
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

#[command(mortise_sdk::extensions::requests::SET_PICTURE, hidden)]
fn set_picture(inputs: &mut Inputs, size: Vec2) {
    inputs.picture = Some(size);
}
