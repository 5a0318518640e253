//! One drag of one handle: from the pointer's path to a move, a turn or a stretch.
//!
//! Where the pointer has no meaning for the handle, such as above the horizon, the drag holds still.

use crate::anchor::Anchor;
use crate::dragged_entities::Targets;
use crate::drop_to_surface;
use crate::handles::{self, Mode, Part, SIZE};
use crate::options::{self, Options, Snapping};
use crate::snapping::{self, FreeMove};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::View;

/// What a drag has done since it began, in the world.
#[derive(Clone, Copy)]
pub enum Change {
    Move(Vec3),
    /// Around an axis, by degrees that go on counting past a full turn.
    Turn(Vec3, f32),
    /// By a factor along each of the gizmo's axes.
    Stretch(Vec3),
}

pub struct Drag {
    mode: Mode,
    part: Part,
    anchor: Anchor,
    view: View,
    /// Where the button went down.
    start: Vec2,
    /// The vertex by which the selection is held, if it is.
    vertex: Option<Vec3>,
    duplicate: bool,
    /// The selection when it began.
    selection: Vec<Entity>,
    /// There are none until the pointer has moved, so a click on a handle edits nothing.
    targets: Option<Targets>,
    /// The turn so far in degrees, before snapping.
    angle: f32,
    change: Option<Change>,
}

impl Drag {
    pub fn begin(
        viewport: &Viewport,
        anchor: Anchor,
        mode: Mode,
        part: Part,
        vertex: Option<Vec3>,
        duplicate: bool,
    ) -> Self {
        let (view, start, selection) = (viewport.view, viewport.pointer.origin, viewport.scene.selection());
        Self { mode, part, anchor, view, start, vertex, duplicate, selection, targets: None, angle: 0.0, change: None }
    }

    pub fn follow(&mut self, ui: &Ui, viewport: &Viewport, options: &Options, steps: &Snapping) -> Result<()> {
        let (input, pointer) = (ui.input(), viewport.pointer.position);
        if self.targets.is_none() && pointer.distance(self.start) < 2.0 {
            return Ok(());
        }
        let label = if self.duplicate { "Duplicate".into() } else { format!("{:?}", self.mode) };
        ui.editor().transaction(&label, || {
            let mut targets = self.targets.take().map_or_else(|| Targets::take(viewport.scene, self.duplicate), Ok)?;
            let snap = |value: f32, step: f32| {
                if options.snap != input.ctrl && step > 0.0 { (value / step).round() * step + 0.0 } else { value }
            };
            if self.mode == Mode::Move && viewport.turns != 0 {
                let axis = if self.view.orthographic && self.view.forward.z.abs() > 0.999 { Vec3::Z } else { Vec3::Y };
                let pivot = Anchor { origin: self.vertex.unwrap_or(self.anchor.origin), ..self.anchor };
                targets.turn_start(Change::Turn(axis, -90.0 * viewport.turns as f32), pivot)?;
            }
            let on_surface = self.part == Part::Screen && options.surface != input.shift;
            let change = match (self.mode, self.vertex) {
                (Mode::Move, Some(vertex)) => snapping::to_other_vertex(viewport, vertex, &targets)?.map(Change::Move),
                (Mode::Move, None) => {
                    let mut snapping = options::current(options, steps);
                    snapping.to_grid ^= input.ctrl;
                    let free = if on_surface { self.on_surface(viewport, &targets)? } else { self.free_move(pointer) };
                    let snapped = |(free, rest): (FreeMove, Vec3)| {
                        free.snapped(viewport, &targets, snapping, steps.move_by_steps).map(|offset| offset + rest)
                    };
                    free.map(snapped).transpose()?.map(Change::Move)
                }
                (Mode::Rotate, _) => {
                    self.turn(pointer).map(|angle| Change::Turn(self.normal(), snap(angle, steps.rotate_step)))
                }
                (Mode::Scale, _) => self.stretch(pointer, |growth| snap(growth, steps.scale_step)).map(Change::Stretch),
            };
            self.change = change.or(self.change);
            let targets = self.targets.insert(targets);
            change.map_or(Ok(()), |change| targets.apply(change, self.anchor, options.center))
        })
    }

