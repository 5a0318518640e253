//! Registers a plugin's Lua functions as extensions, and runs them when the editor calls.

use super::memory::Memory;
use super::sources::Sources;
use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::runtime::limits::{self, Allowance, Halt};
use mlua::{Error, Lua, Result};
use mortise_sdk::kinds::{Call, Kind, ScriptPlugin};
use mortise_sdk::{Editor, Scene};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

/// Where no user can stop a call, it ends after this many seconds in which it has reported no progress.
const SECONDS_UNATTENDED: u64 = 10;

/// How often the editor calls a function.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// It is the top level of `plugin.lua`.
    Loading,
    /// It runs when it is asked for. If it has to be stopped, only that call fails.
    OnDemand,
    /// It runs again and again. If it has to be stopped, the plugin is set aside, or the next call would hang too.
    Repeating,
    /// It repeats in every frame, and may draw.
    Drawing,
}

/// What a plugin's Lua state carries.
pub struct Plugin {
    pub id: String,
    pub sources: Sources,
    pub memory: Memory,
    /// The short names of the components that it has declared.
    pub components: RefCell<Vec<String>>,
    /// The short names that it has used for components which no plugin had then, each with the place of that use.
    awaited: RefCell<Vec<(String, String)>>,
    pub is_drawing: Cell<bool>,
    /// Until the top level has ended.
    loading: RefCell<Option<ScriptPlugin>>,
    /// How many extensions have been named after each word.
    counts: RefCell<HashMap<String, u32>>,
    is_running: Cell<bool>,
}

impl Plugin {
    pub fn attach(lua: &Lua, loading: ScriptPlugin) {
        let (id, sources) = (loading.id.clone(), Sources::new(&loading.id, &loading.folder));
        let (memory, components, awaited, is_drawing, counts, is_running) = Default::default();
        let loading = RefCell::new(Some(loading));
        let plugin = Self { id, sources, memory, components, awaited, is_drawing, loading, counts, is_running };
        lua.set_app_data(Rc::new(plugin));
    }

    pub fn of(lua: &Lua) -> Rc<Self> {
        lua.app_data_ref::<Rc<Self>>().expect("every plugin's state is given one by `attach`").clone()
    }

    /// Gives the version that the plugin has declared.
    pub fn finish_loading(&self) -> String {
        self.loading.take().map(|loading| loading.version).unwrap_or_default()
    }

    pub fn while_loading<T>(&self, work: impl FnOnce(&mut ScriptPlugin) -> mortise_sdk::Result<T>) -> Result<T> {
        let too_late = || Error::external("declare this while the plugin loads, and not inside one of its functions");
        work(self.loading.borrow_mut().as_mut().ok_or_else(too_late)?).or_raise()
    }

    /// A name with the plugin's id in front, unless it has an id already.
    pub fn qualified(&self, name: &str) -> String {
        if name.contains('.') { name.into() } else { format!("{}.{name}", self.id) }
    }

    /// The stored name of a component type. A short name is this plugin's own, unless only another plugin has that.
    pub fn component_named(&self, lua: &Lua, name: &str) -> String {
        let is_own = self.components.borrow().iter().any(|own| own == name);
        let other = Editor::current().schema(name).ok().filter(|_| !is_own);
        let other = other.filter(|other| other.name != self.qualified(name));
        if other.is_none() && !name.contains('.') {
            self.awaited.borrow_mut().push((name.into(), place_of_caller(lua)));
        }
        other.map_or_else(|| self.qualified(name), |other| other.name)
    }

    /// Fails if the top level has used the name of a component that it has not declared.
    pub fn check_component_names(&self) -> Result<()> {
        let (awaited, declared) = (self.awaited.take(), self.components.borrow());
        let Some((name, place)) = awaited.iter().find(|(name, _)| !declared.contains(name)) else { return Ok(()) };
        Err(Error::runtime(format!(
            "{place}: this plugin declares no component {name:?}; for another plugin's, write \"plugin.{name}\""
        )))
    }

    /// An id for an extension that has no name of its own: `loot.overlay`, and then `loot.overlay_2`.
    pub fn next_id(&self, word: &str) -> String {
        let count = *self.counts.borrow_mut().entry(word.into()).and_modify(|count| *count += 1).or_insert(1);
        if count == 1 { format!("{}.{word}", self.id) } else { format!("{}.{word}_{count}", self.id) }
    }
}

/// Adds an extension that only describes something.
pub fn describe(lua: &Lua, id: &str, kind: impl Kind + 'static) -> Result<()> {
    Plugin::of(lua).while_loading(|loading| loading.add(id, kind, |_| Ok(())))
}

/// Adds an extension that `body` answers.
pub fn declare(
    lua: &Lua,
    id: &str,
    kind: impl Kind + 'static,
    pace: Pace,
    body: impl Fn(&Lua, &mut Call) -> Result<()> + 'static,
) -> Result<()> {
    let (state, place) = (lua.clone(), place_of_caller(lua));
    // What a function leaves behind can be refused after it has returned. Its declaration is then the nearest place.
    let placed = move |error| match error {
        Error::ExternalError(cause) => Error::runtime(format!("{place}: {cause}")),
        other => other,
    };
    let answer = move |call: &mut Call| run(&state, pace, || body(&state, call).map_err(&placed));
    Plugin::of(lua).while_loading(|loading| loading.add(id, kind, answer))
}

/// The file and line of the Lua code that has called the present function.
fn place_of_caller(lua: &Lua) -> String {
    let place = |frame: &mlua::debug::Debug<'_>| {
        format!("{}:{}", frame.source().short_src.unwrap_or_default(), frame.current_line().unwrap_or_default())
    };
    lua.inspect_stack(1, place).unwrap_or_default()
}

/// Runs some of a plugin's code. An error names its file by the whole path.
pub fn run(lua: &Lua, pace: Pace, code: impl FnOnce() -> Result<()>) -> mortise_sdk::Result<()> {
    let (plugin, editor) = (Plugin::of(lua), Context::of(lua).editor);
    let uses_memory = !plugin.is_running.replace(true) && pace != Pace::Loading;
    let was_drawing = plugin.is_drawing.replace(plugin.is_drawing.get() || pace == Pace::Drawing);
    let seconds = if editor.is_interactive() { u64::MAX } else { SECONDS_UNATTENDED };
    let (outcome, halt) = limits::within(lua, Allowance { instructions: u64::MAX, seconds }, || {
        if !uses_memory {
            return code();
        }
        crate::api::commands::publish(lua)?;
        plugin.memory.fetch(lua).and_then(|()| code()).and_then(|()| plugin.memory.store(lua))
    });
    plugin.is_drawing.set(was_drawing);
    plugin.is_running.set(!uses_memory && pace != Pace::Loading);
    let outcome = outcome.map_err(|error| plugin.sources.explain(&error));
    if let (Some(Halt::Time(_)), Pace::Repeating | Pace::Drawing, Err(error)) = (halt, pace, &outcome) {
        editor.set_aside(&format!("was stopped at {error}"))?;
    }
    outcome
}

/// Makes the `scene` table mean this scene while `code` runs.
pub fn in_scene<T>(lua: &Lua, scene: Scene, code: impl FnOnce() -> T) -> T {
    let context = Context::of(lua);
    let (outer, outcome) = (context.fixed_scene.replace(Some(scene)), code());
    context.fixed_scene.set(outer);
    outcome
}
