//! Opens one library and lets it register into a staging area. Nothing in the editor changes here.
//!
//! A library is opened from a private copy, so that the compiler can replace the original, and is
//! never unloaded: its thread-local destructors and its threads may still need its code.

use crate::document::Layout;
use crate::document::fit::Mode;
use crate::editor::Editor;
use crate::editor::registry::{Extension, Handler, Owner};
use crate::files::claim::{self, Claim};
use crate::files::{self, at, home::Home};
use crate::tables;
use mortise_plugin_api::registry::Callback;
use mortise_plugin_api::{API_VERSION, ApiVersion, ENTRY_SYMBOL, EntryPoint, Host, Plugin, Status};
use mortise_value::records::{CommandInfo, ComponentInfo, KeptInfo, PanelInfo, Requirement, point};
use mortise_value::{Data, Error, Result, Value, bail, failure};
use object::{Object, ObjectSection, ObjectSegment};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// A library that has registered, and may or may not be in place.
pub struct Library {
    pub owner: Rc<Owner>,
    pub version: String,
    pub path: PathBuf,
    pub extensions: Vec<Rc<Extension>>,
}

pub struct Staging {
    owner: Rc<Owner>,
    extensions: Vec<Rc<Extension>>,
    /// Why the host withheld a table.
    pub mismatch: Option<String>,
}

/// This editor's folder of copies. They stay until it exits, for backtraces and debuggers.
pub struct Copies(Claim);

impl Copies {
    pub fn new(home: &Home) -> Result<Self> {
        let all = home.cache.join("loaded");
        claim::abandoned(&all).for_each(|crashed| claim::remove(&crashed));
        Claim::new(&all).map(Self)
    }

    pub fn folder(&self) -> &Path {
        &self.0.folder
    }

    fn of(&self, original: &Path, bytes: &[u8]) -> Result<PathBuf> {
        check_whole(bytes)?;
        let copy = self.0.folder.join(format!("{}-{}", uuid::Uuid::new_v4().simple(), files::file_name(original)));
        fs::write(&copy, bytes).map_err(at(&copy))?;
        Ok(copy)
    }
}

impl Drop for Copies {
    fn drop(&mut self) {
        claim::remove(&self.0.folder);
    }
}

/// Opening a library that is cut short would end the process with a bus error.
fn check_whole(bytes: &[u8]) -> Result<()> {
    if object::FileKind::parse(bytes).is_err() {
        bail!("it is not a library");
    }
    let whole = object::File::parse(bytes).is_ok_and(|file| {
        // A linker that is still writing leaves a file of full length with no sections yet.
        let has_code = file.sections().any(|section| section.kind() == object::SectionKind::Text);
        has_code && file.segments().all(|segment| segment.data().is_ok())
    });
    if whole { Ok(()) } else { bail!("it is cut short or still being written") }
}

fn describe(copy: &Path) -> Result<&'static Plugin> {
    // SAFETY: a plugin is native code that the user chose to run, initialisers included.
    let library = unsafe { crate::platform::open_library(copy) };
    let cause =
        |error: libloading::Error| std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string);
    let library = Box::leak(Box::new(library.map_err(|error| failure!("it cannot be opened: {}", cause(error)))?));
    // SAFETY: a library that exports this name promises this signature in every API version.
    let entry = unsafe { library.get::<EntryPoint>(ENTRY_SYMBOL) };
    Ok(entry.map_err(|_| failure!("it is not a Mortise plugin: it has no export_plugin!()"))?())
}

pub fn check_id(id: &str) -> Result<()> {
    let valid = id.starts_with(|letter: char| letter.is_ascii_alphabetic())
        && id.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    if valid {
        Ok(())
    } else {
        bail!("{id:?} cannot be a plugin's id: use ASCII letters, digits, - and _, and begin with a letter")
    }
}

/// A library that could not be staged, and whose it is if it got as far as saying so.
pub struct Refusal {
    pub plugin: Option<(String, String)>,
    pub error: Error,
}

impl Refusal {
    fn of_file(path: &Path, error: Error) -> Self {
        Self { plugin: None, error: failure!("{} was not loaded: {error}", path.display()) }
    }
}

