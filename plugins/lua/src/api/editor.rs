//! The `editor` table, which plugins and the scripts that a user runs by hand have.

use crate::api::{asset, commands};
use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::values::entity::{LuaEntity, list};
use crate::values::to_lua::data;
use mlua::{Either, Error, Function, Lua, LuaString, MultiValue, Result, Table, Value as LuaValue};
use mortise_sdk::extensions::{Callable, host_functions, requests};
use mortise_sdk::{Editor, failure};
use std::time::UNIX_EPOCH;

/// The functions that are simply commands. Their arguments are converted by the parameters that each command lists.
const COMMANDS: &[(&str, &str)] = &[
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
    ("right_click", host_functions::RIGHT_CLICK.name()),
    ("double_click", host_functions::DOUBLE_CLICK.name()),
    ("hover", host_functions::HOVER.name()),
    ("drag", host_functions::DRAG.name()),
    ("scroll", host_functions::SCROLL.name()),
    ("on_screen", "viewport.on_screen"),
    ("run_later", host_functions::RUN_LATER.name()),
    ("show_panel", host_functions::SHOW_PANEL.name()),
    ("project", host_functions::PROJECT_FOLDER.name()),
    ("clipboard", host_functions::CLIPBOARD.name()),
    ("set_clipboard", host_functions::SET_CLIPBOARD.name()),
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

fn asset_paths(editor: Editor, kind: Option<String>) -> Vec<String> {
    editor.assets().list(&kind.unwrap_or_default()).into_iter().map(|asset| asset.path).collect()
}

fn write_file(lua: &Lua, (path, text): (String, LuaString)) -> Result<()> {
    let editor = Context::of(lua).editor;
    editor.write_file(&editor.project().unwrap_or_default().join(path), text.as_bytes().to_vec()).or_raise()
}

fn corners(lua: &Lua, label: String) -> Result<(LuaValue, LuaValue)> {
    let (min, max) = host_functions::CORNERS.call((label,)).or_raise()?;
    Ok((data(lua, &min)?, data(lua, &max)?))
}

fn progress(lua: &Lua, done: Option<f32>) -> Result<()> {
    let context = Context::of(lua);
    context.limits.note_progress();
    context.editor.report_progress(done);
    Ok(())
}

pub fn table(lua: &Lua, editor: Editor) -> Result<Table> {
    let table = lua.create_table_from([
        ("run", lua.create_function(|lua, (id, arguments): (String, _)| commands::run(lua, &id, arguments))?),
        ("transaction", lua.create_function(transaction)?),
        ("asset", lua.create_function(asset::find)?),
        ("create_asset", lua.create_function(asset::create)?),
        ("read_asset", lua.create_function(asset::read)?),
        ("asset_file", lua.create_function(asset::file)?),
        ("assets", lua.create_function(move |_, kind: Option<String>| Ok(asset_paths(editor, kind)))?),
        ("write_file", lua.create_function(write_file)?),
        ("corners", lua.create_function(corners)?),
        ("use_tool", lua.create_function(move |_, id: Option<String>| editor.use_tool(id.as_deref()).or_raise())?),
        ("progress", lua.create_function(progress)?),
        ("select", lua.create_function(select)?),
        ("selection", lua.create_function(move |_, ()| Ok(list(editor.scene().selected())))?),
        ("now", lua.create_function(|_, ()| Ok(UNIX_EPOCH.elapsed().map_err(Error::external)?.as_secs_f64()))?),
    ])?;
    for &(name, id) in COMMANDS {
        table.set(name, commands::function(lua, id)?)?;
    }
    Ok(table)
}
