//! The Paint tool. It follows the pointer in a viewport, and shows what a release of the button would do.

use crate::brush::{Brush, Mode};
use crate::pieces::{Kind, is_placed};
use crate::stroke::Stroke;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::Probe;
use mortise_sdk::{Packed, ui};

const MODES: [(Mode, &str, &str); 5] = [
    (Mode::Stamp, icons::BRUSH, "Stamp (B)"),
    (Mode::Line, icons::DIAGONAL_LINE, "Line (L)"),
    (Mode::Rectangle, icons::RECTANGLE, "Rectangle (U)"),
    (Mode::Erase, icons::INK_ERASER, "Erase (Ctrl)"),
    (Mode::Scatter, icons::GRAIN, "Scatter (Shift+B)"),
];

/// A stroke while the button is down, or the start of one under the pointer.
struct Drag {
    stroke: Stroke,
    mode: Mode,
    erases: bool,
    /// The points of the grid where it began, and where it was in the last frame.
    start: Option<Vec3>,
    latest: Option<Vec3>,
    /// Where the pointer was on the screen when it last had an effect.
    pointer: Vec2,
    /// What it erases must be of the same kind as the first thing that it touched.
    erased_kind: Option<Kind>,
}

#[derive(State, Default)]
struct Painting {
    #[field(skip)]
    drag: Option<Drag>,
}

#[tool("Paint", icon = icons::BRUSH, places)]
fn tool(ui: &mut Ui, viewport: &mut Viewport, brush: &mut Brush, painting: &mut Painting) -> Result<()> {
    brush.turns = (brush.turns + viewport.turns).rem_euclid(4);
    viewport.toolbar(ui, |ui| mode_buttons(ui, &mut brush.mode));
    // Alt is for turning the camera.
    let grab = viewport.grab((), !ui.input().alt);
    let mut drag = match grab {
        Grab::Idle | Grab::Cancelled => return Ok(()),
        Grab::Hovered if ui.take_key("Escape") => return ui.editor().use_tool(Some("gizmo.translate")),
        Grab::Hovered | Grab::Pressed => Drag::begin(ui, viewport, brush)?,
        Grab::Dragged => match painting.drag.take() {
            Some(drag) => drag,
            None => return Ok(()),
        },
    };
    if drag.stroke.pieces.is_empty() && !drag.erases {
        viewport.readout(ui, "Choose a piece in the Paint panel");
        return Ok(());
    }
    let outcome = drag.follow(ui, viewport, brush, grab);
    match &outcome {
        Ok(()) if grab.is_held() && viewport.pointer.released => {
            return drag.stroke.finish(&ui.editor(), brush.parent_in(viewport.scene)).map(drop);
        }
        Ok(()) => drag.show(ui, viewport),
        Err(error) => viewport.readout(ui, &error.to_string()),
    }
    if grab.is_held() {
        painting.drag = Some(drag);
    }
    Ok(())
}

fn mode_buttons(ui: &mut Ui, mode: &mut Mode) {
    for (own, icon, label) in MODES {
        if ui.button(Button::icon(icon, label).selected(*mode == own)).clicked() {
            *mode = own;
        }
    }
}

impl Drag {
    fn begin(ui: &Ui, viewport: &Viewport, brush: &Brush) -> Result<Self> {
        let (editor, view) = (ui.editor(), viewport.view);
        let is_from_the_side = view.orthographic && view.forward.y.abs() < 0.02;
        let (normal, height) =
            if is_from_the_side { (-view.forward.round().normalize(), 0.0) } else { (Vec3::Y, viewport.grid_height) };
        let start = view.ray(viewport.pointer.origin).hit_plane(normal * height, normal);
        let erases = ui.input().ctrl || brush.mode == Mode::Erase;
        let keeps_shape = matches!(brush.mode, Mode::Line | Mode::Rectangle);
        Ok(Self {
            stroke: Stroke::new(&editor, brush.pieces(&editor)?, normal, height)?,
            mode: if erases && !keeps_shape { Mode::Erase } else { brush.mode },
            erases,
            start,
            latest: start,
            pointer: viewport.pointer.origin,
            erased_kind: None,
        })
    }

    fn follow(&mut self, ui: &mut Ui, viewport: &Viewport, brush: &Brush, grab: Grab) -> Result<()> {
        match self.mode {
            Mode::Erase => self.sweep(viewport),
            Mode::Scatter => self.dab(ui, viewport, brush, grab),
            Mode::Stamp if ui.input().shift => self.on_surface(viewport, brush.turns),
            mode => {
                let Some((start, now)) = self.start.zip(viewport.grid_point().or(self.latest)) else { return Ok(()) };
                let before = self.latest.replace(now).unwrap_or(now);
                // A stamp leaves a trail of tiles.
                let has_trail = mode == Mode::Stamp && self.stroke.kind() == Some(Kind::Tile);
                if !(has_trail && self.stroke.is_on_grid) {
                    self.stroke.added.clear();
                }
                self.stroke.erased.clear();
                self.stroke.extend(mode, [if has_trail { before } else { start }, now], brush.turns)?;
                if self.erases { self.stroke.erase_instead(viewport.scene) } else { Ok(()) }
            }
        }
    }

