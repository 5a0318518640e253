//! The names and records of the spatial services. You need them only to provide one of these services, or to draw a
//! view of your own. For other uses, the rest of [`spatial`](super) wraps them.

use super::{Ray, View};
use crate::glam::Vec3;
use crate::ui::Rect;
use crate::{Color, Data, Editor, Entity, Packed, Result, Scene, record};

/// `(Scene, Packed<Entity>) -> Packed<Mat4>`: returns each entity's world matrix.
pub const WORLD_POSES: &str = "poses.world/1";
/// `(Scene, Probe) -> Option<Hit>`: returns the first triangle that a ray hits.
pub const RAYCAST: &str = "geometry.raycast/1";
/// `(Scene, Packed<Entity>) -> Option<Bounds>`: returns the box around the meshes, sprites and texts of these entities
/// and their descendants.
pub const BOUNDS: &str = "geometry.bounds/1";
/// `(String, Shot) -> Picture`: draws a view into the *canvas* of this name, which is a texture that the renderer keeps
/// between calls. It does no work if nothing that the canvas shows has changed.
pub const DRAW: &str = "view.draw/1";
/// `(Shot, Rect) -> Packed<Entity>`: returns the unlocked entities that are visible in the pixels which the rectangle
/// touches.
pub const PICK: &str = "view.pick/1";
/// `(Option<String>)`: makes the tool with this id the current one.
pub const USE_TOOL: &str = "viewport.use_tool/1";
/// `(DebugLine)`: shows a line in every viewport for a while.
pub const DEBUG_LINE: &str = "viewport.debug_line/1";

record! {
    /// The arguments of a raycast.
    pub struct Probe {
        /// The ray.
        ray: Ray,
        /// The ray passes through these entities and their descendants.
        ignored: Packed<Entity>,
        /// Whether the ray obeys [`Isolated`](super::Isolated), as a viewport does.
        isolate: bool,
    }

    /// Describes a picture for the renderer to draw.
    pub struct Shot {
        /// The scene.
        scene: Scene,
        /// The camera, and the size of the picture.
        view: View,
        /// The distance from the camera to the point of interest. Shadows are drawn around that point.
        focus: f32,
        /// The background colour above the horizon. If it is transparent, so is the whole background.
        sky: Color,
        /// The background colour below the horizon.
        ground: Color,
        /// The direction of the default sun, which lights a scene that has no light. `None` means its usual direction.
        default_sun: Option<Vec3>,
        /// The endless grid, if one is to be drawn.
        grid: Option<Grid>,
        /// The colour of the selection's outline.
        outline: Option<Color>,
        /// Whether the picture obeys [`Isolated`](super::Isolated).
        isolate: bool,
    }

    /// An endless grid through the origin.
    pub struct Grid {
        /// The two directions that span it, each with the colour of its line through the origin.
        axes: ((Vec3, Color), (Vec3, Color)),
        /// The colour of the other lines.
        color: Color,
    }

    /// The result of drawing a view.
    pub struct Picture {
        /// The number inside the texture's [`Handle`](crate::gpu::Handle). It is valid until the canvas is drawn again.
        texture: u64,
        /// How many meshes it shows.
        meshes: u64,
        /// How many triangles it draws.
        triangles: u64,
        /// How many draw calls that takes.
        draw_calls: u64,
        /// How many times this canvas has been drawn, not counting calls in which nothing had changed.
        redraws: u64,
        /// How many times any text has been laid out.
        text_layouts: u64,
    }

    /// A line that stays in the viewports after the call that drew it has returned.
    pub struct DebugLine {
        /// Its points, in world space.
        points: Packed<Vec3>,
        /// Its colour.
        color: Color,
        /// How many seconds it is shown for.
        seconds: f32,
    }

    /// An icon in a viewport. A click or a selection box selects its entity, although that has no mesh.
    pub struct Icon {
        /// The entity that it stands for.
        entity: Entity,
        /// Where it is on the screen.
        rect: Rect,
    }
}

/// Calls a service, or returns the default value if no plugin provides it.
pub(super) fn call_if_provided<R: Data + Default>(service: &str, arguments: impl Data) -> Result<R> {
    let editor = Editor::new();
    if editor.provides(service) { editor.call(service, arguments) } else { Ok(R::default()) }
}
