//! The names and records of the services through which other plugins reach the plugin that runs the game.

use super::{GameEvent, GameEvents, GameInput};
use mortise_sdk::extensions::{Callable, OrNone};
use mortise_sdk::{Editor, Result, Scene, commands, extension_points, failure, record, services};
use std::collections::BTreeMap;

pub use mortise_sdk::kinds::REMOVING;

services! {
    /// Returns the game's clock and input, or `None` if nothing is playing.
    pub const FRAME: fn() -> Option<Frame> = "play.frame/1";
    /// Passes the player's keyboard and mouse input to the game. A panel calls this in each frame in which it has the
    /// focus.
    pub const DEVICES: fn(devices: Devices) = "play.devices/1";
    /// Queues game events. [`Editor::announce`] calls this.
    pub const ANNOUNCE: fn(events: GameEvents) = "play.announce/1";
    /// Queues a game event for later. [`EntityRef::announce_after`](crate::EntityRef::announce_after) calls this.
    pub const ANNOUNCE_AFTER: fn(seconds: f64, event: GameEvent) = "play.announce_after/1";
}

commands! {
    /// Presses or releases a key for the game, as a test does.
    pub const SET_KEY: fn(key: String, down: bool) = "play.set_key";
    /// Changes to the scene at this path in the project, once this update ends.
    pub const LOAD_SCENE: fn(path: String) = "play.load_scene";
    /// Hides the pointer and holds it in the game's picture, or lets it go.
    pub const CAPTURE_MOUSE: fn(captured: bool) = "play.capture_mouse";
}

extension_points! {
    /// Fires one plugin's timers. `elapsed` is the seconds since play began. When play ends, both arguments are none.
    pub const TIMERS: fn(scene: OrNone<Scene>, elapsed: OrNone<f64>) = "play.timers";
    /// Returns how far each of some [`GAMEPAD_INPUTS`](super::GAMEPAD_INPUTS) or keys is pushed, from 0 to 1. It is called
    /// before each update.
    pub const INPUT_SOURCE: fn() -> BTreeMap<String, f32> = "play.input_source";
    /// Hears that the game's clock has stopped, or runs again. A pause stops it, and so does a change to another tab.
    pub const HELD: fn(is_held: bool) = "play.held";
    /// Lets a plugin run the game in another program, in place of a copy of the scene. It returns whether that program is
    /// running once the request has been served. If none is after [`Launch::Start`], the editor plays the scene itself.
    pub const LAUNCHER: fn(request: Launch) -> bool = "play.launcher";
    /// Prepares a scene that the game has changed to, before any other hook sees it. Nothing has derived its entities yet.
    pub const LOADED: fn(scene: Scene) = "play.loaded";
}

/// What Play wants of a [`LAUNCHER`].
#[derive(mortise_sdk::Data, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Launch {
    /// Only to say whether the game is running.
    #[default]
    Ask,
    /// To start the game, or to start it anew.
    Start,
    /// To end it.
    Stop,
}

record! {
    /// One update of a playing scene.
    pub struct Frame {
        /// The copy of the scene that is playing.
        scene: Scene,
        /// Seconds since the last update.
        delta: f64,
        /// Seconds since play began.
        elapsed: f64,
        /// How many updates there have been, this one included.
        number: u64,
        /// The player's input.
        input: GameInput,
        /// Whether a person is playing at a window. Otherwise time passes only in steps, and no device should be opened.
        is_live: bool,
        /// Whether the game runs with no editor around it.
        is_standalone: bool,
        /// Whether this scene is about to end because the game goes on in another.
        is_changing_scene: bool,
        /// Whether the game wants the pointer hidden and held.
        captures_mouse: bool,
    }

    /// The keyboard and mouse in one frame of the window.
    pub struct Devices {
        /// The keys and buttons that are down.
        down: Vec<String>,
        /// The keys and buttons that went down in this frame. They may already be up again.
        struck: Vec<String>,
        /// As in [`GameInput`].
        pointer: crate::glam::Vec2,
        /// As in [`GameInput`].
        scroll: f32,
        /// As in [`GameInput`].
        picture: crate::glam::Vec2,
        /// How far the mouse has moved while it is captured, as a part of the picture's size.
        captured_motion: crate::glam::Vec2,
    }
}

impl Editor {
    /// Returns the game's clock and input. Fails if nothing is playing.
    pub fn frame(&self) -> Result<Frame> {
        FRAME.call_if_provided(())?.flatten().ok_or_else(|| failure!("the scene is not playing"))
    }
}
