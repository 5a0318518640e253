//! The components for meshes, cameras and lights. The `render` plugin registers them, and other plugins use these
//! structs as views of them.

use mortise_sdk::{Asset, AssetRef, Color, Component, Data, icons};

/// Draws a mesh at its entity's position.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(view = "MeshRenderer", icon = icons::DEPLOYED_CODE, order = -50)]
pub struct MeshRenderer {
    /// The mesh to draw, such as builtin:cube.
    #[field(asset = "mesh")]
    pub mesh: AssetRef,
    /// Multiplies the material's colour. Below full opacity, the mesh is see-through.
    pub color: Color,
    /// The material for each of the mesh's slots. Slots beyond the list use the last one. With an empty list, the mesh
    /// is plain white.
    #[field(asset = "material")]
    pub materials: Vec<AssetRef>,
}

impl MeshRenderer {
    /// Creates a renderer that draws the mesh with this path or name.
    pub fn new(mesh: &str) -> Self {
        Self { mesh: AssetRef::new(mesh), color: Color::WHITE, materials: Vec::new() }
    }
}

impl Default for MeshRenderer {
    fn default() -> Self {
        Self::new("builtin:cube")
    }
}

/// How a camera projects the scene onto its picture.
#[derive(Data, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Projection {
    /// Far things look smaller.
    #[default]
    Perspective,
    /// Things keep their size at any distance.
    Orthographic,
}

/// A camera, which looks along its entity's -Z axis.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(view = "Camera", icon = icons::VIDEOCAM, order = -70)]
pub struct Camera {
    /// Whether far things look smaller.
    pub projection: Projection,
    /// The vertical field of view: the angle from the bottom of the picture to its top.
    #[field(range = 1.0..=179.0, unit = "°", show_if(projection = Projection::Perspective))]
    pub fov: f32,
    /// The full height of the area that the camera sees.
    #[field(range = 0.001.., step = 0.05, unit = "m", show_if(projection = Projection::Orthographic))]
    pub size: f32,
    /// For pixel art, how many of the art's pixels make a metre. Each is then shown as a whole number of the screen's
    /// pixels, and the area that the camera sees is as near to `size` as that allows. At 0, this is off.
    #[field(range = 0.0.., step = 1.0, show_if(projection = Projection::Orthographic))]
    pub pixels_per_metre: f32,
    /// Nothing nearer than this is drawn.
    #[field(step = 0.01, unit = "m")]
    pub near: f32,
    /// Nothing farther than this is drawn.
    #[field(step = 1.0, unit = "m")]
    pub far: f32,
    /// Whether the game is shown through this camera.
    pub primary: bool,
    /// Whether the picture keeps its aspect ratio, with black bars, instead of filling the view.
    pub fixed_aspect: bool,
    /// The picture's width divided by its height.
    #[field(range = 0.01.., step = 0.01, show_if(fixed_aspect))]
    pub aspect: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            projection: Projection::Perspective,
            fov: 60.0,
            size: 10.0,
            pixels_per_metre: 0.0,
            near: 0.1,
            far: 1000.0,
            primary: true,
            fixed_aspect: false,
            aspect: 16.0 / 9.0,
        }
    }
}

/// The field of a [`Camera`] that says where its picture goes. It is a view of its own, so that `Camera` is `Copy`.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[component(view = "Camera")]
pub struct CameraTarget {
    /// A target file that the camera draws into. That file can then be used as a texture. A camera with a target never
    /// shows the game itself.
    #[field(asset = "target")]
    pub target: AssetRef,
}

/// A texture that a camera draws into. It is a `*.target.ron` file, and is accepted wherever an image is.
#[derive(Data, Clone, Copy, Debug, PartialEq)]
pub struct Target {
    /// Its width and height in pixels.
    pub size: (u32, u32),
}

impl Default for Target {
    fn default() -> Self {
        Self { size: (512, 512) }
    }
}

impl Asset for Target {
    const KIND: &'static str = "target";
}

/// How a light spreads.
#[derive(Data, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LightKind {
    /// It shines in the same direction everywhere, like the sun.
    #[default]
    Directional,
    /// It shines in all directions from its position.
    Point,
    /// It shines in a cone from its position.
    Spot,
}

/// A light. A directional or spot light shines along its entity's -Z axis, and a point light shines all around.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(view = "Light", icon = icons::LIGHTBULB, order = -60)]
pub struct Light {
    /// How the light spreads.
    pub kind: LightKind,
    /// The light's colour.
    pub color: Color,
    /// The light's brightness. At 1, a directional light fully lights any surface that faces it, and a point or spot
    /// light does so at one metre. At twice the distance, it gives a quarter of the light.
    #[field(range = 0.0.., step = 0.02)]
    pub intensity: f32,
    /// The distance at which the light has faded to nothing.
    #[field(range = 0.0.., step = 0.05, unit = "m", show_if(kind = LightKind::Point | LightKind::Spot))]
    pub range: f32,
    /// The full angle of the light's cone.
    #[field(range = 1.0..=179.0, unit = "°", show_if(kind = LightKind::Spot))]
    pub angle: f32,
    /// The part of the cone's angle over which its edge fades.
    #[field(range = 0.0..=1.0, show_if(kind = LightKind::Spot))]
    pub softness: f32,
    /// Whether meshes cast shadows in this light. Of the directional lights, only the brightest with this setting casts
    /// any.
    pub shadows: bool,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            kind: LightKind::Directional,
            color: Color::WHITE,
            intensity: 1.0,
            range: 10.0,
            angle: 45.0,
            softness: 0.25,
            shadows: true,
        }
    }
}
