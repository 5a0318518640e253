//! [`View`], a camera shown in a rectangle of the screen. It converts between world space and screen positions.

use super::{Camera, Projection, Ray};
use mortise_sdk::glam::{Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec4};
use mortise_sdk::record;
use mortise_sdk::ui::Rect;

record! {
    /// A camera, and where on the screen its picture lies.
    #[derive(Copy)]
    pub struct View {
        /// Where the camera is.
        eye: Vec3,
        /// The direction in which the camera looks, at unit length.
        forward: Vec3,
        /// The direction of the top of the picture. It has unit length, and is perpendicular to `forward`.
        up: Vec3,
        /// Whether the view is orthographic, so that things keep their size at any distance.
        orthographic: bool,
        /// The height of the visible area, in metres. In a perspective view, this is measured one metre from the
        /// camera. In an orthographic view, it is the same at any distance.
        height: f32,
        /// Nothing nearer than this is shown. It can be negative in an orthographic view.
        near: f32,
        /// Nothing farther than this is shown.
        far: f32,
        /// Where the picture is on the screen, in points.
        rect: Rect,
        /// The number of physical pixels in one point.
        pixels_per_point: f32,
    }
}

impl View {
    /// Creates the view through a camera. Camera settings that would give no picture are clamped to the nearest ones
    /// that do.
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

    /// Returns the direction in world space that points to the right of the picture.
    pub fn right(&self) -> Vec3 {
        self.forward.cross(self.up)
    }

    /// Returns how far in front of the camera a point is.
    pub fn depth(&self, point: Vec3) -> f32 {
        (point - self.eye).dot(self.forward)
    }

    /// Returns the direction in which the camera sees a point.
    pub fn toward(&self, point: Vec3) -> Vec3 {
        if self.orthographic { self.forward } else { (point - self.eye).normalize_or(self.forward) }
    }

    /// Returns how many metres one screen point covers at a position in the world. To make a handle look `n` points
    /// long, multiply this by `n`.
    pub fn metres_per_point(&self, at: Vec3) -> f32 {
        self.scale_at(self.depth(at))
    }

    fn scale_at(&self, depth: f32) -> f32 {
        self.height / self.rect.height().max(1.0) * if self.orthographic { 1.0 } else { depth.max(self.near) }
    }

    /// Returns where a point in world space is on the screen, or `None` if it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        (self.depth(point) >= self.near).then(|| self.flatten(point))
    }

    fn flatten(&self, point: Vec3) -> Vec2 {
        let offset = point - self.eye;
        self.rect.center() + vec2(offset.dot(self.right()), -offset.dot(self.up)) / self.metres_per_point(point)
    }

    /// Returns the screen positions of the ends of a line segment, after cutting off any part behind the camera.
    /// Returns `None` if all of it is behind.
    pub fn project_segment(&self, from: Vec3, to: Vec3) -> Option<[Vec2; 2]> {
        let (start, end) = (self.depth(from) - self.near, self.depth(to) - self.near);
        let cut = |point, depth: f32| if depth < 0.0 { from.lerp(to, start / (start - end)) } else { point };
        (start.max(end) >= 0.0).then(|| [self.flatten(cut(from, start)), self.flatten(cut(to, end))])
    }

    /// Returns the point in world space that lies under a screen position, at this depth.
    pub fn unproject(&self, point: Vec2, depth: f32) -> Vec3 {
        let offset = (point - self.rect.center()) * self.scale_at(depth);
        self.eye + self.forward * depth + self.right() * offset.x - self.up * offset.y
    }

    /// Returns the ray that goes into the scene through a screen position.
    pub fn ray(&self, point: Vec2) -> Ray {
        let offset = (point - self.rect.center()) * self.height / self.rect.height().max(1.0);
        let aside = self.right() * offset.x - self.up * offset.y;
        if self.orthographic {
            Ray { origin: self.eye + aside + self.forward * self.near, direction: self.forward }
        } else {
            Ray { origin: self.eye, direction: (self.forward + aside).normalize() }
        }
    }

    /// Returns the size of the picture in pixels.
    pub fn pixels(&self) -> [u32; 2] {
        (self.rect.size() * self.pixels_per_point).round().max(Vec2::ONE).to_array().map(|length| length as u32)
    }

    /// Returns the matrix from world space to clip space, for a shader. Depth is reversed for precision: 1 is near and
    /// 0 is far.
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
