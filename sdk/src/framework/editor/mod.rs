//! [`Editor`], through which a plugin reaches scenes, commands, the undo history, other plugins and the user's desktop.

mod files;
mod logging;
pub mod settings;
pub mod state;
mod store;
mod tasks;
mod watching;

pub use files::{FileChanges, FileStamp, TEMPORARY_PREFIX, slashed};
pub use logging::LogReader;
pub use settings::Settings;
pub use state::{State, StateGuard};
pub use store::{SharedValue, Store};
pub use tasks::Task;
pub use watching::Watch;

use crate::framework::extensions::{self, Callable, Extensible, Listed, host_functions, point};
use crate::framework::runtime::call::{Call, Param};
use crate::framework::runtime::host::{check, host, receive};
use crate::framework::scene::Scene;
use mortise_value::records::{CommandInfo, ComponentInfo, History, KeptInfo, PluginInfo, Profile};
use mortise_value::{Data, Result, Value};
use std::marker::PhantomData;
use std::path::PathBuf;
use std::rc::Rc;

/// The editor that loaded this plugin. It can be used only on the editor's own thread.
#[derive(Clone, Copy)]
pub struct Editor(PhantomData<*const ()>);

impl Editor {
    /// Returns the editor, for code that has not been passed one. Its methods fail on any other thread, and outside a
    /// call from the editor.
    pub fn current() -> Self {
        Self(PhantomData)
    }

    /// Returns the scene that the user is editing.
    pub fn scene(&self) -> Scene {
        Scene::active()
    }

    /// Runs `edits` as one undo step with this label. If a step is already open, the edits become part of it. If
    /// `edits` fails, its changes are rolled back.
    pub fn transaction<T>(&self, label: &str, edits: impl FnOnce() -> Result<T>) -> Result<T> {
        check(host().history.begin()(label.into()))?;
        let outcome = edits();
        check(host().history.end()(outcome.is_ok()))?;
        outcome
    }

    /// Runs a command and returns its result. Pass the arguments as a tuple, or `()` for none. Fails if there is no
    /// such command, or if the command fails.
    pub fn run<R: Data>(&self, command: &str, arguments: impl Data) -> Result<R> {
        extensions::call(point::COMMAND, command, arguments)
    }

    /// Runs a command after the current callback has returned, as if the user had chosen it. Use this for menus and
    /// buttons, because the command may need state that the panel is borrowing.
    pub fn run_later(&self, command: &str) -> Result<()> {
        host_functions::RUN_LATER.call((command.to_owned(),))
    }

    /// Calls a service by its name. For one that has a declaration, [`Callable::call`] also checks the types.
    ///
    /// This calls the [`Service`](crate::declare::Service) with a tuple of arguments, and returns its result. Fails if no
    /// plugin provides the service, or if the service fails.
    pub fn call<R: Data>(&self, service: &str, arguments: impl Data) -> Result<R> {
        extensions::call(point::SERVICE, service, arguments)
    }

    /// Returns whether a running plugin provides this service.
    pub fn provides(&self, service: &str) -> bool {
        extensions::provides(point::SERVICE, service)
    }

    /// Lists every command.
    pub fn commands(&self) -> Rc<Vec<Listed<CommandInfo>>> {
        point::COMMAND.list()
    }

    /// Lists every component type.
    pub fn component_types(&self) -> Rc<Vec<Listed<ComponentInfo>>> {
        point::COMPONENT.list()
    }

    /// Returns the description of a component type. Pass its stored name, or its short name if only one type has that.
    /// Fails if no loaded plugin has the type.
    pub fn schema(&self, component: &str) -> Result<ComponentInfo> {
        receive(|out| host().scene.schema()(component.into(), out))
    }

    /// Borrows one of this plugin's state structs. Fails if it is already borrowed, as by a function further up the
    /// call stack.
    pub fn state<T: State>(&self) -> Result<StateGuard<T>> {
        state::glue::fetch()
    }

    /// Returns the value with which the state of this id begins. A [`Loader`](crate::kinds::Loader) needs this.
    pub fn initial_state(&self, id: &str) -> Result<Value> {
        receive(|out| host().registry.kept()(point::STATE.name().into(), id.into(), out))
    }

    /// Returns a copy of one of this plugin's settings structs.
    pub fn settings<T: Settings>(&self) -> Result<T> {
        settings::read()
    }

