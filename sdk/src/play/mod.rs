//! A playing scene: lifecycle hooks, timers and the player's input.
//!
//! The SDK declares the hooks and [`services`]; whichever plugin runs the game calls and provides
//! them. Everything here moves on play time, so the same steps and input give the same result.

mod input;
mod lifecycle;
mod removal;
pub mod services;
mod timers;

pub use input::{GameInput, KEYS, MOUSE_BUTTONS};
pub use lifecycle::{HookInfo, OnAwake, OnDestroy, OnPlay, OnStart, OnStop, OnUpdate};
pub(crate) use removal::{announce_removal, postpone_destroy};
pub use timers::Timer;
