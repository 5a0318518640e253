//! Sprites, circles and glyphs as the instances that `shapes_2d.wgsl` reads.

use super::materials::{Surfaces, Wanted};
use crate::scene::{Figure, Shape2d};
use crate::text::TEXELS_PER_UNIT;
use mortise_sdk::gpu::{Attribute, Handle};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::View;

/// A corner and whether it is on the screen; two sides, with the shape and the number for picking;
/// the corners in the texture; the linear colour; and the shape's own numbers.
pub const QUAD: &[Attribute] = &[Attribute::VEC4; 6];
pub type Quad = [Vec4; 6];

/// In the order of the shader's constants.
#[derive(Clone, Copy)]
enum Shape {
    Plain,
    Textured,
    Circle,
    Glyph,
    /// A part of a texture.
    Sheet,
}

/// Hands over each of a 2D shape's quads, with the group of its texture if it needs one. With a
/// `number` it is for picking, where a text is one solid box. Gives whether it shows the target of a camera.
pub fn of(
    shape_2d: &Shape2d,
    (view, snap): (&View, bool),
    number: Option<f32>,
    surfaces: &mut Surfaces,
    mut take: impl FnMut(Quad, Option<Handle>),
) -> Result<bool> {
    let (matrix, anchor) = (shape_2d.world_from_local, shape_2d.anchor());
    let mut shift = (anchor.unwrap_or_default() * view.rect.size() / 2.0).extend(0.0);
    if snap && anchor.is_none() && matches!(shape_2d.figure, Figure::Sprite(_)) {
        shift = step_to_pixel(view, matrix.transform_point3(shape_2d.extent().min.extend(0.0)));
    }
    let quad = |shape: Shape, place: Rect, uv: Rect, color: Color, own: Vec4| {
        [
            (matrix.transform_point3(place.min.extend(0.0)) + shift).extend(f32::from(anchor.is_some())),
            (matrix.x_axis * place.width()).with_w(f32::from(shape as u8)),
            (matrix.y_axis * place.height()).with_w(number.unwrap_or_default()),
            vec4(uv.min.x, uv.max.y, uv.max.x, uv.min.y),
            color.to_linear(),
            own,
        ]
    };
    let (place, centered) = (shape_2d.extent(), Rect::centered(Vec2::ZERO, Vec2::splat(2.0)));
    match &shape_2d.figure {
        Figure::Sprite(sprite) if sprite.texture.is_empty() => {
            take(quad(Shape::Plain, place, centered, sprite.color, Vec4::ZERO), None);
        }
        Figure::Sprite(sprite) => {
            let (texture, repeats) =
                (sprite.texture.clone(), !(0.0..=1.0).contains(&sprite.tiling) && !sprite.is_sheet());
            let surface = surfaces.get(&Wanted::Sprite { texture, pixelated: sprite.pixelated, repeats })?;
            // Tiles count from the bottom left corner.
            let mut uv = Rect { min: vec2(0.0, 1.0 - sprite.tiling), max: vec2(sprite.tiling, 1.0) };
            if sprite.flip_x {
                std::mem::swap(&mut uv.min.x, &mut uv.max.x);
            }
            if sprite.flip_y {
                std::mem::swap(&mut uv.min.y, &mut uv.max.y);
            }
            let (corner, size) = sprite.shown_part(surface.size);
            let part =
                vec4(corner.x, corner.y, size.x, size.y) / surface.size.extend(surface.size.x).extend(surface.size.y);
            let shape = if sprite.is_sheet() { Shape::Sheet } else { Shape::Textured };
            take(quad(shape, place, uv, sprite.color, part), Some(surface.group));
            return Ok(surface.shows_target);
        }
        Figure::Circle(circle) => {
            take(
                quad(Shape::Circle, place, centered, circle.color, vec4(circle.thickness, circle.fade, 0.0, 0.0)),
                None,
            );
        }
        Figure::Text(text, _) if number.is_some() => {
            take(quad(Shape::Plain, place, centered, text.color, Vec4::ZERO), None)
        }
        Figure::Text(text, layout) => {
            for glyph in &layout.glyphs {
                let quad = quad(Shape::Glyph, glyph.place, glyph.uv, text.color, Vec4::X * TEXELS_PER_UNIT);
                take(quad, Some(glyph.page.group()?));
            }
        }
    }
    Ok(false)
}

/// What moves a point of an orthographic view to the nearest corner of a pixel.
fn step_to_pixel(view: &View, point: Vec3) -> Vec3 {
    let size = Vec2::from(view.pixels().map(|side| side as f32));
    let (pixel, offset) = (view.height / size.y, point - view.eye);
    let place = vec2(offset.dot(view.right()), offset.dot(view.up)) / pixel + size / 2.0;
    // Sprites that lie exactly between two pixels must all go the same way, or gaps would open between them.
    let step = ((place + 0.51).floor() - place) * pixel;
    view.right() * step.x + view.up * step.y
}
