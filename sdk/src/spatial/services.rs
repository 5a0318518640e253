//! The names and records of the spatial services. Only a plugin that provides one, or that shows a
//! view of its own, needs them; the rest of [`spatial`](super) wraps the others.

use super::{Ray, View};
use crate::glam::Vec3;
use crate::ui::Rect;
use crate::{Color, Data, Editor, Entity, Packed, Result, Scene, record};

/// `(Scene, Packed<Entity>) -> Packed<Mat4>`: each entity's world matrix.
pub const WORLD_POSES: &str = "poses.world/1";
/// `(Scene, Probe) -> Option<Hit>`: the first triangle that a ray meets.
pub const RAYCAST: &str = "geometry.raycast/1";
/// `(Scene, Packed<Entity>) -> Option<Bounds>`: the box around these subtrees' meshes, sprites and texts.
pub const BOUNDS: &str = "geometry.bounds/1";
/// `(String, Shot) -> Picture`: draws a view into the canvas of this name. It does no work if
/// nothing that the canvas shows has changed.
pub const DRAW: &str = "view.draw/1";
/// `(Shot, Rect) -> Packed<Entity>`: the unlocked entities that show in the pixels which the
/// rectangle touches.
pub const PICK: &str = "view.pick/1";
/// `(Option<String>)`: makes the tool with this id the current one.
pub const USE_TOOL: &str = "viewport.use_tool/1";
/// `(DebugLine)`: shows a line in every viewport for a while.
pub const DEBUG_LINE: &str = "viewport.debug_line/1";

record! {
    /// A raycast.
    pub struct Probe {
        /// The ray.
        ray: Ray,
        /// It passes through these entities and their descendants.
        ignored: Packed<Entity>,
        /// It obeys [`Isolated`](super::Isolated), as a viewport does.
        isolate: bool,
    }

    /// What to draw.
    pub struct Shot {
        /// The scene.
        scene: Scene,
        /// From where, and how large.
        view: View,
        /// The distance from the eye to what matters most, around which shadows are drawn.
        focus: f32,
        /// The background above the horizon. If it is clear, so is the whole background.
        sky: Color,
        /// The background below it.
        ground: Color,
        /// Which way the sun of a scene with no light shines, if not its usual way.
        default_sun: Option<Vec3>,
        /// The endless grid.
        grid: Option<Grid>,
        /// The colour of the selection's outline.
        outline: Option<Color>,
        /// It obeys [`Isolated`](super::Isolated).
        isolate: bool,
    }

    /// An endless grid through the origin.
    pub struct Grid {
        /// The two directions that span it, each with the colour of its line through the origin.
        axes: ((Vec3, Color), (Vec3, Color)),
        /// The colour of the other lines.
        color: Color,
    }

    /// A drawn view.
    pub struct Picture {
        /// The number in its [`Handle`](crate::gpu::Handle), good until the canvas is drawn again.
        texture: u64,
        /// How many meshes it shows.
        meshes: u64,
        /// How many triangles it draws.
        triangles: u64,
        /// How many draw calls that takes.
        draw_calls: u64,
        /// How many times this canvas has really been drawn.
        redraws: u64,
        /// How many times any text has been laid out.
        text_layouts: u64,
    }

    /// A line that outlasts the call that drew it.
    pub struct DebugLine {
        /// Its points, in the world.
        points: Packed<Vec3>,
        /// Its colour.
        color: Color,
        /// How long it shows.
        seconds: f32,
    }

    /// Something in a viewport that a click or a box selects, though it has no mesh.
    pub struct Icon {
        /// What it stands for.
        entity: Entity,
        /// Where it is on the screen.
        rect: Rect,
    }
}

/// Calls a service, or gives the default if no plugin provides it.
pub(super) fn call_if_provided<R: Data + Default>(service: &str, arguments: impl Data) -> Result<R> {
    let editor = Editor::new();
    if editor.provides(service) { editor.call(service, arguments) } else { Ok(R::default()) }
}
