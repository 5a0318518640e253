//! The player's keyboard, mouse and gamepad input, as a playing scene sees it.

use super::services::FRAME;
use super::{OnAwake, OnDestroy, OnEvent, OnStart, OnUpdate};
use mortise_sdk::declare::System;
use mortise_sdk::extensions::Callable;
use mortise_sdk::glam::Vec2;
use mortise_sdk::kinds::{Call, Param};
use mortise_sdk::{Result, failure, record};
use std::collections::BTreeMap;

/// The names of the keys that a game can read.
#[rustfmt::skip]
pub const KEYS: &[&str] = &[
    "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M", "N", "O", "P", "Q", "R", "S", "T", "U", "V", "W",
    "X", "Y", "Z", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight",
    "Space", "Enter", "Escape", "Tab", "Backspace", "Delete", "Insert", "Home", "End", "PageUp", "PageDown", "Comma",
    "Period", "Minus", "Equals", "Slash", "Semicolon", "Shift", "Ctrl", "Alt",
];

/// The names of the mouse buttons, which a game reads as it does keys.
pub const MOUSE_BUTTONS: [&str; 3] = ["MouseLeft", "MouseRight", "MouseMiddle"];

/// The names of a gamepad's buttons and of its sticks' directions, which a game reads as it does keys. `PadA` is the lowest
/// of the four buttons on the right, and `PadB` is to the right of it.
#[rustfmt::skip]
pub const GAMEPAD_INPUTS: &[&str] = &[
    "PadA", "PadB", "PadX", "PadY", "PadUp", "PadDown", "PadLeft", "PadRight", "PadStart", "PadSelect", "LeftBumper",
    "RightBumper", "LeftTrigger", "RightTrigger", "LeftStick", "RightStick", "LeftStickLeft", "LeftStickRight",
    "LeftStickDown", "LeftStickUp", "RightStickLeft", "RightStickRight", "RightStickDown", "RightStickUp",
];

record! {
    /// The state of an *action*, which is a name such as `jump` for any of several keys and buttons.
    #[derive(Copy)]
    pub struct Action {
        /// From 0 to 1. A stick or a trigger can give a part.
        strength: f32,
        /// Whether it went down since the last update.
        pressed: bool,
        /// Whether it came up since the last update.
        released: bool,
    }

    /// The player's input in one update. Systems and lifecycle hooks take it as `&GameInput`.
    pub struct GameInput {
        /// The [`KEYS`] and [`MOUSE_BUTTONS`] that are down.
        down: Vec<String>,
        /// The keys and buttons that went down since the last update.
        pressed: Vec<String>,
        /// The keys and buttons that came up since the last update.
        released: Vec<String>,
        /// The pointer's position in the game's picture, from (0, 0) at the bottom left to (1, 1) at the top right.
        pointer: Vec2,
        /// How far the pointer moved since the last update.
        pointer_delta: Vec2,
        /// How far the wheel turned since the last update, in points.
        scroll: f32,
        /// How far each stick and trigger is pushed, if it is.
        strengths: BTreeMap<String, f32>,
        /// The project's actions, by name.
        actions: BTreeMap<String, Action>,
        /// The size of the game's picture, in the pixels in which things are anchored to the screen.
        picture: Vec2,
    }
}

impl GameInput {
    /// Returns whether a key, a button or an action is down.
    pub fn is_down(&self, key: &str) -> bool {
        lists(&self.down, key) || self.actions.get(key).is_some_and(|action| action.strength >= 0.5)
    }

    /// Returns whether a key, a button or an action went down since the last update.
    pub fn was_pressed(&self, key: &str) -> bool {
        lists(&self.pressed, key) || self.actions.get(key).is_some_and(|action| action.pressed)
    }

    /// Returns whether a key, a button or an action came up since the last update.
    pub fn was_released(&self, key: &str) -> bool {
        lists(&self.released, key) || self.actions.get(key).is_some_and(|action| action.released)
    }

    /// Returns how far a key, a stick or an action is pushed, from 0 to 1.
    pub fn strength(&self, key: &str) -> f32 {
        let partly =
            self.strengths.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, strength)| *strength);
        self.actions.get(key).map(|action| action.strength).or(partly).unwrap_or(f32::from(lists(&self.down, key)))
    }

    /// Returns the strength of `positive` less that of `negative`.
    pub fn axis(&self, negative: &str, positive: &str) -> f32 {
        self.strength(positive) - self.strength(negative)
    }

    /// Looks up a key's or button's name, ignoring letter case, and returns it as [`KEYS`], [`MOUSE_BUTTONS`] or
    /// [`GAMEPAD_INPUTS`] spells it. Fails if none lists the name.
    pub fn key_name(key: &str) -> Result<&'static str> {
        let mut known = KEYS.iter().chain(&MOUSE_BUTTONS).chain(GAMEPAD_INPUTS);
        let found = known.find(|name| name.eq_ignore_ascii_case(key)).copied();
        found
            .ok_or_else(|| failure!("there is no key {key:?}; keys have names such as W, Space, ArrowUp and MouseLeft"))
    }

    /// Fails unless this is the name of a key, a button or one of the actions.
    pub fn check_name(&self, name: &str) -> Result<()> {
        let Err(error) = Self::key_name(name) else { return Ok(()) };
        let actions = Vec::from_iter(self.actions.keys().map(String::as_str));
        match actions[..] {
            _ if actions.contains(&name) => Ok(()),
            [] => Err(error),
            _ => Err(failure!("{error}, and the actions are {}", actions.join(", "))),
        }
    }
}

fn lists(names: &[String], key: &str) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(key))
}

macro_rules! take_input {
    ($($kind:ty),*) => {$(
        impl Param<$kind> for GameInput {
            type Guard = Box<Self>;
            fn fetch(_: &mut Call) -> Result<Box<Self>> {
                Ok(Box::new(FRAME.call_if_provided(())?.flatten().unwrap_or_default().input))
            }
        }
    )*};
}
take_input!(System, OnAwake, OnStart, OnUpdate, OnDestroy, OnEvent);
