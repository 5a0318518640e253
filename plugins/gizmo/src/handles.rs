//! The gizmo's handles as shapes on the screen. The pointer is tested against the very shapes that
//! are painted, so the two agree in any projection and at any display scale.

use crate::anchor::Anchor;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{View, circle_points};

/// The length of an axis handle and the radius of a ring, in points.
pub const SIZE: f32 = 90.0;
/// How far from a line the pointer may be.
const REACH: f32 = 7.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Move,
    Rotate,
    Scale,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// An arrow along this axis, or a ring around it.
    Axis(usize),
    /// The plane that is square to this axis.
    Plane(usize),
    /// The middle handle, or the ring that faces the viewer.
    Screen,
}

impl Part {
    pub fn role(self) -> Role {
        match self {
            Self::Axis(axis) | Self::Plane(axis) => [Role::AxisX, Role::AxisY, Role::AxisZ][axis],
            Self::Screen => Role::Text,
        }
    }
}

pub struct Handle {
    pub part: Part,
    lines: Vec<Vec<Vec2>>,
    /// A convex polygon, or nothing.
    face: Vec<Vec2>,
}

impl Handle {
    fn distance(&self, point: Vec2) -> f32 {
        let corners = self.face.iter().zip(self.face.iter().cycle().skip(1));
        let sides: Vec<f32> = corners.clone().map(|(a, b)| (*b - *a).perp_dot(point - *a)).collect();
        if !sides.is_empty() && (sides.iter().all(|side| *side >= 0.0) || sides.iter().all(|side| *side <= 0.0)) {
            return 0.0;
        }
        let segments = self.lines.iter().flat_map(|line| line.iter().zip(&line[1..])).chain(corners);
        segments.map(|(a, b)| distance_to_segment(point, *a, *b)).fold(f32::INFINITY, f32::min)
    }

    pub fn paint(&self, ui: &mut Ui, lit: bool) {
        let color = if lit { Role::Outline } else { self.part.role() }.color();
        let solid = matches!(self.part, Part::Axis(_));
        let width = if solid { 2.5 } else { 1.5 } + f32::from(lit);
        // A rim keeps a green handle apart from green grass.
        let rim = |width: f32| Stroke::new(width + 2.0, Role::Window.color().with_alpha(0.45));
        if !self.face.is_empty() {
            ui.paint_polygon(&self.face, Color::TRANSPARENT, rim(1.2));
        }
        for line in &self.lines {
            ui.paint_line(line, rim(width));
            ui.paint_line(line, Stroke::new(width, color));
        }
        if !self.face.is_empty() {
            ui.paint_polygon(&self.face, color.with_alpha(if solid { 1.0 } else { 0.35 }), Stroke::new(1.2, color));
        }
    }
}

fn distance_to_segment(point: Vec2, a: Vec2, b: Vec2) -> f32 {
    let along = (point - a).dot(b - a) / (b - a).length_squared().max(1e-6);
    point.distance(a.lerp(b, along.clamp(0.0, 1.0)))
}

/// The part under a point. Of two that are as near, the earlier wins.
pub fn nearest(handles: &[Handle], point: Vec2) -> Option<Part> {
    let reached = handles.iter().map(|handle| (handle.distance(point), handle.part)).filter(|near| near.0 <= REACH);
    reached.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, part)| part)
}

/// The handles that can be used from this view, the topmost first. An arrow that points at the
/// viewer or a plane seen edge-on is left out: a drag of it would mean nothing.
pub fn lay_out(view: &View, anchor: Anchor, mode: Mode) -> Vec<Handle> {
    let Some(center) = view.project(anchor.origin) else { return Vec::new() };
    let layout = Layout { view, anchor, center, length: view.metres_per_point(anchor.origin) * SIZE };
    let disc = |radius: f32| {
        (0..=48u8).map(move |step| center + Vec2::from_angle((f32::from(step) * 7.5).to_radians()) * radius)
    };
    if mode == Mode::Rotate {
        let facing = Handle { part: Part::Screen, lines: vec![disc(SIZE * 1.2).collect()], face: Vec::new() };
        return (0..3).map(|axis| layout.ring(axis)).chain([facing]).collect();
    }
    let face = if mode == Mode::Move { disc(8.0).skip(1).collect() } else { square(center, Vec2::X * 7.5) };
    let arrows = (0..3).filter_map(|axis| layout.arrow(axis, mode));
    let planes = (0..3).filter_map(|axis| layout.plane(axis));
    [Handle { part: Part::Screen, lines: Vec::new(), face }].into_iter().chain(arrows).chain(planes).collect()
}

fn square(center: Vec2, half: Vec2) -> Vec<Vec2> {
    [half - half.perp(), half + half.perp(), half.perp() - half, -half - half.perp()]
        .map(|corner| center + corner)
        .into()
}

struct Layout<'a> {
    view: &'a View,
    anchor: Anchor,
    center: Vec2,
    /// [`SIZE`] in metres.
    length: f32,
}

impl Layout<'_> {
    /// How far a direction points away from the viewer, from -1 to 1.
    fn recession(&self, direction: Vec3) -> f32 {
        self.view.toward(self.anchor.origin).dot(direction)
    }

    fn project(&self, offset: Vec3) -> Option<Vec2> {
        self.view.project(self.anchor.origin + offset * self.length)
    }

    fn arrow(&self, axis: usize, mode: Mode) -> Option<Handle> {
        let direction = Some(self.anchor.axes[axis]).filter(|direction| self.recession(*direction).abs() < 0.975)?;
        let tip = self.project(direction)?;
        let along = (tip - self.center).try_normalize()?;
        let face = match mode {
            Mode::Scale => square(tip, along * 4.5),
            _ => {
                vec![tip + along * 13.0, tip - along * 2.0 + along.perp() * 5.0, tip - along * 2.0 - along.perp() * 5.0]
            }
        };
        Some(Handle { part: Part::Axis(axis), lines: vec![vec![self.center + along * 11.0, tip]], face })
    }

    fn plane(&self, axis: usize) -> Option<Handle> {
        if self.recession(self.anchor.axes[axis]).abs() < 0.18 {
            return None;
        }
        let [across, along] = plane_sides(self.view, self.anchor, axis);
        let corners = [(0.28, 0.28), (0.5, 0.28), (0.5, 0.5), (0.28, 0.5)];
        let face = corners.into_iter().map(|(u, v)| self.project(across * u + along * v)).collect::<Option<_>>()?;
        Some(Handle { part: Part::Plane(axis), lines: Vec::new(), face })
    }

    /// Only the half toward the viewer, which keeps three rings apart; all of it when it is face-on.
    fn ring(&self, axis: usize) -> Handle {
        let normal = self.anchor.axes[axis];
        let face_on = self.recession(normal).abs() > 0.9;
        let points = circle_points(Vec3::ZERO, normal, 1.0);
        let runs = points.split(|point| !face_on && self.recession(*point) > 0.1);
        let lines = runs.map(|run| run.iter().filter_map(|point| self.project(*point)).collect::<Vec<_>>());
        Handle { part: Part::Axis(axis), lines: lines.filter(|line| line.len() > 1).collect(), face: Vec::new() }
    }
}

/// The two axes of a plane handle, each turned toward the viewer so that the handle is in front.
pub fn plane_sides(view: &View, anchor: Anchor, axis: usize) -> [Vec3; 2] {
    let nearer = |side: Vec3| if view.toward(anchor.origin).dot(side) > 0.05 { -side } else { side };
    [1, 2].map(|next| nearer(anchor.axes[(axis + next) % 3]))
}
