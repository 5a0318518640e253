//! Declares importers, which are functions that read assets and entities from a file.

use super::extras::NodeExtras;
use super::{Asset, services};
use mortise_sdk::extensions::{Callable, Extensible, OrNone};
use mortise_sdk::kinds::{Call, Description, Kind, Wrapper};
use mortise_sdk::{
    AssetRef, Component, Data, Editor, Entity, FileStamp, Result, SharedValue, Task, Value, bail, builder_methods,
    extension_points, lends, record,
};
use std::collections::HashMap;
use std::path::{Component as Step, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use unicode_normalization::UnicodeNormalization;

/// The deepest hierarchy that a scene allows. A deeper file is refused here, before the editor has spent any time on
/// it.
const MAX_DEPTH: u32 = 10_000;

record! {
    /// Describes an importer or an exporter.
    pub struct FormatInfo {
        /// The format's name.
        title: String,
        /// The format's file extensions, in lower case and without the dot.
        extensions: Vec<String>,
        /// For an importer that reads a whole file as one asset, that asset's kind. This is empty for a model or a
        /// scene.
        kind: String,
    }

    /// All that an importer read from a file.
    pub struct Imported {
        /// Its assets.
        assets: Vec<ImportedAsset>,
        /// Its entities. Each comes after its parent.
        entities: Vec<ImportedEntity>,
        /// Components for the entity under which the others are placed, each with its stored name.
        root_components: Vec<(String, Value)>,
        /// Warnings about what was missing or left out. Each is listed once.
        warnings: Vec<String>,
        /// The other files that it refers to, whether or not they were found.
        dependencies: Vec<String>,
        /// The file and each side file, as it was before it was read.
        stamps: Vec<(String, Option<FileStamp>)>,
        /// What its nodes carry for [other plugins to read](super::extras).
        extras: Vec<NodeExtras>,
        /// For each node of the file, the id by which components refer to it. This is empty if no node has extras.
        nodes: Vec<Entity>,
    }

    /// One asset in a file.
    pub struct ImportedAsset {
        /// Its name in the file. This is empty if the asset is the whole file.
        name: String,
        /// The name that the importer gave it, before any number was added to make it unique.
        given: String,
        /// Its [`Asset::KIND`].
        kind: String,
        /// The asset.
        value: Value,
    }

    /// One entity in a file.
    pub struct ImportedEntity {
        /// Its name.
        name: String,
        /// Its parent's index in [`Imported::entities`].
        parent: Option<usize>,
        /// Each component's stored name and fields.
        components: Vec<(String, Value)>,
        /// Whether it is switched off.
        inactive: bool,
        /// The stored names of its components that are switched off.
        disabled: Vec<String>,
    }
}

/// One import in progress. When the editor has a window, the import runs on a thread of its own.
pub struct Import {
    path: PathBuf,
    /// The project's moved files, each as its old path and its present path.
    moved: MovedFiles,
    imported: Imported,
    max_bytes: u64,
    /// The names of the assets so far. Each has the last number that was appended to it to make a unique name.
    names: HashMap<String, usize>,
    task: Task,
    progress: Arc<AtomicU32>,
    /// Whether it runs on the editor's own thread.
    is_waited_for: bool,
}

/// Removes `.` and `..` from a path, whether or not the path exists.
fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for step in path.components() {
        if step == Step::ParentDir { _ = tidy.pop() } else { tidy.push(step) }
    }
    tidy
}

/// Finds a path on disk, ignoring letter case and how accents are encoded, and returns it as it is spelled there.
fn on_disk(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return Some(path.into());
    }
    let lower = |name: &std::ffi::OsStr| name.to_string_lossy().to_lowercase().nfc().collect::<String>();
    path.iter().try_fold(PathBuf::new(), |folder, name| {
        Some(folder.join(name)).filter(|exact| exact.exists()).or_else(|| {
            let entries = folder.read_dir().ok()?.flatten();
            entries.filter(|entry| lower(&entry.file_name()) == lower(name)).map(|entry| entry.path()).min()
        })
    })
}

impl Import {
    /// Returns the path of the file that is being imported.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads the file's contents. Fails at once if the file is larger than [`Importer::max_mebibytes`].
    pub fn bytes(&self) -> Result<Vec<u8>> {
        self.read_within_limit(&self.path)
    }

