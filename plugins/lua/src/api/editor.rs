//! The `editor` table, which only the scripts that a user runs by hand have.

use crate::api::commands;
use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::values::entity::{LuaEntity, list};
use mlua::{Either, Error, Function, Lua, MultiValue, Result, Table};
use mortise_sdk::extensions::{host_functions, requests};
use mortise_sdk::{Editor, failure};
use std::time::UNIX_EPOCH;

/// The functions that are simply commands. Their arguments are converted by the parameters that each command lists.
const COMMANDS: [(&str, &str); 16] = [
    ("import", "assets.import"),
    ("export", requests::EXPORT.name()),
    ("open", host_functions::OPEN_INSTEAD.name()),
    ("save", host_functions::SAVE.name()),
    ("undo", host_functions::UNDO.name()),
    ("redo", host_functions::REDO.name()),
    ("load_plugin", host_functions::LOAD_PLUGIN.name()),
    ("create_prefab", "prefab.create"),
    ("play", "play.start"),
    ("pause", "play.pause"),
    ("step", "play.step"),
    ("stop", "play.stop"),
    ("click", host_functions::CLICK.name()),
    ("type", host_functions::TYPE.name()),
    ("press", host_functions::PRESS.name()),
    ("sees", host_functions::SEES.name()),
];

fn transaction(lua: &Lua, (label, body): (String, Function)) -> Result<MultiValue> {
    // The body's own error is raised again as it is, since it has the traceback.
    let mut raised = None;
    let outcome = Context::of(lua).editor.transaction(&label, || {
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
    Context::scene(lua).select(&ids).or_raise()
}

pub fn table(lua: &Lua, editor: Editor) -> Result<Table> {
    let table = lua.create_table_from([
        ("run", lua.create_function(|lua, (id, arguments): (String, _)| commands::run(lua, &id, arguments))?),
        ("transaction", lua.create_function(transaction)?),
        ("asset", lua.create_function(crate::api::asset::find)?),
        ("select", lua.create_function(select)?),
        ("selection", lua.create_function(move |_, ()| Ok(list(editor.scene().selected())))?),
        ("now", lua.create_function(|_, ()| Ok(UNIX_EPOCH.elapsed().map_err(Error::external)?.as_secs_f64()))?),
    ])?;
    for (name, id) in COMMANDS {
        table.set(name, commands::function(lua, id)?)?;
    }
    Ok(table)
}
