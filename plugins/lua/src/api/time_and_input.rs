//! The `time` and `input` tables.

use crate::api::commands;
use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::values::to_lua;
use mlua::{IntoLua, Lua, Result, Table, Value as LuaValue};
use mortise_sdk::Data;
use mortise_sdk::extensions::Callable;
use mortise_sdk::glam::Vec2;
use mortise_sdk::play::GameInput;
use mortise_sdk::play::services::Frame;
use mortise_sdk::play::services::{CAPTURE_MOUSE, SET_KEY};
use std::rc::Rc;

/// Outside play the clock stands at zero and no key is down.
fn frame(lua: &Lua) -> Rc<Frame> {
    let context = Context::of(lua);
    let running = context.frame.borrow().clone();
    running.unwrap_or_else(|| Rc::new(context.editor.frame().unwrap_or_default()))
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

/// The present update, if these are all names of keys or actions.
fn with_keys(lua: &Lua, names: &[&str]) -> Result<Rc<Frame>> {
    let frame = frame(lua);
    names.iter().try_for_each(|name| frame.input.check_name(name)).or_raise().map(|()| frame.clone())
}

fn axis(lua: &Lua, (negative, positive): (String, String)) -> Result<f32> {
    with_keys(lua, &[&negative, &positive]).map(|frame| frame.input.axis(&negative, &positive))
}

fn input(lua: &Lua) -> Result<Table> {
    let key = |test: fn(&GameInput, &str) -> bool| {
        lua.create_function(move |lua, key: String| with_keys(lua, &[&key]).map(|frame| test(&frame.input, &key)))
    };
    let point = |pick: fn(&GameInput) -> Vec2| {
        lua.create_function(move |lua, ()| to_lua::convert(lua, &Vec2::ty(), &pick(&frame(lua).input).to_value()))
    };
    let table = lua.create_table_from([
        ("down", key(GameInput::is_down)?),
        ("pressed", key(GameInput::was_pressed)?),
        ("released", key(GameInput::was_released)?),
        ("strength", lua.create_function(|lua, key: String| Ok(with_keys(lua, &[&key])?.input.strength(&key)))?),
        ("axis", lua.create_function(axis)?),
        ("capture_mouse", commands::function(lua, CAPTURE_MOUSE)?),
        ("pointer", point(|input| input.pointer)?),
        ("pointer_delta", point(|input| input.pointer_delta)?),
        ("scroll", lua.create_function(|lua, ()| Ok(frame(lua).input.scroll))?),
    ])?;
    if !Context::of(lua).role.is_sandboxed() {
        for (name, down) in [("press", true), ("release", false)] {
            let set = move |_: &Lua, key: String| SET_KEY.call((key, down)).or_raise();
            table.set(name, lua.create_function(set)?)?;
        }
        table.set("move_pointer", commands::function(lua, "play.set_pointer")?)?;
    }
    Ok(table)
}

pub fn install(lua: &Lua) -> Result<()> {
    lua.globals().set("time", time(lua)?)?;
    lua.globals().set("input", input(lua)?)
}
