//! What a plugin needs in a playing scene: lifecycle hooks, events, timers and the player's input.
//!
//! The SDK only declares the hooks and the [`services`]. The plugin that runs the game calls the hooks and provides the
//! services. Everything here follows the game's clock and not real time, so the same steps and input give the same
//! result.

mod events;
mod input;
mod lifecycle;
pub mod services;
mod timers;

pub use events::{GameEvent, GameEvents, OnEvent};
pub use input::{Action, GAMEPAD_INPUTS, GameInput, KEYS, MOUSE_BUTTONS};
pub use lifecycle::{HookInfo, HookPoint, OnAwake, OnDestroy, OnPlay, OnStart, OnStop, OnUpdate};
pub use timers::Timer;
