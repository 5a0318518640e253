//! The commands that run a script file and a line of the prompt.

use crate::errors;
use crate::machine::Machine;
use mlua::{Function, Lua, MultiValue, Table, Variadic};
use mortise_sdk::prelude::*;
use std::path::Path;

/// The prompt's Lua state, whose globals last from line to line.
#[derive(State, Default)]
struct Prompt {
    #[field(skip)]
    lua: Option<Lua>,
}

/// Runs a Lua file in a state of its own. `print` writes to standard output.
#[command("lua.run", hidden, own_steps)]
fn run(editor: &mut Editor, path: String, args: Option<Vec<String>>) -> Result<()> {
    let lua = Machine::start(*editor)?;
    run_file(&lua, &path, args.unwrap_or_default()).map_err(|error| explain(&lua, &path, &error))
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
#[command("lua.check", hidden)]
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

/// Runs a statement, or an expression whose values it gives as text. `print` writes to the log.
#[command("lua.eval", hidden, own_steps)]
fn eval(editor: &mut Editor, code: String) -> Result<String> {
    let lua = match &mut editor.state::<Prompt>()?.lua {
        Some(lua) => lua.clone(),
        empty => empty.insert(start_prompt(*editor)?).clone(),
    };
    let shown = lua.load(code).set_name("=prompt").eval().and_then(|values| show(&lua, values));
    shown.map_err(|error| Error::new(errors::with_traceback(&error)))
}

fn start_prompt(editor: Editor) -> mlua::Result<Lua> {
    let lua = Machine::start(editor)?;
    let print = lua.create_function(move |lua, values| {
        editor.log_at(log::Level::Info, &show(lua, values)?, "", 0);
        Ok(())
    })?;
    lua.globals().set("print", print)?;
    Ok(lua)
}

fn show(lua: &Lua, values: MultiValue) -> mlua::Result<String> {
    let machine = Machine::of(lua);
    let texts = values.into_iter().map(|value| Ok(machine.show.call::<mlua::LuaString>(value)?.to_string_lossy()));
    Ok(texts.collect::<mlua::Result<Vec<_>>>()?.join("\t"))
}
