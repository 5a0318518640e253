//! Makes a Lua state with the API that its role allows, and gives its functions what they share.

use crate::errors::{self, OrRaise};
use crate::limits::{self, Limits};
use mlua::{Function, Lua, LuaOptions, StdLib, Table};
use mortise_sdk::play::services::Frame;
use mortise_sdk::{Editor, Scene, Type, extensions};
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
    /// The scripts of this playing scene, in a sandbox.
    Game(Scene),
    /// A script that is run only to read its properties, in a sandbox.
    Reading,
}

impl Role {
    pub fn is_sandboxed(self) -> bool {
        matches!(self, Self::Game(_) | Self::Reading)
    }
}

/// What each Lua state carries for the Rust side.
pub struct Machine {
    pub editor: Editor,
    pub role: Role,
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
    /// Component types by the name that a script used, and the generation they were read in.
    schemas: RefCell<HashMap<String, (u64, Rc<Type>)>>,
}

/// Loads one of the API's own Lua files.
pub fn own_chunk<'a>(lua: &Lua, source: &'a str) -> mlua::chunk::Chunk<'a> {
    lua.load(source).set_name(format!("={}", errors::PRELUDE))
}

impl Machine {
    pub fn start(editor: Editor, role: Role) -> mlua::Result<Lua> {
        let harmless = StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8;
        let lua = if role.is_sandboxed() { Lua::new_with(harmless, LuaOptions::default())? } else { Lua::new() };
        let globals = lua.globals();
        lua.register_userdata_type(crate::entity::describe)?;
        let caught = lua.create_function(limits::caught)?;
        let parts: Table = own_chunk(&lua, include_str!("prelude.lua")).call(caught)?;
        let ranks = role.is_sandboxed().then(|| parts.get::<Table>("ranks")).transpose()?;
        lua.set_app_data(Rc::new(Self {
            editor,
            role,
            limits: Limits::default(),
            vectors: [parts.get("vec2")?, parts.get("vec3")?, parts.get("vec4")?],
            color: parts.get("color")?,
            entities: parts.get("entities")?,
            ranks: ranks.clone().map(|ranks| (ranks, Cell::new(0))),
            show: parts.get("show")?,
            frame: RefCell::default(),
            schemas: RefCell::default(),
        }));
        // The rest of Lua's debug library can break memory safety.
        let traceback = lua.create_function(|lua, message: Option<String>| lua.traceback(message.as_deref(), 1))?;
        globals.set("debug", lua.create_table_from([("traceback", traceback)])?)?;
        globals.set("none", mlua::Value::NULL)?;
        globals.set("scene", crate::scene::table(&lua)?)?;
        crate::player::install(&lua)?;
        if role != Role::File {
            limits::install(&lua)?;
        }
        match ranks {
            Some(ranks) => own_chunk(&lua, include_str!("game/sandbox.lua")).call(ranks)?,
            None => globals.set("editor", crate::editor::table(&lua, editor)?)?,
        }
        crate::commands::publish(&lua).map(|()| lua)
    }

    pub fn of(lua: &Lua) -> Rc<Self> {
        lua.app_data_ref::<Rc<Self>>().expect("every state is made by `start`").clone()
    }

    /// A game's own scene, or else the one being edited now, which can change while a script runs.
    /// Every use of the scene comes through here, and counts against the script's limit.
    pub fn scene(lua: &Lua) -> Scene {
        let machine = Self::of(lua);
        machine.limits.spend(limits::CALL_COST);
        if let Role::Game(scene) = machine.role { scene } else { machine.editor.scene() }
    }

    pub fn schema(&self, component: &str) -> mlua::Result<Rc<Type>> {
        let now = extensions::generation();
        if let Some((_, ty)) = self.schemas.borrow().get(component).filter(|(then, _)| *then == now) {
            return Ok(ty.clone());
        }
        let ty = Rc::new(Type::Struct(self.editor.schema(component).or_raise()?.ty));
        self.schemas.borrow_mut().insert(component.into(), (now, ty.clone()));
        Ok(ty)
    }
}
