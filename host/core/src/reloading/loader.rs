//! Opens one library and lets it register into a staging area. Nothing in the editor changes here.
//!
//! A library is never unloaded, since its thread-local destructors and its threads may still need its code.

use super::private_copy::PrivateCopy;
use super::probe::Prober;
use super::staging::Staging;
use crate::calls::{Calls, Returned};
use crate::editing::Transactions;
use crate::log::{self, Log};
use crate::registry::{Extension, Owner};
use mortise_files::crash::{PluginBuild, RunningPlugin};
use mortise_files::disk::Stamp;
use mortise_files::disk::locked_folder::{self, LockedFolder};
use mortise_files::home::Home;
use mortise_plugin_api::registry::Callback;
use mortise_plugin_api::{
    API_VERSION, ApiVersion, ENTRY_SYMBOL, EntryPoint, Host, Mailbox, Plugin, RStr, Sink, Status, TypeLayout,
};
use mortise_value::interface::Interfaces;
use mortise_value::{Error, Result, Value, bail, failure};
use std::cell::RefCell;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

/// The function with which a plugin asks for the host's tables.
pub(crate) type FindTable = extern "C" fn(RStr<'_>, Option<&'static TypeLayout>) -> *const ();

/// A library that has registered, and may or may not be in place.
pub(super) struct Library {
    pub owner: Rc<Owner>,
    pub version: String,
    pub path: PathBuf,
    pub extensions: Vec<Rc<Extension>>,
    pub interfaces: Interfaces,
    /// For a folder of scripts, the id of the plugin that runs them.
    pub loader: Option<String>,
    /// The folder of the assets that come with it.
    pub assets: Option<PathBuf>,
}

/// A library that could not be staged.
pub(super) struct Refusal {
    /// Its plugin's id and version, if it got as far as giving them.
    pub plugin: Option<(String, String)>,
    pub error: Error,
}

impl Refusal {
    pub(super) fn of_file(path: &Path, error: Error) -> Self {
        Self { plugin: None, error: failure!("{} was not loaded: {error}", path.display()) }
    }
}

pub(crate) struct Loader {
    /// This editor's folder of copies. They stay until it exits, for backtraces and debuggers.
    copies: LockedFolder,
    pub(super) prober: Prober,
    /// What the library that is loading has registered so far.
    staging: RefCell<Option<Staging>>,
    find_table: FindTable,
    running: Arc<RunningPlugin>,
    calls: Rc<Calls>,
    transactions: Rc<Transactions>,
    log: Arc<Log>,
}

impl Loader {
    /// Makes the folder for an editor's copies, and removes those that crashed editors have left.
    pub(crate) fn make_folder(home: &Home) -> Result<LockedFolder> {
        let all = home.cache.join("loaded");
        locked_folder::abandoned(&all).for_each(|crashed| locked_folder::remove(&crashed));
        LockedFolder::new(&all)
    }

    pub(crate) fn new(
        copies: LockedFolder,
        home: &Home,
        find_table: FindTable,
        running: Arc<RunningPlugin>,
        calls: Rc<Calls>,
        transactions: Rc<Transactions>,
        log: Arc<Log>,
    ) -> Self {
        let prober = Prober::new(&copies.folder, &home.cache, log.clone());
        Self { copies, prober, staging: RefCell::default(), find_table, running, calls, transactions, log }
    }

    /// Stages a library. Unless it is `as_shipped`, a child process tries it first.
    pub(super) fn stage(
        &self,
        path: &Path,
        as_shipped: bool,
        source_folders: Vec<PathBuf>,
    ) -> Result<Library, Refusal> {
        let copy = || {
            if as_shipped && let Some(original) = PrivateCopy::in_place(path)? {
                return Ok(original);
            }
            let (copy, bytes) = PrivateCopy::make(path, &self.copies.folder)?;
            if !as_shipped {
                self.prober.probe(path, &copy.path, &bytes)?;
            }
            Ok(copy)
        };
        self.stage_copy(path, &copy().map_err(|error| Refusal::of_file(path, error))?, source_folders)
    }

    pub(super) fn stage_copy(
        &self,
        path: &Path,
        copy: &PrivateCopy,
        source_folders: Vec<PathBuf>,
    ) -> Result<Library, Refusal> {
        let described = describe(&copy.path).and_then(|(plugin, entry)| check_id(&plugin.id).map(|()| (plugin, entry)));
        let (plugin, entry) = described.map_err(|error| Refusal::of_file(path, error))?;
        let (id, version) = (plugin.id.to_string(), plugin.version.to_string());
        let refusal = |error| Refusal {
            error: failure!("plugin {id:?} {error} ({})", path.display()),
            plugin: Some((id.clone(), version.clone())),
        };
        let mailbox = self.introduce(&id, path, copy.stamp, copy.addresses(entry));
        self.register(plugin, mailbox, path, source_folders).map_err(refusal)
    }

