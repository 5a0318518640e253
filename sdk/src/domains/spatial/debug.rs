//! Debug drawing: lines and circles that any code can show in the viewports.

use super::services::{self, DebugLine};
use mortise_sdk::extensions::Callable;
use mortise_sdk::glam::Vec3;
use mortise_sdk::{Color, Editor, Packed};
use std::f32::consts::TAU;

/// Returns the points of a closed circle in the plane that is perpendicular to `normal`.
pub fn circle_points(center: Vec3, normal: Vec3, radius: f32) -> Vec<Vec3> {
    const SEGMENTS: u8 = 64;
    let (across, along) = normal.normalize_or(Vec3::Y).any_orthonormal_pair();
    let point = |step: u8| {
        let (sin, cos) = (f32::from(step % SEGMENTS) / f32::from(SEGMENTS) * TAU).sin_cos();
        center + (across * cos + along * sin) * radius
    };
    (0..=SEGMENTS).map(point).collect()
}

impl Editor {
    /// Shows a line through points in world space, in every viewport, for this many seconds. With zero seconds, it
    /// shows for one frame. To draw in every frame, declare an [`Overlay`](super::Overlay) instead.
    pub fn debug_line(&self, points: &[Vec3], color: Color, seconds: f32) {
        let line = DebugLine { points: Packed(points.to_vec()), color, seconds };
        // A line that no viewport takes is no reason to stop the code that is being debugged.
        services::DEBUG_LINE.call_or_log((line,));
    }

    /// Like [`Editor::debug_line`], for a circle in the plane that is perpendicular to `normal`.
    pub fn debug_circle(&self, center: Vec3, normal: Vec3, radius: f32, color: Color, seconds: f32) {
        self.debug_line(&circle_points(center, normal, radius), color, seconds);
    }
}
