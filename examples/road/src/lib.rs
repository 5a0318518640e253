//! A road that follows waypoints, which are dragged in the viewport.
//!
//! Only the waypoints are saved. A system makes the mesh again whenever they change, whether by a
//! handle, the Inspector, a script or undo.

#![forbid(unsafe_code)]

use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Image, Material, inverse_pose};

const ASPHALT: &str = "road:asphalt";

/// A strip of asphalt that curves through some points.
#[derive(Component)]
#[component(icon = icons::ROAD)]
struct Road {
    /// From edge to edge.
    #[field(range = 0.1..=20.0, unit = "m")]
    width: f32,
    /// The points that it passes through, relative to its entity.
    waypoints: Vec<Vec3>,
}

impl Default for Road {
    fn default() -> Self {
        Self { width: 1.5, waypoints: vec![vec3(-4.0, 0.0, 0.0), vec3(0.0, 0.0, 2.0), vec3(4.0, 0.0, 0.0)] }
    }
}

impl Road {
    /// The point a part `t` of the way from a waypoint to the next, on a Catmull-Rom spline.
    fn point(&self, span: usize, t: f32) -> Vec3 {
        let last = self.waypoints.len() - 1;
        let [a, b, c, d] = [span.saturating_sub(1), span, span + 1, span + 2].map(|at| self.waypoints[at.min(last)]);
        b + ((c - a) + ((2.0 * a - 5.0 * b + 4.0 * c - d) + (3.0 * (b - c) + d - a) * t) * t) * t / 2.0
    }

    fn spans(&self) -> std::ops::Range<usize> {
        0..self.waypoints.len().saturating_sub(1)
    }
}

/// Paints the asphalt: solid lines at the edges, and one dash down the middle.
#[on_load]
fn paint_asphalt(editor: &mut Editor) -> Result<()> {
    let image = Image::from_fn(64, 64, |x, y| match (x, y) {
        (3..5 | 59..61, _) | (31..33, 16..48) => Color::rgb(0.92, 0.92, 0.88),
        _ => Color::rgb(0.24, 0.25, 0.27),
    });
    let texture = AssetRef::new("road:markings");
    editor.assets().put(&texture, &image)?;
    editor.assets().put(&AssetRef::new(ASPHALT), &Material { texture, ..Material::default() })
}

#[system(editing)]
fn pave(road: &Road) -> GeneratedMesh {
    const STEPS: u8 = 16;
    let along = |span| (0..STEPS).map(move |step| road.point(span, f32::from(step) / f32::from(STEPS)));
    let middle: Vec<Vec3> = road.spans().flat_map(along).chain(road.waypoints.last().copied()).collect();
    let (mut mesh, mut behind, mut travelled) = (Mesh::default(), None, 0.0);
    for (index, &point) in middle.iter().enumerate() {
        let (previous, next) = (middle[index.saturating_sub(1)], middle[(index + 1).min(middle.len() - 1)]);
        let right = (next - previous).cross(Vec3::Y).normalize_or(Vec3::X);
        let normal = right.cross(next - previous).normalize_or(Vec3::Y);
        travelled += point.distance(previous) / road.width.max(0.1);
        // A centimetre up, so that it does not flicker on a floor at the same height.
        let edge = |u: f32| point + right * (u - 0.5) * road.width + Vec3::Y * 0.01;
        let [left, right] = [0.0, 1.0].map(|u| mesh.vertex(edge(u), normal, vec2(u, travelled)));
        if let Some([left_behind, right_behind]) = behind.replace([left, right]) {
            mesh.quad([left_behind, right_behind, right, left]);
        }
    }
    GeneratedMesh::from(mesh).with_material(AssetRef::new(ASPHALT))
}

/// A handle on each waypoint of the selected roads. Ctrl and a click removes the waypoint, and Shift
/// and a click adds one after it.
#[overlay]
fn waypoints(ui: &mut Ui, viewport: &mut Viewport) -> Result<()> {
    for entity in viewport.scene.with::<Road>().into_iter().filter(|entity| entity.is_selected()) {
        let Some(mut road) = entity.get::<Road>() else { continue };
        let (world_from_local, input) = (entity.world_matrix(), ui.input());
        let mut points: Vec<Vec3> =
            road.waypoints.iter().map(|point| world_from_local.transform_point3(*point)).collect();
        viewport.line(ui, &points, Stroke::new(1.0, Role::Accent));
        for (index, point) in points.iter_mut().enumerate() {
            let before = *point;
            match viewport.point_handle(ui, (entity.id(), index), point, Vec3::Y) {
                Grab::Pressed if input.ctrl && road.waypoints.len() > 2 => _ = road.waypoints.remove(index),
                Grab::Pressed if input.shift => {
                    let (here, behind) = (road.waypoints[index], road.waypoints[index.saturating_sub(1)]);
                    let added =
                        if road.spans().contains(&index) { road.point(index, 0.5) } else { here * 2.0 - behind };
                    road.waypoints.insert(index + 1, added);
                }
                Grab::Dragged if *point != before && !input.ctrl => {
                    road.waypoints[index] = inverse_pose(world_from_local).transform_point3(*point);
                }
                _ => continue,
            }
            ui.editor().transaction("Edit Road", || entity.set(&road))?;
        }
    }
    Ok(())
}

/// Adds a short road.
#[command("road.create", title = "Road", icon = icons::ROAD, menu = "Create")]
fn create(editor: &mut Editor) -> Result<()> {
    let road = editor.scene().spawn("Road")?.add(Road::default())?;
    editor.scene().select(&[road.id()])
}

export_plugin!(id = "road", requires = ["render" = "*"]);
