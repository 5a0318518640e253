//! A camera on a rectangle of the screen: from the world to points, and back.

use super::{Camera, Projection, Ray};
use crate::glam::{Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec4};
use crate::record;
use crate::ui::Rect;

record! {
    /// A camera, and where on the screen its picture lies.
    #[derive(Copy)]
    pub struct View {
        /// Where the camera is.
        eye: Vec3,
        /// Where it looks, at unit length.
        forward: Vec3,
        /// The top of its picture, at unit length and square to `forward`.
        up: Vec3,
        /// Things keep their size at any distance.
        orthographic: bool,
        /// The height of what it sees, in metres: at any distance if it is orthographic, and
        /// otherwise one metre away.
        height: f32,
        /// Nothing nearer shows. It can be negative in an orthographic view.
        near: f32,
        /// Nothing farther shows.
        far: f32,
        /// The picture's place, in points.
        rect: Rect,
        /// Physical pixels in one point.
        pixels_per_point: f32,
    }
}

impl View {
    /// The view through a camera. Values that give no picture are moved to the nearest that do.
    pub fn through(camera: &Camera, eye: Vec3, rotation: Quat, rect: Rect) -> Self {
        let orthographic = camera.projection == Projection::Orthographic;
        let (height, near) = match camera.projection {
            Projection::Orthographic => (camera.size.max(1e-6), camera.near),
            Projection::Perspective => {
                (2.0 * (camera.fov.clamp(0.01, 179.0) / 2.0).to_radians().tan(), camera.near.max(1e-6))
            }
        };
        let far = camera.far.max(near + near.abs().max(1e-3) * 1e-3);
        let (forward, up) = (rotation * Vec3::NEG_Z, rotation * Vec3::Y);
        Self { eye, forward, up, orthographic, height, near, far, rect, pixels_per_point: 1.0 }
    }

    /// The right of its picture.
    pub fn right(&self) -> Vec3 {
        self.forward.cross(self.up)
    }

    /// How far in front of the camera a point is.
    pub fn depth(&self, point: Vec3) -> f32 {
        (point - self.eye).dot(self.forward)
    }

    /// The direction in which the camera sees a point.
    pub fn toward(&self, point: Vec3) -> Vec3 {
        if self.orthographic { self.forward } else { (point - self.eye).normalize_or(self.forward) }
    }

    /// How many metres one point of the screen covers at a place. A handle that is this many times
    /// `n` long looks `n` points long.
    pub fn metres_per_point(&self, at: Vec3) -> f32 {
        self.scale_at(self.depth(at))
    }

    fn scale_at(&self, depth: f32) -> f32 {
        self.height / self.rect.height().max(1.0) * if self.orthographic { 1.0 } else { depth.max(self.near) }
    }

    /// Where a point of the world is on the screen, unless it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        (self.depth(point) >= self.near).then(|| self.flatten(point))
    }

    fn flatten(&self, point: Vec3) -> Vec2 {
        let offset = point - self.eye;
        self.rect.center() + vec2(offset.dot(self.right()), -offset.dot(self.up)) / self.metres_per_point(point)
    }

    /// The part of a segment that is in front of the camera, on the screen.
    pub fn project_segment(&self, from: Vec3, to: Vec3) -> Option<[Vec2; 2]> {
        let (start, end) = (self.depth(from) - self.near, self.depth(to) - self.near);
        let cut = |point, depth: f32| if depth < 0.0 { from.lerp(to, start / (start - end)) } else { point };
        (start.max(end) >= 0.0).then(|| [self.flatten(cut(from, start)), self.flatten(cut(to, end))])
    }

    /// The point of the world that lies at this depth under a point of the screen.
    pub fn unproject(&self, point: Vec2, depth: f32) -> Vec3 {
        let offset = (point - self.rect.center()) * self.scale_at(depth);
        self.eye + self.forward * depth + self.right() * offset.x - self.up * offset.y
    }

    /// The ray of everything that lies under a point of the screen.
    pub fn ray(&self, point: Vec2) -> Ray {
        let offset = (point - self.rect.center()) * self.height / self.rect.height().max(1.0);
        let aside = self.right() * offset.x - self.up * offset.y;
        if self.orthographic {
            Ray { origin: self.eye + aside + self.forward * self.near, direction: self.forward }
        } else {
            Ray { origin: self.eye, direction: (self.forward + aside).normalize() }
        }
    }

    /// The size of its picture in pixels.
    pub fn pixels(&self) -> [u32; 2] {
        (self.rect.size() * self.pixels_per_point).round().max(Vec2::ONE).to_array().map(|length| length as u32)
    }

    /// The matrix for a shader. Depth is reversed, for precision: 1 is near and 0 is far.
    pub fn clip_from_world(&self) -> Mat4 {
        let row = |axis: Vec3| axis.extend(-axis.dot(self.eye));
        let view_from_world = Mat4::from_cols(row(self.right()), row(self.up), row(self.forward), Vec4::W).transpose();
        let y = 2.0 / self.height;
        let x = y * self.rect.height().max(1.0) / self.rect.width().max(1.0);
        let (near, far, span) = (self.near, self.far, self.far - self.near);
        let (z, w) = if self.orthographic {
            (vec4(0.0, 0.0, -1.0 / span, 0.0), vec4(0.0, 0.0, far / span, 1.0))
        } else {
            (vec4(0.0, 0.0, -near / span, 1.0), vec4(0.0, 0.0, near * (far / span), 0.0))
        };
        Mat4::from_cols(Vec4::X * x, Vec4::Y * y, z, w) * view_from_world
    }
}
