//! How glTF's lux and candela relate to a light's intensity, in both directions.

use mortise_sdk::spatial::{Light, LightKind};
use std::f32::consts::PI;

/// The lux of a sun, or the candela of a lamp, whose intensity is 1. It makes a white matt surface
/// show as white in a viewer at its default exposure.
pub const UNIT: f32 = PI;

/// What a file that we wrote says of itself. Its lights need no exposure.
pub const GENERATOR: &str = "Mortise";

/// What to multiply the intensities of another tool's lights by.
///
/// Some files are lit for an exposure of 1, and others, as Blender's are, in physical units, which
/// would leave nothing but white. glTF does not say which, so their size has to.
pub fn exposure<'a>(lights: impl Iterator<Item = &'a Light> + Clone) -> f32 {
    const LUMENS_PER_WATT: f32 = 683.0;
    const BRIGHTEST_SUN: f32 = 2.0;
    let brightest = |suns: bool| {
        let chosen = lights.clone().filter(|light| (light.kind == LightKind::Directional) == suns);
        chosen.map(|light| light.intensity).fold(0.0, f32::max)
    };
    let physical = brightest(true) * UNIT > 50.0 || brightest(false) * UNIT > 300.0;
    if physical { 1.0 / LUMENS_PER_WATT.max(brightest(true) / BRIGHTEST_SUN) } else { 1.0 }
}

/// For a lamp that has no range, the distance at which too little of its light is left to see.
pub fn reach(intensity: f32) -> f32 {
    (intensity.sqrt() * 50.0).max(10.0)
}
