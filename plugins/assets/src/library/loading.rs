//! Reads files through their importers, at once or in the background, and again when they change.

use crate::files::formats;
use crate::identity::Parts;
use crate::library::Library;
use mortise_sdk::assets::{Imported, ImportedAsset, ImportedEntity, Importer};
use mortise_sdk::extensions::Listed;
use mortise_sdk::prelude::*;
use mortise_sdk::records::ComponentInfo;
use mortise_sdk::{FileStamp, StructType, Type};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

const CANCELLED: &str = "its import was cancelled";

#[derive(Default)]
pub struct Loaded {
    /// The id that the file had when it was read, by which its parts are in the store.
    pub id: Option<String>,
    /// The file and those that it names, each as it was when it was read.
    pub stamps: BTreeMap<String, Option<FileStamp>>,
    pub parts: Arc<Parts>,
    /// The keys under which its parts are in the store.
    pub keys: BTreeSet<String>,
    pub entities: Vec<ImportedEntity>,
    pub root_components: Vec<(String, Value)>,
    /// The other references by which it has been asked for. Each has a copy of a part, or a placeholder.
    pub requests: BTreeSet<AssetRef>,
    /// For a typed asset, the schema under which it was read.
    pub schema: Option<StructType>,
    /// For a model whose nodes carry components, the types that there were when it was read.
    pub extras_read_with: Option<Rc<Vec<Listed<ComponentInfo>>>>,
    /// The library's count of changes when it was last read without a failure, or zero if it never was.
    pub version: u64,
    /// Why it could not be read.
    pub failure: Option<String>,
}

/// Where in a scene an asset is to go.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub scene: Scene,
    pub parent: Option<Entity>,
    /// The entity that it was dropped on.
    pub onto: Option<Entity>,
    /// In the world.
    pub position: Option<Vec3>,
    /// In the world. It holds in place of `position`.
    pub pose: Option<Mat4>,
    /// A model stays linked to its file.
    pub is_linked: bool,
}

impl Placement {
    pub fn linked_in(scene: Scene) -> Self {
        Self { scene, is_linked: true, ..Self::default() }
    }
}

/// An import of many files.
pub struct Batch {
    /// The files, by the folder that they come from and whether that is imported as a whole.
    pub groups: BTreeMap<(PathBuf, bool), BTreeSet<PathBuf>>,
    /// The project's folder that they go into.
    pub folder: String,
    /// The scene that gets the models, if any does.
    pub scene: Option<Scene>,
    pub unread: Vec<PathBuf>,
    pub read: BTreeMap<PathBuf, Result<Imported>>,
    /// Once its models have been read, this copies its large files.
    pub copying: Option<Task>,
}

/// An import on another thread.
pub struct ImportJob {
    pub ticket: u64,
    pub importer: String,
    pub source: PathBuf,
    /// That file as it was when the import began.
    pub stamp: Option<FileStamp>,
    /// The file that it loads, or `None` if it is new to the library.
    pub file: Option<String>,
    pub placements: Vec<Placement>,
    /// It reads a model of the first batch.
    pub is_in_batch: bool,
    /// Its importer is done, and another thread is reading the result or copying its files.
    pub is_arriving: bool,
}

impl Library {
    /// Each path that a file has left, and where that file is.
    fn moves(&self) -> Vec<(String, String)> {
        let whole = |file: &str| self.folder().join(file).to_string_lossy().into_owned();
        self.index.moves().map(|(first, now)| (whole(first), whole(now))).collect()
    }

    /// Reads a file here and now. Nothing changes.
    pub fn read(&self, editor: &Editor, source: &Path) -> Result<Imported> {
        let path = source.to_string_lossy().into_owned();
        source.metadata().map_err(|error| failure!("{path}: {error}"))?;
        if let Some(kind) = formats::asset_type(&path) {
            return Ok(whole_file(&kind.id, editor.read_ron(source, &Type::Struct(kind.info.ty))?));
        }
        if let Some(kind) = formats::placeable(&path) {
            // The plugin that places it reads it.
            return Ok(whole_file(kind, Value::None));
        }
        let importer = formats::importer(&path).map_err(|error| error.within(&path))?;
        Importer::import(&importer.id, path.clone(), self.moves()).map_err(|error| named(&path, &error.to_string()))
    }

