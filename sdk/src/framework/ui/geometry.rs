//! [`Rect`], a rectangle on the screen.

use mortise_plugin_api::layout;
use mortise_value::glam::{Vec2, vec2};

/// An axis-aligned rectangle, in points.
#[derive(Clone, Copy, Debug, Default, PartialEq, mortise_sdk_macros::Data)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// Creates a rectangle from its top left corner and its size.
    pub fn new(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    /// Creates a rectangle from its centre and its size.
    pub fn centered(center: Vec2, size: Vec2) -> Self {
        Self::new(center - size / 2.0, size)
    }

    /// Creates a rectangle from any two opposite corners.
    pub fn between(a: Vec2, b: Vec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// Returns the width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Returns the width.
    pub fn width(self) -> f32 {
        self.size().x
    }

    /// Returns the height.
    pub fn height(self) -> f32 {
        self.size().y
    }

    /// Returns the centre.
    pub fn center(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// Returns whether the point is inside the rectangle.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    /// Returns whether the two rectangles overlap.
    pub fn intersects(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// Returns the smallest rectangle that contains both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Returns the rectangle with each side moved inward.
    #[must_use]
    pub fn shrink(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max - by }
    }

    /// Cuts a strip off the left side, and returns the strip.
    pub fn take_left(&mut self, width: f32) -> Self {
        let strip = Self::new(self.min, vec2(width, self.height()));
        self.min.x += width;
        strip
    }

    /// Cuts a strip off the right side, and returns the strip.
    pub fn take_right(&mut self, width: f32) -> Self {
        self.max.x -= width;
        Self::new(vec2(self.max.x, self.min.y), vec2(width, self.height()))
    }

    pub(super) fn raw(self) -> layout::Rect {
        layout::Rect { min: self.min.into(), max: self.max.into() }
    }

    pub(super) fn of(rect: layout::Rect) -> Self {
        Self { min: rect.min.into(), max: rect.max.into() }
    }
}