    /// The editor takes the edits back, but a selection is no edit.
    pub fn cancel(&self, scene: Scene) -> Result<()> {
        if self.duplicate { scene.select(&self.selection) } else { Ok(()) }
    }

    /// The handle's axis, or the normal of its plane.
    fn normal(&self) -> Vec3 {
        match self.part {
            Part::Axis(axis) | Part::Plane(axis) => self.anchor.axes[axis],
            Part::Screen => -self.view.forward,
        }
    }

    /// From the gizmo's origin to where a point of the screen lies in the handle's plane.
    fn in_plane(&self, point: Vec2) -> Option<Vec3> {
        Some(self.view.ray(point).hit_plane(self.anchor.origin, self.normal())? - self.anchor.origin)
    }

    /// A direction of the world, on the screen at the gizmo.
    fn on_screen(&self, direction: Vec3) -> Option<Vec2> {
        let origin = self.anchor.origin;
        let [from, to] =
            self.view.project_segment(origin, origin + direction * self.view.metres_per_point(origin) * SIZE)?;
        (to - from).try_normalize()
    }

    /// How far the pointer has gone along a line through the gizmo, in metres.
    fn along(&self, direction: Vec3, pointer: Vec2) -> Option<f32> {
        let origin = self.anchor.origin;
        let (center, heading) = (self.view.project(origin)?, self.on_screen(direction)?);
        let facing = self.view.toward(origin).reject_from(direction);
        let place =
            |point: Vec2| self.view.ray(center + (point - center).project_onto(heading)).hit_plane(origin, facing);
        Some((place(pointer)? - place(self.start)?).dot(direction))
    }

    /// The move along the handle. Nothing is added to it after snapping.
    fn free_move(&self, pointer: Vec2) -> Option<(FreeMove, Vec3)> {
        let (offset, is_free) = match self.part {
            Part::Axis(axis) => (self.normal() * self.along(self.normal(), pointer)?, [0, 1, 2].map(|own| own == axis)),
            // An axis that is square to the plane gets nothing, not even rounding error.
            _ => (
                self.in_plane(pointer)? - self.in_plane(self.start)?,
                self.anchor.axes.map(|axis| axis.dot(self.normal()).abs() < 0.99999),
            ),
        };
        Some((FreeMove { anchor: self.anchor, offset, is_free }, Vec3::ZERO))
    }

    /// The move along the surface under the pointer, and the move toward that surface, which does not snap.
    fn on_surface(&self, viewport: &Viewport, targets: &Targets) -> Result<Option<(FreeMove, Vec3)>> {
        let landing = drop_to_surface::onto_surface(viewport, self.anchor.origin, targets)?;
        Ok(landing.map(|(offset, normal)| {
            let (anchor, toward) = (Anchor { axes: Vec3::AXES, ..self.anchor }, normal.abs().max_position());
            (FreeMove { anchor, offset, is_free: [0, 1, 2].map(|axis| axis != toward) }, Vec3::AXES[toward] * offset)
        }))
    }

    fn is_edge_on(&self) -> bool {
        self.view.toward(self.anchor.origin).dot(self.normal()).abs() < 0.25
    }

    fn turn(&mut self, pointer: Vec2) -> Option<f32> {
        let normal = self.normal();
        if self.is_edge_on() {
            // The pointer cannot circle such a ring, so it pulls the near side along like a wheel.
            let tangent = self.on_screen(self.view.toward(self.anchor.origin).cross(normal).normalize())?;
            self.angle = ((pointer - self.start).dot(tangent) / SIZE).to_degrees();
        } else {
            let (from, to) = (self.in_plane(self.start)?, self.in_plane(pointer)?);
            let angle = from.cross(to).dot(normal).atan2(from.dot(to)).to_degrees();
            self.angle = angle + ((self.angle - angle) / 360.0).round() * 360.0;
        }
        Some(self.angle)
    }