    /// Starts reading a file on another thread, unless there is no window to keep responsive.
    pub fn start(&mut self, editor: &Editor, source: &Path, file: Option<&str>) -> Option<&mut ImportJob> {
        let path = source.to_string_lossy().into_owned();
        let importer = formats::importer(&path).ok().filter(|_| editor.is_interactive() && source.is_file())?.id;
        let stamp = FileStamp::of(source);
        self.tickets += 1;
        // If this fails, the caller reads the file at once, and reports the error that this gives.
        Importer::start(&importer, path, self.moves(), self.tickets).ok()?;
        // A newer read of the file takes over from an older one.
        let older = self.jobs.extract_if(.., |job| file.is_some() && job.file.as_deref() == file);
        let placements = older.flat_map(|job| job.placements).collect();
        self.jobs.push(ImportJob {
            ticket: self.tickets,
            importer,
            source: source.into(),
            stamp,
            file: file.map(String::from),
            placements,
            is_in_batch: false,
            is_arriving: false,
        });
        self.jobs.last_mut()
    }

    /// For a file that has changed while it was being read. The watcher's report of that came too early to help.
    pub fn read_again_later(&mut self, editor: &Editor, file: &str) {
        if !self.is_loading(file) {
            self.start(editor, &self.locate(file), Some(file));
        }
    }

    /// Stops every import. A file that the scene uses shows as missing until it changes or is placed again.
    pub fn cancel_imports(&mut self, editor: &Editor) -> Result<()> {
        self.batches.drain(..).filter_map(|batch| batch.copying).for_each(|task| task.cancel());
        for ImportJob { importer, ticket, file, source, .. } in std::mem::take(&mut self.jobs) {
            // An importer that has gone has stopped already.
            if Importer::POINT.has(&importer) {
                Importer::cancel(&importer, ticket)?;
            }
            file.map_or(Ok(()), |file| self.take_in(editor, &file, &source, Err(named(&file, CANCELLED))))?;
        }
        Ok(())
    }

    /// Lets the next [`Library::load`] read a file whose import was cancelled.
    pub fn allow_again(&mut self, file: &str) {
        let cancelled = |loaded: &&mut Loaded| loaded.failure.as_ref().is_some_and(|why| why.ends_with(CANCELLED));
        if let Some(loaded) = self.loaded.get_mut(file).filter(cancelled) {
            (loaded.stamps, loaded.failure) = Default::default();
        }
    }

    pub fn is_loading(&self, file: &str) -> bool {
        self.jobs.iter().any(|job| job.file.as_deref() == Some(file))
    }

    /// Loads a file unless it is loaded.
    pub fn load(&mut self, editor: &Editor, file: &str, wait: bool) -> Result<()> {
        let done = self.loaded.get(file).is_some_and(|loaded| !loaded.stamps.is_empty());
        if done || (self.is_loading(file) && !wait) { Ok(()) } else { self.reload(editor, file, wait) }
    }

    /// Loads a file and waits for it. With no window nothing watches files, so one that has changed is read again.
    pub fn load_latest(&mut self, editor: &Editor, file: &str) -> Result<()> {
        let mut stamps = self.loaded.get(file).into_iter().flat_map(|loaded| &loaded.stamps);
        let is_stale =
            !editor.is_interactive() && stamps.any(|(file, then)| *then != FileStamp::of(&self.locate(file)));
        if is_stale { self.reload(editor, file, true) } else { self.load(editor, file, true) }
    }

    fn reload(&mut self, editor: &Editor, file: &str, wait: bool) -> Result<()> {
        let source = self.locate(file);
        if !wait && self.start(editor, &source, Some(file)).is_some() {
            return Ok(());
        }
        let outcome = self.read(editor, &source);
        self.take_in(editor, file, &source, outcome)
    }

    pub fn request(&mut self, editor: &Editor, reference: &AssetRef, wait: bool) -> Result<()> {
        let mut file = self.resolve(reference).0;
        if !editor.is_interactive() && !self.loaded.contains_key(&file) {
            // With no window nothing watches the project, and the file may have moved since the scan.
            self.look_for(editor, &file)?;
            file = self.resolve(reference).0;
        }
        self.load(editor, &file, wait)?;
        self.loaded.entry(file.clone()).or_default().requests.insert(reference.clone());
        if self.stored.contains(reference.key()) { Ok(()) } else { self.answer(editor, &file, reference, false) }
    }

