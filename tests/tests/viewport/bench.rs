//! An editor with a Scene panel, and ways to aim at things in it.
//!
//! Projection and world poses are worked out here again, so the tests do not trust the SDK's own.

use egui::{Event, Modifiers, PointerButton, Pos2, pos2};
use mortise_tests::{Data, Entity, Setup, TestEditor, Value, Vec3, fields, vec3};
use mortise_value::glam::{EulerRot, Mat4, Quat, Vec2};

pub const SPATIAL: &[&str] = &["transform", "render", "viewport", "gizmo", "lua"];
/// How long an axis handle and a ring's radius look, in points.
pub const GIZMO: f32 = 90.0;
/// A place for the view from which no handle is edge-on.
pub const EYE: Vec3 = vec3(6.0, 5.0, 8.0);

#[track_caller]
pub fn assert_near(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(found.abs_diff_eq(expected, tolerance), "found {found}, expected {expected}");
}

#[track_caller]
pub fn part<T: Data>(value: &Value, name: &str) -> T {
    T::from_value(value.field(name).unwrap().clone()).unwrap()
}

/// The Scene panel's camera.
pub struct View {
    pub eye: Vec3,
    pub forward: Vec3,
    pub up: Vec3,
    pub orthographic: bool,
    pub height: f32,
    pub rect: egui::Rect,
}

impl View {
    pub fn metres_per_point(&self, at: Vec3) -> f32 {
        self.height / self.rect.height() * if self.orthographic { 1.0 } else { (at - self.eye).dot(self.forward) }
    }

    pub fn project(&self, point: Vec3) -> Pos2 {
        let offset = (point - self.eye) / self.metres_per_point(point);
        self.rect.center() + egui::vec2(offset.dot(self.forward.cross(self.up)), -offset.dot(self.up))
    }
}

pub struct Bench(pub TestEditor);

impl std::ops::Deref for Bench {
    type Target = TestEditor;
    fn deref(&self) -> &TestEditor {
        &self.0
    }
}

impl Bench {
    pub fn headless() -> Self {
        Self(Setup::only(&["transform", "render", "lua"]).headless())
    }

    pub fn open() -> Self {
        Self::with(Setup::only(SPATIAL))
    }

    /// A small window, since it is drawn in software, that looks from [`EYE`] at the origin.
    pub fn with(setup: Setup) -> Self {
        let bench = Self(setup.headless().with_window([720, 520]));
        bench.look(EYE, Vec3::ZERO);
        bench
    }

    pub fn look(&self, eye: Vec3, focus: Vec3) {
        self.run("viewport.look", (eye, focus));
        self.settle();
    }

    pub fn view(&self) -> View {
        self.settle();
        let view = self.run("viewport.view", ());
        let [min, max] = ["min", "max"].map(|name| part::<Vec2>(view.field("rect").unwrap(), name));
        View {
            eye: part(&view, "eye"),
            forward: part(&view, "forward"),
            up: part(&view, "up"),
            orthographic: part(&view, "orthographic"),
            height: part(&view, "height"),
            rect: egui::Rect::from_min_max(pos2(min.x, min.y), pos2(max.x, max.y)),
        }
    }

    /// Where a point of the world is in the window.
    pub fn at(&self, point: Vec3) -> Pos2 {
        self.view().project(point)
    }

    pub fn empty(&self, name: &str, parent: Option<Entity>, transform: Value) -> Entity {
        let entity = self.spawn(name, parent);
        self.set(entity, "Transform", transform);
        entity
    }

    pub fn shape(&self, mesh: &str, parent: Option<Entity>, transform: Value) -> Entity {
        let entity = self.empty(mesh, parent, transform);
        self.add(entity, "MeshRenderer", fields!(mesh: mortise_value::AssetRef::new(format!("builtin:{mesh}"))));
        entity
    }

    pub fn cube(&self, position: Vec3) -> Entity {
        self.shape("cube", None, fields!(position: position))
    }

    pub fn position(&self, entity: Entity) -> Vec3 {
        self.field(entity, "Transform", "position")
    }

    pub fn rotation(&self, entity: Entity) -> Vec3 {
        self.field(entity, "Transform", "rotation")
    }

    pub fn scale(&self, entity: Entity) -> Vec3 {
        self.field(entity, "Transform", "scale")
    }

    pub fn world_matrix(&self, entity: Entity) -> Mat4 {
        let [x, y, z] = self.rotation(entity).to_array().map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::YXZ, y, x, z);
        let local = Mat4::from_scale_rotation_translation(self.scale(entity), rotation, self.position(entity));
        let parent = self.read(|document| document.node(entity).parent).some();
        parent.map_or(local, |parent| self.world_matrix(parent) * local)
    }

    pub fn world_position(&self, entity: Entity) -> Vec3 {
        self.world_matrix(entity).w_axis.truncate()
    }

    /// The point of the world that lies `reach`, in lengths of a handle, from a gizmo at `origin`.
    pub fn handle(&self, origin: Vec3, reach: Vec3) -> Vec3 {
        origin + reach * GIZMO * self.view().metres_per_point(origin)
    }

    /// Drags from where one point of the world shows to where another does.
    pub fn drag_between(&self, from: Vec3, to: Vec3) {
        self.drag(self.at(from), self.at(to));
    }

    /// Drags the arrow or scale handle along `axis` by some metres.
    pub fn pull(&self, origin: Vec3, axis: Vec3, metres: f32) {
        let grip = self.handle(origin, axis * 0.7);
        self.drag_between(grip, grip + axis * metres);
    }

    /// Drags the ring around `axis`, from its side toward `start`, by some degrees.
    pub fn turn(&self, origin: Vec3, axis: Vec3, start: Vec3, degrees: f32) {
        let (view, arm) = (self.view(), self.handle(origin, start.normalize()) - origin);
        let on_ring =
            |part: f32| view.project(origin + Quat::from_axis_angle(axis, (degrees * part).to_radians()) * arm);
        let steps = (degrees.abs() / 50.0).ceil();
        self.hold(on_ring(0.0), on_ring(0.0), PointerButton::Primary);
        self.send((1..=steps as u8).map(|step| Event::PointerMoved(on_ring(f32::from(step) / steps))));
        self.release(on_ring(1.0), PointerButton::Primary);
    }

    pub fn click_at(&self, point: Pos2) {
        self.click_with(point, PointerButton::Primary, Modifiers::NONE);
    }

    pub fn holding(&self, modifiers: Modifiers, work: impl FnOnce()) {
        self.send([Event::ModifiersChanged(modifiers)]);
        work();
        self.send([Event::ModifiersChanged(Modifiers::NONE)]);
    }

    /// Presses keys with the pointer over an empty corner of the panel.
    pub fn press_in_view(&self, keys: &str) {
        self.send([Event::PointerMoved(self.view().rect.right_bottom() - egui::vec2(20.0, 20.0))]);
        self.press(keys);
    }

    pub fn show_statistics(&self) {
        self.menu(&["View options", "Statistics"]);
    }

    /// The number on a line of the statistics.
    #[track_caller]
    pub fn figure(&self, name: &str) -> u32 {
        self.settle();
        self.labels().iter().find_map(|label| label.strip_prefix(name)?.strip_prefix(": ")?.parse().ok()).unwrap()
    }

    /// How many pixels of the window are close to a colour.
    pub fn count_pixels(&self, color: [u8; 3]) -> usize {
        self.picture()
            .pixels()
            .filter(|pixel| (0..3).all(|channel| pixel[channel].abs_diff(color[channel]) < 12))
            .count()
    }
}
