//! Takes materials and their pictures out of models into files of their own. Equal materials share one file.

use crate::files::formats::{self, SETTINGS_SUFFIX};
use crate::files::paths::{join, parent};
use crate::library::Library;
use crate::library::import_settings::Extracted;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Image, Material};
use mortise_sdk::{Asset, Type};
use std::collections::{BTreeMap, BTreeSet};

/// A model, and the key of one of its materials.
type Own = (String, String);

impl Library {
    /// The materials of loaded models for which no file stands in, by their fingerprints.
    fn own_materials(&self, editor: &Editor, models: &BTreeSet<String>) -> Result<BTreeMap<String, Vec<Own>>> {
        let mut materials: BTreeMap<String, Vec<Own>> = BTreeMap::new();
        for (model, loaded) in models.iter().filter_map(|model| self.loaded.get_key_value(model)) {
            let stand_ins = self.stand_ins(editor, model, &self.settings(editor, model)?);
            let own = loaded.parts.present().filter(|part| part.kind == Material::KIND);
            for part in own.filter(|part| !stand_ins.contains_key(&part.key)) {
                let fingerprint = self.fingerprint(editor, model, &part.key)?;
                materials.entry(fingerprint).or_default().push((model.clone(), part.key.clone()));
            }
        }
        Ok(materials)
    }

    /// The materials that have been extracted before, by the fingerprints of their originals.
    fn extracted(&self, editor: &Editor) -> BTreeMap<String, AssetRef> {
        let files = self.listing.files.keys().filter(|file| file.ends_with(SETTINGS_SUFFIX));
        let all = files.flat_map(|file| self.read_settings(editor, file)).flat_map(|it| it.materials.into_values());
        let present = all.filter(|extracted| self.locate(&self.resolve(&extracted.file).0).is_file());
        present.map(|extracted| (extracted.fingerprint, extracted.file)).collect()
    }

    /// A free path beside a model for one of its parts, or the path of a file that has these very bytes.
    fn path_beside(&self, model: &str, part: &AssetRef, ending: &str, bytes: Option<&[u8]>) -> String {
        let name = part.path.rsplit_once('#').unwrap_or_default().1.trim_end_matches(ending);
        let name = name.replace(|letter: char| !(letter.is_alphanumeric() || " -".contains(letter)), "_");
        let stems = [name.trim().into()].into_iter().chain((2..).map(|number| format!("{name} {number}")));
        let will_do = |path: &String| {
            let place = self.folder().join(path);
            self.is_listed(path)
                && (!place.exists() || bytes.is_some_and(|bytes| std::fs::read(place).is_ok_and(|it| it == bytes)))
        };
        stems.map(|stem: String| join(parent(model), &format!("{stem}{ending}"))).find(will_do).unwrap_or_default()
    }

    /// A picture that was not read from a PNG, JPEG or WebP file stays in the model.
    fn write_picture(&mut self, editor: &Editor, model: &str, picture: &AssetRef) -> Result<AssetRef> {
        let bytes = editor.assets().get::<Image>(picture)?.file.0;
        let ending = match bytes.first() {
            None => return Ok(picture.clone()),
            Some(0xff) => ".jpg",
            Some(b'R') => ".webp",
            Some(_) => ".png",
        };
        let path = self.path_beside(model, picture, ending, Some(&bytes));
        if !self.folder().join(&path).exists() {
            editor.write_file(&self.folder().join(&path), bytes)?;
        }
        self.catch_up(editor).map(|()| self.reference(&path, ""))
    }

    fn write_material(&mut self, editor: &Editor, (model, key): &Own) -> Result<AssetRef> {
        let Some(ty) = formats::type_of_kind(Material::KIND) else { bail!("no loaded plugin has materials") };
        let (own, mut pictures) = (self.reference(model, key), Vec::new());
        let mut material: Value = editor.assets().get_value(&own, Material::KIND)?;
        material.visit(&mut |value| match value {
            Value::Asset(asset) if self.resolve(asset).0 == *model => pictures.push(AssetRef::clone(asset)),
            _ => {}
        });
        for picture in pictures {
            let written = self.write_picture(editor, model, &picture)?;
            material.visit_mut(&mut |value| match value {
                Value::Asset(asset) if **asset == picture => **asset = written.clone(),
                _ => {}
            });
        }
        let path = self.path_beside(model, &own, ".material.ron", None);
        editor.edit_ron(&self.folder().join(&path), &Type::Struct(ty), &material)?;
        self.catch_up(editor).map(|()| self.reference(&path, ""))
    }