    /// Reads a file again, or forgets it if it has gone. Whatever still uses it then asks again, and only then is there
    /// something to warn of.
    fn follow_file(&mut self, editor: &Editor, file: &str) -> Result<()> {
        if self.locate(file).exists() { self.reload(editor, file, false) } else { self.unload(editor, file) }
    }

    /// Reads the loaded files again that are among these, or that name one of them.
    pub fn follow_written(&mut self, editor: &Editor, written: &BTreeSet<String>) -> Result<()> {
        let naming = written.iter().filter_map(|file| self.dependents.get(file)).flatten();
        let is_read = |file: &&String| self.loaded.get(*file).is_some_and(|loaded| !loaded.stamps.is_empty());
        let due: BTreeSet<String> = written.iter().chain(naming).filter(is_read).cloned().collect();
        due.iter().try_for_each(|file| self.follow_file(editor, file))
    }

    /// Follows the index after a scan, and reads each file again that has changed.
    pub fn follow_all_loaded(&mut self, editor: &Editor) -> Result<()> {
        let mut moved = Vec::new();
        for file in Vec::from_iter(self.loaded.keys().cloned()) {
            let Loaded { id, requests, stamps, .. } = &self.loaded[&file];
            let now = id.as_ref().and_then(|id| self.index.path_of(id)).unwrap_or(&file).to_owned();
            let has_other_id = !stamps.is_empty() && self.index.id(&now) != id.as_ref();
            let misled: Vec<AssetRef> = requests.iter().filter(|asked| self.resolve(asked).0 != now).cloned().collect();
            misled.iter().try_for_each(|asked| self.forget_request(editor, &file, asked))?;
            if has_other_id {
                self.unload(editor, &file)?;
            } else if now != file {
                moved.extend(self.loaded.remove(&file).map(|loaded| (now, loaded)));
            }
        }
        for (file, loaded) in moved {
            // What it showed stays in the store until it has been read again.
            let waiting = self.loaded.insert(file.clone(), loaded).map(|waiting| waiting.requests);
            self.loaded.entry(file.clone()).or_default().requests.extend(waiting.into_iter().flatten());
            self.follow_file(editor, &file)?;
        }
        let is_stale = |(file, loaded): &(&String, &Loaded)| {
            let has_changed = loaded.stamps.iter().any(|(file, then)| *then != FileStamp::of(&self.locate(file)));
            has_changed && (loaded.stamps.contains_key(*file) || !self.is_loading(file))
        };
        let stale: Vec<String> = self.loaded.iter().filter(is_stale).map(|(file, _)| file.clone()).collect();
        stale.iter().try_for_each(|file| self.follow_file(editor, file))
    }
}

/// A file that had no importer may have one now, and a typed asset may have another schema.
#[on_plugins_changed]
fn follow_plugins(editor: &mut Editor, library: &mut Library) -> Result<()> {
    library.find_plugin_assets(editor)?;
    let is_due = |(file, loaded): &(&String, &Loaded)| {
        let has_other_schema = formats::asset_type(file).is_some_and(|kind| Some(kind.info.ty) != loaded.schema);
        let types = editor.component_types();
        let has_other_types = loaded
            .extras_read_with
            .as_ref()
            .is_some_and(|then| !then.iter().map(|it| &it.info).eq(types.iter().map(|it| &it.info)));
        (loaded.failure.is_some() || has_other_schema || has_other_types) && library.locate(file).exists()
    };
    let due: Vec<String> = library.loaded.iter().filter(is_due).map(|(file, _)| file.clone()).collect();
    due.iter().try_for_each(|file| library.reload(editor, file, false))
}

fn whole_file(kind: &str, value: Value) -> Imported {
    Imported {
        assets: vec![ImportedAsset { kind: kind.into(), value, ..ImportedAsset::default() }],
        ..Imported::default()
    }
}

/// An importer's error with its file in front. One that begins with a number gives the line.
pub fn named(path: &str, error: &str) -> Error {
    failure!("{path}:{}{error}", if error.starts_with(|letter: char| letter.is_ascii_digit()) { "" } else { " " })
}
