//! The components for sprites, circles and text. These are neither lit nor tone-mapped, and are blended back to front.

use mortise_sdk::glam::{Vec2, Vec4};
use mortise_sdk::{AssetRef, Color, Component, Data, icons};

/// Whether a sprite or text is placed in the world, or at a corner, an edge or the centre of the screen.
///
/// With a screen anchor, the entity's world position is an offset from that anchor in pixels, with Y up. Every length
/// that is otherwise in metres is then in pixels too.
#[derive(Data, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Anchor {
    /// It is placed in the world, like any other object.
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
    /// The picture's centre.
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
    /// Returns the anchor's position in the picture, from -1 to 1 with Y up. Returns `None` for [`Anchor::World`].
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
    /// The sprite's colour, which multiplies the texture.
    pub color: Color,
    /// The sprite's image. With no image, it is a plain colour.
    #[field(asset = "image")]
    pub texture: AssetRef,
    /// How many times the image repeats along each side.
    #[field(step = 0.02)]
    pub tiling: f32,
    /// Whether the image's pixels are drawn as sharp squares.
    pub pixelated: bool,
    /// Places the sprite in the world or on the screen. On the screen, its position and scale are in pixels.
    pub anchor: Anchor,
    /// Its sorting layer. It is drawn over the see-through things of lower layers, even those that are nearer.
    pub layer: i32,
    /// The part of the image that is used: its left edge, top edge, width and height in pixels.
    #[field(step = 1.0)]
    pub region: Option<Vec4>,
    /// How many frames lie side by side in the image or its region.
    #[field(range = 1..)]
    pub columns: u32,
    /// How many rows of frames it has.
    #[field(range = 1..)]
    pub rows: u32,
    /// The frame that is shown. Frames count from 0 at the top left, row by row.
    pub frame: u32,
    /// Whether left and right are swapped.
    pub flip_x: bool,
    /// Whether top and bottom are swapped.
    pub flip_y: bool,
}

impl Default for SpriteRenderer {
    fn default() -> Self {
        Self {
            color: Color::WHITE,
            texture: AssetRef::default(),
            tiling: 1.0,
            pixelated: false,
            anchor: Anchor::World,
            layer: 0,
            region: None,
            columns: 1,
            rows: 1,
            frame: 0,
            flip_x: false,
            flip_y: false,
        }
    }
}

impl SpriteRenderer {
    /// Returns whether it shows only a part of its image.
    pub fn is_sheet(&self) -> bool {
        self.region.is_some() || self.columns > 1 || self.rows > 1
    }

    /// Returns the corner and the size of the part that it shows, in the pixels of an image of this size. A frame past
    /// the last counts from the first again.
    pub fn shown_part(&self, image: Vec2) -> (Vec2, Vec2) {
        let region = self.region.unwrap_or(Vec4::new(0.0, 0.0, image.x, image.y));
        let (columns, rows) = (self.columns.max(1), self.rows.max(1));
        let size = Vec2::new(region.z / columns as f32, region.w / rows as f32);
        let cell = Vec2::new((self.frame % columns) as f32, (self.frame / columns % rows) as f32);
        (Vec2::new(region.x, region.y) + cell * size, size)
    }
}

/// Draws a disc or a ring, one metre wide, in its entity's XY plane.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(view = "CircleRenderer", icon = icons::CIRCLE, order = -44)]
pub struct CircleRenderer {
    /// Its colour.
    pub color: Color,
    /// How much of the radius is filled, from the rim inward.
    #[field(range = 0.0..=1.0)]
    pub thickness: f32,
    /// The width over which each edge fades out, as a fraction of the radius.
    #[field(range = 0.0..=1.0)]
    pub fade: f32,
    /// Its sorting layer. It is drawn over the see-through things of lower layers, even those that are nearer.
    pub layer: i32,
}

impl Default for CircleRenderer {
    fn default() -> Self {
        Self { color: Color::WHITE, thickness: 1.0, fade: 0.005, layer: 0 }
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

/// Draws text in its entity's XY plane.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(view = "Text", icon = icons::TEXT_FIELDS, order = -43)]
pub struct TextRenderer {
    /// The text to draw.
    #[field(multiline)]
    pub text: String,
    /// The font. With no font, the text is drawn in Inter.
    #[field(asset = "font")]
    pub font: AssetRef,
    /// The font size, in metres. If the text is anchored to the screen, the size is in pixels.
    #[field(range = 0.0.., step = 0.01)]
    pub size: f32,
    /// Its colour.
    pub color: Color,
    /// Which part of each line is at the entity's origin.
    pub alignment: TextAlignment,
    /// Which part of the text's height is at the entity's origin.
    pub vertical_alignment: VerticalAlignment,
    /// The distance from one line to the next, as a multiple of the size.
    #[field(range = 0.1.., step = 0.01)]
    pub line_spacing: f32,
    /// Places the text in the world or on the screen. On the screen, its position and size are in pixels.
    pub anchor: Anchor,
    /// Its sorting layer. It is drawn over the see-through things of lower layers, even those that are nearer.
    pub layer: i32,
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
            layer: 0,
        }
    }
}
