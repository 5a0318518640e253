//! Fills the store from files, at once or in the background, and again when they change.

use crate::formats;
use crate::library::Library;
use crate::placing::Placement;
use mortise_sdk::assets::{self, Imported, ImportedAsset, ImportedEntity, Importer};
use mortise_sdk::prelude::*;
use mortise_sdk::{FileStamp, Type, extensions};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const CANCELLED: &str = "its import was cancelled";

#[derive(Default)]
pub struct Loaded {
    /// The file and those that it names, each as it was when it was read.
    pub stamps: BTreeMap<String, Option<FileStamp>>,
    /// The kind of each of its parts.
    pub parts: Vec<(String, String)>,
    pub entities: Vec<ImportedEntity>,
    /// Every way in which it has been asked for, with the part that was meant.
    pub requests: BTreeSet<(AssetRef, String)>,
    /// Why it could not be read.
    pub failure: Option<String>,
}

/// An import on another thread.
pub struct Job {
    pub ticket: u64,
    pub importer: String,
    pub source: PathBuf,
    /// The file that it loads, or `None` if it is new to the library.
    pub file: Option<String>,
    pub placements: Vec<Placement>,
}

impl Library {
    /// Each file that has moved: where it first was, and where it is.
    fn moves(&self) -> Vec<(String, String)> {
        let whole = |file: &str| self.folder().join(file).to_string_lossy().into_owned();
        self.index
            .files
            .values()
            .filter(|entry| !entry.was.is_empty())
            .map(|entry| (whole(&entry.was), whole(&entry.path)))
            .collect()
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
        extensions::call(Importer::POINT, &importer.id, (Some(path.clone()), self.moves()))
            .map_err(|error| named(&path, &error.to_string()))
    }

    /// Starts reading a file on another thread, unless there is no window to keep responsive.
    pub fn start(&mut self, editor: &Editor, source: &Path, file: Option<&str>) -> Option<&mut Job> {
        let path = source.to_string_lossy().into_owned();
        let importer = formats::importer(&path).ok().filter(|_| editor.is_interactive() && source.is_file())?.id;
        self.tickets += 1;
        extensions::call::<()>(Importer::POINT, &importer, (Some(path), self.moves(), Some(self.tickets))).ok()?;
        // A newer read of the file takes over from an older one.
        let older = self.jobs.extract_if(.., |job| file.is_some() && job.file.as_deref() == file);
        let placements = older.flat_map(|job| job.placements).collect();
        self.jobs.push(Job {
            ticket: self.tickets,
            importer,
            source: source.into(),
            file: file.map(String::from),
            placements,
        });
        self.jobs.last_mut()
    }

