//! Puts what was read from a file into the asset store, under every reference by which it is asked for.

use crate::files::formats;
use crate::identity::{self, ENTITY, Part, Parts};
use crate::library::Library;
use crate::library::loading::Loaded;
use mortise_sdk::assets::extras;
use mortise_sdk::assets::{self, Imported};
use mortise_sdk::prelude::*;
use mortise_sdk::{FileStamp, SharedValue};
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

/// Has plugins make components from the data on a file's nodes. Gives whether any of them knew that data.
fn read_extras(Imported { entities, extras: data, nodes, warnings, .. }: &mut Imported) -> bool {
    let mut is_known = false;
    for reader in extras::READ.list().iter().filter(|_| !data.is_empty()) {
        for read in extras::READ.call_or_log(&reader.id, (data.clone(), nodes.clone())).into_iter().flatten() {
            let Some(entity) = entities.get_mut(read.entity) else { continue };
            entity.components.extend(read.components);
            entity.disabled.extend(read.disabled);
            (entity.inactive, is_known) = (entity.inactive || read.inactive, true);
            warnings.extend(read.warnings.iter().map(|warning| format!("{:?}: {warning}", entity.name)));
        }
    }
    is_known
}

impl Library {
    /// Takes in what was read from `source`. After a failure, what loaded before stays while the file does.
    pub fn take_in(&mut self, editor: &Editor, file: &str, source: &Path, outcome: Result<Imported>) -> Result<()> {
        let old_parts = self.parts(file).cloned();
        let mut loaded = self.loaded.remove(file).unwrap_or_default();
        self.change_count += 1;
        loaded.stamps.iter_mut().for_each(|(file, then)| *then = FileStamp::of(&self.locate(file)));
        loaded.stamps.insert(file.into(), FileStamp::of(&self.locate(file)));
        (loaded.id, loaded.schema) = (self.index.id(file).cloned(), formats::asset_type(file).map(|kind| kind.info.ty));
        let read = outcome.iter().flat_map(|imported| &imported.stamps);
        let is_outdated = read.into_iter().any(|(path, stamp)| FileStamp::of(Path::new(path)) != *stamp);
        let was_read = !loaded.keys.is_empty();
        if let Err(error) =
            outcome.and_then(|imported| self.store(editor, (file, source), &mut loaded, imported, old_parts))
        {
            let failure = if source.exists() { error.to_string() } else { format!("{file} is missing") };
            if loaded.failure.replace(failure.clone()).as_ref() != Some(&failure) {
                log::warn!("{failure}");
            }
        }
        let requests = loaded.requests.clone();
        self.watch_unlisted(editor, loaded.stamps.keys());
        self.loaded.insert(file.into(), loaded);
        if is_outdated {
            self.read_again_later(editor, file);
        }
        requests.iter().try_for_each(|reference| self.answer(editor, file, reference, was_read))
    }

