//! The editor's own camera, which circles a point of focus. It is view state, never part of a scene.

use crate::Preferences;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{self, Projection, View};

#[derive(Data, Clone, Copy)]
pub struct Camera {
    pub focus: Vec3,
    pub distance: f32,
    /// In degrees.
    pub yaw: f32,
    /// In degrees; negative looks down.
    pub pitch: f32,
    orthographic: bool,
    /// It looks along an axis, and is orthographic until it is turned.
    squared: bool,
    /// The 2D mode: orthographic down -Z. The angles wait for its end.
    pub flat: bool,
}

impl Default for Camera {
    fn default() -> Self {
        let focus = vec3(0.0, 0.5, 0.0);
        Self { focus, distance: 12.0, yaw: 32.0, pitch: -24.0, orthographic: false, squared: false, flat: false }
    }
}

impl Camera {
    pub fn rotation(&self) -> Quat {
        let rotation = if self.flat { Vec3::ZERO } else { vec3(self.pitch, self.yaw, 0.0) };
        Transform { rotation, ..Transform::default() }.quat()
    }

    pub fn eye(&self) -> Vec3 {
        self.focus + self.rotation() * Vec3::Z * self.distance
    }

    pub fn is_orthographic(&self) -> bool {
        self.orthographic || self.squared || self.flat
    }

    pub fn toggle_projection(&mut self) {
        (self.orthographic, self.squared, self.flat) = (!self.is_orthographic(), false, false);
    }

    /// Both projections show things at the focus at the same size.
    pub fn view(&self, rect: Rect, preferences: &Preferences) -> View {
        let (fov, far) = (preferences.field_of_view.clamp(1.0, 170.0), (self.distance * 100.0).max(1000.0));
        let size = 2.0 * self.distance * (fov / 2.0).to_radians().tan();
        let (projection, near, far) = if self.is_orthographic() {
            (Projection::Orthographic, -far, far)
        } else {
            (Projection::Perspective, self.distance * 0.005, far * 10.0)
        };
        let camera = spatial::Camera { projection, fov, size, near, far, ..spatial::Camera::default() };
        View::through(&camera, self.eye(), self.rotation(), rect)
    }

    /// Circles the focus by some degrees of yaw and pitch.
    pub fn orbit(&mut self, by: Vec2) {
        self.yaw = (self.yaw + by.x) % 360.0;
        self.pitch = (self.pitch + by.y).clamp(-90.0, 90.0);
        self.squared &= by == Vec2::ZERO;
    }

    /// Turns where it stands.
    pub fn turn(&mut self, by: Vec2) {
        let eye = self.eye();
        self.orbit(by);
        self.focus += eye - self.eye();
    }

    /// Multiplies its distance, and keeps `anchor` where it is on the screen.
    pub fn zoom(&mut self, factor: f32, anchor: Vec3) {
        let before = self.distance;
        self.set_distance(before * factor);
        self.focus = anchor + (self.focus - anchor) * (self.distance / before);
    }

    pub fn set_distance(&mut self, distance: f32) {
        self.distance = distance.clamp(0.01, 1e6);
    }

    /// Looks at the focus from this side of it.
    pub fn look_from(&mut self, side: Vec3) {
        self.yaw = if side.x == 0.0 && side.z == 0.0 { 0.0 } else { side.x.atan2(side.z).to_degrees() };
        self.pitch = -side.y.atan2(side.x.hypot(side.z)).to_degrees();
        (self.squared, self.flat) = (false, false);
    }

    /// Looks at the focus squarely from the end of an axis.
    pub fn look_from_axis(&mut self, side: Vec3) {
        self.look_from(side);
        self.squared = true;
    }

    /// Moves, without turning, until the box fills most of a view of this shape.
    pub fn frame(&mut self, bounds: Bounds, rect: Rect, preferences: &Preferences) {
        let radius = Some(bounds.size().length() / 2.0).filter(|radius| *radius > 0.0).unwrap_or(1.5);
        let narrowing = if rect.height() > 0.0 { (rect.width() / rect.height()).clamp(0.1, 1.0) } else { 1.0 };
        let half_angle = ((preferences.field_of_view.clamp(1.0, 170.0) / 2.0).to_radians().tan() * narrowing).atan();
        self.focus = bounds.center();
        self.set_distance(radius / half_angle.sin() * 1.1);
    }
}