    fn read_within_limit(&self, path: &Path) -> Result<Vec<u8>> {
        let file = path.metadata()?;
        if !file.is_file() {
            bail!("it is not an ordinary file");
        }
        if file.len() > self.max_bytes {
            let (size, limit) = (file.len().div_ceil(1 << 20), self.max_bytes >> 20);
            bail!("it is too large: it has {size} MiB, and a file of this kind can have {limit} MiB at most");
        }
        Ok(std::fs::read(path)?)
    }

    /// Finds a file that the imported file refers to by `name`, and returns `None` if there is none.
    ///
    /// The name may have backslashes, or differ from the file on disk in letter case or Unicode normalisation. It may
    /// also be a path on the author's computer, if the file now lies beside the imported one.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        let name = name.replace('\\', "/");
        let beside = |file: &Path, name: &str| tidy(&file.with_file_name(name));
        let own = self.moved.iter().filter(|(_, now)| Path::new(now) == self.path).map(|(first, _)| Path::new(first));
        let follow = |path: PathBuf| {
            self.moved.iter().find(|(first, _)| Path::new(first) == path).map_or(path, |(_, now)| now.into())
        };
        let moved = [self.path.as_path()].into_iter().chain(own).map(|file| follow(beside(file, &name)));
        let bare = beside(&self.path, name.rsplit('/').next().unwrap_or_default());
        [beside(&self.path, &name)]
            .into_iter()
            .chain(moved)
            .chain([bare])
            .find_map(|path| on_disk(&path).filter(|path| path.is_file()))
    }

    /// Finds a file, and records that the import must run again whenever that file changes.
    fn depend_on(&mut self, name: &str) -> (PathBuf, bool) {
        let found = self.find(name);
        let path = found.clone().unwrap_or_else(|| tidy(&self.path.with_file_name(name.replace('\\', "/"))));
        push_once(&mut self.imported.dependencies, path.to_string_lossy().into_owned());
        (path, found.is_some())
    }

    /// Reads a *side file*, which is a file that the imported file refers to, such as a buffer or a material library.
    /// Fails if it is missing, too large or cannot be read.
    pub fn read(&mut self, name: &str) -> Result<Vec<u8>> {
        match self.depend_on(name) {
            (path, true) => {
                self.imported.stamps.push((path.to_string_lossy().into_owned(), FileStamp::of(&path)));
                self.read_within_limit(&path).map_err(|error| error.within(name))
            }
            (_, false) => bail!("{name} is missing"),
        }
    }

    /// Returns a reference to another file, such as a texture. That file's own importer reads it when it is needed. If
    /// the file is missing, this adds a warning and still returns the reference.
    pub fn file(&mut self, name: &str) -> AssetRef {
        let (path, found) = self.depend_on(name);
        if !found {
            self.warn(format_args!("{name} is missing"));
        }
        AssetRef::new(path.to_string_lossy())
    }

    /// Adds an asset, and returns a reference to it that this import's other assets and entities can use.
    ///
    /// Scenes identify the asset by its kind and name, so pass the name that it has in the file. The name is made
    /// unique if necessary. An empty name means that the asset is the whole file.
    pub fn asset<T: Asset>(&mut self, name: &str, asset: &T) -> AssetRef {
        self.asset_of_kind(name, T::KIND, asset.to_value())
    }

    /// Like [`Import::asset`], for a kind that is known only at run time.
    pub fn asset_of_kind(&mut self, name: &str, kind: &str, value: Value) -> AssetRef {
        let wanted: String = name
            .chars()
            .map(|letter| if letter.is_control() || "#/\\".contains(letter) { '_' } else { letter })
            .collect();
        let mut name = wanted.clone();
        while self.names.contains_key(&name) {
            let uses = self.names.entry(wanted.clone()).or_default();
            *uses += 1;
            name = format!("{wanted} {uses}");
        }
        self.names.insert(name.clone(), 1);
        let reference = AssetRef::new(format!("#{name}"));
        self.imported.assets.push(ImportedAsset { name, given: wanted, kind: kind.into(), value });
        reference
    }

    /// Adds an entity, and returns its index. `parent` is the index of an entity that was added earlier, or `None` for
    /// a root.
    pub fn entity(&mut self, name: &str, parent: Option<usize>) -> usize {
        self.imported.entities.push(ImportedEntity { name: name.into(), parent, ..ImportedEntity::default() });
        self.imported.entities.len() - 1
    }

    /// Makes the entity with this index inactive.
    pub fn switch_off(&mut self, entity: usize) {
        self.imported.entities[entity].inactive = true;
    }

    /// Adds a component to the entity with this index.
    pub fn add<T: Component>(&mut self, entity: usize, component: &T) {
        self.add_named(entity, T::name(), component.to_value());
    }

    /// Adds a component to the entity under which the whole file is placed, if a loaded plugin has that type.
    pub fn add_to_root<T: Component>(&mut self, component: &T) {
        self.imported.root_components.push((T::name().into(), component.to_value()));
    }

    /// Returns the id by which this import's components refer to the entity with this index. That entity need not have
    /// been added yet.
    pub fn reference(entity: usize) -> Entity {
        Entity((entity as u128 + 1).to_be_bytes())
    }

    /// Adds a component by its stored name. `fields` is a struct value whose field names must be identifiers. If no
    /// plugin has that component type, it is kept as unclaimed data.
    pub fn add_named(&mut self, entity: usize, component: &str, fields: Value) {
        self.imported.entities[entity].components.push((component.into(), fields));
    }

    /// Passes the data on a file's nodes to the plugins that [make components of it](super::extras). `entities` has the
    /// index of each node's entity, if it has one.
    pub fn set_extras(&mut self, extras: Vec<NodeExtras>, entities: &[Option<usize>]) {
        let references = entities.iter().map(|entity| entity.map(Self::reference).unwrap_or_default());
        (self.imported.nodes, self.imported.extras) = (references.filter(|_| !extras.is_empty()).collect(), extras);
    }

    /// Warns the user that something is missing or left out. A repeated warning is shown once.
    pub fn warn(&mut self, warning: impl std::fmt::Display) {
        push_once(&mut self.imported.warnings, warning.to_string());
    }

    /// Reports the import's progress, from 0 to 1. Fails if the import has been cancelled.
    pub fn progress(&self, done: f32) -> Result<()> {
        let before = f32::from_bits(self.progress.swap(done.to_bits(), Ordering::Relaxed));
        let is_reported = self.is_waited_for && before != done;
        if is_reported {
            Editor::current().report_progress(done);
        }
        if self.task.is_cancelled() || (is_reported && Editor::current().is_asked_to_stop()) {
            bail!("the import was cancelled")
        } else {
            Ok(())
        }
    }
}

