//! What a pass can see, and how finely.

use mortise_sdk::prelude::*;
use mortise_sdk::spatial::View;

/// A level of detail may stray by this many pixels.
const STRAY: f32 = 0.6;

pub struct Lens {
    pub view: View,
    /// The frustum's sides, which face inward.
    planes: [Vec4; 6],
    /// The error that does not show, in metres: at a depth of one metre if `perspective`.
    tolerance: Option<f32>,
    perspective: bool,
}

impl Lens {
    /// For the view's own pixels, or the part of them that the matrix is cropped to.
    pub fn of_view(view: View, clip_from_world: Mat4, simplify: bool) -> Self {
        let tolerance = simplify.then(|| STRAY * view.height / view.pixels()[1] as f32);
        Self { view, planes: planes(clip_from_world), tolerance, perspective: !view.orthographic }
    }

    /// For a shadow map whose texels are this many metres wide.
    pub fn of_sun(view: View, (shadow_from_world, texel): (Mat4, f32), simplify: bool) -> Self {
        Self {
            view,
            planes: planes(shadow_from_world),
            tolerance: simplify.then_some(STRAY * texel),
            perspective: false,
        }
    }

    pub fn sees(&self, (center, radius): (Vec3, f32)) -> bool {
        !self.planes.iter().any(|plane| plane.dot(center.extend(1.0)) < -radius)
    }

    pub fn simplifies(&self) -> bool {
        self.tolerance.is_some()
    }

    /// The error that does not show anywhere in this sphere, in metres.
    pub fn tolerance(&self, (center, radius): (Vec3, f32)) -> f32 {
        let distance = if self.perspective { (self.view.depth(center) - radius).max(0.0) } else { 1.0 };
        self.tolerance.unwrap_or_default() * distance
    }
}

fn planes(clip_from_world: Mat4) -> [Vec4; 6] {
    let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
    [w + x, w - x, w + y, w - y, z, w - z].map(|plane| plane / plane.truncate().length())
}