    /// Gives a version of a plugin its mailbox, and notes it so that it can be blamed for a crash.
    pub(super) fn introduce(&self, id: &str, path: &Path, stamp: Option<Stamp>, code: Range<usize>) -> Mailbox {
        let mailbox = log::open_mailbox(&self.log, id);
        self.running.introduce(mailbox.0, PluginBuild { id: id.into(), library: path.into(), stamp }, code);
        mailbox
    }

    /// Runs a plugin's code, and returns what that has registered.
    pub(super) fn collect(&self, owner: &Rc<Owner>, code: impl Fn(Sink<'_, u8>) -> Status) -> (Staging, Returned) {
        let outer = self.staging.replace(Some(Staging::new(owner.clone())));
        let returned = self.transactions.guard(|| self.calls.enter(owner, code));
        (self.staging.replace(outer).expect("set above"), returned)
    }

    /// The result of that code, or its error with `failed` in front.
    pub(super) fn outcome(
        &self,
        owner: &Owner,
        Returned { status, bytes, .. }: Returned,
        failed: &str,
    ) -> Result<Vec<u8>> {
        match status {
            Status::OK => Ok(bytes),
            Status::PANICKED => Err(Error::new(self.calls.log_panic(owner, &String::from_utf8_lossy(&bytes)))),
            _ => bail!("{failed}: {}", String::from_utf8_lossy(&bytes)),
        }
    }

    fn register(
        &self,
        plugin: &Plugin,
        mailbox: Mailbox,
        path: &Path,
        source_folders: Vec<PathBuf>,
    ) -> Result<Library> {
        let spell = |version: ApiVersion| format!("{}.{}", version.major, version.minor);
        let versions = format!("plugin API {} and this editor has {}", spell(plugin.api), spell(API_VERSION));
        if plugin.api.major < API_VERSION.major {
            bail!("was built for {versions}: rebuild it");
        }
        if (plugin.api.major, plugin.api.minor) > (API_VERSION.major, API_VERSION.minor) {
            bail!("needs {versions}: update Mortise");
        }
        let owner = Rc::new(Owner { id: plugin.id.into(), serial: mailbox.0, source_folders, ..Owner::default() });
        let host = Host { api: API_VERSION, mailbox, table: self.find_table };
        let (Staging { extensions, interfaces, mismatch, .. }, returned) =
            self.collect(&owner, |error| (plugin.load)(&host, error));
        if let Some(mismatch) = mismatch {
            bail!("was built for {versions}, but {mismatch}: rebuild it with this editor's SDK");
        }
        self.outcome(&owner, returned, "failed to register")?;
        Ok(Library {
            owner,
            version: plugin.version.into(),
            path: path.into(),
            extensions,
            interfaces,
            loader: None,
            assets: None,
        })
    }

    /// Adds an extension to the library that is loading.
    pub(crate) fn add_extension(&self, point: &str, id: &str, info: Value, callback: Callback) -> Result<()> {
        let mut staging = self.staging.borrow_mut();
        let staging = staging.as_mut().ok_or_else(|| failure!("a plugin can register only while it loads"))?;
        staging.add(point, id, info, callback)
    }

    /// Has the library that is loading refused, because it expects a table that the host does not have.
    pub(crate) fn note_mismatch(&self, mismatch: &str) {
        self.staging.borrow_mut().iter_mut().for_each(|staging| staging.mismatch = Some(mismatch.into()));
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        locked_folder::remove(&self.copies.folder);
    }
}

/// Opens a library, and returns its description and the address of its entry point.
fn describe(copy: &Path) -> Result<(&'static Plugin, usize)> {
    // SAFETY: a plugin is native code that the user chose to run, initialisers included.
    let library = unsafe { mortise_files::platform::open_library(copy) };
    let cause =
        |error: libloading::Error| std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string);
    let library = Box::leak(Box::new(library.map_err(|error| failure!("it cannot be opened: {}", cause(error)))?));
    // SAFETY: a library that exports this name promises this signature in every API version.
    let entry = unsafe { library.get::<EntryPoint>(ENTRY_SYMBOL) };
    let entry = *entry.map_err(|_| failure!("it is not a Mortise plugin: it has no export_plugin!()"))?;
    Ok((entry(), entry as usize))
}

/// Fails unless a plugin can have this id.
pub fn check_id(id: &str) -> Result<()> {
    let valid = id.starts_with(|letter: char| letter.is_ascii_alphabetic())
        && id.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    if valid {
        Ok(())
    } else {
        bail!("{id:?} cannot be a plugin's id: use ASCII letters, digits, - and _, and begin with a letter")
    }
}
