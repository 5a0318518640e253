//! The editor: all of the parts, joined. The window and the command line each drive one.

use crate::asset_store::AssetStore;
use crate::calls::Calls;
use crate::desktop::Clipboard;
use crate::editing::{FileHistory, History, JournalFeed, Transactions};
use crate::log::Log;
use crate::opening::{Comeback, Projects, Recovery, Tabs};
use crate::project::OpenProject;
use crate::registry::Registry;
use crate::reloading::{AssetSchemas, Builds, FindTable, LibraryFiles, Loader, Options, PluginStates, PluginWatches};
use crate::reloading::{Plugins, Swapper, Toolchain};
use crate::resources::Resources;
use crate::saving::Saver;
use crate::scenes::Scenes;
use crate::screen::Screen;
use crate::settings::{KnownProjects, Settings, Shortcuts};
use mortise_files::crash::restart;
use mortise_files::disk::Watcher;
use mortise_files::home::Home;
use mortise_files::journal::Journal;
use mortise_value::interface::{Function, host};
use mortise_value::records::{CommandInfo, point};
use mortise_value::{Data, Field, Result, Type, Value, decode};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::Duration;

/// What an editor is made from.
pub struct Setup {
    pub home: Home,
    pub resources: Arc<Resources>,
    pub options: Options,
    pub log: Arc<Log>,
    /// Without one, the editor loads only libraries that are already built.
    pub toolchain: Option<Arc<dyn Toolchain>>,
    /// Without one, plugins cannot draw.
    pub screen: Option<Rc<dyn Screen>>,
}

pub struct Editor {
    pub log: Arc<Log>,
    pub home: Home,
    pub assets: AssetStore,
    pub clipboard: Clipboard,
    pub registry: Rc<Registry>,
    pub scenes: Rc<Scenes>,
    pub project: Rc<OpenProject>,
    pub settings: Rc<Settings>,
    pub shortcuts: Shortcuts,
    pub calls: Rc<Calls>,
    pub files: Rc<FileHistory>,
    pub transactions: Rc<Transactions>,
    pub history: Rc<History>,
    pub journal: Rc<Journal>,
    /// There is one only while a user is at a real window.
    pub watcher: Option<Rc<Watcher>>,
    pub plugins: Rc<Plugins>,
    pub builds: Rc<Builds>,
    pub tabs: Rc<Tabs>,
    pub projects: Rc<Projects>,
    pub recovery: Recovery,
    pub comeback: Comeback,
    pub saver: Saver,
    pub(crate) states: Rc<PluginStates>,
    pub(crate) watches: Rc<PluginWatches>,
    pub(crate) asset_schemas: Rc<AssetSchemas>,
    pub(crate) screen: Option<Rc<dyn Screen>>,
    /// Commands that wait for the callback that asked for them to return.
    later: RefCell<Vec<String>>,
    /// The `poll` extensions that have not been called since another thread last had something for a plugin.
    unpolled: RefCell<Vec<String>>,
    is_ending: Cell<bool>,
    this: Weak<Self>,
}

/// A script may make these calls at any moment, even in the middle of a statement, so nothing else may happen in them.
fn is_status_call(command: &str) -> bool {
    command == host::REPORT_PROGRESS || command == host::IS_ASKED_TO_STOP
}