    /// Lists the groups of settings of every plugin.
    pub fn settings_groups(&self) -> Rc<Vec<Listed<KeptInfo>>> {
        point::SETTINGS.list()
    }

    /// Returns the values of any plugin's group of settings, by its id.
    pub fn settings_value(&self, id: &str) -> Result<Value> {
        receive(|out| host().registry.kept()(point::SETTINGS.name().into(), id.into(), out))
    }

    /// Changes the settings that the struct value names, and saves them. They are saved for this user, or in the
    /// project if the group is `#[settings(project)]`.
    pub fn set_settings(&self, id: &str, fields: Value) -> Result<()> {
        host_functions::SET_SETTINGS.call((id.to_owned(), fields))
    }

    /// Binds a command to a shortcut such as `Ctrl+K`. Any other command that had that shortcut loses it. An empty
    /// string leaves the command with no shortcut, and `None` restores its default.
    pub fn bind_shortcut(&self, command: &str, shortcut: Option<&str>) -> Result<()> {
        host_functions::BIND_SHORTCUT.call((command.to_owned(), shortcut.map(String::from)))
    }

    /// Returns the undo history of the scene that the user is editing.
    pub fn history(&self) -> Result<History> {
        host_functions::HISTORY.call(())
    }

    /// Like [`Editor::history`], but returns only the labels of the steps in this range. It also returns the total
    /// number of steps.
    pub fn history_page(&self, steps: std::ops::Range<usize>) -> Result<(History, usize)> {
        host_functions::HISTORY_PAGE.call((steps.start, steps.end))
    }

    /// Returns how long each callback took in the window's latest frames.
    pub fn profile(&self) -> Result<Profile> {
        host_functions::PROFILE.call(())
    }

    /// Undoes or redoes until exactly this many steps are applied.
    pub fn jump_in_history(&self, applied: usize) -> Result<()> {
        host_functions::JUMP_IN_HISTORY.call((applied,)).map(drop)
    }

    /// Lists every plugin that the editor knows of, whether or not it is running.
    pub fn plugins(&self) -> Result<Vec<PluginInfo>> {
        host_functions::PLUGINS.call(())
    }

    /// Says that a long call is getting on with its work, and perhaps how much is `done`, from 0 to 1. The user then sees its
    /// progress, and can cancel it. It does nothing on other threads, whose work never holds up the window.
    pub fn report_progress(&self, done: impl Into<Option<f32>>) {
        // It fails only on another thread.
        let _ = host_functions::REPORT_PROGRESS.call((done.into(),));
    }

    /// Returns whether the user has chosen to cancel or stop the current call. Its edits fail from then on, and it should
    /// return at once.
    pub fn is_asked_to_stop(&self) -> bool {
        host_functions::IS_ASKED_TO_STOP.call_or_log(()) == Some(true)
    }

    /// Sets this plugin aside until it is reloaded, as a panic would, and rolls back the running call. The user sees the
    /// reason after the plugin's name.
    pub fn set_aside(&self, reason: &str) -> Result<()> {
        host_functions::SET_ASIDE.call((reason.to_owned(),))
    }

    /// Returns the open project's folder, or `None` if no project is open.
    pub fn project(&self) -> Option<PathBuf> {
        host_functions::PROJECT_FOLDER.call_or_log(())?.map(PathBuf::from)
    }

    /// Returns the text on the system's clipboard.
    pub fn clipboard(&self) -> Result<String> {
        host_functions::CLIPBOARD.call(())
    }

    /// Puts text on the system's clipboard.
    pub fn set_clipboard(&self, text: &str) -> Result<()> {
        host_functions::SET_CLIPBOARD.call((text.to_owned(),))
    }

    /// Opens a source file at a line in the user's code editor.
    pub fn open_source(&self, file: &str, line: u32) -> Result<()> {
        host_functions::OPEN_SOURCE.call((file.to_owned(), line))
    }

    /// Opens the panel with this id, or brings it to the front.
    pub fn show_panel(&self, id: &str) -> Result<()> {
        host_functions::SHOW_PANEL.call((id.to_owned(),))
    }
}

impl<K> Param<K> for Editor {
    type Guard = Box<Self>;
    fn fetch(_: &mut Call) -> Result<Box<Self>> {
        Ok(Box::new(Self::current()))
    }
}