fn push_once(list: &mut Vec<String>, item: String) {
    if !list.contains(&item) {
        list.push(item);
    }
}

/// `#[importer("Title", extensions = &["obj"])]` declares a function that reads a file format.
///
/// The function takes `&mut Import` and nothing else, because it may run on another thread, where the editor cannot be
/// used. If it fails, nothing changes, and the error is shown with the file's name in front.
pub struct Importer(String, FormatInfo, ImporterOptions);

#[derive(Default)]
struct ImporterOptions {
    max_mebibytes: Option<u64>,
    stays_on_editor_thread: bool,
}

impl Importer {
    extension_points! {
        /// The extension point of importers. It is used in four ways, and [`Importer::import`], [`Importer::start`],
        /// [`Importer::progress`] and [`Importer::cancel`] each make one of those calls.
        pub const POINT: fn(path: Option<String>, moved: MovedFiles, ticket: Option<u64>, cancel: Option<bool>) -> Value
            = "importer", described by FormatInfo;
    }

    format_options!(ImporterOptions::default());

    builder_methods! {
        /// Declares that a whole file is one asset of this kind, as an image is. The function adds that asset under the
        /// empty name.
        kind(kind: &str) => |this| this.1.kind = kind.into();
        /// The size of the largest file or side file that it reads. A larger one is refused before any of it is read. By
        /// default there is no limit.
        max_mebibytes(size: u64) => |this| this.2.max_mebibytes = Some(size);
        /// Always runs the function on the editor's own thread, as a script needs. The window waits for it.
        on_editor_thread() => |this| this.2.stays_on_editor_thread = true;
    }
}

/// Each path that a file of the project has left, with the path that the file has now. An importer uses these to find
/// side files that have moved.
pub type MovedFiles = Vec<(String, String)>;

/// For the plugin that loads assets. Each function takes the id of the importer to call.
impl Importer {
    /// Imports a file, and waits for the result.
    pub fn import(id: &str, path: String, moved: MovedFiles) -> Result<Imported> {
        Imported::from_value(Self::POINT.call(id, (Some(path), moved, None, None))?)
    }

    /// Starts importing a file in the background. The result arrives through [`services::IMPORTED`] with `ticket`,
    /// which is a number that the caller chooses.
    pub fn start(id: &str, path: String, moved: MovedFiles, ticket: u64) -> Result<()> {
        Self::POINT.call(id, (Some(path), moved, Some(ticket), None)).map(drop)
    }