impl Editor {
    /// Makes the parts, from the lowest up. `find_table` and `with_editor` are how plugins' calls find their way back.
    pub(crate) fn new(
        setup: Setup,
        find_table: FindTable,
        with_editor: fn(&Weak<Self>, &mut dyn FnMut()),
    ) -> Result<Rc<Self>> {
        let Setup { home, resources, options, log, toolchain, screen } = setup;
        let (copies, has_window) = (Loader::make_folder(&home)?, options.has_window);
        let (warned, woken) = (log.clone(), log.clone());
        let warn = Arc::new(move |category: &str, text: &str| warned.warn(category, text));
        let journal = Rc::new(Journal::start(&home.recovery(), has_window, warn)?);
        let watcher = has_window.then(|| Rc::new(Watcher::start(move || woken.wake())));
        Ok(Rc::new_cyclic(|this: &Weak<Self>| {
            let (registry, scenes) = (Rc::<Registry>::default(), Rc::<Scenes>::default());
            let project = Rc::new(OpenProject::new(&home));
            let settings = Rc::new(Settings::open(&home, project.clone(), registry.clone(), log.clone()));
            let known = Rc::new(KnownProjects::new(settings.clone(), options.trust));

            let (editor, running) = (this.clone(), journal.running.clone());
            let with_editor = Box::new(move |code: &mut dyn FnMut()| with_editor(&editor, code));
            let calls =
                Rc::new(Calls::new(with_editor, running.clone(), registry.clone(), scenes.clone(), log.clone()));
            let files = Rc::new(FileHistory::new(scenes.clone(), project.clone(), journal.clone(), log.clone()));
            let feed = JournalFeed::new(journal.clone(), scenes.clone(), project.clone());
            let transactions =
                Rc::new(Transactions::new(feed, files.clone(), calls.clone(), registry.clone(), log.clone()));
            let history = Rc::new(History::new(transactions.clone()));

            let states = Rc::new(PluginStates::open(
                has_window,
                project.clone(),
                registry.clone(),
                transactions.clone(),
                log.clone(),
            ));
            let (watches, asset_schemas) =
                (Rc::new(PluginWatches::new(watcher.clone())), Rc::<AssetSchemas>::default());
            let loader =
                Loader::new(copies, &home, find_table, running, calls.clone(), transactions.clone(), log.clone());
            let swapper = Swapper {
                states: states.clone(),
                watches: watches.clone(),
                asset_schemas: asset_schemas.clone(),
                screen: screen.clone(),
                registry: registry.clone(),
                scenes: scenes.clone(),
                files: files.clone(),
                transactions: transactions.clone(),
                log: log.clone(),
            };
            let libraries = LibraryFiles::new(watcher.as_deref());
            let plugins = Rc::new(Plugins::new(options, loader, libraries, swapper, &home, resources.clone()));
            let builds = Rc::new(Builds::new(
                toolchain,
                watcher.clone(),
                plugins.clone(),
                project.clone(),
                known.clone(),
                log.clone(),
            ));

            let tabs = Rc::new(Tabs {
                scenes: scenes.clone(),
                transactions: transactions.clone(),
                history: history.clone(),
                calls: calls.clone(),
                builds: builds.clone(),
                journal: journal.clone(),
                log: log.clone(),
            });
            let projects = Rc::new(Projects {
                known,
                open: project.clone(),
                tabs: tabs.clone(),
                builds: builds.clone(),
                states: states.clone(),
                files: files.clone(),
                transactions: transactions.clone(),
                resources,
            });
            Self {
                comeback: Comeback::new(projects.clone(), plugins.clone()),
                recovery: Recovery { journals: home.recovery(), project: project.clone(), tabs: tabs.clone() },
                saver: Saver::new(scenes.clone(), files.clone(), transactions.clone(), calls.clone(), log.clone()),
                shortcuts: Shortcuts { settings: settings.clone(), registry: registry.clone() },
                assets: AssetStore::default(),
                clipboard: Clipboard::default(),
                later: RefCell::default(),
                unpolled: RefCell::default(),
                is_ending: Cell::default(),
                this: this.clone(),
                log,
                home,
                registry,
                scenes,
                project,
                settings,
                calls,
                files,
                transactions,
                history,
                journal,
                watcher,
                plugins,
                builds,
                tabs,
                projects,
                states,
                watches,
                asset_schemas,
                screen,
            }
        }))
    }

    /// Whether a user is at a real window, which is when files are watched and the view is saved.
    pub fn has_window(&self) -> bool {
        self.watcher.is_some()
    }

    /// The screen that the editor was set up with, if it is a `T`.
    pub fn screen<T: Screen>(&self) -> Option<&T> {
        (self.screen.as_deref()? as &dyn Any).downcast_ref()
    }

