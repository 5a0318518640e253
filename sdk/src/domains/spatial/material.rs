//! Materials, which describe how a surface looks in glTF's metallic-roughness model.

use mortise_sdk::glam::Vec2;
use mortise_sdk::{Asset, AssetRef, Color, Data, Value};
use std::collections::BTreeMap;

/// How a material's alpha is used.
#[derive(Data, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum AlphaMode {
    /// Alpha is ignored.
    #[default]
    Opaque,
    /// Parts whose alpha is below the cutoff are not drawn.
    Mask,
    /// The surface is blended with what is behind it.
    Blend,
}

/// What is drawn for texture coordinates outside the range from 0 to 1.
#[derive(Data, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TextureWrap {
    /// The texture repeats.
    #[default]
    Repeat,
    /// The texture's edge is extended.
    Clamp,
    /// The texture repeats, and every other copy is mirrored.
    Mirror,
}

/// How a material's maps are placed on a surface. They are scaled, then rotated, then moved, as in glTF.
#[derive(Data, Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// How far the maps are moved.
    #[field(step = 0.005)]
    pub offset: Vec2,
    /// How far the maps are rotated.
    #[field(step = 0.5, unit = "°")]
    pub rotation: f32,
    /// How many times the maps repeat.
    pub scale: Vec2,
    /// What is drawn beyond the maps' left and right edges.
    pub wrap_u: TextureWrap,
    /// What is drawn beyond the maps' top and bottom edges.
    pub wrap_v: TextureWrap,
    /// Whether pixels are drawn as sharp squares, instead of being blended with their neighbours.
    pub pixelated: bool,
}

impl Default for Placement {
    fn default() -> Self {
        let wrap = TextureWrap::Repeat;
        Self { offset: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE, wrap_u: wrap, wrap_v: wrap, pixelated: false }
    }
}

impl Placement {
    /// Applies this placement to a vertex's texture coordinates, and returns the result.
    pub fn apply(&self, uv: Vec2) -> Vec2 {
        Vec2::from_angle(-self.rotation.to_radians()).rotate(uv * self.scale) + self.offset
    }
}

/// How a surface looks. Each map refers to an [`Image`](super::Image), or is empty.
#[derive(Data, Clone, Debug, PartialEq)]
pub struct Material {
    /// The base colour, which multiplies the texture.
    pub color: Color,
    /// The map for the base colour and alpha.
    #[field(asset = "image")]
    pub texture: AssetRef,
    /// How metallic the surface is.
    #[field(range = 0.0..=1.0)]
    pub metallic: f32,
    /// How rough the surface is, from polished at 0 to matt at 1.
    #[field(range = 0.0..=1.0)]
    pub roughness: f32,
    /// A map whose green channel multiplies the roughness, and whose blue channel multiplies the metallic value.
    #[field(asset = "image")]
    pub metallic_roughness_map: AssetRef,
    /// A map of normals in tangent space, with green pointing up in the image.
    #[field(asset = "image")]
    pub normal_map: AssetRef,
    /// How strongly the normal map tilts the surface.
    #[field(step = 0.01)]
    pub normal_scale: f32,
    /// A map whose red channel says how much ambient light reaches the surface.
    #[field(asset = "image")]
    pub occlusion_map: AssetRef,
    /// How strongly the occlusion map darkens the surface.
    #[field(range = 0.0..=1.0)]
    pub occlusion_strength: f32,
    /// The colour of the light that the surface gives off. It multiplies the emissive map.
    pub emissive: Color,
    /// The brightness of the light that the surface gives off.
    #[field(range = 0.0.., step = 0.02)]
    pub emissive_strength: f32,
    /// The map of the light that the surface gives off.
    #[field(asset = "image")]
    pub emissive_map: AssetRef,
    /// How the material's alpha is used.
    pub alpha: AlphaMode,
    /// Parts with less alpha than this are not drawn.
    #[field(range = 0.0..=1.0, show_if(alpha = AlphaMode::Mask))]
    pub alpha_cutoff: f32,
    /// Whether back faces are drawn too.
    pub double_sided: bool,
    /// Whether the surface shows its base colour, whatever the lighting.
    pub unlit: bool,
    /// How the maps are placed on the surface.
    pub placement: Placement,
    /// A WGSL file that changes the surface.
    #[field(asset = "shader")]
    pub shader: AssetRef,
    /// The values of the shader's parameters and textures, by name. Those that are left out have the shader's defaults.
    #[field(hidden)]
    pub parameters: BTreeMap<String, Value>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            color: Color::WHITE,
            texture: AssetRef::default(),
            metallic: 0.0,
            roughness: 0.6,
            metallic_roughness_map: AssetRef::default(),
            normal_map: AssetRef::default(),
            normal_scale: 1.0,
            occlusion_map: AssetRef::default(),
            occlusion_strength: 1.0,
            emissive: Color::BLACK,
            emissive_strength: 1.0,
            emissive_map: AssetRef::default(),
            alpha: AlphaMode::Opaque,
            alpha_cutoff: 0.5,
            double_sided: false,
            unlit: false,
            placement: Placement::default(),
            shader: AssetRef::default(),
            parameters: BTreeMap::new(),
        }
    }
}

impl Asset for Material {
    const KIND: &'static str = "material";
}
