//! The flat things that a renderer draws: sprites, circles and text. They are neither lit nor
//! tone-mapped, and are blended back to front.

use crate::glam::Vec2;
use crate::{AssetRef, Color, Component, Data, icons};

/// What a sprite or a text is placed against.
///
/// On the screen, its entity's world position is an offset from the anchor in pixels, with Y up,
/// and every length that is otherwise in metres is in pixels too.
#[derive(Data, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Anchor {
    /// It stands in the scene.
    #[default]
    World,
    /// The picture's top left corner.
    TopLeft,
    /// The middle of its top edge.
    Top,
    /// Its top right corner.
    TopRight,
    /// The middle of its left edge.
    Left,
    /// Its middle.
    Center,
    /// The middle of its right edge.
    Right,
    /// Its bottom left corner.
    BottomLeft,
    /// The middle of its bottom edge.
    Bottom,
    /// Its bottom right corner.
    BottomRight,
}

impl Anchor {
    /// Its place in the picture, from -1 to 1 with Y up; or nothing for the world.
    pub fn place(self) -> Option<Vec2> {
        let (x, y) = match self {
            Self::World => return None,
            Self::TopLeft => (-1.0, 1.0),
            Self::Top => (0.0, 1.0),
            Self::TopRight => (1.0, 1.0),
            Self::Left => (-1.0, 0.0),
            Self::Center => (0.0, 0.0),
            Self::Right => (1.0, 0.0),
            Self::BottomLeft => (-1.0, -1.0),
            Self::Bottom => (0.0, -1.0),
            Self::BottomRight => (1.0, -1.0),
        };
        Some(Vec2::new(x, y))
    }
}

/// Draws a one-metre square in its entity's XY plane.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(view = "SpriteRenderer", icon = icons::IMAGE, order = -45)]
pub struct SpriteRenderer {
    /// Its colour, by which the texture is multiplied.
    pub color: Color,
    /// Its picture. With none it is plain.
    #[field(asset = "image")]
    pub texture: AssetRef,
    /// How many times the picture repeats along each side.
    #[field(step = 0.02)]
    pub tiling: f32,
    /// The picture's pixels are sharp squares.
    pub pixelated: bool,
    /// On the screen, its position and scale are in pixels.
    pub anchor: Anchor,
}

impl Default for SpriteRenderer {
    fn default() -> Self {
        Self { color: Color::WHITE, texture: AssetRef::default(), tiling: 1.0, pixelated: false, anchor: Anchor::World }
    }
}

/// Draws a disc or a ring, one metre wide, in its entity's XY plane.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(view = "CircleRenderer", icon = icons::CIRCLE, order = -44)]
pub struct CircleRenderer {
    /// Its colour.
    pub color: Color,
    /// How much of its radius is filled, from the rim inward.
    #[field(range = 0.0..=1.0)]
    pub thickness: f32,
    /// How much of its radius each edge takes to fade.
    #[field(range = 0.0..=1.0)]
    pub fade: f32,
}

impl Default for CircleRenderer {
    fn default() -> Self {
        Self { color: Color::WHITE, thickness: 1.0, fade: 0.005 }
    }
}

/// Which part of each line of a text is at its entity's origin.
#[derive(Data, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TextAlignment {
    /// Its left end.
    Left,
    /// Its middle.
    #[default]
    Center,
    /// Its right end.
    Right,
}

/// Which part of a text's height is at its entity's origin.
#[derive(Data, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum VerticalAlignment {
    /// The top of its first line.
    Top,
    /// Its middle.
    #[default]
    Middle,
    /// The baseline of its first line.
    Baseline,
    /// The bottom of its last line.
    Bottom,
}

/// Draws writing in its entity's XY plane.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(view = "Text", icon = icons::TEXT_FIELDS, order = -43)]
pub struct TextRenderer {
    /// What it says.
    #[field(multiline)]
    pub text: String,
    /// Its typeface. With none it is Inter.
    #[field(asset = "font")]
    pub font: AssetRef,
    /// The height of its type, in metres; or in pixels on the screen.
    #[field(range = 0.0.., step = 0.01)]
    pub size: f32,
    /// Its colour.
    pub color: Color,
    /// Which part of each line is at the origin.
    pub alignment: TextAlignment,
    /// Which part of its height is at the origin.
    pub vertical_alignment: VerticalAlignment,
    /// From one line to the next, as a multiple of the size.
    #[field(range = 0.1.., step = 0.01)]
    pub line_spacing: f32,
    /// On the screen, its position and size are in pixels.
    pub anchor: Anchor,
}

impl Default for TextRenderer {
    fn default() -> Self {
        Self {
            text: "Text".into(),
            font: AssetRef::default(),
            size: 0.5,
            color: Color::WHITE,
            alignment: TextAlignment::Center,
            vertical_alignment: VerticalAlignment::Middle,
            line_spacing: 1.2,
            anchor: Anchor::World,
        }
    }
}
