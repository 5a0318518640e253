//! Declares a plugin's commands.

use super::calls::{self, Pace, Plugin};
use super::options::Options;
use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::values::{from_lua, to_lua};
use mlua::{Function, Lua, MultiValue, Result, Table, Value as LuaValue};
use mortise_sdk::extensions::point;
use mortise_sdk::kinds::Description;
use mortise_sdk::records::CommandInfo;
use mortise_sdk::{Type, short_name, title_case};

/// Where a command goes in its menu, unless it says otherwise.
pub const USUAL_ORDER: i32 = 500;

pub fn add(lua: &Lua, plugin: &Table) -> Result<()> {
    plugin.set("command", lua.create_function(command)?)
}

fn command(lua: &Lua, (id, second, third): (String, LuaValue, Option<Function>)) -> Result<()> {
    let (id, (options, function)) = (Plugin::of(lua).qualified(&id), Options::and_function(lua, second, third)?);
    let title = options.get("title")?.unwrap_or_else(|| title_case(short_name(&id)));
    let info = CommandInfo {
        title: if options.or_default("hidden")? { String::new() } else { title },
        doc: options.or_default("doc")?,
        icon: options.or_default("icon")?,
        menu: options.or_default("menu")?,
        order: options.get("order")?.unwrap_or(USUAL_ORDER),
        shortcut: options.or_default("shortcut")?,
        panel: options.or_default("panel")?,
        own_steps: options.or_default("own_steps")?,
        for_scripts: options.or_default("for_scripts")?,
        parameters: Vec::new(),
    };
    options.finish()?;
    calls::declare(lua, &id, Description::new(point::COMMAND, &id, &info), Pace::OnDemand, move |lua, call| {
        let arguments = call.take_arguments().into_iter().map(|argument| to_lua::convert(lua, &Type::Any, &argument));
        let result: LuaValue = function.call(arguments.collect::<Result<MultiValue>>()?)?;
        let result =
            from_lua::stored(&Context::of(lua), &Type::Any, &result).map_err(|error| error.within("its result"));
        call.reply(point::COMMAND, &result.or_raise()?);
        Ok(())
    })
}