    /// Stops every import. A file that the scene uses shows as missing until it changes or is placed again.
    pub fn cancel_imports(&mut self, editor: &Editor) -> Result<()> {
        for Job { importer, ticket, file, .. } in std::mem::take(&mut self.jobs) {
            let request = (Value::None, Vec::<()>::new(), Some(ticket), Some(true));
            // An importer that has gone has stopped already.
            let _ = extensions::call::<Value>(Importer::POINT, &importer, request);
            file.map_or(Ok(()), |file| self.take_in(editor, &file, Err(named(&file, CANCELLED))))?;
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

    fn reload(&mut self, editor: &Editor, file: &str, wait: bool) -> Result<()> {
        let source = self.locate(file);
        if !wait && self.start(editor, &source, Some(file)).is_some() {
            return Ok(());
        }
        let outcome = self.read(editor, &source);
        self.take_in(editor, file, outcome)
    }

    pub fn request(&mut self, editor: &Editor, reference: &AssetRef, wait: bool) -> Result<()> {
        let (mut file, mut part) = self.resolve(reference);
        if !editor.is_interactive() && !self.loaded.contains_key(&file) && !self.locate(&file).exists() {
            // With no window nothing watches the project, and the file may have moved since the scan.
            self.scan(|_| false);
            (file, part) = self.resolve(reference);
        }
        self.loaded.entry(file.clone()).or_default().requests.insert((reference.clone(), part));
        self.load(editor, &file, wait)?;
        self.answer(editor, &file, false)
    }

    /// Puts what was read in the store. After a failure, what loaded before stays while the file does.
    pub fn take_in(&mut self, editor: &Editor, file: &str, outcome: Result<Imported>) -> Result<()> {
        let (source, mut loaded) = (self.locate(file), self.loaded.remove(file).unwrap_or_default());
        loaded.stamps.iter_mut().for_each(|(file, then)| *then = FileStamp::of(&self.locate(file)));
        loaded.stamps.insert(file.into(), FileStamp::of(&source));
        match outcome {
            Err(error) => {
                let failure = if source.exists() { error.to_string() } else { format!("{file} is missing") };
                if loaded.failure.replace(failure.clone()).as_ref() != Some(&failure) {
                    log::warn!("{failure}");
                }
                loaded.parts.retain(|_| source.exists());
            }
            Ok(Imported { mut assets, mut entities, warnings, dependencies }) => {
                let shown = source.strip_prefix(self.folder()).unwrap_or(&source).display();
                warnings.iter().for_each(|warning| log::warn!("{shown}: {warning}"));
                let named = dependencies.iter().map(|path| self.file_at(Path::new(path)));
                loaded.stamps =
                    named.chain([file.into()]).map(|file| (file.clone(), FileStamp::of(&self.locate(&file)))).collect();
                // The importer has warned of these, and one warning is enough.
                for (missing, _) in loaded.stamps.iter().filter(|(_, stamp)| stamp.is_none()) {
                    self.loaded.entry(missing.clone()).or_default().failure = Some(format!("{missing} is missing"));
                }
                let components = entities.iter_mut().flat_map(|entity| &mut entity.components).map(|(_, value)| value);
                components
                    .chain(assets.iter_mut().map(|asset| &mut asset.value))
                    .for_each(|value| self.anchor(file, value));
                for asset in &assets {
                    self.put(editor, &self.reference(file, &asset.name), &asset.kind, &asset.value)?;
                }
                loaded.parts = assets.into_iter().map(|asset| (asset.name, asset.kind)).collect();
                (loaded.entities, loaded.failure) = (entities, None);
                loaded.requests.extend(loaded.parts.iter().map(|(part, _)| (self.reference(file, part), part.clone())));
            }
        }
        self.loaded.insert(file.into(), loaded);
        self.answer(editor, file, true)
    }

    /// Turns an importer's references, to its own parts and to places on disk, into the library's.
    fn anchor(&self, file: &str, value: &mut Value) {
        value.visit_mut(&mut |value| {
            let Value::Asset(asset) = value else { return };
            if let Some(part) = asset.path.strip_prefix('#') {
                **asset = self.reference(file, part);
            } else if Path::new(&asset.path).is_absolute() {
                **asset = self.reference(&self.file_at(Path::new(&asset.path)), "");
            }
        });
    }

    fn put(&mut self, editor: &Editor, reference: &AssetRef, kind: &str, value: &Value) -> Result<()> {
        self.stored.insert(reference.key().into());
        editor.assets().put_value(reference, kind, value)
    }

    fn forget(&mut self, editor: &Editor, reference: &AssetRef) -> Result<()> {
        self.stored.remove(reference.key());
        editor.assets().remove(reference)
    }

    /// Gives each request for a file its asset or a placeholder; without `again`, only those that have neither.
    fn answer(&mut self, editor: &Editor, file: &str, again: bool) -> Result<()> {
        let Some(loaded) = self.loaded.get(file).filter(|loaded| !loaded.stamps.is_empty()) else { return Ok(()) };
        let due = loaded.requests.iter().filter(|(reference, _)| again || !self.stored.contains(reference.key()));
        // A whole model stands for its first mesh.
        let find = |part: &String| {
            let first_mesh = || loaded.parts.iter().find(|(_, kind)| part.is_empty() && kind == "mesh");
            loaded.parts.iter().find(|(name, _)| name == part).or_else(first_mesh).cloned()
        };
        let (due, readable): (Vec<_>, _) =
            (due.map(|(reference, part)| (reference.clone(), find(part))).collect(), loaded.failure.is_none());
        for (reference, found) in due {
            match found.map(|(part, kind)| (self.reference(file, &part), kind)) {
                Some((own, _)) if own.key() == reference.key() => {}
                Some((own, kind)) => self.put(editor, &reference, &kind, &editor.assets().get_value(&own, &kind)?)?,
                None => {
                    if readable && !again {
                        log::warn!("{} is missing: {file} has no such part", reference.path);
                    }
                    self.put(editor, &reference, assets::MISSING, &Value::None)?;
                }
            }
        }
        Ok(())
    }

    /// Follows what has changed on disk.
    pub fn refresh(&mut self, editor: &Editor) -> Result<()> {
        let is_stale =
            |loaded: &Loaded| loaded.stamps.iter().any(|(file, then)| *then != FileStamp::of(&self.locate(file)));
        let stale: BTreeSet<String> =
            self.loaded.iter().filter(|(_, loaded)| is_stale(loaded)).map(|(file, _)| file.clone()).collect();
        self.scan(|file| stale.contains(file));
        let lost = self.loaded.iter().filter(|(_, loaded)| loaded.failure.is_some()).map(|(file, _)| file.clone());
        for file in stale.iter().cloned().chain(lost).collect::<BTreeSet<_>>() {
            let Some(requests) = self.loaded.get(&file).map(|loaded| loaded.requests.clone()) else { continue };
            let now = requests.first().map_or(file.clone(), |(reference, _)| self.resolve(reference).0);
            if now != file {
                self.loaded.remove(&file);
                self.loaded.entry(now.clone()).or_default().requests.extend(requests);
            } else if !stale.contains(&file) {
                continue;
            } else if !self.locate(&file).exists() {
                // Whatever still uses it asks again, and only then is there something to warn of.
                self.loaded.remove(&file);
                requests.iter().try_for_each(|(reference, _)| self.forget(editor, reference))?;
                continue;
            }
            self.reload(editor, &now, false)?;
        }
        self.save_index(editor)
    }

    /// A plugin has come or gone, so a file that had no importer may have one now.
    pub fn retry_failures(&mut self, editor: &Editor) {
        let failed = self.loaded.iter().filter(|(file, loaded)| loaded.failure.is_some() && self.locate(file).exists());
        for file in failed.map(|(file, _)| file.clone()).collect::<Vec<_>>() {
            self.reload(editor, &file, false).unwrap_or_else(|error| log::error!("{error}"));
        }
    }
}

pub fn whole_file(kind: &str, value: Value) -> Imported {
    Imported { assets: vec![ImportedAsset { name: String::new(), kind: kind.into(), value }], ..Imported::default() }
}

/// An importer's error with its file in front. One that begins with a number gives the line.
pub fn named(path: &str, error: &str) -> Error {
    failure!("{path}:{}{error}", if error.starts_with(|letter: char| letter.is_ascii_digit()) { "" } else { " " })
}