    fn stretch(&self, pointer: Vec2, snap: impl Fn(f32) -> f32) -> Option<Vec3> {
        let length = self.view.metres_per_point(self.anchor.origin) * SIZE;
        let (growth, axes) = match self.part {
            Part::Axis(axis) => (self.along(self.normal(), pointer)? / length, Vec3::AXES[axis]),
            Part::Plane(axis) => {
                let [across, along] = handles::plane_sides(&self.view, self.anchor, axis);
                (self.along((across + along).normalize(), pointer)? / length, Vec3::ONE - Vec3::AXES[axis])
            }
            Part::Screen => ((pointer - self.start).dot(vec2(1.0, -1.0)) / SIZE, Vec3::ONE),
        };
        // It stops short of zero, so no sign changes and the size can be dragged back.
        Some(Vec3::ONE + axes * snap(growth).max(-0.99))
    }

    /// Shows the handle in use, a guide, and the value so far.
    pub fn paint(&self, ui: &mut Ui, viewport: &Viewport) {
        let moved = if let Some(Change::Move(offset)) = self.change { offset } else { Vec3::ZERO };
        if let Some(vertex) = self.vertex {
            return snapping::paint_vertex(ui, viewport, vertex + moved);
        }
        let anchor = Anchor { origin: self.anchor.origin + moved, ..self.anchor };
        let length = self.view.metres_per_point(anchor.origin) * SIZE;
        if let (Part::Axis(_), Mode::Move | Mode::Scale) = (self.part, self.mode) {
            let guide = [-40.0, 40.0].map(|reach| anchor.origin + self.normal() * length * reach);
            viewport.line(ui, &guide, Stroke::new(1.0, self.part.role().color().with_alpha(0.7)));
        }
        if let Some(Change::Turn(axis, angle)) = self.change {
            self.paint_sector(ui, viewport, axis, angle, length);
        }
        for handle in handles::lay_out(&self.view, anchor, self.mode).iter().rev() {
            if handle.part == self.part || self.mode == Mode::Move {
                handle.paint(ui, handle.part == self.part);
            }
        }
        if let Some(change) = self.change {
            viewport.readout(ui, &self.describe(change));
        }
    }

    fn paint_sector(&self, ui: &mut Ui, viewport: &Viewport, axis: Vec3, angle: f32, length: f32) {
        let origin = self.anchor.origin;
        let Some(first) = self.in_plane(self.start).filter(|_| !self.is_edge_on()).and_then(Vec3::try_normalize) else {
            return;
        };
        let radius = if self.part == Part::Screen { length * 1.2 } else { length };
        let rim = |angle: f32| origin + Quat::from_axis_angle(axis, angle.to_radians()) * first * radius;
        viewport.circle(ui, origin, axis, radius, Stroke::new(1.0, self.part.role()));
        // In two halves, since a painted polygon must be convex.
        for half in [0.0, 0.5] {
            let arc = (0..=16u8).map(|step| rim(angle.clamp(-360.0, 360.0) * (half + f32::from(step) / 32.0)));
            let corners: Vec<Vec2> = arc.chain([origin]).filter_map(|point| self.view.project(point)).collect();
            if angle.abs() > 4.0 {
                ui.paint_polygon(&corners, Role::Outline.color().with_alpha(0.22), Stroke::NONE);
            }
        }
        for spoke in [rim(0.0), rim(angle)] {
            viewport.line(ui, &[origin, spoke], Stroke::new(1.2, Role::Outline));
        }
    }

    fn describe(&self, change: Change) -> String {
        let name = |axis: usize| ["X", "Y", "Z"][axis];
        match (change, self.part) {
            (Change::Move(offset), part) => {
                let used =
                    |axis: &usize| if let Part::Axis(only) = part { *axis == only } else { part != Part::Plane(*axis) };
                let length = |axis: usize| format!("{} {:+.2}", name(axis), offset.dot(self.anchor.axes[axis]));
                format!("{} m", (0..3).filter(used).map(length).collect::<Vec<_>>().join("  "))
            }
            (Change::Turn(_, angle), Part::Axis(axis)) => format!("{} {angle:+.1}°", name(axis)),
            (Change::Turn(_, angle), _) => format!("{angle:+.1}°"),
            (Change::Stretch(factors), Part::Axis(axis)) => format!("{} × {:.2}", name(axis), factors[axis]),
            (Change::Stretch(factors), Part::Plane(axis)) => format!("× {:.2}", factors[(axis + 1) % 3]),
            (Change::Stretch(factors), Part::Screen) => format!("× {:.2}", factors.x),
        }
    }
}
