//! The globals that scripts use. [`start`] makes a Lua state with those that its role allows.
//!
//! Most files hold one table: [`scene`], [`editor`], [`draw`], [`logging`] and [`time_and_input`]. [`entity`] and
//! [`asset`] hold the methods of those objects, and [`commands`] turns the editor's commands into functions.
//! [`numbers`] makes the commonest reads and writes of components quick.
//! `property.lua` describes fields, and `sandbox.lua` takes away what a game's scripts must not have.

pub mod asset;
pub mod commands;
mod draw;
mod editor;
pub mod entity;
pub mod logging;
mod numbers;
pub mod scene;
mod time_and_input;

use crate::runtime::context::{Context, GameScripts, Role, own_chunk};
use crate::runtime::limits;
use mlua::{Lua, LuaOptions, StdLib};
use mortise_sdk::Editor;

/// Makes a Lua state with the API that its role allows.
pub fn start(editor: Editor, role: Role, scripts: GameScripts) -> mlua::Result<Lua> {
    let harmless = StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8;
    let lua = if role.is_sandboxed() { Lua::new_with(harmless, LuaOptions::default())? } else { Lua::new() };
    let globals = lua.globals();
    let ranks = Context::attach(&lua, editor, role, scripts)?;
    entity::install(&lua)?;
    // The rest of Lua's debug library can break memory safety.
    let traceback = lua.create_function(|lua, message: Option<String>| lua.traceback(message.as_deref(), 1))?;
    globals.set("debug", lua.create_table_from([("traceback", traceback)])?)?;
    globals.set("none", mlua::Value::NULL)?;
    globals.set("scene", scene::table(&lua)?)?;
    time_and_input::install(&lua)?;
    draw::install(&lua)?;
    logging::install(&lua)?;
    if role != Role::File {
        limits::install(&lua)?;
    } else if editor.is_interactive() {
        limits::allow_stopping(&lua)?;
    }
    own_chunk(&lua, include_str!("property.lua")).exec()?;
    match ranks {
        Some(ranks) => {
            own_chunk(&lua, include_str!("sandbox.lua")).call((ranks, lua.create_function(has_own_pairs)?))?
        }
        None => globals.set("editor", editor::table(&lua, editor)?)?,
    }
    commands::publish(&lua).map(|()| lua)
}

/// Lua's own `getmetatable` cannot tell this, if the metatable is protected.
fn has_own_pairs(_: &Lua, table: mlua::Table) -> mlua::Result<bool> {
    table.metatable().map_or(Ok(false), |meta| meta.raw_get::<mlua::Value>("__pairs").map(|pairs| !pairs.is_nil()))
}
