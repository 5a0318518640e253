//! [`Viewport`], which gives a tool or overlay the camera and the pointer for one frame, and lets it draw.

use super::services::{Icon, Probe};
use super::{Bounds, Hit, PosedMeshes, Ray, View, circle_points};
use mortise_sdk::glam::{Vec2, Vec3, vec2};
use mortise_sdk::ui::{Flow, Rect, Role, Stroke, Text, Ui};
use mortise_sdk::{Color, Entity, Packed, Result, Scene, record};

record! {
    /// The viewport in which a [`Tool`](super::Tool) or [`Overlay`](super::Overlay) is running. What you draw in it
    /// lies on top of the picture, and no mesh hides it.
    pub struct Viewport {
        /// The scene that it shows.
        scene: Scene,
        /// Its camera.
        view: View,
        /// The pointer. A handle claims it with [`Viewport::grab`].
        pointer: Pointer,
        /// The space that is left for [`Viewport::toolbar`].
        toolbar_room: Rect,
        /// What [`Viewport::icon`] has drawn during this call.
        icons: Vec<Icon>,
        /// The id of the tool or overlay that is being called.
        caller: String,
        /// The height of the grid, which the user can raise floor by floor.
        grid_height: f32,
        /// How many quarter turns to the right the user has asked for in this frame, for what is being dragged or placed.
        /// A turn to the left counts as minus one.
        turns: i32,
        /// What [`Viewport::ghost`] has added during this call.
        ghosts: PosedMeshes,
    }

    /// The pointer and its primary button in one viewport.
    #[derive(Copy)]
    pub struct Pointer {
        /// Where it is on the screen.
        position: Vec2,
        /// Where the button went down, while the button is held. Otherwise this is where the pointer is.
        origin: Vec2,
        /// Whether the pointer is over the picture, and neither the camera nor a handle is using it.
        free: bool,
        /// Whether the button went down in this frame.
        pressed: bool,
        /// Whether the button came up in this frame.
        released: bool,
        /// Whether the user ended the drag with Escape in this frame.
        cancelled: bool,
        /// Identifies the handle that is being dragged. It is zero if there is none.
        holder: u64,
        /// If that handle is a point handle, where it was when the drag began.
        anchor: Vec3,
    }
}

impl Viewport {
    /// Returns the ray that goes into the scene through the pointer.
    pub fn pointer_ray(&self) -> Ray {
        self.view.ray(self.pointer.position)
    }

    /// Returns the surface that is visible under the pointer, if any. The entities in `ignored` and their descendants
    /// are passed over.
    pub fn surface(&self, ignored: &[Entity]) -> Result<Option<Hit>> {
        self.scene.probe(Probe { ray: self.pointer_ray(), ignored: Packed(ignored.to_vec()), isolate: true })
    }

    /// Draws a line through points in world space.
    pub fn line(&self, ui: &mut Ui, points: &[Vec3], stroke: Stroke) {
        let mut run: Vec<Vec2> = Vec::new();
        for [from, to] in points.windows(2).filter_map(|pair| self.view.project_segment(pair[0], pair[1])) {
            if run.last() != Some(&from) {
                if !run.is_empty() {
                    ui.paint_line(&run, stroke);
                }
                run = vec![from];
            }
            run.push(to);
        }
        if !run.is_empty() {
            ui.paint_line(&run, stroke);
        }
    }

    /// Draws a circle in the plane that is perpendicular to `normal`.
    pub fn circle(&self, ui: &mut Ui, center: Vec3, normal: Vec3, radius: f32, stroke: Stroke) {
        self.line(ui, &circle_points(center, normal, radius), stroke);
    }

    /// Draws the edges of a box.
    pub fn outline(&self, ui: &mut Ui, Bounds { min, max }: Bounds, stroke: Stroke) {
        let corners = [min, min.with_x(max.x), max, min.with_z(max.z), min];
        for height in [min.y, max.y] {
            self.line(ui, &corners.map(|corner| corner.with_y(height)), stroke);
        }
        for corner in &corners[1..] {
            self.line(ui, &[corner.with_y(min.y), corner.with_y(max.y)], stroke);
        }
    }

    /// Draws an icon at a point in world space. Clicking the icon, or dragging a selection box over it, selects
    /// `entity`. With no entity, the icon is only a picture.
    pub fn icon(&mut self, ui: &mut Ui, entity: Option<Entity>, at: Vec3, icon: &str, color: impl Into<Color>) {
        let Some(center) = self.view.project(at).filter(|center| self.view.rect.contains(*center)) else { return };
        let selected = entity.is_some_and(|entity| self.scene.entity(entity).is_selected());
        let ring = if selected { Stroke::new(1.5, Role::Outline) } else { Stroke::NONE };
        let rect = Rect::centered(center, Vec2::splat(26.0));
        ui.paint_circle(center, 13.0, Role::Panel.color().with_alpha(0.7), ring);
        ui.paint_text(rect, Vec2::splat(0.5), Text::new(icon).size(17.0).color(color));
        self.icons.extend(entity.map(|entity| Icon { entity, rect }));
    }

    /// Shows a short text beside the pointer, such as the value of a drag.
    pub fn readout(&self, ui: &mut Ui, text: &str) {
        let size = ui.measure_text(text, self.view.rect.width()) + vec2(14.0, 8.0);
        let corner = (self.pointer.position + vec2(18.0, 18.0)).min(self.view.rect.max - size).max(self.view.rect.min);
        ui.place(Rect::new(corner, size + vec2(8.0, 0.0)), Flow::DOWN, |ui| {
            ui.frame(Role::Panel.color().with_alpha(0.92), vec2(7.0, 4.0), |ui| ui.label(text));
        });
    }

    /// Adds a group of widgets to the viewport's toolbar, and returns what `contents` returns.
    pub fn toolbar<R>(&mut self, ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
        const ROW: f32 = 32.0;
        /// The least space that a group gets. Its real width is known only after it has been drawn.
        const WIDEST_GROUP: f32 = 130.0;
        let room = &mut self.toolbar_room;
        if room.width() < WIDEST_GROUP {
            room.min = vec2(self.view.rect.min.x + 6.0, room.min.y + ROW);
        }
        let row = Rect::new(room.min, vec2(room.width().max(WIDEST_GROUP), ROW - 4.0));
        ui.scope(&self.caller, |ui| {
            ui.place(row, Flow::RIGHT, |ui| {
                let outcome = ui.frame(Role::Panel.color().with_alpha(0.92), Vec2::splat(3.0), |ui| {
                    ui.set_spacing(Vec2::splat(2.0));
                    contents(ui)
                });
                room.min.x = ui.available().min.x;
                outcome
            })
        })
    }
}