    /// Returns how far a background import has come, from 0 to 1, or `None` if it is not running.
    pub fn progress(id: &str, ticket: u64) -> Result<Option<f32>> {
        Data::from_value(Self::POINT.call(id, (None, Vec::new(), Some(ticket), None))?)
    }

    /// Cancels a background import. Its result then never arrives.
    pub fn cancel(id: &str, ticket: u64) -> Result<()> {
        Self::POINT.call(id, (None, Vec::new(), Some(ticket), Some(true))).map(drop)
    }
}

thread_local! {
    /// Each background import and its progress, by ticket.
    static RUNNING: std::cell::RefCell<HashMap<u64, (Task, Arc<AtomicU32>)>> = Default::default();
}

fn import(function: Wrapper, import: Import) -> Result<Imported> {
    let mut call = Call::default();
    call.lend(import);
    function(&mut call)?;
    let (imported, mut depths) = (call.take_lent::<Import>()?.imported, Vec::new());
    for entity in &imported.entities {
        let depth = entity.parent.and_then(|parent| depths.get(parent)).unwrap_or(&0) + 1;
        if depth > MAX_DEPTH {
            bail!("{:?} lies more than {MAX_DEPTH} deep in the hierarchy", entity.name);
        }
        depths.push(depth);
    }
    Ok(imported)
}

/// Passes the outcome of a background import on to the plugin that asked for it.
fn hand_over(editor: &Editor, ticket: u64, outcome: Result<SharedValue>) -> Result<()> {
    match outcome {
        Ok(imported) if imported.is_large() && services::IMPORTED_TO_STORE.is_provided() => {
            let key = format!("imported:{ticket}");
            editor.store().put_shared(&key, "imported", imported)?;
            services::IMPORTED_TO_STORE.call((ticket, key))
        }
        Ok(imported) => services::IMPORTED.call((ticket, OrNone(Some(imported.read()?)), String::new())),
        Err(error) => services::IMPORTED.call((ticket, OrNone(None), error.to_string())),
    }
}

impl Kind for Importer {
    fn describe(&self) -> Result<Description> {
        Ok(Description::new(Self::POINT, &self.0, &self.1))
    }
    fn run(&self, call: &mut Call, function: Wrapper) -> Result<()> {
        let (path, moved, ticket, cancel) = call.arguments(Self::POINT)?;
        let progress = Arc::<AtomicU32>::default();
        let job = |path: String, progress| Import {
            imported: Imported { stamps: vec![(path.clone(), FileStamp::of(path.as_ref()))], ..Imported::default() },
            path: path.into(),
            moved,
            max_bytes: self.2.max_mebibytes.map_or(u64::MAX, |mebibytes| mebibytes << 20),
            names: HashMap::new(),
            task: Task::default(),
            progress,
            is_waited_for: ticket.is_none(),
        };
        match (path, ticket) {
            (Some(path), None) => {
                let title = format!("Importing {}", Path::new(&path).file_name().unwrap_or_default().display());
                let job = job(path, progress.clone());
                let imported = super::progress_line::with_progress(&title, &progress, || import(function, job))?;
                call.reply(Self::POINT, &imported.to_value());
            }
            (Some(_), Some(_)) if self.2.stays_on_editor_thread => bail!("{} cannot import in the background", self.0),
            (Some(path), Some(ticket)) => {
                let job = job(path, progress.clone());
                let work = move |task: &Task| {
                    import(function, Import { task: task.clone(), ..job })
                        .map(|imported| SharedValue::new(imported.to_value()))
                };
                let task = Editor::current().spawn_task(work, move |editor, outcome| {
                    RUNNING.with_borrow_mut(|running| running.remove(&ticket));
                    hand_over(editor, ticket, outcome)
                });
                RUNNING.with_borrow_mut(|running| running.insert(ticket, (task, progress)));
            }
            (None, ticket) => {
                if cancel == Some(true) {
                    RUNNING.with_borrow_mut(|running| running.remove(&ticket?)).inspect(|(task, _)| task.cancel());
                }
                let progress = RUNNING
                    .with_borrow(|running| Some(f32::from_bits(running.get(&ticket?)?.1.load(Ordering::Relaxed))));
                call.reply(Self::POINT, &progress.to_value());
            }
        }
        Ok(())
    }
}

lends!(Importer => &mut Import);
