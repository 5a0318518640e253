//! Reads MTL statements as metallic-roughness materials. Where MTL leaves the meaning open, this
//! follows Blender: colours are linear, and a bump map is usually a normal map.

use crate::statements::{self, Statement};
use mortise_sdk::glam::Mat3;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{AlphaMode, Material, Placement, TextureWrap};
use mortise_sdk_pictures::SidePictures;

/// A map statement.
struct Map {
    /// The file's name as seen from the model.
    file: String,
    placement: Placement,
    strength: f32,
}

/// What one `newmtl` says. Its maps are looked for only if the model uses it.
#[derive(Default)]
pub struct Definition {
    diffuse: Option<Vec3>,
    emission: Option<Vec3>,
    dissolve: Option<f32>,
    transparency: Option<f32>,
    shininess: Option<f32>,
    roughness: Option<f32>,
    metallic: Option<f32>,
    diffuse_map: Option<Map>,
    emission_map: Option<Map>,
    dissolve_map: Option<Map>,
    normal_map: Option<Map>,
    bump_map: Option<Map>,
    /// The keywords of the maps that a material has no place for.
    left_out: Vec<String>,
}

/// The materials of the library `file`. A statement that cannot be read is skipped with a warning.
pub fn parse(import: &mut Import, file: &str, bytes: &[u8]) -> Result<Vec<(String, Definition)>> {
    let file = file.replace('\\', "/");
    let folder = &file[..file.rfind('/').map_or(0, |slash| slash + 1)];
    let mut library: Vec<(String, Definition)> = Vec::new();
    let read = statements::read(bytes, |statement| {
        if statement.keyword.eq_ignore_ascii_case("newmtl") {
            library.push((statement.name().into(), Definition::default()));
        } else if let Some((_, definition)) = library.last_mut()
            && let Err(error) = definition.read(statement, import, folder)
        {
            import.warn(format_args!("{file}: line {}: {error}", statement.line));
        }
        Ok(())
    });
    read.map(|()| library).map_err(|error| error.within(&file))
}

impl Definition {
    fn read(&mut self, statement: Statement, import: &Import, folder: &str) -> Result<()> {
        let color = || color(statement).map(Some);
        // A halo makes opacity depend on the angle of view. This is its value face on.
        let number = || triple(statement.after("-halo").unwrap_or(statement)).map(|numbers| Some(numbers.x));
        let map = || Map::read(statement.name(), import, folder);
        match statement.keyword.to_ascii_lowercase().as_str() {
            "kd" => self.diffuse = color()?,
            "ke" => self.emission = color()?,
            "d" => self.dissolve = number()?,
            "tr" => self.transparency = number()?,
            "ns" => self.shininess = number()?,
            "pr" => self.roughness = number()?,
            "pm" => self.metallic = number()?,
            "map_kd" => self.diffuse_map = map(),
            "map_ke" => self.emission_map = map(),
            "map_d" => self.dissolve_map = map(),
            "norm" | "map_norm" | "map_kn" => self.normal_map = map(),
            "bump" | "map_bump" => self.bump_map = map(),
            // It only switches anti-aliasing on.
            "map_aat" => {}
            other if other.starts_with("map_") || ["disp", "decal", "refl"].contains(&other) => {
                self.left_out.push(statement.keyword.into());
            }
            _ => {}
        }
        Ok(())
    }

    pub fn material(mut self, import: &mut Import, pictures: &mut SidePictures) -> Material {
        if self.normal_map.as_ref().zip(self.bump_map.as_ref()).is_some_and(|(normal, bump)| normal.file != bump.file) {
            self.left_out.push("bump".into());
        }
        let normal_map = self.normal_map.or_else(|| self.bump_map.filter(|map| holds_normals(import, &map.file)));
        let cut_out = match (&self.dissolve_map, &self.diffuse_map) {
            (Some(dissolve), Some(diffuse)) if dissolve.file == diffuse.file => true,
            (dissolve, _) => {
                self.left_out.extend(dissolve.as_ref().map(|_| "map_d".into()));
                false
            }
        };
        self.left_out.iter().for_each(|keyword| import.warn(format_args!("{keyword} maps are left out")));
        // Maya writes black for a colour that a map replaces.
        let factor = |color: Option<Vec3>, map: &Option<Map>, plain: Vec3| match map {
            Some(_) => color.filter(|color| *color != Vec3::ZERO).unwrap_or(Vec3::ONE),
            None => color.unwrap_or(plain),
        };
        let opacity = self.dissolve.or(self.transparency.map(|transparency| 1.0 - transparency)).unwrap_or(1.0);
        let emission = factor(self.emission, &self.emission_map, Vec3::ZERO);
        let emissive_strength = emission.max_element().max(1.0);
        let from_shininess = self.shininess.map(|exponent| 1.0 - (exponent.max(0.0) / 1000.0).sqrt());
        let maps = [&self.diffuse_map, &normal_map, &self.emission_map];
        let placement = maps.into_iter().flatten().next().map(|map| map.placement).unwrap_or_default();
        if maps.into_iter().flatten().any(|map| map.placement != placement) {
            import.warn("where a material's maps have different options, all take those of the first");
        }
        let [texture, normals, emissive_map] =
            maps.map(|map| map.as_ref().map(|map| pictures.refer(import, &map.file)).unwrap_or_default());
        let plain = Material::default();
        Material {
            color: Color::from_linear(factor(self.diffuse, &self.diffuse_map, Vec3::splat(0.8)).extend(opacity)),
            texture,
            metallic: self.metallic.unwrap_or(plain.metallic).clamp(0.0, 1.0),
            roughness: self.roughness.or(from_shininess).unwrap_or(plain.roughness).clamp(0.0, 1.0),
            normal_map: normals,
            normal_scale: normal_map.as_ref().map_or(1.0, |map| map.strength),
            emissive: Color::from_linear((emission / emissive_strength).extend(1.0)),
            emissive_strength,
            emissive_map,
            alpha: if opacity < 1.0 || cut_out { AlphaMode::Blend } else { AlphaMode::Opaque },
            // OBJ cannot say that a face has no back, and the tools that write it show both sides.
            double_sided: true,
            placement,
            ..plain
        }
    }
}

