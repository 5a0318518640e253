//! Rectangles on the screen.

use crate::glam::{Vec2, vec2};
use mortise_plugin_api::layout;

/// An axis-aligned rectangle, in points.
#[derive(Clone, Copy, Debug, Default, PartialEq, crate::Data)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// From its top left corner and size.
    pub fn new(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    /// From its centre and size.
    pub fn centered(center: Vec2, size: Vec2) -> Self {
        Self::new(center - size / 2.0, size)
    }

    /// From any two opposite corners.
    pub fn between(a: Vec2, b: Vec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// Its width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Its width.
    pub fn width(self) -> f32 {
        self.size().x
    }

    /// Its height.
    pub fn height(self) -> f32 {
        self.size().y
    }

    /// Its centre.
    pub fn center(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// Whether the point is inside it.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    /// It with each side moved inward.
    #[must_use]
    pub fn shrink(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max - by }
    }

    /// Cuts a strip off its left side and gives that.
    pub fn take_left(&mut self, width: f32) -> Self {
        let strip = Self::new(self.min, vec2(width, self.height()));
        self.min.x += width;
        strip
    }

    /// Cuts a strip off its right side and gives that.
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
