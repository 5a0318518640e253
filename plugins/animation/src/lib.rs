//! Plays the clips of models, and the frames of sprites.
//!
//! [`sampling`] reads a clip at a time, and [`rigs`] finds the entities that it moves. [`playback`] runs each
//! `Animator` in a playing scene, and [`preview`] shows a clip in the edited one. [`sprites`] flips through frames.

#![forbid(unsafe_code)]

mod playback;
mod preview;
mod rigs;
mod sampling;
mod sprites;

use mortise_sdk::prelude::*;
use mortise_sdk::register_component;
use mortise_sdk::spatial::{AnimationTarget, Animator};

register_component!(Animator);
register_component!(AnimationTarget);

/// Moves a time forward or backward in something of this length. Gives the new time, and whether it has reached an end.
fn advance(time: f32, step: f32, length: f32, is_looped: bool) -> (f32, bool) {
    let next = time + step;
    match is_looped {
        _ if length <= 0.0 || !next.is_finite() => (0.0, !is_looped),
        true => (next.rem_euclid(length), false),
        false => (next.clamp(0.0, length), (step > 0.0 && next >= length) || (step < 0.0 && next <= 0.0)),
    }
}

export_plugin!(id = "animation");
