//! Makes a Lua state with the whole API, and gives its functions what they share.

use crate::errors::{self, OrRaise};
use mlua::{Function, Lua, Table};
use mortise_sdk::{Editor, Scene, Type, extensions};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

/// What each Lua state carries for the Rust side.
pub struct Machine {
    pub editor: Editor,
    /// The metatables of vectors with two, three and four axes.
    pub vectors: [Table; 3],
    pub color: Table,
    /// The one object of each entity that a script holds, so that an entity can be a table's key.
    pub entities: Table,
    /// Turns a value into the text that the prompt shows.
    pub show: Function,
    /// Component types by the name that a script used, and the generation they were read in.
    schemas: RefCell<HashMap<String, (u64, Rc<Type>)>>,
}

impl Machine {
    pub fn start(editor: Editor) -> mlua::Result<Lua> {
        let lua = Lua::new();
        lua.register_userdata_type(crate::entity::describe)?;
        let prelude = lua.load(include_str!("prelude.lua")).set_name(format!("={}", errors::PRELUDE));
        let parts: Table = prelude.call(lua.create_function(errors::as_string)?)?;
        lua.set_app_data(Rc::new(Self {
            editor,
            vectors: [parts.get("vec2")?, parts.get("vec3")?, parts.get("vec4")?],
            color: parts.get("color")?,
            entities: parts.get("entities")?,
            show: parts.get("show")?,
            schemas: RefCell::default(),
        }));
        // The rest of Lua's debug library can break memory safety.
        let traceback = lua.create_function(|lua, message: Option<String>| lua.traceback(message.as_deref(), 1))?;
        lua.globals().set("debug", lua.create_table_from([("traceback", traceback)])?)?;
        lua.globals().set("none", mlua::Value::NULL)?;
        lua.globals().set("scene", crate::scene::table(&lua)?)?;
        lua.globals().set("editor", crate::editor::table(&lua, editor)?)?;
        Ok(lua)
    }

    pub fn of(lua: &Lua) -> Rc<Self> {
        lua.app_data_ref::<Rc<Self>>().expect("every state is made by `start`").clone()
    }

    /// The scene being edited now, which `editor.open` can change while a script runs.
    pub fn scene(lua: &Lua) -> Scene {
        Self::of(lua).editor.scene()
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
