//! [`Transform`], the pose of an entity in its parent's space, and its conversion to and from matrices.
//!
//! Many combinations of angles and scale signs give the same matrix. A conversion from a matrix picks the combination
//! that is nearest to what the user has typed.

use mortise_sdk::glam::{Mat3, Mat4, Quat, Vec3, vec3};
use mortise_sdk::{Component, icons};

/// Where an entity is, relative to its parent.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(view = "Transform", essential, order = -100, icon = icons::OPEN_WITH)]
pub struct Transform {
    /// The position, in metres.
    #[field(step = 0.02)]
    pub position: Vec3,
    /// Euler angles in degrees, kept exactly as you typed them. The entity rotates around Z first, then X, then Y.
    #[field(step = 0.5, unit = "°")]
    pub rotation: Vec3,
    /// The scale along each of the entity's own axes.
    #[field(step = 0.01)]
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self::at(Vec3::ZERO)
    }
}

impl Transform {
    /// Creates a transform at a position, with no rotation or scaling.
    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Vec3::ZERO, scale: Vec3::ONE }
    }

    /// Returns the matrix from the entity's local space to its parent's space.
    #[inline]
    pub fn matrix(&self) -> Mat4 {
        let Mat3 { x_axis, y_axis, z_axis } = self.axes();
        // Adding zero turns a negative zero into a plain one.
        let scaled = |axis: Vec3, scale: f32| axis.extend(0.0) * scale + 0.0;
        let Vec3 { x, y, z } = self.scale;
        Mat4::from_cols(scaled(x_axis, x), scaled(y_axis, y), scaled(z_axis, z), self.position.extend(1.0))
    }

    /// Returns the rotation as a quaternion: `Ry * Rx * Rz`.
    pub fn quat(&self) -> Quat {
        Quat::from_mat3(&self.axes()).normalize()
    }

    /// Sets the rotation, using the Euler angles nearest to the present ones. So an angle of 179 goes on to 181,
    /// instead of jumping to -179.
    pub fn set_quat(&mut self, rotation: Quat) {
        self.set_axes(Mat3::from_quat(rotation));
    }

    /// Sets the pose from a matrix. Where it can, it keeps the present angles and the signs of the present scale.
    ///
    /// Returns false if the matrix has shear, which a `Transform` cannot hold. The position is then exact, and the
    /// rotation and scale are the nearest possible.
    pub fn set_matrix(&mut self, parent_from_local: Mat4) -> bool {
        let wanted = columns(Mat3::from_mat4(parent_from_local));
        let present = columns(self.axes());
        let sign = |axis: usize| if self.scale[axis] < 0.0 { -1.0 } else { 1.0 };
        if let Some(mut axes) = directions([0, 1, 2].map(|axis| wanted[axis] * sign(axis)), present) {
            if from_columns(axes).determinant() < 0.0 {
                // One sign has to change. The axis that points most backward needs the least turn.
                let backward = vec3(axes[0].dot(present[0]), axes[1].dot(present[1]), axes[2].dot(present[2]));
                axes[backward.min_position()] *= -1.0;
            }
            self.set_axes(nearest_rotation(from_columns(axes)));
        }
        let axes = columns(self.axes());
        self.position = parent_from_local.w_axis.truncate();
        self.scale = Vec3::from_array([0, 1, 2].map(|axis| {
            let scale = axes[axis].dot(wanted[axis]);
            tidy(scale, self.scale[axis], scale.abs() * 2e-6)
        }));
        (0..3).all(|axis| (axes[axis] * self.scale[axis]).distance(wanted[axis]) <= wanted[axis].length() * 1e-3)
    }

    #[inline]
    fn axes(&self) -> Mat3 {
        let [(sx, cx), (sy, cy), (sz, cz)] = self.rotation.to_array().map(sin_cos);
        Mat3::from_cols(
            vec3(cy * cz + sy * sx * sz, cx * sz, cy * sx * sz - sy * cz),
            vec3(sy * sx * cz - cy * sz, cx * cz, sy * sz + cy * sx * cz),
            vec3(sy * cx, -sx, cy * cx),
        )
    }

    fn set_axes(&mut self, axes: Mat3) {
        let (present, Mat3 { x_axis, y_axis, z_axis }) = (self.rotation, axes);
        let level = z_axis.x.hypot(z_axis.z);
        // Looking straight up or down, Y and Z turn around one line, so Z can stay as it is.
        let z = if level < 1e-4 { present.z } else { x_axis.y.atan2(y_axis.y).to_degrees() };
        let (sz, cz) = sin_cos(z);
        let right = x_axis * cz - y_axis * sz;
        let (x, y) = ((-z_axis.y).atan2(level).to_degrees(), (-right.z).atan2(right.x).to_degrees());
        let [first, second] = [vec3(x, y, z), vec3(180.0 - x, y + 180.0, z + 180.0)]
            .map(|angles| angles + ((present - angles) / 360.0).round() * 360.0);
        let distance = |angles: Vec3| (angles - present).abs().element_sum();
        let nearest = if distance(second) < distance(first) { second } else { first };
        self.rotation = Vec3::from_array([0, 1, 2].map(|axis| tidy(nearest[axis], present[axis], 2e-4)));
    }
}

