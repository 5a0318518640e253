//! The commands that run and check a script file.

use crate::editor_scripts::annotations;
use crate::runtime::context::{IS_RUNNING_A_FILE, Role};
use crate::runtime::errors::{self, OrRaise};
use crate::runtime::limits::{self, Allowance, Halt};
use mlua::{Function, Lua, Table, Value as LuaValue, Variadic};
use mortise_sdk::extensions::host_functions;
use mortise_sdk::extensions::requests::{CHECK_SCRIPT, RUN_SCRIPT};
use mortise_sdk::prelude::*;
use std::path::Path;

const A_FILE: Allowance = Allowance { instructions: u64::MAX, seconds: u64::MAX };

/// Runs a Lua file in a state of its own. `print` writes to standard output.
#[command(RUN_SCRIPT, hidden, own_steps)]
fn run(editor: &mut Editor, path: String, args: Option<Vec<String>>) -> Result<()> {
    let lua = crate::api::start(*editor, Role::File, crate::game_scripts::SCRIPTS)?;
    // An off-screen editor has more to do after the script: the next test, or its picture.
    if host_functions::CLICK.is_provided() {
        contain_exit(&lua)?;
    } else {
        on_exit(&lua, |_, status| host_functions::EXIT.call((status,)).or_raise())?;
    }
    let outer = IS_RUNNING_A_FILE.replace(true);
    let (outcome, halt) = limits::within(&lua, A_FILE, || run_file(&lua, &path, args.unwrap_or_default()));
    IS_RUNNING_A_FILE.set(outer);
    annotations::keep_current(editor).unwrap_or_else(|error| log::warn!("{error}"));
    match halt {
        Some(Halt::Exit(0)) => Ok(()),
        Some(Halt::Exit(status)) => bail!("{path} exited with status {status}"),
        _ => outcome.map_err(|error| explain(&lua, &path, &error)),
    }
}

/// Makes `os.exit` end the script and not the editor.
pub fn contain_exit(lua: &Lua) -> mlua::Result<()> {
    on_exit(lua, |lua, status| Err(limits::halt(lua, Halt::Exit(status))))
}

/// Replaces Lua's own `os.exit`, which would look like a crash to the next editor.
fn on_exit(lua: &Lua, exit: fn(&Lua, i32) -> mlua::Result<()>) -> mlua::Result<()> {
    let exit = lua.create_function(move |lua, status: LuaValue| {
        let failed = status.as_boolean() == Some(false);
        exit(lua, status.as_i32().unwrap_or(failed.into()))
    })?;
    lua.globals().get::<Table>("os")?.set("exit", exit)
}

fn run_file(lua: &Lua, path: &str, args: Vec<String>) -> mlua::Result<()> {
    let arg = lua.create_sequence_from(args.clone())?;
    arg.set(0, path)?;
    lua.globals().set("arg", arg)?;
    let package: Table = lua.globals().get("package")?;
    let beside = Path::new(path).with_file_name("?.lua");
    package.set("path", format!("{};{}", beside.display(), package.get::<String>("path")?))?;
    compile(lua, path)?.call(Variadic::from(args))
}

/// `loadfile` skips a byte-order mark and a `#!` line.
fn compile(lua: &Lua, path: &str) -> mlua::Result<Function> {
    let (script, problem): (Option<Function>, Option<String>) =
        lua.globals().get::<Function>("loadfile")?.call((path, "t"))?;
    script.ok_or_else(|| mlua::Error::runtime(problem.unwrap_or_default()))
}

/// Fails with a Lua file's syntax error, if it has one. Nothing is run.
#[command(CHECK_SCRIPT, hidden)]
fn check(path: String) -> Result<()> {
    let lua = Lua::new();
    compile(&lua, &path).map(drop).map_err(|error| explain(&lua, &path, &error))
}

/// An error with the whole path. Lua cuts a long one short; an empty chunk of that name shows how.
fn explain(lua: &Lua, path: &str, error: &mlua::Error) -> Error {
    let shortened =
        lua.load("").set_name(format!("@{path}")).into_function().ok().and_then(|chunk| chunk.info().short_src);
    Error::new(
        errors::with_traceback(error)
            .replace(&format!("{}:", shortened.as_deref().unwrap_or(path)), &format!("{path}:")),
    )
}
