//! What each Lua state carries for the Rust side: its role, its limits and the tables that functions share.

use crate::runtime::errors::{self, OrRaise};
use crate::runtime::limits::{self, Limits};
use mlua::{Function, Lua, Table};
use mortise_sdk::log::Level;
use mortise_sdk::play::services::Frame;
use mortise_sdk::{Editor, EntityRef, Scene, Type, Value, extensions};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

/// Whose code a state runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A file that the user runs by hand. It may do anything, for as long as it likes.
    File,
    /// The Console's prompt. It may do anything, for a while.
    Prompt,
    /// A plugin. It may do anything, and can be stopped.
    Plugin,
    /// The scripts of this playing scene, in a sandbox.
    Game(Scene),
    /// A script that is run only to read its properties, in a sandbox.
    ReadingProperties,
}

impl Role {
    pub fn is_sandboxed(self) -> bool {
        matches!(self, Self::Game(_) | Self::ReadingProperties)
    }
}

/// A file's name and a line in it.
pub type Place = (String, usize);

/// What the API needs to know about the scripts of a game. The module that runs those scripts supplies these functions.
#[derive(Clone, Copy)]
pub struct GameScripts {
    /// Logs a message for the script that is running.
    pub log: fn(&Lua, Level, &str, Option<Place>),
    /// Gives the `self` of each of an entity's scripts.
    pub selves_of: fn(&Lua, EntityRef) -> Vec<Table>,
    /// Moves the properties among the fields that are written to a `Script` into its `properties` field. It is given the
    /// component's present value, unless that is being added.
    pub gather_properties: fn(&Context, Option<Value>, &mut Value) -> mortise_sdk::Result<()>,
}

thread_local! {
    /// Whether a script file that the user started is running.
    pub static IS_RUNNING_A_FILE: Cell<bool> = const { Cell::new(false) };
}

/// What each Lua state carries for the Rust side.
pub struct Context {
    pub editor: Editor,
    pub role: Role,
    pub scripts: GameScripts,
    pub limits: Limits,
    /// The metatables of vectors with two, three and four axes.
    pub vectors: [Table; 3],
    pub color: Table,
    /// The one object of each entity that a script holds, so that an entity can be a table's key.
    pub entities: Table,
    /// In a sandbox, each object's place in the order of `pairs`, and how many there have been.
    pub ranks: Option<(Table, Cell<i64>)>,
    /// Turns a value into the text that the prompt shows.
    pub show: Function,
    /// The clock and input of the update that is running.
    pub frame: RefCell<Option<Rc<Frame>>>,
    /// The scene that the running call is about, if that is not simply the one being edited.
    pub fixed_scene: Cell<Option<Scene>>,
    /// While a game's scripts update, no plugin is reloaded, so [`Self::generation`] need not ask the editor.
    pub fixed_generation: Cell<Option<u64>>,
    /// Component types by the name that a script used, and the generation they were read in.
    schemas: RefCell<HashMap<String, (u64, Rc<Type>)>>,
}

/// Loads one of the API's own Lua files.
pub fn own_chunk<'a>(lua: &Lua, source: &'a str) -> mlua::chunk::Chunk<'a> {
    lua.load(source).set_name(format!("={}", errors::PRELUDE))
}

impl Context {
    /// Gives a new Lua state its context. For a sandbox it also gives the table of [`Context::ranks`].
    pub fn attach(lua: &Lua, editor: Editor, role: Role, scripts: GameScripts) -> mlua::Result<Option<Table>> {
        let caught = lua.create_function(limits::caught)?;
        let parts: Table = own_chunk(lua, include_str!("prelude.lua")).call(caught)?;
        let ranks = role.is_sandboxed().then(|| parts.get::<Table>("ranks")).transpose()?;
        lua.set_app_data(Rc::new(Self {
            editor,
            role,
            scripts,
            limits: Limits::default(),
            vectors: [parts.get("vec2")?, parts.get("vec3")?, parts.get("vec4")?],
            color: parts.get("color")?,
            entities: parts.get("entities")?,
            ranks: ranks.clone().map(|ranks| (ranks, Cell::new(0))),
            show: parts.get("show")?,
            frame: RefCell::default(),
            fixed_scene: Cell::new(if let Role::Game(scene) = role { Some(scene) } else { None }),
            fixed_generation: Cell::default(),
            schemas: RefCell::default(),
        }));
        Ok(ranks)
    }

    pub fn of(lua: &Lua) -> Rc<Self> {
        lua.app_data_ref::<Rc<Self>>().expect("every state is given one by `attach`").clone()
    }

    /// A game's own scene, or else the one being edited now, which can change while a script runs.
    /// Every use of the scene comes through here, and counts against the script's limit.
    pub fn scene(lua: &Lua) -> Scene {
        let context = Self::of(lua);
        context.limits.spend(limits::CALL_COST);
        context.current_scene()
    }

    #[inline]
    pub fn current_scene(&self) -> Scene {
        self.fixed_scene.get().unwrap_or_else(|| self.editor.scene())
    }

    /// A number that changes whenever a plugin is loaded or unloaded, since that can change the component types.
    pub fn generation(&self) -> u64 {
        self.fixed_generation.get().unwrap_or_else(extensions::generation)
    }

    pub fn schema(&self, component: &str) -> mlua::Result<Rc<Type>> {
        let now = self.generation();
        if let Some((_, ty)) = self.schemas.borrow().get(component).filter(|(then, _)| *then == now) {
            return Ok(ty.clone());
        }
        let ty = Rc::new(Type::Struct(self.editor.schema(component).or_raise()?.ty));
        self.schemas.borrow_mut().insert(component.into(), (now, ty.clone()));
        Ok(ty)
    }
}