    fn store(
        &mut self,
        editor: &Editor,
        (file, source): (&str, &Path),
        loaded: &mut Loaded,
        mut imported: Imported,
        old_parts: Option<Arc<Parts>>,
    ) -> Result<()> {
        loaded.extras_read_with = read_extras(&mut imported).then(|| editor.component_types());
        let Imported { mut assets, mut entities, mut root_components, warnings, dependencies, .. } = imported;
        let shown = self.locate(file);
        let shown = shown.strip_prefix(self.folder()).unwrap_or(&shown).display();
        warnings.iter().for_each(|warning| log::warn!("{shown}: {warning}"));
        self.note_side_files(
            file,
            loaded,
            dependencies.iter().map(|path| self.file_at(Path::new(path), file, source)).collect(),
        );

        let old = old_parts.iter().flat_map(|old| &old.list).cloned();
        let (old_entities, old_assets): (Vec<Part>, Vec<Part>) = old.partition(|part| part.kind == ENTITY);
        let mut parts = identity::identify(Some(file), &assets, &old_assets);
        if old_parts.is_none() && self.index.has_changed_unlisted(file) {
            self.learn_from_scene(editor, file, &mut parts);
        }
        let reference = |part: &Part| self.reference_named(file, &part.key, part.name());
        let references: Vec<AssetRef> = parts.iter().take(assets.len()).map(reference).collect();
        let by_name: HashMap<String, usize> = assets.iter().map(|asset| asset.name.clone()).zip(0..).collect();
        // An importer refers to its own assets by name, and to other files by their place on disk.
        let mut anchor = |value: &mut Value| {
            let Value::Asset(asset) = value else { return };
            if let Some(name) = asset.path.strip_prefix('#') {
                **asset = by_name
                    .get(name)
                    .map_or_else(|| self.reference_named(file, name, name), |own| references[*own].clone());
            } else if Path::new(&asset.path).is_absolute() {
                let whole = asset.path.as_str();
                let (path, part) =
                    whole.rsplit_once('#').filter(|(path, _)| Path::new(path).is_file()).unwrap_or((whole, ""));
                **asset = self.reference(&self.file_at(Path::new(path), file, source), part);
            }
        };
        let components = entities.iter_mut().flat_map(|entity| &mut entity.components).chain(&mut root_components);
        components
            .map(|(_, value)| value)
            .chain(assets.iter_mut().map(|asset| &mut asset.value))
            .for_each(|value| value.visit_mut(&mut anchor));

        let own_prefix = format!("{}#", self.reference_named(file, "", "").key());
        let slot_name =
            |material: &AssetRef| material.key().strip_prefix(&own_prefix).unwrap_or(material.key()).to_owned();
        let names: HashMap<String, String> = parts
            .iter()
            .filter(|part| part.kind == "material")
            .map(|part| (part.key.clone(), part.name().into()))
            .collect();
        let material_of =
            |key: &str| names.get(key).map(|name| self.reference_named(file, key, name)).unwrap_or_default();
        let all = references.iter().zip(&mut parts).zip(&mut assets);
        let meshes = all
            .filter(|(_, asset)| asset.kind == "mesh")
            .map(|((own, part), asset)| (own.key().to_owned(), part, &mut asset.value));
        identity::arrange_slots(meshes, &mut entities, slot_name, material_of)?;

        if !old_entities.is_empty() {
            parts.extend(identity::identify_entities(&entities, &old_entities));
        }

        let mut keys = BTreeSet::new();
        for (reference, asset) in references.iter().zip(assets) {
            let value = SharedValue::new(asset.value);
            self.put(editor, reference, &asset.kind, value, keys.insert(reference.key().to_owned()))?;
        }
        loaded.keys.difference(&keys).try_for_each(|gone| self.forget(editor, gone))?;
        (loaded.keys, loaded.parts) = (keys, Arc::new(Parts::new(parts, 0)));
        (loaded.entities, loaded.root_components, loaded.failure) = (entities, root_components, None);
        loaded.version = self.change_count;
        self.note_parts(editor, file, &loaded.parts);
        Ok(())
    }

    pub(super) fn note_parts(&mut self, editor: &Editor, file: &str, parts: &Arc<Parts>) {
        self.index.note_parts(file, parts);
        // The team must learn how a new export was matched, even if no scene is saved after it.
        if editor.is_interactive() && self.index.has_shared_parts(file) {
            self.is_index_due |= self.index.share_parts(file);
        }
    }

    fn note_side_files(&mut self, file: &str, loaded: &mut Loaded, side_files: Vec<String>) {
        side_files.iter().for_each(|side| _ = self.dependents.entry(side.clone()).or_default().insert(file.into()));
        let stamp = |file: String| (file.clone(), FileStamp::of(&self.locate(&file)));
        loaded.stamps = side_files.into_iter().chain([file.into()]).map(stamp).collect();
        // The importer has warned of these, and one warning is enough.
        for (missing, _) in loaded.stamps.iter().filter(|(_, stamp)| stamp.is_none()) {
            self.loaded.entry(missing.clone()).or_default().failure = Some(format!("{missing} is missing"));
        }
    }

