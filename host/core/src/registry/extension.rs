//! One extension, and the version of a plugin that it belongs to.

use mortise_files::disk::path_text;
use mortise_plugin_api::DocumentId;
use mortise_plugin_api::registry::Callback;
use mortise_value::records::point;
use mortise_value::{Data, Result, Value};
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::rc::{Rc, Weak};
use std::time::Duration;

/// One loaded version of a plugin.
#[derive(Default)]
pub struct Owner {
    pub id: String,
    /// A number that differs between versions. It marks what this one has made, such as textures and watches.
    pub serial: u64,
    /// The folders in which its source files may be.
    pub(crate) source_folders: Vec<PathBuf>,
    /// The panic that set it aside.
    pub(crate) stopped: RefCell<Option<String>>,
    /// The time spent in its own code in this frame.
    pub(crate) time: Cell<Duration>,
    /// The same for the frame before.
    pub(crate) frame_time: Cell<Duration>,
}

impl Owner {
    /// Where a source file that the plugin names is on this computer. It stays as it is if it cannot be found.
    pub(crate) fn source_file(&self, file: &str) -> String {
        let found = self.source_folders.iter().map(|folder| folder.join(file)).find(|path| path.is_file());
        found.map_or(file.into(), |path| path_text(&path))
    }
}

pub(crate) type HostFunction = Box<dyn Fn(Value) -> Result<Value>>;

pub(crate) enum Handler {
    Plugin(Rc<Owner>, Callback),
    Host(HostFunction),
}

/// One thing that a plugin or the host has added to the editor, such as a panel or a command.
pub struct Extension {
    pub point: String,
    pub id: String,
    pub info: Value,
    pub(crate) handler: Handler,
    /// For a listener, how far it has read each document's changes.
    cursors: RefCell<SmallVec<[(DocumentId, u64); 2]>>,
    /// For a `files_changed` hook, how far it has read the log of changes to files.
    pub(crate) files_seen: Cell<u64>,
    /// Its latest failure, so that one which fails in every frame is logged once.
    pub(crate) failure: RefCell<String>,
    /// How often it has been called in this frame, and the time that it took apart from the plugins that it called.
    pub(crate) spent: Cell<(u64, Duration)>,
    pub(crate) this: Weak<Self>,
}

impl Extension {
    pub(crate) fn new(point: &str, id: &str, info: Value, handler: Handler) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            point: point.into(),
            id: id.into(),
            info,
            handler,
            cursors: RefCell::default(),
            files_seen: Cell::default(),
            failure: RefCell::default(),
            spent: Cell::default(),
            this: this.clone(),
        })
    }

    pub fn owner(&self) -> Option<&Rc<Owner>> {
        if let Handler::Plugin(owner, _) = &self.handler { Some(owner) } else { None }
    }

    /// The id of its plugin, which is empty for the host.
    pub fn plugin(&self) -> &str {
        self.owner().map_or("", |owner| &owner.id)
    }

    /// The panic that has set its plugin aside.
    pub fn stopped(&self) -> Option<String> {
        self.owner()?.stopped.borrow().clone()
    }

    /// Notes that a listener has read a document's changes up to `end`. Returns how far it had read before.
    pub(crate) fn advance_cursor(&self, document: DocumentId, end: u64) -> u64 {
        let mut cursors = self.cursors.borrow_mut();
        if let Some((_, cursor)) = cursors.iter_mut().find(|(own, _)| *own == document) {
            return std::mem::replace(cursor, end);
        }
        cursors.push((document, end));
        0
    }

    /// Forgets a listener's cursors in the documents that have been closed.
    pub(crate) fn keep_cursors_of(&self, open: &[DocumentId]) {
        let mut cursors = self.cursors.borrow_mut();
        if cursors.len() > open.len() {
            cursors.retain(|(document, _)| open.contains(document));
        }
    }

    /// Its point's record. The loader has checked that it is one.
    pub fn info<T: Data + Default>(&self) -> T {
        T::from_value(self.info.clone()).unwrap_or_default()
    }

    /// A plugin that is set aside keeps its schemas, which are only data.
    pub(crate) fn is_usable(&self) -> bool {
        self.stopped().is_none() || self.point == point::COMPONENT || self.point == point::SETTINGS
    }
}
