//! The table for painting shapes, text and textures, clipped to the current container. [`crate::layout`] says when a
//! plugin may call it.

use crate::gpu::GpuHandle;
use crate::layout::{Point, Rect, Rgba};
use crate::widgets::TextStyle;
use crate::{RSlice, RStr, StableAbi};

/// An outline.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct Stroke {
    /// The width in points. Zero means no outline.
    pub width: f32,
    /// Its colour.
    pub color: Rgba,
}

table! {
    /// Paints shapes, text and textures.
    PaintTable, PaintRef, "ui.paint" {
        /// Reads the theme's colour of this name, such as `accent`.
        theme: extern "C" fn(name: RStr<'_>, out: &mut Rgba),
        /// Paints a rectangle with rounded corners.
        rect: extern "C" fn(rect: Rect, radius: f32, fill: &Rgba, stroke: Stroke),
        /// Paints a circle.
        circle: extern "C" fn(center: &Point, radius: f32, fill: &Rgba, stroke: Stroke),
        /// Paints an open line through the points.
        line: extern "C" fn(points: RSlice<'_, Point>, stroke: Stroke),
        /// Paints a convex polygon.
        polygon: extern "C" fn(points: RSlice<'_, Point>, fill: &Rgba, stroke: Stroke),
        /// Paints text that is at most `width` wide, and returns the rectangle that it covers. `anchor` is a point of
        /// that rectangle, from 0 to 1 on each axis, and is placed at `at`. If `draw` is false, the text is only
        /// measured.
        text: extern "C" fn(text: RStr<'_>, at: &Point, anchor: &Point, width: f32, style: TextStyle, draw: bool) -> Rect,
        /// Paints a texture of format `RGBA8` that holds sRGB values.
        image: extern "C" fn(texture: GpuHandle, rect: Rect),
    }
}