/// Three numbers, or one that stands for all three.
fn triple(statement: Statement) -> Result<Vec3> {
    match statement.numbers::<3>()? {
        (numbers, _) if !Vec3::from(numbers).is_finite() => bail!("{} is not finite", statement.keyword),
        ([all, ..], 1) => Ok(Vec3::splat(all)),
        (numbers, 3) => Ok(Vec3::from(numbers)),
        (_, count) => bail!("{} cannot have {count} numbers", statement.keyword),
    }
}

/// A colour in linear RGB, which the file may give in CIE XYZ.
fn color(statement: Statement) -> Result<Vec3> {
    const RGB_FROM_XYZ: Mat3 =
        Mat3::from_cols(vec3(3.2406, -0.9689, 0.0557), vec3(-1.5372, 1.8758, -0.2040), vec3(-0.4986, 0.0415, 1.0570));
    if statement.after("spectral").is_some() {
        bail!("colours that are spectral curves are left out");
    }
    match statement.after("xyz") {
        Some(xyz) => Ok((RGB_FROM_XYZ * triple(xyz)?).clamp(Vec3::ZERO, Vec3::MAX)),
        None => triple(statement),
    }
}

/// Whether a bump map holds normals, which are blue on the whole, and not heights, which are grey.
/// One that cannot be read counts, so that its reference is kept.
fn holds_normals(import: &mut Import, file: &str) -> bool {
    let Ok(picture) = import.read(file).and_then(|bytes| mortise_sdk_pictures::decode(bytes, file.as_ref())) else {
        return true;
    };
    let sample = picture.pixels.0.chunks_exact(4).step_by(1 + picture.pixels.0.len() / 40_000);
    let blueness: i64 = sample.map(|pixel| i64::from(pixel[2]) - i64::from(pixel[0].min(pixel[1])) - 16).sum();
    if blueness <= 0 {
        import.warn("bump maps that hold heights and not normals are left out");
    }
    blueness > 0
}

impl Map {
    /// Reads the options, after which the rest is the file's name, spaces and all.
    fn read(mut rest: &str, import: &Import, folder: &str) -> Option<Self> {
        let (mut scale, mut offset, mut strength, mut wrap) = (Vec2::ONE, Vec2::ZERO, 1.0, TextureWrap::Repeat);
        while let Some((option, after)) = first_word(rest) {
            let most = match option {
                "-o" | "-s" | "-t" => 3,
                "-mm" => 2,
                "-bm" | "-boost" | "-texres" => 1,
                "-blendu" | "-blendv" | "-cc" | "-clamp" | "-imfchan" | "-type" | "-colorspace" => {
                    let (value, after) = first_word(after)?;
                    if (option, value) == ("-clamp", "on") {
                        wrap = TextureWrap::Clamp;
                    }
                    rest = after;
                    continue;
                }
                _ => break,
            };
            rest = after;
            for place in 0..most {
                let Some((word, after)) = first_word(rest) else { break };
                let Some(number) = word.parse().ok().filter(|number: &f32| number.is_finite()) else { break };
                match (option, place) {
                    ("-s", 0 | 1) => scale[place] = number,
                    ("-o", 0 | 1) => offset[place] = number,
                    ("-bm", _) => strength = number,
                    _ => {}
                }
                rest = after;
            }
        }
        // 3ds Max puts the strength after the name.
        if let Some((name, number)) = rest.rsplit_once(" -bm ").and_then(|(name, n)| Some((name, n.parse().ok()?))) {
            (rest, strength) = (name, number);
        }
        let name = Some(rest.trim().trim_matches('"').replace("\\ ", " ")).filter(|name| !name.is_empty())?;
        let beside_library = format!("{folder}{name}");
        let file =
            if import.find(&beside_library).is_none() && import.find(&name).is_some() { name } else { beside_library };
        // OBJ counts V from the bottom of the picture, and meshes count it from the top.
        let offset = vec2(offset.x, 1.0 - scale.y - offset.y);
        let placement = Placement { offset, scale, wrap_u: wrap, wrap_v: wrap, ..Placement::default() };
        Some(Self { file, placement, strength })
    }
}

/// The first word and what follows it, if anything does.
fn first_word(text: &str) -> Option<(&str, &str)> {
    text.trim_start().split_once([' ', '\t'])
}
