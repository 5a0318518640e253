//! A model's import settings, which are in a file beside it: `wall.glb` has them in `wall.glb.import.ron`.

use crate::files::formats::SETTINGS_SUFFIX;
use crate::identity::hash;
use crate::library::Library;
use mortise_sdk::Asset;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::Material;
use std::collections::BTreeMap;

#[derive(Data, Clone, Copy, Default, PartialEq)]
pub enum UpAxis {
    #[default]
    Y,
    Z,
}

#[derive(Data, Clone, PartialEq)]
pub struct ImportSettings {
    /// Multiplies the model's size. Use 0.01 for a model that was made in centimetres.
    #[field(range = 0.000_001.., step = 0.01)]
    pub scale: f32,
    /// The axis that points up in the file.
    pub up_axis: UpAxis,
    /// The files that stand in for the model's own materials, by those materials' keys.
    #[field(hidden)]
    pub materials: BTreeMap<String, Extracted>,
}

impl Default for ImportSettings {
    fn default() -> Self {
        Self { scale: 1.0, up_axis: UpAxis::Y, materials: BTreeMap::new() }
    }
}

#[derive(Data, Clone, Default, PartialEq)]
pub struct Extracted {
    pub file: AssetRef,
    /// The [fingerprint](Library::fingerprint) that the model's own material had.
    pub fingerprint: String,
    /// An import did this unasked. It then holds only until the model's own material changes.
    pub automatic: bool,
}

impl ImportSettings {
    /// The pose that the settings give the model's entities, unless they leave them as they are.
    pub fn pose(&self) -> Option<Transform> {
        let rotation = if self.up_axis == UpAxis::Z { Vec3::X * -90.0 } else { Vec3::ZERO };
        Some(Transform { position: Vec3::ZERO, rotation, scale: Vec3::splat(self.scale) })
            .filter(|pose| *pose != Transform::default())
    }
}

impl Library {
    /// The file that has a model's settings. If another program has moved only the model, it is still at an earlier path.
    pub fn settings_file(&self, model: &str) -> Option<String> {
        let left = self.index.earlier_paths(model).filter(|earlier| !self.listing.files.contains_key(*earlier));
        let mut files = [model].into_iter().chain(left).map(|path| format!("{path}{SETTINGS_SUFFIX}"));
        files.find(|file| self.locate(file).is_file())
    }

    pub fn read_settings(&self, editor: &Editor, file: &str) -> Result<ImportSettings> {
        let settings = ImportSettings::from_value(editor.read_ron(&self.locate(file), &ImportSettings::ty())?)?;
        if settings.scale <= 0.0 {
            bail!("{file}: scale must be above zero, but it is {}", settings.scale);
        }
        Ok(settings)
    }

    pub fn settings(&self, editor: &Editor, model: &str) -> Result<ImportSettings> {
        self.settings_file(model)
            .map_or_else(|| Ok(ImportSettings::default()), |file| self.read_settings(editor, &file))
    }

    /// Changes the settings that a struct value names.
    pub fn set_settings(&mut self, editor: &Editor, model: &str, fields: &Value) -> Result<()> {
        let place = self.folder().join(format!("{model}{SETTINGS_SUFFIX}"));
        if let Some(left) = self.settings_file(model).map(|file| self.locate(&file)).filter(|left| *left != place) {
            editor.move_file(&left, &place)?;
        }
        editor.edit_ron(&place, &ImportSettings::ty(), fields)?;
        self.catch_up(editor)?;
        self.settings(editor, model).map(drop)
    }

    /// A text that is equal for the materials of loaded models that have the same name, values and pictures.
    pub fn fingerprint(&self, editor: &Editor, model: &str, key: &str) -> Result<String> {
        let reference = self.reference(model, key);
        let mut material: Value = editor.assets().get_value(&reference, Material::KIND)?;
        material.visit_mut(&mut |value| {
            let Value::Asset(asset) = value else { return };
            let (file, key) = self.resolve(asset);
            let own = self.parts(&file).filter(|_| !key.is_empty()).map(|parts| parts.with_key(&key));
            let picture = own.into_iter().flatten().find(|part| part.kind == "image").map(|part| part.hash.clone());
            *value = Value::Text(picture.or_else(|| self.index.id(&file).cloned()).unwrap_or(file));
        });
        Ok(hash(format!("{key} {material}").as_bytes()))
    }

    /// The files that stand in for a loaded model's materials now, by those materials' keys.
    pub fn stand_ins(&self, editor: &Editor, model: &str, settings: &ImportSettings) -> BTreeMap<String, AssetRef> {
        let stand_in = |(key, extracted): (&String, &Extracted)| {
            let file = self.resolve(&extracted.file).0;
            let is_unchanged = || self.fingerprint(editor, model, key).is_ok_and(|now| now == extracted.fingerprint);
            let holds = self.locate(&file).is_file() && (!extracted.automatic || is_unchanged());
            holds.then(|| (key.clone(), self.reference(&file, "")))
        };
        settings.materials.iter().filter_map(stand_in).collect()
    }
}
