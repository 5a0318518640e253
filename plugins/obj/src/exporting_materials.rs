//! Writes materials as an MTL library, with their maps beside it.

use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{AlphaMode, Material, TextureWrap};
use mortise_sdk_pictures::{ExportedPictures, ImageFormat};
use std::collections::BTreeSet;
use std::fmt::Write;

/// Writes the materials under these names, and gives the library's file name.
pub fn write(export: &mut Export, names: &[String], materials: &[(String, Material)]) -> Result<String> {
    let pictures = ExportedPictures::keeping(&[ImageFormat::Png, ImageFormat::Jpeg]);
    let mut library = Library { text: String::new(), pictures, files: Vec::new() };
    for (name, (_, material)) in names.iter().zip(materials) {
        library.add(export, name, material)?;
    }
    for what in BTreeSet::from_iter(materials.iter().flat_map(|(_, material)| left_out(material))) {
        log::warn!("{what} is left out of the export");
    }
    Ok(export.side_file("", "mtl", library.text.into_bytes()))
}

/// What a material has that the library does not get.
fn left_out(material: &Material) -> impl Iterator<Item = &'static str> + use<> {
    let (wrap_u, wrap_v) = (material.placement.wrap_u, material.placement.wrap_v);
    let all = [
        (!material.metallic_roughness_map.is_empty(), "a material's metallic-roughness map"),
        (!material.occlusion_map.is_empty(), "a material's occlusion map"),
        (!material.emissive_map.is_empty(), "a material's emissive map"),
        (material.unlit, "a material's unlit setting"),
        (material.alpha == AlphaMode::Mask, "a material's alpha cutoff"),
        (material.placement.pixelated, "a material's pixelated setting"),
        (wrap_u != wrap_v || wrap_u == TextureWrap::Mirror, "a material's mirrored or one-sided wrapping"),
    ];
    all.into_iter().filter_map(|(has_it, what)| has_it.then_some(what))
}

struct Library {
    text: String,
    pictures: ExportedPictures,
    /// The file that each of the pictures went into.
    files: Vec<String>,
}

impl Library {
    fn add(&mut self, export: &mut Export, name: &str, material: &Material) -> Result<()> {
        let [red, green, blue, opacity] = material.color.to_linear().to_array();
        // A factor without the map that it multiplies would light, or plate, the whole surface.
        let glow = if material.emissive_map.is_empty() { material.emissive_strength } else { 0.0 };
        let metallic = if material.metallic_roughness_map.is_empty() { material.metallic } else { 0.0 };
        let emission = material.emissive.to_linear() * glow;
        let shininess = (1.0 - material.roughness).powi(2) * 1000.0;
        writeln!(self.text, "newmtl {name}\nKd {red:.6} {green:.6} {blue:.6}\nKs 0.5 0.5 0.5")?;
        writeln!(self.text, "Ke {:.6} {:.6} {:.6}\nNs {shininess:.3}", emission.x, emission.y, emission.z)?;
        writeln!(self.text, "Pr {}\nPm {metallic}\nd {opacity}\nillum 2", material.roughness)?;
        let clamped = [material.placement.wrap_u, material.placement.wrap_v] == [TextureWrap::Clamp; 2];
        let options = if clamped { "-clamp on " } else { "" };
        if let Some(file) = self.map(export, &material.texture)? {
            writeln!(self.text, "map_Kd {options}{file}")?;
            if material.alpha != AlphaMode::Opaque {
                writeln!(self.text, "map_d {options}{file}")?;
            }
        }
        // Blender reads only the first of these two, and some others read the first as heights.
        if let Some(file) = self.map(export, &material.normal_map)? {
            let strength =
                if material.normal_scale == 1.0 { String::new() } else { format!("-bm {} ", material.normal_scale) };
            writeln!(self.text, "map_Bump {options}{strength}{file}\nnorm {options}{strength}{file}")?;
        }
        Ok(writeln!(self.text)?)
    }

    fn map(&mut self, export: &mut Export, reference: &AssetRef) -> Result<Option<String>> {
        let Some(index) = self.pictures.add(export, reference)? else { return Ok(None) };
        if index == self.files.len() {
            let picture = &self.pictures.list[index];
            self.files.push(export.side_file(&picture.name, picture.extension(), picture.file.clone()));
        }
        Ok(Some(self.files[index].clone()))
    }
}
