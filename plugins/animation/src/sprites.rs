//! Flips a sprite through some frames of its sheet.

use crate::advance;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::SpriteRenderer;

/// Shows one frame of its sprite's sheet after another, while the scene plays.
#[derive(Component)]
#[component(name = "SpriteAnimator", icon = icons::ANIMATION, requires(SpriteRenderer), order = -42)]
struct SpriteAnimator {
    /// The frame that it starts at.
    first: u32,
    /// How many frames it shows. At 0, it shows all from the first on.
    count: u32,
    /// How many frames it shows in a second.
    #[field(step = 0.1)]
    fps: f32,
    /// Whether it starts again when it ends.
    looped: bool,
    /// Whether it is running. This turns off at the end, unless it is looped.
    playing: bool,
    /// How long it has run for. Set this to 0 to start again.
    #[field(range = 0.0.., step = 0.01, unit = "s")]
    time: f32,
}

impl Default for SpriteAnimator {
    fn default() -> Self {
        Self { first: 0, count: 0, fps: 10.0, looped: true, playing: true, time: 0.0 }
    }
}

#[system]
fn flip_frames(time: &Time, animator: &mut SpriteAnimator, sprite: &mut SpriteRenderer) {
    if !animator.playing || animator.fps <= 0.0 {
        return;
    }
    let remaining = sprite.columns.saturating_mul(sprite.rows).saturating_sub(animator.first);
    let count = if animator.count == 0 { remaining.max(1) } else { animator.count };
    let (now, has_ended) = advance(animator.time, time.delta, count as f32 / animator.fps, animator.looped);
    (animator.time, animator.playing) = (now, !has_ended);
    // A sum of steps falls just short of the time at which a frame is due.
    sprite.frame = animator.first.saturating_add(((now * animator.fps + 1e-3) as u32).min(count - 1));
}
