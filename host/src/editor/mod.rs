//! The headless editor, which the window and the command line share.
//!
//! Plugins call it while it is calling them, so everything in it is behind a cell, and no borrow is
//! held across a call into a plugin.

mod assets;
mod calls;
mod commands;
mod copies;
mod deriving;
mod desktop;
mod discarding;
mod documents;
mod file_commands;
mod file_history;
pub mod jobs;
mod kept;
pub mod log;
mod opening;
mod preferences;
pub mod profile;
mod projects;
mod recovery;
pub mod registry;
mod saving;
mod transactions;
mod typed_files;
mod undo;

pub use calls::with_current;
pub use documents::Opened;
pub use preferences::Preferences;

use crate::files::home::Home;
use crate::files::project::Project;
use crate::gpu::Gpu;
use crate::journal::Journal;
use crate::plugins::{Plugins, Selection};
use crate::resources::Resources;
use mortise_value::Result;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

pub struct Editor {
    this: Weak<Self>,
    pub(crate) home: Home,
    pub(crate) resources: Resources,
    pub(crate) project: RefCell<Option<Project>>,
    pub(crate) documents: RefCell<documents::Documents>,
    pub(crate) registry: RefCell<registry::Registry>,
    pub(crate) plugins: Plugins,
    pub(crate) assets: RefCell<assets::AssetStore>,
    pub(crate) kept: RefCell<kept::Kept>,
    pub gpu: Gpu,
    pub profile: profile::Profile,
    pub(crate) journal: Journal,
    pub(crate) saving: RefCell<Option<saving::Saving>>,
    pub log: Arc<log::Log>,
    /// The calls into plugins that have not returned, innermost last.
    callers: RefCell<Vec<calls::Caller>>,
    transactions: transactions::Transactions,
    pub(crate) file_history: file_history::FileHistory,
    asset_schemas: typed_files::Schemas,
    desktop: desktop::Desktop,
    /// The plugins that have derived entities.
    derivers: RefCell<std::collections::BTreeSet<String>>,
    /// Commands that wait for the callback that asked for them to return.
    later: RefCell<Vec<String>>,
    /// The first log entry that listeners have not been told of.
    log_cursor: Cell<u64>,
    is_ending: Cell<bool>,
}

impl Editor {
    /// An editor with these plugins, on an empty scene.
    pub fn new(home: Home, plugins: &Selection, log: Arc<log::Log>) -> Result<Rc<Self>> {
        let (resources, loader) = (Resources::locate(&home)?, Plugins::new(&home, plugins.clone())?);
        let journal = Journal::start(&home.recovery(), plugins.watch, &log)?;
        let editor = Rc::new_cyclic(|this| Self {
            this: this.clone(),
            file_history: file_history::FileHistory::new(&home),
            asset_schemas: typed_files::Schemas::default(),
            home,
            resources,
            project: RefCell::default(),
            documents: RefCell::default(),
            registry: RefCell::default(),
            plugins: loader,
            assets: RefCell::default(),
            kept: RefCell::default(),
            gpu: Gpu::default(),
            profile: profile::Profile::default(),
            journal,
            saving: RefCell::default(),
            log,
            callers: RefCell::default(),
            transactions: transactions::Transactions::default(),
            desktop: desktop::Desktop::default(),
            derivers: RefCell::default(),
            later: RefCell::default(),
            log_cursor: Cell::default(),
            is_ending: Cell::default(),
        });
        editor.new_scene();
        editor.read_settings();
        editor.register_commands();
        editor.register_file_commands();
        editor.register_typed_file_commands();
        editor.register_copy_commands();
        editor.register_deriving_commands();
        editor.name_suspects();
        editor.load_selected_plugins();
        Ok(editor)
    }

    /// Whether a user is at a real window, which is when files are followed and the view is kept.
    pub(crate) fn has_window(&self) -> bool {
        self.plugins.selection.watch
    }

    fn strong(&self) -> Rc<Self> {
        self.this.upgrade().expect("an editor is alive while it is borrowed")
    }

    /// Takes in what other threads have finished, and runs the commands that are waiting.
    pub fn poll(&self) {
        for command in self.later.take() {
            self.report(self.run(&command, ()).map(|_: mortise_value::Value| ()));
        }
        if self.log.take_woken() {
            self.call_all(mortise_value::records::point::POLL, &());
        }
        self.take_in_builds();
        self.tell_listeners_of_log();
    }

    /// Logs a failure that has no caller to go back to.
    pub fn report(&self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.log.error("editor", error);
        }
    }

    /// Lets plugins finish, and saves what they keep.
    pub fn shut_down(&self) {
        self.report(self.wait_for_save());
        self.save_view_state();
        self.is_ending.set(true);
        self.call_all(mortise_value::records::point::UNLOAD, &());
        self.journal.close();
    }
}
