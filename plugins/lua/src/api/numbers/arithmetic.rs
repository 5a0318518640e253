//! Makes and combines vectors and colours quickly. Each function stands in front of its general form in `prelude.lua`.

use super::captured::Tuple;
use crate::runtime::context::Context;
use crate::runtime::stack::{self, Call, Quick};
use mlua::ffi::{LUA_OPADD, LUA_OPDIV, LUA_OPMUL, LUA_OPSUB};
use mlua::{Lua, Result, Table, Value};
use std::ffi::c_int;

/// In the order of the context's metatables. `KIND` is an index here.
const KINDS: [Tuple; 4] = [Tuple::Vector(2), Tuple::Vector(3), Tuple::Vector(4), Tuple::Color];

/// `vec3(x, y, z)`, with all its numbers.
fn new<const KIND: usize>(call: &Call) -> Option<()> {
    let fields = KINDS[KIND].keys().zip(1..5);
    // A missing argument's place would be that of the new table.
    call.is_number(fields.len() as c_int).then_some(())?;
    call.push_table(fields, Some(KINDS[KIND].metatable()), |(key, place)| {
        call.push_captured(key);
        call.push_copy(place);
        call.is_number(-1).then_some(())
    })
}

/// `a + b` and the like, where each operand is a number or has this type.
fn combine<const KIND: usize, const OPERATOR: c_int>(call: &Call) -> Option<()> {
    let (metatable, operands) = (KINDS[KIND].metatable(), [1, 2].map(|place| (place, call.is_number(place))));
    operands.iter().all(|(place, is_number)| *is_number || call.has_metatable(*place, metatable)).then_some(())?;
    call.push_table(KINDS[KIND].keys(), Some(metatable), |key| {
        call.push_captured(key);
        for (place, is_number) in operands {
            if is_number { call.push_copy(place) } else { call.push_numeric_field(place, key)? }
        }
        call.calculate(OPERATOR);
        Some(())
    })
}

fn install_for<const KIND: usize>(lua: &Lua, metatable: &Table, captured: &[Value]) -> Result<()> {
    let (globals, name) = (lua.globals(), metatable.raw_get::<String>("__name")?);
    let functions: [(&Table, &str, Quick); 5] = [
        (&globals, &name, new::<KIND>),
        (metatable, "__add", combine::<KIND, LUA_OPADD>),
        (metatable, "__sub", combine::<KIND, LUA_OPSUB>),
        (metatable, "__mul", combine::<KIND, LUA_OPMUL>),
        (metatable, "__div", combine::<KIND, LUA_OPDIV>),
    ];
    functions.into_iter().try_for_each(|(table, key, quick)| {
        table.raw_set(key, stack::in_front_of(lua, table.raw_get(key)?, quick, captured)?)
    })
}

pub fn install(lua: &Lua, captured: &[Value]) -> Result<()> {
    let context = Context::of(lua);
    let [vec2, vec3, vec4] = &context.vectors;
    install_for::<0>(lua, vec2, captured)?;
    install_for::<1>(lua, vec3, captured)?;
    install_for::<2>(lua, vec4, captured)?;
    install_for::<3>(lua, &context.color, captured)
}
