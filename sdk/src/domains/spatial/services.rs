//! The names and records of the spatial services. You need them only to provide one of these services, or to draw a
//! view of your own. For other uses, the rest of [`spatial`](super) wraps them.

use super::{Bounds, Hit, Image, PosedMeshes, Ray, Snapping, View};
use mortise_sdk::glam::{Mat4, Vec2, Vec3};
use mortise_sdk::ui::Rect;
use mortise_sdk::{Color, Entity, Packed, Scene, record, services};

services! {
    /// Returns each entity's world matrix.
    pub const WORLD_POSES: fn(scene: Scene, entities: Packed<Entity>) -> Packed<Mat4> = "poses.world/1";
    /// Returns the first triangle that a ray hits.
    pub const RAYCAST: fn(scene: Scene, probe: Probe) -> Option<Hit> = "geometry.raycast/1";
    /// Returns the box around the meshes, sprites and texts of these entities and their descendants.
    pub const BOUNDS: fn(scene: Scene, entities: Packed<Entity>) -> Option<Bounds> = "geometry.bounds/1";
    /// Returns the box around some meshes that are in no scene.
    pub const BOUNDS_OF_MESHES: fn(meshes: PosedMeshes) -> Option<Bounds> = "geometry.bounds_of_meshes/1";
    /// Returns the entities whose meshes show in a viewport and whose boxes touch `area`. It leaves out `ignored` and
    /// their descendants.
    pub const MESHES_IN: fn(scene: Scene, area: Bounds, ignored: Packed<Entity>) -> Packed<Entity>
        = "geometry.meshes_in/1";
    /// Returns every unlocked entity that a ray passes through in a viewport, the nearest first.
    pub const ALL_ALONG: fn(scene: Scene, ray: Ray) -> Packed<Entity> = "geometry.all_along/1";
    /// Returns the vertex that a viewport shows nearest to a point of the screen, within `reach` points. With `among`, it
    /// looks only at `entities` and their descendants. Otherwise it looks at all others.
    pub const NEAREST_VERTEX: fn(scene: Scene, view: View, point: Vec2, reach: f32, entities: Packed<Entity>, among: bool)
        -> Option<Vec3> = "geometry.nearest_vertex/1";
    /// Returns the sprites and texts that are anchored to the screen at a point of the game's picture, the topmost first.
    /// The point is in pixels from the bottom left of a picture of this size.
    pub const ON_SCREEN: fn(scene: Scene, picture: Vec2, point: Vec2) -> Packed<Entity> = "geometry.on_screen/1";
    /// Returns how the user wants things to snap.
    pub const SNAPPING: fn() -> Snapping = "snapping.current/1";
    /// Draws a view into the *canvas* of this name, which is a texture that the renderer keeps between calls. It does
    /// no work if nothing that the canvas shows has changed.
    pub const DRAW: fn(canvas: String, shot: Shot) -> Picture = "view.draw/1";
    /// Draws what the scene's primary camera sees into a canvas, as large as fits in `room`. Returns the picture and its
    /// size in points, or `None` if there is no such camera.
    pub const DRAW_PRIMARY_CAMERA: fn(canvas: String, scene: Scene, room: Vec2, pixels_per_point: f32)
        -> Option<(Picture, Vec2)> = "view.draw_primary_camera/1";
    /// Returns the unlocked entities that are visible in the pixels which the rectangle touches.
    pub const PICK: fn(shot: Shot, area: Rect) -> Packed<Entity> = "view.pick/1";
    /// Draws some meshes, framed and lit, on a transparent square background. Each mesh comes with one world matrix.
    pub const THUMBNAIL: fn(meshes: PosedMeshes, side: u32) -> Image = "thumbnail.draw/1";
    /// Returns whether these meshes can be drawn without holding up the window. If not, it makes a start on them, and you ask
    /// again in the next frame.
    pub const IS_READY_TO_DRAW: fn(meshes: PosedMeshes) -> bool = "thumbnail.is_ready/1";
    /// Makes the tool with this id the current one.
    pub const USE_TOOL: fn(id: Option<String>) = "viewport.use_tool/1";
    /// Shows a line in every viewport for a while.
    pub const DEBUG_LINE: fn(line: DebugLine) = "viewport.debug_line/1";
}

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
        /// Whether sprites are moved to the nearest whole pixel, for pixel art in an orthographic view.
        snap: bool,
        /// Meshes that are not in the scene. They are drawn see-through, and cast no shadows.
        ghosts: PosedMeshes,
    }

    /// An endless grid.
    pub struct Grid {
        /// The two directions that span it, each with the colour of its line through the origin.
        axes: ((Vec3, Color), (Vec3, Color)),
        /// How far its plane is raised above the origin.
        height: f32,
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