    /// A model has been exported again before its parts were ever listed. The open scene's renderers then tell what
    /// the meshes were called, and which slots they had.
    fn learn_from_scene(&self, editor: &Editor, file: &str, parts: &mut [Part]) {
        let known = Parts::new(parts.to_vec(), 0);
        let key = |reference: &AssetRef| {
            let (own, key) = self.resolve(reference);
            (own == file).then(|| known.find(&key, true).to_owned())
        };
        let (mut slots, mut used) = (HashMap::<String, Vec<String>>::new(), BTreeSet::new());
        for renderer in editor.scene().with::<MeshRenderer>().into_iter().filter_map(EntityRef::get::<MeshRenderer>) {
            let Some(mesh) = key(&renderer.mesh) else { continue };
            let own: Vec<String> =
                renderer.materials.iter().map(|material| key(material).unwrap_or_default()).collect();
            used.extend(own.iter().map(|key| ("material", key.clone())).chain([("mesh", mesh.clone())]));
            // The renderer with the most different materials is the one that the user has changed least.
            let variety = |names: &[String]| names.iter().collect::<BTreeSet<_>>().len();
            let best = slots.entry(mesh).or_default();
            if variety(&own) > variety(best) {
                *best = own;
            }
        }
        for kind in ["mesh", "material"] {
            let is_unknown = |key: &String| !key.is_empty() && known.with_key(key).iter().all(|part| part.kind != kind);
            let lost: Vec<&String> =
                used.iter().filter(|(own, key)| *own == kind && is_unknown(key)).map(|(_, key)| key).collect();
            let mut unused: Vec<_> = parts
                .iter_mut()
                .filter(|part| part.kind == kind && !used.contains(&(kind, part.key.clone())))
                .collect();
            if let ([lost], [part]) = (&lost[..], &mut unused[..]) {
                log::warn!("{file}: the {kind} {:?} is taken for {lost:?}, since no other is unused", part.key);
                (part.renamed, part.guessed) = (std::mem::replace(&mut part.key, (*lost).clone()), true);
            }
        }
        for part in parts.iter_mut().filter(|part| part.kind == "mesh") {
            part.slots = slots.remove(&part.key).unwrap_or_default();
        }
    }

    fn put(
        &mut self,
        editor: &Editor,
        reference: &AssetRef,
        kind: &str,
        value: SharedValue,
        is_first: bool,
    ) -> Result<()> {
        self.stored.insert(reference.key().into());
        let (store, key) = (editor.store(), reference.key());
        if is_first { store.put_shared(key, kind, value) } else { store.add_shared(key, kind, value) }
    }

    fn forget(&mut self, editor: &Editor, key: &str) -> Result<()> {
        self.stored.remove(key);
        editor.assets().remove(&AssetRef::new(key))
    }

    pub fn forget_request(&mut self, editor: &Editor, file: &str, reference: &AssetRef) -> Result<()> {
        let loaded = self.loaded.entry(file.into()).or_default();
        loaded.requests.remove(reference);
        if loaded.keys.contains(reference.key()) { Ok(()) } else { self.forget(editor, reference.key()) }
    }

    /// Takes all that came from a file out of the store.
    pub fn unload(&mut self, editor: &Editor, file: &str) -> Result<()> {
        self.change_count += 1;
        let Loaded { keys, requests, .. } = self.loaded.remove(file).unwrap_or_default();
        keys.iter()
            .map(String::as_str)
            .chain(requests.iter().map(AssetRef::key))
            .try_for_each(|key| self.forget(editor, key))
    }

    /// Gives a request its asset or a placeholder, once its file has been read. If the request is an `old` one and its
    /// part has gone, it is dropped: whatever still needs the part asks again, and gets the one warning.
    pub fn answer(&mut self, editor: &Editor, file: &str, reference: &AssetRef, is_old: bool) -> Result<()> {
        let Some(loaded) = self.loaded.get(file).filter(|loaded| !loaded.stamps.is_empty()) else { return Ok(()) };
        if loaded.keys.contains(reference.key()) {
            return Ok(());
        }
        let (parts, is_readable) = (loaded.parts.clone(), loaded.failure.is_none());
        let key = self.resolve(reference).1;
        // A file that has only entities is asked for as a whole, as for its thumbnail, and lacks nothing.
        let (found, is_complete) = (parts.with_key(&key), key.is_empty() && !loaded.entities.is_empty());
        for (place, part) in found.iter().enumerate() {
            let value = editor.assets().share(&self.reference(file, &part.key), &part.kind)?;
            self.put(editor, reference, &part.kind, value, place == 0)?;
        }
        if !found.is_empty() {
            return Ok(());
        }
        let was_missing = self.stored.contains(reference.key()) && editor.assets().is_missing(reference);
        if is_old && !was_missing {
            return self.forget_request(editor, file, reference);
        }
        if is_readable && !is_complete && !(is_old && was_missing) {
            let path = self.current(reference).map_or_else(|| reference.path.clone(), |current| current.path);
            log::warn!("{path} is missing: {file} has no such part");
        }
        self.put(editor, reference, assets::MISSING, SharedValue::new(Value::None), true)
    }
}