    /// Provides one of the host's own commands. Unless `info` gives it a title, only programs see it.
    pub fn add_command<A: Data, R: Data>(
        &self,
        command: &Function<A, R>,
        info: CommandInfo,
        run: impl Fn(&Self, A) -> Result<R> + 'static,
    ) {
        let types = if let Type::Tuple(types) = A::ty() { types } else { Vec::new() };
        let parameter = |(ty, name): (Type, &&str)| Field { name: (*name).into(), ty, ..Field::default() };
        let parameters = types.into_iter().zip(command.parameters()).map(parameter).collect();
        let (this, name) = (self.this.clone(), command.to_string());
        let function = move |arguments: Value| {
            let arguments = if arguments == Value::None { Value::List(Vec::new()) } else { arguments };
            let arguments = A::from_value(arguments).map_err(|error| error.within(&name))?;
            Ok(run(&this.upgrade().expect("an editor outlives the calls into it"), arguments)?.to_value())
        };
        let info = CommandInfo { own_steps: true, parameters, ..info };
        self.registry.add_host(point::COMMAND, command, &info, Box::new(function));
    }

    /// Provides one of the host's functions, which is a command that only programs run.
    pub fn provide<A: Data, R: Data>(&self, function: &Function<A, R>, run: impl Fn(&Self, A) -> Result<R> + 'static) {
        self.add_command(function, CommandInfo::default(), run);
    }

    /// Calls any extension with encoded arguments. Its edits are rolled back if it fails.
    pub fn call_encoded(&self, point: &str, id: &str, arguments: &[u8]) -> Result<Vec<u8>> {
        let reply = self.transactions.call_encoded(&*self.registry.require(point, id)?, arguments);
        if point == point::COMMAND
            && self.transactions.depth() == 0
            && self.calls.caller().is_some()
            && !is_status_call(id)
        {
            // A whole script is one call, so what it set going cannot wait for the next frame.
            self.poll();
        }
        reply
    }

    /// Calls a command or a service by its declaration.
    pub fn call<A: Data, R: Data>(&self, function: &Function<A, R>, arguments: A) -> Result<R> {
        R::from_value(decode(&self.call_encoded(function.point(), function, &arguments.to_bytes())?)?)
    }

    /// Runs a command that is known only by its id, with a tuple of arguments.
    pub fn run<R: Data>(&self, command: &str, arguments: impl Data) -> Result<R> {
        R::from_value(decode(&self.call_encoded(point::COMMAND, command, &arguments.to_bytes())?)?)
    }

    /// Runs a command once no plugin is drawing.
    pub fn run_later(&self, command: String) {
        self.later.borrow_mut().push(command);
        self.log.repaint();
    }

    /// Takes in what other threads have finished, and runs the commands that are waiting.
    pub fn poll(&self) {
        self.take_due(&self.later, point::COMMAND).iter().for_each(|command| self.log.report(self.run(command, ())));
        if self.log.take_woken() {
            self.unpolled.replace(self.registry.usable_at(point::POLL).iter().map(|poll| poll.id.clone()).collect());
        }
        for id in self.take_due(&self.unpolled, point::POLL) {
            if let Some(poll) = self.registry.get(point::POLL, &id).filter(|poll| poll.is_usable()) {
                self.transactions.notify(point::POLL, &poll, &());
            }
        }
        self.builds.poll();
        self.transactions.tell_listeners_of_log();
    }

    /// Takes the ids that can be called now out of a waiting list. An id stays in the list while its plugin is in the middle
    /// of another call, because that call may have borrowed the plugin's state.
    fn take_due(&self, waiting: &RefCell<Vec<String>>, point: &str) -> Vec<String> {
        let is_busy = |id: &String| self.registry.get(point, id).is_some_and(|it| self.calls.is_running(&it));
        waiting.borrow_mut().extract_if(.., |id| !is_busy(id)).collect()
    }

    /// Notes that the window has laid out a frame in this time.
    pub fn end_frame(&self, time: Duration) {
        self.plugins.end_frame();
        self.calls.profile.end_frame(time);
    }

    pub(crate) fn is_ending(&self) -> bool {
        self.is_ending.get()
    }

    /// Lets plugins finish, and saves what they keep.
    pub fn shut_down(&self) {
        restart::cancel();
        self.log.report(self.saver.wait());
        self.states.save();
        self.is_ending.set(true);
        self.transactions.notify_all(point::UNLOAD, &());
        self.journal.close();
    }
}
