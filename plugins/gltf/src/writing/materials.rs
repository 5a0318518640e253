//! Writes materials, with each image that they use once, as a PNG.

use super::document::Document;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{AlphaMode, Material, Placement, TextureWrap};
use serde_json::{Value, json};
use std::collections::HashMap;

/// Writes the materials in order, and says of each whether it has maps.
pub fn write(document: &mut Document, materials: &[(String, Material)]) -> Result<Vec<bool>> {
    let (mut images, mut mapped) = (Images::default(), Vec::new());
    for (name, material) in materials {
        let unit = |number: f32| number.clamp(0.0, 1.0);
        let emissive = material.emissive.to_linear().truncate().clamp(Vec3::ZERO, Vec3::ONE);
        let mut written = json!({
            "name": name,
            "pbrMetallicRoughness": {
                "baseColorFactor": material.color.to_linear().to_array().map(unit),
                "metallicFactor": unit(material.metallic),
                "roughnessFactor": unit(material.roughness),
            },
            "emissiveFactor": emissive.to_array(),
            "doubleSided": material.double_sided,
        });
        match material.alpha {
            AlphaMode::Opaque => {}
            AlphaMode::Blend => written["alphaMode"] = "BLEND".into(),
            AlphaMode::Mask => {
                written["alphaMode"] = "MASK".into();
                written["alphaCutoff"] = material.alpha_cutoff.max(0.0).into();
            }
        }
        if material.unlit {
            document.extend(&mut written, "KHR_materials_unlit", json!({}));
        } else if material.emissive_strength != 1.0 && emissive != Vec3::ZERO {
            let strength = json!({ "emissiveStrength": material.emissive_strength.max(0.0) });
            document.extend(&mut written, "KHR_materials_emissive_strength", strength);
        }
        let mut has_maps = false;
        for (on_surface, key, reference, mut map) in [
            (true, "baseColorTexture", &material.texture, json!({})),
            (true, "metallicRoughnessTexture", &material.metallic_roughness_map, json!({})),
            (false, "normalTexture", &material.normal_map, json!({ "scale": material.normal_scale })),
            (
                false,
                "occlusionTexture",
                &material.occlusion_map,
                json!({ "strength": unit(material.occlusion_strength) }),
            ),
            (false, "emissiveTexture", &material.emissive_map, json!({})),
        ] {
            let Some(image) = images.index(document, reference)? else { continue };
            place(document, &mut map, image, &material.placement);
            let owner = if on_surface { &mut written["pbrMetallicRoughness"] } else { &mut written };
            owner[key] = map;
            has_maps = true;
        }
        document.push("materials", written);
        mapped.push(has_maps);
    }
    Ok(mapped)
}

/// Gives a map its texture and its transform.
fn place(document: &mut Document, map: &mut Value, image: usize, placement: &Placement) {
    let Placement { offset, rotation, scale, wrap_u, wrap_v, pixelated } = *placement;
    let [wrap_s, wrap_t] = [wrap_u, wrap_v].map(|wrap| match wrap {
        TextureWrap::Repeat => 10497,
        TextureWrap::Clamp => 33071,
        TextureWrap::Mirror => 33648,
    });
    let (magnify, minify) = if pixelated { (9728, 9986) } else { (9729, 9987) };
    let sampler = json!({ "wrapS": wrap_s, "wrapT": wrap_t, "magFilter": magnify, "minFilter": minify });
    let sampler = document.push_once("samplers", sampler);
    map["index"] = document.push_once("textures", json!({ "source": image, "sampler": sampler })).into();
    if (offset, rotation, scale) != (Vec2::ZERO, 0.0, Vec2::ONE) {
        let transform =
            json!({ "offset": offset.to_array(), "rotation": rotation.to_radians(), "scale": scale.to_array() });
        document.extend(map, "KHR_texture_transform", transform);
    }
}

/// The index of each image that has been asked for, unless it is missing.
#[derive(Default)]
struct Images(HashMap<String, Option<usize>>);

impl Images {
    fn index(&mut self, document: &mut Document, reference: &AssetRef) -> Result<Option<usize>> {
        if let Some(known) = self.0.get(reference.key()) {
            return Ok(*known);
        }
        let mut index = None;
        if let Some((name, image)) = document.export.image(reference) {
            let mut png = Vec::new();
            PngEncoder::new(&mut png).write_image(
                &image.pixels.0,
                image.width,
                image.height,
                ExtendedColorType::Rgba8,
            )?;
            index = Some(document.image(&name, png));
        }
        self.0.insert(reference.key().into(), index);
        Ok(index)
    }
}
