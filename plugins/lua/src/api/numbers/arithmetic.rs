//! Makes and combines vectors and colours quickly. Each function stands in front of its general form in `prelude.lua`.

use super::shapes::{AXES, CHANNELS};
use crate::runtime::context::Context;
use crate::runtime::stack::{self, Call, Captured, Quick};
use mlua::ffi::{LUA_OPADD, LUA_OPDIV, LUA_OPMUL, LUA_OPSUB};
use mlua::{Lua, Result, Table};
use std::ffi::{CStr, c_int};

/// The metatable of the type that a function is for.
const OWN: Captured = Captured(0);

trait Tuple {
    const KEYS: &[&CStr];
}

struct Vector<const LENGTH: usize>;
struct Color;

impl<const LENGTH: usize> Tuple for Vector<LENGTH> {
    const KEYS: &[&CStr] = AXES.split_at(LENGTH).0;
}

impl Tuple for Color {
    const KEYS: &[&CStr] = CHANNELS;
}

/// `vec3(x, y, z)`, with all its numbers.
fn new<T: Tuple>(call: &Call) -> Option<()> {
    let places = 1..T::KEYS.len() as c_int + 1;
    places.clone().all(|place| call.is_number(place)).then_some(())?;
    call.push_table(T::KEYS.iter().copied().zip(places), Some(OWN), |place| {
        call.push_copy(place);
        Some(())
    })
}

/// `a + b` and the like, where each operand is a number or has this type.
fn combine<T: Tuple, const OPERATOR: c_int>(call: &Call) -> Option<()> {
    let operands = [1, 2].map(|place| (place, call.is_number(place)));
    operands.iter().all(|(place, is_number)| *is_number || call.has_metatable(*place, OWN)).then_some(())?;
    call.push_table(T::KEYS.iter().map(|key| (*key, *key)), Some(OWN), |key| {
        for (place, is_number) in operands {
            if is_number { call.push_copy(place) } else { call.push_numeric_field(place, key)? }
        }
        call.calculate(OPERATOR);
        Some(())
    })
}

fn install_for<T: Tuple>(lua: &Lua, metatable: &Table) -> Result<()> {
    let (globals, name) = (lua.globals(), metatable.raw_get::<String>("__name")?);
    let functions: [(&Table, &str, Quick); 5] = [
        (&globals, &name, new::<T>),
        (metatable, "__add", combine::<T, LUA_OPADD>),
        (metatable, "__sub", combine::<T, LUA_OPSUB>),
        (metatable, "__mul", combine::<T, LUA_OPMUL>),
        (metatable, "__div", combine::<T, LUA_OPDIV>),
    ];
    functions.into_iter().try_for_each(|(table, key, quick)| {
        table.raw_set(key, stack::in_front_of(lua, table.raw_get(key)?, quick, &[metatable])?)
    })
}

pub fn install(lua: &Lua) -> Result<()> {
    let context = Context::of(lua);
    let [vec2, vec3, vec4] = &context.vectors;
    install_for::<Vector<2>>(lua, vec2)?;
    install_for::<Vector<3>>(lua, vec3)?;
    install_for::<Vector<4>>(lua, vec4)?;
    install_for::<Color>(lua, &context.color)
}
