//! The tables that every script has besides `scene`: `time`, `input`, `draw` and `log`.

use crate::commands;
use crate::errors::OrRaise;
use crate::from_lua::{self, Point};
use crate::limits::{self, OUTPUT_COST};
use crate::machine::{Machine, Role};
use crate::to_lua;
use mlua::{IntoLua, Lua, MultiValue, Result, Table, Value as LuaValue};
use mortise_sdk::glam::{Vec2, Vec3};
use mortise_sdk::log::Level;
use mortise_sdk::play::GameInput;
use mortise_sdk::play::services::Frame;
use mortise_sdk::{Color, Data};
use std::io::Write;
use std::rc::Rc;

const LONGEST_MESSAGE: usize = 16_384;

/// Outside play the clock stands at zero and no key is down.
fn frame(lua: &Lua) -> Rc<Frame> {
    let machine = Machine::of(lua);
    let running = machine.frame.borrow().clone();
    running.unwrap_or_else(|| Rc::new(machine.editor.frame().unwrap_or_default()))
}

fn time(lua: &Lua) -> Result<Table> {
    let read = lua.create_function(|lua, (_, field): (LuaValue, String)| match field.as_str() {
        "delta" => frame(lua).delta.into_lua(lua),
        "elapsed" => frame(lua).elapsed.into_lua(lua),
        "frame" => frame(lua).number.into_lua(lua),
        _ => Ok(LuaValue::Nil),
    })?;
    let table = lua.create_table()?;
    table.set_metatable(Some(lua.create_table_from([("__index", read)])?)).map(|()| table)
}

fn input(lua: &Lua) -> Result<Table> {
    let key = |test: fn(&GameInput, &str) -> bool| {
        lua.create_function(move |lua, key: String| Ok(test(&frame(lua).input, GameInput::key_name(&key).or_raise()?)))
    };
    let point = |pick: fn(&GameInput) -> Vec2| {
        lua.create_function(move |lua, ()| to_lua::convert(lua, &Vec2::ty(), &pick(&frame(lua).input).to_value()))
    };
    let table = lua.create_table_from([
        ("down", key(GameInput::is_down)?),
        ("pressed", key(GameInput::was_pressed)?),
        ("released", key(GameInput::was_released)?),
        ("pointer", point(|input| input.pointer)?),
        ("pointer_delta", point(|input| input.pointer_delta)?),
        ("scroll", lua.create_function(|lua, ()| Ok(frame(lua).input.scroll))?),
    ])?;
    let editor = Machine::of(lua).editor;
    if !Machine::of(lua).role.is_sandboxed() {
        for (name, down) in [("press", true), ("release", false)] {
            let set = move |_: &Lua, key: String| editor.run::<()>("play.set_key", (key, down)).or_raise();
            table.set(name, lua.create_function(set)?)?;
        }
        table.set("move_pointer", commands::function(lua, "play.set_pointer")?)?;
    }
    Ok(table)
}

/// A drawing's colour and how long it stays. Gives none if nothing is to be drawn.
fn pen(lua: &Lua, color: &LuaValue, seconds: Option<f32>) -> Result<Option<(Color, f32)>> {
    let machine = Machine::of(lua);
    machine.limits.spend(OUTPUT_COST / 4);
    let given = || from_lua::convert(&Color::ty(), color).and_then(Color::from_value).or_raise();
    let color = if color.is_nil() { Color::rgb(1.0, 0.85, 0.2) } else { given()? };
    Ok((machine.role != Role::Reading).then_some((color, seconds.unwrap_or_default())))
}

fn line(lua: &Lua, (Point(from), Point(to), color, seconds): (Point, Point, LuaValue, Option<f32>)) -> Result<()> {
    if let Some((color, seconds)) = pen(lua, &color, seconds)? {
        Machine::of(lua).editor.debug_line(&[from, to], color, seconds);
    }
    Ok(())
}

fn circle(lua: &Lua, arguments: (Point, f32, LuaValue, Option<f32>, Option<Point>)) -> Result<()> {
    let (Point(center), radius, color, seconds, normal) = arguments;
    if let Some((color, seconds)) = pen(lua, &color, seconds)?.filter(|_| radius.is_finite()) {
        Machine::of(lua).editor.debug_circle(center, normal.map_or(Vec3::Y, |normal| normal.0), radius, color, seconds);
    }
    Ok(())
}

/// Values as the prompt shows them.
pub fn show(lua: &Lua, values: MultiValue) -> Result<String> {
    let machine = Machine::of(lua);
    let longest = if machine.role.is_sandboxed() { LONGEST_MESSAGE } else { usize::MAX };
    let mut bytes = Vec::new();
    for (index, value) in values.into_iter().enumerate() {
        let text = machine.show.call::<mlua::LuaString>(value)?;
        let piece = text.as_bytes();
        bytes.extend(b"\t".iter().take(index).chain(piece.iter()).take(longest - bytes.len()));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn write(lua: &Lua, level: Level, values: MultiValue) -> Result<()> {
    let (machine, text) = (Machine::of(lua), show(lua, values)?);
    machine.limits.spend(OUTPUT_COST);
    match machine.role {
        Role::Game(_) => crate::game::log(lua, level, &text, limits::place(lua)),
        Role::File | Role::Prompt => machine.editor.log_at(level, &text, "", 0),
        Role::Reading => {}
    }
    Ok(())
}

/// While a script file drives the game, the game's scripts print where that one does.
fn print(lua: &Lua, values: MultiValue) -> Result<()> {
    let machine = Machine::of(lua);
    if !matches!(machine.role, Role::Game(_)) || !crate::run::is_running_a_file() {
        return write(lua, Level::Info, values);
    }
    machine.limits.spend(OUTPUT_COST);
    // As with Lua's own, a reader that has gone is no error.
    let _ = writeln!(std::io::stdout(), "{}", show(lua, values)?);
    Ok(())
}

pub fn install(lua: &Lua) -> Result<()> {
    let (globals, log) = (lua.globals(), lua.create_table()?);
    for (name, level) in [("info", Level::Info), ("warn", Level::Warn), ("error", Level::Error)] {
        log.set(name, lua.create_function(move |lua, values| write(lua, level, values))?)?;
    }
    if Machine::of(lua).role != Role::File {
        globals.set("print", lua.create_function(print)?)?;
    }
    let draw =
        lua.create_table_from([("line", lua.create_function(line)?), ("circle", lua.create_function(circle)?)])?;
    [("time", time(lua)?), ("input", input(lua)?), ("draw", draw), ("log", log)]
        .into_iter()
        .try_for_each(|(name, table)| globals.set(name, table))
}
