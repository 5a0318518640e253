//! The `log` table and `print`.

use crate::runtime::context::{Context, IS_RUNNING_A_FILE, Role};
use crate::runtime::limits::{self, OUTPUT_COST};
use mlua::{Lua, MultiValue, Result};
use mortise_sdk::log::Level;
use std::io::Write;

const LONGEST_MESSAGE: usize = 16_384;

/// Values as the prompt shows them.
pub fn show(lua: &Lua, values: MultiValue) -> Result<String> {
    let context = Context::of(lua);
    let longest = if context.role.is_sandboxed() { LONGEST_MESSAGE } else { usize::MAX };
    let mut bytes = Vec::new();
    for (index, value) in values.into_iter().enumerate() {
        let text = context.show.call::<mlua::LuaString>(value)?;
        let piece = text.as_bytes();
        bytes.extend(b"\t".iter().take(index).chain(piece.iter()).take(longest - bytes.len()));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn write(lua: &Lua, level: Level, values: MultiValue) -> Result<()> {
    let (context, text) = (Context::of(lua), show(lua, values)?);
    context.limits.spend(OUTPUT_COST);
    match context.role {
        Role::Game(_) => (context.scripts.log)(lua, level, &text, limits::place(lua)),
        Role::File | Role::Prompt | Role::Plugin => context.editor.log_at(level, &text, "", 0),
        Role::ReadingProperties => {}
    }
    Ok(())
}

/// While a script file drives the game, the game's scripts print where that one does. So do those of a
/// game that has no editor around it.
fn print(lua: &Lua, values: MultiValue) -> Result<()> {
    let context = Context::of(lua);
    let is_standalone = context.frame.borrow().as_ref().is_some_and(|frame| frame.is_standalone);
    if !matches!(context.role, Role::Game(_)) || !(IS_RUNNING_A_FILE.get() || is_standalone) {
        return write(lua, Level::Info, values);
    }
    context.limits.spend(OUTPUT_COST);
    // As with Lua's own, a reader that has gone is no error.
    let _ = writeln!(std::io::stdout(), "{}", show(lua, values)?);
    Ok(())
}

pub fn install(lua: &Lua) -> Result<()> {
    let (globals, log) = (lua.globals(), lua.create_table()?);
    for (name, level) in [("info", Level::Info), ("warn", Level::Warn), ("error", Level::Error)] {
        log.set(name, lua.create_function(move |lua, values| write(lua, level, values))?)?;
    }
    if Context::of(lua).role != Role::File {
        globals.set("print", lua.create_function(print)?)?;
    }
    globals.set("log", log)
}
