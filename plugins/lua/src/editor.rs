//! The `editor` table, which only the scripts that a user runs by hand have.

use crate::entity::{LuaEntity, list};
use crate::errors::OrRaise;
use crate::machine::Machine;
use crate::{from_lua, to_lua};
use mlua::{Either, Error, Function, Lua, MultiValue, Result, Table, Value as LuaValue};
use mortise_sdk::{Editor, Type, Value, failure};
use std::time::UNIX_EPOCH;

/// The functions that are simply commands.
const COMMANDS: [(&str, &str); 11] = [
    ("import", "assets.import"),
    ("export", "assets.export"),
    ("open", "document.open"),
    ("save", "document.save"),
    ("undo", "edit.undo"),
    ("redo", "edit.redo"),
    ("load_plugin", "plugins.load"),
    ("click", "window.click"),
    ("type", "window.type"),
    ("press", "window.press"),
    ("sees", "window.sees"),
];

fn run(lua: &Lua, (id, arguments): (String, MultiValue)) -> Result<LuaValue> {
    let editor = Machine::of(lua).editor;
    let commands = editor.commands();
    let parameters = commands.iter().find(|command| command.id == id).map(|command| &command.info.parameters);
    let converted = arguments.iter().enumerate().map(|(index, argument)| {
        let ty = parameters.and_then(|all| all.get(index)).map_or(&Type::Any, |parameter| &parameter.ty);
        from_lua::convert(ty, argument).map_err(|error| error.within(format_args!("{id}: argument {}", index + 1)))
    });
    let arguments = Value::Tuple(converted.collect::<mortise_sdk::Result<_>>().or_raise()?);
    to_lua::convert(lua, &Type::Any, &editor.run(&id, arguments).or_raise()?)
}

fn transaction(lua: &Lua, (label, body): (String, Function)) -> Result<MultiValue> {
    // The body's own error is raised again as it is, since it has the traceback.
    let mut raised = None;
    let outcome = Machine::of(lua).editor.transaction(&label, || {
        body.call(()).map_err(|error| {
            raised = Some(error);
            failure!("the script failed")
        })
    });
    raised.map_or(outcome.or_raise(), Err)
}

fn select(lua: &Lua, entities: Option<Either<LuaEntity, Vec<LuaEntity>>>) -> Result<()> {
    let ids = match entities {
        Some(Either::Left(entity)) => vec![entity.0],
        Some(Either::Right(entities)) => entities.into_iter().map(|entity| entity.0).collect(),
        None => Vec::new(),
    };
    Machine::scene(lua).select(&ids).or_raise()
}

pub fn table(lua: &Lua, editor: Editor) -> Result<Table> {
    let table = lua.create_table_from([
        ("run", lua.create_function(run)?),
        ("transaction", lua.create_function(transaction)?),
        ("select", lua.create_function(select)?),
        ("selection", lua.create_function(move |_, ()| Ok(list(editor.scene().selected())))?),
        ("now", lua.create_function(|_, ()| Ok(UNIX_EPOCH.elapsed().map_err(Error::external)?.as_secs_f64()))?),
    ])?;
    for (name, id) in COMMANDS {
        table.set(name, lua.create_function(move |lua, arguments| run(lua, (id.into(), arguments)))?)?;
    }
    Ok(table)
}
