//! The components that a renderer draws. The `render` plugin registers them; to others they are views.

use crate::{AssetRef, Color, Component, Data, icons};

/// Draws a mesh where its entity is.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(view = "MeshRenderer", icon = icons::DEPLOYED_CODE, order = -50)]
pub struct MeshRenderer {
    /// What to draw, such as builtin:cube.
    #[field(asset = "mesh")]
    pub mesh: AssetRef,
    /// Multiplies the material's colour. Below full opacity, the mesh is see-through.
    pub color: Color,
    /// How each of its slots looks. With none it is plain white; further slots take the last.
    #[field(asset = "material")]
    pub materials: Vec<AssetRef>,
}

impl MeshRenderer {
    /// Draws the mesh of this path or name.
    pub fn new(mesh: &str) -> Self {
        Self { mesh: AssetRef::new(mesh), color: Color::WHITE, materials: Vec::new() }
    }
}

impl Default for MeshRenderer {
    fn default() -> Self {
        Self::new("builtin:cube")
    }
}

/// How a camera flattens space.
#[derive(Data, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Projection {
    /// Far things look smaller.
    #[default]
    Perspective,
    /// Things keep their size at any distance.
    Orthographic,
}

/// Looks down its entity's -Z axis.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(view = "Camera", icon = icons::VIDEOCAM, order = -70)]
pub struct Camera {
    /// Whether far things look smaller.
    pub projection: Projection,
    /// The angle from the bottom of the picture to its top.
    #[field(range = 1.0..=179.0, unit = "°", show_if(projection = Projection::Perspective))]
    pub fov: f32,
    /// The full height of the picture.
    #[field(range = 0.001.., step = 0.05, unit = "m", show_if(projection = Projection::Orthographic))]
    pub size: f32,
    /// Nothing nearer is drawn.
    #[field(step = 0.01, unit = "m")]
    pub near: f32,
    /// Nothing farther is drawn.
    #[field(step = 1.0, unit = "m")]
    pub far: f32,
    /// The scene's picture is taken through it.
    pub primary: bool,
    /// The picture keeps its own shape, with black bars, instead of filling the view.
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
            near: 0.1,
            far: 1000.0,
            primary: true,
            fixed_aspect: false,
            aspect: 16.0 / 9.0,
        }
    }
}

/// How a light spreads.
#[derive(Data, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LightKind {
    /// In one direction everywhere, like the sun.
    #[default]
    Directional,
    /// In all directions from its position.
    Point,
    /// In a cone from its position.
    Spot,
}

/// Shines down its entity's -Z axis, or all around.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(view = "Light", icon = icons::LIGHTBULB, order = -60)]
pub struct Light {
    /// How it spreads.
    pub kind: LightKind,
    /// Its colour.
    pub color: Color,
    /// At 1, a surface that faces it is fully lit: anywhere by the sun, and a metre from a lamp.
    #[field(range = 0.0.., step = 0.02)]
    pub intensity: f32,
    /// It fades to nothing at this distance.
    #[field(range = 0.0.., step = 0.05, unit = "m", show_if(kind = LightKind::Point | LightKind::Spot))]
    pub range: f32,
    /// The full width of its cone.
    #[field(range = 1.0..=179.0, unit = "°", show_if(kind = LightKind::Spot))]
    pub angle: f32,
    /// Meshes block it. Only the brightest such sun casts shadows.
    #[field(show_if(kind = LightKind::Directional))]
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
            shadows: true,
        }
    }
}
