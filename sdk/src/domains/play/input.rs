//! The player's keyboard and mouse input, as a playing scene sees it.

use super::services::FRAME;
use super::{OnAwake, OnDestroy, OnStart, OnUpdate};
use mortise_sdk::declare::System;
use mortise_sdk::extensions::Callable;
use mortise_sdk::glam::Vec2;
use mortise_sdk::kinds::{Call, Param};
use mortise_sdk::{Result, failure, record};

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

record! {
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
    }
}

impl GameInput {
    /// Returns whether a key or button is down.
    pub fn is_down(&self, key: &str) -> bool {
        self.down.iter().any(|name| name.eq_ignore_ascii_case(key))
    }

    /// Returns whether a key or button went down since the last update.
    pub fn was_pressed(&self, key: &str) -> bool {
        self.pressed.iter().any(|name| name.eq_ignore_ascii_case(key))
    }

    /// Returns whether a key or button came up since the last update.
    pub fn was_released(&self, key: &str) -> bool {
        self.released.iter().any(|name| name.eq_ignore_ascii_case(key))
    }

    /// Looks up a key's or button's name, ignoring letter case, and returns it as [`KEYS`] or [`MOUSE_BUTTONS`] spells
    /// it. Fails if neither lists the name.
    pub fn key_name(key: &str) -> Result<&'static str> {
        let found = KEYS.iter().chain(&MOUSE_BUTTONS).find(|name| name.eq_ignore_ascii_case(key)).copied();
        found
            .ok_or_else(|| failure!("there is no key {key:?}; keys have names such as W, Space, ArrowUp and MouseLeft"))
    }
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
take_input!(System, OnAwake, OnStart, OnUpdate, OnDestroy);
