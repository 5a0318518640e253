//! Runs commands for Lua, and gives every script those that are declared `for_scripts`.

use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::runtime::limits::SPAWN_COST;
use crate::values::from_lua;
use crate::values::to_lua;
use mlua::{Function, Lua, MultiValue, Result, Table, Value as LuaValue};
use mortise_sdk::{Type, Value, extensions};

/// Names, in Lua's registry, the tables that `publish` has made, and the generation it saw.
const PUBLISHED: &str = "published";

pub fn run(lua: &Lua, id: &str, arguments: MultiValue) -> Result<LuaValue> {
    let context = Context::of(lua);
    let commands = context.editor.commands();
    let parameters = commands.iter().find(|command| command.id == id).map(|command| &command.info.parameters);
    let converted = arguments.iter().enumerate().map(|(index, argument)| {
        let ty = parameters.and_then(|all| all.get(index)).map_or(&Type::Any, |parameter| &parameter.ty);
        from_lua::stored(&context, ty, argument)
            .map_err(|error| error.within(format_args!("{id}: argument {}", index + 1)))
    });
    let arguments = Value::Tuple(converted.collect::<mortise_sdk::Result<_>>().or_raise()?);
    context.limits.spend(SPAWN_COST);
    let result = context.editor.run(id, arguments).or_raise()?;
    // The command may have loaded a plugin.
    publish(lua)?;
    to_lua::convert(lua, &Type::Any, &result)
}

pub fn function(lua: &Lua, id: &str) -> Result<Function> {
    let id = id.to_owned();
    lua.create_function(move |lua, arguments| run(lua, &id, arguments))
}

/// Makes the command `director.shake` the function `shake` of the global `director`. A global that
/// is something else already stays as it is.
pub fn publish(lua: &Lua) -> Result<()> {
    let published = lua.named_registry_value::<Option<Table>>(PUBLISHED)?.map_or_else(|| lua.create_table(), Ok)?;
    if published.raw_get::<Option<u64>>(0)? == Some(extensions::generation()) {
        return Ok(());
    }
    for command in Context::of(lua).editor.commands().iter().filter(|command| command.info.for_scripts) {
        let Some((group, name)) = command.id.split_once('.') else { continue };
        let group = group.replace('-', "_");
        if lua.globals().raw_get::<LuaValue>(&*group)?.is_nil() {
            let table = lua.create_table()?;
            lua.globals().raw_set(&*group, &table)?;
            published.raw_set(&*group, table)?;
        }
        if let Some(table) = published.raw_get::<Option<Table>>(group)? {
            table.raw_set(name, function(lua, &command.id)?)?;
        }
    }
    published.raw_set(0, extensions::generation())?;
    lua.set_named_registry_value(PUBLISHED, published)
}
