//! Hazel's YAML files as it writes them, with the other names that its forks use.

use crate::unclaimed::Untyped;
use mortise_sdk::prelude::*;
use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use std::collections::BTreeMap;

pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    // The default budget is that of a settings file, which a few thousand entities use up.
    let budget = serde_saphyr::budget! { max_events: usize::MAX, max_nodes: usize::MAX, max_depth: 32 };
    let options = serde_saphyr::options! { budget: budget, strict_booleans: true, with_snippet: false, reject_non_finite_typeless_float: false };
    Ok(serde_saphyr::from_str_with_options(&encoding_rs::UTF_8.decode(bytes).0, options)?)
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct ProjectFile {
    pub project: Project,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Project {
    /// A path inside the asset folder, or a handle.
    pub start_scene: Option<String>,
    pub asset_directory: Option<String>,
    pub asset_registry_path: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct RegistryFile {
    pub asset_registry: Vec<RegisteredAsset>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct RegisteredAsset {
    pub handle: String,
    pub file_path: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct SceneFile {
    pub scene: Option<String>,
    pub entities: Option<Vec<HazelEntity>>,
}

#[derive(Default)]
pub struct HazelEntity {
    /// Early scenes give every entity the same one.
    pub id: Option<String>,
    pub parent: Option<String>,
    pub name: Option<String>,
    pub transform: HazelTransform,
    pub camera: Option<HazelCamera>,
    pub sprite: Option<Sprite>,
    pub circle: Option<Circle>,
    pub text: Option<HazelText>,
    /// The components that we have no type for.
    pub others: Vec<(String, Value)>,
}

/// The fields of a component that we do not read.
pub type Rest = BTreeMap<String, Untyped>;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Naming {
    name: Option<String>,
    tag: Option<String>,
}

#[derive(Deserialize)]
struct Family {
    #[serde(rename = "ParentID", alias = "Parent", alias = "ParentHandle")]
    parent: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "PascalCase")]
pub struct HazelTransform {
    #[serde(alias = "Position")]
    pub translation: Option<Vector>,
    pub rotation: Option<Vector>,
    pub scale: Option<Vector>,
    #[serde(alias = "ParentID", alias = "ParentHandle")]
    pub parent: Option<String>,
    #[serde(flatten)]
    pub rest: Rest,
}

/// Three numbers and perhaps a fourth. Forks differ in which of the two they write for a pose or a colour.
#[derive(Deserialize, Clone, Copy, Default)]
#[serde(try_from = "Vec<f32>")]
pub struct Vector(pub Vec3, pub Option<f32>);

impl TryFrom<Vec<f32>> for Vector {
    type Error = Error;

    fn try_from(numbers: Vec<f32>) -> Result<Self> {
        if !(3..=4).contains(&numbers.len()) || !numbers.iter().all(|number| number.is_finite()) {
            bail!("expected 3 or 4 finite numbers, but found {numbers:?}");
        }
        Ok(Self(Vec3::from_slice(&numbers), numbers.get(3).copied()))
    }
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "PascalCase", default)]
pub struct HazelCamera {
    pub camera: Lens,
    pub primary: Option<bool>,
    pub fixed_aspect_ratio: bool,
    #[serde(flatten)]
    pub rest: Rest,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "PascalCase")]
pub struct Lens {
    pub projection_type: Option<String>,
    #[serde(rename = "PerspectiveFOV")]
    pub perspective_fov: Option<f32>,
    pub perspective_near: Option<f32>,
    pub perspective_far: Option<f32>,
    pub orthographic_size: Option<f32>,
    pub orthographic_near: Option<f32>,
    pub orthographic_far: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Sprite {
    pub color: Option<Vector>,
    pub texture_path: Option<String>,
    pub texture_handle: Option<String>,
    pub tiling_factor: Option<f32>,
    pub tiling: Option<Untyped>,
    pub mag_filter: Option<u32>,
    #[serde(flatten)]
    pub rest: Rest,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Circle {
    pub color: Option<Vector>,
    pub thickness: Option<f32>,
    pub fade: Option<f32>,
    #[serde(flatten)]
    pub rest: Rest,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct HazelText {
    pub text_string: Option<String>,
    pub color: Option<Vector>,
    pub line_spacing: Option<f32>,
    #[serde(flatten)]
    pub rest: Rest,
}

/// Each component is read as its own type, so that a tag such as `007` stays the text that it is.
impl<'de> Deserialize<'de> for HazelEntity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for HazelEntity {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an entity and its components")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "Entity" => self.id = map.next_value()?,
                "Parent" => self.parent = map.next_value()?,
                // The parents say all that this does.
                "Children" => _ = map.next_value::<Untyped>()?,
                "TagComponent" => self.name = map.next_value::<Naming>()?.tag,
                "BaseComponent" => self.name = map.next_value::<Naming>()?.name,
                "FamilyComponent" | "RelationshipComponent" | "HierarchyComponent" => {
                    self.parent = map.next_value::<Family>()?.parent.or(self.parent);
                }
                "TransformComponent" => self.transform = map.next_value()?,
                "CameraComponent" => self.camera = Some(map.next_value()?),
                "SpriteRendererComponent" => self.sprite = Some(map.next_value()?),
                "CircleRendererComponent" => self.circle = Some(map.next_value()?),
                "TextComponent" => self.text = Some(map.next_value()?),
                _ => self.others.push((key, map.next_value::<Untyped>()?.0)),
            }
        }
        self.parent = self.parent.or(self.transform.parent.take());
        Ok(self)
    }
}
