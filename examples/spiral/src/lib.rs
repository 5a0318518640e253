//! Adds a pattern to the `arrange` example. It loads without that plugin too, and then does nothing.

#![forbid(unsafe_code)]

use example_arrange_interface::PATTERN;
use mortise_sdk::prelude::*;

/// The steps of a spiral staircase, eight to a turn.
#[extension(PATTERN, title = "Spiral")]
fn stairs(index: u32, _count: u32) -> Vec3 {
    Quat::from_rotation_y(index as f32 * std::f32::consts::FRAC_PI_4) * vec3(2.0, 0.25 * index as f32, 0.0)
}

export_plugin!(id = "spiral");
