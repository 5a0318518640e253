//! The entities of the models that instances are linked to. They come from the plugin that loads assets.

use crate::source_files::Key;
use mortise_sdk::prelude::*;
use mortise_sdk::records::EntityRecord;
use mortise_sdk::spatial::models::{CHANGE_COUNT, ENTITIES};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// Whether an instance's source is a model, and not a prefab.
pub fn is_model(source: &AssetRef) -> bool {
    !source.is_empty() && !source.path.ends_with(".ron")
}

struct Model {
    file: PathBuf,
    version: u64,
    entities: Result<Vec<EntityRecord>>,
}

#[derive(Default)]
pub struct Models {
    known: HashMap<Key, Model>,
    /// What [`CHANGE_COUNT`] gave when they were last looked at.
    change_count: Option<u64>,
}

/// Only the active scene's assets can be loaded.
fn is_active_root(editor: Editor, root: &Path) -> bool {
    editor.asset_root(None).is_ok_and(|active| root == Path::new(&active.folder))
}

impl Model {
    /// Brings it up to date, and returns whether it has changed.
    fn refresh(&mut self, source: &AssetRef) -> bool {
        let lacks_plugin = || failure!("{} cannot be read, since no plugin loads assets", source.path);
        let answer = ENTITIES.call_if_provided((source.clone(), self.version));
        let (version, entities) = match answer.and_then(|answer| answer.ok_or_else(lacks_plugin)) {
            Ok(None) => return false,
            Ok(Some((version, entities))) => (version, Ok(entities)),
            Err(error) => (0, Err(error)),
        };
        self.version = version;
        std::mem::replace(&mut self.entities, entities) != self.entities
    }
}

impl Models {
    pub fn entities(&mut self, editor: Editor, key: &Key, file: &Path) -> Result<Vec<EntityRecord>> {
        let entities = Err(failure!("{} is loaded once its scene is in front", key.1.path));
        let model = self.known.entry(key.clone()).or_insert(Model { file: file.into(), version: 0, entities });
        model.file = file.into();
        if is_active_root(editor, &key.0) {
            model.refresh(&key.1);
        }
        model.entities.clone()
    }

    pub fn has_file(&self, file: &Path) -> bool {
        self.known.values().any(|model| model.file == file)
    }

    /// Returns whether any model may have changed since the last call.
    pub fn may_have_changed(&mut self) -> bool {
        let count = if self.known.is_empty() { None } else { CHANGE_COUNT.call_or_log(()) };
        std::mem::replace(&mut self.change_count, count) != count
    }

    /// Looks at the models whose files are `wanted`, and returns the files of those that have changed.
    pub fn refresh(&mut self, editor: Editor, wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let due = self.known.iter_mut().filter(|(key, model)| wanted(&model.file) && is_active_root(editor, &key.0));
        due.filter_map(|(key, model)| model.refresh(&key.1).then(|| model.file.clone())).collect()
    }
}
