//! How a surface looks, in glTF's metallic-roughness model.

use crate::glam::Vec2;
use crate::{Asset, AssetRef, Color, Data};

/// How a material's alpha is used.
#[derive(Data, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum AlphaMode {
    /// It is ignored.
    #[default]
    Opaque,
    /// What is below the cutoff is not drawn.
    Mask,
    /// The surface is blended with what is behind it.
    Blend,
}

/// What lies outside a texture.
#[derive(Data, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TextureWrap {
    /// Itself again.
    #[default]
    Repeat,
    /// Its edge.
    Clamp,
    /// Its mirror image.
    Mirror,
}

/// Where a material's maps lie on a surface: scaled, then rotated, then moved, as in glTF.
#[derive(Data, Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// How far they are moved.
    #[field(step = 0.005)]
    pub offset: Vec2,
    /// How far they are turned.
    #[field(step = 0.5, unit = "°")]
    pub rotation: f32,
    /// How many times they repeat.
    pub scale: Vec2,
    /// What lies to their left and right.
    pub wrap_u: TextureWrap,
    /// What lies above and below them.
    pub wrap_v: TextureWrap,
    /// Pixels are sharp squares, not blended with their neighbours.
    pub pixelated: bool,
}

impl Default for Placement {
    fn default() -> Self {
        let wrap = TextureWrap::Repeat;
        Self { offset: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE, wrap_u: wrap, wrap_v: wrap, pixelated: false }
    }
}

impl Placement {
    /// Where a vertex's place in a texture ends up.
    pub fn apply(&self, uv: Vec2) -> Vec2 {
        Vec2::from_angle(-self.rotation.to_radians()).rotate(uv * self.scale) + self.offset
    }
}

/// How a surface looks. Each map is an [`Image`](super::Image), or nothing.
#[derive(Data, Clone, Debug, PartialEq)]
pub struct Material {
    /// Its base colour, by which the texture is multiplied.
    pub color: Color,
    /// The map of its base colour and alpha.
    #[field(asset = "image")]
    pub texture: AssetRef,
    /// How much of a metal it is.
    #[field(range = 0.0..=1.0)]
    pub metallic: f32,
    /// From polished to matt.
    #[field(range = 0.0..=1.0)]
    pub roughness: f32,
    /// Multiplies the roughness by its green and the metallic by its blue.
    #[field(asset = "image")]
    pub metallic_roughness_map: AssetRef,
    /// Normals in tangent space, with green pointing up in the image.
    #[field(asset = "image")]
    pub normal_map: AssetRef,
    /// How strongly the normal map tilts the surface.
    #[field(step = 0.01)]
    pub normal_scale: f32,
    /// Its red says how much ambient light arrives.
    #[field(asset = "image")]
    pub occlusion_map: AssetRef,
    /// How strongly the occlusion map darkens.
    #[field(range = 0.0..=1.0)]
    pub occlusion_strength: f32,
    /// The light that it gives off, by which the emissive map is multiplied.
    pub emissive: Color,
    /// How bright that is.
    #[field(range = 0.0.., step = 0.02)]
    pub emissive_strength: f32,
    /// The map of the light that it gives off.
    #[field(asset = "image")]
    pub emissive_map: AssetRef,
    /// How its alpha is used.
    pub alpha: AlphaMode,
    /// What has less alpha than this is not drawn.
    #[field(range = 0.0..=1.0, show_if(alpha = AlphaMode::Mask))]
    pub alpha_cutoff: f32,
    /// Its back is drawn too.
    pub double_sided: bool,
    /// It shows its base colour, whatever the light.
    pub unlit: bool,
    /// Where its maps lie.
    pub placement: Placement,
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
        }
    }
}

impl Asset for Material {
    const KIND: &'static str = "material";
}
