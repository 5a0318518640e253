//! [`Environment`], which sets the light, the sky and the fog of a whole scene.

use mortise_sdk::{AssetRef, Color, Component, Data, icons};

/// How light that is brighter than the screen can show is brought into its range.
#[derive(Data, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ToneMapping {
    /// The middle tones stay as they are, and bright ones fade smoothly toward white.
    #[default]
    Neutral,
    /// It has more contrast, as film does.
    Filmic,
    /// Whatever is too bright is cut off.
    Clamp,
}

/// The light, the sky and the fog of the whole scene. If several are switched on, the first in the Hierarchy counts.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(view = "Environment", icon = icons::LANDSCAPE, order = -55)]
pub struct Environment {
    /// Multiplies the light that comes from the sky. At 0, whatever no light shines on is black.
    #[field(range = 0.0.., step = 0.01)]
    pub ambient: f32,
    /// A panorama that surrounds the scene, lights it and shows in reflections. An HDR file lights best.
    #[field(asset = "image")]
    pub sky: AssetRef,
    /// How far the panorama is turned around the vertical axis.
    #[field(step = 0.5, unit = "°")]
    pub sky_rotation: f32,
    /// A colour that is shown in place of the sky. The sky still gives its light.
    pub background: Option<Color>,
    /// How thick the fog is. At 0.1, it hides about two thirds of what is ten metres away.
    #[field(range = 0.0.., step = 0.001)]
    pub fog_density: f32,
    /// The fog's colour.
    pub fog_color: Color,
    /// Multiplies all light before it is shown.
    #[field(range = 0.0.., step = 0.01)]
    pub exposure: f32,
    /// How bright light is brought into the screen's range.
    pub tone_mapping: ToneMapping,
    /// How strongly bright things glow.
    #[field(range = 0.0.., step = 0.01)]
    pub bloom: f32,
    /// Only light that is brighter than this glows. White is 1.
    #[field(range = 0.0.., step = 0.01)]
    pub bloom_threshold: f32,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            ambient: 1.0,
            sky: AssetRef::default(),
            sky_rotation: 0.0,
            background: None,
            fog_density: 0.0,
            fog_color: Color::rgb(0.62, 0.68, 0.76),
            exposure: 1.0,
            tone_mapping: ToneMapping::Neutral,
            bloom: 0.0,
            bloom_threshold: 1.0,
        }
    }
}