impl Editor {
    pub(super) fn stage(&self, path: &Path) -> Result<Library, Refusal> {
        let copy = || {
            let bytes = fs::read(path)?;
            let copy = self.plugins.copies.of(path, &bytes)?;
            let is_as_shipped = self.resources.built_ins().any(|(id, own)| own == path && !self.has_plugin(id));
            if is_as_shipped { Ok(copy) } else { self.probe(path, &copy, &bytes).map(|()| copy) }
        };
        self.stage_copy(path, &copy().map_err(|error| Refusal::of_file(path, error))?)
    }

    pub(super) fn stage_copy(&self, path: &Path, copy: &Path) -> Result<Library, Refusal> {
        let plugin = describe(copy).and_then(|plugin| check_id(&plugin.id).map(|()| plugin));
        let plugin = plugin.map_err(|error| Refusal::of_file(path, error))?;
        let (id, version) = (plugin.id.to_string(), plugin.version.to_string());
        let refusal = |error| Refusal {
            error: failure!("plugin {id:?} {error} ({})", path.display()),
            plugin: Some((id.clone(), version.clone())),
        };
        self.register(plugin, path).map_err(refusal)
    }

    fn register(&self, plugin: &Plugin, path: &Path) -> Result<Library> {
        let spell = |version: ApiVersion| format!("{}.{}", version.major, version.minor);
        let versions = format!("plugin API {} and this editor has {}", spell(plugin.api), spell(API_VERSION));
        if plugin.api.major < API_VERSION.major {
            bail!("was built for {versions}: rebuild it");
        }
        if (plugin.api.major, plugin.api.minor) > (API_VERSION.major, API_VERSION.minor) {
            bail!("needs {versions}: update Mortise");
        }
        let mailbox = tables::open_mailbox(&self.log, &plugin.id);
        let owner = Rc::new(Owner { id: plugin.id.into(), serial: mailbox.0, ..Owner::default() });
        self.journal.running.introduce(owner.serial, &owner.id);
        let outer = self.plugins.staging.replace(Some(Staging {
            owner: owner.clone(),
            extensions: Vec::new(),
            mismatch: None,
        }));
        let (status, error) =
            self.enter(&owner, |error| (plugin.load)(&Host { api: API_VERSION, mailbox, table: tables::table }, error));
        let Staging { extensions, mismatch, .. } = self.plugins.staging.replace(outer).expect("set above");
        let error = String::from_utf8_lossy(&error);
        match (status, mismatch) {
            (_, Some(mismatch)) => bail!("was built for {versions}, but {mismatch}: rebuild it with this editor's SDK"),
            (Status::OK, _) => Ok(Library { owner, version: plugin.version.into(), path: path.into(), extensions }),
            (Status::PANICKED, _) => Err(Error::new(self.log_panic(&owner.id, &error))),
            _ => bail!("failed to register: {error}"),
        }
    }
}

impl Staging {
    pub fn add(&mut self, point: &str, id: &str, info: Value, callback: Callback) -> Result<()> {
        if self.extensions.iter().any(|other| other.point == point && other.id == id) {
            bail!("it has two of the {point} {id:?}");
        }
        check_info(point, id, info.clone()).map_err(|error| error.within(format_args!("the {point} {id:?}")))?;
        self.extensions.push(Extension::new(point, id, info, Handler::Plugin(self.owner.clone(), callback)));
        Ok(())
    }
}

fn check_info(point: &str, id: &str, info: Value) -> Result<()> {
    match point {
        point::COMPONENT => {
            let info = ComponentInfo::from_value(info)?;
            let Value::Struct(defaults) = info.ty.default_value() else {
                unreachable!("a struct's default is a struct")
            };
            if info.name != id {
                bail!("its schema has the name {:?}", info.name);
            }
            let fitted = Layout::new(id, Some(info)).read(defaults, Mode::Write);
            fitted.map(drop).map_err(|misfit| failure!("the default of {} {}", misfit.path, misfit.reason))
        }
        point::COMMAND => CommandInfo::from_value(info).map(drop),
        point::PANEL => PanelInfo::from_value(info).map(drop),
        point::STATE | point::SETTINGS => KeptInfo::from_value(info).map(drop),
        point::REQUIREMENT => Ok(semver::VersionReq::parse(&Requirement::from_value(info)?.version).map(drop)?),
        _ => Ok(()),
    }
}
