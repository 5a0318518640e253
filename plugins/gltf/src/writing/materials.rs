//! Writes materials, with each image that they use once.

use super::document::{Document, WEBP};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{AlphaMode, Material, Placement, TextureWrap};
use mortise_sdk_pictures::{ExportedPictures, ImageFormat};
use serde_json::{Value, json};

/// Writes the materials in order, and says of each whether it has maps.
pub fn write(document: &mut Document, materials: &[(String, Material)]) -> Result<Vec<bool>> {
    let mut pictures = ExportedPictures::keeping(&[ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP]);
    let mut mapped = Vec::new();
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
            let Some(image) = pictures.add(document.export, reference)? else { continue };
            let mut texture = json!({ "source": image });
            if pictures.list[image].format == ImageFormat::WebP {
                let source = std::mem::replace(&mut texture, json!({}));
                document.extend(&mut texture, WEBP, source);
            }
            place(document, &mut map, texture, &material.placement);
            let owner = if on_surface { &mut written["pbrMetallicRoughness"] } else { &mut written };
            owner[key] = map;
            has_maps = true;
        }
        document.push("materials", written);
        mapped.push(has_maps);
    }
    pictures.list.into_iter().for_each(|picture| document.image(picture));
    Ok(mapped)
}

/// Gives a map its texture and its transform.
fn place(document: &mut Document, map: &mut Value, mut texture: Value, placement: &Placement) {
    let Placement { offset, rotation, scale, wrap_u, wrap_v, pixelated } = *placement;
    let [wrap_s, wrap_t] = [wrap_u, wrap_v].map(|wrap| match wrap {
        TextureWrap::Repeat => 10497,
        TextureWrap::Clamp => 33071,
        TextureWrap::Mirror => 33648,
    });
    let (magnify, minify) = if pixelated { (9728, 9986) } else { (9729, 9987) };
    let sampler = json!({ "wrapS": wrap_s, "wrapT": wrap_t, "magFilter": magnify, "minFilter": minify });
    texture["sampler"] = document.push_once("samplers", sampler).into();
    map["index"] = document.push_once("textures", texture).into();
    if (offset, rotation, scale) != (Vec2::ZERO, 0.0, Vec2::ONE) {
        let transform =
            json!({ "offset": offset.to_array(), "rotation": rotation.to_radians(), "scale": scale.to_array() });
        document.extend(map, "KHR_texture_transform", transform);
    }
}
