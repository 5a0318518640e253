//! Reads glTF's materials and the images that they use.

use super::buffers::{Buffers, Source};
use super::json::Json;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{AlphaMode, Material, Placement, TextureWrap};
use mortise_sdk_pictures::{SidePictures, decode};
use std::collections::HashMap;

const GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
const TRANSFORM: &str = "KHR_texture_transform";

/// A material's maps, present or not. The first that it has decides where they all lie.
fn maps<'a>(material: &Json<'a>) -> [Json<'a>; 5] {
    let surface = material.get("pbrMetallicRoughness");
    let diffuse = material.extension(GLOSSINESS).get("diffuseTexture").present();
    [
        diffuse.unwrap_or_else(|| surface.get("baseColorTexture")),
        material.get("normalTexture"),
        surface.get("metallicRoughnessTexture"),
        material.get("emissiveTexture"),
        material.get("occlusionTexture"),
    ]
}

fn set_of(map: &Json) -> Result<usize> {
    map.extension(TRANSFORM).get("texCoord").whole_or(map.get("texCoord").whole_or(0)?)
}

/// The set of texture coordinates that a mesh needs for this material.
pub fn uv_set(material: &Json) -> Result<usize> {
    maps(material).iter().find(|map| map.is_present()).map_or(Ok(0), set_of)
}

fn placement(map: &Json) -> Result<Placement> {
    let sampler = map.get("index").follow("textures")?.get("sampler");
    let sampler = if sampler.is_present() { sampler.follow("samplers")? } else { sampler };
    let wrap = |key| {
        sampler.get(key).whole_or(0).map(|code| match code {
            33071 => TextureWrap::Clamp,
            33648 => TextureWrap::Mirror,
            _ => TextureWrap::Repeat,
        })
    };
    let transform = map.extension(TRANSFORM);
    Ok(Placement {
        offset: transform.get("offset").numbers_or([0.0; 2])?.into(),
        rotation: transform.get("rotation").number_or(0.0)?.to_degrees(),
        scale: transform.get("scale").numbers_or([1.0; 2])?.into(),
        wrap_u: wrap("wrapS")?,
        wrap_v: wrap("wrapT")?,
        pixelated: sampler.get("magFilter").whole_or(0)? == 9728,
    })
}

/// Reads materials, and each image once however many use it.
pub struct Materials<'a> {
    buffers: &'a Buffers<'a>,
    images: HashMap<usize, AssetRef>,
    files: SidePictures,
}

impl<'a> Materials<'a> {
    pub fn new(buffers: &'a Buffers) -> Self {
        Self { buffers, images: HashMap::new(), files: SidePictures::default() }
    }

    pub fn read(&mut self, source: &Json, import: &mut Import) -> Result<Material> {
        let maps = maps(source);
        let first = maps.iter().find(|map| map.is_present());
        let shared = first.map(placement).transpose()?.unwrap_or_default();
        let mut images: [AssetRef; 5] = Default::default();
        for (image, map) in images.iter_mut().zip(&maps).filter(|(_, map)| map.is_present()) {
            if set_of(map)? != uv_set(source)? {
                import.warn("maps that need a second set of texture coordinates are left out");
                continue;
            }
            let own = placement(map)?;
            if (own.offset, own.rotation, own.scale) != (shared.offset, shared.rotation, shared.scale) {
                import.warn("where a material's maps have different texture transforms, all take that of the first");
            }
            if (own.wrap_u, own.wrap_v, own.pixelated) != (shared.wrap_u, shared.wrap_v, shared.pixelated) {
                import.warn("where a material's maps have different samplers, all wrap and filter as the first does");
            }
            *image = self.texture(&map.get("index").follow("textures")?, import)?;
        }
        let [texture, normal_map, metallic_roughness_map, emissive_map, occlusion_map] = images;
        let (color, metallic, roughness) = match source.extension(GLOSSINESS).present() {
            Some(glossy) => {
                import.warn("specular-glossiness materials keep only their diffuse colour, its map and their gloss");
                let mapped = glossy.get("specularGlossinessTexture").is_present();
                let gloss = glossy.get("glossinessFactor").number_or(1.0)? * if mapped { 0.5 } else { 1.0 };
                (glossy.get("diffuseFactor"), 0.0, 1.0 - gloss)
            }
            None => {
                let surface = source.get("pbrMetallicRoughness");
                let factor = |key| surface.get(key).number_or(1.0);
                (surface.get("baseColorFactor"), factor("metallicFactor")?, factor("roughnessFactor")?)
            }
        };
        let strength = source.extension("KHR_materials_emissive_strength").get("emissiveStrength");
        Ok(Material {
            color: Color::from_linear(color.numbers_or([1.0; 4])?.into()),
            texture,
            metallic: metallic.clamp(0.0, 1.0),
            roughness: roughness.clamp(0.0, 1.0),
            metallic_roughness_map,
            normal_map,
            normal_scale: source.get("normalTexture").get("scale").number_or(1.0)?,
            occlusion_map,
            occlusion_strength: source.get("occlusionTexture").get("strength").number_or(1.0)?,
            emissive: Color::from_linear(Vec3::from(source.get("emissiveFactor").numbers_or([0.0; 3])?).extend(1.0)),
            emissive_strength: strength.number_or(1.0)?,
            emissive_map,
            alpha: match source.get("alphaMode").text() {
                Some("MASK") => AlphaMode::Mask,
                Some("BLEND") => AlphaMode::Blend,
                _ => AlphaMode::Opaque,
            },
            alpha_cutoff: source.get("alphaCutoff").number_or(0.5)?,
            double_sided: source.get("doubleSided").is_true(),
            unlit: source.extension("KHR_materials_unlit").is_present(),
            placement: shared,
            ..Material::default()
        })
    }

    fn texture(&mut self, texture: &Json, import: &mut Import) -> Result<AssetRef> {
        let offers = [texture.clone(), texture.extension("EXT_texture_webp"), texture.extension("KHR_texture_basisu")];
        let Some(index) = offers.iter().find_map(|offer| offer.get("source").present()) else {
            import.warn("textures without a PNG, JPEG, WebP or KTX2 image are left out");
            return Ok(AssetRef::default());
        };
        let image = index.follow("images")?;
        if let Some(known) = self.images.get(&image.index) {
            return Ok(known.clone());
        }
        let source = match image.get("bufferView").present() {
            Some(view) => Ok(Source::Data(self.buffers.view(&view.follow("bufferViews")?)?.to_vec())),
            None => Source::of(&image.get("uri"), import),
        };
        let name = image.name("Image");
        let loaded = source.and_then(|source| match source {
            Source::File(file) => Ok(self.files.refer(import, &file)),
            Source::Data(bytes) => Ok(import.asset(&name, &decode(bytes, "".as_ref())?)),
        });
        let warn = |error| import.warn(format_args!("the image {name:?} is left out: {error}"));
        let reference = loaded.map_err(warn).unwrap_or_default();
        self.images.insert(image.index, reference.clone());
        Ok(reference)
    }
}