/// Returns the inverse of a pose, which is always finite. An axis whose scale is zero is treated as unscaled. If the
/// matrix still has no inverse, only its translation is inverted.
pub fn inverse_pose(pose: Mat4) -> Mat4 {
    let axes = columns(Mat3::from_mat4(pose));
    let inverse = directions(axes, Vec3::AXES).map(|unit| {
        let lengths = Vec3::from_array(axes.map(|axis| if axis.length() > FLAT { axis.length() } else { 1.0 }));
        Mat3::from_diagonal(lengths.recip()) * from_columns(unit).inverse()
    });
    let inverse = inverse.filter(|inverse| inverse.is_finite()).unwrap_or(Mat3::IDENTITY);
    Mat4::from_mat3(inverse) * Mat4::from_translation(-pose.w_axis.truncate())
}

/// An axis shorter than this has no direction.
const FLAT: f32 = 1e-12;

fn columns(matrix: Mat3) -> [Vec3; 3] {
    [matrix.x_axis, matrix.y_axis, matrix.z_axis]
}

fn from_columns([x, y, z]: [Vec3; 3]) -> Mat3 {
    Mat3::from_cols(x, y, z)
}

/// Normalises the axes, and makes up a direction for any axis of zero length. Returns `None` if they lie in one plane.
fn directions(axes: [Vec3; 3], spare: [Vec3; 3]) -> Option<[Vec3; 3]> {
    let mut unit = axes.map(|axis| if axis.length() > FLAT { axis.normalize_or_zero() } else { Vec3::ZERO });
    for axis in 0..3 {
        if unit[axis] == Vec3::ZERO {
            let (next, last) = (unit[(axis + 1) % 3], unit[(axis + 2) % 3]);
            let known = next + last;
            let square = next.cross(last).try_normalize();
            let nearest = || (spare[axis] - known * spare[axis].dot(known)).try_normalize();
            unit[axis] = square.or_else(nearest).unwrap_or_else(|| known.any_orthogonal_vector().normalize_or_zero());
        }
    }
    (from_columns(unit).determinant().abs() > 1e-6).then_some(unit)
}

/// Returns the rotation of the polar decomposition, found by Newton's iteration.
fn nearest_rotation(mut axes: Mat3) -> Mat3 {
    for _ in 0..32 {
        let next = (axes + axes.inverse().transpose()) * 0.5;
        if next.abs_diff_eq(axes, 1e-6) {
            return next;
        }
        axes = next;
    }
    axes
}