    /// Puts one piece on the surface under the pointer. On a wall, its back is to the wall.
    fn on_surface(&mut self, viewport: &Viewport, turns: i32) -> Result<()> {
        let (Some(hit), Some(piece)) = (viewport.ground(&[])?, self.stroke.pieces.last()) else { return Ok(()) };
        let (bounds, turn) = (piece.shape.bounds, Quat::from_rotation_y((-90.0 * turns as f32).to_radians()));
        let (rotation, position) = if hit.normal.y.abs() < 0.5 {
            // Bricks and ornaments slant a little, and a level's walls are square.
            let (outward, eighth) = (hit.normal.x.atan2(hit.normal.z), std::f32::consts::FRAC_PI_4);
            let outward = Quat::from_rotation_y((outward / eighth).round() * eighth);
            (outward * turn, hit.point - outward * Vec3::Z * bounds.transformed(Mat4::from_quat(turn)).min.z)
        } else {
            (turn, hit.point - Vec3::Y * if hit.normal.y > 0.0 { bounds.min.y } else { bounds.max.y })
        };
        self.stroke.added = vec![(self.stroke.pieces.len() - 1, Mat4::from_rotation_translation(rotation, position))];
        self.stroke.is_on_grid = false;
        Ok(())
    }

    fn dab(&mut self, ui: &mut Ui, viewport: &Viewport, brush: &Brush, grab: Grab) -> Result<()> {
        let mut passed = Vec::new();
        let mut ground = viewport.ground(&passed)?;
        // The brush lies on the ground, and not on what was scattered before.
        while let Some(whole) = ground.and_then(|hit| hit.entity.some()).map(|id| viewport.scene.entity(id).whole())
            && self.stroke.pieces.iter().any(|piece| piece.is_shown_by(whole))
        {
            passed.push(whole.id());
            ground = viewport.ground(&passed)?;
        }
        let Some(hit) = ground else { return Ok(()) };
        viewport.circle(ui, hit.point, hit.normal, brush.scatter.radius.max(0.05), ui::Stroke::new(2.0, Role::Accent));
        let has_moved = self.pointer.distance(viewport.pointer.position) > 4.0;
        if grab == Grab::Pressed || (grab == Grab::Dragged && has_moved) {
            self.pointer = viewport.pointer.position;
            self.stroke.scatter(viewport.scene, hit, brush.scatter)?;
        }
        Ok(())
    }

    /// Marks the pieces that the pointer has passed over since the last frame.
    fn sweep(&mut self, viewport: &Viewport) -> Result<()> {
        let (from, to) = (std::mem::replace(&mut self.pointer, viewport.pointer.position), viewport.pointer.position);
        let steps = (from.distance(to) / 6.0).ceil();
        for step in 0..=steps as u32 {
            let ray = viewport.view.ray(from.lerp(to, step as f32 / steps.max(1.0)));
            let hit = viewport.scene.probe(Probe { ray, ignored: Packed(Vec::new()), isolate: true })?;
            let whole = hit.map(|hit| viewport.scene.entity(hit.entity).whole());
            let is_locked = |whole: &EntityRef| {
                whole.ancestors().chain([*whole]).any(|it| it.has::<mortise_sdk::spatial::Locked>())
            };
            let Some(whole) =
                whole.filter(|it| is_placed(*it) && !is_locked(it) && !self.stroke.erased.contains(&it.id()))
            else {
                continue;
            };
            let kind = self.stroke.grid.kind(whole.bounds().unwrap_or_default());
            if *self.erased_kind.get_or_insert(kind) == kind {
                self.stroke.erased.push(whole.id());
            }
        }
        Ok(())
    }

    fn show(&self, ui: &mut Ui, viewport: &mut Viewport) {
        let Stroke { pieces, added, erased, .. } = &self.stroke;
        for line in
            self.latest.filter(|_| self.stroke.is_on_grid).into_iter().flat_map(|at| self.stroke.grid.lines_around(at))
        {
            viewport.line(ui, &line, ui::Stroke::new(1.0, Role::Accent.color().with_alpha(0.3)));
        }
        for (index, piece) in pieces.iter().enumerate() {
            let poses = Vec::from_iter(added.iter().filter(|(own, _)| *own == index).map(|(_, pose)| *pose));
            viewport.ghost(&piece.shape, &poses);
        }
        // A ghost cannot be told from an equal piece in the same place, so a box shows where the stroke is.
        let boxes = added.iter().map(|(index, pose)| pieces[*index].shape.bounds.transformed(*pose));
        if let Some(bounds) = boxes.reduce(Bounds::union).filter(|_| self.mode != Mode::Scatter) {
            viewport.outline(ui, bounds, ui::Stroke::new(1.5, Role::Accent));
        }
        for bounds in erased.iter().filter_map(|id| viewport.scene.entity(*id).bounds()) {
            viewport.outline(ui, bounds, ui::Stroke::new(2.0, Role::Error));
        }
        if added.len() + erased.len() > 1 {
            viewport.readout(ui, &format!("{} pieces", added.len() + erased.len()));
        }
    }
}
