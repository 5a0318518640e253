//! The names and records of the services through which other plugins reach the plugin that runs the game.

use super::GameInput;
use mortise_sdk::extensions::{Callable, OrNone};
use mortise_sdk::{Editor, Result, Scene, commands, extension_points, failure, record, services};

pub use mortise_sdk::kinds::REMOVING;

services! {
    /// Returns the game's clock and input, or `None` if nothing is playing.
    pub const FRAME: fn() -> Option<Frame> = "play.frame/1";
    /// Passes the player's keyboard and mouse input to the game. A panel calls this in each frame in which it has the
    /// focus.
    pub const DEVICES: fn(devices: Devices) = "play.devices/1";
}

commands! {
    /// Presses or releases a key for the game, as a test does.
    pub const SET_KEY: fn(key: String, down: bool) = "play.set_key";
}

extension_points! {
    /// Fires one plugin's timers. `elapsed` is the seconds since play began. When play ends, both arguments are none.
    pub const TIMERS: fn(scene: OrNone<Scene>, elapsed: OrNone<f64>) = "play.timers";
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
    }
}

impl Editor {
    /// Returns the game's clock and input. Fails if nothing is playing.
    pub fn frame(&self) -> Result<Frame> {
        FRAME.call_if_provided(())?.flatten().ok_or_else(|| failure!("the scene is not playing"))
    }
}
