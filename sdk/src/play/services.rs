//! The names and records by which other plugins reach the one that runs the game.

use super::GameInput;
use crate::{Editor, Result, Scene, failure, record};

/// `() -> Option<Frame>`: where the game stands, if one is playing.
pub const FRAME: &str = "play.frame/1";
/// `(Devices)`: what the player's keyboard and mouse do. A panel calls it in each frame in which
/// it has the focus.
pub const DEVICES: &str = "play.devices/1";
/// `(Scene, Entity, component: Option<String>)`: an entity with its descendants, or one of its
/// components, is about to go.
pub const REMOVING: &str = "play.removing/1";
/// The extension point at which each plugin keeps its timers. It is called with the scene and the
/// seconds since play began, or with none when play ends.
pub const TIMERS: &str = "play.timers";

record! {
    /// One update of a playing scene.
    pub struct Frame {
        /// The copy that is playing.
        scene: Scene,
        /// Seconds since the last update.
        delta: f64,
        /// Seconds since play began.
        elapsed: f64,
        /// How many updates there have been, this one included.
        number: u64,
        /// What the player does.
        input: GameInput,
    }

    /// The keyboard and mouse in one frame of the window.
    pub struct Devices {
        /// The keys and buttons that are down.
        down: Vec<String>,
        /// Those that went down in this frame, and may be up again.
        struck: Vec<String>,
        /// As in [`GameInput`].
        pointer: crate::glam::Vec2,
        /// As in [`GameInput`].
        scroll: f32,
    }
}

impl Editor {
    /// The clock and input of the game. It fails while nothing is playing.
    pub fn frame(&self) -> Result<Frame> {
        let frame = if self.provides(FRAME) { self.call(FRAME, ())? } else { None };
        frame.ok_or_else(|| failure!("the scene is not playing"))
    }
}
