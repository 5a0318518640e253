//! Sprites, circles and glyphs as the instances that `shapes_2d.wgsl` reads.

use super::materials::{Surfaces, Wanted};
use crate::scene::{Figure, Shape2d};
use crate::text::TEXELS_PER_UNIT;
use mortise_sdk::gpu::{Attribute, Handle};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::View;

/// A corner and whether it is on the screen; two sides, with the shape and the number for picking;
/// the corners in the texture; the linear colour; and the shape's own two numbers.
pub const QUAD: &[Attribute] = &[Attribute::VEC4; 6];
pub type Quad = [Vec4; 6];

/// In the order of the shader's constants.
#[derive(Clone, Copy)]
enum Shape {
    Plain,
    Textured,
    Circle,
    Glyph,
}

/// Hands over each of a 2D shape's quads, with the group of its texture if it needs one. With a
/// `number` it is for picking, where a text is one solid box.
pub fn of(
    shape_2d: &Shape2d,
    view: &View,
    number: Option<f32>,
    surfaces: &mut Surfaces,
    mut take: impl FnMut(Quad, Option<Handle>),
) -> Result<()> {
    let (matrix, anchor) = (shape_2d.world_from_local, shape_2d.anchor());
    let shift = (anchor.unwrap_or_default() * view.rect.size() / 2.0).extend(0.0);
    let quad = |shape: Shape, place: Rect, uv: Rect, color: Color, own: Vec2| {
        [
            (matrix.transform_point3(place.min.extend(0.0)) + shift).extend(f32::from(anchor.is_some())),
            (matrix.x_axis * place.width()).with_w(f32::from(shape as u8)),
            (matrix.y_axis * place.height()).with_w(number.unwrap_or_default()),
            vec4(uv.min.x, uv.max.y, uv.max.x, uv.min.y),
            color.to_linear(),
            vec4(own.x, own.y, 0.0, 0.0),
        ]
    };
    let (place, centered) = (shape_2d.extent(), Rect::centered(Vec2::ZERO, Vec2::splat(2.0)));
    match &shape_2d.figure {
        Figure::Sprite(sprite) if sprite.texture.is_empty() => {
            take(quad(Shape::Plain, place, centered, sprite.color, Vec2::ZERO), None);
        }
        Figure::Sprite(sprite) => {
            let (texture, repeats) = (sprite.texture.clone(), !(0.0..=1.0).contains(&sprite.tiling));
            let surface = surfaces.get(&Wanted::Sprite { texture, pixelated: sprite.pixelated, repeats })?;
            // Tiles count from the bottom left corner.
            let uv = Rect { min: vec2(0.0, 1.0 - sprite.tiling), max: vec2(sprite.tiling, 1.0) };
            take(quad(Shape::Textured, place, uv, sprite.color, Vec2::ZERO), Some(surface.group));
        }
        Figure::Circle(circle) => {
            take(quad(Shape::Circle, place, centered, circle.color, vec2(circle.thickness, circle.fade)), None);
        }
        Figure::Text(text, _) if number.is_some() => {
            take(quad(Shape::Plain, place, centered, text.color, Vec2::ZERO), None)
        }
        Figure::Text(text, layout) => {
            for glyph in &layout.glyphs {
                let quad = quad(Shape::Glyph, glyph.place, glyph.uv, text.color, Vec2::X * TEXELS_PER_UNIT);
                take(quad, Some(glyph.page.group()?));
            }
        }
    }
    Ok(())
}
