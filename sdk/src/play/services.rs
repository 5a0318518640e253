//! The names and records of the services through which other plugins reach the plugin that runs the game.

use super::GameInput;
use crate::{Editor, Result, Scene, failure, record};

/// `() -> Option<Frame>`: returns the game's clock and input, or `None` if nothing is playing.
pub const FRAME: &str = "play.frame/1";
/// `(Devices)`: passes the player's keyboard and mouse input to the game. A panel calls this in each frame in which it
/// has the focus.
pub const DEVICES: &str = "play.devices/1";
/// `(Scene, Entity, component: Option<String>)`: announces that an entity and its descendants are about to be deleted,
/// or that one of its components is about to be removed.
pub const REMOVING: &str = "play.removing/1";
/// The extension point that fires each plugin's timers. An extension there is called with the scene and the seconds
/// since play began. When play ends, it is called with no scene.
pub const TIMERS: &str = "play.timers";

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
        let frame = if self.provides(FRAME) { self.call(FRAME, ())? } else { None };
        frame.ok_or_else(|| failure!("the scene is not playing"))
    }
}