/// Returns the sine and cosine, exact at right angles, so that a quarter turn leaves no rounding error in positions.
#[inline]
fn sin_cos(degrees: f32) -> (f32, f32) {
    if degrees == 0.0 {
        return (0.0, 1.0);
    }
    // The angle is split into whole quarter turns and a rest of at most 45 degrees, for which a short series is exact enough.
    let degrees = f64::from(if degrees.abs() < 36_000.0 { degrees } else { degrees % 360.0 });
    let quarters = (degrees * (1.0 / 90.0) + 0.5f64.copysign(degrees)) as i32;
    let rest = (degrees - f64::from(quarters) * 90.0).to_radians();
    let (square, fourth) = (rest * rest, (rest * rest) * (rest * rest));
    let series = |[a, b, c, d, e, f]: [f64; 6]| a - b * square + fourth * (c - d * square + fourth * (e - f * square));
    let sin = (rest * series([1.0, 1.0 / 6.0, 1.0 / 120.0, 1.0 / 5040.0, 1.0 / 362_880.0, 1.0 / 39_916_800.0])) as f32;
    let cos = series([1.0, 1.0 / 2.0, 1.0 / 24.0, 1.0 / 720.0, 1.0 / 40_320.0, 1.0 / 3_628_800.0]) as f32;
    match quarters & 3 {
        0 => (sin, cos),
        1 => (cos, 0.0 - sin),
        2 => (0.0 - sin, -cos),
        _ => (-cos, sin),
    }
}

/// Returns `present` or a round number if `value` differs from that only by rounding error. Otherwise returns `value`.
fn tidy(value: f32, present: f32, error: f32) -> f32 {
    let round = (value * 100.0).round() / 100.0 + 0.0;
    [present, round].into_iter().find(|near| (near - value).abs() <= error).unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sines_and_cosines_are_as_exact_as_the_standard_librarys() {
        for degrees in (-80_000..80_000).map(|step| step as f32 * 0.537).chain([1e9, -3e30]) {
            let ((sin, cos), exact) = (sin_cos(degrees), (f64::from(degrees) % 360.0).to_radians().sin_cos());
            assert!((f64::from(sin) - exact.0).abs().max((f64::from(cos) - exact.1).abs()) < 3.1e-8, "{degrees}");
        }
        assert_eq!([90.0, -180.0, 630.0].map(sin_cos), [(1.0, 0.0), (0.0, -1.0), (-1.0, 0.0)]);
    }

    fn pose(rotation: Vec3, scale: Vec3) -> Transform {
        Transform { position: vec3(1.0, 2.0, 3.0), rotation, scale }
    }

    #[test]
    fn angles_compose_as_y_x_z() {
        let [x, y, z] = [20f32, 50.0, -70.0].map(f32::to_radians);
        let expected = Quat::from_rotation_y(y) * Quat::from_rotation_x(x) * Quat::from_rotation_z(z);
        assert!(pose(vec3(20.0, 50.0, -70.0), Vec3::ONE).quat().dot(expected).abs() > 0.999_999);
    }

    #[test]
    fn a_pose_survives_its_own_matrix() {
        for rotation in [vec3(0.0, 7000.0, 0.0), vec3(100.0, 200.0, 300.0), vec3(90.0, 30.0, 40.0), Vec3::ZERO] {
            for scale in [Vec3::ONE, vec3(1.0, -1.0, 1.0), vec3(-2.0, -3.0, 0.5), vec3(0.0, 2.0, 0.0), Vec3::ZERO] {
                let (typed, mut fitted) = (pose(rotation, scale), pose(rotation, scale));
                assert!(fitted.set_matrix(typed.matrix()));
                assert_eq!(fitted, typed);
            }
        }
    }

    #[test]
    fn any_pose_can_be_reached_from_the_default() {
        for rotation in [vec3(-90.0, 10.0, 20.0), vec3(100.0, 200.0, 300.0), vec3(0.0, 180.0, 0.0)] {
            let (wanted, mut fitted) = (pose(rotation, vec3(2.0, -1.0, 0.5)).matrix(), Transform::default());
            assert!(fitted.set_matrix(wanted));
            assert!(fitted.matrix().abs_diff_eq(wanted, 1e-4), "{rotation}: {fitted:?}");
        }
    }

    #[test]
    fn a_flattened_pose_has_a_finite_inverse() {
        for scale in [Vec3::ZERO, vec3(1.0, 0.0, 1.0), Vec3::splat(1e-30)] {
            assert!(inverse_pose(pose(vec3(10.0, 20.0, 30.0), scale).matrix()).is_finite());
        }
    }
}
