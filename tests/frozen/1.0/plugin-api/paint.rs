//! Free drawing, clipped to the current container. [`crate::layout`] says when it is allowed.

use crate::gpu::GpuHandle;
use crate::layout::{Point, Rect, Rgba};
use crate::widgets::TextStyle;
use crate::{RSlice, RStr, StableAbi};

/// An outline.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct Stroke {
    /// In points; zero for none.
    pub width: f32,
    /// Its colour.
    pub color: Rgba,
}

table! {
    /// Paints shapes, text and textures.
    PaintTable, PaintRef, "ui.paint" {
        /// The theme's colour of this name, such as `accent`.
        theme: extern "C" fn(name: RStr<'_>, out: &mut Rgba),
        /// A rectangle with rounded corners.
        rect: extern "C" fn(rect: Rect, radius: f32, fill: &Rgba, stroke: Stroke),
        /// A circle.
        circle: extern "C" fn(center: &Point, radius: f32, fill: &Rgba, stroke: Stroke),
        /// An open line through the points.
        line: extern "C" fn(points: RSlice<'_, Point>, stroke: Stroke),
        /// A convex polygon.
        polygon: extern "C" fn(points: RSlice<'_, Point>, fill: &Rgba, stroke: Stroke),
        /// Text at most `width` wide whose point `anchor` (0 to 1 each way) lies at `at`. With
        /// `draw` off it is only measured. Gives the rectangle that it covers.
        text: extern "C" fn(text: RStr<'_>, at: &Point, anchor: &Point, width: f32, style: TextStyle, draw: bool) -> Rect,
        /// A texture of format `RGBA8` that holds sRGB values.
        image: extern "C" fn(texture: GpuHandle, rect: Rect),
    }
}
