//! The editor as a whole: documents, commands, history, plugins and the user's desktop.

use crate::extensions::{self, Listed, point};
use crate::records::{CommandInfo, ComponentInfo, History, KeptInfo, PluginInfo};
use crate::runtime::host::{check, host, receive};
use crate::{Assets, Data, Result, Scene, Settings, State, StateGuard, Value};
use std::marker::PhantomData;
use std::path::PathBuf;
use std::rc::Rc;

/// The editor that loaded this plugin. It can be used only on the editor's own thread.
#[derive(Clone, Copy)]
pub struct Editor(PhantomData<*const ()>);

impl Editor {
    pub(crate) fn new() -> Self {
        Self(PhantomData)
    }

    /// The scene that the user is editing.
    pub fn scene(&self) -> Scene {
        Scene::active()
    }

    /// The asset store.
    pub fn assets(&self) -> Assets {
        Assets(PhantomData)
    }

    /// Runs `edits` as one named undo step, or as part of the step that is open. If it fails, its
    /// edits are rolled back.
    pub fn transaction<T>(&self, label: &str, edits: impl FnOnce() -> Result<T>) -> Result<T> {
        check(host().history.begin()(label.into()))?;
        let outcome = edits();
        check(host().history.end()(outcome.is_ok()))?;
        outcome
    }

    /// Runs a command with a tuple of arguments, or `()` for none.
    pub fn run<R: Data>(&self, command: &str, arguments: impl Data) -> Result<R> {
        extensions::call(point::COMMAND, command, arguments)
    }

    /// Runs a command as if the user had chosen it, once the present callback has returned. This is
    /// for menus and buttons, whose command may need the state that the panel has borrowed.
    pub fn run_later(&self, command: &str) -> Result<()> {
        self.run("editor.run_later", (command.to_owned(),))
    }

    /// Calls a [`Service`](crate::declare::Service) with a tuple of arguments.
    pub fn call<R: Data>(&self, service: &str, arguments: impl Data) -> Result<R> {
        extensions::call(point::SERVICE, service, arguments)
    }

    /// Whether a running plugin provides this service.
    pub fn provides(&self, service: &str) -> bool {
        extensions::provides(point::SERVICE, service)
    }

    /// Every command.
    pub fn commands(&self) -> Rc<Vec<Listed<CommandInfo>>> {
        extensions::list(point::COMMAND)
    }

    /// Every component type.
    pub fn component_types(&self) -> Rc<Vec<Listed<ComponentInfo>>> {
        extensions::list(point::COMPONENT)
    }

    /// The component type of this stored name, or of this short name if that is unambiguous.
    pub fn schema(&self, component: &str) -> Result<ComponentInfo> {
        receive(|out| host().scene.schema()(component.into(), out))
    }

    /// Borrows some of this plugin's state. Fails while a caller has borrowed it.
    pub fn state<T: State>(&self) -> Result<StateGuard<T>> {
        crate::state::glue::fetch()
    }

    /// Some of this plugin's settings.
    pub fn settings<T: Settings>(&self) -> Result<T> {
        crate::settings::read()
    }

    /// Every plugin's groups of settings.
    pub fn settings_groups(&self) -> Rc<Vec<Listed<KeptInfo>>> {
        extensions::list(point::SETTINGS)
    }

    /// The values of any group of settings.
    pub fn settings_value(&self, id: &str) -> Result<Value> {
        receive(|out| host().registry.kept()(point::SETTINGS.into(), id.into(), out))
    }

    /// Changes the settings that the struct value names, and saves them for this user.
    pub fn set_settings(&self, id: &str, fields: Value) -> Result<()> {
        self.run("settings.set", (id.to_owned(), fields))
    }

    /// Binds a command to a shortcut such as `Ctrl+K`: to none if it is empty, and to the command's
    /// own if it is `None`. Any other command that had it loses it.
    pub fn bind_shortcut(&self, command: &str, shortcut: Option<&str>) -> Result<()> {
        self.run("shortcuts.bind", (command.to_owned(), shortcut.map(String::from)))
    }

    /// The undo history of the scene that the user is editing.
    pub fn history(&self) -> Result<History> {
        self.run("history.list", ())
    }

    /// That history with the labels of only some of its steps, and how many steps it has.
    pub fn history_page(&self, steps: std::ops::Range<usize>) -> Result<(History, usize)> {
        self.run("history.page", (steps.start, steps.end))
    }

    /// What each callback cost in the window's latest frames.
    pub fn profile(&self) -> Result<crate::records::Profile> {
        self.run("editor.profile", ())
    }

    /// Undoes or redoes until exactly this many steps are applied.
    pub fn jump_in_history(&self, applied: usize) -> Result<()> {
        self.run("history.jump", (applied,))
    }

    /// Every plugin that the editor knows of, running or not.
    pub fn plugins(&self) -> Result<Vec<PluginInfo>> {
        self.run("plugins.list", ())
    }

    /// The open project's folder.
    pub fn project(&self) -> Option<PathBuf> {
        self.run::<Option<String>>("project.folder", ()).ok().flatten().map(PathBuf::from)
    }

    /// The text on the system's clipboard.
    pub fn clipboard(&self) -> Result<String> {
        self.run("clipboard.get", ())
    }

    /// Puts text on the system's clipboard.
    pub fn set_clipboard(&self, text: &str) -> Result<()> {
        self.run("clipboard.set", (text.to_owned(),))
    }

    /// Opens a source file at a line in the user's code editor.
    pub fn open_source(&self, file: &str, line: u32) -> Result<()> {
        self.run("source.open", (file.to_owned(), line))
    }

    /// Opens the panel with this id, or brings it to the front.
    pub fn show_panel(&self, id: &str) -> Result<()> {
        self.run("window.show_panel", (id.to_owned(),))
    }
}