    /// Has one file stand in for each group of equal materials, and returns each material with its file.
    fn extract(
        &mut self,
        editor: &Editor,
        groups: BTreeMap<String, Vec<Own>>,
        automatic: bool,
    ) -> Result<Vec<(AssetRef, AssetRef)>> {
        let (known, mut pairs) = (self.extracted(editor), Vec::new());
        for (fingerprint, equals) in groups {
            let file = match known.get(&fingerprint) {
                Some(file) => file.clone(),
                None if automatic && equals.len() == 1 => continue,
                None => self.write_material(editor, &equals[0])?,
            };
            for (model, key) in equals {
                pairs.push((self.reference(&model, &key), file.clone()));
                let mut materials = self.settings(editor, &model)?.materials;
                materials.insert(key, Extracted { file: file.clone(), fingerprint: fingerprint.clone(), automatic });
                self.set_settings(editor, &model, &Value::fields([("materials", materials.to_value())]))?;
            }
        }
        Ok(pairs)
    }

    /// Extracts the materials that newly imported models have in common with each other, or with models that were read
    /// before.
    pub fn share_materials(&mut self, editor: &Editor, new: &BTreeSet<String>) -> Result<()> {
        let traits = |model: &String| {
            let parts = self.parts(model).into_iter().flat_map(|parts| parts.present());
            BTreeSet::from_iter(
                parts.filter(|it| it.kind == Material::KIND).map(|it| (it.key.clone(), it.hash.clone())),
            )
        };
        let wanted = BTreeSet::from_iter(new.iter().flat_map(traits));
        let models: BTreeSet<String> =
            self.listing.files.keys().filter(|file| !traits(file).is_disjoint(&wanted)).cloned().collect();
        models.iter().try_for_each(|model| self.load(editor, model, true))?;
        let mut groups = self.own_materials(editor, &models)?;
        groups.retain(|_, equals| equals.iter().any(|(model, _)| new.contains(model)));
        self.extract(editor, groups, true).map(drop)
    }
}

/// Writes the materials of models as files that can be edited, and returns their paths. With a key, it takes only that
/// material.
#[command("assets.extract_materials", title = "Extract Materials")]
pub fn extract_materials(editor: &mut Editor, models: Vec<String>, key: Option<String>) -> Result<Vec<String>> {
    let mut library = Library::of(editor)?;
    models.iter().try_for_each(|model| library.load_own_model(editor, model))?;
    let mut groups = library.own_materials(editor, &models.into_iter().collect())?;
    groups.retain(|_, equals| key.as_ref().is_none_or(|key| equals[0].1 == *key));
    let pairs = library.extract(editor, groups, false)?;
    drop(library);
    // Linked models follow by themselves.
    let scene = editor.scene();
    for entity in scene.with::<MeshRenderer>().into_iter().filter(|entity| entity.owner().is_none()) {
        let Some(before) = entity.get::<MeshRenderer>().map(|renderer| renderer.materials) else { continue };
        let stand_in = |material: &AssetRef| {
            let current = editor.assets().current(material);
            pairs.iter().find(|(own, _)| own.key() == current.key()).map_or(material, |(_, file)| file).clone()
        };
        let materials = Vec::from_iter(before.iter().map(stand_in));
        if materials != before {
            entity.update(|renderer: &mut MeshRenderer| renderer.materials = materials)?;
        }
    }
    Ok(BTreeSet::from_iter(pairs.into_iter().map(|(_, file)| file.path)).into_iter().collect())
}

/// Changes the import settings of several models.
#[command("assets.set_import_settings", title = "Set Import Settings")]
pub fn set_import_settings(editor: &mut Editor, models: Vec<String>, fields: Value) -> Result<()> {
    let mut library = Library::of(editor)?;
    for model in models {
        library.check_own_model(editor, &model)?;
        library.set_settings(editor, &model, &fields)?;
    }
    Ok(())
}

impl Library {
    fn check_own_model(&mut self, editor: &Editor, model: &str) -> Result<()> {
        self.look_for(editor, model)?;
        if !self.listing.files.contains_key(model) || !formats::is_model(model) {
            bail!("{model} is not a model in this project");
        }
        Ok(())
    }

    fn load_own_model(&mut self, editor: &Editor, model: &str) -> Result<()> {
        self.check_own_model(editor, model)?;
        self.load_latest(editor, model)?;
        self.loaded[model].failure.clone().map_or(Ok(()), |failure| Err(failure!("{failure}")))
    }
}
